"""Deciding what a file's columns mean. Where it could be read in two ways, the user is asked."""

import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from exactdice.dice.outcomes import Number
from exactdice.errors import Choice, DiceError, UnclearError
from exactdice.verify.files.hints import AS_ROLLS, AS_TALLIES, Hints
from exactdice.verify.files.rows import FileRow
from exactdice.verify.files.survey import FileColumn, Survey
from exactdice.verify.statistics import FEWEST_ROLLS

# Headings, as patterns.
COUNTS = r"counts?|freq|frequency|observed|obs|tally|times|occurrences|n|anzahl|häufigkeit"
_COUNTS_OR_ROLLS = COUNTS + "|throws|rolls|hits"
_TOTALS = r"(.*\.)?(total|result|outcome|sum)"
_RESULTS = _TOTALS + "|value|roll|rolled"
_DICE = _RESULTS + r"|natural|nat|face|die|dice|rolls|[0-9]*d[0-9]+|.*(sim|observ|actual).*"
_INDEXES = r"|#|i|id|idx|index|no\.?|nr\.?|row|line|trial|run|step|iteration|unnamed: 0"
_THEORY = r".*(expect|theor|exact|predict|ideal|true|calc|erwart).*"


class FileLayout(NamedTuple):
    """`outcome` is None where every field is a roll. `amount` holds the counts, or shares of `amount.shares_out_of`."""

    outcome: FileColumn | None
    amount: FileColumn | None
    first: FileRow  # of the data
    header: FileRow | None
    rivals: Sequence[FileColumn] = ()  # where else the counts could be; or with no counts, the rolls
    more: Sequence[FileColumn] = ()  # that hold rolls too
    lists: bool = False  # whether a cell may hold several
    conditions: Sequence[tuple[int, Callable[[str], bool]]] = ()  # on the cells in these places

    @property
    def rolls(self) -> list[FileColumn]:
        return [column for column in (self.outcome, *self.more) if column]

    def admits(self, row: FileRow) -> bool:
        if not self.conditions or (self.header and row.line <= self.header.line):
            return True
        return all(holds(row.cell(place)) for place, holds in self.conditions)


def _listed(columns: Sequence[FileColumn]) -> str:
    return " or ".join(map(str, columns[:8]))


def narrowed(survey: Survey, hints: Hints) -> tuple[Survey, list[tuple[int, Callable[[str], bool]]]]:
    """The survey of just the rows that meet the conditions, if it has any, and the place that each one tests."""
    conditions = [(survey.column(each.column).place, each.holds) for each in hints.where]
    if not conditions:
        return survey, []
    chosen = FileLayout(None, None, survey.data[0], survey.header, conditions=conditions)
    if any(map(chosen.admits, survey.data)):
        rows = list(filter(chosen.admits, survey.rows))
        survey = Survey(rows, survey.expected, survey.decimal_comma, survey.covers_file, survey.named)
    survey.bare = []
    survey.valued = [column for column in survey.valued if column.place not in dict(conditions)] or survey.valued
    return survey, conditions


def layout_of(survey: Survey, hints: Hints, field: str) -> FileLayout:
    """`field` is the name of the field that the expression ends in, if any, which a heading may share."""
    told = hints.kind != "rolls" and bool(hints.kind or hints.count_column or hints.rolls)
    named = survey.valued if hints.where else []
    if hints.column != "all":
        named = list({column.place: column for column in map(survey.column, hints.columns)}.values())
    lists = not told and any(map(survey.holds_lists, named))
    if len(named) > 1 and told:
        raise DiceError("a tally has one column of outcomes, so give --column once")
    if len(named) > 1 or lists:
        return FileLayout(named[0], None, survey.data[0], survey.header, more=named[1:], lists=lists)
    if (hints.column == "all" and not named) or (hints.column is None and not told and _all_rolls(survey)):
        return FileLayout(None, None, (survey.bare or survey.data)[0], None)
    chosen = next(iter(named), None)
    if (told or (survey.covers_file and hints.kind is None)) and (tally := _tally_layout(survey, chosen, hints, told)):
        return tally
    if told or (not chosen and any(c.named(COUNTS) for c in survey.columns) and len(survey.valued) < 2):
        raise DiceError(
            "a tally needs a column of outcomes and a column of counts or percentages; "
            "name them with --column and --count-column"
        )
    if chosen:
        return FileLayout(chosen, None, survey.data[0], survey.header)
    rolls = _roll_column(survey, field, hints)
    return FileLayout(rolls, None, survey.data[0], survey.header, _other_rolls(survey, rolls, field))


