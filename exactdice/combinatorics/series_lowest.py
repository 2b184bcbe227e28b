"""The first chances of the sum of the lowest or the middle of like dice with no highest face.

The faces are dealt from the lowest up. Row j has the rolls of j given dice that are all under the face in hand, with
each kept place that is still open counted as if it showed that face. So turning to the next face is a shift, and a row
ends once its open places alone pass the sums that are wanted. Only a few rows outlast the first few faces.

A row is held by how far its sums fall short of the last one wanted, so that the shift drops those that pass it.
"""

from collections.abc import Iterator
from itertools import dropwhile
from math import gcd
from operator import mul, not_

from flint import fmpz_poly

from exactdice import limits
from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics import series_costs
from exactdice.combinatorics.keep import ways_by_better
from exactdice.combinatorics.polynomials import Poly
from exactdice.combinatorics.series import Series


def cost_of_lowest(count: int, die: Series, dropped: int, keep: int, terms: int) -> limits.Cost:
    head = die.terms(terms)
    return series_costs.lowest_of_endless(count, dropped, keep, terms, (poly.bits(head.truncate(1)), poly.bits(head)))


def lowest(count: int, die: Series, dropped: int, keep: int, terms: int) -> Poly:
    """The `keep` dice that follow the `dropped` lowest."""
    limits.charge(cost_of_lowest(count, die, dropped, keep, terms))
    end = dropped + keep
    rows = [fmpz_poly([1]).left_shift(max(terms - 1, 0))] + [fmpz_poly()] * (end - 1)
    total, rolls = fmpz_poly(), 1
    for finer, on, over in _faces(die, terms):
        placed = end - len(rows)  # by every row. Those dice keep their old weights, so the rows' numbers stay short
        if finer > 1:
            rows = [row * finer**more if row else row for more, row in enumerate(rows)]
            for_the_rest = finer ** (count - placed)
            total, rolls = total * for_the_rest, rolls * for_the_rest
        if on:
            ways_to_fill = ways_by_better(count, end, on, over, fewest=placed)
            total = sum(map(mul, rows, ways_to_fill), total)
            rows = _dealt(rows, placed, on)
        turned = [row.right_shift(min(end - dice, keep)) for dice, row in enumerate(rows, placed)]
        rows = list(dropwhile(not_, turned))
    return poly.backwards(Poly(total, rolls), terms)


def _faces(die: Series, terms: int) -> Iterator[tuple[int, int, int]]:
    """For each face from the lowest: by what factor it makes the die's weights finer, and those on it and over it."""
    head, scale, over = die.terms(terms), 1, 1
    for face in range(terms):
        chance = head[face]
        above, below = int(chance.p), int(chance.q)
        finer = below // gcd(below, scale)
        scale *= finer
        on = above * scale // below
        over = over * finer - on
        yield finer, on, over


def _dealt(rows: list[fmpz_poly], placed: int, on: int) -> list[fmpz_poly]:
    """Of the j dice of a row, any c may show the face: C(j, c) on^c times the row for j - c."""
    found = list(rows)
    for index, row in enumerate(rows):
        if row:  # at the first face, only one is
            ways = 1
            for showing in range(1, len(rows) - index):
                ways = ways * on * (placed + index + showing) // showing
                found[index + showing] += row * ways
    return found
