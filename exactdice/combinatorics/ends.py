"""The sum of a pool when few dice are dropped: the worst, and perhaps the best too.

Say that the nearest dropped dice score a below and b above. Count every die beyond one of them as if it scored the
same, and the kept dice are all the dice, less a or b for each one dropped.

If d dice are dropped below, the nearest scores a when fewer than d are under a, but not fewer than d are on or under
it; and likewise above. So each count of rolls has some run of faces as its middle, with few dice outside it. For like
dice it is the sum over small i and j of C(n, i + j) C(i + j, j) (under x^a)^i (over x^b)^j middle(x)^(n - i - j).
Mixed dice have such a term for each kind, and their i and j add up.
An end of the run serves twice: for its own score, and with a minus for the next score out.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from math import comb

from flint import fmpz, fmpz_poly

from exactdice.combinatorics.beyond import Kind, common_factor
from exactdice.combinatorics.keep import Keep, Rounds, last_kept
from exactdice.combinatorics.spans import Span, by_length

Shape = tuple[tuple[fmpz, ...], ...]  # the weights of each kind of die in a middle


def all_but_ends(problem: Keep) -> Rounds:
    """All the terms of a middle share a long power of it, and so do middles that are alike but for their place."""
    groups, points, skip, keep = problem
    counts, most = [count for count, _ in groups], most_outside(problem)
    scores = [score for score, *_ in last_kept(problem)]
    offset = skip * points[0]  # terms can fall so far under 0 before they cancel
    total = fmpz_poly()
    for spans in zip(*[by_length(problem, group) for group in range(len(groups))], strict=True):
        alike: dict[Shape, list[tuple[int, fmpz_poly]]] = defaultdict(list)
        for middle in zip(*spans, strict=True):
            if sum(count for count, span in zip(counts, middle, strict=True) if not span.faces) > most:
                continue
            _, lowest, highest, *_ = middle[0]
            lows = [score - lowest for score in scores[scores.index(lowest) :][:2]]
            highs = [score - lowest for score in scores[scores.index(highest) :: -1][:2]]
            start, short = offset + keep * lowest - skip * highs[-1], _few_outside(problem, middle, lows, highs)
            alike[tuple(tuple(span.faces.coeffs()) for span in middle)].append((start, short))
        for shape, parts in alike.items():
            first = min(start for start, _ in parts)
            short = sum((part.left_shift(start - first) for start, part in parts), fmpz_poly())
            kinds = [Kind(count, [fmpz_poly(list(faces))]) for count, faces in zip(counts, shape, strict=True)]
            total += (short * common_factor(kinds, most + 1)).left_shift(first)
        yield []
    yield total.right_shift(offset)


def most_outside(problem: Keep) -> int:
    """One fewer than are dropped, at each end where any are."""
    return problem.skip + problem.dropped - 1 - bool(problem.skip)


def _few_outside(problem: Keep, middle: Sequence[Span], lows: Sequence[int], highs: Sequence[int]) -> fmpz_poly:
    """All but the long power, raised by the furthest b for each die skipped. An end has its score and any next one out.

    `ways` are those of the dice `outside` so far, by how many of them are over.
    """
    skip, dropped, most = problem.skip, problem.dropped, most_outside(problem)
    ends = [(a, b, a_out == b_out) for (a_out, a), (b_out, b) in product(enumerate(lows), enumerate(highs))]

    def by_points(ways: fmpz_poly, outside: int) -> fmpz_poly:
        total, fewest_over = fmpz_poly(), max(outside + 1 - dropped, 0)
        ways = ways.right_shift(fewest_over)
        for a, b, is_added in ends:
            rolls = ways.inflate(b - a) if a < b else fmpz_poly([ways(1)])
            rolls = rolls.left_shift((outside - fewest_over - dropped) * a + fewest_over * b + skip * (highs[-1] - b))
            total = total + rolls if is_added else total - rolls
        return total

    def from_group(group: int, ways: fmpz_poly, outside: int) -> fmpz_poly:
        """By Horner's rule in its middle."""
        if group == len(middle):
            return by_points(ways, outside)
        count, (faces, _, _, under, over) = problem.groups[group][0], middle[group]
        total, either_side = fmpz_poly(), fmpz_poly([under, over])
        for dice in range(min(count, most) + 1):
            total *= faces
            if ways and outside + dice <= most:
                total += from_group(group + 1, ways * comb(count, dice), outside + dice)
                ways = (ways * either_side).truncate(skip or 1)
        return total

    return from_group(0, fmpz_poly([1]), 0)
