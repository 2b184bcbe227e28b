"""A sheet file as a form. What the form changes is written into the file, so the pages and the file always agree."""

import re
from collections.abc import Iterator, MutableMapping
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError

from exactdice.errors import DiceError, SheetError
from exactdice.project import toml
from exactdice.sheets import library
from page import Data

NAME = "sheet"  # of the file, in messages
HOUSE_RULE = "house-rule"  # the commented starter

_NUMBER = r"\s*[-+]?[0-9]+(?:[./][0-9]+)?\s*"
_RANGE = rf"{_NUMBER}(?:\.\.{_NUMBER}(?:by{_NUMBER})?)?"
_NUMBERS = rf"{_RANGE}(?:,{_RANGE})*"

Holder = MutableMapping[str, Any]


class _Place(NamedTuple):
    """Where the value of a parameter or an axis is written."""

    name: str
    label: str
    where: str
    holder: Holder
    key: str
    is_axis: bool = True

    @property
    def value(self) -> str:
        value = self.holder[self.key]
        return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def original(request: Data) -> str:
    if request["text"]:
        return str(request["text"])
    path = library.STARTER if request["sheet"] == HOUSE_RULE else library.builtin(request["sheet"])
    return path.read_text(encoding="utf-8")


def _parsed(text: str) -> tomlkit.TOMLDocument:
    lines = toml.parse(text, NAME).lines  # which explains any fault, and mends what a word processor does
    try:
        return tomlkit.parse("\n".join(lines))
    except TOMLKitError as error:
        raise SheetError(f"{NAME}: the form cannot edit this file: {error}") from None


def _tables(holder: Holder, key: str) -> list[Holder]:
    found = holder.get(key)
    return [one for one in (found if isinstance(found, list) else [found]) if isinstance(one, dict)]


def _places(top: Holder) -> Iterator[_Place]:
    for params in _tables(top, "params"):
        for name in params:
            yield _Place(name, _in_words(name), "", params, name, is_axis=False)
    yield from _axes(top, "axes", "")
    for table in _tables(top, "table"):
        where = str(table.get("title", ""))
        if "{{" in where:
            where = ""
        for part in (table, *_tables(table, "figure")):
            for key in ("each", "rows", "columns"):
                yield from _axes(part, key, where)


def _axes(part: Holder, key: str, where: str) -> Iterator[_Place]:
    """But for those whose values have `names`, since the two lists must change together."""
    for axes in _tables(part, key):
        for name, spec in axes.items():
            if not isinstance(spec, dict):
                yield _Place(name, _in_words(name), where, axes, name)
            elif "values" in spec and "names" not in spec:
                yield _Place(name, _in_words(name), where, spec, "values")


def _in_words(name: str) -> str:
    return name.upper() if len(name) == 2 else name.replace("_", " ").capitalize()


def _settings(top: Holder) -> dict[str, list[_Place]]:
    """Axes of one name and the same values are one setting. A second setting of a name has the key name.2."""
    alike: dict[tuple[str, str], list[_Place]] = {}
    bands = [name for table in _tables(top, "bands") for name in table]
    for place in _places(top):
        if place.value not in bands:
            alike.setdefault((place.name, place.value), []).append(place)
    found: dict[str, list[_Place]] = {}
    for (name, _), places in alike.items():
        earlier = sum(others[0].name == name for others in found.values())
        found[f"{name}.{earlier + 1}" if earlier else name] = places
    return found


def _fault(places: list[_Place], typed: str) -> str:
    """A field of numbers takes nothing else: under Dice, 2d6 would pass for a rolled number of dice."""
    first = places[0]
    if not typed.strip() or not re.fullmatch(_NUMBERS, first.value):
        return ""
    if re.fullmatch(_NUMBER, first.value) and not all(place.is_axis for place in places):
        return "" if re.fullmatch(_NUMBER, typed) else f"{first.label} takes one number, such as {first.value}."
    return "" if re.fullmatch(_NUMBERS, typed) else f"{first.label} takes numbers alone, such as {first.value}."


def edited(request: Data, is_strict: bool = False) -> str:
    """The file's text with the form's changes. A blank field changes nothing; nor does a faulty one, unless strict."""
    text = original(request)
    own = {key: request[key] for key in ("title", "size", "theme", "language") if request[key].strip()}
    if not own and not request["set"]:
        return text
    top = _parsed(text)
    for key, places in _settings(top).items():
        value = request["set"].get(key, "").strip()
        fault = _fault(places, value)
        if fault and is_strict:
            raise DiceError(f"{fault} For anything else, edit the card under Text.")
        if value and not fault:
            for place in places:
                place.holder[place.key] = value
    if "theme" in own and isinstance(top.get("theme"), dict):
        _tables(top, "theme")[0]["base"] = own.pop("theme")
    top.update(own)
    return tomlkit.dumps(top)


def form(request: Data) -> Data:
    """The fields, with the values that the file has before the form's changes; and the file after them."""
    top = _parsed(original(request))
    settings = []
    for key, places in _settings(top).items():
        where = "; ".join(dict.fromkeys(place.where for place in places if place.where))
        setting = {"key": key, "label": places[0].label, "where": where, "value": places[0].value}
        settings.append(setting | {"fault": _fault(places, request["set"].get(key, ""))})
    own = {key: str(top.get(key, "")) for key in ("title", "size", "language")}
    own["theme"] = str(top.get("theme", ""))
    for theme in _tables(top, "theme"):
        own["theme"] = str(theme.get("base", ""))
    return own | {"settings": settings, "text": edited(request)}
