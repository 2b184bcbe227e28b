import json

import pytest

from exactdice import DiceError, sheet, table

CHECKS = """title = "Skill checks, café"
[params]
bonus = 0
[[table]]
title = "Chance to succeed"
rows = { dice = "2..3" }
columns = { tn = [8, 12] }
cell = "chance((dice)d6kh2 + bonus >= tn)"
"""
CHECKS_CSV = "dice,tn 8,tn 12\n2,41.7%,2.8%\n3,68.1%,7.4%\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_however_it_was_saved(write, encoding, line_end):
    found = sheet(write("s.toml", CHECKS.replace("\n", line_end), encoding))
    assert found.render("csv") == CHECKS_CSV
    assert str(found).startswith("Skill checks, café\nAssumed: bonus = 0.")


def test_set_overrides_the_sheet_and_the_sheet_the_project(run, write):
    write("exactdice.toml", '[params]\nbonus = 5\nsides = 6\n[definitions]\nroll = "(dice)d(sides)kh2"')
    write("deep/s.toml", CHECKS.replace("(dice)d6kh2", "roll"))
    assert run("sheet", "deep/s.toml", "--format=csv").stdout == CHECKS_CSV
    changed = run("sheet", "deep/s.toml", "--format=csv", "--set=BONUS=1", "--set=dice=2", "--set=tn=12..13").stdout
    assert changed == "dice,tn 12,tn 13\n2,8.3%,2.8%\n"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("cell =", "cel =", r's.toml, line 8, table 1 \("Chance to succeed"\): .*did you mean cell'),
        ("title", "titel", "s.toml, line 1: .*did you mean title"),
        ("bonus >=", "bonsu >=", r"line 8, table 1 .*cell dice=2, tn=8: .*did you mean bonus.*column 22"),
        ("+ bonus", "/ (dice - 3)", "cell dice=3, tn=8: .*divide by zero"),
        ('"2..3"', "2..3", "not valid TOML.*line 6"),
        ('"2..3"', '"2-3"', "a range is written 2..3"),
        ('"2..3"', '"1..1000000"', "limit of 20,000 cells"),
        ("{ tn =", "{ dice =", "two axes"),
        ("{ tn =", "{ d6 =", "reads as dice"),
        ("bonus = 0", 'bonus = "bonus + 1"', "depends on itself"),
        ("bonus = 0", "bonus = nan", "not a usable number"),
        ("[params]", "format = 2\n[params]", "upgrade"),
        ("[params]", 'style = "pct"\n[params]', "percent, decimal"),
        ("[params]", 'size = "huge"\n[params]', "poker"),
        ("[[table]]", '[bands.x]\nroll = "d6"\nA = "..2"\nB = "4.."\n[[table]]', "bands must meet"),
    ],
)
def test_a_fault_is_reported_with_its_place(write, old, new, message):
    with pytest.raises(DiceError, match=message):
        sheet(write("s.toml", CHECKS.replace(old, new, 1)))


def test_an_unknown_setting_is_refused(write):
    with pytest.raises(DiceError, match="did you mean bonus"):
        sheet(write("s.toml", CHECKS), {"bonsu": 1})


def test_bands_hold_only_their_own_ranges(write):
    text = (
        '[bands.b]\nroll = "d10"\n"It\'s \\"ok\\"" = "5-7"\nLow = '
        '"2..4"\n[[table]]\ncolumns = { x = "b" }\ncell = "b == x"'
    )
    assert sheet(write("s.toml", text)).render("csv") == 'x Low,"x It\'s ""ok"""\n30.0%,30.0%\n'


def test_an_axis_of_rolls_is_one_roll_in_each_cell():
    assert table("r - r + mean(r)", {"r": ["d4", "2d6"]}).render("csv") == "r,Value\nd4,2.50\n2d6,7.00\n"


def test_an_impossible_case_is_a_dash():
    (found,) = json.loads(table("mean(let r = d6 in r given r > t)", {"t": [5, 6]}).render("json"))["tables"]
    assert [row["cells"][0] for row in found["rows"]] == [{"text": "6.00", "value": "6"}, {"text": "–", "value": None}]


def test_certain_tests_are_chances_and_plain_ones_are_not():
    assert table("2d6 >= t", {"t": [2, 13]}).render("csv") == "t,Chance\n2,100%\n13,0%\n"
    assert table("mean(2d6) >= t", {"t": [2, 13]}).render("csv") == "t,Value\n2,yes\n13,no\n"


def test_a_bare_word_can_be_a_label(run):
    out = run("table", "celestial(3, 8, 3, keep=k).value", "--rows=k=lowest", "--style=fraction", "--format=csv").stdout
    assert out == "k,Value\nlowest,361/216\n"


def test_new_writes_a_working_file_and_overwrites_none(run):
    run("new", "a.toml")
    run("new", "b.toml", "--from", "celestial-card")
    assert "58%" in run("sheet", "a.toml").stdout
    assert run("sheet", "b.toml").stdout == run("sheet", "celestial-card").stdout
    assert "already exists" in run("new", "a.toml", status=2).stderr


@pytest.mark.parametrize(("old", "new", "line"), [("cell =", "cel =", 8), ('"2..3"', "2..3", 6)])
def test_an_error_knows_its_line(write, old, new, line):
    with pytest.raises(DiceError) as caught:
        sheet(write("s.toml", CHECKS.replace(old, new)))
    assert caught.value.line == line


def test_figures_do_not_count_as_tables_in_finding_a_line(write):
    text = '[[table]]\n[[table.figure]]\ncell = "d6"\n[[table.figure]]\ncell = "d8"\n[[table]]\ncell = "d6 +"'
    with pytest.raises(DiceError) as caught:
        sheet(write("s.toml", text))
    assert caught.value.line == 7
