"""Reads of a name that the body only compares with fixed numbers, as in `if highest(r) == 20 then 2 * r else r`.

Answers on the same side of each number are all one to the body. So one stands for each kind, and the cases are fewer.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import chain, islice, pairwise
from math import ceil, floor
from typing import Any, TypeAlias

from exactdice import limits
from exactdice.dice.distribution import Distribution, finite, tally
from exactdice.dice.outcomes import Number, divide
from exactdice.dice.parts import dice_of, is_finite
from exactdice.dice.pool import Pool
from exactdice.dice.queries import stand_in
from exactdice.dice.roll import Roll
from exactdice.dice.unbounded import Unbounded, sides
from exactdice.notation import costs
from exactdice.notation.answering import Answers, answers
from exactdice.notation.shortcuts import NotWhole, shortcut_to_setting
from exactdice.notation.sighting import looks_of
from exactdice.notation.step import Step
from exactdice.notation.sums import widest_sums
from exactdice.notation.syntax import Let, Name, Node
from exactdice.notation.uses import chain_of, uses_of
from exactdice.notation.values import Look, Names

Edges: TypeAlias = tuple[int, ...]  # the numbers that an answer is compared with, ascending
Test: TypeAlias = tuple[Node, dict[Node, int]]  # one term of a comparison, and the factors of them all


def edges_of(step: Step, let: Let, pool: Pool, looks: Sequence[Look]) -> tuple[Edges, ...]:
    """For each look, and none for one whose answer is used in any other way. Empty if no look has any."""
    if len(looks) < 2 or not any((tests := _tests_of(let, step.as_pool)).values()):
        return ()
    if not is_finite(pool.part) or not all(die.faces.numeric for die in dice_of(pool.part)):
        return ()
    known = _fixed_names(let, step.names)
    edges, needed = {look: set[int]() for look in looks}, set[Look]()
    for read, its_tests in tests.items():
        asked = looks_of(step.evaluator, [read], step.names, let.key)
        if len(asked) == 1 and (own := _edges(its_tests, known)):  # a read that asks one thing is its answer
            edges[asked[0]].update(map(floor, own), map(ceil, own))
        else:
            needed.update(asked)
    return tuple(() if look in needed else tuple(sorted(edges[look])) for look in looks)


def edges_of_total(let: Let, names: Names, as_pool: bool, apart: Collection[Node] = ()) -> list[Number] | None:
    """For a name that is no pool, ascending. None if any read is not such a test, other than those set `apart`."""
    tests = [its_tests for read, its_tests in _tests_of(let, as_pool).items() if read not in apart]
    if not all(tests) or uses_of(let, as_pool).pool or uses_of(let, as_pool).has_fields:
        return None
    return _edges(chain(*tests), _fixed_names(let, names))


def zones(roll: Roll, edges: Sequence[Number]) -> Iterator[tuple[Number, Roll]]:
    """The parts of a roll that lie on each edge, between two, or beyond them all, each with its share."""
    if not edges:
        yield 1, roll
    elif isinstance(roll, Unbounded):
        for side, chance, part in sides(roll, edges[0]):
            yield from ((chance * share, zone) for share, zone in zones(part, edges[1:] if side > 0 else ()))
    else:
        for weights in by_zone(finite(roll), edges):
            yield Fraction(sum(weights.values()), finite(roll).total_weight), tally(weights.items())


def by_zone(roll: Distribution, edges: Sequence[Number]) -> list[dict[Number, int]]:
    """The weights of each."""
    outcomes, weights = roll.outcomes(), iter(roll.weight_of.items())
    limits.charge(costs.merging_cases(len(outcomes)))
    starts = {find(outcomes, edge) for edge in edges for find in (bisect_left, bisect_right)}
    return [dict(islice(weights, stop - start)) for start, stop in pairwise(sorted({0, *starts, len(outcomes)}))]


def _tests_of(let: Let, as_pool: bool) -> dict[Node, list[Test]]:
    """For each read, the tests of it, if they are its only use. A later name passes its value on to its own reads."""
    if as_pool not in let.compared:
        tests = {term: one.factors for term, one in widest_sums(let).items() if one.is_test and one.factors[term]}
        named = {later.value: uses_of(later, as_pool).reads for later in chain_of(let.body)}
        found = {}
        for read in filter(None, uses_of(let, as_pool).reads):
            uses = named.get(read, [read])
            found[read] = [(use, tests[use]) for use in uses if use in tests and (use is read or isinstance(use, Name))]
            if len(found[read]) < len(uses):
                found[read] = []
        let.compared[as_pool] = found
    kept: dict[Node, list[Test]] = let.compared[as_pool]
    return kept


def _edges(tests: Iterable[Test], known: Names) -> list[Number] | None:
    """Where each test is a tie. None unless all their other terms are known."""
    edges = set[Number]()
    for own, factors in tests:
        others = [(factor, _number(term, known)) for term, factor in factors.items() if term is not own]
        if any(number is None for _, number in others):
            return None
        edges.add(divide(-sum(factor * number for factor, number in others), factors[own]))
    return sorted(edges)


def _fixed_names(let: Let, names: Names) -> Names:
    known = {key: names[key] for key in let.body.free() - {let.key}}
    for later in chain_of(let.body):
        known[later.key] = _number(later.value, known)
    return known


def _number(node: Node, known: Names) -> Any:
    """None unless it is a whole number that is known before the pool is rolled."""
    if node.free() <= known.keys() and (quick := shortcut_to_setting(node)):
        with suppress(NotWhole):
            return quick(known)
    return None


class Merger:
    """A fold that is told the edges has fewer states. But a `let` may come round with other numbers each time, so from
    the second on they all share one fold that is told none.
    """

    def __init__(self) -> None:
        self._first: dict[Hashable, Sequence[Edges]] = {}
        self._unmerged = lru_cache(maxsize=64)(lambda key, pool, looks: list(answers({key: pool}, looks, depth=1)))

    def merged(
        self, key: str, pool: Pool, looks: tuple[Look, ...], edges: Sequence[Edges]
    ) -> list[tuple[Number, Answers]]:
        """Each set of stand-ins, with its share."""
        if self._first.setdefault((key, pool, looks), edges) == edges:
            looks = tuple((view, query._replace(edges=own)) for (view, query), own in zip(looks, edges, strict=True))
        cases = self._unmerged(key, pool, looks)
        limits.charge(costs.merging_cases(len(cases)))
        shares: dict[Answers, Number] = defaultdict(int)
        for share, values in cases:
            shares[tuple(map(stand_in, values, edges))] += share
        return [(share, values) for values, share in shares.items()]
