"""Which columns of a table hold its formulas, breakdowns, rolls and counts."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from exactdice.errors import Choice, DiceError, UnclearError, no_such
from exactdice.verify.files.blocks import TextBlock
from exactdice.verify.files.hints import Hints
from exactdice.verify.files.layout import COUNTS
from exactdice.verify.files.rows import several
from exactdice.verify.logs.breakdown import terms_of
from exactdice.verify.logs.entry import DICE, heading_of
from exactdice.verify.logs.records import records
from exactdice.verify.numerals import parse_number

ONE_DIE = re.compile(r"1?[dD][0-9F%]+")

_SURVEYED = 500  # rows
_FORMULA = re.compile(
    rf"(?!.*[0-9] ?[(\[][0-9*~])(?:/r(?:oll)? )?[-+(){{}}\s0-9]*{DICE}(?:{DICE}|[-+*/(){{}},\s0-9]|k[hl]?|\[[^\]]*\])*+"
)
_BREAKDOWN = re.compile(r"(?=.*[0-9])(?=.*(?:[(\[,]|[0-9] ?\+|[0-9] - ))[-+*~!d()\[\]{},;\s0-9]+(?:= ?-?[0-9]+)?")

# Headings, as patterns.
_FORMULAS = r".*(formula|expr|notation).*"
_SIDES = r"sides|faces|(die[ _])?size"
_NATURALS = r"(.*[ ._])?(natural|nat|raw|face)([ _](roll|value))?"
_TOTALS = r"(.*[ ._])?(total|sum|rollshort)([ _](roll|value))?"
_RESULTS = r"(.*[ ._])?(result|outcome|value|rolls?|rolled)"
_BONUSES = r"mod|modifier|bonus"

Rows = list[dict[str, str]]


class Shape(NamedTuple):
    formula: str = ""
    place: int = 0  # of that column, from 1
    breakdown: str = ""
    formulas: Collection[str] = ()  # of the first rows


class Plan(NamedTuple):
    """Each is a column's heading, or blank."""

    formula: str
    breakdown: str
    rolls: Sequence[str]
    naturals: Collection[str]  # those of them that are without the bonus
    bonus: str  # that the formula leaves out
    counts: str
    faces: str  # of a tally with a column of counts for each die, which are then the `rolls`
    rivals: bool  # whether the rolls were a guess among several columns


def head(first: TextBlock) -> Rows:
    """The first rows of a file."""
    if not first.last:
        first = first._replace(last=True, text=first.text[: first.text.rfind("\n") + 1])
    return [cells for _, cells in islice(records(iter([first])), _SURVEYED) if cells]


def _headed(names: Sequence[str], pattern: str) -> list[str]:
    return [name for name in names if re.fullmatch(pattern, name, re.IGNORECASE)]


def _first(names: Sequence[str]) -> str:
    return next(iter(names), "")


def shape_of(rows: Rows) -> Shape:
    """Most cells of its column of formulas are formulas, leaving blank ones aside."""
    filled = Counter(name for row in rows for name, text in row.items() if text)
    alike = Counter(name for row in rows for name, text in row.items() if _FORMULA.fullmatch(text[:500]))
    candidates = [name for name, count in alike.most_common() if 2 * count > filled[name]]
    if not candidates or len(filled) < 2:
        return Shape()
    formula = _first(_headed(candidates, _FORMULAS) or candidates)
    rows = [row for row in rows if _FORMULA.fullmatch(row.get(formula, "")[:500])]
    return Shape(formula, list(rows[0]).index(formula) + 1, _breakdown(rows, formula), {row[formula] for row in rows})


def _breakdown(rows: Rows, formula: str) -> str:
    """The column that shows the most single dice, perhaps with the help of a total."""
    shown = Counter[str]()
    for row in rows:
        totals = [None, *[text for text in row.values() if text.isdigit()][:5]]
        for name, text in row.items():
            if name != formula and _BREAKDOWN.fullmatch(text[:500]):
                terms = chain.from_iterable(terms_of(row[formula], text.partition("=")[0], total) for total in totals)
                alone = terms_of(row[formula], text.partition("=")[0], None)
                shown[name] += any(len(term.faces) > 1 for term in terms) or any(term.faces for term in alone)
    return _first([name for name, count in shown.most_common(1) if count])


def _named(names: Sequence[str], wanted: str | int) -> str:
    found = heading_of(names, wanted)
    if not found:
        raise DiceError(no_such("column", wanted, names))
    return found


def _is_numeric(rows: Rows, name: str) -> bool:
    """And does not just count the rows, perhaps starting afresh for each die."""
    cells = [row[name] for row in rows if row.get(name)]
    numbers = [number.value for cell in cells if (number := parse_number(_first(several(cell)) or cell))]
    steps = sum(b - a == 1 for a, b in pairwise(numbers))
    return 2 * len(numbers) > len(cells) and steps <= 0.9 * max(len(numbers), 25)


def _counts(rows: Rows, numeric: list[str]) -> str:
    """In a tally no two rows are alike but for their counts."""
    for name in _headed(numeric, COUNTS):
        if len({tuple(text for key, text in row.items() if key != name) for row in rows}) == len(rows):
            return name
    return ""


def _guessed(numeric: list[str], has_breakdown: bool) -> list[str]:
    """The die itself before its total, unless a breakdown shows that."""
    patterns = [_NATURALS, _RESULTS, _TOTALS, ".*"]
    if has_breakdown:
        patterns = [_TOTALS, _RESULTS, "[0-9]+"]
    found = next(filter(None, (_headed(numeric, pattern) for pattern in patterns)), [])
    if len(found) == 1:
        return found
    if has_breakdown:
        return []
    if not found:
        raise DiceError("no column of numbers was found; say where the rolls are with --column")
    places = " or ".join(f'"{name}"' for name in found[:8])
    choices = [Choice(f'column "{name}"', "column", name) for name in found]
    raise UnclearError(
        f"the rolls could be in {places}; say which with --column, once for each",
        [*choices, Choice("all of these", "column", tuple(found))],
    )


def plan_of(rows: Rows, hints: Hints, die_is_given: bool) -> Plan | None:
    """None if the table does not say what was rolled."""
    names = list(dict.fromkeys(chain.from_iterable(rows)))
    formula = breakdown = ""
    if not die_is_given:
        shape = shape_of(rows)
        formula, breakdown = shape.formula or _first(_headed(names, _SIDES)), shape.breakdown
    numeric = [name for name in names if name not in (formula, breakdown) and _is_numeric(rows, name)]
    counts = _named(names, hints.count_column) if hints.count_column else _counts(rows, numeric)
    bonus = _first(_headed(numeric, _BONUSES))
    numeric = [name for name in numeric if name not in (counts, bonus)]
    by_heading = not formula and not die_is_given
    if hints.columns and hints.column != "all":
        rolls = [name for column in hints.columns if (name := _named(names, column)) != breakdown]
    elif by_heading:
        rolls = [name for name in numeric if re.search(DICE, name)]
    elif hints.columns:
        rolls = numeric
    else:
        rolls = _guessed(numeric, bool(breakdown))
    if by_heading and not (rolls and all(re.search(DICE, name) for name in rolls)):
        return None
    naturals = _headed(rolls, _NATURALS)
    if _headed(numeric, _TOTALS):
        naturals += _headed(rolls, _RESULTS)
    faces = ""
    if by_heading:
        faces = _first(_headed([name for name in names if name not in rolls], r"faces?|outcome|value|side|pips"))
    return Plan(formula, breakdown, rolls, naturals, bonus, counts, faces, not hints.columns and len(numeric) > 1)
