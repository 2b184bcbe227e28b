"""The mean of a keep of dice with no highest face.

A die is worth the number of levels 0, 1, ... that it is over. So the mean is the sum, over the levels, of the kept dice
expected to be over each: a polynomial in the dice's tails, which are their chances of being over it.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from math import comb
from typing import TypeAlias

from flint import fmpq

from exactdice import limits
from exactdice.combinatorics import geometric, series_costs
from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics.long_fractions import fraction
from exactdice.combinatorics.polynomials import ONE, Poly, Ratio, times
from exactdice.combinatorics.power_sums import Tails, tail_ratio
from exactdice.combinatorics.series import Series

Groups: TypeAlias = Sequence[tuple[int, Series]]


def kept_mean(groups: Groups, skip: int, keep: int, onset: int, rates: Callable[[], list[Poly]]) -> Fraction:
    """From the level `onset` no finite die is left, and if several others are, every tail follows its denominator.

    `rates` are those of `poly.rates_by_count`.
    """
    endless = [(count, die.after(onset)) for count, die in groups if not die.finite]
    if (later := _over_later(endless, skip, keep)) is not None:
        return fraction(_over(groups, skip, keep, onset)(1)) + later
    bottom = reduce(poly.lcm, rates()[skip + 1 :], ONE)
    top, bottom = Series.following(Fraction(), lambda n: _over(groups, skip, keep, n), lambda: (bottom, onset)).ratio()
    return fraction(top(1) / bottom(1))


def _tail(die: Series, levels: int) -> Poly:
    return poly.expand(poly.rational(die.mass) - die.terms(levels), Poly([1, -1]), levels)


def _over(groups: Groups, skip: int, keep: int, levels: int) -> Poly:
    """Term i is the mean number of kept dice that show more than i."""
    tails = [(count, _tail(die, levels)) for count, die in groups]
    after = sum(count for count, _ in groups) - skip - keep
    means = []
    for i in range(levels):
        if after < skip:  # the dice that are not over it are then the fewer to count
            means.append(_unfilled([(count, 1 - tail[i]) for count, tail in tails], after, keep))
        else:
            means.append(keep - _unfilled([(count, tail[i]) for count, tail in tails], skip, keep))
    return Poly(means)


def _unfilled(chances: Sequence[tuple[int, fmpq]], skip: int, keep: int) -> fmpq:
    """The mean number of kept places that are left, when each die with its chance takes the next place."""
    end, taking = skip + keep, ONE
    for count, chance in chances:
        taking = times(taking, poly.power(Poly([1 - chance, chance]), count, end), end)
    return sum((taking[dice] * min(keep, end - dice) for dice in range(end)), fmpq())


def _over_later(groups: Groups, skip: int, keep: int) -> Fraction | None:
    """Added up over every level, for dice whose tails follow their denominators from the first.

    Let S(r) add up, over every r of the dice, the chance that they are all over a level. By inclusion and exclusion,
    those over it beyond the m highest number on average the sum, over r > m, of (-1)^(r - m - 1) C(r - 2, m - 1) S(r);
    or S(1) if m is 0. None if a generating function would do better.
    """

    def beyond(highest: int, r: int) -> int:
        if not 0 < highest < r:
            return 0
        return comb(r - 2, highest - 1) * (1 if (r - highest) % 2 else -1)

    def share(r: int) -> int:
        return beyond(skip, r) - beyond(skip + keep, r)

    groups = [(count, die) for count, die in groups if die.mass]
    powers = range((skip or keep) + 1, sum(count for count, _ in groups) + 1)
    mean = Fraction() if skip else sum((count * die.moment() for count, die in groups), Fraction())
    if not powers:
        return mean
    ratios = [(count, tail_ratio(die)) for count, die in groups]
    bottoms = [bottom for _, (_, bottom) in ratios]
    if powers[-1] == 2 and not all(map(poly.has_two_terms, bottoms)):
        return mean + share(2) * _both_over(ratios[0][1], ratios[-1][1])
    if falling := geometric.period_and_falls(bottoms):
        return mean + geometric.sums(ratios, *falling, powers, share)
    if len(groups) > 1 or not poly.are_unrelated(bottoms[0]):
        return None
    count, die = groups[0]
    tails = Tails(die)
    cost = tails.cost(powers)
    if cost.steps > series_costs.mean_by_rates(count, len(tails.first), tails.order, tails.lead.bit_length()).steps:
        return None
    limits.charge(cost)
    return sum((share(r) * comb(count, r) * tails.power_sum(r) for r in powers), mean)


def _both_over(first: Ratio, second: Ratio) -> Fraction:
    """The sum of the products of two tails, A(x) and B(x), is the constant term of A(x) B(1/x).

    That is the sum of the residues of A(x) B(1/x) / x inside the unit circle, where only B has poles. So it is the
    highest term of the rest modulo B's denominator, written backwards.
    """
    (top, bottom), (other_top, other) = sorted([first, second], key=lambda ratio: -ratio[1].degree())
    order, mirror = other.degree(), poly.backwards(other, other.length())
    rest = poly.quotient_modulo(times(top, poly.backwards(other_top, order)), bottom, mirror)
    return fraction(rest[order - 1] / mirror[order])
