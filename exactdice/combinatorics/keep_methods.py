"""Where a way to add up the kept dice of a finite pool is chosen, charged for and run."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from math import comb, gcd
from typing import NamedTuple

from exactdice import limits
from exactdice.combinatorics import costs, ends, keep, keep_costs, mixed, places, spans, sparse, sums
from exactdice.combinatorics.keep import Group, Keep, Rounds
from exactdice.combinatorics.methods import GAPPED, TRIFLING, finished
from exactdice.combinatorics.sums import Weights
from exactdice.limits import Cost

_SPARSE = 1000  # points from one face to the next, on average, at which a polynomial is too nearly all zeros
_LONG_POWER = 8  # dice more kept than dropped, up to which their common power saves nothing
_MOST_KINDS = 100  # of dice, where each takes a call inside that for the one before
_FEW_SHARINGS = 3000  # of the dice dropped among the kinds, beyond which it is not worth costing a term for each


def kept_sum(groups: Sequence[Group], points: Sequence[int], skip: int, kept: int) -> Weights:
    """Weights of the points on the `kept` dice that follow the `skip` best."""
    under = sum(count for count, _ in groups) - skip - kept
    if skip > under:  # nearer the bottom, so count from there
        groups, points, skip = [(count, weights[::-1]) for count, weights in groups], points[::-1], under
    if points[0] < points[-1]:
        flipped = kept_sum(groups, [-point for point in points], skip, kept)
        return {-total: weight for total, weight in reversed(flipped.items())}
    lowest = min(points)
    points = [point - lowest for point in points]
    if (step := gcd(*points) or 1) > 1:
        points = [point // step for point in points]
    problem, ways = Keep(groups, points, skip, kept), {}
    for way, cost in ways_to_keep(problem):
        ways[way] = cost
        if cost.steps < TRIFLING * len(groups):
            break
    method = limits.cheapest(ways)
    return sums.weights_of(finished(method(problem), len(points), costs.KEEP), kept * lowest, step)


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


def needs_a_fold(groups: Sequence[Group], points: Sequence[int], skip: int, kept: int) -> bool:
    """With faces far apart, `kept_sum` takes only sums that are sure to fit, and only an end of mixed dice."""
    if not _is_sparse(points):
        return False
    lowest, bits = min(points), costs.pool_bits(groups)
    problem = Keep(groups, [point - lowest for point in points], skip, kept)
    if len(groups) == 1:
        return keep_costs.sum_by_sum(problem, bits).memory > limits.scaled(limits.BYTES)
    if problem.skip:
        problem = problem.mirrored()
    if problem.skip:
        return True
    return not limits.fits(keep_costs.best_of_gapped(problem, bits))


def ways_to_keep(problem: Keep) -> Iterator[tuple[Callable[[Keep], Rounds], Cost]]:
    """The algorithms worth weighing for a problem, each with its cost."""
    weights, points, bits = problem.groups[0][1], problem.points, costs.pool_bits(problem.groups)
    in_order, are_alike = problem.is_in_order, len(problem.groups) == 1
    from_the_best = in_order and not problem.skip
    if from_the_best and problem.keep == 1:
        yield keep.best_one, keep_costs.best_one(problem, bits)
        return
    if max(points) > GAPPED * len(points) and (are_alike or from_the_best):
        if are_alike:
            yield sparse.sum_by_sum, keep_costs.sum_by_sum(problem, bits)
        else:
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
        if not are_alike:
            yield places.from_the_worst, keep_costs.face_by_face(problem.mirrored(), bits)
    if in_order and are_alike:
        yield spans.by_recurrence, keep_costs.by_recurrence(problem, bits)
        if problem.dropped:
            yield ends.all_but_ends, keep_costs.all_but_ends(problem, bits)


def _are_few_dropped(problem: Keep) -> bool:
    kinds = len(problem.groups)
    return kinds <= _MOST_KINDS and comb(ends.most_outside(problem) + kinds, kinds) <= _FEW_SHARINGS
