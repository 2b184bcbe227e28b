"""Where a way to add up the kept dice of a finite pool is chosen, charged for and run."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import accumulate, pairwise
from math import comb
from typing import TypeAlias

from exactdice import limits
from exactdice.combinatorics import costs, ends, gap_costs, gaps, keep, keep_costs, mixed, places, spans, sparse, sums
from exactdice.combinatorics.keep import Group, Keep, Rounds
from exactdice.combinatorics.methods import GAPPED, TRIFLING, finished
from exactdice.combinatorics.sums import Given, Weights
from exactdice.errors import LimitError
from exactdice.limits import Cost

Way: TypeAlias = Callable[[Keep], Rounds]

_SPARSE = 1000  # points from one face to the next, on average, at which a polynomial is too nearly all zeros
_LONG_POWER = 8  # dice more kept than dropped, up to which their common power saves nothing
_MOST_KINDS = 100  # of dice, where each takes a call inside that for the one before
_MOST_GAPS = 12  # between faces, that are worth leaving out of the digits
_LONG_KEEP = 10_000  # steps, beside which it is quick to cost the ways across gaps
_MOST_PLACES = 5000  # that are kept, beyond which to cost those ways would hold up a refusal
_FEW_SHARINGS = 3000  # of the dice dropped among the kinds, beyond which it is not worth costing a term for each


def kept_sum(groups: Sequence[Group], points: Sequence[int], skip: int, kept: int) -> Weights:
    """Weights of the points on the `kept` dice that follow the `skip` best. The points must lie close together."""
    return Plan(Keep(groups, points, skip, kept)).sums()


class Plan:
    """The ways to work out a keep, whose points may be any whole numbers."""

    def __init__(self, asked: Keep) -> None:
        self.problem, self.origin, self.step = asked.from_zero()
        self._direct: dict[Way, Cost] = {}
        for way, cost in ways_to_keep(self.problem):
            self._direct[way] = cost
            if self._is_trifling(cost):
                break

    def _is_trifling(self, cost: Cost) -> bool:
        return cost.steps < TRIFLING * len(self.problem.groups)

    @cached_property
    def ways(self) -> dict[Way, Cost]:
        """With those for far faces too, which take long to cost."""
        problem, ways = self.problem, dict(self._direct)
        if any(map(self._is_trifling, ways.values())):
            return ways
        is_long = not any(cost.steps < _LONG_KEEP and limits.fits(cost) for cost in ways.values())
        if is_long and _is_gapped(problem.points) and problem.is_in_order and problem.keep <= _MOST_PLACES:
            ways.update(_ways_across(problem, [1] * problem.keep))
        if in_layers := gap_costs.layer_by_layer(problem, ways.values(), lambda layer: Plan(layer).ways):
            ways[_in_layers] = in_layers
        return ways

    @property
    def worth_of_a_fold(self) -> Cost | None:
        """How long to try one first, if the only ways are those for far faces. It is quicker where the sums are few."""
        if self._direct or self.needs_a_fold:
            return None
        if _in_layers in self.ways and limits.fits(self.ways[_in_layers]):
            return gap_costs.least_in_layers(self.problem)
        return self.ways[limits.quickest(self.ways)]

    @property
    def needs_a_fold(self) -> bool:
        """The sums of faces far apart are costed as if they all differed. A fold may find that few of them do."""
        if not _is_sparse(self.problem.points) or any(map(limits.fits, self.ways.values())):
            return False
        if len(self.problem.groups) == 1:
            return all(cost.memory > limits.scaled(limits.BYTES) for cost in self._direct.values())
        return True

    def sums(self, is_paid_for: bool = False) -> Weights:
        """Unless it needs a fold. The keep of a layer `is_paid_for` with the whole."""
        way = limits.quickest(self.ways) if is_paid_for else limits.cheapest(self.ways)
        rounds = len(self.problem.points)
        if way is _in_layers:
            rounds = gaps.count_hands(self.problem)
        return sums.weights_of(finished(way(self.problem), rounds, costs.KEEP), self.origin, self.step)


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


def weighted_sum(problem: Keep, factors: Sequence[int], by_fold: Callable[[], Given]) -> Given | None:
    """Weights of the sum of each kept die's points times the factor for its place. The points are any that descend.

    If they lie far apart the sums may be few, so a fold is tried first. None if no other way is within the limits.
    """
    ways = dict(_ways_across(problem, factors))
    if not any(map(limits.fits, ways.values())):
        return None
    if _is_gapped(problem.points):
        with suppress(LimitError):
            return limits.attempted(by_fold, ways[limits.quickest(ways)])
    return sums.weights_of(finished(limits.cheapest(ways)(problem), len(problem.points), costs.KEEP), 0, 1)


def _ways_across(problem: Keep, factors: Sequence[int]) -> Iterator[tuple[Way, Cost]]:
    """From either end, with each number of the widest gaps left out of the digits, unless too many gaps remain."""
    size = sum(count for count, _ in problem.groups)
    for plan, is_mirrored in (problem, False), (problem.mirrored(), True):
        worth = [0, *accumulate(factors if is_mirrored else reversed(factors))]
        widths = {face: above - point for face, (above, point) in enumerate(pairwise(plan.points), 1)}
        widest = [(face, width) for face, width in Counter(widths).most_common(_MOST_GAPS) if width > GAPPED]
        left = sum(widths.values()) - sum(width for _, width in widest)
        if left * (max(worth) - min(worth)) > 2 * GAPPED * len(plan.points) * size:
            return
        for number in range(len(widest) + 1):
            far = dict(widest[:number])
            way = partial(_across_from_the_worst if is_mirrored else places.across_gaps, worth=worth, gaps=far)
            yield way, gap_costs.across_gaps(plan, worth, far)


def _across_from_the_worst(problem: Keep, worth: Sequence[int], gaps: places.Gaps) -> Rounds:
    for short_by in places.across_gaps(problem.mirrored(), worth, gaps):
        yield {problem.points[0] * worth[-1] - total: weight for total, weight in short_by.items()}


def _is_gapped(points: Sequence[int]) -> bool:
    return max(points) - min(points) > GAPPED * len(points)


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
    if is_gapped := _is_gapped(points):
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
