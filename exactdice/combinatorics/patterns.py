"""Every roll of like dice, by how often each face shows. A fold gives the same, more slowly."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from math import comb, factorial

from flint import fmpq, fmpq_poly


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
