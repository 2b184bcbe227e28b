"""What a file's first rows look like: which are data, which is the header, and what each column holds."""

import re
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from exactdice.dice.outcomes import Outcome, order
from exactdice.errors import Choice, DiceError, no_such
from exactdice.verify.expected import Expected
from exactdice.verify.files.rows import MISSING, FileRow, several
from exactdice.verify.numerals import Numeral, parse_number


class FileColumn(NamedTuple):
    place: int
    name: str
    outcomes: list[Outcome | None]
    numerals: list[Numeral | None]
    plausible: float  # the share of its values that the roll might well give

    def __str__(self) -> str:
        if self.name:
            return f'column {self.place + 1} ("{self.name}")'
        return f"column {self.place + 1}"

    def chosen_as(self, argument: str) -> Choice:
        return Choice(str(self), argument, self.place + 1)

    def named(self, pattern: str) -> bool:
        return bool(re.fullmatch(pattern, self.name, re.IGNORECASE))

    @property
    def wholes(self) -> list[int]:
        """Its values, if they could be counts."""
        values = [n.value for n in self.numerals if n and not n.percent and n.value.denominator == 1 and n.value >= 0]
        if len(values) < len(self.numerals):
            return []
        return list(map(int, values))

    @property
    def has_gaps(self) -> bool:
        """Whether some cell holds no number."""
        return None in self.numerals

    def without_gaps(self) -> "FileColumn":
        kept = [index for index, numeral in enumerate(self.numerals) if numeral]
        return self._replace(outcomes=[self.outcomes[i] for i in kept], numerals=[self.numerals[i] for i in kept])

    @property
    def counts_up(self) -> bool:
        values = self.wholes
        return len(values) > 1 and values == list(range(values[0], values[0] + len(values)))

    @property
    def distinct(self) -> bool:
        return None not in self.outcomes and len(set(self.outcomes)) == len(self.outcomes)

    @property
    def ascends(self) -> bool:
        return self.distinct and self.outcomes == sorted(self.outcomes, key=order)

    @property
    def total(self) -> Fraction:
        return sum((n.value for n in self.numerals if n), Fraction())

    @property
    def shares_out_of(self) -> int | None:
        """100 or 1, if its values are shares of that."""
        if not all(self.numerals):
            return None
        if all(n and n.percent for n in self.numerals) or self.named(".*(%|percent|pct|prozent).*"):
            return 100
        if self.wholes:
            return None
        return next((whole for whole in (1, 100) if abs(self.total / whole - 1) < 0.05), None)


