"""The cells of a table share their work, and each is still what enumeration gives."""

import operator
import random
from fractions import Fraction

import pytest

from exactdice import DiceError, LimitError, raised_limits, sheet, table
from exactdice.dice.groups import add_up
from exactdice.notation import cases, meanings
from exactdice.notation.answering import answers
from exactdice.notation.environment import STANDARD
from exactdice.notation.pieces import in_pieces
from exactdice.sheets import cells
from tests.oracle import chance, every_roll, faces, mean

TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}
ROLLS = {
    "(n)d4kh2": lambda n: every_roll([faces(4)] * n, lambda dice: sum(dice[-2:])),
    "(n)d{0,3,7}": lambda n: every_roll([[0, 3, 7]] * n, sum),
    "(n)d3 / 2": lambda n: every_roll([faces(3)] * n, lambda dice: sum(dice) / 2),
    "(n)d3 - d2": lambda n: every_roll([*[faces(3)] * n, [-1, -2]], sum),
    "pool + highest(pool)": lambda n: every_roll([faces(3)] * n, lambda dice: sum(dice) + dice[-1]),
}
# Each test, with R for the roll and ? for the comparison, and its two sides.
SHAPES = {
    "R ? t": lambda roll, n, t: (roll, t),
    "t ? R": lambda roll, n, t: (t, roll),
    "R + t - n ? 6": lambda roll, n, t: (roll + t - n, 6),
    "2 * t - 3 ? n + R - 1": lambda roll, n, t: (2 * t - 3, n + roll - 1),
    "chance(R - 1 ? min(t, 4))": lambda roll, n, t: (roll - 1, min(t, 4)),
}
PARAMS = {"pool": "(n)d3"}


def values(cell, rows, columns, params=None):
    return [[one.value for one in row.cells] for row in table(cell, rows, columns, params).model.tables[0].rows]


@pytest.mark.parametrize("symbol", TESTS)
@pytest.mark.parametrize("shape", SHAPES)
def test_a_roll_against_a_target(shape, symbol):
    dice, targets = range(1, 4), range(-1, 9)
    for roll in random.Random(shape + symbol).sample(list(ROLLS), 2):
        cell = shape.replace("R", roll).replace("?", symbol)
        found = in_pieces(STANDARD.defining(PARAMS).with_varying(["n", "t"]).compile(cell))
        assert found and found({"n": 2, "t": 3}), cell
        rolls = {n: ROLLS[roll](n) for n in dice}
        expected = [
            [chance(rolls[n], lambda x, n=n, t=t: TESTS[symbol](*SHAPES[shape](x, n, t))) for t in targets]
            for n in dice
        ]
        assert values(cell, {"n": dice}, {"t": targets}, PARAMS) == expected, cell
        assert values(cell, {"t": targets}, {"n": dice}, PARAMS) == list(map(list, zip(*expected, strict=True))), cell


@pytest.mark.parametrize(
    "cell",
    [
        "t - (n)d4 >= 0",
        "(n)d4 >= d(t)",
        "(n)d4 >= t / 2",
        "(n)d4! >= t",
        "let r = (n)d4! in r + r * r >= t",
        "let r = (n)d4 in r >= t given r > 1",
        "let t = t + d2 in (n)d4 >= t",
        "((n)d4 > 2) == t - 2",
        "(if n == 2 then 3 else (n)d4) >= t",
    ],
)
def test_what_is_no_plain_threshold_is_answered_as_it_is_alone(cell):
    def outcome(work):
        try:
            return work()
        except DiceError:
            return "refused"

    def alone():
        compiled = STANDARD.with_varying(["n", "t"]).compile(cell)
        return [[compiled.answer({"n": n, "t": t}).roll.chance() for t in (2, 3, 5)] for n in (1, 2, 3)]

    assert outcome(lambda: values(cell, {"n": [1, 2, 3]}, {"t": [2, 3, 5]})) == outcome(alone)


@pytest.mark.parametrize(
    ("cell", "figure"),
    [
        ("mean(R) + t", lambda roll, t: mean(roll) + t),
        ("t * mean(R) / mean(d(t)) - 1", lambda roll, t: t * mean(roll) / Fraction(t + 1, 2) - 1),
        ("1 - chance(R >= t) ^ 2", lambda roll, t: 1 - chance(roll, lambda x: x >= t) ** 2),
        (
            "chance(R > t) - chance(R < 3)",
            lambda roll, t: chance(roll, lambda x: x > t) - chance(roll, lambda x: x < 3),
        ),
    ],
)
def test_arithmetic_on_summaries_is_put_together_from_pieces(cell, figure):
    cell = cell.replace("R", "(n)d4kh2")
    assert in_pieces(STANDARD.with_varying(["n", "t"]).compile(cell))({"n": 2, "t": 3})
    expected = [[figure(ROLLS["(n)d4kh2"](n), t) for t in range(1, 9)] for n in range(1, 4)]
    assert values(cell, {"n": range(1, 4)}, {"t": range(1, 9)}) == expected


