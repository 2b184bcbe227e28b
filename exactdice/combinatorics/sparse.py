"""Sums of like dice whose few faces lie far apart, so that a polynomial would be mostly zeros."""

from collections.abc import Iterator

from exactdice.combinatorics.keep import Keep, ways_by_better
from exactdice.combinatorics.sums import Weights


def sum_by_sum(problem: Keep) -> Iterator[Weights]:
    """Any run of places, or all of them. The sums are in no order.

    For each number of dice that beat the face in hand, a row has the sums that the kept among them can make. Either
    that face fills the kept places left, or it adds to later rows. Its i-th die, as the m-th in all, multiplies the
    ways by m / i: that turns C(m - 1, i - 1) into C(m, i).
    """
    ((count, weights),), points, skip, keep, _ = problem
    end, under = skip + keep, sum(weights)
    rows: list[Weights] = [{0: 1}, *[{} for _ in range(end - 1)]]
    found: Weights = {}
    for point, weight in zip(points, weights, strict=True):
        if not weight:
            continue
        under -= weight
        endings = ways_by_better(count, end, weight, under)
        for better in reversed(range(end)):  # so that no roll is dealt this face twice
            rest, ending = point * (end - max(better, skip)), endings[better]
            later = range(better + 1, end if under else 0)
            for total, ways in rows[better].items():
                found[total + rest] = found.get(total + rest, 0) + ways * ending
                for dice in later:
                    ways = ways * (weight * dice) // (dice - better)
                    if dice > skip:
                        total += point
                    row = rows[dice]
                    row[total] = row.get(total, 0) + ways
        yield found
