"""An expression's value as one printed figure, for a table or a citation."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from exactdice.dice.distribution import Distribution
from exactdice.dice.outcomes import describe
from exactdice.dice.records import fields_of
from exactdice.dice.roll import Roll
from exactdice.errors import DiceError, unheeded
from exactdice.figures import Style, chosen
from exactdice.language import Language
from exactdice.mechanics import Measure
from exactdice.notation.expression import Answer, Expression
from exactdice.notation.rewrites import Rewrite, offer
from exactdice.render.model import Cell, one_line

Printer: TypeAlias = Callable[[int | Fraction], Cell]


class Remarks(NamedTuple):
    """Gathers, from the expressions that pass through, the notation's notes and the names that they read."""

    notes: dict[str, None]
    names: set[str]

    def on(self, expression: Expression) -> Expression:
        self.notes.update(dict.fromkeys(expression.notes()))
        self.names.update(expression.names())
        return expression


def is_test(roll: object) -> bool:
    return isinstance(roll, Distribution) and all(isinstance(outcome, bool) for outcome in roll.weight_of)


def field_names(roll: Roll) -> list[str]:
    """The fields of any of its outcomes, in the order first met. Empty unless it can give a record."""
    if roll.numeric or not isinstance(roll, Distribution):
        return []
    shapes = dict.fromkeys(map(fields_of, roll.weight_of))
    return list(dict.fromkeys(name for shape in shapes for name in shape))


def printer(measure: Measure, styles: Sequence[Style]) -> Printer:
    """What makes a cell of each number of one measure."""
    style = chosen(styles, for_chance=measure is Measure.CHANCE)
    if measure is Measure.CHANCE:
        return lambda value: Cell(style.chance(value), value, True)
    if measure is Measure.SUMMARY:
        return lambda value: Cell(style.number(value), value)

    def plain_cell(value: int | Fraction) -> Cell:
        if value.denominator == 1 or (style.name is None and style.digits is None):
            return Cell(style.exactly(value), value)
        return Cell(style.number(value), value)

    return plain_cell


def number_cell(value: int | Fraction, measure: Measure, styles: Sequence[Style]) -> Cell:
    return printer(measure, styles)(value)


def headings(english: Iterable[str], language: Language) -> tuple[tuple[str, ...], ...]:
    """Those of a report's columns. They are told apart in English, since two may come to one word."""
    return tuple((language.say(heading),) for heading in english)


def retold(caveats: Iterable[str], language: Language) -> tuple[str, ...]:
    return tuple(map(language.retold, caveats))


def figure(expression: Expression, styles: Sequence[Style], values: Mapping[str, Any] | None = None) -> Cell:
    return figure_of(expression, expression.answer(values), styles)


def figure_of(expression: Expression, answer: Answer, styles: Sequence[Style], percent: bool = False) -> Cell:
    """A yes/no roll gives its chance. `percent` prints a plain number as one too."""
    value, language = answer.value, chosen(styles, for_chance=True).language
    if is_test(value) or (isinstance(value, bool) and expression.is_roll):
        cell = number_cell(answer.roll.chance(), Measure.CHANCE, styles)
    elif isinstance(value, Roll | tuple):
        raise _not_one_figure(expression.written.source.body, answer.roll)
    elif isinstance(value, bool):
        cell = Cell(language.say("yes") if value else language.say("no"), value)
    elif isinstance(value, str):
        cell = Cell(one_line(value), value)
    elif percent and expression.measure is Measure.PLAIN:
        cell = number_cell(value, Measure.CHANCE, styles)
    else:
        cell = number_cell(value, expression.measure, styles)
    if answer.caveats:
        return cell._replace(notes=retold(answer.caveats, language))
    return cell


def _not_one_figure(text: str, roll: Roll) -> DiceError:
    rewrite = Rewrite(f"mean({text})", "for its mean, or make it a test such as 2d6 >= 8")
    if isinstance(roll, Distribution) and not roll.numeric:
        other = next(outcome for outcome in roll.weight_of if isinstance(outcome, str | tuple))
        if isinstance(other, tuple):
            return DiceError(f"one figure is wanted, but this is {describe(other)}")
        rewrite = Rewrite(f'({text}) == "{other}"', "for the chance of one of them")
    return DiceError(f"{text} has many outcomes, and one figure is wanted: {offer(rewrite)}")


def check_style(style: Style, cells: Sequence[Cell], place: str = "") -> None:
    """Note each part of a style that has no bearing on these figures."""
    chances = any(cell.chance for cell in cells)
    numbers = chances or any(type(cell.value) in (int, Fraction) for cell in cells)
    if not numbers and any(part is not None for part in (style.name, style.digits, style.out_of)):
        unheeded(f"{place}the style", "there are no figures to print in it")
    elif not chances and style.name not in (None, "decimal", "fraction"):
        unheeded(f"{place}the style {style.name}", "it is for chances, and these are plain numbers")
    elif style.out_of and style.name != "count":
        unheeded(f"{place}out-of", "it is for the style count")
    elif style.digits is not None and style.name in ("fraction", "about"):
        unheeded(f"{place}digits", f"the style {style.name} has none after a point")
