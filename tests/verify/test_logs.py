import json
import random
import re
import struct
from collections import Counter
from itertools import product

import d20
import pytest
from scipy import stats

from exactdice import DiceError, audit, verify_rolls
from exactdice.verify.files import blocks
from exactdice.verify.logs import objects
from exactdice.verify.logs.breakdown import terms_of
from tests.verify import play

GAME = play.game()


def faces(sides, throws=GAME):
    return [face for throw in throws if throw.sides == sides for face in throw.faces]


def assert_took(verdict, values):
    """Each pooled group of outcomes has just the values that fall in it."""
    assert verdict.details["rolls"] == len(values)
    for group in verdict.details["groups"]:
        ends = list(map(int, group["outcomes"].split(" to ")))
        assert group["observed"] == sum(ends[0] <= value <= ends[-1] for value in values)


@pytest.mark.parametrize("name", play.FORMATS)
def test_every_format_gives_the_same_dice(write, name):
    log = write("log", play.FORMATS[name](GAME))
    found = {(test["die"], test["group"]): test for test in audit(log, by="player").details["tests"]}
    assert len(found) == 6
    for (die, player), test in found.items():
        rolled = faces(int(die[1:]), [throw for throw in GAME if player in (None, throw.player)])
        assert test["rolls"] == len(rolled)
    assert found["d20", None]["chi_square"] == pytest.approx(stats.chisquare(list(Counter(faces(20)).values()))[0])
    assert_took(verify_rolls("2d6", log), [throw.subtotal for throw in GAME if throw.dice == "2d6"])
    assert_took(verify_rolls("d20 + 3", log), [throw.total for throw in GAME if throw.formula == "1d20 + 3"])
    assert_took(verify_rolls("max(d20, d20)", log), [throw.subtotal for throw in GAME if throw.keeps_one])


@pytest.mark.slow
@pytest.mark.parametrize("name", play.FORMATS)
def test_in_many_blocks_and_as_windows_saves_it(write, monkeypatch, name):
    monkeypatch.setattr(blocks, "SIZE", 8191)
    monkeypatch.setattr(objects, "_WINDOW", 3000)
    log = write("log", play.FORMATS[name](GAME).replace("\n", "\r\n"), "utf-16")
    assert_took(verify_rolls("d20", log), faces(20))


def test_it_says_what_it_took_and_what_it_left(write):
    log = write("log", "Ash: 2d6 (1, 2)|1d8 (3)\nhello\nBo: 2d6kh1 (5) + 1d6 (4)\nBo: 9d6 (1, 2, ...\nCy: 1d6 (6)")
    assert verify_rolls("d6", log, where={"player": ["ash", "BO"]}).details["read_as"] == [
        "Read a log of a chat bot's rolls. "
        "Took every single d6, dropped ones too: 3, from 1 × 2d6 and 1 × 2d6kh1 + 1d6.",
        "Left: other dice (1 × d8); rolls that do not show each die as it fell (1 × 2d6kh1); "
        "rolls that --where leaves out (1 × Cy); 2 lines of chat, or of other things that show no dice.",
    ]
    with pytest.raises(DiceError, match=r"no d12 to take. Left: other dice \(4 × d6 and 1 × d8\)"):
        verify_rolls("d12", log)
    with pytest.raises(DiceError, match=r'no column "team".*player, formula'):
        verify_rolls("d6", log, where={"team": "red"})


def test_a_whole_formula_is_judged_by_its_stated_total(write):
    log = write("log", "rolling 1d4+2\n(\n4\n)+2\n=7\n")
    assert verify_rolls("2 + d4", log).details["impossible"] == {"outcome": 7, "where": "line 1", "line": 1}


@pytest.mark.parametrize(
    "formula", ["4d6kh3", "2d6ro<3", "2d6rr1", "3d6mi3", "2d6ma4", "2d6e6", "3d6p1", "(1d6+1, 2d6)kh1", "2*(2d6+1)"]
)
def test_every_die_that_avrae_really_drew(write, monkeypatch, formula):
    drawn, rng = [], random.Random(2)
    monkeypatch.setattr(random, "randrange", lambda sides: drawn.append(rng.randrange(sides) + 1) or drawn[-1] - 1)
    log = write("log", "\n".join(str(d20.roll(formula)) for _ in range(100)))
    assert_took(verify_rolls("d6", log), drawn)


