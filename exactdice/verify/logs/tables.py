"""Tables that name their dice: in a column of formulas, perhaps with breakdowns, or in their headings."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from exactdice.errors import Choice, UnclearError, listed
from exactdice.verify.files.blocks import TextBlock
from exactdice.verify.files.hints import Hints
from exactdice.verify.files.rows import SUMMARY, several
from exactdice.verify.logs.breakdown import bonus_in, terms_of
from exactdice.verify.logs.entry import DICE, TOTAL, Entry, Log, Term, player_among
from exactdice.verify.logs.records import Record, records
from exactdice.verify.logs.shapes import Plan, head, plan_of
from exactdice.verify.numerals import parse_whole


def table(first: TextBlock, source: Iterator[TextBlock], hints: Hints, die: str | None = None) -> Log | None:
    """`die` is what was rolled, if the table does not say."""
    rows = head(first)
    if not rows or not (plan := plan_of(rows, hints, bool(die))):
        return None
    columns = listed([f'column "{name}"' for name in (plan.breakdown, *plan.rolls) if name][:8])
    if plan.rivals and _are_no_faces(chain.from_iterable(_entries(Record(0, row), plan, die) for row in rows)):
        raise UnclearError(
            f"many values in {columns} are no faces of their dice, so they may be totals or counts; "
            "say where the rolls are with --column",
            [Choice(f'column "{name}"', "column", name) for name in rows[0]],
        )
    name = f"a table with its rolls in {columns}"
    if first.origin:
        name += f", on {first.origin}"
    return Log(name, "foundry", chain.from_iterable(_entries(record, plan, die) for record in records(source)))


def _are_no_faces(entries: Iterable[Entry]) -> bool:
    terms = [term for entry in entries for term in entry.terms if re.fullmatch("d[0-9]+", term.die)]
    impossible = [not 1 <= face <= int(term.die[1:]) for term in terms for face in term.faces]
    return 10 * sum(impossible) > len(impossible)


def _formula(cells: dict[str, str], plan: Plan) -> str:
    formula = cells.get(plan.formula, "")
    if formula.isdigit():
        formula = f"d{formula}"
    if bonus_in(formula) == 0 and (bonus := parse_whole(cells.get(plan.bonus, ""))):
        formula += f"{bonus:+}"
    return formula


def _entries(record: Record, plan: Plan, die: str | None) -> Iterator[Entry]:
    place, cells = f"line {record.line}", record.cells
    if cells is None:
        yield Entry(place, problem="it is not valid JSON")
        return
    formula = _formula(cells, plan)
    if (plan.formula and not re.search(DICE, formula)) or any(map(SUMMARY.fullmatch, cells.values())):
        yield Entry(place)
        return
    entry = Entry(place, formula, player=player_among(cells), columns=cells)
    if plan.breakdown:
        breakdown, _, total = cells.get(plan.breakdown, "").partition("=")
        totals = [total.strip(), *[cells.get(name, "") for name in plan.rolls if name not in plan.naturals]]
        stated = next((text for text in totals if re.fullmatch(TOTAL, text)), None)
        entry = entry._replace(terms=terms_of(formula, breakdown, stated), total=stated)
        yield _counted(entry, cells.get(plan.counts, "") if plan.counts else "1")
        return
    for name in plan.rolls:
        text, count = cells.get(name, ""), cells.get(plan.counts, "") if plan.counts else "1"
        if not text and len(plan.rolls) > 1:  # columns of several lengths
            continue
        if plan.faces:
            text, count = cells.get(plan.faces, ""), text
        named = re.search(DICE, name)
        own = entry._replace(formula=die or formula or (named[0] if named else ""), columns=cells | {"column": name})
        for part in several(text) or [text]:
            yield _counted(_showing(own, part, name in plan.naturals, bool(die)), count)


def _showing(entry: Entry, text: str, is_natural: bool, is_one_die: bool) -> Entry:
    """`is_one_die` says to take the whole formula for a die, with its outcomes as the faces."""
    value = parse_whole(text)
    if value is None:
        return entry._replace(problem=f'"{text[:40]}" is no roll')
    if is_one_die:
        return entry._replace(terms=[Term(entry.formula, entry.formula, [value], None)])
    total: str | None = str(value)
    if is_natural:
        bonus = bonus_in(entry.formula)
        total = None if bonus is None else str(value + bonus)
    return entry._replace(terms=terms_of(entry.formula, "", total), total=total)


def _counted(entry: Entry, count: str) -> Entry:
    times = parse_whole(count)
    if times is None or times < 0:
        return entry._replace(problem=f'"{count[:40]}" is no count')
    return entry._replace(times=times)
