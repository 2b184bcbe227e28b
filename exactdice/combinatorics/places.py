"""The sum of any run of places in a sorted pool, with any points: the middle dice, or those kept from mixed dice."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from math import comb, log2, prod
from operator import floordiv, mul
from typing import Any

from flint import fmpz, fmpz_poly

from exactdice.combinatorics.dealing import Left, gone_home, homes_by_face
from exactdice.combinatorics.keep import Keep, Rounds, digit_bits
from exactdice.combinatorics.packed import digits, make_room, moved, tidy_up
from exactdice.combinatorics.sums import Weights, add_pairs, weights_of

States = dict[Left, Any]  # by the dice left in each group, the weights of the sums so far, packed in one number
Multiples = list[tuple[fmpz, int]]  # packed weights, each with a factor
Gaps = Mapping[int, int]  # the points that lie between some faces and the face before each

_UNPACKING = 10_000  # bits that a pass over a number covers in the time that one digit takes to be unpacked


def state_bits(problem: Keep, bits: int) -> int:
    """The digits that states are packed in: `bits`, as the answer has, unless shorter ones are worth unpacking.

    A state weighs only the dice placed, of which there are fewer than skip + keep, and the choice of them.
    """
    placed, dice = problem.skip + problem.keep - 1, sum(count for count, _ in problem.groups)
    each = log2(max(sum(weights) for _, weights in problem.groups))
    short = 8 * (int(choice_bits(dice, placed) + placed * each) // 8 + 2)
    return short if (bits - short) * (problem.keep + bits / 400) > _UNPACKING else bits


def choice_bits(dice: int, placed: int) -> float:
    """Of the ways to choose up to m of n dice, which are under (e n / m)^m."""
    return min(dice, placed * log2(3 * dice / max(placed, 1)))


def face_by_face(problem: Keep) -> Iterator[fmpz_poly | list[int]]:
    """Deal out each face in turn, tracking how many dice of each group are left while some kept place is open."""
    for by_far_sum in _sums(problem, range(problem.keep + 1), {}):  # noqa: B007
        yield []
    yield by_far_sum[0]


def across_gaps(problem: Keep, worth: Sequence[int], gaps: Gaps) -> Iterator[Weights]:
    """The same for faces in order, with no digits for what some `gaps` between them take off. The sums are in no order.

    Places may count more than once, or against the sum: `worth[j]` is how often the last j kept places count together.
    """
    near = closed_up(problem, gaps)
    for by_far_sum in _sums(near, worth, gaps):  # noqa: B007
        yield {}
    lowest, found = problem.points[0] * worth[-1] - near.points[0] * max(worth), Weights()
    for far_sum, near_sums in by_far_sum.items():
        add_pairs(found, {far_sum: 1}, weights_of(near_sums, lowest, 1))
    yield found


def closed_up(problem: Keep, gaps: Gaps) -> Keep:
    """With no points between the faces on either side of each gap, and none for the last face."""
    falls = [0 if face in gaps else above - point for face, (above, point) in enumerate(pairwise(problem.points), 1)]
    return problem._replace(points=list(accumulate(reversed(falls), initial=0))[::-1])


def _sums(problem: Keep, worth: Sequence[int], gaps: Gaps) -> Iterator[dict[int, fmpz_poly | list[int]]]:
    """By what the gaps add. Each sum is raised by points[0] * (max(worth) - worth[-1]), so that none is under 0."""
    bits = digit_bits(problem.groups)
    short = state_bits(problem, bits)
    make_room(bits * problem.sums)
    totals: dict[int, Any] = defaultdict(fmpz_poly if short < bits else fmpz)
    for lowest, by_far_sum in _filled(problem, short, worth, gaps):
        for far_sum, filled in by_far_sum.items():
            if short < bits:
                totals[far_sum] += unpacked_sum(filled, short).left_shift(lowest)
            else:
                totals[far_sum] += packed_sum(filled) << bits * lowest
        tidy_up(short * problem.sums * problem.keep * len(by_far_sum))
        yield {}
    yield totals if short < bits else {far_sum: digits(int(total), bits) for far_sum, total in totals.items()}


def packed_sum(multiples: Multiples) -> fmpz:
    return sum((sums * factor for sums, factor in multiples), fmpz())


def unpacked_sum(multiples: Multiples, bits: int) -> fmpz_poly:
    """For when the factors would overflow the digits."""
    return sum((fmpz_poly(digits(int(sums), bits)) * factor for sums, factor in multiples), fmpz_poly())


def from_the_worst(problem: Keep) -> Rounds:
    """The same from the other end, where fewer dice may come before the kept ones, or more groups be alike."""
    for total in face_by_face(problem.mirrored()):  # noqa: B007
        yield []
    weights = total if isinstance(total, list) else list(map(int, total.coeffs()))
    yield [0] * (problem.sums - len(weights)) + weights[::-1]


def _filled(problem: Keep, bits: int, worth: Sequence[int], gaps: Gaps) -> Iterator[tuple[int, dict[int, Multiples]]]:
    """For each face, the least sum so far, and from there up the rolls in which that face fills the last kept place.

    A state counts each open place as if it showed the face in hand. So dealing a face adds no points, and turning to
    the next is a shift. Across a gap it is a move to another table of states: there is one for each sum of the gaps.
    """
    groups, points, _, keep = problem
    counts, later = tuple(count for count, _ in groups), [sum(weights) for _, weights in groups]
    after = problem.dropped
    tables: dict[int, States] = {0: {counts: fmpz(1)}}
    last, least, most, settled = points[0], points[0], max(worth), list(range(len(groups)))

    def open_worth(left: Left) -> int:
        return worth[min(sum(left) - after, keep)]

    for face, (point, homes) in enumerate(zip(points, homes_by_face(groups), strict=True)):
        if homes != settled:
            tables = {far_sum: merged(states, homes) for far_sum, states in tables.items()}
            counts, settled = gone_home(counts, homes), homes
        if face in gaps:
            tables = _across(tables, gaps[face], open_worth)
        lowered = most * max(least - point, 0)
        for states in tables.values():
            for left, sums in states.items():
                states[left] = moved(sums, bits * (lowered + (point - last) * open_worth(left)))
        last, least = point, min(least, point)
        filled: dict[int, Multiples] = {far_sum: [] for far_sum in tables}
        for group, (_, weights) in enumerate(groups):
            later[group] -= weights[face]
            if weights[face] and counts[group]:
                for far_sum, states in tables.items():
                    tables[far_sum], more = dealt(states, group, weights[face], later, after)
                    filled[far_sum] += more
        yield most * least, filled


def _across(tables: dict[int, States], gap: int, open_worth: Callable[[Left], int]) -> dict[int, States]:
    found: dict[int, States] = defaultdict(lambda: defaultdict(int))
    for far_sum, states in tables.items():
        for left, sums in states.items():
            found[far_sum - gap * open_worth(left)][left] += sums
    return found


def merged(states: States, homes: list[int]) -> States:
    found: States = defaultdict(int)
    for left, sums in states.items():
        found[gone_home(left, homes)] += sums
    return found


def dealt(states: States, group: int, weight: int, later: list[int], after: int) -> tuple[States, Multiples]:
    """The states once one group has had a face, and the rolls in which it fills the last kept place.

    Those rolls were open before, and are not after.
    """
    rows: dict[Left, dict[int, Any]] = defaultdict(dict)
    for left, sums in states.items():
        rows[left[:group] + left[group + 1 :]][left[group]] = sums
    rest, later_others = later[group], later[:group] + later[group + 1 :]
    following: States = {}
    filled: Multiples = []
    for others, row in rows.items():
        fewest = max(after + 1 - sum(others), 0)
        before = [row.get(left, 0) for left in range(fewest, max(row) + 1)]
        now = _still_open(before, fewest, weight, rest)
        if fewest:
            endings = prod(map(pow, later_others, others))
            was_open, is_open = endings * (rest + weight) ** fewest, endings * rest**fewest
            if len(before) == 1:  # it is the same number now, so one product will do
                filled.append((before[0], was_open - is_open))
            else:
                filled += [(fmpz_poly(before)(rest + weight), was_open), (fmpz_poly(now)(rest), -is_open)]
        head, tail = others[:group], others[group:]
        for waiting, sums in enumerate(now, fewest):
            following[(*head, waiting, *tail)] = sums
    return following, filled


def _still_open(row: list[Any], fewest: int, weight: int, rest: int) -> list[Any]:
    """A row has the states by the dice left in one group, from the `fewest` that leave a place open.

    With y for a die that is left, each such die stays or shows the face, so y becomes y + weight: a Taylor shift,
    which FLINT does by additions. The powers from y^m up are those of the m-th derivative, which shifts alike.
    """
    if not rest:  # no die can wait past its group's last face
        return [] if fewest else [fmpz_poly(row)(weight)]
    if len(row) == 1:
        return row
    stays_or_shows = fmpz_poly([weight, 1])
    if not fewest:
        return fmpz_poly(row)(stays_or_shows).coeffs()
    scales = [comb(left, fewest) for left in range(fewest, fewest + len(row))]
    return list(map(floordiv, fmpz_poly(list(map(mul, row, scales)))(stays_or_shows).coeffs(), scales))
