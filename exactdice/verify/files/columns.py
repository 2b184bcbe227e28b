"""Files with a column of outcomes, and perhaps another of counts or shares."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, islice

from exactdice.errors import Choice, DiceError, UnclearError, listed, unheeded
from exactdice.verify.chances import Claim, Claims
from exactdice.verify.files.blocks import TextBlock
from exactdice.verify.files.cells import CellReader
from exactdice.verify.files.hints import AS_CHANCES
from exactdice.verify.files.layout import FileLayout
from exactdice.verify.files.rows import MISSING, SEPARATORS, FileRow, Splitter
from exactdice.verify.files.survey import FileColumn
from exactdice.verify.numerals import parse_number, parse_whole
from exactdice.verify.sample import Sample

_ENDS = 50  # lines
_PRECISE = Fraction(1, 10**6)  # chances this exact that all agree were calculated, not rolled


def _is_complete(row: FileRow, layout: FileLayout) -> bool:
    """Whether a row reaches every column that is read."""
    if layout.first.names:  # free text has no columns, so there a value is known only by how many there are
        return len(row.fields) == len(layout.first.fields)
    return all(column.place < len(row.fields) for column in (layout.outcome, layout.amount) if column)


def _has_gap_at(row: FileRow, place: int, first: FileRow) -> bool:
    """Whether a row is like the first of the data, but for a gap. A title has blanks too, with nothing else alike."""
    if row.names or len(row.fields) != len(first.fields):
        return False
    if row.fields[place]:
        return bool(MISSING.fullmatch(row.fields[place]))
    pairs = zip(row.fields, first.fields, strict=True)
    return any(cell == usual or (parse_number(cell) and parse_number(usual)) for cell, usual in pairs if cell)


def _with_ends_apart(source: Iterable[TextBlock], layout: FileLayout) -> Iterator[TextBlock]:
    """Titles and totals are read line by line, which should not slow down the rest of their blocks."""
    for block in source:
        pieces = [block]
        if block.line <= layout.first.line:
            pieces = block.cut(layout.first.line - block.line + _ENDS)
        if block.last:
            pieces[-1:] = pieces[-1].cut(-_ENDS)
        yield from pieces


class ColumnReader(CellReader):
    columns: str | None = None  # how to tell where the figures were, if not by their columns

    def _data(self, rows: Iterable[FileRow], layout: FileLayout) -> Iterator[tuple[FileRow, str]]:
        """The rows of data, each with the text of its outcome."""
        assert layout.outcome
        place, first, header = layout.outcome.place, layout.first, layout.header
        for row in rows:
            complete = _is_complete(row, layout)
            text = row.fields[place] if complete else ""
            if row.line < first.line and not self._early_data(row, layout):
                if row != header:
                    self._skip(row)
            elif (layout.amount or row.text[:2] != first.text[:2] or not text) and self._ends_data(row, first):
                self._check_total(row, layout)
            elif self.outcome(text) is not None or (self._stranger(text) and not (header and row.text == header.text)):
                if self.footer:
                    raise self._unreadable(self.footer)
                yield row, text
            elif layout.amount and len(row.fields) + 1 == len(first.fields) and self._stranger("".join(row.words[:1])):
                yield row._replace(fields=[*row.fields[:place], row.words[0], *row.fields[place:]]), row.words[0]
            elif layout.amount and complete and not text:
                self._check_total(row, layout, labelled=False)
            elif complete and any(map(parse_number, row.fields)):
                raise self._unreadable(row)
            else:
                self._not_data(row, header)

    def _ends_data(self, row: FileRow, first: FileRow) -> bool:
        return not row.text[:1].isdigit() and self._is_summary(row) and not self._is_summary(first)

    def _early_data(self, row: FileRow, layout: FileLayout) -> bool:
        """Whether a row above the first regular one is data with a flaw, and no title."""
        assert layout.outcome
        if layout.header and row.line <= layout.header.line:
            return False
        if MISSING.fullmatch(row.text.strip()):
            return True
        if layout.header:
            return bool(row.fields and re.search(r"\w", row.text))
        if _has_gap_at(row, layout.outcome.place, layout.first):
            return True
        if row.words and row.words[:1] == layout.first.words[:1] and row.fields:
            return True
        if layout.amount and self._lacks_only_its_outcome(row, layout):
            return True
        place, alike = layout.outcome.place, not row.words or row.text.lstrip()[:1].isdigit() or len(row.fields) > 1
        return alike and len(row.fields) > place and self._possible(row.fields[place])

    def _lacks_only_its_outcome(self, row: FileRow, layout: FileLayout) -> bool:
        """As `n/a,53222` does. A real word in that place may be a title's."""
        assert layout.outcome and layout.amount
        if row.names or row.words or len(row.fields) != len(layout.first.fields):
            return False
        word = re.match(r"(?!n[ao]ne?$|null$)[^\W\d]{3}", row.fields[layout.outcome.place], re.IGNORECASE)
        return not word and parse_number(row.fields[layout.amount.place], self.decimal_comma) is not None

    def _check_passed_over(self, layout: FileLayout) -> None:
        """Refuse a line that was taken for words, if its one figure could be the count of an outcome with no row."""
        listed = self.sample.counts
        absent = sum(p for x, p in zip(self.expected.outcomes, self.expected.chances, strict=True) if x not in listed)
        lacking = self.sample.rolls * absent / max(1 - absent, 1e-9)
        for row in self.passed_over:
            figures = [n.value for field in row.fields if (n := parse_number(field, self.decimal_comma))]
            alike = 0 < len(figures) < len(layout.first.fields) and len(row.words) <= len(layout.first.words) + 2
            if (
                alike
                and not self._is_summary(row)
                and figures[0] != self.sample.rolls
                and 1 <= figures[0] <= 4 * lacking
            ):
                raise self._unreadable(row)

    def _check_total(self, row: FileRow, layout: FileLayout, labelled: bool = True) -> None:
        if not any(row.fields) and not row.words:
            raise self._unreadable(row)
        stated = [n.value for field in row.fields if (n := parse_number(field, self.decimal_comma)) and not n.percent]
        counted = (
            layout.amount and not layout.amount.shares_out_of and not re.match(r"\W*(mean|av)", row.text, re.IGNORECASE)
        )
        if counted and stated and self.sample.rolls not in stated:
            if not labelled:
                raise self._no_outcome(row)
            raise DiceError(
                f"{self.unit} {row.line} gives a total of {stated[0]}, "
                f"but the counts above it add up to {self.sample.rolls}; is a row missing?"
            )
        self._skip(row)
        self.footer = self.footer or row

    def _no_outcome(self, row: FileRow) -> DiceError:
        message = f"{self.unit} {row.line} has a count but no outcome; fill that in, or put # before it"
        if self.sample.rolls:
            message += f". It is no total, since the counts above it add up to {self.sample.rolls}"
        return DiceError(message)

    def by_column(self, rows: Iterable[FileRow], layout: FileLayout, form: str) -> Sample | Claims:
        if layout.outcome is None:  # JSON lists within a list
            self._rolls(self._every_field(row for row in rows if row.line))  # the keys are no item
            self._finish(f"Read {self.sample.rolls:,} rolls, taking every value as one")
            return self.sample
        if layout.amount:
            if self.hints.skip_unreadable:
                unheeded("--skip-unreadable", "a tally cannot do without any of its rows")
            self.sample.ordered = False
            data = self._data(self.chosen(rows, layout), layout)
            if layout.amount.shares_out_of or self.hints.kind == "chances":
                return self._shares(data, layout)
            return self._tally(data, layout, form)
        self._rolls(self._in_columns(rows, layout))
        self.decimal_comma &= not layout.lists
        self._finish(f"Read {self.sample.rolls:,} rolls from {listed(list(map(str, layout.rolls)))}, {form}")
        return self.sample

    def _every_field(self, rows: Iterable[FileRow]) -> Iterator[tuple[FileRow, str]]:
        for row in rows:
            for text in row.fields:
                if self.outcome(text) is None and (text == "null" or not self._stranger(text)):
                    self._pass_over(row, text)
                else:
                    yield row, text

    def _in_columns(self, rows: Iterable[FileRow], layout: FileLayout) -> Iterator[tuple[FileRow, str]]:
        if layout.more or layout.lists or self.hints.skip_unreadable:
            return self.cell_by_cell(self.chosen(rows, layout), layout)
        return self._data(self.chosen(rows, layout), layout)

    def _rolls(self, data: Iterator[tuple[FileRow, str]]) -> None:
        while not self.sample.settled and (
            batch := [(text, row.line) for row, text in islice(data, self.sample.wanted)]
        ):
            self._add([text for text, _ in batch], [line for _, line in batch])

    def by_blocks(
        self, source: Iterable[TextBlock], splitter: Splitter, layout: FileLayout, origin: str
    ) -> Sample | Claims:
        """Lines of text, not yet split into rows."""

        def rows(block: TextBlock) -> Iterator[FileRow]:
            return filter(None, (self.row(splitter, *entry) for entry in block.lines()))

        form = "picked out of the text"
        if origin:
            form = f"on {origin}"
        elif splitter.separator:
            form = f"separated by {SEPARATORS[splitter.separator]}"
        if layout.amount:
            return self.by_column(chain.from_iterable(map(rows, source)), layout, form)
        for block in _with_ends_apart(source, layout):
            if not self.all_at_once(block, splitter.separator, layout):
                self._rolls(self._in_columns(rows(block), layout))
            if self.sample.settled:
                break
        return self.by_column((), layout, form)

    def _tally(self, data: Iterable[tuple[FileRow, str]], layout: FileLayout, form: str) -> Sample:
        assert layout.amount
        for row, text in data:
            count = parse_whole(row.fields[layout.amount.place], self.decimal_comma)
            if count is None or count < 0:
                raise self._unreadable(row)
            self.sample.add_count(self._meaning(text), count, f"{self.unit} {row.line}")
        self._check_passed_over(layout)
        if self.hints.rolls not in (None, self.sample.rolls):
            raise DiceError(f"--rolls says {self.hints.rolls}, but the counts add up to {self.sample.rolls}")
        columns = self.columns or f"outcomes in {layout.outcome} and counts in {layout.amount}"
        self._finish(f"Read a tally of {self.sample.rolls:,} rolls: {columns}, {form}")
        return self.sample

    def _claims(self, data: Iterable[tuple[FileRow, str]], amount: FileColumn) -> list[Claim]:
        """Each row's share as a chance, with as much slack as its rounding leaves."""
        scale = amount.shares_out_of
        if not scale:
            scale = 100 if amount.total > 1.05 else 1
        found = []
        for row, text in data:
            share = parse_number(row.fields[amount.place], self.decimal_comma)
            if not share or share.value < 0:
                raise self._unreadable(row)
            found.append((row, text, share))
        # Trailing zeros are often left off, so a short figure such as 25 is as exact as its neighbours' digits allow.
        most_digits = max(len(str(int(share.value * 10 ** max(share.decimals, 0)))) for _, _, share in found)
        most_decimals = max(share.decimals for _, _, share in found)
        claims = []
        for row, text, share in found:
            slack = Fraction()
            if share.decimals >= 0:  # a fraction is exact
                implied = min(most_decimals, most_digits - len(str(int(share.value))))
                slack = Fraction(1, 2 * scale * 10 ** max(share.decimals, implied))
            claims.append(Claim(self._meaning(text), share.value / scale, slack, row.fields[amount.place], row.line))
        return claims

    def _count_behind(self, claim: Claim, rolls: int) -> int:
        """Of the counts that round to the share printed, the one kindest to the simulator."""
        if rolls * claim.slack <= 0.5:
            return round(rolls * claim.chance)
        wanted = self.expected.roll.probability(claim.outcome)
        nearest = min(max(wanted, claim.chance - claim.slack), claim.chance + claim.slack)
        return round(rolls * nearest)

    def _shares(self, data: Iterable[tuple[FileRow, str]], layout: FileLayout) -> Sample | Claims:
        assert layout.amount
        claims = self._claims(data, layout.amount)
        columns = self.columns or f"outcomes in {layout.outcome} and their shares in {layout.amount}"
        if rolls := self.hints.rolls:
            for claim in claims:
                self.sample.add_count(claim.outcome, self._count_behind(claim, rolls), f"{self.unit} {claim.line}")
            if abs(self.sample.rolls - rolls) > sum(max(Fraction(1), 2 * rolls * claim.slack) for claim in claims):
                raise DiceError(f"the shares account for {self.sample.rolls} rolls, not {rolls}; is a row missing?")
            self._finish(f"Read shares of {rolls:,} rolls: {columns}")
            return self.sample
        table = Claims(claims, self._finish(f"Read a table of chances, not rolls: {columns}"))
        calculated = max(claim.slack for claim in claims) < _PRECISE and not table.wrong(self.expected.roll)
        if self.hints.kind == "chances" or calculated:
            return table
        raise UnclearError(
            "it gives shares but not the number of rolls, which the test needs; give that with --rolls N, "
            "or use --as chances if these are calculated probabilities",
            [Choice("the number of rolls", "total"), AS_CHANCES],
        )
