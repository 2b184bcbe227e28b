"""The best dice of a pool with several kinds of die.

The last die kept shows a face when fewer than `keep` dice beat it, but not fewer than `keep` reach it. So the rolls
where too few beat a face count for that face and against the next one up, which fills the kept places left.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, compress
from operator import mul, sub
from typing import Any, TypeAlias

from flint import fmpz, fmpz_mpoly_ctx, fmpz_poly

from exactdice.combinatorics.keep import Keep, Rounds

Polynomial: TypeAlias = Any  # one of FLINT's: with every coefficient, or with only those that are not 0


def best_of_mixed(problem: Keep) -> Rounds:
    return _totals(problem, fmpz_poly([1]), fmpz_poly.left_shift)


def best_of_gapped(problem: Keep) -> Rounds:
    """The same for faces far apart. FLINT's polynomials in several variables hold no zeros, even with just the one."""
    ring = fmpz_mpoly_ctx.get(("x",), "lex")
    x = ring.gen(0)
    for total in _totals(problem, ring.constant(1), lambda rolls, points: rolls * x**points):  # noqa: B007
        yield []
    yield {int(points): int(weight) for (points,), weight in total.terms()}


def last_faces(problem: Keep) -> int:
    """How many the last die kept can show, from the best. No die does worse than its own worst face."""
    groups, points, _, keep = problem
    worsts = sorted((max(compress(range(len(points)), weights)), count) for count, weights in groups)
    no_worse = list(accumulate(count for _, count in worsts))
    worst, _ = worsts[bisect_left(no_worse, keep)]
    return worst + 1


def _totals(problem: Keep, one: Polynomial, moved: Callable[[Polynomial, int], Polynomial]) -> Iterator[Polynomial]:
    """After each face. `moved` adds so many points to every roll."""
    groups, points, _, keep = problem
    total = zero = 0 * one
    dice = [(count, sum(weights), zero) for count, weights in groups]  # with the faces passed, by points over the last
    up = points[0]
    for face, point in enumerate(points[: last_faces(problem)]):
        filled = too_few = zero
        for beating, rolls in by_number_high(dice, keep, one):
            filled += moved(rolls, beating * (up - point))
            too_few += rolls
        total += moved(filled, keep * point)
        if face:
            total -= moved(too_few, keep * up)
        dice = [
            (count, low - weights[face], moved(high, up - point) + weights[face])
            for (count, low, high), (_, weights) in zip(dice, groups, strict=True)
        ]
        up = point
        yield total


def by_number_high(
    groups: Sequence[tuple[int, int, Polynomial]], below: int, one: Polynomial, room: int = 0
) -> Iterator[tuple[int, Polynomial]]:
    """For each j under `below`, the rolls with j high dice: the terms of F(y), the product of (low + y high)^count.

    With Q the product of the (low + y high), F'/F is R/Q for a polynomial R as short as Q. Comparing coefficients in
    Q F' = R F gives each term from the few before it. With a `room`, only so many sums are wanted.
    """

    def cut(rolls: Polynomial) -> Polynomial:
        return rolls.truncate(room) if 0 < room < len(rolls) else rolls

    sure = sum(count for count, low, _ in groups if not low)  # every one of these is high
    if sure >= below:
        return
    wanted, first, zero, divisor = below - sure, one, 0 * one, 1
    q, r = [one], list[Polynomial]()
    for count, low, high in groups:
        high = cut(high)
        first *= (fmpz(low) or high) ** count
        if low and high:
            r = [low * a + high * (b + count * c) for a, b, c in zip([*r, zero], [zero, *r], q[:wanted], strict=False)]
            q = [low * a + high * b for a, b in zip([*q[: wanted + 1], zero], [zero, *q[:wanted]], strict=False)]
            q, r, divisor = list(map(cut, q)), list(map(cut, r)), divisor * low
    recent = [first]
    factors = [term + i * q[i + 1] for i, term in enumerate(r)]  # of F(j - i), it is R(i) - (j - i) Q(i + 1)
    yield sure, first
    for j in range(1, wanted):
        recent = [cut(sum(map(mul, recent, factors), zero)) / (j * divisor), *recent[: len(r) - 1]]
        factors = list(map(sub, factors, q[1:]))
        yield sure + j, recent[0]
