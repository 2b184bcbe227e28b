"""Where an algorithm on finite dice is chosen, charged for and run. Those for kept totals are in `keep_methods`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, product
from math import comb, gcd
from typing import TypeAlias, TypeVar

from exactdice import limits
from exactdice.combinatorics import (
    cards,
    contests,
    costs,
    dealing,
    gap_costs,
    gaps,
    keep,
    keep_costs,
    patterns,
    reading_costs,
    recurrences,
    runs,
    sets,
    showing,
    sparse,
    sums,
)
from exactdice.combinatorics import fold as folds
from exactdice.combinatorics.keep import Group, Keep, digit_bits
from exactdice.combinatorics.sums import Given, Weights
from exactdice.limits import Cost

T = TypeVar("T")
Reading: TypeAlias = Callable[[], Iterable[Weights]]  # the last is the answer

_LONG = 100  # outcomes, from which FLINT multiplies by FFT
_SHORT = 1000  # and up to which a roll is tried for running sums
_FEW_DICE = 10  # and so many running sums, at most
_FEW_TERMS = 30  # each of which is a pass over the other roll
_MANY_PAIRS = 30  # for each outcome, from which it pays to look for close runs
_LITTLE = 3000  # steps, beside which it takes long to weigh one way against another
GAPPED = 2  # points from one face to the next, on average, from which it may pay to list the sums
_TERMS_A_DIE = 25  # in the polynomials for runs, beyond which they are not the quickest way
_FEW_PLACES = 12  # to be dealt, up to which a fold finds runs with about as little work as `showing`
_FAR = 2  # times the number of faces, beyond which a point may be too far from 0 to be packed with the others
_MOST_FAR = 10  # far points, each of which doubles the states
TRIFLING = 500  # steps for each group of dice, under which a search for a cheaper way would save nothing


def finished(rounds: Iterable[T], count: int, what: str) -> T:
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
    if span < _SHORT and min(cost.steps for cost in ways.values()) > TRIFLING + 2 * span:
        ways.update(_running_sums(b, step, length, bits))
    way = limits.cheapest(ways)
    if isinstance(way, int):
        return sums.by_running_sums(a, b, step, times=way)
    if way == "pairs":
        return _by_pairs(b, a, step, bits)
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


def _by_pairs(a: Given, b: Given, step: int, bits: int) -> Weights:
    """How many different sums there are shows only as they are made."""
    rounds = _by_runs(a, b, step, bits) or sums.pairs(a, b)
    bits += max(-min(a), max(a), -min(b), max(b)).bit_length()  # the outcomes take room too
    for so_far in rounds:
        limits.charge(costs.room(len(so_far), bits, costs.SUM))
    return dict(sorted(so_far.items()))


def _by_runs(a: Given, b: Given, step: int, bits: int) -> Iterator[Weights] | None:
    """None unless this is the quicker. It is charged as the pairs are, since a rehearsal can know nothing of runs."""
    if min(len(a), len(b)) < _MANY_PAIRS:
        return None
    first, second = sums.parted(a, step), sums.parted(b, step)
    lengths = [[(max(run) - min(run)) // step + 1 for run in runs] for runs in (first, second)]
    cost = costs.sum_by_runs(lengths[0], lengths[1], bits)
    if cost.steps > costs.sum_by_pairs(len(a) * len(b), bits).steps / 2 or not limits.fits(cost._replace(steps=0)):
        return None
    return sums.run_by_run(first, second, step)


def repeat(die: Given, count: int, is_paid_for: bool = False) -> Weights:
    """The sum of `count` rolls of one die. That of a layer `is_paid_for` with the whole."""
    step, lowest = sums.step_of(die), min(die)
    if not step or not count:
        return {lowest * count: die[lowest] ** count}
    ways = _ways_to_repeat(die, count, step)
    way = limits.quickest(ways) if is_paid_for else limits.cheapest(ways)
    if way == "plain":
        return sums.weights_of(sums.plain(len(die), count), lowest * count, step)
    if way == "power":
        return sums.power(die, count, step)
    if way == "recurrence":
        return recurrences.power_by_recurrence(die, count, step)
    if way == "pairs":
        total = dict(die)
        for _ in range(count - 1):
            total = _by_pairs(total, die, step, ways[way].bits)
        return total
    problem = _all_kept(die, count, step)
    if way == "sparse":
        return sums.weights_of(finished(sparse.sum_by_sum(problem), len(die), costs.SUM), lowest * count, step)
    rounds = gaps.layer_by_layer(problem, lambda layer: repeat(_die_of(layer), layer.keep, is_paid_for=True))
    return sums.weights_of(finished(rounds, gaps.count_hands(problem), costs.SUM), lowest * count, step)


def _ways_to_repeat(die: Given, count: int, step: int) -> dict[str, Cost]:
    span = (max(die) - min(die)) // step
    length, bits = span * count + 1, costs.weight_bits(sum(die.values()), count)
    if len(die) == span + 1 and max(die.values()) == 1:
        return {"plain": costs.repeat_plain(length, bits)}
    by_power = costs.repeat_by_power(span, len(die), count, bits)
    ways = {"pairs": costs.repeat_by_pairs(len(die), count, bits), "power": by_power}
    if by_power.steps > TRIFLING + 5 * len(die):
        terms = len(recurrences.distances(*recurrences.power_equation(die, count, step))) + 1
        ways["recurrence"] = costs.repeat_by_recurrence(terms, length, bits)
    if span > GAPPED * len(die):
        problem = _all_kept(die, count, step)
        ways["sparse"] = keep_costs.sum_by_sum(problem, bits)._replace(what=costs.SUM)
        if in_layers := gap_costs.layer_by_layer(problem, ways.values(), _ways_for_layer):
            ways["layers"] = in_layers._replace(what=costs.SUM)
    return ways


def _all_kept(die: Given, count: int, step: int) -> Keep:
    faces = sorted(die, reverse=True)
    return Keep([(count, [die[face] for face in faces])], [(face - faces[-1]) // step for face in faces], 0, count)


def _die_of(layer: Keep) -> Weights:
    ((_, weights),) = layer.groups
    return dict(sorted(zip(layer.points, weights, strict=True)))


def _ways_for_layer(layer: Keep) -> dict[str, Cost]:
    die = _die_of(layer)
    return _ways_to_repeat(die, layer.keep, sums.step_of(die))


def repeat_at_random(die: Given, counts: Given) -> Weights | None:
    """The sum of a rolled number of dice. None if it is quicker to make the sum for each number."""
    step, fewest, most = gcd(*die) or 1, min(counts), max(counts)
    span = (max(max(die), 0) - min(min(die), 0)) // step
    if span > GAPPED * len(die):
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


def largest_set(groups: Sequence[Group], skip: int, kept: int) -> Weights | None:
    """Among the `kept` dice that follow the `skip` best. None if the dice are not nested, or a fold looks quicker."""
    problem = Keep(groups, range(len(groups[0][1])), skip, kept)
    if len(groups) == 1 and kept == groups[0][0]:
        limits.charge(reading_costs.largest_set(*groups[0]))
        return finished(sets.of_alike(*groups[0]), kept, costs.READ)
    plans = problem, problem.mirrored()
    ways = {way: reading_costs.largest_kept_set(plan) for way, plan in enumerate(plans) if sets.are_nested(plan.groups)}
    by_fold = _folding_steps(problem)
    if all(by_fold < cost.steps for cost in ways.values()):
        return None
    return finished(sets.of_kept(plans[limits.cheapest(ways)]), kept, costs.READ)


def points_of_sets(problem: Keep, size: int) -> Weights | None:
    """Of the faces that at least so many kept dice show. None if a fold may do better."""
    if size > problem.keep:
        return {0: 1}
    (count, weights), faces = problem.groups[0], len(problem.points)
    ways: dict[Reading, Cost] = {}
    are_fair_and_alike = len(problem.groups) == 1 and len(set(weights)) == 1
    if are_fair_and_alike and problem.keep == count and set(problem.points) == {1}:
        ways[lambda: [sets.number_of_sets(count, faces, size)]] = reading_costs.number_of_sets(count, faces, size)
    far = sorted({point for point in problem.points if abs(point) > _FAR * faces}, key=abs, reverse=True)
    if len(far) <= _MOST_FAR:
        for plan, farthest in product([problem, problem.turned()], range(len(far) + 1)):
            packed = showing.packing(plan, size, frozenset(far[:farthest]))
            way = partial(showing.points_of_sets, plan, size, packed)
            ways[way] = reading_costs.points_of_sets(plan, size, packed)
    return _by_quickest(ways, problem)


def longest_run(problem: Keep) -> Weights | None:
    """Among the kept dice, whose points are their faces. None if a fold may do better."""
    ways: dict[Reading, Cost] = {}
    from_the_end = problem.turned() if problem.skip else problem
    if not from_the_end.skip and runs.most_terms(problem.groups) <= _TERMS_A_DIE * problem.keep:
        ways[partial(runs.longest_run, from_the_end)] = reading_costs.longest_run(from_the_end)
    places = problem.keep + min(problem.skip, problem.dropped)
    if places > _FEW_PLACES and all(cost.steps > _LITTLE for cost in ways.values()):
        for plan in problem, problem.turned():
            ways[partial(showing.longest_run, plan)] = reading_costs.longest_run_shown(plan)
    return _by_quickest(ways, problem)


def _by_quickest(ways: dict[Reading, Cost], problem: Keep) -> Weights | None:
    """None if a fold looks quicker, or if no way fits: a fold is charged only as it goes, so it may yet get through."""
    by_fold = _folding_steps(problem)
    if not any(cost.steps <= by_fold and limits.fits(cost) for cost in ways.values()):
        return None
    return finished(limits.cheapest(ways)(), len(problem.points), costs.READ)


def _folding_steps(problem: Keep) -> float:
    return min(reading_costs.folded_set(plan).steps for plan in (problem, problem.turned()))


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
    return finished(contests.wins(first, second, bits), len(first[1]), costs.READ)


def hand_total(asked: Keep) -> Weights | None:
    """Its one group is a hand, with the deck's number of cards for each face. None if a fold would do better."""
    problem, origin, step = asked.from_zero(rising=True)
    ((size, deck),) = problem.groups
    if max(problem.points) > _LONG * len(deck):
        return None
    bits = 8 * (reading_costs.hand_bits(sum(deck), size) // 8 + 1)
    limits.charge(reading_costs.hand_total(problem, bits))
    return sums.weights_of(finished(cards.kept_total(problem, bits), len(deck), costs.SUM), origin, step)


def different_hands(deck: Sequence[int], size: int) -> int:
    limits.charge(reading_costs.hand_sets(deck, size))
    return cards.different_hands(deck, size)


def hand_sets(deck: Sequence[int], size: int) -> Weights:
    limits.charge(reading_costs.hand_sets(deck, size))
    return finished(cards.hand_sets(deck, size), min(max(deck), size) + 1, costs.READ)


def hand_run(problem: Keep) -> Weights | None:
    """The longest in a whole hand, whose points are its faces. None if a fold may do better."""
    return _by_quickest({partial(runs.longest_run, problem, comb): reading_costs.longest_run(problem)}, problem)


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
