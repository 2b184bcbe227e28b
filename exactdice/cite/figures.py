"""Working out what a marker cites."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from exactdice.cite.markers import Cited, Marker, Result
from exactdice.cite.options import split
from exactdice.cite.sharing import Sharing
from exactdice.dice.scales import Label
from exactdice.errors import DiceError, no_such, unheeded
from exactdice.figures import Style
from exactdice.notation.environment import Environment, bare
from exactdice.notation.name_parser import Headed
from exactdice.project.settings import overridden, pairs, unread
from exactdice.render.model import Cell, Chart, Formula, Sheet
from exactdice.reports.cells import Remarks, check_style, figure_of
from exactdice.sheets import library
from exactdice.sheets.build import build, settable
from exactdice.sheets.charts import chart_of
from exactdice.sheets.making import grid

_SHARED = ("style", "digits", "out-of", "set")
OPTIONS = {
    "figure": _SHARED,
    "table": (*_SHARED, "rows", "columns", "title", "width"),
    "chart": (*_SHARED, "rows", "columns", "title", "width", "chart", "file"),
    "sheet": (*_SHARED, "table", "width"),
}
_MOST_FIGURES = 5000  # that are kept for markers that cite them again


def _pairs(marker: Marker, option: str) -> dict[str, str]:
    return pairs(filter(None, split(marker.options.get(option, ""), ";")), option)


def _labels_in(values: Iterable[Any]) -> frozenset[str]:
    found: set[str] = set()
    for value in values:
        if isinstance(value, Label):
            found.add(value)
        elif isinstance(value, str | Headed):
            found.update(quoted[1:-1] for quoted in re.findall(r"""["“][^"”]*["”]|'[^']*\'""", str(value)))
    return frozenset(found)


class Figures:
    """Figures under one project's rules. `settings` override those, and a marker's own `set` overrides both."""

    def __init__(self, project: Environment, settings: Mapping[str, Any], read: set[str]) -> None:
        self.read = read  # gathers the names that markers read
        self.project, self.settings, self.environment = project, settings, overridden(project, settings)
        self._project_labels = _labels_in([*project.definitions.values(), *self.environment.definitions.values()])
        self._cell = lru_cache(_MOST_FIGURES)(self._new_cell)
        self._sharing = Sharing(self.environment)

    def of(self, marker: Marker) -> tuple[Cited, list[str]]:
        """What a marker cites, and any notes on it."""
        for option in marker.options:
            if option not in OPTIONS[marker.kind]:
                raise DiceError(no_such("option", option, OPTIONS[marker.kind]))
        own, remarks = _pairs(marker, "set"), Remarks({}, set())
        result = self._worked_out(marker, own, remarks)
        self.read |= remarks.names
        for name in own:
            if bare(name) not in remarks.names:
                raise DiceError(f"set gives {name} a value, but nothing here reads it")
        return Cited(marker, result, self._labels(marker, result), self.project.language), list(remarks.notes)

    def _labels(self, marker: Marker, result: Result) -> frozenset[str]:
        """The words that a figure could come to under other values: its scale, and any label in the rules."""
        if isinstance(result, Cell) and isinstance(result.value, Label):
            return self._project_labels | frozenset(result.value.scale)
        return self._project_labels | _labels_in([marker.subject, *marker.options.values()])

    def _worked_out(self, marker: Marker, own: dict[str, str], remarks: Remarks) -> Result:
        environment = overridden(self.environment, own)
        if "width" in marker.options and marker.path.suffix.lower() not in (".tex", ".ltx"):
            unheeded(f"{marker.place}width", "it is for LaTeX")
        if marker.kind == "figure" and marker.options.get("style", "").lower() == "formula":
            return _formula(marker, environment, own, remarks)
        style = _style(marker, environment)
        if marker.kind == "figure":
            return self._figure(marker, own, style, remarks)
        if marker.kind in ("table", "chart"):
            top = grid(marker.subject, _pairs(marker, "rows"), _pairs(marker, "columns"), environment)
            made = build(top, environment, {}, style, remarks)
            (table,) = made.tables
            titled = table._replace(title=marker.options.get("title", ""))
            sheet = Sheet("", (titled,), theme=made.theme, language=made.language)
            if marker.kind == "chart":
                return _charted(sheet, marker)
        else:
            top = library.find(marker.subject, marker.path.parent)
            known = {*settable(top), *self.project.definitions}
            settings = {name: value for name, value in self.settings.items() if bare(name) in known} | own
            remarks.names.update(settable(top))
            sheet = _chosen(build(top, self.project, settings, style, remarks), marker.options.get("table"))
        check_style(style, sheet.cells(), marker.place)
        return sheet

    def _figure(self, marker: Marker, own: dict[str, str], style: Style, remarks: Remarks) -> Cell:
        cell, its_remarks = self._cell(marker.subject, tuple(own.items()), style)
        remarks.notes.update(its_remarks.notes)
        remarks.names.update(its_remarks.names)
        check_style(style, [cell], marker.place)
        return cell

    def _new_cell(self, subject: str, own: tuple[tuple[str, str], ...], style: Style) -> tuple[Cell, Remarks]:
        remarks = Remarks({}, set())
        expression = remarks.on(overridden(self.environment, dict(own)).compile(subject))
        answer = self._sharing.answer(subject, dict(own)) or expression.answer()
        cell = figure_of(expression, answer, [style], percent=style.name == "percent")
        if not cell.chance and style.name not in (None, "decimal", "fraction"):
            raise DiceError(f"the style {style.name} is for chances, and {subject} is not one; use decimal or fraction")
        remarks.notes.update(dict.fromkeys(cell.notes))
        return cell, remarks


