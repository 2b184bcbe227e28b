"""Totals of a fixed number of dice, in groups of like dice. Chooses the combinatorics that fits."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from itertools import product
from math import prod
from operator import mul
from typing import Any, TypeAlias

from exactdice import limits
from exactdice.combinatorics import keep_methods, line, methods
from exactdice.combinatorics.keep import Group, Keep
from exactdice.dice import costs, makeups, records, stages, symbols, unbounded
from exactdice.dice.conditions import Score, finite_for
from exactdice.dice.distribution import (
    Distribution,
    as_roll,
    certain,
    denominator,
    finite,
    from_integers,
    integers,
    is_of_records,
    mapped,
    needs_cap,
    tally,
)
from exactdice.dice.outcomes import Outcome, less, number
from exactdice.dice.queries import Asks, Query, View, Window, check_keeping, check_order
from exactdice.dice.roll import Roll
from exactdice.dice.weighing import by_face, by_points, common_denominator
from exactdice.errors import LimitError

Groups: TypeAlias = Sequence[tuple[int, Roll]]
FiniteGroups: TypeAlias = Sequence[tuple[int, Distribution]]


def add_up(rolls: Sequence[Roll]) -> Roll:
    """In halves, so that long sums multiply polynomials of like size."""
    if not rolls:
        return certain(0)
    if len(rolls) == 1:
        return rolls[0]
    return add_up(rolls[: len(rolls) // 2]) + add_up(rolls[len(rolls) // 2 :])


@limits.skippable
def repeated(roll: Roll, count: int) -> Roll:
    """The sum of `count` independent rolls."""
    if count == 1:
        return roll
    if is_of_records(roll):
        return Distribution.in_order(symbols.total([(count, finite(roll).weight_of)]), numeric=False)
    if not count:
        return certain(0)
    if isinstance(roll, Distribution):
        parts = denominator(roll)
        return from_integers(methods.repeat(integers(roll, parts), count), parts, roll.total_weight**count)
    (endless,), parts = unbounded.lines([roll])
    return unbounded.from_line(endless.repeated(count), parts)


@limits.skippable
def repeated_at_random(roll: Roll, counts: Distribution) -> Roll | None:
    """The sum of a rolled number of finite rolls, if there is a quicker way than to try each number."""
    if not roll.numeric:
        return None
    parts = denominator(die := finite(roll))
    found = methods.repeat_at_random(integers(die, parts), counts.weight_of)
    return from_integers(found, parts) if found else None


def scored(die: Roll, score: Score | None) -> Roll:
    if score is None:
        return die
    return mapped(finite_for(die, *score), score.__call__)


def side_by_side(fields: tuple[str, ...], rolls: Sequence[Distribution]) -> Distribution:
    """A record with an independent roll in each field."""
    tables = [roll.weight_of for roll in rolls]
    bits = sum(roll.total_weight.bit_length() for roll in rolls)
    limits.charge(costs.side_by_side(prod(map(len, tables)), len(fields), bits))
    made = [records.symbols(fields, values) for values in product(*tables)]
    return tally(zip(made, map(prod, product(*[table.values() for table in tables])), strict=True))


def shares_of(face: Outcome, scores: Sequence[Score | None]) -> records.Record:
    """What a die adds to each of several counts, or totals with no score, as the face of a symbol die."""
    fields = tuple(f"share{place}" for place in range(len(scores)))
    return records.symbols(fields, [score(face) if score else face for score in scores])


@limits.skippable
def kept_total(groups: Groups, window: Window, score: Score | None = None) -> Roll:
    """The sum, or the count, of the dice in `window`."""
    skip, kept = window
    if not kept:
        return certain(0)
    if kept == sum(count for count, _ in groups):
        return add_up([repeated(scored(die, score), count) for count, die in groups])
    if score:
        groups = [(count, finite_for(die, *score)) for count, die in groups]
    bounded = [(count, die) for count, die in groups if isinstance(die, Distribution)]
    if len(bounded) < len(groups):
        return _kept_endless(groups, window)
    faces, weights = by_face([(count, die.weight_of) for count, die in bounded])
    check_keeping(faces)
    points: list[Any] = faces
    if score:
        limits.charge(costs.scoring(len(faces)))
        points, weights = by_points([score(face) for face in faces], weights)
    elif not all(die.numeric for _, die in bounded):
        if kept == 1:
            return _kept_label(faces, weights, skip)
        points = list(map(number, faces))
    if (parts := common_denominator(points)) > 1:
        points = [int(point * parts) for point in points]
    plan = keep_methods.Plan(Keep(weights, points, skip, kept))
    if worth := plan.worth_of_a_fold:
        with suppress(LimitError):
            return limits.attempted(lambda: _by_fold(bounded, [(1, window)], score), worth)
    if plan.needs_a_fold:
        return _by_fold(bounded, [(1, window)], score)
    return from_integers(plan.sums(), parts, total=prod(die.total_weight**count for count, die in bounded))


def _by_fold(groups: FiniteGroups, windows: Sequence[tuple[int, Window]], score: Score | None = None) -> Distribution:
    """The sum of the windows' totals, each times its factor."""
    totals = joint(groups, [(Query(Asks.TOTAL, score=score), window) for _, window in windows])
    factors = [factor for factor, _ in windows]
    return mapped(totals, lambda values: sum(map(mul, factors, values)))


