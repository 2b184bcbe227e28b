"""The Cite screen: one figure in every style, and its markers in the style that is chosen."""

import re
from fractions import Fraction
from pathlib import Path

from exactdice.cite.figures import Figures
from exactdice.cite.markers import Marker
from exactdice.errors import DiceError
from exactdice.figures import STYLES, Style
from exactdice.notation.environment import STANDARD
from exactdice.project.settings import overridden
from exactdice.render.model import Cell, Formula, one_line
from exactdice.reports.cells import figure_of
from page import Data, markers, problems, rolls
from page.fields import style_of
from page.subjects import Subject

_FOR_NUMBERS = ("decimal", "fraction")


def cite(request: Data) -> Data:
    """A figure that has no expression comes as its exact `chance` or `number`, and has no markers."""
    if not request["roll"].strip():
        return _of_value(request)
    found: Data = {"names": [], "styles": [], "markers": [], "notes": []}
    try:
        _of_roll(request, found)
    except DiceError as error:
        found["problem"] = problems.problem(error, request["roll"])
    return found


def _in_styles(cell: Cell, request: Data) -> Data:
    """The `style` is the one asked for, if it suits this figure."""
    style = style_of(request | {"style": ""})
    if not isinstance(cell.value, int | Fraction) or isinstance(cell.value, bool):
        return {"style": "", "styles": [{"name": "", "text": cell.text}]}
    if cell.chance:
        texts = {name: style._replace(name=name).chance(cell.value) for name in STYLES}
    else:
        texts = {name: style._replace(name=name).number(cell.value) for name in _FOR_NUMBERS}
    name = request["style"] if request["style"] in texts else next(iter(texts))
    return {"style": name, "styles": [{"name": name, "text": text} for name, text in texts.items()]}


def _of_value(request: Data) -> Data:
    text = request["chance"] or request["number"]
    if not re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", text):
        raise DiceError("there is no figure to cite; type a roll")
    cell = Cell(text, Fraction(text), chance=bool(request["chance"]))
    return {"names": [], "markers": [], "notes": []} | _in_styles(cell, request)


def _of_roll(request: Data, found: Data) -> None:
    if rolls.is_program(request["roll"], {"dialect": ""}):
        raise DiceError("this is an AnyDice program. Paste it under Odds, and pick one of its figures")
    names = [rolls.slider(name, request["roll"], request | {"range": {}}) for name in rolls.unset(request["roll"])]
    values = {one["name"]: one["value"] for one in names}
    found["names"] = [{"name": name, "value": value} for name, value in values.items()]
    environment = overridden(STANDARD, values)
    expression, text = environment.compile(request["roll"]), one_line(Subject(request["roll"], values).text)
    found["notes"] = list(map(problems.note, expression.notes()))
    answer = expression.answer()
    if expression.is_roll and answer.roll.numeric:
        text = f"mean({text})"
        expression = environment.compile(text)
        answer = expression.answer()
    cell = figure_of(expression, answer, [Style()])
    found |= _in_styles(cell, request) | {"reading": expression.reading()}
    if values:
        found["styles"].append({"name": "formula", "text": ""})
    options = _options(found["style"], cell, request, values)
    if values and request["style"] == "formula":
        found["style"], options = "formula", {"style": "formula"}
    # What the manuscript will get, by the very way that it will get it.
    cited, notes = Figures(STANDARD, {}, set()).of(Marker(Path(), 1, "figure", text, options))
    assert isinstance(cited.result, Cell | Formula)
    for one in found["styles"]:
        if one["name"] == found["style"]:
            one["text"] = cited.result.text
    found["notes"] += [problems.note(note) for note in notes if note not in expression.notes()]
    written = {
        "Markdown": markers.markdown(text, options, cited.result.text),
        "LaTeX": markers.latex(text, options),
        "Typst": markers.typst(text, options),
    }
    if not written["LaTeX"]:
        found["notes"].append(problems.note("A LaTeX marker cannot hold a backslash, ^^ or an unmatched brace."))
    found["markers"] = [{"name": name, "text": marker} for name, marker in written.items() if marker]


def _options(name: str, cell: Cell, request: Data, values: dict[str, str]) -> dict[str, str]:
    """Only those that change something."""
    options, style = {}, style_of(request | {"style": ""})
    if name and (name != "percent" or not cell.chance):
        options["style"] = name
    if style.digits is not None and name not in ("", "fraction", "about"):
        options["digits"] = str(style.digits)
    if style.out_of and name == "count":
        options["out-of"] = str(style.out_of)
    if values:
        options["set"] = "; ".join(f"{name}={value}" for name, value in values.items())
    return options
