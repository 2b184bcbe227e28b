"""The cells of one figure of a table. All that they have in common is read once."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from exactdice.dice.outcomes import whole_number
from exactdice.dice.roll import Roll
from exactdice.errors import DiceError, ImpossibleError
from exactdice.figures import DASH, Style
from exactdice.mechanics import Measure
from exactdice.notation.environment import Environment
from exactdice.notation.expression import Expression
from exactdice.notation.pieces import in_pieces
from exactdice.notation.shortcuts import NotWhole
from exactdice.project.toml import Section
from exactdice.render.model import Cell
from exactdice.render.rich import marked_up
from exactdice.reports.cells import Printer, Remarks, figure_of, number_cell, printer, retold

STYLE_KEYS = ("style", "digits", "out_of")

Values = dict[str, Any]  # of the axes whose entries are fixed


class Setting(NamedTuple):
    """What a table takes from the sheet around it. `option` is the style asked for from outside, which wins."""

    top: Section
    environment: Environment
    settings: Mapping[str, Any]
    option: Style
    remarks: Remarks
    environments: dict[Any, Environment]  # for tables that have the same names, which then share their work

    def prose(self, text: str) -> str:
        """A rule, caption or note, with its bold, italics and die symbols if the sheet switches those on."""
        return marked_up(text) if self.top.get("markup", bool) else text


class Compiler:
    """A table's expressions in one environment. `read` gathers the names that they read."""

    def __init__(self, environment: Environment, remarks: Remarks, read: set[str]) -> None:
        self.environment, self._remarks, self._read = environment, remarks, read
        self._compiled: dict[str, Expression] = {}

    def compiled(self, text: str) -> Expression:
        if text not in self._compiled:
            self._compiled[text] = self._remarks.on(self.environment.compile(text))
            self._read.update(self._compiled[text].names())
        return self._compiled[text]

    def fixed(self, spec: Section, key: str, values: Values, kind: type) -> Any:
        """The value of an optional key whose expression must be a fixed number, or a fixed yes or no."""
        if (text := spec.notation(key)) is None:
            return None
        if type(value := self.compiled(text).answer(values).value) is not kind:
            raise DiceError(
                f"{key} must be {'a whole number' if kind is int else 'a plain yes or no, such as mean(a) < mean(b)'}"
            )
        return value


class Figure:
    """`spec` is a [[table.figure]] of the `table`, or the table itself. Their keys are read by their own compilers."""

    def __init__(self, spec: Section, table: Section, setting: Setting, compilers: Mapping[Section, Compiler]) -> None:
        if (text := spec.notation("cell")) is None:
            raise DiceError('a figure needs a cell, as in cell = "chance(2d6 >= tn)"')
        self.expression = compilers[spec].compiled(text)
        self._pieces = in_pieces(self.expression)
        self._is_percent = spec.data.get("style") == "percent"
        self._spec, self._table, self._setting, self._compilers = spec, table, setting, compilers
        sections = dict.fromkeys([spec, table, setting.top])
        self._styled = [section for section in sections if not section.data.keys().isdisjoint(STYLE_KEYS)]
        self._lasting_styles: list[Style] = []
        self._lasting_printer: Printer | None = None
        self._zero, self._mark = self._inherited("zero"), self._inherited("mark")

    def _inherited(self, key: str) -> Section | None:
        """The section that has this key, if either does."""
        return next((section for section in (self._spec, self._table) if key in section.data), None)

    def _text(self, key: str) -> str:
        return (self._inherited(key) or self._table).text(key)

    @cached_property
    def _prefix(self) -> str:
        return self._text("prefix")

    def styles(self, values: Values) -> Sequence[Style]:
        """From the most particular to the most general. Only the N of "n of N" can differ from cell to cell."""
        if self._lasting_styles:
            return self._lasting_styles
        found = [self._setting.option]
        for section in self._styled:
            out_of = self._compilers[section].fixed(section, "out_of", values, int)
            out_of = out_of and whole_number(out_of, "out_of", 1)
            found.append(Style(section.get("style", str), section.get("digits", int), out_of))
        if not any("out_of" in section.data for section in self._styled):
            self._lasting_styles = found
        return found

    def cell(self, values: Values) -> Cell:
        try:
            cell = self._from_pieces(values) or self._as_a_whole(values)
        except ImpossibleError:
            return Cell(DASH)
        if (self._zero or self._prefix) and type(cell.value) in (int, Fraction):
            if self._zero and cell.value == 0:
                cell = cell._replace(text=self._zero.text("zero"))
            elif self._prefix:
                cell = cell._replace(text=self._prefix + cell.text)
        if self._mark:
            with suppress(ImpossibleError):
                if self._compilers[self._mark].fixed(self._mark, "mark", values, bool):
                    note = self._setting.prose(self._text("mark_note"))
                    return cell._replace(strong=True, notes=tuple(filter(None, [note, *cell.notes])))
        return cell

    def _from_pieces(self, values: Values) -> Cell | None:
        if not self._pieces:
            return None
        try:
            value, caveats = self._pieces(values)
        except (NotWhole, DiceError):  # the whole may yet have an answer, and if not, it has a better message
            self._pieces = None  # the other cells are likely to be of the same kind
            return None
        cell = (self._lasting_printer or self._printer(values))(value)
        if caveats:
            return cell._replace(notes=retold(dict.fromkeys(caveats), self._setting.option.language))
        return cell

    def _printer(self, values: Values) -> Printer:
        measure = self.expression.measure
        if self.expression.is_roll or (self._is_percent and measure is Measure.PLAIN):
            measure = Measure.CHANCE
        found = printer(measure, self.styles(values))
        if self._lasting_styles:
            self._lasting_printer = found
        return found

    def _as_a_whole(self, values: Values) -> Cell:
        """A roll of numbers gives its mean."""
        styles = self.styles(values)
        answer = self.expression.answer(values)
        if isinstance(roll := answer.value, Roll) and roll.numeric:
            notes = retold(answer.caveats, self._setting.option.language)
            return number_cell(roll.mean(), Measure.SUMMARY, styles)._replace(notes=notes, roll=roll)
        return figure_of(self.expression, answer, styles, self._is_percent)
