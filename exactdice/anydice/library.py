"""AnyDice's function library. Each takes values of any kind, so that dice stay whole and need not be listed."""

from collections import Counter
from collections.abc import Callable
from typing import TypeAlias

from exactdice.anydice import pools
from exactdice.anydice.cutoffs import in_any
from exactdice.anydice.expanding import expanded
from exactdice.anydice.state import State
from exactdice.anydice.syntax import SLOT, Shape
from exactdice.anydice.values import Dice, Value, as_dice, as_number, as_sequence, passing_over
from exactdice.dice.queries import Window

Predefined: TypeAlias = Callable[..., Value]  # of the state, and then its arguments

_FEW = 8  # wanted numbers, up to which a pass for each is quickest
_MOST_POOLS = 8  # in one call such as [highest 2 of 2d6 and d8 and d10]


def _absolute(state: State, number: Value) -> Value:
    return pools.each(abs, number)


def _contains(state: State, numbers: Value, wanted: Value) -> Value:
    if type(numbers) is not Dice:
        among = passing_over(as_sequence(numbers))
        return pools.each(lambda number: int(number in among), wanted)
    found = pools.each(lambda number: _count(state, number, Dice(numbers.die, numbers.count)), wanted)
    any_found = pools.each(lambda times: int(times > 0), found)
    return Dice(any_found.die, any_found.count, in_any([any_found.cutoff, numbers.cutoff]))


def _count(state: State, wanted: Value, numbers: Value) -> Value:
    """A number that is wanted twice counts twice."""
    if type(wanted) is Dice:
        return expanded(state, wanted, lambda roll: _count(state, roll, numbers))
    wanted = passing_over(as_sequence(wanted))
    if type(numbers) is Dice:
        return pools.scored(numbers, Counter[int](wanted).__getitem__)
    numbers = passing_over(as_sequence(numbers))
    if len(wanted) > _FEW:
        return sum(map(Counter(wanted).__getitem__, numbers))
    return sum(map(numbers.count, wanted))


def _explode(state: State, dice: Value) -> Value:
    top = _maximum(state, dice)
    return pools.exploded(state, as_dice(dice), lambda total: total == top, state.explode_depth)


def _maximum(state: State, dice: Value) -> Value:
    dice = as_dice(dice)
    if dice.die is None:
        return 0
    return dice.count * dice.die.outcomes()[-1]


def _highest_of_two(state: State, a: Value, b: Value) -> Value:
    if type(a) is Dice or type(b) is Dice:
        return _one_of_two(a, b, Window(0, 1))
    return max(as_number(a), as_number(b))


def _lowest_of_two(state: State, a: Value, b: Value) -> Value:
    if type(a) is Dice or type(b) is Dice:
        return _one_of_two(a, b, Window(1, 1))
    return min(as_number(a), as_number(b))


def _one_of_two(a: Value, b: Value, window: Window) -> Dice:
    totals = [as_dice(a).as_one(), as_dice(b).as_one()]
    if any(dice.die is None for dice in totals):
        return Dice(None, 0, in_any(dice.cutoff for dice in totals))
    return pools.kept(totals, window)


def _keeping(skipped: Callable[[int], int]) -> Predefined:
    """`skipped` says how many of the dice that are not kept are above those that are."""

    def keep(state: State, wanted: Value, *given: Value) -> Value:
        together = _dice_of(given)
        size = sum(dice.count for dice in together if dice.die is not None)

        def so_many(number: int) -> Dice:
            if number > 0 and len(given) == 1 and together[0].die is None:
                return together[0]
            number = min(max(number, 0), size)
            return pools.kept(together, Window(skipped(size - number), number))

        return pools.each(so_many, wanted)

    return keep


def _dice_of(given: tuple[Value, ...]) -> list[Dice]:
    """One value is taken for dice, so a sequence is its sum. Among several, each of its numbers is a die."""
    if len(given) == 1:
        return [as_dice(given[0])]
    found = []
    for value in given:
        if type(value) is Dice:
            found.append(value)
        else:
            found += [Dice(as_dice(face).die, times) for face, times in Counter(as_sequence(value)).items()]
    return found


def _reverse(state: State, numbers: Value) -> Value:
    if type(numbers) is Dice:  # each roll would give a sequence, which stands for its sum
        return numbers.as_one()
    return passing_over(as_sequence(numbers))[::-1]


def _sort(state: State, numbers: Value) -> Value:
    if type(numbers) is Dice:
        return numbers.as_one()
    return tuple(sorted(passing_over(as_sequence(numbers)), reverse=not state.lowest_first))


_highest, _lowest = _keeping(lambda others: 0), _keeping(lambda others: others)
_BY_EXAMPLE: dict[str, Predefined] = {
    "absolute -3": _absolute,
    "3d6 contains 6": _contains,
    "count {5,6} in 3d6": _count,
    "explode d6": _explode,
    "highest of d6 and d8": _highest_of_two,
    "lowest of d6 and d8": _lowest_of_two,
    "maximum of 2d6": _maximum,
    "middle 1 of 3d6": _keeping(lambda others: others // 2),
    "reverse {1..6}": _reverse,
    "sort {2,3,1}": _sort,
}
for more in range(_MOST_POOLS):
    _BY_EXAMPLE["highest 3 of 4d6" + " and d8" * more] = _highest
    _BY_EXAMPLE["lowest 3 of 4d6" + " and d8" * more] = _lowest

EXAMPLES = {tuple(word if word.isalpha() else SLOT for word in call.split()): call for call in _BY_EXAMPLE}
LIBRARY: dict[Shape, Predefined] = {shape: _BY_EXAMPLE[call] for shape, call in EXAMPLES.items()}
