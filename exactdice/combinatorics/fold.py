"""Anything that can be read off pools one face at a time: sets, runs, the kept dice, or several of these at once."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, product, repeat
from math import comb, prod
from operator import add, getitem, mul
from typing import Any, NamedTuple

from exactdice.combinatorics import big
from exactdice.combinatorics.keep import Group, digit_bits
from exactdice.combinatorics.sums import unpacked

Left = tuple[int, ...]  # dice of each group that have no face yet
Decks = Mapping[int, Hashable]  # for each group that is a hand of cards, the deck that it is from
Hands = Mapping[Left, int]
States = tuple[Any, ...]
Rolls = dict[tuple[int, ...], int]  # weights, by the number of each reader's state

EVERY_DIE = 10**18
_LONG = 20_000  # moves, beside which a pause is short
_WIDE = 20_000  # bits, from which FLINT's quicker shifts and sums make up for its slower calls


class Reader(NamedTuple):
    """`step(state, face, count)` takes in the dice that show one face. Once `done(state)`, the rest change nothing.

    Nor may the faces that follow the last die. One reader of a fold may add up a sum from 0 to `adds`. Its step then
    gives what the dice add too, and the sum takes the place of its last state. A reader of a single pool may see
    only the first dice to be dealt, up to its `reach`.
    """

    start: Hashable
    step: Callable[[Any, int, Any], Any]
    done: Callable[[Any], bool] = lambda state: False
    adds: int = 0
    reach: int = EVERY_DIE


class Folding:
    """Dice that are dealt out face by face.

    Rolls that agree on the dice left and on the states are merged after each face, so the cost follows the
    number of states, not of rolls. Each reader's states go by numbers, which are far quicker to look up.

    `owners` has the pool that each group belongs to, in order; with them a count is a tuple, with one for each
    pool. The groups that are `drawn` are hands from a deck, and their weights are its numbers of cards.

    If the numbers of dice are left to chance, `hands` has the weight of each, and the groups have the most. They are
    all dealt together, since rolls that began with different hands soon agree.

    A sum needs no states: the weights of all its values travel together, as the digits of one number.
    """

    def __init__(
        self,
        groups: Sequence[Group],
        readers: Sequence[Reader],
        owners: Sequence[int] = (),
        drawn: Decks | None = None,
        hands: Hands | None = None,
    ) -> None:
        self.groups, self.readers, self.owners = groups, readers, owners
        self.adder = next((place for place, reader in enumerate(readers) if reader.adds), None)
        hands = hands or {tuple(count for count, _ in groups): 1}
        self._digit = digit_bits([*groups, (1, [sum(hands.values())])])
        self._widest = self._digit * sum(reader.adds for reader in readers)  # bits in a weight that carries the sum
        self.states = [[reader.start] for reader in readers]  # by their numbers
        one: Any = big.fmpz(1) if self._widest > _WIDE else 1
        self._going: dict[Left, Rolls] = {
            left: {(0,) * len(readers): one * weight * _ways_of_absent(groups, left)} for left, weight in hands.items()
        }
        self.ended: dict[States, int] = defaultdict(int)
        reach = max((reader.reach for reader in readers), default=0)
        self._unseen = max(min(map(sum, hands)) - reach, 0)  # the last dice to be dealt, which no reader sees
        self._last_deals: dict[Left, tuple[Any, Left, int]] = {}
        self._decks = drawn or {}
        self._drawn = [group in self._decks for group in range(len(groups))]
        self._pools = [slice(bisect_left(owners, pool), bisect_right(owners, pool)) for pool in sorted(set(owners))]
        self._homes = homes_by_face(groups, owners or [0] * len(groups))
        self._now = list(zip(*[weights for _, weights in groups], strict=True))  # by face, each group's weight for it
        from_last = [accumulate(reversed(weights[1:]), initial=0) for _, weights in groups]
        self._later = list(zip(*from_last, strict=True))[::-1]  # and for all the faces after it

    def moves(self, face: int) -> list[tuple[int, int]]:
        """For each number of dice left: how many rolls so far have it, and the ways to deal it the face."""
        filling = bool(self._unseen)
        return [
            (len(rolls), filling + prod(map(len, self._choices(face, left)))) for left, rolls in self._going.items()
        ]

    def states_going(self) -> int:
        """How many different states the rolls that have not ended are in."""
        return len(set().union(*self._going.values()))

    def bits_carried(self) -> int:
        """In each weight of the rolls that have not ended, on average, if they carry a sum."""
        if self.adder is None:
            return 0
        sizes = [weight.bit_length() for rolls in self._going.values() for weight in rolls.values()]
        return sum(sizes) // max(len(sizes), 1)

    def deal(self, face: int) -> Iterator[None]:
        """Give the face to every possible number of the dice left.

        Long work pauses now and then, and `moves` then tells of the rolls that are made so far.
        """
        going, self._going = self._going, defaultdict(lambda: defaultdict(int))
        faces = [face, face + 1] if face + 2 == len(self._now) else [face]
        steps = [[self._numbered_step(place, one) for one in faces] for place in range(len(self.readers))]
        work, pause, adder = 0, _LONG // (1 + self._widest // _WIDE), self.adder
        for left, rolls in going.items():
            counts_by_face, rests, ways = self._deals_of(faces, left)
            targets = list(map(self._going.__getitem__, rests))
            rows = [_Rows(own, counts_by_face, adds=place == adder) for place, own in enumerate(steps)]
            for numbers, weight in rolls.items():
                reached = list(map(getitem, rows, numbers))
                if adder is None:
                    for target, after, more in zip(targets, zip(*reached, strict=True), ways, strict=True):
                        target[after] += weight * more
                else:
                    reached[adder], shifts = reached[adder]
                    moves = zip(targets, zip(*reached, strict=True), ways, shifts, strict=True)
                    for target, after, more, shift in moves:
                        target[after] += weight * more << shift
                if (work := work + len(ways)) > pause:
                    self._set_aside(face)
                    pause += work // 2
                    yield
        self._set_aside(face)
        self._going = {left: rolls for left, rolls in self._going.items() if rolls}

    def result(self) -> dict[States, int]:
        """Joint weights of the readers' last states, once every face is dealt."""
        for rolls in self._going.values():
            for numbers, weight in rolls.items():
                self.ended[tuple(map(getitem, self.states, numbers))] += weight
        return {states: weight for states, weight in self.ended.items() if weight}

    def sums(self, place: int) -> Iterator[dict[States, int]]:
        """The same in parts, with each value of the sum in the `place` of its reader."""
        packed: dict[tuple[States, States], int] = defaultdict(int)
        for states, weight in self.result().items():
            packed[states[:place], states[place + 1 :]] += weight
        for (before, after), weights in packed.items():
            yield {(*before, total, *after): weight for total, weight in unpacked(int(weights), self._digit).items()}

    def _numbered_step(self, place: int, face: int) -> Callable[[int, Any], Any]:
        """One reader's step. Its states are numbered afresh, so that those that are past take no room."""
        step, before, numbers = self.readers[place].step, self.states[place], _Numbers()
        self.states[place] = numbers.states

        def with_shift(number: int, count: Any) -> tuple[int, int]:
            state, added = step(before[number], face, count)
            return numbers[state], self._digit * added

        if place == self.adder:
            return cache(with_shift)
        return cache(lambda number, count: numbers[step(before[number], face, count)])

    def _set_aside(self, face: int) -> None:
        """A roll ends with its last die; or once every reader is done, when the dice left may fall in any way."""
        states = self.states
        for numbers, weight in self._going.get(none_left := (0,) * len(self.groups), {}).items():
            self.ended[tuple(map(getitem, states, numbers))] += weight
        self._going[none_left].clear()
        done = [list(map(reader.done, own)) for reader, own in zip(self.readers, states, strict=True)]
        if not all(map(any, done)):
            return
        for left, rolls in self._going.items():
            if ended := [numbers for numbers in rolls if all(map(getitem, done, numbers))]:
                endings = self._ways(left, left, self._later[face])
                for numbers in ended:
                    self.ended[tuple(map(getitem, states, numbers))] += rolls.pop(numbers) * endings

    def _choices(self, face: int, left: Left) -> list[range]:
        choices = list(map(_may_take, left, self._now[face], self._later[face], self._drawn))
        if self._unseen:
            return [range(own.start, min(own.stop, self._in_reach(left))) for own in choices]
        return choices

    def _in_reach(self, left: Left) -> int:
        return max(sum(left) - self._unseen, 0)

    def _deals_of(self, faces: Sequence[int], left: Left) -> tuple[list[Sequence[Any]], Iterable[Left], list[int]]:
        """As `_deals`, with counts for each face: of one, or of the last two.

        The dice that do not show the last but one must show the last. So the largest table need never be made.
        """
        counts, rests, ways = self._deals(faces[0], left)
        if len(faces) == 1:
            return [counts], rests, ways
        last_counts, rests, last_ways = zip(*map(self._last_deal, rests), strict=True)
        return [counts, last_counts], rests, list(map(mul, ways, last_ways))

    def _last_deal(self, left: Left) -> tuple[Any, Left, int]:
        if left not in self._last_deals:
            (self._last_deals[left],) = zip(*self._deals(len(self._now) - 1, left), strict=True)
        return self._last_deals[left]

    def _deals(self, face: int, left: Left) -> tuple[Sequence[Any], Iterable[Left], list[int]]:
        """For each way for these dice to show the face: how many do, the dice left after it, and its weight."""
        choices = self._choices(face, left)
        if self._decks:
            ways = [self._ways(left, taken, self._now[face]) for taken in product(*choices)]
        else:
            ways = list(map(prod, product(*map(_ways_in_turn, left, choices, self._now[face]))))
        rests: Iterable[Left] = product(*map(_waiting, left, choices))
        if face + 1 < len(self._homes) and self._homes[face + 1] != self._homes[face]:
            rests = map(gone_home, rests, repeat(self._homes[face + 1]))
        counts: Iterable[Any] = map(sum, product(*choices))
        if self.owners:
            counts = product(*[map(sum, product(*choices[pool])) for pool in self._pools])
        if self._unseen and (filling := self._ways_to_fill(face, left, choices)):
            return [*counts, self._in_reach(left)], [*rests, (0,) * len(left)], [*ways, filling]
        return list(counts), rests, ways

    def _ways_to_fill(self, face: int, left: Left, choices: Sequence[range]) -> int:
        """All deals beyond the `choices` take every place that is still in reach, so they are one, and end the roll."""
        every = chosen = 1
        for dice, own, now, later in zip(left, choices, self._now[face], self._later[face], strict=True):
            every *= (now + later) ** dice
            chosen *= sum(map(mul, _ways_in_turn(dice, own, now), map(pow, repeat(later), _waiting(dice, own))))
        return every - chosen

    def _ways(self, left: Left, taken: Sequence[int], weights: Sequence[int]) -> int:
        """Choose the dice that show these faces, and a side for each; or the cards, from those that no hand has yet."""
        ways, gone = 1, dict.fromkeys(self._decks.values(), 0)
        for group, (dice, count, weight) in enumerate(zip(left, taken, weights, strict=True)):
            if group in self._decks:
                ways *= comb(max(weight - gone[self._decks[group]], 0), count)
                gone[self._decks[group]] += count
            else:
                ways *= comb(dice, count) * weight**count
        return ways


