"""The report on one expression: as a sheet for people, and as data for programs."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

from exactdice import limits
from exactdice.combinatorics.long_fractions import difference
from exactdice.dice.outcomes import Outcome
from exactdice.dice.records import as_dict, fields_of
from exactdice.dice.roll import Roll
from exactdice.dice.scales import Label
from exactdice.errors import LimitError
from exactdice.figures import Style, chosen, exact, printed, square_root
from exactdice.language import Language
from exactdice.mechanics import Measure
from exactdice.notation.expression import Answer, Expression
from exactdice.render.model import Cell, Chart, Row, Sheet, Table, one_line
from exactdice.reports.cells import headings, is_test, number_cell, retold
from exactdice.reports.listing import Span, spans

T = TypeVar("T")

AT_MOST = "At most"

_SHORT = 10**12  # a denominator that is worth showing unasked
_LONG = 10**40  # and one that is, for a figure that stands alone
_MOST_BARS = 500


def within(steps: float, work: Callable[[], T]) -> T | None:
    """A figure that a report can do without, if it turns out to cost more than that."""
    with suppress(LimitError), limits.Budget(steps):
        return work()
    return None


def as_json(outcome: Outcome) -> Any:
    if fields_of(outcome):
        return {name: as_json(value) for name, value in as_dict(outcome).items()}
    return exact(outcome) if isinstance(outcome, Fraction) else outcome


class Odds:
    def __init__(self, expression: Expression, answer: Answer | None = None) -> None:
        answer = answer or expression.answer()
        self.expression, self.roll, self.caveats = expression, answer.roll, list(answer.caveats)
        self.test = is_test(self.roll)

    @cached_property
    def mean(self) -> Fraction | None:
        """It can be left out and a listing cannot, so it comes second: no refusal then waits for it."""
        return within(limits.STEPS, self.roll.mean) if self.roll.numeric else None

    @cached_property
    def notes(self) -> list[str]:
        notes = self.expression.notes()
        if self.roll.numeric and self.mean is None:
            notes.append(
                "The exact mean is over the limit on work, so it is left out. "
                f"Try --limit {limits.next_factor()}, or cap the explosions."
            )
        return notes

    def data(self) -> dict[str, Any]:
        outcomes = outcome_data(self.roll)
        found: dict[str, Any] = {"expression": self.expression.text, "reading": self.expression.reading()}
        found |= {"notes": self.notes + self.caveats, "mean": self.mean}
        if self.test:
            found["mean"] = found["chance"] = self.roll.chance()
        return found | outcomes

    def sheet(self, style: Style, most: int | None, exact_column: bool = False, at_most: bool = False) -> Sheet:
        """`most` is the longest listing to give whole."""
        language = style.language
        title, rule = one_line(self.expression.text), read_as(self.expression, language)
        caveats = retold(self.caveats, language)
        listing = spans(self.roll, most)
        if alone := self._one_figure(listing, style):
            return Sheet(title, (alone,), rule, notes=caveats)
        blocks: list[Table | Chart] = [outcome_table(listing, style, exact_column, at_most)]
        if len(listing) <= _MOST_BARS and not isinstance(listing[0].first, tuple):
            labels = tuple(span.label(language.for_charts()) for span in listing)
            series = (language.say("Chance"), tuple(span.chance for span in listing))
            blocks.append(Chart("bars", "", language.say("Outcome"), labels, (series,)))
        return Sheet(title, tuple(blocks), rule, notes=(*summary(self.roll, self.mean, style, listing), *caveats))

    def _one_figure(self, listing: list[Span], style: Style) -> Table | None:
        """The table for a test, or for a number that no dice bear on."""
        if self.test and self.expression.is_roll:
            return figure_table(self.roll.chance(), Measure.CHANCE, style)
        if self.roll.numeric and not self.expression.is_roll:
            return figure_table(listing[0].first, self.expression.measure, style)
        return None


def read_as(expression: Expression, language: Language, name: str = "") -> tuple[str, ...]:
    """The reading is English, and says only what the expression does, so a sheet in another language goes without."""
    if not language.is_english:
        return ()
    if name:
        return (one_line(f"{name} is read as: {expression.reading()}."),)
    return (one_line(f"Read as: {expression.reading()}."),)


def outcome_data(roll: Roll) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if roll.open_ends:
        under, chances, over = roll.listing()
        found |= {"remainder": under + over, "remainder_under": under, "remainder_over": over}
    else:
        chances = {span.first: span.chance for span in spans(roll)}
    return found | {"outcomes": [{"outcome": as_json(x), "probability": p} for x, p in chances.items()]}


def outcome_table(listing: list[Span], style: Style, exact_column: bool = False, at_most: bool = False) -> Table:
    fields = fields_of(listing[0].first) if len({type(span.first) for span in listing}) == 1 else ()
    columns = {"Chance": [number_cell(span.chance, Measure.CHANCE, [style]) for span in listing]}
    if _have_order([span.first for span in listing]):
        columns["At least"] = _at_least(listing, style)
        if at_most:
            columns[AT_MOST] = _at_most(listing, style)
    if exact_column or worth_showing([span.chance for span in listing], style):
        columns["Exactly"] = [Cell(style.exactly(span.chance), span.chance) for span in listing]
    rows, language = [], style.language
    for span, *cells in zip(listing, *columns.values(), strict=True):
        labels = (
            tuple(one_line(printed(value, language)) for value in span.first) if fields else (span.label(language),)
        )
        rows.append(Row(labels, tuple(cells)))
    return Table("", fields or (language.say("Outcome"),), headings(columns, language), tuple(rows), bars=0)


def worth_showing(values: Iterable[Fraction], style: Style) -> bool:
    """Whether the exact fractions would add to the figures, and are short enough to read."""
    return style.name != "fraction" and all(value.denominator < _SHORT for value in values)


def summary(roll: Roll, mean: Fraction | None, style: Style, listing: list[Span]) -> list[str]:
    """The lines under a table of outcomes."""
    found, language = [], style.language
    if mean is not None:
        style = chosen([style], for_chance=False)
        parts = [f"{language.say('Mean')} {style.number(mean)}"]
        if 1 < mean.denominator < _SHORT and style.name != "fraction":
            parts[0] += f" ({style.exactly(mean)})"
        if spread := deviation(roll, style):
            parts.append(f"{language.in_sentence('Standard deviation')} {spread}")
        median = printed(roll.quantile(Fraction(1, 2)), language)
        found.append(", ".join([*parts, f"{language.in_sentence('Median')} {median}."]))
    if any(span.is_range for span in listing):
        found.append(language.say("Outcomes are gathered into ranges; --full lists each one."))
    return found


def deviation(roll: Roll, style: Style) -> str | None:
    if (variance := within(limits.STEPS / 15, roll.variance)) is None:
        return None
    return style.language.number(square_root(variance, 2 if style.digits is None else style.digits))


def _have_order(outcomes: list[Outcome]) -> bool:
    """Numbers do, and so do the labels of one scale. But a label is neither more nor less than a number."""
    if all(type(outcome) is Label for outcome in outcomes):
        return len({label.scale for label in outcomes}) == 1
    return not any(isinstance(outcome, str | tuple) for outcome in outcomes)


def _at_least(listing: list[Span], style: Style) -> list[Cell]:
    cells, chance = [], Fraction(1)
    for span in listing:
        cells.append(Cell("") if span.first is None else number_cell(chance, Measure.CHANCE, [style]))
        chance = difference(chance, span.chance)
    return cells


def _at_most(listing: list[Span], style: Style) -> list[Cell]:
    """The chance of each row's last outcome or less. An open end has no last outcome."""
    cells, over = [], Fraction(1)
    for span in listing:
        over = difference(over, span.chance)
        cells.append(Cell("") if span.last is None else number_cell(1 - over, Measure.CHANCE, [style]))
    return cells


def figure_table(value: int | Fraction, measure: Measure, style: Style) -> Table:
    is_chance, figure = measure is Measure.CHANCE, number_cell(value, measure, [style])
    cells = {"Chance" if is_chance else "Value": figure}
    if value.denominator < _LONG and style.exactly(value) != figure.text:
        cells["Exactly"] = Cell(style.exactly(value), value)
    if is_chance and style.name is None and Fraction(1, _LONG) < value < Fraction(1, 2):
        cells["Odds"] = number_cell(value, measure, [Style("one-in", language=style.language)])
    return Table("", (), headings(cells, style.language), (Row((), tuple(cells.values())),))
