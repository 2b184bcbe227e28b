"""Rolls from the chosen columns of a table, a whole block at a time where its rows are all alike."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, compress

from exactdice.errors import UnclearError
from exactdice.verify.files.blocks import TextBlock
from exactdice.verify.files.hints import AS_ROLLS
from exactdice.verify.files.layout import FileLayout
from exactdice.verify.files.ledger import Ledger
from exactdice.verify.files.rows import FileRow, several

_PIECE = 1 << 14  # characters
_BYTES = bytes(range(256))
_COMMENTS = ("\n#", " #", "\t#", "\n//", " //", "\t//")


def _fields(text: str, separator: str, width: int) -> list[str] | None:
    """Every field of some whole lines in turn, or None unless all rows are so wide."""
    if '"' in text:
        try:
            rows = list(csv.reader(text[:-1].split("\n"), delimiter=separator, skipinitialspace=True))
        except csv.Error:
            return None
        if set(map(len, rows)) != {width}:
            return None
        return list(chain.from_iterable(rows))
    row = f"{separator * (width - 1)}\n".encode()
    frame = text.encode().translate(None, _BYTES.translate(None, row))  # just the separators and line ends
    if frame != row * (len(frame) // width):
        return None
    return text[:-1].replace("\n", separator).split(separator)


def _columns(text: str, separator: str, width: int, places: Iterable[int]) -> dict[int, list[str]] | None:
    """A piece at a time, so that the fields that are not wanted never leave the processor's cache."""
    columns: dict[int, list[str]] = {place: [] for place in places}
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        if max(columns) >= width or (fields := _fields(text[start:end], separator, width)) is None:
            return None
        for place, cells in columns.items():
            cells += fields[place::width]
        start = end
    return columns


class CellReader(Ledger):
    def chosen(self, rows: Iterable[FileRow], layout: FileLayout) -> Iterator[FileRow]:
        """The rows that meet every condition, and those down to the header."""
        for row in rows:
            if layout.admits(row):
                yield row
            else:
                self.elsewhere += 1

    def cell_by_cell(self, rows: Iterable[FileRow], layout: FileLayout) -> Iterator[tuple[FileRow, str]]:
        """Each roll with its row. Where there are several columns, they may be of several lengths."""
        header = layout.header
        for row in rows:
            if header and (row.line <= header.line or row.text == header.text):
                if row.text != header.text:
                    self._skip(row)
            elif self._is_summary(row) and not self._is_summary(layout.first):
                self._skip(row)
            elif layout.first.names and len(row.fields) != len(layout.first.fields):  # a gap shifts free text
                self._pass_over(row, row.text)
            else:
                for column in layout.rolls:
                    cell = row.cell(column.place)
                    if texts := self._rolls_in(cell, layout):
                        yield from ((row, text) for text in texts)
                    elif not cell and len(layout.rolls) > 1:
                        self.blanks += 1
                    else:
                        self._pass_over(row, cell)

    def _rolls_in(self, cell: str, layout: FileLayout) -> Sequence[str]:
        if layout.lists and not self._possible(cell) and (parts := several(cell)):
            rolls = list(map(self.outcome, parts))
            if None not in rolls:
                if all(type(roll) is int for roll in rolls) and not all(map(self._possible, parts)):
                    self._unless_dice(cell, sum(rolls))  # type: ignore[arg-type]
                return parts
        if layout.lists and "." in cell and not self._possible(cell):  # as likely 5, 6 mistyped as a roll of 5.6
            return ()
        if self.outcome(cell) is not None or (self._stranger(cell) and not self.hints.skip_unreadable):
            return [cell]
        return ()

    def _unless_dice(self, cell: str, total: int) -> None:
        if self.expected.cell(total) is not None and self.hints.kind != "rolls":
            raise UnclearError(
                f'the cell "{cell[:40]}" looks like the single dice of one roll; verify one such die, or choose '
                "the column of totals, or give --as rolls if each value is a whole roll",
                [AS_ROLLS],
            )

    def all_at_once(self, block: TextBlock, separator: str | None, layout: FileLayout) -> bool:
        """Take a block from the middle of a table, if there is nothing in it that must be told by its line."""
        text, width = block.text, len(layout.first.fields)
        if not separator or block.line <= layout.first.line or block.last or self.footer or not text.endswith("\n"):
            return False
        if ("#" in text or "/" in text) and any(map(f"\n{text}".__contains__, _COMMENTS)):
            return False
        places = [column.place for column in layout.rolls]
        if not (found := _columns(text, separator, width, [*places, *dict(layout.conditions)])):
            return False
        rows = len(found[places[0]])
        for place, holds in layout.conditions:
            if len(wanted := set(filter(holds, distinct := set(found[place])))) < len(distinct):
                kept = list(map(wanted.__contains__, found[place]))
                found = {other: list(compress(cells, kept)) for other, cells in found.items()}
        columns = [found[place] for place in places]
        cells = columns[0] if len(columns) == 1 else list(chain.from_iterable(zip(*columns, strict=True)))
        if not self.sample.add_familiar(cells) and not self._add_cells(cells, layout):
            return False
        self.elsewhere += rows - len(columns[0])
        return True

    def _add_cells(self, cells: list[str], layout: FileLayout) -> bool:
        counts = Counter(cells)
        if all(map(self._possible, counts)):
            self._add(cells, [])
            return True
        rolls = {cell: self._rolls_in(cell.strip(), layout) for cell in counts}
        unread = [cell for cell in counts if not rolls[cell] and (cell.strip() or len(layout.rolls) == 1)]
        if (unread and not self.unreadable) or not all(map(self._possible, chain.from_iterable(rolls.values()))):
            return False
        for cell in counts:
            if cell in unread:
                self._count_unreadable(cell.strip(), counts[cell])
            elif not rolls[cell]:
                self.blanks += counts[cell]
        self._add(list(chain.from_iterable(map(rolls.__getitem__, cells))), [])
        return True
