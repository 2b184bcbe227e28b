"""What the user says of a file."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from exactdice.errors import Choice, DiceError
from exactdice.verify.numerals import parse_number

KINDS = ("rolls", "tallies", "chances")

AS_ROLLS = Choice("each value is one roll", "kind", "rolls")
AS_TALLIES = Choice("it counts how often each outcome came up", "kind", "tallies")
AS_CHANCES = Choice("these are calculated chances", "kind", "chances")
SKIPPING = Choice("skip and count what cannot be read", "skip_unreadable", True)

Columns = str | int | Sequence[str | int] | None
Where = Mapping[Any, Any] | None


class Condition(NamedTuple):
    column: str | int
    holds: Callable[[str], bool]
    words: str

    def __str__(self) -> str:
        if str(self.column).isdigit():
            return f"column {self.column} is {self.words}"
        return f"{self.column} is {self.words}"


def _any_of(column: str | int, values: list[str]) -> Condition:
    """Whatever their letter case, or the way that a number is written."""
    wanted = set(map(_plain, values))
    return Condition(column, lru_cache(10_000)(lambda cell: _plain(cell) in wanted), " or ".join(values) or "blank")


def _plain(text: str) -> object:
    if numeral := parse_number(text):
        return numeral.value, numeral.percent
    return " ".join(text.casefold().split())


class Hints(NamedTuple):
    """A column is its heading or its number from 1; `columns` may also be just "all"."""

    kind: str | None = None
    columns: tuple[str | int, ...] = ()
    count_column: str | int | None = None
    rolls: int | None = None
    unordered: bool = False
    where: tuple[Condition, ...] = ()
    skip_unreadable: bool = False
    enough: int | None = None  # rolls, after which no more are read

    @property
    def column(self) -> str | int | None:
        return next(iter(self.columns), None)


def as_columns(given: Columns) -> tuple[str | int, ...]:
    if given is None:
        return ()
    if isinstance(given, str | int):
        return (given,)
    if "all" in given and len(given) > 1:
        raise DiceError("--column all takes every column, so it goes with no other")
    return tuple(given)


def where_from(texts: Sequence[str]) -> dict[str, list[str]]:
    """From each COLUMN=VALUE. A column that is named twice may hold either value."""
    found: dict[str, list[str]] = {}
    for text in texts:
        column, sign, value = (part.strip() for part in text.partition("="))
        if not (column and sign) or column[-1] in "!<>":
            raise DiceError(f'it takes COLUMN=VALUE, as in die=d6, not "{text}"')
        column = next((other for other in found if other.casefold() == column.casefold()), column)
        found.setdefault(column, []).append(value)
    return found


def conditions(where: Where) -> tuple[Condition, ...]:
    """From each column's value, or its list of values."""
    if not isinstance(where or {}, Mapping):
        raise DiceError(f'where is a mapping, such as {{"die": "d6"}}, not {type(where).__name__}')
    found = []
    for column, values in (where or {}).items():
        if not isinstance(values, list | tuple | set | range):
            values = [values]
        found.append(_any_of(column, list(map(str, values))))
    return tuple(found)
