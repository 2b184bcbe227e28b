"""The numbers in a form, which arrive as text."""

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


def style_of(request: Data) -> Style:
    digits = whole(request["digits"], "the number of digits", least=0)
    out_of = whole(request["outOf"], "the total to count out of")
    return Style(request["style"] or None, digits, out_of).checked()
