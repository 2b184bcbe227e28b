"""Taking what is wanted from a log's entries, and keeping account of the rest."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from exactdice import limits
from exactdice.dialects.translation import FOR_TRANSLATIONS, translated
from exactdice.dice.roll import Roll
from exactdice.errors import DiceError, UnclearError, counted
from exactdice.verify.expected import Expected
from exactdice.verify.files.hints import SKIPPING, Hints
from exactdice.verify.files.ledger import most_of
from exactdice.verify.logs.entry import DICE, Entry, Log
from exactdice.verify.sample import Sample

_FORMULAS = 5000  # that are worked out, or named in a report
_STEPS = 300_000  # for each of those


def note(counts: Counter[str], name: str, times: int) -> None:
    counts[name if name in counts or len(counts) < _FORMULAS else "others"] += times


class Account:
    def __init__(self, log: Log, hints: Hints) -> None:
        self.log, self.hints = log, hints
        self.chat = self.unreadable = 0
        self.elsewhere = Counter[str]()  # by the value that --where does not want
        self.first_unreadable = ""
        self.hidden = Counter[str]()  # terms whose faces are not shown as they fell

    def rolls(self, wanted: Sequence[str | int] = ()) -> Iterator[Entry]:
        """Those that --where lets through. `wanted` are more columns that the log must have."""
        unseen, entry = [*wanted, *[condition.column for condition in self.hints.where]], None
        for found in self.log.entries:
            if not found.formula and not found.problem:
                self.chat += 1
                continue
            entry = found
            if unseen:
                unseen = [column for column in unseen if entry.cell(column) is None]
            if (entry.columns or entry.formula) and not self._admits(entry):
                continue
            if not entry.problem:
                yield entry
            elif self.hints.skip_unreadable:
                self.unreadable += 1
                self.first_unreadable = self.first_unreadable or entry.place
            else:
                raise UnclearError(
                    f"{entry.place} cannot be read: {entry.problem}; mend it, or give --skip-unreadable", [SKIPPING]
                )
        if entry and unseen:
            raise entry.lacks(unseen[0], is_to_group_by=unseen[0] in wanted)

    def _admits(self, entry: Entry) -> bool:
        for condition in self.hints.where:
            if not condition.holds(cell := entry.cell(condition.column) or ""):
                note(self.elsewhere, cell or "blank", entry.times)
                return False
        return True

    def left(self, what: str = "", others: Mapping[str, int] | None = None) -> list[str]:
        """In words. `others` are those that were read and not wanted."""
        parts = []
        if others:
            parts.append(f"{what} ({most_of(others)})")
        if self.hidden:
            parts.append(f"rolls that do not show each die as it fell ({most_of(self.hidden)})")
        if self.elsewhere:
            parts.append(f"rolls that --where leaves out ({most_of(self.elsewhere)})")
        if self.unreadable:
            parts.append(f"{self.unreadable:,} that cannot be read, the first at {self.first_unreadable}")
        if self.chat:
            parts.append(f"{counted(self.chat, 'line')} of chat, or of other things that show no dice")
        if not parts:
            return []
        return [f"Left: {'; '.join(parts)}."]


def single_die(expected: Expected) -> str | None:
    """The name of the die that a roll is, if it is just one."""
    if expected.yes_no or expected.open_above or len(set(expected.chances)) > 1:
        return None
    if expected.outcomes == list(range(1, len(expected.outcomes) + 1)):
        return f"d{len(expected.outcomes)}"
    return {(-1, 0, 1): "dF", (0, 1): "d{0,1}"}.get(tuple(expected.outcomes))


class SameOdds(dict[str, bool]):
    """Whether each formula of a log is the roll that is wanted, however either is spelled."""

    def __init__(self, roll: Roll, dialect: str) -> None:
        self.roll, self.dialect = roll, dialect

    def __missing__(self, formula: str) -> bool:
        if len(self) >= _FORMULAS:
            return False
        self[formula] = bool(re.search(DICE, formula)) and self._worked_out(formula) == self.roll
        return self[formula]

    def _worked_out(self, formula: str) -> Roll | None:
        """As its own tool reads it, or failing that as the notation does."""
        for dialect in (self.dialect, None):
            try:
                with limits.Budget(_STEPS):
                    text = translated(formula, dialect).notation if dialect else formula
                    return FOR_TRANSLATIONS.compile(text).answer().roll
            except DiceError:
                continue
        return None


def _faces_of(entry: Entry, die: str, hidden: Counter[str], others: Counter[str]) -> list[int]:
    """Those of one kind of die. The rest are noted as `hidden` or as `others`."""
    faces: list[int] = []
    for term in entry.terms:
        if not term.faces:
            note(hidden, term.text, entry.times)
        elif term.die != die:
            note(others, term.die, len(term.faces) * entry.times)
        else:
            faces += term.faces
    return faces


def _totals_of(entry: Entry, same: SameOdds, hidden: Counter[str], others: Counter[str]) -> list[str]:
    """That of the whole roll if it has the same odds, or else those of its terms that do. A roll with none is noted."""
    if entry.total is not None and same[entry.formula]:
        return [entry.total]
    totals = [term.total for term in entry.terms if term.total is not None and same[term.text]]
    if not totals:
        note(hidden if same[entry.formula] else others, entry.formula, entry.times)
    return totals


def sample_of(log: Log, expected: Expected, hints: Hints) -> Sample:
    """Every single die, if the roll is one; or else the total of each roll, or term of one, that has the same odds."""
    account, die, same = Account(log, hints), single_die(expected), SameOdds(expected.roll, log.dialect)
    sample = Sample(expected, not hints.unordered, hints.enough)
    meaning = lru_cache(maxsize=10_000)(expected.adopt)
    values: list[int | str] = []
    places: list[str] = []
    others, sources = Counter[str](), Counter[str]()
    for entry in account.rolls():
        taken: Sequence[int | str]
        if die:
            taken = _faces_of(entry, die, account.hidden, others)
            if any(term.die == die and len(term.faces) > 1 for term in entry.terms):
                sample.ordered = False  # some tools sort the dice of a roll
        else:
            taken = _totals_of(entry, same, account.hidden, others)
        if taken:
            note(sources, entry.formula, entry.times)
        if entry.times == 1:
            values += taken
            places += [entry.place] * len(taken)
        else:
            sample.ordered = False
            for value in taken:
                sample.add_count(meaning(value), entry.times, entry.place)
        if len(values) >= sample.wanted:
            sample.add_rolls(values, meaning, places.__getitem__)
            values, places = [], []
            if sample.settled:
                break
    sample.add_rolls(values, meaning, places.__getitem__)
    left = account.left("other dice" if die else "other rolls", others)
    if not sample.rolls:
        raise DiceError(" ".join([f"it is {log.name}, with no {die or 'roll that has these odds'} to take.", *left]))
    what = f"every single {die}, dropped ones too" if die else "the totals of this roll"
    sample.how = [f"Read {log.name}. Took {what}: {sample.rolls:,}, from {most_of(sources)}.", *left]
    return sample