class _Numbers(dict[Hashable, int]):
    """Each new state gets the next number."""

    def __init__(self) -> None:
        self.states: list[Hashable] = []

    def __missing__(self, state: Hashable) -> int:
        number = self[state] = len(self.states)
        self.states.append(state)
        return number


class _Rows(dict[int, Any]):
    """For the number of a state, where each deal leads: a step and a count for each face. With shifts, if it `adds`."""

    def __init__(self, steps: Sequence[Callable[[int, Any], Any]], counts: Sequence[Sequence[Any]], adds: bool) -> None:
        self.turns, self.adds = list(zip(steps, counts, strict=True)), adds

    def __missing__(self, number: int) -> Any:
        row: Iterable[Any] = repeat(number)
        shifts: Iterable[int] = repeat(0)
        for step, counts in self.turns:
            row = list(map(step, row, counts))
            if self.adds:
                row, added = zip(*row, strict=True)
                shifts = list(map(add, shifts, added))
        found = self[number] = (row, shifts) if self.adds else row
        return found


def _ways_of_absent(groups: Sequence[Group], hand: Left) -> int:
    """The dice that a hand lacks may fall in any way. So every hand has the same total weight, but for its own."""
    return prod(sum(weights) ** (most - count) for (most, weights), count in zip(groups, hand, strict=True))


