"""Reads of a name that the body only compares with fixed numbers, as in `if highest(r) == 20 then 2 * r else r`.

Answers on the same side of each number are all one to the body. So one stands for each kind, and the cases are fewer.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice, pairwise
from math import ceil, floor
from typing import Any, TypeAlias

from exactdice import limits
from exactdice.dice.distribution import Distribution, finite, tally
from exactdice.dice.outcomes import Number, divide, number
from exactdice.dice.parts import is_finite, is_numeric
from exactdice.dice.pool import Pool
from exactdice.dice.queries import stand_in
from exactdice.dice.roll import Roll
from exactdice.dice.unbounded import Unbounded, sides
from exactdice.notation import costs
from exactdice.notation.answering import Answers, answers
from exactdice.notation.shortcuts import NotWhole, shortcut_to_setting
from exactdice.notation.sighting import looks_of
from exactdice.notation.step import Step
from exactdice.notation.sums import Sum, Term, Unknown, sums_of
from exactdice.notation.syntax import Let, Node
from exactdice.notation.values import Look, Names

Edges: TypeAlias = tuple[int, ...]  # the numbers that an answer is compared with, ascending


def edges_of(step: Step, let: Let, pool: Pool, reads: Sequence[Node], looks: Sequence[Look]) -> tuple[Edges, ...]:
    """For each look, and none for one whose answer is used in any other way. Empty if no look has any."""
    if len(looks) < 2 or not any(one.is_test for one in sums_of(let, step.as_pool)):
        return ()
    if not is_numeric(pool.part):
        return ()
    edges, needed = {look: set[int]() for look in looks}, set[Look]()
    for read in reads:
        asked = looks_of(step.evaluator, [read], step.names, let.key)
        own = ties(Unknown(read), sums_of(let, step.as_pool), step.names)
        if len(asked) == 1 and own:  # a read that asks one thing is its answer
            edges[asked[0]].update(map(floor, own), map(ceil, own))
        else:
            needed.update(asked)
    return tuple(() if look in needed else tuple(sorted(edges[look])) for look in looks)


def ties(term: Term, sums: Iterable[Sum], names: Names) -> list[Number] | None:
    """The values of a term at which its tests are ties, ascending.

    None if it is in any sum but a test against numbers. Empty if it is in none, as when the sums could not be told.
    """
    edges = set[Number]()
    for factors, is_test, _ in sums:
        if term not in factors:
            continue
        if not is_test or not factors[term]:
            return None
        others = [(factor, _number(other, names)) for other, factor in factors.items() if other != term]
        if any(value is None for _, value in others):
            return None
        edges.add(divide(-sum(factor * value for factor, value in others), factors[term]))
    return sorted(edges)


def is_only_tested(let: Let, as_pool: bool) -> bool:
    """Whether its roll will have `ties`, if the names outside turn out to be plain numbers."""
    own = [one for one in sums_of(let, as_pool) if Unknown(let) in one.factors]
    others = [term for one in own for term in one.factors if term != Unknown(let)]
    are_numbers = all(isinstance(term, Node) and shortcut_to_setting(term) for term in others)
    return bool(own) and are_numbers and all(one.is_test for one in own)


def _number(term: Term, names: Names) -> Any:
    """None unless it is a whole number that is known before the name is rolled."""
    if isinstance(term, Node) and term.free() <= names.keys() and (quick := shortcut_to_setting(term)):
        with suppress(NotWhole):
            return quick(names)
    return None


def zones(roll: Roll, edges: Sequence[Number]) -> Iterator[tuple[Number, Roll]]:
    """The parts of a roll that lie on each edge, between two, or beyond them all, each with its share."""
    if not edges:
        yield 1, roll
    elif isinstance(roll, Unbounded):
        middle = len(edges) // 2
        edges_on = {-1: edges[:middle], 0: (), 1: edges[middle + 1 :]}
        for side, chance, part in sides(roll, edges[middle]):
            yield from ((chance * share, zone) for share, zone in zones(part, edges_on[side]))
    else:
        for weights in by_zone(finite(roll), edges):
            yield Fraction(sum(weights.values()), finite(roll).total_weight), tally(weights.items())


def nearest(zone: Roll) -> Number:
    """Its lowest outcome, or else its highest. With neither it has no edges, and any number will do."""
    for end, share in (("lowest", 0), ("highest", 1)):
        if end not in zone.open_ends:
            return number(zone.quantile(share))
    return 0


def by_zone(roll: Distribution, edges: Sequence[Number]) -> list[dict[Number, int]]:
    """The weights of each."""
    outcomes, weights = roll.outcomes(), iter(roll.weight_of.items())
    limits.charge(costs.merging_cases(len(outcomes)))
    starts = {find(outcomes, edge) for edge in edges for find in (bisect_left, bisect_right)}
    return [dict(islice(weights, stop - start)) for start, stop in pairwise(sorted({0, *starts, len(outcomes)}))]


class Merger:
    """A fold that is told the edges has fewer states. But a `let` may come round with other numbers each time, so from
    the second on they all share one fold that is told none. Exploding dice are always told, and share nothing.
    """

    def __init__(self) -> None:
        self._first: dict[Hashable, Sequence[Edges]] = {}
        self._unmerged = lru_cache(maxsize=64)(lambda key, pool, looks: list(answers({key: pool}, looks, depth=1)))

    def merged(
        self, key: str, pool: Pool, looks: tuple[Look, ...], edges: Sequence[Edges], depth: int
    ) -> list[tuple[Number, Answers]]:
        """Each set of stand-ins, with its share."""
        told = tuple((view, query._replace(edges=own)) for (view, query), own in zip(looks, edges, strict=True))
        if not is_finite(pool.part):
            return _like_cases_joined(answers({key: pool}, told, depth))
        if self._first.setdefault((key, pool, looks), edges) == edges:
            looks = told
        cases = self._unmerged(key, pool, looks)
        limits.charge(costs.merging_cases(len(cases)))
        return _like_cases_joined((share, tuple(map(stand_in, values, edges))) for share, values in cases)


def _like_cases_joined(cases: Iterable[tuple[Number, Answers]]) -> list[tuple[Number, Answers]]:
    """Endless answers are slow to compare, so they are alike only if they are the very same roll."""
    shares: dict[Hashable, Number] = defaultdict(int)
    found: dict[Hashable, Answers] = {}
    for share, values in cases:
        key = tuple([(id(value),) if type(value) is Unbounded else value for value in values])
        shares[key] += share
        found[key] = values
    return list(zip(shares.values(), found.values(), strict=True))
