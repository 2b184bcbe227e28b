"""Where a way to add up the kept dice of a finite pool is chosen, charged for and run."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from math import comb, gcd
from typing import NamedTuple, TypeAlias

from exactdice import limits
from exactdice.combinatorics import costs, ends, gap_costs, gaps, keep, keep_costs, mixed, places, spans, sparse, sums
from exactdice.combinatorics.keep import Group, Keep, Rounds
from exactdice.combinatorics.methods import GAPPED, TRIFLING, finished
from exactdice.combinatorics.sums import Weights
from exactdice.limits import Cost

Way: TypeAlias = Callable[[Keep], Rounds]

_SPARSE = 1000  # points from one face to the next, on average, at which a polynomial is too nearly all zeros
_LONG_POWER = 8  # dice more kept than dropped, up to which their common power saves nothing
_MOST_KINDS = 100  # of dice, where each takes a call inside that for the one before
_FEW_SHARINGS = 3000  # of the dice dropped among the kinds, beyond which it is not worth costing a term for each


def kept_sum(groups: Sequence[Group], points: Sequence[int], skip: int, kept: int) -> Weights:
    """Weights of the points on the `kept` dice that follow the `skip` best. The points must lie close together."""
    return Plan(Keep(groups, points, skip, kept)).sums()


class Plan:
    """The ways to work out a keep, whose points may be any whole numbers.

    The algorithms take it from the nearer end, with points from 0 up. Their sum s stands for `origin + step * s`.
    """

    def __init__(self, asked: Keep) -> None:
        groups, points, skip, kept = asked.turned() if asked.skip > asked.dropped else asked
        origin, step = min(points), gcd(*[point - points[0] for point in points]) or 1
        if points[0] < points[-1]:
            origin, step = max(points), -step
        self.problem = Keep(groups, [(point - origin) // step for point in points], skip, kept)
        self.origin, self.step = kept * origin, step
        self._direct: dict[Way, Cost] = {}
        for way, cost in ways_to_keep(self.problem):
            self._direct[way] = cost
            if self._is_trifling(cost):
                break

    def _is_trifling(self, cost: Cost) -> bool:
        return cost.steps < TRIFLING * len(self.problem.groups)

    @cached_property
    def ways(self) -> dict[Way, Cost]:
        """With that by layers too, which takes long to cost."""
        direct = self._direct.values()
        if any(map(self._is_trifling, direct)):
            return self._direct
        if in_layers := gap_costs.layer_by_layer(self.problem, direct, lambda layer: Plan(layer).ways):
            return {**self._direct, _in_layers: in_layers}
        return self._direct

    @property
    def worth_of_a_fold(self) -> Cost | None:
        """How long to try one first, if there is no way but by layers. It is far quicker where the sums are few."""
        if self._direct:
            return None
        return gap_costs.least_in_layers(self.problem)

    @property
    def needs_a_fold(self) -> bool:
        """The sums of faces far apart are costed as if they all differed. A fold may find that few of them do."""
        if not _is_sparse(self.problem.points):
            return False
        if len(self.problem.groups) == 1:
            return all(cost.memory > limits.scaled(limits.BYTES) for cost in self.ways.values())
        return not any(map(limits.fits, self.ways.values()))

    def sums(self, is_paid_for: bool = False) -> Weights:
        """Unless it needs a fold. The keep of a layer `is_paid_for` with the whole."""
        way = limits.quickest(self.ways) if is_paid_for else limits.cheapest(self.ways)
        rounds = len(self.problem.points)
        if way is _in_layers:
            rounds = gaps.count_hands(self.problem)
        found = sums.weights_of(finished(way(self.problem), rounds, costs.KEEP), self.origin, self.step)
        return found if self.step > 0 else dict(reversed(found.items()))


def _in_layers(problem: Keep) -> Rounds:
    return gaps.layer_by_layer(problem, lambda layer: Plan(layer).sums(is_paid_for=True))


def one_cut(lots: mixed.Lots, points: Sequence[int], cut: int, keeps: bool) -> Weights:
    """Weights of the points on the first `cut` dice, or else on all the others, which must have none under 0."""
    limits.charge(keep_costs.one_cut(lots, points, cut, keeps))
    if not keeps:
        return sums.weights_of(finished(mixed.all_but(lots, points, cut), len(points), costs.KEEP), 0, 1)
    lowest = min(points)
    rounds = mixed.kept(lots, [point - lowest for point in points], cut)
    return sums.weights_of(mixed.in_whole_numbers(finished(rounds, len(points), costs.KEEP)), cut * lowest, 1)


def weighted_sum(groups: Sequence[Group], points: Sequence[int], factors: Sequence[int]) -> Weights | None:
    """Weights of the sum of each die's points times the factor for its place. Points descend, and some factor is not 0.

    None if a fold may do better: the sums lie far apart, or this is over a limit.
    """
    turned = [(count, weights[::-1]) for count, weights in groups]
    plans = [_weighted(groups, points, factors), _weighted(turned, _negated(points), _negated(factors))]
    if (points[0] - points[-1]) * plans[0].spread > 2 * GAPPED * len(points) * len(factors):
        return None
    bits = costs.pool_bits(groups)
    ways = {way: keep_costs.weighted_places(plan.problem, bits, plan.spread) for way, plan in enumerate(plans)}
    if not any(map(limits.fits, ways.values())):
        return None
    problem, worth, _, lowest = plans[limits.cheapest(ways)]
    return sums.weights_of(finished(places.face_by_face(problem, worth), len(points), costs.KEEP), lowest, 1)


class _Weighted(NamedTuple):
    """What `places.face_by_face` takes. Its sums start from `lowest`."""

    problem: Keep
    worth: list[int]
    spread: int  # of the worths, which is the same from either end
    lowest: int


def _weighted(groups: Sequence[Group], points: Sequence[int], factors: Sequence[int]) -> _Weighted:
    kept = max(place for place, factor in enumerate(factors, 1) if factor)
    worth = [0, *accumulate(reversed(factors[:kept]))]
    spread, span = max(worth) - min(worth), points[0] - points[-1]
    problem = Keep(groups, [point - points[-1] for point in points], 0, kept)
    return _Weighted(problem, worth, spread, lowest=points[0] * worth[-1] - span * max(worth))


def _negated(numbers: Sequence[int]) -> list[int]:
    """And last first."""
    return [-number for number in reversed(numbers)]


def _is_sparse(points: Sequence[int]) -> bool:
    return max(points) - min(points) > _SPARSE * len(points)


def ways_to_keep(problem: Keep) -> Iterator[tuple[Way, Cost]]:
    """The algorithms worth weighing for a problem, each with its cost."""
    weights, points, bits = problem.groups[0][1], problem.points, costs.pool_bits(problem.groups)
    in_order, are_alike = problem.is_in_order, len(problem.groups) == 1
    from_the_best = in_order and not problem.skip
    if from_the_best and problem.keep == 1:
        yield keep.best_one, keep_costs.best_one(problem, bits)
        return
    if is_gapped := max(points) > GAPPED * len(points):
        if are_alike:
            yield sparse.sum_by_sum, keep_costs.sum_by_sum(problem, bits)
        elif from_the_best:
            yield mixed.best_of_gapped, keep_costs.best_of_gapped(problem, bits)
        if _is_sparse(points):
            return
    if from_the_best and are_alike:
        is_plain = set(weights[:-1]) == {weights[0] or 1} and points == list(reversed(range(len(points))))
        if is_plain:  # first, since it needs no FLINT
            yield keep.best_of_plain, keep_costs.best_of_plain(problem, bits)
        yield keep.best_of_alike, keep_costs.best_of_alike(problem, bits)
        yield keep.best_by_shifts, keep_costs.best_by_shifts(problem, bits)
    else:
        yield places.face_by_face, keep_costs.face_by_face(problem, bits)
        if not problem.skip:
            yield mixed.best_of_mixed, keep_costs.best_of_mixed(problem, bits)
            if 0 < problem.dropped < problem.keep - _LONG_POWER:
                yield mixed.all_but_worst, keep_costs.all_but_worst(problem, bits)
        elif in_order and not are_alike and _are_few_dropped(problem):
            yield ends.all_but_ends, keep_costs.mixed_but_ends(problem, bits)
    if is_gapped or not are_alike:  # its states stay short until it comes to a gap
        yield places.from_the_worst, keep_costs.face_by_face(problem.mirrored(), bits)
    if in_order and are_alike:
        yield spans.by_recurrence, keep_costs.by_recurrence(problem, bits)
        if problem.dropped:
            yield ends.all_but_ends, keep_costs.all_but_ends(problem, bits)


def _are_few_dropped(problem: Keep) -> bool:
    kinds = len(problem.groups)
    return kinds <= _MOST_KINDS and comb(ends.most_outside(problem) + kinds, kinds) <= _FEW_SHARINGS