def _tally_layout(survey: Survey, chosen: FileColumn | None, hints: Hints, told: bool) -> FileLayout | None:
    """None if the file is no tally. `told` says that an option has made it one."""
    key = _key(survey, chosen, hints, told)
    if not key:
        return None
    if hints.count_column:
        return FileLayout(key, survey.column(hints.count_column), survey.data[0], survey.header)
    amount = _amount(survey, key, hints, told)
    if amount and (told or _is_tally(survey, key, amount)):
        return FileLayout(key, amount, survey.data[0], survey.header, _other_counts(survey, key, amount))
    return None


def _all_rolls(survey: Survey) -> bool:
    """One column, one line, lines of any length, or a wide grid with nothing to tell its columns apart."""
    columns = survey.valued
    if not survey.bare or len(columns) == 1:
        return bool(survey.bare) and len(survey.columns) == 1
    if survey.header:
        return False
    if len(survey.bare) == 2 and len(columns) > 2 and not any(column.plausible == 1 for column in columns):
        raise DiceError("it looks like a tally laid out across the page; put each outcome and its count on a line")
    alike = all(column.plausible > 0.5 and not (column.counts_up and len(survey.data) > 3) for column in columns)
    if len(survey.bare) == 1:
        return alike or len(columns) > 2
    signs = [alike, survey.ragged, len(columns) >= 6]
    return signs.count(True) >= 2


def _key(survey: Survey, chosen: FileColumn | None, hints: Hints, told: bool) -> FileColumn | None:
    """The column most like a tally's outcomes: plausible and in order, not a mere index, and further left."""
    counted = hints.count_column and survey.column(hints.count_column)
    candidates = [chosen] if chosen else survey.valued
    keys = [c for c in candidates if (c.distinct or told) and c != counted and not c.shares_out_of]
    too_long = len(survey.data) > len(survey.expected.outcomes) + 2

    def likeness(column: FileColumn) -> tuple[bool, bool, float]:
        numbering = column.counts_up and bool(survey.header) and column.named(_INDEXES)
        return column.plausible >= 0.5 and column.ascends, not numbering, round(column.plausible, 1)

    key = max((c for c in keys if told or not (c.counts_up and too_long)), key=likeness, default=None)
    if key and key.plausible < 0.5 and not told:  # then only a plain table is taken for the tally of some other roll
        rolls_elsewhere = any(column.plausible > 0.5 for column in survey.valued)
        if rolls_elsewhere or (key.name and not survey.header):
            return None
    return key


def _beside(columns: list[FileColumn], key: FileColumn) -> list[FileColumn]:
    """The columns that may hold what was observed of each outcome, and not an index or what theory expects."""
    others = [c for c in columns if c != key and not (c.counts_up and c.place < key.place)]
    return [column for column in others if not column.named(_THEORY)] or others


def _shares(others: list[FileColumn]) -> list[FileColumn]:
    return [column for column in others if column.shares_out_of and column.total < 1.05 * column.shares_out_of]


def _derived(counts: Sequence[int], key: FileColumn) -> Iterator[Sequence[Number]]:
    """What a spreadsheet works out beside counts: their total, a running total, and each times its outcome."""
    yield [sum(counts)] * len(counts)
    yield list(accumulate(counts))
    if all(key.numerals):
        yield [outcome.value * count for outcome, count in zip(key.numerals, counts, strict=True) if outcome]


def _is_derived(column: FileColumn, key: FileColumn, sources: list[FileColumn]) -> bool:
    """Whether each figure that a column gives is worked out from another column of counts."""

    def agrees(values: Sequence[Number]) -> bool:
        return all(n.value == value for n, value in zip(column.numerals, values, strict=True) if n)

    return any(agrees(values) for source in sources if source != column for values in _derived(source.wholes, key))


def _counts(others: list[FileColumn], key: FileColumn) -> list[FileColumn]:
    counts = [column for column in others if column.wholes and not column.shares_out_of]
    return [column for column in counts if not _is_derived(column, key, counts)] or counts


def _restates(shares: FileColumn, whole: int, counts: list[int]) -> bool:
    """Whether each share that is given is its row's count, to the digits printed."""
    scale = Fraction(whole, sum(counts))
    pairs = zip(shares.numerals, counts, strict=True)
    return all(abs(n.value - count * scale) <= Fraction(1, 10 ** max(n.decimals, 0)) for n, count in pairs if n)


def _is_rival(column: FileColumn, key: FileColumn, sources: list[FileColumn], counts: list[int]) -> bool:
    """Whether a column, gaps aside, holds counts or shares of its own. `sources` are the full columns of counts."""
    given = column.without_gaps()
    if len(set(given.numerals)) <= 1 and given.total < FEWEST_ROLLS:  # a setting, such as the number of dice
        return False
    if given.shares_out_of:
        return bool(_shares([given])) and not _restates(column, given.shares_out_of, counts)
    return bool(given.wholes) and not _is_derived(column, key, sources)