def _may_take(dice: int, now: int, later: int, drawn: bool) -> range:
    """A group takes none of a face that it lacks, and must take all that the later faces cannot."""
    if drawn:
        return range(max(dice - later, 0), min(dice, now) + 1)
    if not now:
        return range(1)
    return range(0 if later else dice, dice + 1)


def _waiting(dice: int, taken: range) -> range:
    return range(dice - taken.start, dice - taken.stop, -1)


def _ways_in_turn(dice: int, choices: Sequence[int], weight: int) -> list[int]:
    """For numbers of dice from 0 up, each binomial comes from the one before: to start afresh is far slower."""
    if len(choices) <= 1:  # none of them, or all
        return [weight**taken for taken in choices]
    row = [1]
    for taken in choices[:-1]:
        row.append(row[-1] * ((dice - taken) * weight) // (taken + 1))
    return row


def homes_by_face(groups: Sequence[Group], owners: Sequence[int]) -> list[list[int]]:
    """For each face and each group, the first group of its pool with the same weights from that face on.

    A d8 that shows neither 8 nor 7 is a d6, so from there it need not be counted apart from them.
    """
    homes = [list(owners)]
    for weights in reversed(list(zip(*[weights for _, weights in groups], strict=True))):
        first: dict[tuple[int, int], int] = {}
        homes.append([first.setdefault(rest, g) for g, rest in enumerate(zip(weights, homes[-1], strict=True))])
    return homes[:0:-1]


def gone_home(dice: Sequence[int], homes: list[int]) -> Left:
    moved = [0] * len(dice)
    for home, count in zip(homes, dice, strict=True):
        moved[home] += count
    return tuple(moved)
