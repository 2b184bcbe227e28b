"""The table on the Odds screen as a sheet file, to go on with as a card."""

from fractions import Fraction
from math import ceil

import tomlkit

from exactdice.dice.comparison import targets_of
from exactdice.errors import DiceError
from exactdice.figures import plain
from exactdice.project.toml import FORMAT
from exactdice.render.model import one_line
from exactdice.reports.odds import Odds
from exactdice.reports.records import RecordOdds
from page import Data, reports, rolls
from page.fields import style_of
from page.rolls import Names
from page.subjects import Subject

_MOST_ROWS = 20
_LONGEST_TITLE = 40


def start_card(request: Data) -> Data:
    """An AnyDice program has no sheet file, and goes on a card as it is."""
    texts = [text for text in request["roll"] if text.strip()]
    if not texts:
        raise DiceError("there is no roll to make a card of")
    if programs := [text for text in texts if rolls.is_program(text, request)]:
        return {"program": programs[0]}
    typed = [rolls.read(text, request) for text in texts]
    names = Names(typed, request)
    subjects = [Subject(one.notation, names.values) for one in typed]
    if names.rows or names.columns:
        tables = [_grid(subject, names, is_titled=len(subjects) > 1) for subject in subjects]
    else:
        tables = _listings([reports.odds_of(one, names) for one in typed], subjects)
    title = one_line(" against ".join(subject.text for subject in subjects))
    if len(title) > _LONGEST_TITLE:
        title = "Odds"
    style = style_of(request)
    top = {"format": FORMAT, "title": title, "size": "index", "style": style.name, "digits": style.digits}
    top |= {"out_of": style.out_of, "params": names.values or None, "table": tables}
    return {"text": tomlkit.dumps({key: value for key, value in top.items() if value is not None})}


def _axis(name: str, **keys: object) -> tomlkit.items.InlineTable:
    """On one line, as people write it."""
    spec, axes = tomlkit.inline_table(), tomlkit.inline_table()
    spec.update(keys)
    axes[name] = spec
    return axes


def _grid(subject: Subject, names: Names, is_titled: bool) -> Data:
    table: Data = {"title": subject.text} if is_titled else {}
    for key, axes in (("rows", names.rows), ("columns", names.columns)):
        for name, values in axes.items():
            table[key] = _axis(name, values=values)
    return table | {"cell": subject.text, "shade": True}


def _listings(odds: list[Odds], subjects: list[Subject]) -> list[Data]:
    """One table of all the tests, one of all the rolls of numbers, and one for each other roll or field."""
    tables, single, numeric = [], [], []
    name = "outcome"
    while any(name in subject.text.lower() for subject in subjects):
        name += "_"
    for one, subject in zip(odds, subjects, strict=True):
        if isinstance(one, RecordOdds):
            for field in one.fields:
                part = Subject(subject.followed_by(f".{field.name}"), subject.values)
                tables.append({"title": field.name} | _by_outcome(name, part))
        elif one.test or not one.expression.is_roll:
            single.append({"title": subject.text, "cell": subject.text})
        elif one.roll.numeric:
            numeric.append((one, subject))
        else:
            tables.append(_by_outcome(name, subject))
    if numeric:
        tables.insert(0, _by_target(name, numeric))
    if single:
        tables.insert(0, {"figure": single})
    return tables


def _by_outcome(name: str, subject: Subject) -> Data:
    figure = {"title": "Chance", "cell": subject.followed_by(f" == {name}")}
    return {"rows": _axis(name, outcomes=subject.text, title="Outcome"), "shade": True, "figure": [figure]}


def _by_target(name: str, numeric: list[tuple[Odds, Subject]]) -> Data:
    """If the outcomes are too many for a card, evenly spaced ones from where the rolls mostly fall."""
    targets = targets_of([odds.roll for odds, _ in numeric], Fraction(1, 1000))
    if len(targets) > _MOST_ROWS:
        ends = [odds.roll.quantile(share) for odds, _ in numeric for share in (Fraction(1, 200), Fraction(199, 200))]
        targets = [target for target in targets if min(ends) <= target <= max(ends)]
    step = ceil(len(targets) / _MOST_ROWS)
    values = ", ".join(map(plain, targets[::step]))
    if (
        len(targets) > 2
        and all(type(target) is int for target in targets)
        and targets[-1] - targets[0] == len(targets) - 1
    ):
        values = f"{targets[0]}..{targets[-1]}" + (f" by {step}" if step > 1 else "")
    table: Data = {"rows": _axis(name, values=values, title="Outcome"), "shade": True}
    figures = [{"title": subject.text, "cell": subject.followed_by(f" >= {name}")} for _, subject in numeric]
    if len(numeric) > 1:
        return {"title": "Chance of the outcome or more"} | table | {"figure": figures}
    figures[0]["title"] = "At least"
    if step == 1:
        figures.insert(0, {"title": "Chance", "cell": numeric[0][1].followed_by(f" == {name}")})
    return table | {"figure": figures}