def weighted_total(groups: Groups, windows: Sequence[tuple[int, Window]]) -> Roll | None:
    """The sum of the totals of some windows on one roll, each times a factor. None if their joint odds must serve."""
    if not all(die.numeric for _, die in groups):
        return None
    factors = [0] * sum(count for count, _ in groups)
    for factor, (skip, kept) in windows:
        for place in range(skip, skip + kept):
            factors[place] += factor
    if not (counted := [place for place, factor in enumerate(factors) if factor]):
        return certain(0)
    run = factors[counted[0] : counted[-1] + 1]
    if len(set(run)) == 1:  # as in `r - lowest(r)`
        return kept_total(groups, Window(counted[0], len(run))) * run[0]
    if any(die.open_ends or denominator(finite(die)) > 1 for _, die in groups):
        return None
    dice = [(count, finite(die)) for count, die in groups]
    faces, weights = by_face([(count, die.weight_of) for count, die in dice])
    problem = Keep(weights, faces, counted[0], len(run))
    found = keep_methods.weighted_sum(problem, run, by_fold=lambda: _by_fold(dice, windows).weight_of)
    return Distribution.in_order(dict(found)) if found else None


def _kept_label(faces: list[Outcome], weights: list[Group], skip: int) -> Distribution:
    """Labels cannot be added, but one of them can be kept by its rank."""
    check_order(faces)
    ranks = keep_methods.kept_sum(weights, range(len(faces) - 1, -1, -1), skip, 1)
    return tally((faces[-1 - rank], weight) for rank, weight in ranks.items())


def _kept_endless(groups: Groups, window: Window) -> Roll:
    ends = {end for _, die in groups for end in die.open_ends}
    if ends == {"highest"}:
        found, parts = unbounded.lines([die for _, die in groups])
        return unbounded.from_line(
            line.kept([(n, die) for (n, _), die in zip(groups, found, strict=True)], *window), parts
        )
    if ends == {"lowest"}:
        from_bottom = Window(sum(count for count, _ in groups) - sum(window), window.keep)
        return -kept_total([(count, -die) for count, die in groups], from_bottom)
    if window.keep > 1:
        raise needs_cap("keeping several rolls that explode both up and down")
    # One kept die is over 0 just when it is with every die raised to 0, and under 0 likewise. Otherwise it is 0.
    raised, lowered = (
        kept_total([(n, unbounded.clamped(die, *ends)) for n, die in groups], window) for ends in ((0, None), (None, 0))
    )
    (upper, lower, zero), parts = unbounded.lines([raised, lowered, certain(0)])
    (_, over), (under, _) = upper.split(1), lower.split(0)
    shares = [(Fraction(1), over), (Fraction(1), under), (1 - over.mass - under.mass, zero)]
    return unbounded.from_line(line.Line.mixture(shares), parts)


def available(count: int, sides: int, most: int) -> Distribution:
    """The sorted dice of a plain pool, with no more than `most` of a face: all that matters in choosing `most` dice."""
    return tally(
        (tuple(face for face, n in enumerate(counts, 1) for _ in range(n)), weight)
        for counts, weight in methods.capped_counts(count, sides, most).items()
    )


def joint(groups: FiniteGroups, queries: Sequence[tuple[Query, Window]]) -> Distribution:
    """The joint distribution, as tuples, of the answers to several queries on one roll of finite dice."""
    groups = [(count, die) for count, die in groups if count]
    size = sum(count for count, _ in groups)
    are_whole_totals = all(query.asks is Asks.TOTAL and window.keep == size for query, window in queries)
    if size and are_whole_totals and all(type(face) is int for _, die in groups for face in die.weight_of):
        scores = [query.score for query, _ in queries]
        dice = [(count, mapped(die, lambda face: shares_of(face, scores)).weight_of) for count, die in groups]
        return Distribution.in_order(symbols.total(dice), numeric=False)
    makeup = stages.one_hand([(count, die.weight_of) for count, die in groups])
    return makeups.joint({0: makeup}, [(View(0, window.cuts(size)), query) for query, window in queries])


def _extreme(rolls: Sequence[Any], highest: bool) -> Roll:
    if not rolls:
        raise TypeError("at least one roll is needed")
    dice = [as_roll(roll) for roll in rolls]
    numeric = [die.numeric for die in dice]  # an outline stops here, since it may be a fixed number, which is free
    limits.charge(costs.extremes(len(rolls)))
    if any(numeric):
        return kept_total([(1, die) for die in dice], Window(0 if highest else len(dice) - 1, 1))

    def better(a: Outcome, b: Outcome) -> Outcome:
        return b if less(a, b) == highest else a

    return reduce(lambda a, b: a.combine(b, better), map(finite, dice))


@limits.budgeted
def maximum(*rolls: Any) -> Roll:
    """The highest of independent rolls or fixed values.

    >>> maximum(d(4), 3)
    Distribution({3: 3, 4: 1})
    """
    return _extreme(rolls, highest=True)


@limits.budgeted
def minimum(*rolls: Any) -> Roll:
    """The lowest of independent rolls or fixed values.

    >>> minimum(d(4), 2)
    Distribution({1: 1, 2: 3})
    """
    return _extreme(rolls, highest=False)
