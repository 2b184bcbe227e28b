"""Sums of like dice whose few faces lie far apart, so that a polynomial would be mostly zeros."""

from collections.abc import Iterator

from exactdice.combinatorics.keep import Keep, ways_by_better
from exactdice.combinatorics.sums import Weights


def sum_by_sum(problem: Keep) -> Iterator[Weights]:
    """Any run of places, or all of them. The sums are in no order.

    For each number of dice that beat the face in hand, a row has the sums that the kept among them can make. Either
    that face fills the kept places left, or it adds to later rows. The worst face can only fill the places left, so
    the face before it ends a long row on the spot, which halves the work.
    """
    ((count, weights),), points, skip, keep, _ = problem
    end, under = skip + keep, sum(weights)
    faces = [(point, weight) for point, weight in zip(points, weights, strict=True) if weight]
    worst_point, worst = faces[-1]
    worst_endings = ways_by_better(count, end, worst, 0)
    left = [end - max(dice, skip) for dice in range(end)]  # kept places, after so many dice
    rows: list[Weights] = [{0: 1}, *[{} for _ in range(end - 1)]]
    found: Weights = {}
    for point, weight in faces:
        under -= weight
        endings = ways_by_better(count, end, weight, under) if under else worst_endings
        for better in reversed(range(end)):  # so that no roll is dealt this face twice
            row = rows[better]
            _add(found, row, point * left[better], endings[better])
            if under == worst and len(row) > 1:
                for dice, ways in _showing(1, weight, better, end):
                    rest = point * (left[better] - left[dice]) + worst_point * left[dice]
                    _add(found, row, rest, ways * worst_endings[dice])
            elif under:
                for total, so_far in row.items():
                    for dice, ways in _showing(so_far, weight, better, end):
                        if dice > skip:
                            total += point
                        rows[dice][total] = rows[dice].get(total, 0) + ways
        yield found


def _showing(ways: int, weight: int, better: int, end: int) -> Iterator[tuple[int, int]]:
    """As more and more dice show a face, after the `better` ones: how many dice that makes, and their ways.

    Its i-th die, as the m-th in all, multiplies the ways by m / i: that turns C(m - 1, i - 1) into C(m, i).
    """
    for dice in range(better + 1, end):
        ways = ways * (weight * dice) // (dice - better)
        yield dice, ways


def _add(sums: Weights, row: Weights, more: int, factor: int) -> None:
    for total, ways in row.items():
        total += more
        sums[total] = sums.get(total, 0) + ways * factor
