"""Keeping account of a file: every line is counted, reported as skipped, or refused."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from exactdice.dice.outcomes import Outcome
from exactdice.errors import DiceError, UnclearError, counted, listed
from exactdice.render.model import one_line
from exactdice.verify.expected import Expected
from exactdice.verify.files.hints import SKIPPING, Hints
from exactdice.verify.files.rows import SUMMARY, FileRow, Splitter, uncommented
from exactdice.verify.sample import Sample

_SHOWN = 6  # skipped lines that the report quotes
_CLOSING = re.compile(r"\b(done|finished|completed?|elapsed|end of)\b", re.IGNORECASE)
_NO_VALUE = re.compile(r"or (more|less)|\b(null|none|nan|undefined)\b|^\s*#", re.IGNORECASE)


def most_of(counts: Mapping[str, int]) -> str:
    """As in "40 × d6, 12 × d8 and 3 others"."""
    ranked = Counter(counts).most_common()
    parts = [f"{count:,} × {one_line(name)[:40]}" for name, count in ranked[:_SHOWN]]
    if others := sum(count for _, count in ranked[_SHOWN:]):
        parts.append(counted(others, "other"))
    return listed(parts)


class Ledger:
    def __init__(self, expected: Expected, hints: Hints, decimal_comma: bool = False, unit: str = "line") -> None:
        self.expected, self.hints = expected, hints
        self.sample = Sample(expected, not hints.unordered, hints.enough)
        self.unit, self.decimal_comma = unit, decimal_comma
        self.skipped = 0
        self.passed_over: list[FileRow] = []  # the first few of those
        self.comments = self.blanks = 0
        self.elsewhere = 0  # rows that do not meet the conditions
        self.unreadable = Counter[str]()  # cells, by what they hold
        self.footer: FileRow | None = None  # a line of words after the data began; only more of those may follow it
        self.outcome = lru_cache(maxsize=100_000)(lambda text: expected.read(text, self.decimal_comma))

    def row(self, splitter: Splitter, number: int, line: str) -> FileRow | None:
        row = splitter.row(number, line)
        if row is None and uncommented(line) != line:
            self.comments += 1
        return row

    def _skip(self, row: FileRow) -> None:
        if not row.line:  # the keys of JSON are on no line
            return
        self.skipped += 1
        if len(self.passed_over) < 100:
            self.passed_over.append(row)

    def _unreadable(self, row: FileRow) -> DiceError:
        grouped = re.match(r"\W*([0-9]+)\s*(\+|or more)", row.text)
        advice = "mend it, or put # before it"
        if grouped:
            advice = f"write just {grouped[1]}, and check against min(..., {grouped[1]})"
        elif "null" in row.fields:
            advice = "it has null for a value, so fill that in or take the row out"
        choices = []
        if self.sample.ordered or self.hints.unordered:  # to skip a row of a tally would be to lose its outcome
            advice += ". --skip-unreadable skips and counts all such cells"
            choices.append(SKIPPING)
        return UnclearError(
            f'{self.unit} {row.line} ("{one_line(row.text.strip())[:60]}") cannot be read like the rest; {advice}',
            choices,
        )

    def _pass_over(self, row: FileRow, cell: str) -> None:
        if not self.hints.skip_unreadable:
            raise self._unreadable(row)
        self._count_unreadable(cell, 1)

    def _count_unreadable(self, cell: str, times: int) -> None:
        name = f'"{cell[:30]}"' if cell else "blank"
        self.unreadable[name if name in self.unreadable or len(self.unreadable) < 1000 else "more"] += times

    def _is_summary(self, row: FileRow) -> bool:
        """Whether a row starts with nothing but a word such as Total."""
        start = row.text
        if not row.words:
            start = next(filter(None, row.fields), row.text)
        before_digits = re.split("[0-9]", start, maxsplit=1)[0]
        words = " ".join(re.findall(r"\w+", before_digits))
        return bool(SUMMARY.fullmatch(words)) and self.outcome(words) is None

    def _not_data(self, row: FileRow, header: FileRow | None = None) -> None:
        """Pass over a repeated header, a rule, a total or closing words; refuse anything else."""
        if re.search(r"\w|\.\.", row.text) and not (header and row.text == header.text):
            wordy = re.match(r"\W*([0-9][0-9,.]* )?[^\W\d]{3}", row.text) and not _NO_VALUE.search(row.text)
            if not (wordy or self._is_summary(row)):
                raise self._unreadable(row)
            self.footer = self.footer or row
        self._skip(row)

    def _stranger(self, text: str) -> bool:
        """Among labels, a word that is not one of them is an outcome that cannot happen."""
        labelled = bool(self.expected.words) and not self.expected.yes_no
        return (
            labelled
            and bool(re.fullmatch(r"[^\W\d][\w -]{0,40}", text))
            and not (SUMMARY.fullmatch(text) or _CLOSING.search(text))
        )

    def _left_out(self) -> list[str]:
        """What was skipped, in words."""
        parts = [f'{self.unit} {row.line} ("{one_line(row.text.strip())[:40]}")' for row in self.passed_over[:_SHOWN]]
        if self.skipped > _SHOWN:
            parts.append(f"{self.skipped - _SHOWN:,} more")
        if self.unreadable:
            parts.append(f"{counted(self.unreadable.total(), 'cell')} that cannot be read ({most_of(self.unreadable)})")
        if self.blanks:
            parts.append(counted(self.blanks, "blank cell"))
        if self.comments == 1:
            parts.append("1 comment line")
        elif self.comments:
            parts.append(f"{self.comments:,} comment lines")
        return parts

    def _finish(self, how: str) -> list[str]:
        if self.decimal_comma:
            how += ", with decimal commas"
        told = [f"{how}."]
        if self.hints.where:
            wanted = f"rows where {listed(list(map(str, self.hints.where)))}"
            if not self.sample.rolls and self.elsewhere:
                raise DiceError(f"there are no {wanted}, among its {self.elsewhere:,}")
            told.append(f"Took the {wanted}, and left {counted(self.elsewhere, 'other')}.")
        if left_out := self._left_out():
            told.append(f"Skipped: {', '.join(left_out)}.")
        if any(re.search("[0-9]", cell) for cell in self.unreadable):
            told.append("If the cells with digits stand for certain faces, as Nat20 does, the rest are no fair sample.")
        if self.sample.settled and self.sample.impossible:
            told.append("Reading stopped early, since an impossible outcome settles it.")
        self.sample.how = told
        return told

    def _meaning(self, text: str) -> Outcome:
        """A word that is no outcome stands for itself, and so cannot happen."""
        outcome = self.outcome(text)
        if outcome is None:
            return text
        return outcome

    def _add(self, texts: list[str], lines: list[int]) -> None:
        self.sample.add_rolls(texts, self._meaning, lambda index: f"{self.unit} {lines[index]}")

    def _possible(self, text: str) -> bool:
        return (outcome := self.outcome(text)) is not None and self.expected.cell(outcome) is not None
