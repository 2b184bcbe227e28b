"""Testing every kind of die in a log, in one report."""

import os
import re
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import chain
from typing import Any, NamedTuple

from exactdice import limits
from exactdice.errors import Choice, DiceError, UnclearError, counted, listed
from exactdice.figures import decimal
from exactdice.files import inputs
from exactdice.notation.environment import evaluate
from exactdice.render.model import Cell, Chart, Row, Table, one_line
from exactdice.verify.expected import Expected
from exactdice.verify.files.hints import Columns, Hints, Where, as_columns, conditions
from exactdice.verify.files.opening import opened
from exactdice.verify.judge import check_shares, false_alarms, judge
from exactdice.verify.logs import tables
from exactdice.verify.logs.entry import Log
from exactdice.verify.logs.formats import log_in
from exactdice.verify.logs.taking import Account, note
from exactdice.verify.sample import Sample
from exactdice.verify.statistics import LEVEL
from exactdice.verify.verdict import Verdict

_GROUPS = 1000  # of one column
_SIDES = re.compile(r"d(?:[2-9]|[1-9][0-9]{1,3}|F|\{0,1\})")
_CHARTED = 12  # mismatches

Key = tuple[str, str | None]  # a die, and whose it is; None for all together


class _Test(NamedTuple):
    die: str
    group: str | None
    sample: Sample
    verdict: Verdict

    @property
    def name(self) -> str:
        return self.die if self.group is None else f"{self.die} ({self.group})"


@inputs.gathered()
def audit(
    log: str | os.PathLike[str],
    by: str | int | None = None,
    *,
    level: float = LEVEL,
    die: str | None = None,
    column: Columns = None,
    count_column: str | int | None = None,
    where: Where = None,
    skip_unreadable: bool = False,
    worksheet: str | None = None,
) -> Verdict:
    """Test every kind of die in a log; and with `by`, for each value of that column too, such as each player.

    Fair dice get a mismatch anywhere in the report at most as often as `level`. `die` says what was rolled, for a table
    that does not. The rest settle how the file is read, as in `verify_rolls`.

    >>> from pathlib import Path
    >>> _ = Path("chat.txt").write_text("Ann: 2d6 (6, 6)\\n" * 30)
    >>> audit("chat.txt").details["tests"][0]["at_fault"][0]
    '6'
    """
    check_shares(level, None)
    if not isinstance(log, str | os.PathLike):
        raise DiceError(f"a log is given by its path, not as {type(log).__name__}")
    hints = Hints(None, as_columns(column), count_column, None, True, conditions(where), skip_unreadable)
    expectations = {die: Expected(evaluate(die))} if die else {}
    with opened(log, worksheet) as rest:
        first = next(rest)
        if first.last and not first.text.strip():
            raise DiceError("it is empty")
        found = None if die or count_column else log_in(first, rest, hints.columns)
        if not (found := found or tables.table(first, chain([first], rest), hints, die)):
            raise UnclearError(
                "it names no dice, in formulas, a column or its headings; "
                "say what was rolled with --die d20, and where with --column",
                [Choice("what was rolled", "die")],
            )
        samples, how = _samples(found, hints, by, expectations)
    # Bonferroni's bound holds even though the test of all together shares its rolls with the others.
    tests = [
        _Test(*key, sample, judge(sample, key[0], (), level / len(samples), None, sensitivity=False))
        for key, sample in limits.track(samples.items(), len(samples), "testing the dice")
    ]
    name = "standard input" if log == "-" else os.path.basename(os.path.abspath(log))
    return _report(name, tests, by, level, how)


def _samples(
    log: Log, hints: Hints, by: str | int | None, expectations: dict[str, Expected]
) -> tuple[dict[Key, Sample], list[str]]:
    """In the order of the report, and how they were read."""
    account, samples = Account(log, hints), dict[Key, Sample]()
    huge = Counter[str]()
    groups: dict[str, str] = {}  # as each is first spelled
    for entry in account.rolls([] if by is None else [by]):
        owners: list[str | None] = [None]
        if by is not None:
            group = one_line(entry.cell(by) or "").strip()[:60] or "(none)"
            owners.append(groups.setdefault(group.casefold(), group))
            limits.allow(len(groups), _GROUPS, "values", f"--by {by}")
        for term in entry.terms:
            if term.die not in expectations and _SIDES.fullmatch(term.die):
                expectations[term.die] = Expected(evaluate(term.die))
            if not term.faces or term.die not in expectations:
                note(huge if term.faces else account.hidden, term.text, entry.times)
                continue
            for owner in owners:
                if (key := (term.die, owner)) not in samples:
                    samples[key] = Sample(expectations[term.die], ordered=False)
                for face in term.faces:
                    samples[key].add_count(face, entry.times, entry.place)
    left = account.left("dice of one side, or of too many to test", huge)
    owners_of = Counter(die for die, _ in samples)
    # Where a die has one owner, all together would be the same test again.
    keys = [key for key, sample in samples.items() if sample.rolls and (key[1] is not None or owners_of[key[0]] != 2)]
    if not keys:
        raise DiceError(" ".join([f"it is {log.name}, with no dice to test.", *left]))
    keys.sort(key=lambda key: (len(expectations[key[0]].outcomes), key[0], key[1] is not None, (key[1] or "").lower()))
    return {key: samples[key] for key in keys}, [f"Read {log.name}. Took every die, dropped ones too.", *left]


