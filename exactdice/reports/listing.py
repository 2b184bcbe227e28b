"""The rows in which a roll's outcomes are listed: one each, or gathered into ranges."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate, islice, pairwise
from math import ceil
from typing import Any, NamedTuple

from exactdice import limits
from exactdice.combinatorics.long_fractions import difference, quotient
from exactdice.dice import unbounded
from exactdice.dice.distribution import Distribution
from exactdice.dice.outcomes import Number, Outcome
from exactdice.dice.roll import Roll
from exactdice.figures import printed
from exactdice.language import ENGLISH, Language
from exactdice.render.model import one_line

_RANGES = 30  # in a condensed listing
_FRINGE = Fraction(1, 2000)  # of the rolls at each end, which a condensed listing gathers into one row
_STRIDE = 100  # outcomes, from one running total that is held to the next
_LONGEST = {"text": 120, "svg": 120, "png": 120, "csv": None}
_LONGEST_ON_PAGES = 400


def longest_listing(format: str) -> int | None:
    """The most outcomes that a format gives a row each, unless asked for all."""
    return _LONGEST.get(format, _LONGEST_ON_PAGES)


class Span(NamedTuple):
    """An outcome, or all those from `first` to `last`, where None is an open end."""

    first: Outcome
    last: Outcome
    chance: Fraction

    @property
    def is_range(self) -> bool:
        return self.first is not None and self.last is not None and self.first is not self.last

    def label(self, language: Language = ENGLISH) -> str:
        if self.first is None and self.last is None:
            return language.say("of any size")
        if self.first is None:
            return language.say("{number} or less", number=printed(self.last, language))
        first = one_line(printed(self.first, language))
        if self.last is None:
            return language.say("{number} or more", number=first)
        if self.is_range:
            return language.say("{first} to {last}", first=first, last=printed(self.last, language))
        return first


def spans(roll: Roll, most: int | None = None) -> list[Span]:
    """Every outcome, with the exact remainder at an open end; or ranges of them, if there are more than `most`."""
    if not isinstance(roll, Distribution):
        assert isinstance(roll, unbounded.Unbounded)
        return _endless(roll, most)
    outcomes, total = roll.outcomes(), roll.total_weight
    if most is not None and len(outcomes) > most and roll.numeric:
        before = _running_total(list(roll.weight_of.values()))
        ranges = _ranges(outcomes, before, total)
        return [Span(outcomes[a], outcomes[b - 1], quotient(before(b) - before(a), total)) for a, b in ranges]
    digits = 50 + 0.6 * total.bit_length()  # in a row, most of them in the two halves of its fraction
    limits.allow(len(outcomes) * digits, limits.LISTED_DIGITS, "digits", "listing every outcome")
    return [Span(x, x, chance) for x, chance in roll.probabilities().items()]


def _endless(roll: "unbounded.Unbounded", most: int | None) -> list[Span]:
    if most is not None and len(outcomes := unbounded.listed_outcomes(roll)) > most:
        before = cache(lambda place: roll.at_most(outcomes[place - 1]) if place else 1 - roll.at_least(outcomes[0]))
        ranges = _ranges(outcomes, before, 1)
        found = [Span(outcomes[a], outcomes[b - 1], difference(before(b), before(a))) for a, b in ranges]
    else:
        found = [Span(x, x, chance) for x, chance in roll.listing().chances.items()]
    if len(found) == 1:  # nearly every roll is one outcome, so give the rest rows of their own
        only = found[0].first
        under, _, over = roll.listing()
        near = roll.listing(min(filter(None, (under, over))) / 2).chances
        if under:
            found.insert(0, Span(None, max(x for x in near if x < only), under))
        if over:
            found.append(Span(min(x for x in near if x > only), None, over))
        return found
    if "highest" in roll.open_ends:
        found[-1] = Span(found[-1].first, None, roll.at_least(found[-1].first))
    if "lowest" in roll.open_ends:
        found[0] = Span(None, found[0].last, roll.at_most(found[0].last))
    return found


def _running_total(weights: list[int]) -> Callable[[int], int]:
    """Only some of the totals are held, since all would take as much room as the roll."""
    held = list(islice(accumulate(weights, initial=0), 0, None, _STRIDE))
    return lambda place: held[place // _STRIDE] + sum(weights[place - place % _STRIDE : place])


def _ranges(outcomes: Sequence[Any], before: Callable[[int], Number], total: int) -> list[tuple[int, int]]:
    """The places among the outcomes at which each starts and stops. `before(place)` is the weight of all under one."""
    places = range(len(outcomes) + 1)
    low, high = before(0) + _FRINGE * total, before(len(outcomes)) - _FRINGE * total
    start = bisect_left(places, True, key=lambda place: before(place) > low) - 1
    stop = bisect_left(places, True, key=lambda place: before(place) >= high)
    least = ceil((stop - start) / _RANGES)
    width = next(digit * 10**power for power in range(9) for digit in (1, 2, 5) if digit * 10**power >= least)
    if type(outcomes[start]) is int:  # so that ranges begin on round numbers
        start -= min(start, outcomes[start] % width)
    edges = sorted({0, *range(start, min(stop + width, len(outcomes)), width), len(outcomes)})
    return list(pairwise(edges))
