"""A rolled argument of a rule that repeats, as a state in between: one that leads to a call for each outcome.

In `duel(a - d20, b - d20)`, twenty states lead to `duel(3 - d20, 7)`. By way of it each has 40 moves, and not 400.
"""

from collections.abc import Hashable
from typing import Any, TypeAlias

from exactdice import limits
from exactdice.dice.chains import Chain
from exactdice.dice.distribution import Distribution
from exactdice.dice.expansion import Value
from exactdice.dice.unfinished import Unfinished
from exactdice.notation import costs

# A rule, whether it is wanted as a pool, and the identities of the values of its `keys`.
Key: TypeAlias = tuple[Any, ...]

_MANY = 8  # outcomes, from which a state in between costs less than the moves that it saves


def is_worth_a_state(argument: Value) -> bool:
    if not isinstance(argument, Distribution) or len(argument.weight_of) < _MANY:
        return False
    return set(map(type, argument.weight_of)) == {int}


class RolledArgument:
    """It stands in the key of such a state, at that `place`."""

    def __init__(self, roll: Distribution, place: int) -> None:
        self.roll, self.place = roll, place
        self._met, self._shared = set[Hashable](), set[Hashable]()

    def value(self, key: Key) -> Unfinished:
        return Unfinished([(weight, to, None) for weight, to in self._calls(1, key)], total=self.roll.total_weight)

    def states(self, keys: list[tuple[int, Key]], chain: Chain) -> list[tuple[int, Key]]:
        """For each key and its weight, the state in between, or else its calls.

        It saves nothing if it is met just once. And it would make a circle larger, so it waits until none of its calls
        can lead back.
        """
        unshared = sum(key not in self._shared for _, key in keys)
        limits.charge(costs.listing_arguments(unshared * len(self.roll.weight_of)))
        found = []
        for weight, key in keys:
            calls = [] if key in self._shared else self._calls(weight, key)
            if key in self._met and all(chain.is_complete(to) for _, to in calls):
                self._shared.add(key)
                found.append((weight * self.roll.total_weight, key))
            else:
                self._met.add(key)
                found += calls
        return found

    def _calls(self, weight: int, key: Key) -> list[tuple[int, Key]]:
        before, after = key[: self.place], key[self.place + 1 :]
        return [(weight * part, (*before, outcome, *after)) for outcome, part in self.roll.weight_of.items()]