@pytest.mark.parametrize(
    "line",
    [
        "rolling 2d6!!\n(\n9\n+\n2\n)\n=11",
        "rolling 1d6!p\n(\n6\n+\n0\n)\n=6",
        "2d6r<3: [4r, 5] = 9",
        "2d6min3: [3^, 5] = 8",
        "2d6 (7)",
        '{"formula": "2d6kh1+1", "shown": "6 + 1", "total": 7}\n{"formula": "1d8+1", "shown": "6 + 1", "total": 7}',
    ],
)
def test_faces_that_were_changed_or_chosen_are_left(write, line):
    with pytest.raises(DiceError, match=r"no d6 to take.*do not show each die as it fell"):
        verify_rolls("d6", write("log", line))


def test_fate_dice(write):
    log = write("log", "rolling 4dF\n(\n+\n-\n0\n+\n)\n=1\nrolling 2dF+1\n(\n-\n+\n-\n)+1\n=-1\n" * 10)
    assert [group["observed"] for group in verify_rolls("dF", log).details["groups"]] == [30, 10, 20]


def test_foundrys_export_shows_only_the_dice_rolled_alone(write):
    log = write("log", play.foundry_export(GAME) + "\n2 * (1d20 + 1) = 2 * 4 = 8\n")
    assert_took(verify_rolls("d20", log), [throw.subtotal for throw in GAME if throw.dice == "1d20"])
    assert_took(verify_rolls("3d6", log), [throw.subtotal for throw in GAME if throw.dice == "3d6"])


def test_dice_nested_in_foundrys_pools_and_brackets(write):
    first, second, third = (play.foundry_roll(play.Throw("", 6, [face], False, 0)) for face in (1, 2, 3))
    pool = {"class": "PoolTerm", "rolls": [first, second], "results": [{"result": 99, "active": True}]}
    roll = {"formula": "{1d6, 1d6}kh + (1d6)", "terms": [pool], "dice": third["terms"][:1], "total": 5}
    drawn = {"content": '<li class="roll die d6 max">6</li>'}
    log = write("log", f"{json.dumps({'content': '', 'rolls': [roll]})}\n{json.dumps(drawn)}")
    assert_took(verify_rolls("d6", log), [1, 2, 3, 6])


def test_a_damaged_line_is_an_error_unless_skipped(write):
    log = write("log", '{"_id": "x", "content": "cut sho\n' + play.foundry_db(GAME))
    with pytest.raises(DiceError, match=r"line 1 cannot be read.*--skip-unreadable"):
        verify_rolls("d6", log)
    verdict = verify_rolls("d6", log, skip_unreadable=True)
    assert_took(verdict, faces(6))
    assert "1 that cannot be read, the first at line 1" in verdict.details["read_as"][1]


def test_foundrys_database_folder(write):
    """A compressed table, and a log whose one batch crosses pages. Some messages are in both."""
    messages = [json.dumps(message).encode() for message in play.foundry_messages(GAME, play.rolls_of)]
    table = play.leveldb_table(messages[:300])
    batch = bytes(12) + b"\0\3old" + b"".join(b"\1\3key" + play.varint(len(value)) + value for value in messages[290:])
    pieces = [batch[start : start + 32761] for start in range(0, len(batch), 32761)]
    kinds = [2, *[3] * (len(pieces) - 2), 4]
    log = b"".join(struct.pack("<IHB", 0, len(piece), kind) + piece for piece, kind in zip(pieces, kinds, strict=True))
    for name, content in {"CURRENT": b"", "000005.ldb": table, "000007.log": log}.items():
        write(f"world/data/messages/{name}", content)
    for path in ("world", "world/data/messages", "world/data/messages/000007.log"):
        assert_took(verify_rolls("d6", path), faces(6))
    write("world/data/messages/000005.ldb", table[9:])
    with pytest.raises(DiceError, match=re.escape("000005.ldb is damaged")):
        verify_rolls("d6", "world")


def test_a_named_column_of_plain_numbers_is_read_as_in_any_table(write):
    throws = [throw.faces for throw in GAME if throw.dice == "3d6"]
    log = write("log", "roll;best\n" + "\n".join(f"3d6 {tuple(dice)};{max(dice)}" for dice in throws))
    assert_took(verify_rolls("3d6kh1", log, column="best"), list(map(max, throws)))
    assert_took(verify_rolls("3d6", log, column="roll"), list(map(sum, throws)))


