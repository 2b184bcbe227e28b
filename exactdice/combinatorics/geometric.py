"""Sums of products of tails, where over some period each tail is a few parts that each fall by a factor of their own.

A die that explodes on one face has one such part. The better of two has three, and a sum of unlike dice one for each.
A product of parts falls by the product of their factors. So its sum over every level is that over the first period,
divided by 1 less that product.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from math import comb, lcm, log2
from operator import add, mul
from typing import TypeAlias

from flint import fmpq, fmpz

from exactdice import limits
from exactdice.combinatorics import costs, series_costs
from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics.long_fractions import fraction
from exactdice.combinatorics.polynomials import ONE, Poly, Ratio, times
from exactdice.combinatorics.sums import sharings

Parts: TypeAlias = list[tuple[fmpq, list[fmpz]]]  # each fall, with the weight at each level of the first period
Rows: TypeAlias = dict[tuple[int, fmpq], list[fmpz]]  # the same for products, by the number of dice in them too

_SHORT = 1000  # terms in a denominator, up to which it is factored


def period_and_falls(bottoms: Sequence[Poly]) -> tuple[int, list[list[fmpq]]] | None:
    """For tails with these denominators; or None if they are not of this kind."""
    factors = list(map(_factors, bottoms))
    if not all(factors):
        return None
    period = lcm(*[factor.degree() for some in factors for factor in some if poly.has_two_terms(factor)])
    limits.charge(costs.room(period))
    falls = [list(dict.fromkeys(_fall(factor, period) for factor in some)) for some in factors]
    return (period, falls) if all(map(all, falls)) else None


def _factors(bottom: Poly) -> list[Poly]:
    """None at all if one is repeated, since its part would not just fall."""
    if poly.has_two_terms(bottom):
        return [bottom]
    if bottom.length() > _SHORT:
        return []
    limits.charge(series_costs.series_gcd(bottom.length(), poly.bits(bottom)))
    _, found = bottom.factor()
    return [factor for factor, _ in found] if all(power == 1 for _, power in found) else []


def _fall(factor: Poly, period: int) -> fmpq:
    """The f for which it divides 1 - f x^period, or 0 if there is none."""
    if poly.has_two_terms(factor):
        return (-factor.leading_coefficient() / factor[0]) ** (period // factor.degree())
    rest = poly.remainder(poly.shifted(ONE, period), factor)
    return 1 / rest[0] if rest.degree() == 0 else fmpq()


def sums(
    groups: Sequence[tuple[int, Ratio]],
    period: int,
    falls: list[list[fmpq]],
    powers: range,
    share: Callable[[int], int],
) -> Fraction:
    """The product of the tails of any r of the dice, times share(r), added up over all levels and `powers` r."""
    sizes = [(count, min(log2(int(fall.q)) for fall in own)) for (count, _), own in zip(groups, falls, strict=True)]
    limits.foresee(series_costs.mean_of_geometric(sizes, period, powers))
    rows: Rows = {(0, fmpq(1)): [fmpz(1)] * period}
    scale, left = fmpz(1), powers[-1]
    for (count, tail), own in zip(groups, falls, strict=True):
        (parts, whole), left = _parts(tail, period, own), left - count
        scale *= whole**count
        taken = range(max(count + 1 - len(powers), 0), count + 1)  # with fewer, the other dice cannot make up an r
        choices = sum(sharings(dice, len(parts)) for dice in taken)
        limits.charge(series_costs.geometric_tails(len(rows) * choices * len(parts), period, scale.bit_length()))
        rows = _joined(rows, _of_like_dice(count, parts, whole, taken), fewest=powers.start - left)
    total = fmpq()
    for (r, fall), row in rows.items():
        total += share(r) * sum(row) / (1 - fall)
        limits.charge(series_costs.adding_fraction(total.q.bit_length(), fall.q.bit_length()))
    return fraction(total / scale)


def _parts(tail: Ratio, period: int, falls: list[fmpq]) -> tuple[Parts, fmpz]:
    """With the whole that the weights are out of.

    Times 1 - g x^period, the part that falls by g is gone after a period, and one that falls by f is f - g times what
    it was a period before. So the product for all the other falls leaves one part alone, in the last period.
    """
    length, found = period * len(falls), []
    terms = poly.expand(*tail, length)
    for fall in falls:
        alone = terms
        for other in falls:
            if other != fall:
                alone = times(alone, 1 - poly.shifted(Poly([other]), period), length) / (fall - other)
        found.append(alone.right_shift(length - period))
    whole = fmpz(lcm(*[int(part.denom()) for part in found]))
    rows = [(part * whole).numer().coeffs() for part in found]
    return [(fall, row + [fmpz()] * (period - len(row))) for fall, row in zip(falls, rows, strict=True)], whole


def _of_like_dice(count: int, parts: Parts, whole: fmpz, taken: range) -> Iterator[tuple[int, fmpq, list[fmpz]]]:
    """For each number taken from these dice and each product of their parts: that, its fall and its row."""
    for dice in taken:
        for fall, row in _products(parts, dice, comb(count, dice) * whole ** (count - dice)):
            yield dice, fall, row


def _products(parts: Parts, dice: int, ways: fmpz) -> Iterator[tuple[fmpq, list[fmpz]]]:
    """The terms of a power of the parts' sum, by the binomial theorem, each times `ways`."""
    (fall, row), *others = parts
    if not others:
        yield fall**dice, [ways * weight**dice for weight in row]
        return
    for own in range(dice + 1):
        powers = [weight**own for weight in row]
        for rest_fall, rest in _products(others, dice - own, ways * comb(dice, own)):
            yield fall**own * rest_fall, list(map(mul, powers, rest))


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
