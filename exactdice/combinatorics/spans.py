"""The sum of any run of places among like dice, with a few small products for each sum, however many dice there are.

This conditions on the span of the kept dice, from the face of the first to that of the last. Count a die beyond the
span as if it showed the nearer end. The kept dice are then all n dice, less an end for each die that is lost there.

Let the span score from 0 to w. A die is in it, under it or over it: W = M(x) + L + U x^w. If d dice are dropped under
and s skipped over, let T be the terms of W^n with at most d under and s over. These are the rolls whose kept dice are
within the span. To reach both ends, add and subtract T with each end face counted in or out. All four have the same W.

Moving weight from L to M changes T only by way of R(L), its terms with exactly d under; and likewise R(U), with exactly
s over. With Euler's rule for a polynomial of degree n, and D for x d/dx, that gives

    W D T - n (D W) T = L D R(L) + U x^w (D - w n) R(U).

R(L) is C(n, d) L^d times the T of n - d dice with none under. So the sums that lose dice at both ends follow by a
recurrence from those that lose them at one, and those from M^keep.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import comb
from typing import NamedTuple

from flint import fmpz, fmpz_poly

from exactdice.combinatorics.keep import Keep, Rounds, last_kept, shortest, ways_on_one_face
from exactdice.combinatorics.recurrences import polynomial_solution, raised


class Span(NamedTuple):
    """Faces in a row, with the weights beyond them."""

    faces: fmpz_poly  # by what each scores over the lowest
    lowest: int
    highest: int
    under: int
    over: int


def by_length(problem: Keep, group: int = 0) -> Iterator[list[Span]]:
    """Those of one face, then of two, and so on. If no die is skipped, they all start at the best face."""
    scores, ons, unders, betters = zip(*last_kept(problem, group), strict=True)
    for length in range(len(scores)):
        found = []
        for top in range(len(scores) - length if problem.skip else 1):
            bottom, over = top + length, ons[0] + unders[0] - ons[top] - unders[top]
            faces = (betters[bottom] + ons[bottom]).truncate(scores[top] - scores[bottom] + 1)
            found.append(Span(faces, scores[bottom], scores[top], unders[bottom], over))
        yield found


def by_recurrence(problem: Keep) -> Rounds:
    _, _, skip, keep = problem
    dropped, square, total = problem.dropped, shortest(problem)[0] ** 2, fmpz_poly()
    dropping, skipping, both = (_Losing(keep, *lost, square) for lost in [(dropped, 0), (0, skip), (dropped, skip)])
    power = lru_cache(maxsize=1)(lambda *faces: raised(fmpz_poly(list(faces)), keep))  # a fair die's spans repeat
    for spans in by_length(problem):
        for span in spans:
            within = power(*span.faces.coeffs())
            sums = dropping.sums(span._replace(over=0), within, within)
            if skip:
                sums = both.sums(span, skipping.sums(span._replace(under=0), within, within), sums)
            total += sums.left_shift(keep * span.lowest)
        yield total


class _Losing:
    """The equation for so many dice dropped and skipped. Times the `square` of Q, both of its sides are short.

    Spans must come by length, since one with an end face counted out is a shorter one.
    """

    def __init__(self, keep: int, dropped: int, skipped: int, square: fmpz_poly) -> None:
        self.keep, self.dropped, self.skipped, self.square = keep, dropped, skipped, square
        self.count = keep + dropped + skipped
        self._by_highest: dict[int, tuple[int, fmpz_poly]] = {}  # the last lowest score, and its L R(L)
        self._by_lowest: dict[int, fmpz_poly] = {}  # the last U R(U)

    def sums(self, span: Span, none_under: fmpz_poly, none_over: fmpz_poly) -> fmpz_poly:
        """Of the kept dice over the lowest score, from those for the same span with no die beyond one end."""
        width = span.highest - span.lowest
        start = width * self.skipped  # what the skipped dice add in T
        rest = _slope(self._from_under(span, none_under), start)
        if self.skipped:
            rest += _slope(self._from_over(span, none_over).left_shift(width), start - width * (self.count + 1))
        die = span.faces + span.under + fmpz_poly([span.over]).left_shift(width)
        a, b = die * self.square, self.count * die.derivative() * self.square
        first = 0 if start else self._all_lowest(span)
        return polynomial_solution(a, b, rest * self.square, first, self.keep * width + 1, start)

    def _from_under(self, span: Span, sums: fmpz_poly) -> fmpz_poly:
        """L R(L), less the same with the lowest face counted out."""
        lowest, shorter = self._by_highest.get(span.highest, (span.lowest, fmpz_poly()))
        longer = sums * (comb(self.count, self.dropped) * fmpz(span.under) ** (self.dropped + 1))
        self._by_highest[span.highest] = span.lowest, longer
        return longer - shorter.left_shift(self.keep * (lowest - span.lowest))

    def _from_over(self, span: Span, sums: fmpz_poly) -> fmpz_poly:
        """U R(U), less the same with the highest face counted out."""
        shorter = self._by_lowest.get(span.lowest, fmpz_poly())
        longer = sums * (comb(self.count, self.skipped) * fmpz(span.over) ** (self.skipped + 1))
        self._by_lowest[span.lowest] = longer
        return longer - shorter

    def _all_lowest(self, span: Span) -> fmpz:
        return ways_on_one_face(self.count, self.skipped, self.keep, span.over, int(span.faces[0]), span.under)


def _slope(polynomial: fmpz_poly, more: int) -> fmpz_poly:
    """(D + more) of it, over x."""
    if not more:
        return polynomial.derivative()
    return polynomial.derivative() + polynomial.right_shift(1) * more
