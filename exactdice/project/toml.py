"""Reading a TOML file key by key, so that every fault is reported with its place."""

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from fractions import Fraction
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from exactdice.errors import DiceError, LimitError, SheetError, no_such
from exactdice.files.reading import as_typed, lies_within, read_text
from exactdice.render.model import one_line

T = TypeVar("T")

FORMAT = 1
_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", dict: "a table of keys", list: "a list"}


class Section:
    """One TOML table. `place` says where it is, and `line` where to start looking for its keys in `lines`."""

    def __init__(
        self, data: dict[str, Any], place: tuple[str, ...] = (), lines: Collection[str] = (), line: int = 0
    ) -> None:
        self.data, self.place, self.lines, self.line = data, place, list(lines), line

    def line_of(self, key: str, skip: int = 0) -> int | None:
        name = re.escape(key)
        ending = r"\]" if skip else r"[.\]]"  # [[table.figure]] is no further table
        pattern = re.compile(rf"""^\s*\[+(?:[\w-]+\.)*{name}{ending}|(?:^|[{{,])\s*["']?{name}["']?\s*[=.]""")
        with_key = (n for n in range(self.line, len(self.lines)) if key in self.lines[n])
        return next(islice((n for n in with_key if pattern.search(self.lines[n])), skip, None), None)

    def error(self, problem: str, key: str | None = None, detail: str = "") -> SheetError:
        place, number = [*self.place, detail], None
        if key and (line := self.line_of(key)) is not None:
            number = line + 1
            place.insert(1, f"line {number}")
        return SheetError(": ".join(filter(None, [", ".join(filter(None, place)), problem])), number)

    @contextmanager
    def blaming(self, key: str | None, detail: str = "") -> Iterator[None]:
        """Give any fault inside the block this place."""
        try:
            yield
        except SheetError:
            raise
        except DiceError as error:
            placed = self.error(str(error), key, detail)
            if isinstance(error, LimitError):
                raise LimitError(str(placed)) from None
            raise placed from None

    def only(self, keys: Collection[str]) -> "Section":
        for key in self.data:
            if key not in keys:
                raise self.error(no_such("key", key, keys), key)
        return self

    def get(self, key: str, kind: type[T]) -> T | None:
        value: Any = self.data.get(key)
        if kind is int and isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,9}\s*", value):
            value = int(value)
        if value is not None and type(value) is not kind:
            raise self.error(f"{key} must be {_KINDS[kind]}", key)
        return value

    def text(self, key: str) -> str:
        if type(value := self.data.get(key)) is int:
            return str(value)
        return one_line(self.get(key, str) or "")

    def path(self, name: str) -> Path:
        """A file that this one names. Someone else's sheet must not be able to read any other on this machine."""
        folder = Path(self.place[0]).parent
        if not lies_within(folder, name):
            raise DiceError(f'"{name}" lies outside the folder of this file; move it in')
        return folder / name

    def listed(self, key: str) -> list[Any]:
        """A list, for which its one item may stand alone."""
        value = self.data.get(key, [])
        return value if isinstance(value, list) else [value]

    def texts(self, key: str) -> list[str]:
        """Paragraphs: a list of texts, or one text with blank lines between them."""
        texts = self.listed(key)
        if not all(type(text) in (str, int) for text in texts):
            raise self.error(f"{key} must be text in quotes, or a list of such texts", key)
        return [one_line(part.strip()) for text in texts for part in re.split(r"\n\s*\n", str(text)) if part.strip()]

    def notation(self, key: str) -> str | None:
        """An expression. A bare number or truth value is one too."""
        if key not in self.data:
            return None
        return self.as_notation(self.data[key], key)

    def as_notation(self, value: Any, key: str) -> str:
        if isinstance(value, list) and value and not any(isinstance(item, list) for item in value):
            return ", ".join(self.as_notation(item, key) for item in value)
        if isinstance(value, bool | int | Fraction):
            return str(value).lower()
        if not isinstance(value, str):
            raise self.error(f'{key} must be a number, or an expression in quotes such as "2d6 + 1"', key)
        return value

    def section(self, key: str) -> "Section":
        return Section(self.get(key, dict) or {}, self.place, self.lines, self.line_of(key) or self.line)

    def sections(self, key: str) -> list["Section"]:
        """The entries of a `[[key]]` list, each placed by its number and title."""
        entries = self.listed(key)
        if not all(isinstance(entry, dict) for entry in entries):
            heading = "table.figure" if key == "figure" else key
            raise self.error(f"each {key} starts with the line [[{heading}]]", key)
        found = []
        for i, entry in enumerate(entries):
            name = f"{key} {i + 1}"
            if isinstance(title := entry.get("title"), str):
                name += f' ("{one_line(title)}")'
            place = (*self.place, name) if self.place else ()
            found.append(Section(entry, place, self.lines, (i < 100 and self.line_of(key, i)) or self.line))
        return found


def _exact(text: str) -> Fraction:
    if not re.fullmatch(r"[-+]?[0-9_.]+(?:[eE][-+]?[0-9]{1,2})?", text):
        raise ValueError(f"{text} is not a usable number")
    return Fraction(text)


def parse(text: str, name: str) -> Section:
    text = as_typed(text).rstrip("\x1a")
    # Web pages and word processors turn the spaces between keys and values into no-break ones.
    text = re.sub(r"(?m)^[^\"'#\n]+|\xa0+$", lambda found: found[0].replace("\xa0", " "), text)
    lines = text.split("\n")
    try:
        top = Section(tomllib.loads(text, parse_float=_exact), (name,), lines)
    except (ValueError, RecursionError) as error:
        found = re.search(r"at line (\d+)", str(error))
        line = lines[int(found[1]) - 1] if found else text.rstrip().rpartition("\n")[2]
        hint = 'text and expressions go in straight quotes, as in title = "Checks"'
        if "\\" in line:
            hint = "text with a backslash goes in single quotes"
        elif re.match(r"\s*\w+\s*\(", line):
            hint = 'the name of a rule goes in quotes too, as in "check(skill)" = "2d6 + skill"'
        problem = "it is nested too deeply" if isinstance(error, RecursionError) else error
        message = f"{name}: this is not valid TOML: {problem}\n  {one_line(line)[:100]}\n  ({hint})"
        raise SheetError(message, int(found[1]) if found else None) from None
    if (version := top.get("format", int)) not in (None, FORMAT):
        raise top.error(
            f"this file is in format {version}, and this exactdice reads format {FORMAT}; upgrade it", "format"
        )
    return top


def load(path: Path) -> Section:
    return parse(read_text(path)[0], str(path))