def _other_counts(survey: Survey, key: FileColumn, amount: FileColumn) -> list[FileColumn]:
    if amount.shares_out_of:
        return []
    columns = survey.tally_columns(key, amount)
    key, amount = columns[key.place], columns[amount.place]
    if not sum(amount.wholes):
        return []
    others = _beside(columns, key)
    sources = [column for column in others if column.wholes and not column.shares_out_of]
    return [column for column in others if column != amount and _is_rival(column, key, sources, amount.wholes)]


def _other_rolls(survey: Survey, rolls: FileColumn, field: str) -> list[FileColumn]:
    """Other columns that are headed like rolls, and hold nothing that could not be one."""
    if field and rolls.named(re.escape(field)):
        return []
    others = [column for column in survey.valued if column.outcomes != rolls.outcomes and not column.counts_up]
    return [c for c in others if c.named(_DICE) and c.plausible == 1 and len(set(c.outcomes)) > 1]


def _amount(survey: Survey, key: FileColumn, hints: Hints, told: bool) -> FileColumn | None:
    """The column of counts, or failing that of shares."""
    others = _beside(survey.valued, key)
    counts, shares = _counts(others, key), _shares(others)
    if any(len(set(column.numerals)) > 1 for column in shares):
        counts = [column for column in counts if len(set(column.wholes)) > 1]
    found = [c for c in counts if c.named(_COUNTS_OR_ROLLS)] or counts
    if hints.kind == "chances" or not found:
        found = shares or [column for column in others if column.shares_out_of]
    if told and not found:
        found = others[:1]
    if len(found) > 1 and (told or all(column.plausible <= 0.5 for column in found)):
        raise UnclearError(
            f"the counts could be in {_listed(found)}; say which with --count-column",
            [column.chosen_as("count_column") for column in found],
        )
    return next(iter(found), None)


def _is_tally(survey: Survey, key: FileColumn, amount: FileColumn) -> bool:
    """Short files need care: 1,3 / 2,5 / 3,1 may be a tally or a numbered list of rolls."""
    if amount.shares_out_of or amount.named(COUNTS) or amount.plausible <= 0.5:
        return True
    if key.counts_up and (amount.named(_RESULTS) or (key.name and key.named(_INDEXES))):
        return False
    worded = any(word.lower() in ("of", "rolls", "times") for word in survey.data[0].words)
    gaps = key.ascends and not key.counts_up and len(survey.data) > 5
    # Rolls would spread over the outcomes, where counts bunch together.
    bunched = (
        len(survey.data) >= 15 and key.ascends and 2 * (max(amount.wholes) - min(amount.wholes)) < len(survey.data)
    )
    if key.plausible >= 0.8 and (
        worded or gaps or bunched or amount.plausible < 1 or (key.name and amount.named(_COUNTS_OR_ROLLS))
    ):
        return True
    if key.plausible >= 0.8 and (key.ascends or not survey.header):
        raise UnclearError(
            f"it could be a tally, with counts in {amount}, or a list of rolls; "
            "say which with --as tallies or --as rolls",
            [AS_TALLIES, AS_ROLLS],
        )
    return False


def _roll_column(survey: Survey, field: str, hints: Hints) -> FileColumn:
    rows = len(survey.data)
    varied = [
        c for c in survey.valued if not (c.counts_up and rows > 3 and not c.named(_RESULTS)) and not c.shares_out_of
    ]
    likely = [c for c in varied if c.plausible > 0.5 and (len(set(c.outcomes)) > 1 or rows < 10)] or varied
    first = survey.data[0]
    sums = [column for column in likely if f"= {first.fields[column.place]}" in first.text]  # as in 3 + 4 = 7
    if sums == survey.valued[-1:] and sums and not sums[0].name:
        likely = sums
    best = max((column.plausible for column in likely), default=0)
    for heading in (re.escape(field) or "(?!)", _TOTALS, _RESULTS):
        if len(named := [c for c in varied if c.named(heading)]) == 1:
            if named[0].plausible == 1 or best < 1 or (heading == re.escape(field) and named[0].plausible):
                return named[0]
            likely = [*named, *[column for column in likely if column not in named]]
            break
    if len(likely) > 1:
        choices = [column.chosen_as("column") for column in likely]
        raise UnclearError(
            f"the rolls could be in {_listed(likely)}; say which with --column, "
            "or give --column all if every value is a roll",
            [*choices, Choice("all of these", "column", tuple(column.place + 1 for column in likely))],
        )
    if not likely or (
        not best and rows <= len(survey.expected.outcomes) + 2 and survey.data[0].words and not hints.kind
    ):
        raise UnclearError(
            "no column holds this roll's outcomes; for a tally start each line with its outcome, "
            "and for rolls give --column",
            [column.chosen_as("column") for column in survey.valued],
        )
    return likely[0]
