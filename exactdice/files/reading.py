"""Reading text however it was saved."""

import codecs
import re
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from exactdice import limits
from exactdice.errors import DiceError
from exactdice.files import inputs

LARGEST = 20_000_000  # bytes, in a sheet file or manuscript

# Each codec keeps a byte-order mark as the character U+FEFF, so text encodes back to the very same bytes.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}


def marked_encoding(start: bytes) -> str | None:
    """The encoding that a file's first bytes give away: by a byte-order mark, or by the zeros of unmarked UTF-16."""
    for mark, encoding in _MARKS.items():
        if start.startswith(mark):
            return encoding
    even, odd = start[:400:2].count(0), start[1:400:2].count(0)
    if 8 * abs(odd - even) <= len(start[:400]):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def decoded(data: bytes) -> tuple[str, str]:
    """The text and its encoding. What is not Unicode is taken for Windows' Western code page."""
    marked = marked_encoding(data)
    for encoding in [marked] if marked else ["utf-8", "cp1252", "latin-1"]:
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            if "\0" not in text:
                return text, encoding
    raise DiceError("this is not a text file; save it as plain text in UTF-8")


def as_typed(text: str) -> str:
    """Text without what saving adds: no byte-order mark, and one line feed for a line end of any kind."""
    # A run of returns is tried from its start only; from each of them, a long run would take quadratic time.
    return re.sub(r"(?<!\r)\r+\n|\r", "\n", text.lstrip("\ufeff"))


def read_bytes(path: Path) -> bytes:
    inputs.note(path)
    try:
        with path.open("rb") as file:
            return _limited(file, str(path))
    except (OSError, ValueError) as error:
        raise DiceError(f"cannot read {path}: {reason(error)}") from None


def read_text(path: Path) -> tuple[str, str]:
    """A file's text, with any byte-order mark and its own line ends, and its encoding."""
    return _text_of(read_bytes(path), str(path))


def read_stream(file: BinaryIO, name: str) -> tuple[str, str]:
    return _text_of(_limited(file, name), name)


def _limited(file: BinaryIO, name: str) -> bytes:
    data = b""
    while chunk := file.read(LARGEST // 4):
        data += chunk
        limits.allow(len(data), LARGEST, "bytes in a file", f"reading {name}")
    return data


def _text_of(data: bytes, name: str) -> tuple[str, str]:
    try:
        return decoded(data)
    except DiceError as error:
        raise DiceError(f"{name}: {error}") from None


def reason(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()


def lies_within(folder: Path, name: str) -> bool:
    """Whether a name that is given from a folder stays inside it, once every link is followed."""
    try:
        return (folder / name).resolve().is_relative_to(folder.resolve())
    except (OSError, ValueError, RuntimeError):
        return False
