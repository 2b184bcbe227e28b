"""The mean of a keep of dice with no highest face.

A die is worth the number of levels 0, 1, ... that it is over. So the mean is the sum, over the levels, of the kept dice
expected to be over each: a polynomial in the dice's tails, which are their chances of being over it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import reduce
from math import comb, lcm, log2
from operator import add, mul
from typing import TypeAlias

from flint import fmpq, fmpz

from exactdice import limits
from exactdice.combinatorics import costs, series_costs
from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics.polynomials import ONE, Poly, times
from exactdice.combinatorics.power_sums import Tails, tail_ratio
from exactdice.combinatorics.series import Series

Groups: TypeAlias = Sequence[tuple[int, Series]]
Rows: TypeAlias = dict[tuple[int, fmpq], list[fmpz]]  # by number of dice and fall: their part of S at each level


def kept_mean(groups: Groups, skip: int, keep: int, onset: int, rates: Callable[[], list[Poly]]) -> Fraction:
    """From the level `onset`, every tail follows its denominator. `rates` are those of `poly.rates_by_count`."""
    endless = [(count, die.after(onset)) for count, die in groups if not die.finite]
    if (later := _over_later(endless, skip, keep)) is not None:
        return poly.fraction(_over(groups, skip, keep, onset)(1)) + later
    bottom = reduce(poly.lcm, rates()[skip + 1 :], ONE)
    top, bottom = Series.following(Fraction(), lambda n: _over(groups, skip, keep, n), lambda: (bottom, onset)).ratio()
    return poly.fraction(top(1) / bottom(1))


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
    bottoms = [poly.reduced(*die.ratio())[1] for _, die in groups]
    if all(bottom.degree() == poly.period_of(bottom) for bottom in bottoms):
        return mean + _geometric(groups, bottoms, powers, share)
    if powers[-1] == 2:
        return mean + share(2) * _both_over(groups[0][1], groups[-1][1])
    (count, die), bottom = groups[0], bottoms[0]
    if len(groups) > 1 or not poly.are_unrelated(bottom):
        return None
    tails = Tails(die)
    cost = tails.cost(powers)
    if cost.steps > series_costs.mean_by_rates(count, len(tails.first), tails.order, tails.lead.bit_length()).steps:
        return None
    limits.charge(cost)
    return sum((share(r) * comb(count, r) * tails.power_sum(r) for r in powers), mean)


def _both_over(first: Series, second: Series) -> Fraction:
    """The sum of the products of two tails, A(x) and B(x), is the constant term of A(x) B(1/x).

    That is the sum of the residues of A(x) B(1/x) / x inside the unit circle, where only B has poles. So it is the
    highest term of the rest modulo B's denominator, written backwards.
    """
    (top, bottom), (other_top, other) = sorted(map(tail_ratio, (first, second)), key=lambda ratio: -ratio[1].degree())
    order, mirror = other.degree(), poly.backwards(other, other.length())
    top = poly.remainder(times(top, poly.backwards(other_top, order)), mirror)
    rest = poly.remainder(times(top, poly.inverse_modulo(bottom, mirror)), mirror)
    return poly.fraction(rest[order - 1] / mirror[order])


def _geometric(groups: Groups, bottoms: Sequence[Poly], powers: range, share: Callable[[int], int]) -> Fraction:
    """The sum of share(r) S(r), over the `powers` r, for dice that explode on one face.

    Over a period that they have in common each tail falls by a factor of its own, and a product of tails by the product
    of those. So its sum over every level is that over the first period, divided by 1 less that product.
    """
    period = lcm(*[bottom.degree() for bottom in bottoms])
    limits.charge(costs.room(period))
    falls = [(-bottom.leading_coefficient()) ** (period // bottom.degree()) for bottom in bottoms]
    sizes = [(count, log2(int(fall.q))) for (count, _), fall in zip(groups, falls, strict=True)]
    limits.foresee(series_costs.mean_of_geometric(sizes, period, powers))
    rows: Rows = {(0, fmpq(1)): [fmpz(1)] * period}
    scale, left = fmpz(1), powers[-1]
    for (count, die), fall in zip(groups, falls, strict=True):
        tail, left = _tail(die, period), left - count
        scale *= tail.denom() ** count
        taken = range(max(count + 1 - len(powers), 0), count + 1)  # with fewer, the other dice cannot make up an r
        limits.charge(series_costs.geometric_tails(len(rows) * len(taken), period, scale.bit_length()))
        rows = _joined(rows, _of_like_dice(count, tail, fall, taken), fewest=powers.start - left)
    total = fmpq()
    for (r, fall), row in rows.items():
        total += share(r) * sum(row) / (1 - fall)
        limits.charge(series_costs.adding_fraction(total.q.bit_length(), fall.q.bit_length()))
    return poly.fraction(total / scale)


def _of_like_dice(count: int, tail: Poly, fall: fmpq, taken: range) -> Iterator[tuple[int, fmpq, list[fmpz]]]:
    """For each number taken from these dice: that, its fall and its row, out of the tail's denominator ^ `count`."""
    over = tail.numer().coeffs()
    for dice in taken:
        ways = comb(count, dice) * tail.denom() ** (count - dice)
        yield dice, fall**dice, [ways * weight**dice for weight in over]


def _joined(rows: Rows, others: Iterable[tuple[int, fmpq, list[fmpz]]], fewest: int) -> Rows:
    """Each choice of dice so far with each choice of the others, if they come to the `fewest` or more."""
    found: Rows = {}
    for more, more_fall, chances in others:
        for (dice, fall), row in rows.items():
            if dice + more >= fewest:
                key, both = (dice + more, fall * more_fall), map(mul, row, chances)
                if key in found:
                    both = map(add, found[key], both)
                found[key] = list(both)
    return found