def _charted(sheet: Sheet, marker: Marker) -> Sheet:
    """With the chart of its one table after that, and what the figures rest on as its notes."""
    (table,) = sheet.tables
    usual = "curves" if len(table.columns) > 1 and len(table.rows) > 1 else "bars"
    if len(cells := sheet.cells()) == 1 and cells[0].roll is not None:
        usual = "outcomes"
    kind = marker.options.get("chart", usual).lower()
    notes = [*table.marks(), *(table.notes if kind != "outcomes" else ())]
    return sheet._replace(blocks=(table, chart_of(table, kind, table.title, sheet.language)), notes=tuple(notes))


def _style(marker: Marker, environment: Environment) -> Style:
    numbers: dict[str, int] = {}
    for option in {"digits", "out-of"} & marker.options.keys():
        if type(value := environment.compile(marker.options[option]).answer().value) is not int:
            raise DiceError(f"{option} must be a whole number, not {marker.options[option]}")
        numbers[option] = value
    name = marker.options.get("style", "count" if "out-of" in numbers else None)
    return Style(
        name and name.strip().lower(), numbers.get("digits"), numbers.get("out-of"), environment.language
    ).checked()


def _formula(marker: Marker, environment: Environment, own: dict[str, str], remarks: Remarks) -> Formula:
    from exactdice.formulas.derive import closed_form  # sympy is slow to import

    found, read = closed_form(marker.subject, environment), environment.names_in(marker.subject)
    remarks.names.update(read, map(bare, own))
    remarks.notes.update(dict.fromkeys([*unread(own, read), *found.notes]))
    if found.holds:
        remarks.notes[f"this holds for {found.holds}"] = None
    for option in sorted({"digits", "out-of"} & marker.options.keys()):
        unheeded(marker.place + option, "a formula is exact")
    return Formula(marker.subject, found.text, found.latex, found.holds, environment.language)


def _chosen(sheet: Sheet, wanted: str | None) -> Sheet:
    """The whole sheet; or one table, by its title or number, with its chart and the assumptions it rests on."""
    if wanted is None:
        return sheet
    for number, table in enumerate(sheet.tables, 1):
        if wanted.casefold() in (str(number), table.title.casefold()):
            place = next(i for i, block in enumerate(sheet.blocks) if block is table)
            charts = [block for block in sheet.blocks[place + 1 : place + 2] if isinstance(block, Chart)]
            alone = Sheet("", (table, *charts), notes=tuple(sheet.assumed()))
            return alone._replace(theme=sheet.theme, language=sheet.language)
    raise DiceError(no_such("table", wanted, [table.title or number for number, table in enumerate(sheet.tables, 1)]))
