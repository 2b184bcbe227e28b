"""A path to blocks of text, whether it names a text file, a workbook or Foundry's database."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from exactdice.errors import DiceError, UnclearError, unheeded
from exactdice.files import inputs
from exactdice.files.reading import reason
from exactdice.verify.files import leveldb, workbook
from exactdice.verify.files.blocks import TextBlock, blocks, from_lines


@contextmanager
def opened(path: str | os.PathLike[str], worksheet: str | None) -> Iterator[Iterator[TextBlock]]:
    """`-` is standard input. An error inside the block names the file."""
    name = "standard input" if path == "-" else path
    try:
        with ExitStack() as stack:
            yield _source(path, worksheet, stack)
    except OSError as error:
        raise DiceError(f"cannot read {path}: {reason(error)}") from None
    except UnclearError as error:
        raise UnclearError(f"{name}: {error}", error.choices) from None
    except DiceError as error:
        raise type(error)(f"{name}: {error}") from None


def _source(path: str | os.PathLike[str], worksheet: str | None, stack: ExitStack) -> Iterator[TextBlock]:
    file: io.BufferedReader[Any]
    if path == "-":
        if sys.stdin is None:
            raise DiceError("it is closed")
        inputs.note("/dev/stdin")
        file, size = io.BufferedReader(sys.stdin.buffer), 0
        stack.callback(file.detach)
    elif folder := leveldb.folder_of(Path(path)):
        return from_lines(leveldb.values(folder))
    else:
        inputs.note(path)
        file, size = stack.enter_context(open(path, "rb")), os.path.getsize(path)  # noqa: SIM115
    if file.peek(4).startswith(b"PK\x03\x04"):
        return stack.enter_context(workbook.opened(file, worksheet))
    if worksheet:
        unheeded("--worksheet", "the file is no workbook")
    return blocks(file, size)
