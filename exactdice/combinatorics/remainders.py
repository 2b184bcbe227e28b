"""The terms of a series, added up by the remainder of their index.

Where x^size is 1, the terms with one remainder fall together. A series converges at every such x, so its denominator
is never 0 there, and has an inverse modulo x^size - 1.
"""

from fractions import Fraction

from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics.long_fractions import fraction
from exactdice.combinatorics.polynomials import ONE, Poly, times


class Remainders:
    """Of the series F = top / bottom. `chances` has a term for each remainder r."""

    def __init__(self, top: Poly, bottom: Poly, size: int) -> None:
        circle = poly.shifted(ONE, size) - 1
        self._size, (self._top, self._bottom) = size, poly.reduced(top, bottom)
        self._inverse = poly.inverse_modulo(self._wrapped(self._bottom), circle)
        self.chances = self._over_bottom(self._top)

    def mean(self, power: int) -> Fraction:
        """Of r to that power."""
        return _weighed(self.chances, power)

    def mean_times_index(self) -> Fraction:
        """Of r times i. Each term times its index is x F', and F' is (top' - F bottom') / bottom."""
        slope = self._top.derivative() - times(self.chances, self._wrapped(self._bottom.derivative()))
        return _weighed(self._over_bottom(slope.left_shift(1)), 1)

    def _over_bottom(self, a: Poly) -> Poly:
        return self._wrapped(times(self._wrapped(a), self._inverse))

    def _wrapped(self, a: Poly) -> Poly:
        terms = a.numer().coeffs()
        return Poly([sum(terms[first :: self._size]) for first in range(min(self._size, len(terms)))], a.denom())


def _weighed(terms: Poly, power: int) -> Fraction:
    """The sum of each term times that power of its index."""
    for _ in range(power):
        terms = terms.derivative().left_shift(1)
    return fraction(terms(1))
