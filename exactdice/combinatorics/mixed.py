"""The best dice of a pool with several kinds of die.

The last die kept shows a face when fewer than `keep` dice beat it, but not fewer than `keep` reach it. So the rolls
where too few beat a face count for that face and against the next one up, which fills the kept places left.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate, compress

from flint import fmpz, fmpz_mpoly_ctx, fmpz_poly

from exactdice.combinatorics.beyond import Kind, Polynomial, by_number_beyond, common_factor
from exactdice.combinatorics.keep import Keep, Rounds
from exactdice.combinatorics.recurrences import raised


def best_of_mixed(problem: Keep) -> Rounds:
    return _totals(problem, fmpz_poly([1]), fmpz_poly.left_shift)


def best_of_gapped(problem: Keep) -> Rounds:
    """The same for faces far apart. FLINT's polynomials in several variables hold no zeros, even with just the one."""
    ring = fmpz_mpoly_ctx.get(("x",), "lex")
    x = ring.gen(0)
    for total in _totals(problem, ring.constant(1), lambda rolls, points: rolls * x**points):  # noqa: B007
        yield []
    yield {int(points): int(weight) for (points,), weight in total.terms()}


def all_but_worst(problem: Keep) -> Rounds:
    """The same from the other end, for when few are dropped. It conditions on the face of the best die dropped.

    Count every die under that face as if it showed it. The kept dice are then all the dice, less that face for each
    one dropped. Against the next face down, each dropped die that is not under this one adds the gap between the two.
    """
    groups, points, _, keep = problem
    dropped, total = sum(count for count, _ in groups) - keep, fmpz_poly()
    kinds, up = [Kind(count, fmpz_poly(), fmpz(sum(weights))) for count, weights in groups], points[0]
    for face, point in enumerate(points):
        kinds = [
            Kind(count, within.left_shift(up - point) + weights[face], beyond - weights[face])
            for (count, within, beyond), (_, weights) in zip(kinds, groups, strict=True)
        ]
        up, short = point, fmpz_poly()
        for under, rolls in by_number_beyond(kinds, dropped, fmpz_poly([1])):
            short += rolls
            if face + 1 < len(points):
                short -= rolls.left_shift((dropped - under) * (point - points[face + 1]))
        if short:
            total += (short * common_factor(kinds, dropped, raised)).left_shift(keep * point)
        yield total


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
    kinds, up = [Kind(count, fmpz(sum(weights)), zero) for count, weights in groups], points[0]
    for face, point in enumerate(points[: last_faces(problem)]):
        filled = too_few = zero
        for beating, rolls in by_number_beyond(kinds, keep, one):
            filled += moved(rolls, beating * (up - point))
            too_few += rolls
        if face:
            filled -= moved(too_few, keep * (up - point))
        total += moved(filled * common_factor(kinds, keep), keep * point)
        kinds = [  # the faces passed go by their points over the last
            Kind(count, within - weights[face], moved(beyond, up - point) + weights[face])
            for (count, within, beyond), (_, weights) in zip(kinds, groups, strict=True)
        ]
        up = point
        yield total
