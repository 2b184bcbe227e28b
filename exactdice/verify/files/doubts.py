"""Second thoughts on a file that has been read. Where a guess decides the verdict, the user is asked instead."""

import re
from collections.abc import Callable
from fractions import Fraction

from exactdice.dice.outcomes import Outcome
from exactdice.errors import UnclearError
from exactdice.figures import decimal, plain
from exactdice.verify.files.hints import AS_ROLLS, AS_TALLIES, Hints
from exactdice.verify.files.layout import FileLayout
from exactdice.verify.files.survey import FileColumn
from exactdice.verify.sample import Sample, Stranger

_FEWEST = 5  # rolls, for a value that matches their number or sum to be more than a coincidence
_HEADINGS = 3  # the most values above the rolls, such as their number and a seed
_OBSERVED = {"observed", "obs", "beobachtet"}


class Doubter:
    """`reread` gives the same file under other hints, or None if it cannot be read so."""

    def __init__(
        self, sample: Sample, hints: Hints, reread: Callable[[Hints], Sample | None], verdict: Callable[[Sample], str]
    ) -> None:
        self.sample, self.hints, self.reread, self.verdict = sample, hints, reread, verdict

    def about_counts(self, layout: FileLayout) -> None:
        assert layout.outcome and layout.amount
        for rival in layout.rivals:
            # What a gap stands for is not known, so neither is the verdict on that column.
            if rival.has_gaps or _headed_alike(layout.amount, rival) or self._counts_matter(layout.outcome, rival):
                raise _either("counts", "count_column", layout.amount, rival)

    def _counts_matter(self, key: FileColumn, rival: FileColumn) -> bool:
        """Whether taking the counts from `rival` is a fair reading, with another verdict."""
        hints = self.hints._replace(kind="tallies", columns=(key.place + 1,), count_column=rival.place + 1, rolls=None)
        if rival.shares_out_of:
            hints = hints._replace(rolls=self.sample.rolls)
        other = self.reread(hints)
        if other is None or _is_theory(other):
            return False
        return _is_theory(self.sample) or self.verdict(other) != self.verdict(self.sample)

    def about_column(self, layout: FileLayout) -> None:
        assert layout.outcome
        for rival in layout.rivals:
            other = self.reread(self.hints._replace(kind="rolls", columns=(rival.place + 1,)))
            if other is None or self.verdict(other) != self.verdict(self.sample):
                raise _either("rolls", "column", layout.outcome, rival)

    def about_rolls(self) -> None:
        """Whether what was taken for rolls, and failed, is something else."""
        if self.hints.kind == "rolls":
            return
        self._about_ends()
        sample = self.sample
        if sample.rolls == len(sample.expected.outcomes) and self.verdict(sample) == "mismatch":
            counts = self.reread(self.hints._replace(kind="tallies"))
            if counts and (2 * sample.impossible_rolls() > sample.rolls or self.verdict(counts) == "consistent"):
                raise UnclearError(
                    f"its {sample.rolls} values could be rolls, or the count of each outcome in order; "
                    "say which with --as rolls or --as tallies",
                    [AS_ROLLS, AS_TALLIES],
                )

    def _about_ends(self) -> None:
        """A heading or a summary with no word beside it looks like an impossible roll at one end."""
        sample, strangers = self.sample, self.sample.strangers
        rolls = sample.rolls - len(strangers)
        if not strangers or len(strangers) < sample.impossible_rolls() or rolls < _FEWEST:
            return
        opening = list(strangers)
        closing: list[Stranger] = []
        while opening and opening[-1].place == sample.rolls - len(closing) - 1:
            closing.insert(0, opening.pop())
        causes = [(stranger, self._summary(stranger.outcome, rolls)) for stranger in closing]
        if opening:
            causes.insert(0, self._heading(opening, sample.rolls - len(closing)))
        if all(cause for _, cause in causes):
            stranger, cause = causes[0]
            remedy = "remove it or put # before it"
            if len(opening) > 1:
                remedy = "remove the values above the rolls or put # before them"
            raise UnclearError(
                f"{stranger.where} has {_shown(stranger.outcome)}, which cannot be rolled but looks like "
                f"{cause}; {remedy}, or give --as rolls if it is a roll",
                [AS_ROLLS],
            )

    def _heading(self, opening: list[Stranger], values: int) -> tuple[Stranger, str | None]:
        """Which of these strangers shows that they all stand above the rolls, and how. `values` includes them."""
        first, depth = opening[0], opening[-1].place + 1
        if depth == 1 and first.outcome == 0:
            return first, "the heading of a column, as pandas writes it"
        # A seed can be any number, even one that can be rolled, so only the number of rolls gives the headings away.
        for stranger in opening:
            value = stranger.outcome
            for headings in range(depth, _HEADINGS + 1):
                unread = self.sample.settled and type(value) is int and value > values - headings
                if value == values - headings or unread:
                    return stranger, "the number of rolls"
        return first, None

    def _summary(self, value: Outcome, rolls: int) -> str | None:
        guesses: dict[Outcome, str] = {rolls: "the number of rolls"}
        counts = {x: count for x, count in self.sample.counts.items() if self.sample.expected.cell(x) is not None}
        if not all(isinstance(x, int | Fraction) for x in [value, *counts]):
            return guesses.get(value)
        total = sum(x * count for x, count in counts.items())
        average = Fraction(total, rolls)
        grouped = abs(value - 1000 * average) <= 1  # 7,012 is read as thousands
        if grouped or abs(value - average) <= Fraction(1, 20):
            return "the average of the rolls"
        guesses.setdefault(total, "the sum of the rolls")
        return guesses.get(value)


def _headed_alike(amount: FileColumn, rival: FileColumn) -> bool:
    """Whether the rival's heading claims it as well, as "Count after fix" does beside "Count"."""
    ours, theirs = (set(re.findall(r"[^\W\d_]+", column.name.casefold())) for column in (amount, rival))
    return bool(theirs & _OBSERVED) or (bool(ours) and ours <= theirs)


def _is_theory(sample: Sample) -> bool:
    """Whether every count is what the odds would make it."""
    expected = sample.expected
    wanted = zip(expected.outcomes, expected.chances, strict=True)
    return not sample.impossible and all(abs(sample.counts[x] - chance * sample.rolls) < 1 for x, chance in wanted)


def _either(what: str, argument: str, *columns: FileColumn) -> UnclearError:
    choices = [column.chosen_as(argument) for column in sorted(columns)]
    places = " or ".join(choice.label for choice in choices)
    return UnclearError(f"the {what} could be in {places}; say which with --{argument.replace('_', '-')}", choices)


def _shown(value: Outcome) -> str:
    if isinstance(value, Fraction):
        return decimal(value, 4).rstrip("0")
    return plain(value)
