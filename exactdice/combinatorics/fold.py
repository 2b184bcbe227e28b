"""Anything that can be read off pools one face at a time: sets, runs, the kept dice, or several of these at once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from itertools import repeat
from operator import add, getitem
from typing import Any, NamedTuple

from exactdice.combinatorics import big
from exactdice.combinatorics.dealing import Dealer, Dice, Left
from exactdice.combinatorics.keep import digit_bits
from exactdice.combinatorics.packed import unpacked

States = tuple[Any, ...]
Rolls = dict[tuple[int, ...], int]  # weights, by the number of each reader's state

_LONG = 20_000  # moves, beside which a pause is short
_WIDE = 20_000  # bits, from which FLINT's quicker shifts and sums make up for its slower calls


class Reader(NamedTuple):
    """`step(state, face, count)` takes in the dice that show one face. Once `done(state)`, the rest change nothing.

    Nor may the faces that follow the last die. One reader of a fold may add up a sum from 0 to `adds`. Its step then
    gives what the dice add too, and the sum takes the place of its last state.
    """

    start: Hashable
    step: Callable[[Any, int, Any], Any]
    done: Callable[[Any], bool] = lambda state: False
    adds: int = 0


class Folding:
    """Dice that are dealt out face by face.

    Rolls that agree on the dice left and on the states are merged after each face, so the cost follows the
    number of states, not of rolls. Each reader's states go by numbers, which are far quicker to look up.

    All the hands that a pool may have are dealt together, since rolls that began with different ones soon agree.

    A sum needs no states: the weights of all its values travel together, as the digits of one number.
    """

    def __init__(self, dice: Dice, readers: Sequence[Reader]) -> None:
        self.dice, self.readers, self._dealer = dice, readers, Dealer(dice)
        self.adder = next((place for place, reader in enumerate(readers) if reader.adds), None)
        self._digit = digit_bits([*dice.groups, (1, [sum(self._dealer.hands.values())])])
        self._widest = self._digit * sum(reader.adds for reader in readers)  # bits in a weight that carries the sum
        self.states = [[reader.start] for reader in readers]  # by their numbers
        one: Any = big.fmpz(1) if self._widest > _WIDE else 1
        starts = self._dealer.starts().items()
        self._going: dict[Left, Rolls] = {left: {(0,) * len(readers): one * weight} for left, weight in starts}
        self.ended: dict[States, int] = defaultdict(int)
        self.bits_due = 0  # in the weights that one roll is about to give, if they carry a sum

    def moves(self, face: int) -> list[tuple[int, int]]:
        """For each number of dice left: how many rolls so far have it, and the ways to deal it the face."""
        return [(len(rolls), self._dealer.count(face, left)) for left, rolls in self._going.items()]

    @property
    def is_over(self) -> bool:
        """Whether every roll has ended, so that the faces to come need not be dealt."""
        return not self._going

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
        faces = [face, face + 1] if face + 2 == len(self.dice.groups[0][1]) else [face]
        steps = [[self._numbered_step(place, one) for one in faces] for place in range(len(self.readers))]
        work, pause, adder = 0, _LONG // (1 + self._widest // _WIDE), self.adder
        for left, rolls in going.items():
            counts_by_face, rests, ways = self._dealer.deals(faces, left)
            targets = list(map(self._going.__getitem__, rests))
            rows = [_Rows(own, counts_by_face, adds=place == adder) for place, own in enumerate(steps)]
            for numbers, weight in rolls.items():
                reached = list(map(getitem, rows, numbers))
                if adder is not None:
                    reached[adder], shifts = reached[adder]
                    self.bits_due = sum(shifts) + len(shifts) * weight.bit_length()
                if (work := work + len(ways) + self.bits_due // _WIDE) > pause:
                    self._set_aside(face)
                    pause += work // 2
                    yield
                if adder is None:
                    for target, after, more in zip(targets, zip(*reached, strict=True), ways, strict=True):
                        target[after] += weight * more
                else:
                    moves = zip(targets, zip(*reached, strict=True), ways, shifts, strict=True)
                    for target, after, more, shift in moves:
                        target[after] += weight * more << shift
        self._set_aside(face)
        self.bits_due = 0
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
        for numbers, weight in self._going.get(none_left := (0,) * len(self.dice.groups), {}).items():
            self.ended[tuple(map(getitem, states, numbers))] += weight
        self._going[none_left].clear()
        done = [list(map(reader.done, own)) for reader, own in zip(self.readers, states, strict=True)]
        if not all(map(any, done)):
            return
        for left, rolls in self._going.items():
            if ended := [numbers for numbers in rolls if all(map(getitem, done, numbers))]:
                endings = self._dealer.endings(face, left)
                for numbers in ended:
                    self.ended[tuple(map(getitem, states, numbers))] += rolls.pop(numbers) * endings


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
