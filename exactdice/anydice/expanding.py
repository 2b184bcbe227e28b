"""The cases that a function is run for, when it wants a number or a sequence and is given dice."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from exactdice import limits
from exactdice.anydice import costs
from exactdice.anydice.state import State
from exactdice.anydice.values import Dice, Mix, Numbers, Value
from exactdice.dice.direct import sorted_rolls


class Cases(NamedTuple):
    values: Sequence[Value]
    weights: Sequence[int]

    @property
    def bits(self) -> int:
        return sum(self.weights).bit_length()


def totals(dice: Dice) -> Cases:
    return Cases(list(dice.sums), list(dice.sums.values()))


def rolls(dice: Dice, lowest_first: bool) -> Cases:
    """In AnyDice's order, which shows where a variable carries over: a single die always runs upward."""
    if dice.die is None:
        return Cases([], [])
    return Cases(*sorted_rolls(dice.count, dice.die.weight_of, upward=lowest_first or dice.count == 1))


def expanded(state: State, dice: Dice, rule: Callable[[Numbers], Value]) -> Dice:
    """One die of what a rule makes of every sorted roll."""
    cases, mix = rolls(dice, state.lowest_first), Mix()
    limits.charge(costs.cases(len(cases.values), costs.CALL, cases.bits))
    for roll, weight in zip(*cases, strict=True):
        mix.add(rule(roll), weight)
    return mix.die(dice.cutoff)
