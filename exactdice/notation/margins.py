"""Two names that are read only by their margin, as in `let a = d8!, b = d6! in if a > b then a - b else 0`.

Say that every sum with b in it has k times as much of a. Those sums are the same if a is any fixed s, and b is
b + k (a - s). So one roll does for both: it has far fewer cases than the pair, and may explode.

One of the names may be compared with fixed numbers too. It is bound first, and taken zone by zone, with an s from each.
"""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from exactdice.dice.outcomes import Number, number
from exactdice.dice.roll import Roll
from exactdice.notation import compared, ordering
from exactdice.notation.results import Result, either
from exactdice.notation.step import Step
from exactdice.notation.sums import Sum, widest_sums
from exactdice.notation.syntax import Arithmetic, Let, Literal, Name, Node
from exactdice.notation.uses import chain_of, uses_of
from exactdice.notation.values import Failed, Names, Pending


class Margin(NamedTuple):
    """In `body`, the later name has the name `key` added to it, which stands for k (a - s)."""

    terms: frozenset[Node]  # of those sums
    factor: Fraction
    key: str
    body: Node


def turned(let: Let, as_pool: bool) -> Let | None:
    """The same `let` with a later name bound first, if that gives it a margin."""
    found = _plan(let, as_pool)
    return found if isinstance(found, Let) else None


def edges_of(let: Let, names: Names, as_pool: bool) -> list[Number] | None:
    """Between the zones of its roll, if the body reads no more than the zone and any margin."""
    margin = _plan(let, as_pool)
    return compared.edges_of_total(let, names, as_pool, margin.terms if isinstance(margin, Margin) else ())


def by_margin(step: Step, let: Let, roll: Roll) -> Result | None:
    """The value of the `let`. None if it has no margin; or fails, as it does if the later name is no number."""
    if not isinstance(margin := _plan(let, step.as_pool), Margin) or let in step.names or not roll.numeric:
        return None
    if (edges := edges_of(let, step.names, step.as_pool)) is None:
        return None

    def cases() -> Iterator[tuple[Number, Result]]:
        for share, zone in compared.zones(roll, edges):
            fixed = _an_outcome(zone)
            more = Pending(Literal((zone - fixed) * margin.factor).over(let), {})
            names = step.names | {let.key: fixed, margin.key: more}
            yield share, step.evaluator.evaluate(margin.body, names, step.as_pool)

    result = either(cases())
    return None if type(result.value) is Failed else result


def _an_outcome(zone: Roll) -> Number:
    """With both ends open there are no edges, and any number will do."""
    for end, share in (("lowest", 0), ("highest", 1)):
        if end not in zone.open_ends:
            return number(zone.quantile(share))
    return 0


def _plan(let: Let, as_pool: bool) -> Margin | Let | None:
    if as_pool not in let.margins:
        let.margins[as_pool] = _found(let, as_pool) if isinstance(let.body, Let) else None
    kept: Margin | Let | None = let.margins[as_pool]
    return kept


def _found(let: Let, as_pool: bool) -> Margin | Let | None:
    """With the first later name that will do."""
    widest = widest_sums(let)
    for later in chain_of(let.body):
        if factor := _factor(let, later, widest, as_pool):
            terms = frozenset(term for term, one in widest.items() if _amount(one, later))
            more = Name(let.name, f"{let.key}#margin").over(let)
            return Margin(terms, factor, more.key, _adding(let.body, later, more))
    for later in chain_of(let.body):
        if _factor(later, let, widest, as_pool):
            return ordering.with_first(let, later)
    return None


def _factor(a: Let, b: Let, widest: Mapping[Node, Sum], as_pool: bool) -> Fraction | None:
    """The k of these names, if they have one. A name that is read once has no cases to save."""
    uses = uses_of(b, as_pool)
    sums = [widest[read] for read in uses.reads if isinstance(read, Name) and read in widest]
    if uses.once or len(sums) < len(uses.reads) or not all(_amount(one, b) for one in sums):
        return None
    factor, *others = {Fraction(_amount(one, a), _amount(one, b)) for one in sums}
    return None if others else factor


def _amount(one: Sum, of: Let) -> int:
    return sum(factor for term, factor in one.factors.items() if isinstance(term, Name) and term.key == of.key)


def _adding(chain: Node, later: Let, more: Node) -> Let:
    """The same chain of `let`s, with more added to the value of one."""
    assert isinstance(chain, Let)
    if chain is later:
        value = Arithmetic([later.value, more], ("+",)).over(later.value)
        return Let(later.name, later.key, value, later.body).over(later)
    return Let(chain.name, chain.key, chain.value, _adding(chain.body, later, more)).over(chain)