@pytest.mark.parametrize("style", [None, "percent", "fraction"])
@pytest.mark.parametrize(
    "cell",
    [
        "n / t",
        "n > t",
        "median((n)d6) + t",
        "1 - chance((n)d6 >= t)",
        "mean(let r = d6 in r given r > 3 * n) + t",
        'mean(tree("1d30", weapon=n).damage) + t',
    ],
)
def test_a_cell_in_pieces_is_printed_as_the_whole_is(cell, style, monkeypatch):
    def printed():
        return table(cell, {"n": [1, 2]}, {"t": [1, 4]}, style=style).model.cells()

    pieced = printed()
    monkeypatch.setattr(cells, "in_pieces", lambda _: None)
    assert pieced == printed()


def test_a_fault_in_the_roll_names_its_cell():
    with pytest.raises(DiceError, match=r"cell n=-1, t=1: the number of dice"):
        table("(n)d6 >= t", {"n": [1, -1]}, {"t": [1, 2]})


def test_of_several_faults_the_first_is_named():
    with pytest.raises(DiceError, match=r"cell n=-1: the number of dice"):
        table("(n)d6", {"n": [1, -1, -2]})


def test_the_last_cell_is_the_first_to_meet_the_limit():
    with pytest.raises(LimitError, match=r"cell n=900000, t=2: "):
        table("(n)d100 >= t", {"n": [1, 800_000, 900_000]}, {"t": [1, 2]})


def test_a_limit_that_earlier_cells_used_up_is_not_blamed_on_one():
    with raised_limits(1 / 100):
        assert values("(n)d20kh50", {"n": [200]}, None)[0][0] > 850
        with pytest.raises(LimitError, match=r"cell n=\d+, together with all before it: "):
            table("(n)d20kh50", {"n": range(51, 201)})


@pytest.mark.parametrize("cell", ["R >= t", "t - R >= 0", "mean(R) + t", "quantile(R, t / 50)", "R >= t or t == 7"])
@pytest.mark.parametrize(("rows", "columns"), ["nt", "tn"])
def test_a_roll_of_one_axis_is_worked_out_once_for_each_entry(monkeypatch, cell, rows, columns):
    sums = []
    monkeypatch.setattr(meanings, "add_up", lambda rolls: sums.append(len(rolls)) or add_up(rolls))
    axes = {"n": [4, 5, 6], "t": range(20)}
    table(cell.replace("R", "((n)d10kh3 + d8 + d4)"), {rows: axes[rows]}, {columns: axes[columns]})
    assert sums.count(3) == 3


OWN_NAMES = """
params = { bonus = 9, other = 9 }
definitions = { hit = "d20 + bonus >= 10 + other" }
[[table]]
title = "With {{bonus}}"
rows = { t = "1..2" }
definitions = { bonus = 1, other = "t", t = 7 }
mark = "bonus == 1"
figure = [{ title = "A", cell = "hit" }, { title = "B", cell = "hit", definitions = { bonus = 3 } }]
[[table]]
rows = { other = "1..2" }
columns = { bonus = [0, 5] }
cell = "hit"
"""


def test_a_tables_own_numbers_and_other_names_for_its_axes(run, write):
    first, second = sheet(path := write("s.toml", OWN_NAMES)).model.tables
    assert first.title == "With 1"
    assert [[20 * cell.value for cell in row.cells] for row in first.rows] == [[11, 13], [10, 12]]
    assert all(cell.strong for row in first.rows for cell in row.cells)
    assert [[20 * cell.value for cell in row.cells] for row in second.rows] == [[10, 15], [9, 14]]
    assert "no cell reads" not in run("sheet", path).stderr


def test_a_call_that_changes_an_axis_changes_its_other_names_too(write):
    text = """
    definitions = { both = "t + other" }
    table = [{ rows = { t = "1..2" }, definitions = { other = "t" }, cell = "both(t=10) + other" }]
    """
    assert [cell.value for cell in sheet(write("s.toml", text)).model.cells()] == [21, 22]


def test_a_pool_is_asked_once_for_a_whole_row(monkeypatch):
    asked = []
    monkeypatch.setattr(cases, "answers", lambda *question: asked.append(question) or answers(*question))
    found = values("let r = (n)d4 in highest(r) * lowest(r) >= t", {"n": [2, 3]}, {"t": range(9)})
    products = [every_roll([faces(4)] * n, lambda dice: max(dice) * min(dice)) for n in (2, 3)]
    assert found == [[chance(row, t.__le__) for t in range(9)] for row in products]
    assert len(asked) == 2
