"""Python takes quadratic time to reduce a fraction, and FLINT far less. So the longest are reduced there."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import reduce
from math import lcm
from numbers import Rational
from typing import NamedTuple, cast

from exactdice.combinatorics import big

_LONG = 10_000  # bits, from which that is worth loading FLINT for


@Rational.register
class _Reduced(NamedTuple):
    """Fraction trusts a Rational to be in its lowest terms, and so does not reduce it again."""

    numerator: int
    denominator: int


def fraction(number: "big.fmpq") -> Fraction:
    return Fraction(cast(Rational, _Reduced(int(number.p), int(number.q))))


def quotient(above: "int | big.fmpz", below: "int | big.fmpz") -> Fraction:
    if below.bit_length() < _LONG:
        return Fraction(int(above), int(below))
    return fraction(big.fmpq(above, below))


def difference(a: Fraction, b: Fraction) -> Fraction:
    (above, below), (other_above, other_below) = a.as_integer_ratio(), b.as_integer_ratio()
    if min(below, other_below).bit_length() < _LONG:
        return a - b
    return fraction(big.fmpq(above, below) - big.fmpq(other_above, other_below))


def over_one_denominator(shares: Sequence[int | Fraction]) -> tuple[Iterator[int], int]:
    """Their numerators and the least such denominator. The numerators come on demand, so they can be costed first."""
    denominators = {share.denominator for share in shares}
    common: int | big.fmpz
    if max(denominators, default=1).bit_length() < _LONG:
        common = lcm(*denominators)
    else:
        common = reduce(big.fmpz.lcm, map(big.fmpz, denominators))
    return (int(share.numerator * (common // share.denominator)) for share in shares), int(common)
