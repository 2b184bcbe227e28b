"""JSON and JSON Lines, as rows with a header."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from exactdice import limits
from exactdice.errors import Choice, DiceError, UnclearError, no_such
from exactdice.verify.files.blocks import TextBlock
from exactdice.verify.files.rows import FileRow, uncommented

_LARGEST = 20_000_000  # characters of nested JSON, which must be held whole
_SURVEYED = 200  # items whose keys make the columns, since the first may lack some
_NESTED = re.compile(r'\s*(?:\[\s*[\[{]|\{\s*")')


def _unwrapped(text: str) -> str:
    """Without comment lines, or the fence of a code block that it was copied from."""
    return re.sub(r"(?m)^(?:#|//|```).*", "", text)


def _loads(text: str, line: int) -> Any:
    try:
        return json.loads(text, parse_float=str, parse_int=str, parse_constant=str)
    except (json.JSONDecodeError, RecursionError) as error:
        raise DiceError(
            f"line {line + getattr(error, 'lineno', 1) - 1} is not valid JSON: {getattr(error, 'msg', 'too deep')}"
        ) from None


def _field(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):  # numbers are read as text too
        return f"[{', '.join(value)}]"
    if isinstance(value, list | dict):
        return ""
    return json.dumps(value)


def _flat(item: dict[str, Any]) -> dict[str, Any]:
    """With the keys of inner objects as outer.inner."""
    inner = {f"{key}.{name}": x for key, value in item.items() if isinstance(value, dict) for name, x in value.items()}
    return item | inner


def _table(items: Iterator[tuple[int, Any]]) -> Iterator[FileRow]:
    head = list(islice(items, _SURVEYED))
    keys = list({key: None for _, item in head if isinstance(item, dict) for key in _flat(item)})
    if keys:
        yield FileRow(0, "keys", keys)
    for number, item in chain(head, items):
        if isinstance(item, dict):
            item = list(map(_flat(item).get, keys))
        elif not isinstance(item, list):
            item = [item]
        fields = list(map(_field, item))
        yield FileRow(number, ", ".join(fields), fields)


def _key_of_rolls(inner: dict[str, Any], column: str | int | None) -> str:
    if column in inner:
        return str(column)
    if len(inner) == 1:
        return next(iter(inner))
    if column:
        raise DiceError(f"{no_such('key', column, inner)}; say which with --column")
    choices = [Choice(key, "column", key) for key in inner]
    raise UnclearError(f"the rolls could be under {' or '.join(inner)}; say which with --column", choices)


def rows_of(
    first: TextBlock, rest: Iterator[TextBlock], column: str | int | None
) -> tuple[Iterator[FileRow], str] | None:
    """The rows and what they are numbered by, or None if this is not JSON."""
    lines = [line for line in first.text[:200_000].split("\n", 20) if uncommented(line).strip()]
    if len(lines) > 1 and all(re.fullmatch(r'\s*\{\s*".*\}\s*', line) for line in lines[:2]):
        numbered = (entry for block in chain([first], rest) for entry in block.lines() if uncommented(entry[1]).strip())
        return _table((number, _loads(line, number)) for number, line in numbered), "line"
    if _NESTED.match(_unwrapped(first.text)):
        text = first.text
        for block in rest:
            text += block.text
            limits.allow(
                len(text),
                _LARGEST,
                "characters of nested JSON (JSON Lines and a plain list have no limit)",
                "this file",
            )
        data: Any = _loads(_unwrapped(text), 1)
    else:
        return None
    while isinstance(data, dict) and (
        inner := {key: value for key, value in data.items() if isinstance(value, list | dict)}
    ):
        key = _key_of_rolls(inner, column)
        data = inner[key]
        if isinstance(data, list) and not any(isinstance(item, list | dict) for item in data):
            data = [{key: item} for item in data]
    if isinstance(data, dict):
        data = [[key, value] for key, value in data.items()]
    return _table(enumerate(data, 1)), "item"
