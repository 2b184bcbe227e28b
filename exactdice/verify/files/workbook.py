"""An .xlsx workbook as lines of text, a row to a line, so that it reads as its CSV would."""

import io
import statistics
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice, takewhile
from typing import Any, BinaryIO

from exactdice import limits
from exactdice.errors import Choice, DiceError, UnclearError, no_such
from exactdice.render.model import one_line
from exactdice.verify.files.blocks import TextBlock, from_lines
from exactdice.verify.numerals import parse_number

_LARGEST = 100_000_000  # bytes of what must be held whole: all but the worksheets' own rows
_DAMAGED = "this is an archive, but no .xlsx workbook that can be read ({}); save the rolls as CSV or .xlsx"

Heading = tuple[str, ...]


@contextmanager
def opened(file: BinaryIO, wanted: str | None) -> Iterator[Iterator[TextBlock]]:
    """`wanted` is a worksheet's name or number, or "all". It may be left out if only one has anything in it."""
    import openpyxl

    if not file.seekable():
        file = io.BytesIO(file.read())
    with warnings.catch_warnings(action="ignore"), _unless_damaged():  # it warns of styles that it passes over
        parts = zipfile.ZipFile(file).infolist()
        held = sum(part.file_size for part in parts if "worksheets/" not in part.filename)
        limits.allow(held, _LARGEST, "bytes of text and styles", "this workbook")
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        sheets = _chosen(book.worksheets, wanted)
        usual = statistics.mode(sheets.values())
        unlike = [sheet for sheet, heading in sheets.items() if 2 * len({*heading} & {*usual}) < len({*usual})]
        alike = [sheet for sheet in sheets if sheet not in unlike]
        origin = f"the worksheet {_titles(alike)}"
        if len(alike) > 1:
            origin = f"{len(alike)} worksheets, with their rows numbered as one"
        if unlike:
            origin += f"; not on {_titles(unlike)}, with other headings"
        lines = (line for sheet in alike for line in _lines(sheet, sheets[sheet], usual, sheet is alike[0]))
        yield (block._replace(origin=origin) for block in from_lines(lines))


@contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except DiceError:
        raise
    except Exception as error:  # openpyxl has no error of its own, and lets through those of zipfile and of XML
        raise DiceError(_DAMAGED.format(one_line(str(error))[:80])) from None


def _titles(sheets: list[Any]) -> str:
    titles = [f'"{one_line(sheet.title)}"' for sheet in sheets[:6]]
    if len(sheets) > 6:
        titles.append(f"{len(sheets) - 6} more")
    return " or ".join(titles)


def _heading(sheet: Any) -> Heading | None:
    """The fullest row of words above its figures, if any; or None if the sheet is empty."""
    rows = list(islice(filter(None, _rows(sheet)), 3))
    if not rows:
        return None
    above = takewhile(lambda cells: not any(map(parse_number, cells)), rows)
    return tuple(map(str.casefold, max(above, key=lambda cells: sum(map(bool, cells)), default=())))


def _has_figures(sheet: Any) -> bool:
    rows = list(islice(_rows(sheet), 20))
    return len(rows) == 20 or any(parse_number(cell) for cells in rows for cell in cells)


def _chosen(sheets: list[Any], wanted: str | None) -> dict[Any, Heading]:
    if wanted not in (None, "all"):
        named = {str(number): sheet for number, sheet in enumerate(sheets, 1)}
        named |= {sheet.title.casefold(): sheet for sheet in sheets}
        if str(wanted).casefold() not in named:
            raise DiceError(no_such("worksheet", wanted, [sheet.title for sheet in sheets]))
        sheets = [named[str(wanted).casefold()]]
    headings = {sheet: heading for sheet in sheets if (heading := _heading(sheet)) is not None}
    if not headings:
        raise DiceError("no rolls were found in it: it is empty, or holds formulas that were never worked out")
    if len(headings) > 1 and wanted is None:  # one of nothing but words is a page of notes
        headings = {sheet: heading for sheet, heading in headings.items() if _has_figures(sheet)} or headings
    if len(headings) > 1 and wanted is None:
        choices = [Choice(sheet.title, "worksheet", sheet.title) for sheet in headings]
        raise UnclearError(
            f"the rolls could be on the worksheet {_titles(list(headings))}; "
            "say which with --worksheet, or give --worksheet all",
            [*choices, Choice("every worksheet", "worksheet", "all")],
        )
    return headings


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    with _unless_damaged():
        for row in sheet.iter_rows(values_only=True):
            cells = list(map(_cell, row))
            while cells and not cells[-1]:
                cells.pop()
            yield cells


def _lines(sheet: Any, heading: Heading, usual: Heading, is_first: bool) -> Iterator[str]:
    """With the usual columns, matched by their headings. A workbook stores no blank cells at the end of a row."""
    width = 0
    for cells in _rows(sheet):
        if not is_first and tuple(map(str.casefold, cells)) == heading:
            cells = []
        elif usual and heading != usual:
            named = dict(zip(heading, cells, strict=False))
            cells = [named.get(name, "") for name in usual]
        width = max(width, len(cells))
        yield "\t".join(cells + [""] * (width - len(cells)))


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.15g}"
    text = one_line(str(value)).strip()
    if any(sign in text for sign in '"#/%'):  # so that it starts no comment
        return '"' + text.replace('"', '""') + '"'
    return text
