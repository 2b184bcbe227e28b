"""The chance of each way in which independent rolls can rank, ties included.

A ranking is built from the top. For each x, the rolls that are placed so far have a chance to rank as they do and all
be over x. Term by term, that times the chance of x for the next ones is the chance that these come next, at x.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from operator import mul

from exactdice import limits
from exactdice.combinatorics import costs
from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics.polynomials import Poly
from exactdice.combinatorics.series import Series

Tied = tuple[int, ...]  # some rolls, by their places in the list
Ranking = tuple[Tied, ...]  # from the lowest up


def rankings(rolls: Sequence[Series], edges: Sequence[int]) -> Iterator[tuple[list[int], Fraction]]:
    """For each way that they can rank among themselves and the ascending `edges`: values that do, and its chance."""
    rolled = len(rolls)
    rolls = [*rolls, *[Series.of(poly.shifted(poly.ONE, edge)) for edge in edges]]

    @cache
    def level(tied: Tied) -> Series:
        if len(tied) == 1:
            return rolls[tied[0]]
        return _termwise(rolls[tied[0]], level(tied[1:]))

    def under(over: Series | None, left: Tied) -> Iterator[tuple[Ranking, Fraction]]:
        may_come = [roll for roll in left if roll < rolled or roll == left[-1]]  # of the edges, only the highest
        for size in range(1, len(may_come) + 1):
            for tied in combinations(may_come, size):
                here = level(tied) if over is None else _termwise(level(tied), over)
                rest = tuple(roll for roll in left if roll not in tied)
                if here.mass and rest:
                    yield from (((*lower, tied), chance) for lower, chance in under(_tails(here), rest))
                elif here.mass:
                    yield (tied,), here.mass

    for ranking, chance in under(None, tuple(range(len(rolls)))):
        values, value = [0] * len(rolls), -1
        for tied in ranking:  # each as low as it can be, which leaves it under the next edge
            value = edges[tied[-1] - rolled] if tied[-1] >= rolled else value + 1
            for roll in tied:
                values[roll] = value
        yield values[:rolled], chance


def _tails(series: Series) -> Series:
    """Term i is the sum of those after it: the mass less the running sum, which is a division by 1 - x."""
    top, bottom = series.ratio()
    return Series.of((poly.rational(series.mass) * bottom - top) // Poly([1, -1]), bottom)


def _termwise(a: Series, b: Series) -> Series:
    """The product of each two terms."""

    def terms(count: int) -> Poly:
        mine, theirs = a.terms(count), b.terms(count)
        limits.charge(costs.termwise(count, poly.bits(mine) + poly.bits(theirs)))
        return Poly(list(map(mul, mine.numer().coeffs(), theirs.numer().coeffs())), mine.denom() * theirs.denom())

    if a.finite or b.finite:
        return Series.of(terms(min(one.polynomial.length() for one in (a, b) if one.finite)))
    bottom = poly.multiplied_rates(a.ratio()[1], b.ratio()[1])
    return Series.of(*poly.ratio_of(terms, bottom, max(a.onset(), b.onset())))