class Survey:
    """`covers_file` says that these rows are all of the file. `named` are the columns that the user has named."""

    def __init__(
        self,
        rows: list[FileRow],
        expected: Expected,
        decimal_comma: bool,
        covers_file: bool,
        named: Sequence[str | int] = (),
    ) -> None:
        self.expected, self.covers_file, self.decimal_comma = expected, covers_file, decimal_comma
        self.rows, self.named = rows, named
        valued = self.is_value

        def shape(row: FileRow) -> object:
            return tuple(i for i, field in enumerate(row.fields) if valued(field)), len(row.words)

        filled = [row for row in rows if any(map(valued, row.fields))]
        if named and 2 * len(filled) < len(rows):
            filled = [row for row in rows if any(valued(field) or self.is_list(field) for field in row.fields)]
        if not filled:
            labels = ", ".join(dict.fromkeys(map(str, expected.words.values())))
            if labels:
                raise DiceError(f"no rolls were found in it. The outcomes are: {labels}.")
            if any(self.is_list(field) for row in rows for field in row.fields):
                raise DiceError("its cells hold several values; to take each as a roll, name them with --column")
            raise DiceError("no rolls were found in it.")
        self._filled = filled
        usual = Counter(map(shape, reversed(filled))).most_common(1)[0][0]  # the later on a tie, as titles come first
        self.data = [row for row in filled if shape(row) == usual]
        bare = [
            row
            for row in filled
            if not row.words and "=" not in row.text and all(map(valued, filter(None, row.fields)))
        ]
        self.bare: list[FileRow] = []  # the rows of nothing but values, if the data are such
        if self.data[0] in bare:
            self.bare = bare
        self.ragged = len({len(row.fields) for row in self.bare}) > 1 and len(self.data) < 0.9 * len(bare) + 1
        width = len(self.data[0].fields)
        self.header = self._header(rows, width)
        names = self.data[0].names or [""] * width
        if self.header:
            names = self.header.fields or self.header.words
        self.columns = [self._column(self.data, place, name) for place, name in enumerate(names)]
        self.valued = [column for column in self.columns[:width] if valued(self.data[0].fields[column.place])]

    def _header(self, rows: list[FileRow], width: int) -> FileRow | None:
        """The last row above the data that has a word for each of their columns."""
        above = [row for row in rows if row.line < self.data[0].line]
        if names := {str(name).casefold() for name in self.named if not str(name).isdigit()}:
            for row in above:
                if len(row.fields) >= width and names & set(map(str.casefold, row.fields)):
                    return row
        above = [row for row in above if not any(map(parse_number, row.fields))]
        heads = [row for row in above if len(row.fields) >= width or (not row.fields and len(row.words) == width)]
        heads = [row for row in heads if not self._lacks_its_values(row)]
        if not rows[0].line:  # the keys of JSON, above which no row of nulls can pass for a header
            heads = rows[:1]
        return next((row for row in reversed(heads) if re.search(r"[^\W\d]|[#%]", row.text)), None)

    def _lacks_its_values(self, row: FileRow) -> bool:
        """Whether a row has only gaps where the data have values, as `Ann,NaN` does. A header names some of them."""
        cells = row.fields or row.words
        places = [place for place, field in enumerate(self.data[0].fields) if self.is_value(field)]
        return all(not cells[place].strip("-–—?") or MISSING.fullmatch(cells[place]) for place in places)

    def _column(self, rows: list[FileRow], place: int, name: str) -> FileColumn:
        texts = [row.cell(place) for row in rows]
        outcomes = [self.expected.read(text, self.decimal_comma) for text in texts]
        numerals = [parse_number(text, self.decimal_comma) for text in texts]
        return FileColumn(place, name, outcomes, numerals, sum(map(self.expected.plausible, outcomes)) / len(texts))

    def tally_columns(self, key: FileColumn, amount: FileColumn) -> list[FileColumn]:
        """The columns over every row that has an outcome and an amount, whatever its other cells hold."""
        rows = self.data
        if not self.data[0].names:  # in free text a gap shifts the values after it
            rows = [row for row in self._filled if all(self.is_value(row.cell(c.place)) for c in (key, amount))]
        return [self._column(rows or self.data, column.place, column.name) for column in self.columns]

    def is_value(self, field: str) -> bool:
        return parse_number(field, self.decimal_comma) is not None or self.expected.read(field) is not None

    def is_list(self, field: str) -> bool:
        parts = several(field)
        return bool(parts) and all(map(self.is_value, parts))

    def holds_lists(self, column: FileColumn) -> bool:
        """One cell such as 3,5 may be a decimal, but not most of them, if no such roll can happen."""
        lists = [cell for row in self.rows if self.is_list(cell := row.cell(column.place))]
        lists = [cell for cell in lists if not self.expected.plausible(self.expected.read(cell, self.decimal_comma))]
        return 2 * len(lists) > len(self.rows) or not all(map(self.is_value, lists))

    def column(self, wanted: str | int) -> FileColumn:
        """By its heading, or its number from 1."""
        for column in self.columns:
            if str(wanted).casefold() == column.name.casefold():
                return column
        if re.fullmatch("[0-9]{1,9}", str(wanted)) and 1 <= int(wanted) <= len(self.columns):
            return self.columns[int(wanted) - 1]
        raise DiceError(no_such("column", wanted, [column.name or column.place + 1 for column in self.columns]))