def _report(name: str, tests: list[_Test], by: str | int | None, level: float, how: list[str]) -> Verdict:
    by_verdict = defaultdict[str, list[_Test]](list)
    overall: dict[str, _Test] = {}  # the first of each die is of all its rolls
    for test in tests:
        by_verdict[test.verdict.verdict].append(test)
        overall.setdefault(test.die, test)
    wrong, unjudged = by_verdict["mismatch"], by_verdict["inconclusive"]
    rolls = sum(test.sample.rolls for test in overall.values())
    if wrong:
        verdict = "mismatch"
        findings = [f"Of {counted(len(tests), 'test')} on {rolls:,} dice, {len(wrong):,} failed."]
        findings += [f"{test.name}: {' '.join(test.verdict.details['findings'])}" for test in wrong[:_CHARTED]]
    elif by_verdict["consistent"]:
        verdict, findings = "consistent", [f"Nothing speaks against these {rolls:,} dice."]
    else:
        verdict, findings = "inconclusive", []
    if unjudged:
        names = [test.name for test in unjudged[:6]]
        if len(unjudged) > 6:
            names.append(f"{len(unjudged) - 6:,} more")
        findings.append(f"Too few rolls to judge: {listed(names)}.")
    charted = {test.name: test for test in overall.values() if test.verdict.verdict == "consistent"}
    charts = [_chart(test) for test in [*wrong[:_CHARTED], *charted.values()] if not test.sample.impossible]
    details: dict[str, Any] = {"expression": None, "rolls": rolls, "level": level, "by": by, "read_as": how}
    details["tests"] = [{"die": test.die, "group": test.group, **test.verdict.details} for test in tests]
    method = "The chance p is of fair dice straying at least that far"
    if len(tests) > 1:
        method += f"; among {counted(len(tests), 'test')}, some small ones are to be expected"
    method += f". Fair dice get a mismatch anywhere in this report {false_alarms(level)}."
    table = _table(tests, by)._replace(notes=(*how, method))
    return Verdict(verdict, f"the dice in {name}", findings, details, (table, *charts))


def _chart(test: _Test) -> Chart:
    chart = next(block for block in test.verdict.model.blocks if isinstance(block, Chart))
    remark = "within the range of luck" if test.verdict else "beyond luck"
    return chart._replace(title=f"{test.name}: {counted(test.sample.rolls, 'roll')}, {remark}", axis="Face")


def _table(tests: list[_Test], by: str | int | None) -> Table:
    rows = []
    for test in tests:
        sample, details = test.sample, test.verdict.details
        means = ["", ""]
        if sample.expected.numbers:
            mean = Fraction(sum(face * count for face, count in sample.counts.items()), sample.rolls)
            means = [decimal(mean, 2), decimal(sample.expected.roll.mean(), 2)]
        word, p = details["verdict"], ""
        if word == "inconclusive":
            word = "too few"
        elif "p_value" in details:
            p = "<0.0001" if details["p_value"] < 1e-4 else f"{details['p_value']:.4f}"
        strong = word == "mismatch"
        cells = [Cell(text, strong=strong) for text in (f"{sample.rolls:,}", *means, p)]
        labels = [test.die] if by is None else [test.die, test.group or "All"]
        rows.append(Row(tuple(labels), (*cells, Cell(word, word, strong=strong))))
    stub = ["Die"]
    if by is not None:
        stub.append(f"Column {by}" if str(by).isdigit() else one_line(str(by)).capitalize())
    return Table("", tuple(stub), (("Rolls",), ("Mean",), ("If fair",), ("p",), ("Verdict",)), tuple(rows))
