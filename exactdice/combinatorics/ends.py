"""The sum of like dice when few are dropped: the worst, and perhaps the best too.

Say that the nearest dropped dice score a below and b above. Count every die beyond one of them as if it scored the
same, and the kept dice are all the dice, less a or b for each one dropped.

If d dice are dropped below, the nearest scores a when fewer than d are under a, but not fewer than d are on or under
it; and likewise above. So each count of rolls has some run of faces as its middle, with few dice outside it:
the sum over small i and j of C(n, i + j) C(i + j, j) (under x^a)^i (over x^b)^j middle(x)^(n - i - j).
An end of the run serves twice: for its own score, and with a minus for the next score out.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from math import comb

from flint import fmpz, fmpz_poly

from exactdice.combinatorics.keep import Keep, Rounds, last_kept
from exactdice.combinatorics.recurrences import raised
from exactdice.combinatorics.spans import by_length

End = tuple[int, Sequence[int]]  # the weight beyond an end of the middle; its score and any next one out


def all_but_ends(problem: Keep) -> Rounds:
    """All the terms of a middle share a long power of it, and so do middles that are alike but for their place."""
    ((count, _),), points, skip, keep = problem
    scores = [score for score, *_ in last_kept(problem)]
    offset = skip * points[0]  # terms can fall so far under 0 before they cancel
    total = fmpz_poly()
    for spans in by_length(problem):
        alike: dict[tuple[fmpz, ...], list[tuple[int, fmpz_poly]]] = defaultdict(list)
        for middle, lowest, highest, under, over in spans:
            below = under, [score - lowest for score in scores[scores.index(lowest) :][:2]]
            above = over, [score - lowest for score in scores[scores.index(highest) :: -1][:2]]
            start = offset + keep * lowest - skip * above[1][-1]
            alike[tuple(middle.coeffs())].append((start, _few_outside(problem, middle, below, above)))
        for faces, parts in alike.items():
            first = min(start for start, _ in parts)
            short = sum((part.left_shift(start - first) for start, part in parts), fmpz_poly())
            total += (short * raised(fmpz_poly(list(faces)), count - most_outside(problem))).left_shift(first)
        yield []
    yield total.right_shift(offset)


def most_outside(problem: Keep) -> int:
    """One fewer than are dropped, at each end where any are."""
    return problem.groups[0][0] - problem.keep - 1 - bool(problem.skip)


def _few_outside(problem: Keep, middle: fmpz_poly, below: End, above: End) -> fmpz_poly:
    """All but the long power, by Horner's rule in the middle. It is raised by the furthest b for each die skipped."""
    ((count, _),), _, skip, keep = problem
    (under, lows), (over, highs), dropped = below, above, count - skip - keep
    ends = [(a, b, a_out == b_out) for (a_out, a), (b_out, b) in product(enumerate(lows), enumerate(highs))]
    either_side, total = fmpz_poly([under, over]), fmpz_poly()
    ways, fewest_over = fmpz_poly([1]), 0  # of the dice outside, by how many are over
    for outside in range(most_outside(problem) + 1):
        total *= middle
        placed = ways * comb(count, outside)
        for a, b, is_added in ends:
            rolls = placed.inflate(b - a) if a < b else fmpz_poly([placed(1)])
            rolls = rolls.left_shift((outside - fewest_over - dropped) * a + fewest_over * b + skip * (highs[-1] - b))
            total = total + rolls if is_added else total - rolls
        ways *= either_side
        if outside + 1 >= dropped:
            ways, fewest_over = ways.right_shift(1), fewest_over + 1
        ways = ways.truncate(max(skip - fewest_over, 1))
    return total
