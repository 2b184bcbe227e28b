"""The first chances of the sum of the highest of like dice with no highest face.

As in `keep`, this conditions on the face of the last die kept, and only the first few faces can be that. What a better
die adds to it is N / Q, where Q is the die's own denominator if that is short. So the face gives H / Q^(keep - 1),
where H is the sum of ways(j) N^j Q^(keep - 1 - j). Each face is worked out of the total weight that it needs.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from math import comb
from typing import Any, NamedTuple, TypeAlias

from flint import fmpz, fmpz_poly

from exactdice import limits
from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics import recurrences, series_costs
from exactdice.combinatorics.beyond import Polynomial
from exactdice.combinatorics.keep import ways_by_better
from exactdice.combinatorics.polynomials import ONE, Poly
from exactdice.combinatorics.series import Series

Face: TypeAlias = tuple[Any, Any, Polynomial]  # how much of the die is on it and under it, and its N

_TRIFLING = 2000  # steps, under which the recurrence would save nothing


class LastKept(NamedTuple):
    """A face with the weights `on` it and `under` it, and N in the same measure. It has `room` for so many terms."""

    dice: int
    keep: int
    on: int
    under: int
    better: Poly
    room: int


def highest(count: int, die: Series, keep: int, terms: int) -> Poly:
    head = die.terms(faces := -(-terms // keep))
    top, bottom = die.ratio() if die.size < terms else (die.terms(terms), ONE)
    top, bottom = top * bottom.denom(), bottom * bottom.denom()
    short, die_bits = max(top.length(), bottom.length()), poly.bits(head)
    bits = count * die_bits + poly.bits(top) * min(keep, 1 + terms // short)
    ways = {by_products: series_costs.highest_by_products(faces, keep, terms, short, bits)}
    if die.size < terms and ways[by_products].steps > _TRIFLING:
        factors = _factors(top.numer(), bottom.numer())
        ways[by_recurrence] = series_costs.highest_by_recurrence(faces, keep, terms, short, bits, factors)
    inverse_bits = (keep - 1) * (int(bottom[0]).bit_length() - 1)  # at least, in 1 / Q^(keep - 1)
    limits.foresee(series_costs.series_product(terms, count * die_bits + inverse_bits))
    way = limits.cheapest(ways)
    power = cache(lambda exponent: bottom.pow_trunc(exponent, terms))

    def part(face: Face, room: int) -> Poly:
        on, under, better = face
        if not on:
            return Poly()
        scale: fmpz = on.q.lcm(under.q)
        last = LastKept(count, keep, int(on * scale), int(under * scale), better.truncate(room) * scale, room)
        return way(last, power) / scale**count

    parts = map(part, downward(head, top, bottom, faces), rooms(keep, terms))
    return poly.expand(Poly(spaced_sum(parts, keep)), power(keep - 1), terms)


def downward(head: Polynomial, top: Polynomial, bottom: Polynomial, faces: int) -> Iterator[Face]:
    """The first faces of the die top / bottom. The `head` has their chances, or their weights."""
    rest, under = (top - head * bottom).right_shift(faces), head(1)
    for face in reversed(range(faces)):
        on, better = head[face], rest.left_shift(1)
        rest, under = better + on * bottom, under - on
        yield on, under, better


def rooms(keep: int, terms: int) -> Iterable[int]:
    """For each face from the top, the terms that are left once every kept die has shown it."""
    return reversed(range(terms, 0, -keep))


def spaced_sum(parts: Iterable[Polynomial], step: int) -> Polynomial:
    """Each part lies `step` places under the one before. Runs of one length are joined, so few additions are long."""
    runs: list[tuple[int, Polynomial]] = []
    for part in parts:
        length = 1
        while runs and runs[-1][0] == length:
            part, length = runs.pop()[1].left_shift(step * length) + part, 2 * length
        runs.append((length, part))
    total = fmpz_poly()
    for length, part in runs:
        total = total.left_shift(step * length) + part
    return total


def by_products(last: LastKept, power: Callable[[int], Poly]) -> Poly:
    """H, by Horner's rule. `power` gives those of Q."""
    count, keep, on, under, better, room = last
    total = Poly()
    for exponent, ways in enumerate(reversed(ways_by_better(count, keep, on, under))):
        total = total.mul_low(better, room) + power(exponent).truncate(room) * ways
    return total


def by_recurrence(last: LastKept, power: Callable[[int], Poly]) -> Poly:
    """H, with a few small products for each term, however many dice are kept.

    Let n be the count, k the keep, A = N / Q and G = H / Q^(k - 1), and u and v the weights from the face down and
    under it. Fewer than k dice beat the face in P(A, u), the sum of C(n, j) A^j u^(n - j) over j < k, so G is
    P(A, u) - P(A + u - v, v). In (A + u) P' - n A' P all but one term cancel, leaving -C(n, k) u^(n - k + 1) (A^k)'.
    Write W for N + u Q, S for N' Q - N Q', and R for v^(n - k + 1) (W - v Q)^(k - 1) - u^(n - k + 1) N^(k - 1). Then
    W Q H' = (n S + (k - 1) W Q') H + k C(n, k) S R.
    """
    count, keep, on, under, better, room = last
    top, bottom = better.numer(), power(1).numer() * better.denom()
    terms = min(room, (keep - 1) * max(top.degree(), bottom.degree()) + 1)
    whole = top + (on + under) * bottom
    shortener = _shortener(whole * bottom)
    slope = (top.derivative() * bottom - top * bottom.derivative()) * shortener
    a = whole * bottom * shortener
    b = count * slope + (keep - 1) * whole * bottom.derivative() * shortener
    rest = fmpz_poly()
    for sign, weight, die in ((1, under, top + on * bottom), (-1, on + under, top)):
        ways = sign * keep * comb(count, keep) * weight ** (count - keep + 1)
        rest += recurrences.raised(die, keep - 1, terms).mul_low(slope, terms) * ways
    first = ways_by_better(count, keep, on, under)[0] * bottom[0] ** (keep - 1)
    return Poly(recurrences.polynomial_solution(a, b, rest, first, terms), better.denom() ** (keep - 1))


def _factors(top: fmpz_poly, bottom: fmpz_poly) -> int:
    """About how many terms W Q has, once it is shortened.

    If the die explodes on one face, N keeps the shape of the `top`. Each further face breaks up its runs of equal
    weights, and is measured to add about four terms.
    """
    product = top * bottom
    return _count_terms(product * _shortener(product)) + 4 * max(_count_terms(bottom) - 2, 0)


def _shortener(product: fmpz_poly) -> fmpz_poly:
    """1 or (1 - x)^2, whichever leaves fewer terms. Times 1 - x, a run of equally likely faces leaves only its ends."""
    return min(fmpz_poly([1]), fmpz_poly([1, -2, 1]), key=lambda factor: _count_terms(product * factor))


def _count_terms(polynomial: fmpz_poly) -> int:
    return sum(map(bool, polynomial.coeffs()))
