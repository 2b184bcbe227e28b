"""What is typed in the boxes, as expressions: macros are translated, and names that are unset get values."""

import re
from contextlib import suppress
from typing import NamedTuple

from exactdice.dialects.translation import FOR_TRANSLATIONS, TOOLS, translated
from exactdice.errors import DiceError
from exactdice.notation.environment import STANDARD, Environment, looks_like_a_program
from exactdice.notation.linking import counted_dice
from exactdice.project.settings import overridden
from exactdice.sheets.making import read_axes
from page import Data, problems
from page.fields import whole

_MACRO = re.compile(r"^\s*[/!][a-z]|\[\[|[@?&]\{|@[a-z]", re.IGNORECASE)

# A first value and range, by what a name is likely to stand for.
_GUESSES = {
    r"ac|dc|tn|target\w*|difficulty": ("10", "5..20"),
    r"s|sides|die": ("6", "4, 6, 8, 10, 12, 20"),
    r".*(bonus|mod|modifier|stat|skill)|b|str|dex|con|int|wis|cha": ("2", "-2..6"),
    r".*": ("3", "1..8"),
}


class WhichTool(DiceError):
    """A macro that the tools read differently. `tools` has those that give each notation."""

    def __init__(self, readings: list["Typed"]) -> None:
        super().__init__("the tools read this macro differently. Which is it for?")
        self.tools: dict[str, list[str]] = {}
        for typed in readings:
            self.tools.setdefault(typed.notation, []).append(typed.dialect)


class Typed(NamedTuple):
    """`dialect` is that of a macro, and `filled` are its attributes and queries that have a value to paste in."""

    notation: str
    dialect: str = ""
    notes: tuple[str, ...] = ()
    filled: frozenset[str] = frozenset()

    @property
    def environment(self) -> Environment:
        return FOR_TRANSLATIONS if self.dialect else STANDARD


def is_program(text: str, request: Data) -> bool:
    if request["dialect"]:
        return bool(request["dialect"] == "anydice")
    if not looks_like_a_program(text) and not re.match(r"\s*output\b", text, re.IGNORECASE):
        return False
    try:
        return "output" in STANDARD.names_in(text)  # `output [explode d6]` is also a name with a label
    except DiceError:
        return True


def read(text: str, request: Data) -> Typed:
    if request["dialect"] in TOOLS:
        return _translated(text, request["dialect"], request)
    if request["dialect"] or not _MACRO.search(text):
        return Typed(text)
    readings = []
    for dialect in TOOLS:
        with suppress(DiceError):
            readings.append(_translated(text, dialect, request))
    if len({typed.notation for typed in readings}) <= 1:
        return next(iter(readings), Typed(text))
    for typed in readings:
        if typed.dialect == request["tool"]:
            return typed
    raise WhichTool(readings)


def _translated(text: str, dialect: str, request: Data) -> Typed:
    values = {name: value for name, value in request["fill"].items() if value.strip()}
    found = translated(text, dialect, values, all_open=True, pick=whole(request["pick"], "which roll"))
    return Typed(found.notation, dialect, found.notes, found.names.difference(unset(found.notation)))


def unset(notation: str) -> list[str]:
    """In the order written. One such as nd6 or d2O is a slip, and is left for the notation to explain."""
    found = STANDARD.names_in(notation)
    names = [name for name in found if name not in STANDARD.functions and not _is_slip(name)]
    return sorted(names, key=lambda name: found[name].start)


def _is_slip(name: str) -> bool:
    return bool(counted_dice(name) or re.match(r"d[0-9]", name))


def _guess(name: str, notation: str) -> tuple[str, str]:
    """A first value and range: from the die that the name is held against, or else from the name."""
    against = rf"\s*[<>]=?\s*\(?{re.escape(name)}\b"
    if re.search(rf"\b1?d(?:100|%){against}", notation, re.IGNORECASE):
        return "50", "5..95 by 5"
    if found := re.search(rf"d([4-9]|1[0-9])!*cs{against}", notation, re.IGNORECASE):
        return str(int(found[1]) * 4 // 5), f"2..{found[1]}"
    return next(guess for pattern, guess in _GUESSES.items() if re.fullmatch(pattern, name))


def slider(name: str, notation: str, request: Data) -> Data:
    """The `stops` are the values in its `range`, which is also what it has as an axis."""
    value, values = _guess(name, notation)
    value, values = request["value"].get(name, "").strip() or value, request["range"].get(name, "").strip() or values
    found = {"name": name, "value": value, "range": values}
    try:
        (axis,) = read_axes({name: found["range"]}, STANDARD)
    except DiceError as error:
        return found | {"stops": [], "problem": problems.reworded(str(error))}
    return found | {"stops": [entry.label for entry in axis.entries]}


class Names:
    """The names that some rolls leave unset: those with `values`, and those that are the `rows` and `columns`."""

    def __init__(self, rolls: list[Typed], request: Data) -> None:
        names = {name: typed.notation for typed in rolls for name in unset(typed.notation)}
        self.sliders = [slider(name, notation, request) for name, notation in names.items()]
        self.values: dict[str, str] = {}
        self.rows: dict[str, str] = {}
        self.columns: dict[str, str] = {}
        for one in self.sliders:
            if one["name"] == request["rows"]:
                self.rows[one["name"]] = one["range"]
            elif one["name"] == request["columns"]:
                self.columns[one["name"]] = one["range"]
            else:
                self.values[one["name"]] = one["value"]

    def environment(self, typed: Typed) -> Environment:
        return overridden(typed.environment, self.values)

    def read_by(self, typed: Typed) -> dict[str, str]:
        return {name: self.values[name] for name in unset(typed.notation) if name in self.values}
