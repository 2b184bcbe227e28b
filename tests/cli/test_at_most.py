"""The column that `odds --at-most` adds."""

import csv
import json
import re
from fractions import Fraction

import pytest

from tests.oracle import chance, every_roll, faces


def column(run, text):
    lines = run("odds", text, "--at-most", "--style=fraction", "--format=csv").stdout.splitlines()
    return {row["Outcome"]: row["At most"] for row in csv.DictReader(lines)}


def test_each_outcome_or_less(run):
    rolls = every_roll([faces(6)] * 3, lambda dice: sum(dice[1:]))
    assert column(run, "3d6kh2") == {str(top): str(chance(rolls, lambda x, top=top: x <= top)) for top in rolls}


@pytest.mark.parametrize(
    "text",
    [
        'highest((d2 - 1)d{bands(d6, "low", 3, "high")})',
        'if d2 == 1 then bands(d6, "a", 3, "b") else bands(d6, "x", 3, "y")',
    ],
)
def test_outcomes_with_no_one_order_have_no_running_chances(run, text):
    assert run("odds", text, "--at-most", "--format=csv").stdout.splitlines()[0] == "Outcome,Chance,Exactly"


def test_ordered_labels(run):
    assert list(column(run, 'tree("1d4").band').values()) == ["1/4", "1/2", "3/4", "1"]


def test_open_ends(run):
    up = column(run, "d2!")
    assert (up["1"], up["3"], up["5"]) == ("1/2", "3/4", "7/8")
    assert list(up.values())[-1] == ""
    (label, first), *_, last = column(run, "0 - d2!").items()
    # d2! is 2k + 1 or more when its first k dice explode.
    assert Fraction(first) == Fraction(1, 2 ** (-int(label.lstrip("'").split()[0]) // 2))
    assert last == ("-1", "1")


def test_a_range_counts_to_its_last_outcome(run):
    shown = run("odds", "d1000", "--at-most", "--style=fraction").stdout
    rows = re.findall(r"(?m)^\d+ to (\d+) +\S+ +\S+ +(\S+)", shown)
    assert len(rows) > 10
    assert all(Fraction(at_most) == Fraction(int(last), 1000) for last, at_most in rows)


@pytest.mark.parametrize("format", ["text", "markdown", "latex", "html", "csv", "typst"])
def test_every_table_has_it_only_when_asked(run, format):
    result = run("odds", "d4", "--at-most", "--format", format)
    assert "At most" in result.stdout and not result.stderr
    assert "At most" not in run("odds", "d4", "--format", format).stdout


@pytest.mark.parametrize(
    "arguments",
    [["d6 > 2"], ["mean(d6)"], ["d6 > 2", "--figure"], ["d6", "--format=svg"], ["if d2 > 1 then 'a' else 'b'"]],
    ids=" ".join,
)
def test_where_it_has_no_effect_is_noted(run, arguments):
    result = run("odds", *arguments, "--at-most")
    assert "note: --at-most changes nothing" in result.stderr
    assert result.stdout == run("odds", *arguments).stdout


def test_json_is_as_without_it(run):
    result = run("odds", "d2", "--at-most", "--format=json")
    assert "--at-most" in result.stderr
    assert json.loads(result.stdout)["outcomes"][0] == {"outcome": 1, "probability": "1/2"}
