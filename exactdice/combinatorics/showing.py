"""Sets and runs among any places of any dice. They ask of each face only whether enough kept dice show it.

So a face parts the rolls in two, where a fold would try every number of dice. The rolls in which too few show it are
counted, and taken from all the rolls, which `places` deals at one go.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from math import prod
from operator import add
from typing import Any, NamedTuple

from flint import fmpz

from exactdice.combinatorics import places
from exactdice.combinatorics.dealing import gone_home, homes_by_face
from exactdice.combinatorics.keep import Group, Keep, digit_bits
from exactdice.combinatorics.packed import digits, make_room, moved, unpacked
from exactdice.combinatorics.places import States
from exactdice.combinatorics.sums import Weights

Step = Callable[[int, int, bool], tuple[int, int]]


class Packing(NamedTuple):
    """The `far` points are added up in the states. The sums of the others are `length` digits, from the `lowest`."""

    far: frozenset[int]
    lowest: int
    length: int


def packing(problem: Keep, enough: int, far: frozenset[int]) -> Packing:
    near, most = sorted(point for point in problem.points if point not in far), problem.keep // enough
    lowest = sum(point for point in near[:most] if point < 0)
    highest = sum(point for point in near[::-1][:most] if point > 0)
    return Packing(far, lowest, highest - lowest + 1)


def points_of_sets(problem: Keep, enough: int, packed: Packing) -> Iterator[Weights]:
    """The sum of the points of those faces that `enough` kept dice show. At least so many must be kept."""

    def step(far_sum: int, face: int, is_shown: bool) -> tuple[int, int]:
        point = problem.points[face] if is_shown else 0
        if point in packed.far:
            return far_sum + point, 0
        return far_sum, point

    bits = digit_bits(problem.groups)
    make_room(bits * packed.length)
    for ended in _ended(problem, enough, 1 << bits * -packed.lowest, step):  # noqa: B007
        yield {}
    found: Weights = defaultdict(int)
    for far_sum, weights in ended.items():
        for near_sum, weight in unpacked(int(weights), bits).items():
            found[far_sum + packed.lowest + near_sum] += weight
    yield dict(sorted(found.items()))


def runs_in_hand(problem: Keep) -> list[int]:
    """For each face, the longest run that can end on it. The points are the faces."""
    lengths = [1]
    for one, other in pairwise(problem.points):
        lengths.append(min(lengths[-1] + 1, problem.keep) if abs(one - other) == 1 else 1)
    return lengths


def longest_run(problem: Keep) -> Iterator[Weights]:
    """As differences of "no run is longer than m", with a digit for each m.

    A state is the length of the run in hand, and its digits start from that m. So a longer run drops a digit.
    """
    faces, bits = problem.points, digit_bits(problem.groups)

    def step(length: int, face: int, is_shown: bool) -> tuple[int, int]:
        if not is_shown:
            return 0, length
        if face and abs(faces[face] - faces[face - 1]) == 1:
            return length + 1, -1
        return 1, length - 1

    blank = sum(1 << bits * most for most in range(max(runs_in_hand(problem)) + 1))
    for ended in _ended(problem, 1, blank, step):  # noqa: B007
        yield {}
    no_longer = digits(int(sum(weights << bits * length for length, weights in ended.items())), bits)
    yield {most: ways - fewer for most, (fewer, ways) in enumerate(pairwise([0, *no_longer])) if ways > fewer}


class _Rolls(NamedTuple):
    """Those that go on, by the dice left; and the weight of those that have ended, however their other dice fall."""

    going: States
    ended: Any


def _ended(problem: Keep, enough: int, blank: int, step: Step) -> Iterator[dict[int, Any]]:
    """After each face, the packed weights of the rolls that have ended, by their states.

    They start in state 0, with the digits `blank`. `step(state, face, is_shown)` gives the next state, and how many
    digits the weights move up. A roll ends once too few kept places are open for another face to count.
    """
    bits, counts = digit_bits(problem.groups), tuple(count for count, _ in problem.groups)
    ending = problem.dropped + enough - 1  # dice left
    skipping: States = {}  # the rolls that have yet to reach a kept place, which need no digits
    going: dict[int, States] = {}
    if problem.skip:
        skipping[counts] = 1
    else:
        going[0] = {counts: blank}
    ended: dict[int, Any] = defaultdict(int)
    for number, face in enumerate(_faces(problem.groups)):
        skipping, opening = face.opening(skipping, problem, enough, blank)
        by_state = [(0, opening), *[(state, face.parting(rolls, enough, ending)) for state, rolls in going.items()]]
        going = defaultdict(lambda: defaultdict(int))
        for state, parted in by_state:
            for is_shown, rolls in parted.items():
                after, places_up = step(state, number, is_shown)
                ended[after] += moved(rolls.ended, bits * places_up)
                for left, weights in rolls.going.items():
                    if weights:
                        going[after][left] += moved(weights, bits * places_up)
        yield ended


class _Face(NamedTuple):
    """Each group's weight for it, and for those after it. `homes` has the groups that become one here, if any do."""

    now: Sequence[int]
    later: Sequence[int]
    homes: list[int]

    def parting(self, rolls: States, enough: int, ending: int) -> dict[bool, _Rolls]:
        """By whether `enough` dice show it. The rolls end if they have no more than `ending` dice left."""
        rolls = self._at_home(rolls)
        every, too_few = self._dealt(rolls, ending), self._settled(self._too_few(rolls, enough), ending)
        for left, weights in too_few.going.items():
            every.going[left] -= weights
        return {False: too_few, True: _Rolls(every.going, every.ended - too_few.ended)}

    def opening(self, rolls: States, problem: Keep, enough: int, blank: int) -> tuple[States, dict[bool, _Rolls]]:
        """Of rolls that have no kept die yet: those that still have none, and the others as `parting` gives them."""
        every, skipping = self._dealt(self._at_home(rolls), problem.dropped), {}
        by_shown: dict[bool, States] = {False: {}, True: {}}
        for left, weight in every.going.items():
            kept = problem.dropped + problem.keep - sum(left)
            if kept < 0:
                skipping[left] = weight
            else:
                by_shown[kept >= enough][left] = weight * blank
        parted = {shown: self._settled(own, problem.dropped + enough - 1) for shown, own in by_shown.items()}
        going, ended = parted[True]
        parted[True] = _Rolls(going, ended + every.ended * blank)  # in these it takes every kept place
        return skipping, parted

    def _at_home(self, rolls: States) -> States:
        return places.merged(rolls, self.homes) if self.homes else rolls

    def _dealt(self, rolls: States, ending: int) -> _Rolls:
        rests, ended = list(map(add, self.now, self.later)), fmpz()
        for group, weight in enumerate(self.now):
            if weight:
                rests[group] -= weight
                rolls, filled = places.dealt(rolls, group, weight, rests, ending)
                ended += places.packed_sum(filled)
        return _Rolls(dict(rolls), ended)

    def _too_few(self, rolls: States, enough: int) -> States:
        """Dice are picked one at a time to show the face, so c of them come in c! orders."""
        found = dict(rolls)
        for picked in range(1, enough):
            more: States = defaultdict(int)
            for left, weights in rolls.items():
                for group, (dice, weight) in enumerate(zip(left, self.now, strict=True)):
                    if dice and weight:
                        more[(*left[:group], dice - 1, *left[group + 1 :])] += weights * (dice * weight)
            rolls = {left: weights // picked for left, weights in more.items()}
            for left, weights in rolls.items():
                found[left] = found.get(left, 0) + weights
        return found

    def _settled(self, rolls: States, ending: int) -> _Rolls:
        """Without those that leave a die which has no later face to show."""
        spent = [group for group, later in enumerate(self.later) if not later]
        going, ended = {}, 0
        for left, weights in rolls.items():
            if sum(left) <= ending:
                ended += weights * prod(map(pow, self.later, left))
            elif not any(map(left.__getitem__, spent)):
                going[left] = weights
        return _Rolls(going, ended)


def _faces(groups: Sequence[Group]) -> Iterator[_Face]:
    counts, later = [count for count, _ in groups], [sum(weights) for _, weights in groups]
    for face, homes in enumerate(homes_by_face(groups)):
        before, counts = counts, list(gone_home(counts, homes))
        now = [weights[face] if count else 0 for count, (_, weights) in zip(counts, groups, strict=True)]
        later = [rest - weight for rest, weight in zip(later, now, strict=True)]
        yield _Face(now, later, homes if counts != before else [])