@pytest.mark.parametrize(
    ("roll", "text", "values"),
    [
        ("d20", "1d20 (20 CRIT!)\n1d20 (__19__)\nAsh: I bought a d20 (2024)\n> 1d20 (20)", [20, 19]),
        ("dF", "4dF (+, -, 0, +) = 1\n2dF (-, -)\n3dF (+,  , -)", [1, -1, 0, 1, -1, -1, 1, 0, -1]),
        ("dF", "4dF [+ - 0 0] = 0\n2dF [0 +] = 1", [1, -1, 0, 0, 0, 1]),
        ("d20", "1d20+5 (23) = 23\n1d20+5 (3) = 8\n1d20+5 (17)", [18, 3]),
        ("d6", "1d6! (9) = 9\n1d6! (6, 2) = 8\n1d6! (4)", [6, 3, 6, 2, 4]),
        ("d6", "Ash Request: `[3d6 e6]` Roll: `[6, 5, 3, 1]` Result: `15`", [6, 5, 3, 1]),
        ("2d6ro<3", "2d6ro<3 (4, 5) + 1 = 10\n2d6ro<3 (~~1~~, 2, 3) + 1 = 6", [9, 5]),
        ("d20", "who,formula,total\nAsh,1d20+5,24\nAsh,1d20+5,9", [19, 4]),
        ("d20", "formula,natural,total\n1d20+5,7,12\n1d20+2,9,11", [7, 9]),
        ("d6", "formula,dice,total\n2d6+3,6 + 3,12\n2d6!+1,6 + 2 + 4 + 1,13", [6, 3, 6, 2, 4]),
        ("2d6", "formula,dice,mod,total\n2d6,(6; 3),2,11\n2d6,(1; 1),-1,1", [9, 2]),
    ],
)
def test_as_other_tools_and_people_write_them(write, roll, text, values):
    log = write("log", f"{text}\n")
    assert_took(verify_rolls(roll, log), values)
    if roll[0] == "d":
        assert audit(log).details["rolls"] == len(values)


@pytest.mark.parametrize(
    ("text", "players"),
    [
        (
            "Ash: 1d20 (1)\nR2D2: 1d20 (4)\nSmith, John: 1d20 (5)\nD4ve: 1d20 (6)",
            ["Ash", "D4ve", "R2D2", "Smith, John"],
        ),
        ("[21:04] <ash> 1d20 (1)\n21:05 Bo rolled 1d20 (2)\n**Cy**: 1d20 (2)", ["ash", "Bo", "Cy"]),
        ("<@222> :game_die:\n**Stealth**: 1d20 (3)\n**Total**: 3\nAsh: 1d20 (1); Bo: 1d20 (2)", ["222", "Ash", "Bo"]),
        ("Author,Content\nAvrae,@Bo :game_die: 1d20 (3)\nAsh,1d20 (2)", ["Ash", "Bo"]),
        ("Bo:rolling d20\n(\n5\n)\n=5\nAsh:I look\nRange: Self\nrolling d20\n(\n5\n)\n=5", ["Ash", "Bo"]),
    ],
)
def test_whose_roll_it_is(write, text, players):
    assert [test["group"] for test in audit(write("log", text), "player").details["tests"]] == [None, *players]


@pytest.mark.parametrize("bonus", ["", " + 0", " + 2", " - 1", " + 0 + 3", " + 2 + 2"])
@pytest.mark.parametrize("form", ["({a}+{b}){bonus}", "{a} + {b}{bonus}", "({a}, {b})", "{a} + {b}"])
def test_no_roll_is_misread_because_a_face_equals_a_bonus(form, bonus):
    for a, b in product(range(1, 5), repeat=2):
        total = a + b + sum(map(int, re.findall("[-+][0-9]", bonus.replace(" ", ""))))
        (two,) = terms_of(f"2d4{bonus}", form.format(a=a, b=b, bonus=bonus), str(total))
        (one,) = terms_of(
            f"1d4{bonus}", re.sub("(, | ?[+] ?)b", "", form.format(a=a, b="b", bonus=bonus)), str(total - b)
        )
        assert (list(two.faces), two.total, list(one.faces)) == ([a, b], str(a + b), [a])
