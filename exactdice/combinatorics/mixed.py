"""One cut at the end of a pool that has several kinds of die, or whose size is left to chance.

The last die that the cut takes shows a face when fewer than `cut` dice are beyond that face, but not fewer than `cut`
reach it. So the rolls with too few dice beyond a face count for that face and against the one before, which each fill
the places that the cut has left. The faces come in the order in which the cut meets them.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, compress, count
from typing import NamedTuple, TypeAlias

from flint import fmpq_poly, fmpz, fmpz_mpoly_ctx, fmpz_poly

from exactdice.combinatorics.beyond import Kind, Polynomial, by_number_beyond, common_factor
from exactdice.combinatorics.keep import Keep, Rounds


class Choice(NamedTuple):
    """One of several sets of dice. Each has a weight, which multiplies those of its dice. They make up the `whole`."""

    cases: Sequence[tuple[int, "Lots"]]
    whole: int


Lots: TypeAlias = Sequence[tuple[int, Sequence[int] | Choice]]  # so many of each; a die is the weight of each face
Walk: TypeAlias = Iterator[Sequence[Polynomial]]  # for each face in turn, the `rolls` of a Kind

_ONE = fmpz_poly([1])


def best_of_mixed(problem: Keep) -> Rounds:
    return kept(problem.groups, problem.points, problem.keep)


def best_of_gapped(problem: Keep) -> Rounds:
    """The same for faces far apart. FLINT's polynomials in several variables hold no zeros, even with just the one."""
    groups, points, _, keep = problem
    ring = fmpz_mpoly_ctx.get(("x",), "lex")
    x = ring.gen(0)
    for total in kept(groups, points, keep, ring.constant(1), lambda rolls, by: rolls * x**by):  # noqa: B007
        yield []
    yield {int(points): int(weight) for (points,), weight in total.terms()}


def all_but_worst(problem: Keep) -> Rounds:
    """The same from the other end, for when few are dropped."""
    groups, _, worst, _ = problem.mirrored()
    return all_but(groups, problem.points[::-1], worst)


def last_faces(lots: Lots, faces: int, cut: int) -> int:
    """How many of the faces the last die that the cut takes can show, from the first."""
    return 1 + sum(dice < cut for dice in sure_to_reach(lots, faces)[:-1])


def sure_to_reach(lots: Lots, faces: int) -> list[int]:
    """For each face, the fewest dice that are on it or beyond."""
    found = [0] * faces
    for dice, lot in lots:
        if isinstance(lot, Choice):
            by_case = [sure_to_reach(case, faces) for _, case in lot.cases]
            each = list(map(min, zip(*by_case, strict=True)))
        else:
            worst = max(compress(range(faces), lot))
            each = [0] * worst + [1] * (faces - worst)
        found = [sure + dice * more for sure, more in zip(found, each, strict=True)]
    return found


def kept(
    lots: Lots,
    points: Sequence[int],
    cut: int,
    one: Polynomial = _ONE,
    moved: Callable[[Polynomial, int], Polynomial] = lambda rolls, by: rolls.left_shift(by),
) -> Iterator[Polynomial]:
    """The sum of the dice that the cut takes, as it stands after each face. `moved` adds so many points to every roll.

    Dice go by what they have over the least points so far, so that the polynomials start short.
    """
    leasts, zero = list(accumulate(points, min)), 0 * one

    def of_die(weights: Sequence[int]) -> Walk:
        within, beyond, before = fmpz(sum(weights)), zero, points[0]
        for point, least, weight in zip(points, leasts, weights, strict=True):
            beyond, before = moved(beyond, before - least), least
            yield within, beyond
            if weight:
                within, beyond = within - weight, beyond + moved(weight * one, point - least)

    total = zero
    for face, kinds in zip(range(last_faces(lots, len(points), cut)), _at_each_face(lots, of_die, cut), strict=False):
        least, filled = leasts[face], zero
        for beyond, rolls in by_number_beyond(kinds, cut, one):
            filled += moved(rolls, (cut - beyond) * (points[face] - least))
            if face:
                filled -= moved(rolls, (cut - beyond) * (points[face - 1] - least))
        total += moved(filled * common_factor(kinds, cut), cut * least)
        yield total


def all_but(lots: Lots, points: Sequence[int], cut: int) -> Iterator[fmpz_poly]:
    """The sum of the dice that the cut leaves: those within a face, less the places that the face fills."""

    def of_die(weights: Sequence[int]) -> Walk:
        within, beyond = fmpz_poly(), fmpz()
        for point, weight in zip(points, weights, strict=True):
            within[point] += weight
        for point, weight in zip(points, weights, strict=True):
            yield within, beyond
            within, beyond = within - fmpz_poly([weight]).left_shift(point), beyond + weight

    total, offset = fmpz_poly(), cut * max(points)  # terms can fall so far under 0 before they cancel
    for face, kinds in zip(range(last_faces(lots, len(points), cut)), _at_each_face(lots, of_die, cut), strict=False):
        short = fmpz_poly()
        for beyond, rolls in by_number_beyond(kinds, cut, _ONE):
            short += rolls.left_shift(offset - (cut - beyond) * points[face])
            if face:
                short -= rolls.left_shift(offset - (cut - beyond) * points[face - 1])
        if short:
            total += _times_common_factor(short, kinds, cut)
        yield total
    yield total.right_shift(offset)


def _times_common_factor(short: fmpz_poly, kinds: Sequence[Kind], cut: int) -> fmpz_poly:
    """Without the zeros that each factor starts with, which FLINT would multiply too."""
    shift, long = _zeros(short), []
    short = short.right_shift(shift)
    for dice, (within, *_) in kinds:
        if dice >= cut:
            shift += (zeros := _zeros(within)) * (dice - cut + 1)
            long.append(Kind(dice, [within.right_shift(zeros)]))
    factor: fmpz_poly = common_factor(long, cut)
    return (short * factor).left_shift(shift)


def _zeros(polynomial: fmpz_poly) -> int:
    return next(compress(count(), polynomial))


def in_whole_numbers(total: fmpz_poly | fmpq_poly) -> fmpz_poly:
    """Endless extra dice leave fractions."""
    return fmpq_poly(total).numer()


def _at_each_face(lots: Lots, of_die: Callable[[Sequence[int]], Walk], cut: int) -> Iterator[list[Kind]]:
    walks = [_of_choice(lot, of_die, cut) if isinstance(lot, Choice) else of_die(lot) for _, lot in lots]
    while True:
        yield [Kind(dice, next(walk)) for (dice, _), walk in zip(lots, walks, strict=True)]


def _of_choice(choice: Choice, of_die: Callable[[Sequence[int]], Walk], cut: int) -> Walk:
    walks = [(weight, _at_each_face(lots, of_die, cut)) for weight, lots in choice.cases]
    while True:
        found = [fmpz_poly()]
        for weight, walk in walks:
            factor = weight * common_factor(kinds := next(walk), cut)
            for beyond, rolls in by_number_beyond(kinds, cut, _ONE):
                if rolls:
                    found += [fmpz_poly()] * (beyond + 1 - len(found))
                    found[beyond] += rolls * factor
        yield found
