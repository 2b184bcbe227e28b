"""The verdict on a sample of rolls, told for someone who is no statistician."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import ceil, floor, log, log10
from typing import Any

from exactdice.errors import DiceError, counted
from exactdice.figures import decimal, plain
from exactdice.render.model import Cell, Chart, Row, Table, one_line
from exactdice.reports.odds import as_json
from exactdice.verify import statistics
from exactdice.verify.expected import Expected
from exactdice.verify.neighbours import Neighbour
from exactdice.verify.sample import Sample
from exactdice.verify.sensitivity import detectable_bias, rolls_to_catch
from exactdice.verify.statistics import Bin, Fit
from exactdice.verify.verdict import Verdict

_MOST_ROWS = 40
_PLAUSIBLE = 0.005  # the least p-value at which another expression is said to fit


def _rounded(value: float, rounding: Callable[[Fraction], int] = round) -> str:
    """To two significant digits."""
    digits = 1 - floor(log10(value))
    unit = Fraction(10) ** -digits
    rounded = rounding(Fraction(value) / unit) * unit
    if value >= 1e21:
        return f"{float(rounded):.1e}"
    return f"{int(rounded):,}" if digits <= 0 else decimal(rounded, digits)


def _rarity(p: float) -> str:
    if p < 1e-9:
        return "less than once in a billion tries"
    if p < 0.05:
        return f"about once in {_rounded(1 / p)} tries"
    return f"in {p:.0%} of tries"


def check_shares(level: float, bias: float | None) -> None:
    """The floors are where floats give out."""
    if not 1e-300 <= level < 0.5:
        raise DiceError(f"the level is the chance of a false alarm, from 1e-300 to below 0.5, not {level}")
    if bias is not None and not 1e-150 <= bias < 1:
        raise DiceError(f"a bias is a share such as 0.01, and no less than 1e-150, not {bias}")


def false_alarms(level: float) -> str:
    return f"at most once in {_rounded(1 / level)} runs"


def judge(
    sample: Sample,
    subject: str,
    others: Iterable[Neighbour],
    level: float,
    bias: float | None,
    sensitivity: bool = True,
) -> Verdict:
    """`level` is the most often that correct rolls may be called a mismatch.

    `bias` is one that the user hopes to catch, and `sensitivity` whether to say what these rolls would catch.
    """
    if not sample.rolls:
        raise DiceError("there are no rolls to judge")
    expected, rolls = sample.expected, sample.rolls
    details: dict[str, Any] = {"rolls": rolls, "level": level, "read_as": sample.how}
    if sample.impossible:
        outcome, where = sample.impossible
        findings = [
            f"{plain(outcome)} cannot happen, but it is at {where}. "
            f"Impossible outcomes: {sample.impossible_rolls():,} of the {rolls:,} rolls read."
        ]
        details["impossible"] = {"outcome": as_json(outcome), "where": where}
        if where.startswith("line "):
            details["impossible"]["line"] = int(where.removeprefix("line "))
        return Verdict(
            "mismatch", subject, findings, details, notes=tuple(sample.how), lookalike=_lookalike(sample, others)
        )
    observed = statistics.by_cell(expected, sample.counts) or []
    fit = statistics.fit(expected.chances, observed)
    strays = [
        Bin(c, c, rolls * expected.chances[c], observed[c])
        for c in statistics.strays(expected.chances, observed, level)
    ]
    pattern = statistics.pattern(sample, level)
    misfit = fit.evidence < level * statistics.FIT_SHARE or bool(strays)
    too_few = len(expected.chances) > 1 and (rolls < statistics.FEWEST_ROLLS or not fit.degrees_of_freedom)
    if misfit or pattern:
        verdict = "mismatch"
    elif too_few:
        verdict = "inconclusive"
    else:
        verdict = "consistent"
    faults = _at_fault(fit, strays, rolls) if misfit else []
    findings = []
    if misfit:
        luck = f" Correct dice stray this far {_rarity(fit.p_value)}." if fit.evidence < level else ""
        findings.append(f"These {rolls:,} rolls do not fit.{luck}")
        for word, sign in (("often", 1), ("seldom", -1)):
            if named := [
                f"{expected.label(g.first, g.last)} ({g.observed:,} for {_count(g.expected)} expected)"
                for g in faults
                if sign * g.excess(rolls) > 0
            ]:
                findings.append(f"Too {word}: {'; '.join(named)}.")
    if pattern:
        findings.append(
            f"The rolls are not independent: {pattern}. If they were sorted after rolling, say so with --unordered."
        )
    if verdict == "inconclusive":
        needed = statistics.rolls_to_judge(expected.chances)
        verb = "is" if rolls == 1 else "are"
        findings.append(f"{counted(rolls, 'roll')} {verb} too few to judge; roll at least {needed:,}.")
    if verdict == "consistent":
        findings.append(
            f"Nothing in these {rolls:,} rolls speaks against the simulator. "
            f"Correct dice stray this far {_rarity(fit.p_value)}."
        )
    if fit.degrees_of_freedom:
        details |= {"chi_square": fit.chi_square, "degrees_of_freedom": fit.degrees_of_freedom, "p_value": fit.p_value}
    if fit.degrees_of_freedom and not too_few and sensitivity:
        findings.append(_sensitivity(sample, fit, level, bias, details))
    details |= {
        "dependent": bool(pattern) if sample.ordered else None,
        "at_fault": [expected.label(g.first, g.last) for g in faults],
    }
    details["groups"] = [
        {"outcomes": expected.label(g.first, g.last), "expected": g.expected, "observed": g.observed}
        for g in fit.groups
    ]
    notes = (*sample.how, *_method(sample, fit, level))
    return Verdict(
        verdict,
        subject,
        findings,
        details,
        _blocks(expected, fit, faults, rolls),
        notes,
        _lookalike(sample, others) if misfit else None,
    )


def _count(expected: float) -> str:
    return f"{expected:,.1f}" if expected >= 0.05 else "<0.1"


def _at_fault(fit: Fit, strays: list[Bin], rolls: int) -> list[Bin]:
    """The few groups, or single outcomes, furthest from what was expected."""
    groups = [
        g for g in fit.groups if len(fit.groups) > 1 and not any(g.first <= stray.first <= g.last for stray in strays)
    ]
    ranked = sorted(strays + groups, key=lambda group: -abs(group.excess(rolls)))
    return [group for i, group in enumerate(ranked[:6]) if i == 0 or abs(group.excess(rolls)) >= 2.5]


def _sensitivity(sample: Sample, fit: Fit, level: float, bias: float | None, details: dict[str, Any]) -> str:
    chances = tuple(sample.expected.chances)
    caught = detectable_bias(chances, sample.rolls, level)
    smaller = bias or 10 ** ceil(log10(caught / 1.5) - 1)
    needed = rolls_to_catch(chances, smaller, level)
    details |= {"detectable_bias": caught, "smaller_bias": smaller, "rolls_needed": needed}
    what = "one outcome" if all(group.first == group.last for group in fit.groups) else "one group of outcomes"
    return (
        "This many rolls would catch, 9 times in 10, "
        f"{what} that is off by {_rounded(100 * caught, ceil)} percentage points. "
        f"Catching an error of {100 * smaller:g} takes about {_rounded(needed, ceil)} rolls."
    )


def _method(sample: Sample, fit: Fit, level: float) -> list[str]:
    order = "The order of the rolls was tested too." if sample.ordered else "The order of the rolls was not tested."
    method = f"{order} A correct simulator is called a mismatch {false_alarms(level)}."
    if fit.degrees_of_freedom:
        test = f"Chi-square {fit.chi_square:.4f}, {fit.degrees_of_freedom} degrees of freedom, p = {fit.p_value:.3g}."
        method = f"{test} {method}"
    if fit.degrees_of_freedom > 2 and fit.p_value > 0.9999:
        return [method, "The counts are closer to the odds than luck usually allows. Were they rolled, or calculated?"]
    return [method]


def _remark(group: Bin, faults: list[Bin], rolls: int) -> str:
    for fault in faults:
        if group.first <= fault.first <= group.last:
            return "too often" if fault.excess(rolls) > 0 else "too seldom"
    return ""


def _blocks(expected: Expected, fit: Fit, faults: list[Bin], rolls: int) -> tuple[Table, Chart]:
    step = ceil(len(fit.groups) / _MOST_ROWS)
    runs = [fit.groups[start : start + step] for start in range(0, len(fit.groups), step)]
    groups = [
        Bin(run[0].first, run[-1].last, sum(g.expected for g in run), sum(g.observed for g in run)) for run in runs
    ]
    headings = [("Expected",), ("Observed",), ("Off by",)]
    if faults:
        headings.append(("",))
    rows = []
    for group in groups:
        remark = _remark(group, faults, rolls)
        gap = decimal(Fraction(100 * (group.observed / group.expected - 1)), 1)
        if not gap.startswith("-"):
            gap = f"+{gap}"
        cells = [Cell(text, strong=bool(remark)) for text in (_count(group.expected), f"{group.observed:,}", f"{gap}%")]
        if faults:
            cells.append(Cell(remark, remark))
        rows.append(Row((one_line(expected.label(group.first, group.last)),), tuple(cells)))
    table = Table("", ("Outcome",), tuple(headings), tuple(rows))
    shares = {
        "Expected": [Fraction(g.expected) / rolls for g in groups],
        "Observed": [Fraction(g.observed, rolls) for g in groups],
    }
    labels = tuple(row.labels[0] for row in rows)
    return table, Chart(
        "bars", "Expected and observed", "Outcome", labels, tuple((name, tuple(s)) for name, s in shares.items())
    )


def _lookalike(sample: Sample, others: Iterable[Neighbour]) -> Neighbour | None:
    """Of the neighbours that the rolls fit, the one under which they are likeliest."""
    if sample.rolls < statistics.FEWEST_ROLLS:
        return None
    best, best_likelihood = None, float("-inf")
    for other in others:
        try:
            expected = Expected(other.roll)
        except DiceError:
            continue
        if (observed := statistics.by_cell(expected, sample.counts)) is None:
            continue
        fit = statistics.fit(expected.chances, observed)
        if fit.evidence >= _PLAUSIBLE and not statistics.strays(expected.chances, observed, _PLAUSIBLE):
            likelihood = sum(count * log(max(p, 1e-300)) for p, count in zip(expected.chances, observed, strict=True))
            if likelihood > best_likelihood + 1e-6:
                best, best_likelihood = other, likelihood
    return best
