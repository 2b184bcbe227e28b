"""The expression behind each figure of a report, so that it can be cited."""

import re
from collections.abc import Sequence

from exactdice.dice.outcomes import Outcome
from exactdice.figures import plain
from exactdice.notation.environment import STANDARD
from exactdice.notation.parser import parse
from exactdice.notation.syntax import Declared, Given, Let
from exactdice.render.model import Table
from exactdice.reports.listing import Span
from page import Data
from page.blocks import Subjects


class Subject:
    """A roll in the notation, with the values of the names that it reads."""

    def __init__(self, notation: str, values: dict[str, str]) -> None:
        node = parse(notation, STANDARD.functions, values)
        self.text, self.values = node.source.body.strip(), values
        # A condition cannot stand in an operand, so a test goes on the value inside it.
        self._before, self._core, self._after = "", self.text, ""
        while isinstance(node, Let | Declared):
            node = node.body
        if isinstance(node, Given):
            before, after = notation[: node.value.start], notation[node.value.end :]
            self._before, self._core, self._after = before, node.value.text, after

    def followed_by(self, ending: str) -> str:
        """Such as " >= 8" or ".damage"."""
        core = self._core
        if not re.fullmatch(r"[\w!%.]+(\([^()]*\))?[\w.]*", core):
            core = f"({core})"
        return self._before + core + ending + self._after

    def cited(self, roll: str, **more: str) -> Data:
        return {"roll": roll, "value": self.values | more}


def written(outcome: Outcome) -> str:
    if not isinstance(outcome, str):
        return plain(outcome)
    quote = "'" if '"' in outcome else '"'
    return quote + outcome + quote


def of_listing(table: Table, listing: Sequence[Span], subject: Subject) -> Subjects:
    """The chance of a range has none, and is cited by its value."""
    found = {}
    for y, span in enumerate(listing):
        if isinstance(span.first, tuple):
            continue
        first, last = written(span.first), written(span.last)
        tests = {"At least": f" >= {first}", "At most": f" <= {last}"}
        if span.first is None:
            tests["Chance"] = tests["Exactly"] = tests["At most"]
        elif span.last is None:
            tests["Chance"] = tests["Exactly"] = tests["At least"]
        elif not span.is_range:
            tests["Chance"] = tests["Exactly"] = f" == {first}"
        for x, heading in enumerate(table.headings()):
            if heading in tests and table.rows[y].cells[x].text:
                found[y, x] = subject.cited(subject.followed_by(tests[heading]))
    return found


def of_grid(table: Table, subject: Subject, rows: Data | None, columns: Data | None) -> Subjects:
    """`rows` and `columns` are the sliders that are its axes. A roll of labels has a column for each label."""
    found = {}
    for y, row in enumerate(table.rows):
        for x, cell in enumerate(row.cells):
            values, roll = {}, subject.text
            if rows:
                values[rows["name"]] = rows["stops"][y]
            if columns:
                values[columns["name"]] = columns["stops"][x]
            elif len(row.cells) > 1:
                roll = subject.followed_by(f" == {written(table.headings()[x])}")
            if cell.roll is not None:
                roll = f"mean({roll})"
            if cell.value is not None:
                found[y, x] = subject.cited(roll, **values)
    return found


def of_comparison(table: Table, subjects: dict[str, Subject], are_numbers: bool) -> Subjects:
    """`subjects` are by the names that the report has for the rolls. A head to head is cited by its values."""
    found = {}
    for y, row in enumerate(table.rows):
        for x, heading in enumerate(table.headings()):
            label = row.labels[0]
            if table.stub == ("Target",) and are_numbers:
                found[y, x] = subjects[heading].cited(subjects[heading].followed_by(f" >= {label}"))
            elif table.stub == ("Test",):
                found[y, x] = subjects[label].cited(subjects[label].text)
            elif table.stub == ("Roll",) and heading in ("Mean", "Median"):
                found[y, x] = subjects[label].cited(f"{heading.lower()}({subjects[label].text})")
    return found
