"""The rolls of like dice, as cases: by how often each face shows, or by the ends of those that are kept."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, product
from math import comb, factorial
from typing import NamedTuple

from flint import fmpq, fmpq_poly

from exactdice.combinatorics.keep import ways_by_better, ways_on_one_face


def capped_counts(count: int, sides: int, cap: int) -> dict[tuple[int, ...], int]:
    """Weights of how often each face of a fair die shows among `count` dice, with `cap` standing for that or more.

    Give each face the sum of x^c / c! over the counts c allowed it. In the product of those, n! times the coefficient
    of x^n counts the rolls. Faces are interchangeable, so that depends only on the sorted counts.
    """
    orders = factorial(count)
    kinds = [fmpq_poly([fmpq(1, factorial(c))]).left_shift(c) for c in range(cap)]
    kinds.append(fmpq_poly([fmpq(c >= cap, factorial(c)) for c in range(count + 1)]))

    @cache
    def rolls(counts: tuple[int, ...]) -> fmpq_poly:
        if not counts:
            return fmpq_poly([orders])
        return rolls(counts[1:]).mul_low(kinds[counts[0]], count + 1)

    found = {counts: int(rolls(tuple(sorted(counts)))[count].p) for counts in product(range(cap + 1), repeat=sides)}
    return {counts: weight for counts, weight in found.items() if weight}


def sorted_rolls(count: int, weights: Sequence[int]) -> list[int]:
    """The weight of each sorted roll of like dice, in the order of `itertools.combinations_with_replacement`.

    Faces join from the last. Of n dice, those that show the new face can be any C(n, k), and the more the earlier.
    """
    by_dice: list[list[int]] = [[1], *[[] for _ in range(count)]]
    for face in reversed(range(len(weights))):
        for dice in range(count, 0, -1) if face else [count]:
            rolls = []
            for showing in range(dice, 0, -1):
                if rest := by_dice[dice - showing]:
                    ways = comb(dice, showing) * weights[face] ** showing
                    rolls += [ways * weight for weight in rest]
            by_dice[dice] = rolls + by_dice[dice]
    return by_dice[count]


class Kept(NamedTuple):
    """So many dice on the `top` face and on the `bottom` one. Any others fall freely on the faces between."""

    top: int
    on_top: int
    bottom: int
    on_bottom: int


def kept_dice(count: int, weights: Sequence[int], skip: int, keep: int) -> Iterator[tuple[Kept, int]]:
    """What is kept of like dice, by the faces of the first and the last. Each case comes with its weight.

    Choose the dice that are on or over the top face, those between, and the rest; each lot then falls by itself.
    """
    dropped, faces = count - skip - keep, len(weights)
    tops, bottoms = list(_ends(weights, skip, keep)), list(_ends(weights[::-1], dropped, keep))
    above = [0, *accumulate(weights)]
    for (top, on_top, high_ways), (from_last, on_bottom, low_ways) in product(tops, bottoms):
        bottom, between = faces - 1 - from_last, keep - on_top - on_bottom
        if top < bottom and between >= 0:
            chosen = comb(count, skip + on_top) * comb(count - skip - on_top, between)
            ways = chosen * high_ways * (above[bottom] - above[top + 1]) ** between * low_ways
            yield Kept(top, on_top, bottom, on_bottom), ways
    if skip and dropped:  # both ends may be on one face
        for face, weight in enumerate(weights):
            under = above[-1] - above[face + 1]
            yield Kept(face, keep, face, 0), int(ways_on_one_face(count, skip, keep, above[face], weight, under))


def _ends(weights: Sequence[int], lost: int, keep: int) -> Iterator[tuple[int, int, int]]:
    """Each face and number of kept dice on it, with the ways for those and the `lost` ones to be on it or beyond.

    An end at which no die is lost lies beyond every face.
    """
    if not lost:
        yield -1, 0, 1
        return
    for face, (weight, beyond) in enumerate(zip(weights, accumulate(weights, initial=0), strict=False)):
        for others, ways in enumerate(ways_by_better(lost + keep, keep, weight, beyond)):
            yield face, keep - others, ways // comb(lost + keep, others)
