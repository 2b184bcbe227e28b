"""Sums of like dice whose few faces lie far apart, so that a polynomial would be mostly zeros."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import prod

from exactdice.combinatorics.keep import Keep, ways_by_better
from exactdice.combinatorics.sums import Weights, sharings

_CROWDED = 4  # sums from 0 to the most, for each that is made, up to which a list holds them better than a dict


def most_sums(points: Sequence[int], dice: int) -> int:
    """A bound on the different sums of so many dice, whose points are in order.

    A sum is fixed by how many dice lie beyond each gap between two faces, and gaps of one size can be counted together.
    """
    gaps = Counter(abs(a - b) for a, b in pairwise(points) if a != b)
    single = list(gaps.values()).count(1)
    by_gaps = sharings(dice, single + 1) * prod(dice * alike + 1 for alike in gaps.values() if alike > 1)
    return min(by_gaps, sharings(dice, len(points)), dice * (max(points) - min(points)) + 1)


def is_crowded(problem: Keep) -> bool:
    return problem.sums <= _CROWDED * sharings(problem.keep, len(problem.points))


def sum_by_sum(problem: Keep) -> Iterator[Weights | list[int]]:
    """Any run of places, or all of them. The sums are in no order.

    For each number of dice that beat the face in hand, a row has the sums that the kept among them can make. Either
    that face fills the kept places left, or it adds to later rows. The worst face can only fill the places left, so
    the face before it ends each row on the spot.
    """
    ((count, weights),), points, skip, keep = problem
    end, under = skip + keep, sum(weights)
    faces = [(point, weight) for point, weight in zip(points, weights, strict=True) if weight]
    worst_point, worst = faces[-1]
    worst_endings = ways_by_better(count, end, worst, 0)
    left = [end - max(dice, skip) for dice in range(end)]  # kept places, after so many dice
    rows: list[Weights] = [{0: 1}, *[{} for _ in range(end - 1)]]
    found: Weights | list[int] = [0] * problem.sums if is_crowded(problem) else defaultdict(int)
    for point, weight in faces[:-1] or faces:
        under -= weight
        endings = ways_by_better(count, end, weight, under)
        for better in reversed(range(end)):  # so that no roll is dealt this face twice
            if not (row := rows[better]):
                continue
            filled = point * left[better]
            rests = [(filled, endings[better])]
            if under == worst:
                for dice, ways in enumerate(_showing(weight, better, end), better):
                    rests.append((filled + (worst_point - point) * left[dice], ways * worst_endings[dice]))
            elif under:
                for dice, ways in enumerate(_showing(weight, better, end)[1:], better + 1):
                    later, more = rows[dice], filled - point * left[dice]
                    for total, so_far in row.items():
                        later[total + more] = later.get(total + more, 0) + so_far * ways
            for total, so_far in row.items():
                for more, ways in rests:
                    found[total + more] += so_far * ways
        yield found


def _showing(weight: int, better: int, end: int) -> list[int]:
    """The ways for 0, 1, 2, ... dice to show a face after the `better` ones, while a place is still open.

    Its i-th die, as the m-th in all, multiplies the ways by m / i: that turns C(m - 1, i - 1) into C(m, i).
    """
    found = [ways := 1]
    for dice in range(better + 1, end):
        ways = ways * (weight * dice) // (dice - better)
        found.append(ways)
    return found
