"""What every format of log is read into."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from exactdice.errors import Choice, DiceError, UnclearError, no_such
from exactdice.verify.files.blocks import TextBlock

# As in 4d6kh3: the number of dice, their sides, and their modifiers.
DICE = r"(?<![\w.])([0-9]{0,7})[dD]([0-9]{1,9}+|[fF%])((?:[a-zA-Z!]++(?:[<>]=?|=)?[0-9]*+|[<>]=?[0-9]++)*+)"
TOTAL = r"[-−]?[0-9]{1,15}+(?:\.[0-9]{1,20}+)?"
PLAYER = re.compile(r"player|who|sender|speaker|roller|author|user|character|name", re.IGNORECASE)

_MODIFIER = re.compile(r"[a-z!]+|[<>=]+[0-9]+")
# These choose among dice, count them or add more, and leave each face as it fell.
_HARMLESS = {"", "k", "kh", "kl", "d", "dh", "dl", "p", "ph", "pl"}
_HARMLESS |= {"cs", "cf", "f", "t", "s", "sa", "sd", "!", "e", "ie", "x", "xo"}


class Term(NamedTuple):
    """Like dice, rolled together. `faces` are as they fell, dropped ones too; none if the log does not show that."""

    text: str
    die: str
    faces: Sequence[int]
    total: str | None


class Entry(NamedTuple):
    """One roll. With no formula it is something else, such as chat; `problem` says why it could not be read."""

    place: str  # such as "line 7"
    formula: str = ""
    terms: Sequence[Term] = ()
    total: str | None = None
    player: str = ""
    columns: Mapping[str, str] = {}
    times: int = 1  # in a tally
    problem: str = ""

    def cell(self, column: str | int) -> str | None:
        """Besides its own columns, every log has a player and a formula."""
        if (heading := heading_of(self.columns, column)) is not None:
            return self.columns[heading]
        wanted = str(column).casefold()
        if wanted == "formula":
            return self.formula
        if PLAYER.fullmatch(wanted) and self.player:
            return self.player
        return None

    def lacks(self, column: str | int, is_to_group_by: bool = False) -> DiceError:
        names = [*self.columns, *["player"][: bool(self.player)], "formula"]
        if is_to_group_by:
            return UnclearError(no_such("column", column, names), [Choice(name, "by", name) for name in names])
        return DiceError(no_such("column", column, names))


class Log(NamedTuple):
    name: str
    dialect: str  # that its formulas are in
    entries: Iterator[Entry]


# Given the first block of a file and all of its blocks, a log if it is in this format.
Format = Callable[[TextBlock, Iterator[TextBlock]], Log | None]


def heading_of(headings: Iterable[str], column: str | int) -> str | None:
    """Of a column that is named in any letter case, or by its number from 1."""
    wanted = str(column).casefold()
    for place, heading in enumerate(headings, 1):
        if wanted in (heading.casefold(), str(place)):
            return heading
    return None


def die_named(sides: str | int) -> str:
    return "d" + {"f": "F", "%": "100"}.get(str(sides).lower(), str(sides).lstrip("0"))


def modifiers(text: str) -> list[str]:
    """Without their numbers. An explosion runs into the next modifier, as in `!kh3`, but `!!` and `!p` are others."""
    found = []
    for word in _MODIFIER.findall(text.lower()):
        if word[0] == "!" and word[1:2] not in ("!", "p"):
            found += ["!", word[1:]]
        elif word[0] not in "<>=":
            found.append(word)
    return found


def shows_faces(text: str, revealing: Collection[str]) -> bool:
    """Whether dice with these modifiers are listed as they fell, by a tool that shows the first face of `revealing`."""
    return all(word in _HARMLESS or word in revealing for word in modifiers(text))


def player_among(columns: Mapping[str, str]) -> str:
    return columns.get(_player_heading(tuple(columns)), "")


@lru_cache
def _player_heading(headings: tuple[str, ...]) -> str:
    """The one that says most plainly that it has the player."""
    for word in PLAYER.pattern.split("|"):
        for heading in headings:
            if re.fullmatch(rf"{word}(?:[ _.]?name)?", heading, re.IGNORECASE):
                return heading
    return ""
