"""Sums of T(i)^r over every i, where T(i) is the chance that an endless roll is over i.

Such a sum is a fraction. Its generating function is far larger: for a d10 that explodes on two faces, the fifth power
has 2,002 rates. But the fraction's denominator can be bounded beforehand. Two fractions with denominators up to B
differ by at least 1 / B^2, so once a partial sum is known to be nearer than half that, the nearest one is the answer.
"""

from collections.abc import Iterator
from fractions import Fraction
from math import comb, log2

from flint import fmpq, fmpz, fmpz_mat

from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics import series_costs
from exactdice.combinatorics.long_fractions import fraction
from exactdice.combinatorics.polynomials import Poly, Ratio
from exactdice.combinatorics.series import Series
from exactdice.limits import Cost

_SPARE_BITS = 64  # they guard the derivation of the bound
_SAMPLE = 8  # the powers, and the lengths of the recurrence, from which the cost is judged


def tail_ratio(chances: Series) -> Ratio:
    """The generating function of the T(i)."""
    top, bottom = poly.reduced(*chances.ratio())
    return (poly.rational(chances.mass) * bottom - top) // Poly([1, -1]), bottom


def _fraction_near(near: fmpz, precision: int, bits: int) -> Fraction:
    """The p / q within 2 units of `near` / 2^precision, where q has at most so many `bits`.

    (q near - p 2^precision, q) is then by far the shortest of all such pairs, so lattice reduction finds it.
    """
    unit = fmpz(1) << precision
    off, q = fmpz_mat([[unit, 0], [near, 1]]).lll().tolist()[0]
    if abs(off) > 2 * abs(q) or abs(q) > fmpz(1) << bits:
        raise AssertionError("a sum has a longer denominator than was derived for it")
    return fraction(fmpq((q * near - off) // unit, q))


class Tails:
    """The T(i) of chances that follow their denominator from the first term.

    `lead` times each is the sum of some factors times those so far back. The `first` are whole numbers over `scale`.
    """

    def __init__(self, chances: Series) -> None:
        _, bottom = self.ratio = tail_ratio(chances)
        self.lead, *rest = map(int, bottom.numer().coeffs())
        self.factors = [(-back, -factor) for back, factor in enumerate(rest, 1) if factor]
        first = poly.expand(*self.ratio, len(rest))
        self.first, self.scale = [(first[i] * first.denom()).p for i in range(len(rest))], first.denom()
        self.order = len(rest) // poly.period_of(bottom)  # of the recurrence among terms a period apart
        self.total = chances.moment()  # of the T(i) themselves

    def cost(self, powers: range) -> Cost:
        levels = _SAMPLE * len(self.first)
        terms = poly.expand(*self.ratio, levels + 1)
        left = terms[levels] / terms[0]
        fall, growth = (log2(int(left.q)) - log2(int(left.p))) / levels, log2(int(left.p)) / levels
        stride = len(powers) // _SAMPLE + 1
        bits = {r: self._bits(r) for r in powers[::-stride]}
        return series_costs.power_sums(bits, stride, len(self.factors), fall, growth)

    def power_sum(self, r: int) -> Fraction:
        """The terms never rise, so those from one on add at most its (r - 1)-th power times their plain sum."""
        bits, (above, below) = self._bits(r), self.total.as_integer_ratio()
        precision, lead_power = 2 * bits + _SPARE_BITS, fmpz(self.lead) ** r
        powers, plain, scale = fmpz(), fmpz(), self.scale
        for term, is_finer in self._terms():
            if is_finer:
                powers, plain, scale = powers * lead_power, plain * self.lead, scale * self.lead
                left = (above * scale - below * plain) // below + 1
                if (r - 1) * term.bit_length() + left.bit_length() + precision <= r * (scale.bit_length() - 1):
                    break
            powers += term**r
            plain += term
        return _fraction_near((powers << precision) // scale**r, precision, bits)

    def _bits(self, r: int) -> int:
        """Enough for the denominator of the sum of r-th powers.

        Let the recurrence have order d. Products of r terms follow the symmetric power S of its matrix, which has
        size D = C(r + d - 1, r). So by Cramer's rule the sum is over scale^r det(1 - S). Above and below are symmetric
        polynomials in the rates, of degree at most r D / d in each, which that power of `lead` makes whole. Each of the
        determinant's D factors is under 2. With no negative entry it is exp(-sum of trace(S^m) / m), and so under 1.
        """
        size = comb(r + self.order - 1, self.order - 1)
        lead_bits = r * size // self.order * (self.lead**64).bit_length() // 64 + 1
        bits: int = r * self.scale.bit_length() + lead_bits
        if any(factor < 0 for _, factor in self.factors):
            bits += size
        return bits

    def _terms(self) -> Iterator[tuple[fmpz, bool]]:
        """Each as a whole number, and whether its denominator is `lead` times that of the one before."""
        recent = self.first
        for term in recent:
            yield term, False
        while True:
            found = fmpz()
            for back, factor in self.factors:
                found += recent[back] * factor
            term, spare = divmod(found, self.lead)
            if spare:
                recent, term = [before * self.lead for before in recent], found
            recent = [*recent[1:], term]
            yield term, bool(spare)
