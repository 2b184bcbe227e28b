"""The one place where an algorithm on finite dice is chosen, charged for and run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, islice
from math import comb, gcd
from typing import NamedTuple, TypeVar

from exactdice import limits
from exactdice.combinatorics import (
    contests,
    costs,
    dealing,
    ends,
    keep,
    keep_costs,
    mixed,
    patterns,
    places,
    reading_costs,
    recurrences,
    runs,
    sets,
    spans,
    sparse,
    sums,
)
from exactdice.combinatorics import fold as folds
from exactdice.combinatorics.keep import Group, Keep, Rounds, digit_bits
from exactdice.combinatorics.sums import Given, Weights
from exactdice.limits import Cost

T = TypeVar("T")

_LONG = 100  # outcomes, from which FLINT multiplies by FFT
_SHORT = 1000  # and up to which a roll is tried for running sums
_FEW_DICE = 10  # and so many running sums, at most
_FEW_TERMS = 30  # each of which is a pass over the other roll
_LITTLE = 3000  # steps, beside which it takes long to weigh one way against another
_GAPPED = 2  # points from one face to the next, on average, from which it may pay to list the sums
_SPARSE = 1000  # and at which a polynomial is too nearly all zeros
_TERMS_A_DIE = 25  # in the polynomials for runs, beyond which a fold finds them quicker
_LONG_POWER = 8  # dice more kept than dropped, up to which their common power saves nothing
_MOST_KINDS = 100  # of dice, where each takes a call inside that for the one before
_FEW_SHARINGS = 3000  # of the dice dropped among the kinds, beyond which it is not worth costing a term for each
_TRIFLING = 500  # steps for each group of dice, under which a search for a cheaper way would save nothing


def _finished(rounds: Iterable[T], count: int, what: str) -> T:
    for result in limits.track(rounds, count, what):  # noqa: B007
        pass
    return result


def add(a: Given, b: Given) -> Weights:
    """The sum of two rolls."""
    if len(a) < len(b):
        a, b = b, a
    step = gcd(sums.step_of(a), sums.step_of(b)) or 1
    span = (max(b) - min(b)) // step
    length = (max(a) - min(a)) // step + span + 1
    bits = costs.weight_bits(sum(a.values()) * sum(b.values()))
    ways = _ways_to_add((len(a), len(b)), length, bits)
    if span < _SHORT and min(cost.steps for cost in ways.values()) > _TRIFLING + 2 * span:
        ways.update(_running_sums(b, step, length, bits))
    way = limits.cheapest(ways)
    if isinstance(way, int):
        return sums.by_running_sums(a, b, step, times=way)
    if way == "pairs":
        return _by_pairs(b, a, bits)
    return sums.product(a, b, step)


def _ways_to_add(sizes: tuple[int, int], length: int, bits: int) -> dict[str | int, Cost]:
    by_pairs = costs.sum_by_pairs(sizes[0] * sizes[1], bits)
    return {"pairs": by_pairs, "product": costs.sum_by_product(length, bits, both_long=min(sizes) > _LONG)}


def _running_sums(short: Given, step: int, length: int, bits: int) -> Iterator[tuple[int, Cost]]:
    """Each number of running sums that leaves the `short` roll few terms, with its cost."""
    for times, row in enumerate(islice(sums.differences(short, step), _FEW_DICE + 1)):
        terms = len(row) - row.count(0)
        if terms <= _FEW_TERMS:
            yield times, costs.sum_by_running_sums(length, bits, times, terms, max(row).bit_length())
        if terms <= times + 1:  # it has no more factors to lose
            return


def least_to_add(sizes: tuple[int, int], length: int, bits: int) -> dict[str | int, Cost]:
    """Every way that `add` has, at its best, since a rehearsal takes the cheapest of them for a lower bound."""
    ways = _ways_to_add(sizes, length, bits)
    if min(sizes) <= _SHORT:
        ways[0] = costs.sum_by_running_sums(length, bits, times=0, terms=2, factor_bits=1)
    return ways


def _by_pairs(a: Given, b: Given, bits: int) -> Weights:
    """How many different sums there are shows only as they are made."""
    bits += max(-min(a), max(a), -min(b), max(b)).bit_length()  # the outcomes take room too
    for so_far in sums.pairs(a, b):
        limits.charge(costs.room(len(so_far), bits, costs.SUM))
    return dict(sorted(so_far.items()))


def repeat(die: Given, count: int) -> Weights:
    """The sum of `count` rolls of one die."""
    step = sums.step_of(die)
    if not step or not count:
        return {min(die) * count: die[min(die)] ** count}
    lowest = min(die)
    span = (max(die) - lowest) // step
    length, bits = span * count + 1, costs.weight_bits(sum(die.values()), count)
    if len(die) == span + 1 and max(die.values()) == 1:
        limits.charge(costs.repeat_plain(length, bits))
        return sums.weights_of(sums.plain(span + 1, count), lowest * count, step)
    by_pairs = costs.repeat_by_pairs(len(die), count, bits)
    by_power = costs.repeat_by_power(span, len(die), count, bits)
    ways = {"pairs": by_pairs, "power": by_power}
    if by_power.steps > _TRIFLING + 5 * len(die):
        terms = len(recurrences.distances(*recurrences.power_equation(die, count, step))) + 1
        ways["recurrence"] = costs.repeat_by_recurrence(terms, length, bits)
    if span > _GAPPED * len(die):
        points = [(face - lowest) // step for face in die]
        all_kept = Keep([(count, list(die.values()))], points, 0, count)
        ways["sparse"] = keep_costs.sum_by_sum(all_kept, bits)._replace(what=costs.SUM)
    way = limits.cheapest(ways)
    if way == "sparse":
        return sums.weights_of(_finished(sparse.sum_by_sum(all_kept), len(die), costs.SUM), lowest * count, step)
    if way == "power":
        return sums.power(die, count, step)
    if way == "recurrence":
        return recurrences.power_by_recurrence(die, count, step)
    total = dict(die)
    for _ in range(count - 1):
        total = _by_pairs(total, die, bits)
    return total


def repeat_at_random(die: Given, counts: Given) -> Weights | None:
    """The sum of a rolled number of dice. None if it is quicker to make the sum for each number."""
    step, fewest, most = gcd(*die) or 1, min(counts), max(counts)
    span = (max(max(die), 0) - min(min(die), 0)) // step
    if span > _GAPPED * len(die):
        return None
    bits = costs.weight_bits(sum(die.values()), most) + sum(counts.values()).bit_length()
    cost = costs.repeat_at_random(most - fewest + 1, most * span + 1, bits)
    if cost.steps > costs.repeat_for_each(len(counts), sum(counts) * (len(die) - 1), bits).steps:
        return None
    limits.charge(cost)
    return sums.random_power(die, counts, step)


def few_fair_dice(count: int, sides: int, kept: int) -> list[int] | None:
    """The weight of each sum of the `kept` highest dice, from the lowest up; or None unless that is little work."""
    steps = sides * kept * (1 + (count * sides.bit_length() / 1000) ** 2)
    if kept < count:
        steps *= kept / 2
    if sides < 2 or not 0 < kept <= count or steps > _LITTLE:
        return None
    limits.charge(Cost(costs.SUM, steps))
    if kept == count:
        return sums.plain(sides, count)
    if kept == 1:  # as keep.best_one
        return [face**count - (face - 1) ** count for face in range(1, sides + 1)]
    *_, weights = keep.best_of_plain(Keep([(count, [1] * sides)], range(sides)[::-1], 0, kept))
    return weights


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
        if cost.steps < _TRIFLING * len(groups):
            break
    method = limits.cheapest(ways)
    return sums.weights_of(_finished(method(problem), len(points), costs.KEEP), kept * lowest, step)


def one_cut(lots: mixed.Lots, points: Sequence[int], cut: int, keeps: bool) -> Weights:
    """Weights of the points on the first `cut` dice, or else on all the others, which must have none under 0."""
    limits.charge(keep_costs.one_cut(lots, points, cut, keeps))
    if not keeps:
        return sums.weights_of(_finished(mixed.all_but(lots, points, cut), len(points), costs.KEEP), 0, 1)
    lowest = min(points)
    rounds = mixed.kept(lots, [point - lowest for point in points], cut)
    return sums.weights_of(mixed.in_whole_numbers(_finished(rounds, len(points), costs.KEEP)), cut * lowest, 1)


def weighted_sum(groups: Sequence[Group], points: Sequence[int], factors: Sequence[int]) -> Weights | None:
    """Weights of the sum of each die's points times the factor for its place. Points descend, and some factor is not 0.

    None if a fold may do better: the sums lie far apart, or this is over a limit.
    """
    turned = [(count, weights[::-1]) for count, weights in groups]
    plans = [_weighted(groups, points, factors), _weighted(turned, _negated(points), _negated(factors))]
    if (points[0] - points[-1]) * plans[0].spread > 2 * _GAPPED * len(points) * len(factors):
        return None
    bits = costs.pool_bits(groups)
    ways = {way: keep_costs.weighted_places(plan.problem, bits, plan.spread) for way, plan in enumerate(plans)}
    if not any(map(limits.fits, ways.values())):
        return None
    problem, worth, _, lowest = plans[limits.cheapest(ways)]
    return sums.weights_of(_finished(places.face_by_face(problem, worth), len(points), costs.KEEP), lowest, 1)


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
    if max(points) > _GAPPED * len(points) and (are_alike or from_the_best):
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


def largest_set(groups: Sequence[Group], skip: int, kept: int) -> Weights | None:
    """Among the `kept` dice that follow the `skip` best. None if the dice are not nested, or a fold looks quicker."""
    problem = Keep(groups, range(len(groups[0][1])), skip, kept)
    if len(groups) == 1 and kept == groups[0][0]:
        limits.charge(reading_costs.largest_set(*groups[0]))
        return _finished(sets.of_alike(*groups[0]), kept, costs.READ)
    plans = problem, problem.mirrored()
    ways = {way: reading_costs.largest_kept_set(plan) for way, plan in enumerate(plans) if sets.are_nested(plan.groups)}
    by_fold = min(reading_costs.folded_set(plan).steps for plan in plans)
    if all(by_fold < cost.steps for cost in ways.values()):
        return None
    return _finished(sets.of_kept(plans[limits.cheapest(ways)]), kept, costs.READ)


def number_of_sets(count: int, sides: int, size: int) -> Weights | None:
    """Among fair dice. None if a fold looks quicker."""
    cost = reading_costs.number_of_sets(count, sides, size)
    if reading_costs.folded_number_of_sets(count, sides, size).steps < cost.steps:
        return None
    limits.charge(cost)
    return sets.number_of_sets(count, sides, size)


def longest_run(groups: Sequence[Group], faces: Sequence[int], skip: int, kept: int) -> Weights | None:
    """Among the `kept` dice. None if some are lost at both ends, or if faces of many weights make a fold quicker."""
    problem = Keep(groups, faces, skip, kept)
    if skip:
        problem = problem.mirrored()
    if problem.skip or runs.most_terms(groups) > _TERMS_A_DIE * kept:
        return None
    limits.charge(reading_costs.longest_run(problem))
    return _finished(runs.longest_run(problem), min(kept, len(faces)), costs.READ)


def capped_counts(count: int, sides: int, cap: int) -> dict[tuple[int, ...], int]:
    limits.charge(reading_costs.capped_counts(count, sides, cap))
    return patterns.capped_counts(count, sides, cap)


def sorted_rolls(count: int, weights: Sequence[int]) -> list[int]:
    limits.charge(reading_costs.sorted_rolls(count, weights))
    return patterns.sorted_rolls(count, weights)


def kept_dice(count: int, weights: Sequence[int], skip: int, kept: int) -> list[tuple[patterns.Kept, int]]:
    limits.charge(reading_costs.kept_dice(count, weights, skip, kept))
    return list(patterns.kept_dice(count, weights, skip, kept))


def wins(first: Group, second: Group) -> Weights:
    bits = digit_bits([first, second])
    limits.charge(reading_costs.wins(first, second, bits))
    return _finished(contests.wins(first, second, bits), len(first[1]), costs.READ)


def hand_total(cards: Given, size: int) -> Weights | None:
    """None if the points lie so far apart that a fold would do better."""
    step = sums.step_of(cards) or 1
    span = (max(cards) - min(cards)) // step
    if span > _LONG * len(cards):
        return None
    bits = 8 * (reading_costs.hand_bits(sum(cards.values()), size) // 8 + 1)
    limits.charge(reading_costs.hand_total(cards, size, size * span + 1, bits))
    return contests.hand_total(cards, size, step, bits)


def different_hands(cards: Sequence[int], size: int) -> int:
    limits.charge(reading_costs.hand_sets(cards, size))
    return contests.different_hands(cards, size)


def hand_sets(cards: Sequence[int], size: int) -> Weights:
    limits.charge(reading_costs.hand_sets(cards, size))
    return _finished(contests.hand_sets(cards, size), min(max(cards), size) + 1, costs.READ)


def fold(dice: dealing.Dice, readers: Sequence[folds.Reader]) -> dict[folds.States, int]:
    """Joint weights of the readers' last states. What a face costs shows only as the one before is dealt."""
    folding, faces = folds.Folding(dice, readers), len(dice.groups[0][1])
    bits = costs.pool_bits(dice.groups) + sum(dice.hands.values()).bit_length()
    for face in limits.track(range(faces), faces, costs.READ):
        limits.charge(reading_costs.fold_face(folding, face, bits))
        for _ in folding.deal(face):
            if face + 1 < faces:
                limits.foresee(reading_costs.fold_face(folding, face + 1, bits))
        if folding.is_over:
            break
    if folding.adder is None:
        return folding.result()
    found: dict[folds.States, int] = {}
    for part in folding.sums(folding.adder):
        found |= part
        limits.charge(reading_costs.fold_sums(len(part), len(found), bits))
    return found
