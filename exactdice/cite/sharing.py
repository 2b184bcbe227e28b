"""Figures that differ only in the whole numbers that they set share their work, as the cells of a table do.

Each figure has the limits to itself, and what came before must not change what is refused. So they share one budget as
well: a figure that is answered within it would have been answered alone. Any other is then tried alone.
"""

import re
from collections.abc import Hashable, Mapping

from exactdice import limits
from exactdice.errors import DiceError
from exactdice.notation.environment import Environment, bare
from exactdice.notation.expression import Answer, Expression
from exactdice.project.settings import overridden

_WHOLE = re.compile(r"-?[0-9]{1,18}")
_REMEMBERED = limits.STEPS / 5  # steps of work, which bounds the memory
_MOST_EXPRESSIONS = 200


class Sharing:
    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self._start()

    def _start(self) -> None:
        self._budget = limits.Budget()
        self._expressions: dict[Hashable, Expression] = {}

    def answer(self, subject: str, own: Mapping[str, str]) -> Answer | None:
        """None if it is to be worked out alone."""
        numbers = {bare(name): int(value) for name, value in own.items() if "(" not in name and _WHOLE.fullmatch(value)}
        if not numbers:
            return None
        if self._budget.spent > _REMEMBERED or len(self._expressions) > _MOST_EXPRESSIONS:
            self._start()
        others = {name: value for name, value in own.items() if bare(name) not in numbers}
        key = subject, frozenset(numbers), frozenset(others.items())
        try:
            if key not in self._expressions:
                environment = overridden(self.environment, others, numbers).with_varying(numbers)
                self._expressions[key] = environment.compile(subject)
            with self._budget:
                return self._expressions[key].answer(numbers)
        except DiceError:
            self._start()
            return None
