"""The scale of a chart: its round marks, and how its figures are written."""

from fractions import Fraction
from itertools import count
from math import ceil, floor

from exactdice.figures import Style, decimal
from exactdice.language import Language
from exactdice.render.model import Chart

USUAL_ROOM = 3.2  # ems for a figure such as 100%

_MOST_STEPS = 5
_FINEST = Fraction(1, 10_000)


class Scale:
    """It always takes in 0, so that the length of a bar is true."""

    def __init__(self, chart: Chart, language: Language) -> None:
        self.chances, self.language = chart.chances, language
        values = [Fraction(0), *[value for _, values in chart.series for value in values]]
        self.least, self.most = min(values), max(values)
        steps = (_FINEST * 10**power * digit for power in count() for digit in (1, 2, Fraction(5, 2), 5))
        shortest = (self.most - self.least) / _MOST_STEPS
        self.step: Fraction = next(step for step in steps if step >= shortest)
        self.first = floor(self.least / self.step)
        self.last = max(ceil(self.most / self.step), self.first + 1)
        self._bottom, self._height = float(self.first * self.step), float((self.last - self.first) * self.step)
        longest = max(map(len, [*map(self.label, self.marks()), self.figure(self.least), self.figure(self.most)]))
        self.room = max(USUAL_ROOM, 0.55 * longest + 0.6)

    def marks(self) -> list[Fraction]:
        return [n * self.step for n in range(self.first, self.last + 1)]

    def share(self, value: Fraction) -> float:
        """How far up it a value is."""
        return (float(value) - self._bottom) / self._height

    def label(self, mark: Fraction) -> str:
        if self.chances:
            return self.language.percent(decimal(100 * mark, 5).rstrip("0").rstrip("."))
        return self.language.number(decimal(mark, 5).rstrip("0").rstrip("."))

    def figure(self, value: Fraction) -> str:
        if self.chances:
            return Style(digits=0, language=self.language).chance(value)
        return Style(language=self.language).number(value)
