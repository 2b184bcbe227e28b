"""The numbers and lists in a form, which arrive as text."""

import csv
import io

from exactdice.errors import DiceError
from exactdice.figures import Style
from page import Data


def whole(text: str, what: str, least: int = 1) -> int | None:
    """None if it is left blank."""
    text = text.strip()
    if not text:
        return None
    if not text.isdecimal() or len(text) > 15 or int(text) < least:
        raise DiceError(f'{what} must be a whole number, {least} or more, not "{text}"')
    return int(text)


def items(text: str) -> list[str]:
    """With commas between them, and quotes around any that has its own."""
    (row,) = csv.reader([" ".join(text.splitlines())], skipinitialspace=True)
    return [item.strip() for item in row if item.strip()]


def as_items(values: object) -> str:
    """What `items` reads as those values, or as that one."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(values if isinstance(values, tuple) else [values])
    return line.getvalue()


def style_of(request: Data) -> Style:
    digits = whole(request["digits"], "the number of digits", least=0)
    out_of = whole(request["outOf"], "the total to count out of")
    return Style(request["style"] or None, digits, out_of).checked()
