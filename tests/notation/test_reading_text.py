"""Spelling, precedence, notes and refusals."""

import contextlib
from fractions import Fraction as F

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactdice import DiceError, ImpossibleError, NotationError, evaluate, raised_limits
from exactdice.notation.environment import STANDARD


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("4D6 DL1", "4d6kh3"),
        ("4d6k3", "4d6d1"),
        ("3W6 − 2", "3d6-2"),
        ("2T6 – 1", "2d6-1"),
        ("3 d 6", "3d6"),
        ("3d6 × 10", "3d6*10"),
        ("2d6 x 10", "2d6*10"),
        ("2d6\xa0≥\xa08", "2d6>=8"),
        ("2d6 = 7", "2d6==7"),
        ("d6 != 6", "d6<6"),
        ("/roll 2d6[fire] + 1", "2d6+1"),
        ("[[1d20 + [[2+3]] ]]", "d20+5"),
        ("tree(“3d8”).BAND >= ‘great’", 'tree("3d8").strength>=7'),
        ("[[3d4]]d2 + 1d[[2+4]]", "(3d4)d2 + d6"),
        ("1d8!-2 > 3", "d8! > 5"),
        ("LET R = 2D6 IN r + R", "2*2d6"),
        ("let dc = 15, k = 1, x = 2, t = 3, d = 1 in (x)d20kh(k) + t x d >= dc", "2d20kh1>=12"),
        ("let r = d6 in r!=6", "d6<6"),
        ("-2^2 + 2^3^2", "508"),
        ("2^-1", "0.5"),
        ("1 + 2 * 3 - 4 / 2 / 2", "6"),
        ("not 1 > 2 and 1 > 2 or 2 > 1", "true"),
        ("if d2 == 1 then 1 else 2 + 10", "d{1,12}"),
        ("2d20kh-1", "2d20kh1 - 1"),
        ("4dFro-1", "4d{-1:1, 0:4, 1:4}"),
        ("2d6rr1rr2", "2d{3..6}"),
        ("5d10cs>=8>=2", "(5d10cs>=8) >= 2"),
        ("let r = d4 - 1 in r > 0 and 6 / r > 2", "d2 == 1"),
        ("let r = d6 in 3d{r}", "3 * d6"),
        ("let n = 3 in mean((n)d6)", "21/2"),
        ("let r = 2d6 in r given r > 10 given r < 12", "11"),
    ],
)
def test_same_roll(typed, plain):
    assert evaluate(typed) == evaluate(plain)


@pytest.mark.parametrize(
    ("text", "column", "advice"),
    [
        ("", 1, ["the end"]),
        ("2d6 +", 6, ["the end"]),
        ("(2d6", 1, ["never closed"]),
        ("2d6 fire", 5, ["[fire]"]),
        ("2d6 d8", 5, ["+"]),
        ("[highest 1 of 2d20] + 5 >= 15", 1, ["only follows a term", "2d20kh1"]),
        ("d20 + [explode d6] + 2", 7, ["only follows a term"]),
        ("if true then [a] 1 else 2", 14, ["only follows a term"]),
        ("max([a] 1, 2)", 5, ["only follows a term"]),
        ("count(3d6, [a] 1)", 12, ["only follows a term"]),
        ("[a] /roll d6", 1, ["only follows a term"]),
        ("/roll 2d8r<2", 10, ["2d8rr<=2", "2d8ro<2"]),
        ("/roll 1d6!>5", 11, ["1d6!(>=5)"]),
        ("5d10cs>=8x>=9", 10, ["5d10!(>=9)cs>=8"]),
        ("1d20cs>19cf<2", 10, ["1d20cs>19f<2"]),
        ("2d6 + skil", 7, ["--set skil=3"]),
        ("nd6", 1, ["(n)d6"]),
        ("let d6 = 1 in 2", 5, ["reads as dice"]),
        ("let t1 = 1 in 2", 5, ["reads as dice", "t stands for d"]),
        ("1 < d6 < 4", 8, ["chained"]),
        ("if d6 then 1 else 2", 4, ["yes/no"]),
        ("if d6 > 1 then 1", 17, ['"else"']),
        ("2d6r1", 4, ["2d6ro1", "2d6rr1"]),
        ("d6!>=5", 4, ["d6! >= 5", "d6!(>=5)"]),
        ("d6!>=TN", 4, ["d6! >= TN", "d6!(>=TN)"]),
        ("d6!>=(4+1)", 4, ["d6! >= (4+1) to", "d6!(>=(4+1)) to"]),
        ("d8!>d6!", 4, ["write d8! > d6! to test the total"]),
        ("d8!>=2d6!", 4, ["write d8! >= 2d6! to test the total"]),
        ("d6!=6", 4, ["d6!(=6)", "d6 != 6"]),
        ("2d6x10", 4, ["2d6 * 10", "2d6!(=10)"]),
        ("7k3", 2, ["7d10!!kh3", "7d3"]),
        ("4d6e6", 4, ["4d6!(=6)"]),
        ("4d6p1", 4, ["dl1"]),
        ("4d6cf1", 4, ["cs"]),
        ("5d10cs >= 8", 7, ["cs>=8"]),
        ("4d6khk", 6, ["kh(k)"]),
        ("d0", 1, ["1 or more"]),
        ("d1!", 3, ["never stops"]),
        ("d6rr<=3rr>3", 8, ["never stops"]),
        ("1 + d6/(d2-1)", 5, ["divide by zero"]),
        ("(d4-3)d6", 1, ["0 or more"]),
        ("2 ^ (d2/2)", 1, ["whole"]),
        ("max(3d6)", 1, ["highest(3d6)"]),
        ("highest(d6, d8)", 13, ["max(a, b)"]),
        ("(2d6+1)kh1", 2, ["pool"]),
        ('d6 == "six"', 1, ["six"]),
        ("2d6 given 2d6 > 7", 11, ["let r = 2d6 in r given r > 7"]),
        ("1 + (let r = d6 in r given r > 2)", 20, ["branch or an operand"]),
        ("let r = 2d6 in chance(r >= 8)", 16, ["chance(let r = 2d6 in r >= 8)"]),
    ],
)
def test_an_error_points_and_advises(text, column, advice):
    with pytest.raises(NotationError) as error:
        evaluate(text)
    assert error.value.position + 1 == column
    assert all(part in error.value.problem for part in advice), error.value.problem


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("6d10>8", "6d10cs>8"),
        ("{2d6, d8}kh2", "{2d6 + d8}kh2"),
        ("d66", "10*d6 + d6"),
        ("2d6rr<2", "rr<=2"),
        ("2d6!kh1", "!!"),
        ("d6/2", "floor(d6/2)"),
        ("2d6d8", "+ d8"),
        ("{d6, d6}>5", "{d6, d6}cs>5"),
        ("d6!(>6)", "No face"),
        ("2d6[+3]", "label"),
        ("/roll 1d20cs>19+5", "marks criticals"),
        ("/roll 1d20>15", "1d20>=15"),
        ("[[1d100<45]]", "1d100<=45"),
        ("/roll 3d6>10", "3d6cs>10"),
        ("4d6kh3!", "4d6!kh3"),
        ("4d6dl1ro1cs>4", "4d6ro1dl1cs>4"),
        ("3d{d6ro2ro3}", "just rerolled"),
        ("let stat = 4d6kh3 in 6d{stat}kh1 >= 18", "6d{4d6kh3}"),
        ("let a = d4, b = a * a in 2d{b + a}", "2d{(let a = d4, b = a * a in b + a)}"),
        ("let n = 3 in 6d{n}", None),
        ("let r = d6 in d{r, 0}", None),
        ("2d6rr1rr2", None),
        ("1d20>15", None),
        ("2d6 [fire] + 3 [strength]", None),
        ("2d6>=8", None),
        ("floor(d6/2)", None),
        ("{d6, d8}kh1", None),
    ],
)
def test_notes_on_other_readings(text, note):
    notes = STANDARD.compile(text).notes()
    assert [note in found for found in notes] == [True] if note else not notes


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("d2", "one 2-sided die"),
        ("(2d6 + 1) * 2", "(two 6-sided dice plus 1) times 2"),
        (
            "d6!cap3",
            "one 6-sided die, exploding on the top face (adding dice to the pool, capped at 3 extra rolls a die)",
        ),
        ("atk - 1", "atk minus 1; where atk is one 20-sided die"),
    ],
)
def test_readings(text, reading):
    assert STANDARD.defining({"atk": "d20"}).compile(text).reading() == reading


def test_a_definition_is_one_roll_in_an_expression_and_another_in_each_summary():
    names = {"a": "d6", "b": "a + 1", "high": "a given a > 4"}
    assert evaluate("b - a", **names) == evaluate("1")
    assert evaluate("a - mean(a)", **names) == evaluate("d6 - 7/2")
    assert evaluate("b given a > 4", **names) == evaluate("high + 1", **names) == evaluate("d{6, 7}")
    assert evaluate("let a = 100 in b + a", **names) == evaluate("d6 + 101")
    assert evaluate("if n > 0 then share + share else 0", n=0, share="6 / n") == evaluate("0")
    with pytest.raises(DiceError, match="inside and outside"):
        evaluate("high - a", **names)
    with pytest.raises(ImpossibleError):
        evaluate("a given a > 6", **names)


def test_large_pools_are_folded_not_listed():
    # All the dice lie within a given ten faces, less the rolls that miss either end.
    assert evaluate("let r = 30d10 in highest(r) - lowest(r)").probability(9) == F(10**30 - 2 * 9**30 + 8**30, 10**30)
    assert evaluate("longest_run(50d2)").probability(1) == evaluate("largest_set(50d2)").probability(50) == F(2, 2**50)
    assert evaluate("let r = 50d10 in count(r, >= 8) - count(r, 1)").mean() == 10


PIECES = [
    "d6",
    "2d4",
    "3d6",
    "d{0,1}",
    "dF",
    "!",
    "!!",
    "!p",
    "xo",
    "cap2",
    "kh",
    "kl1",
    "dl",
    "dh2",
    "ro1",
    "rr<2",
    "cs>=3",
    "f1",
    "min2",
    "(",
    ")",
    "{",
    "}",
    ",",
    "+",
    "-",
    "*",
    "/",
    "^",
    ">=",
    "==",
    "0",
    "1",
    "2",
    "7",
    "0.5",
    "r",
    "s",
]
PIECES += [
    " let r = ",
    " in ",
    " if ",
    " then ",
    " else ",
    " given ",
    " and ",
    " not ",
    '"a"',
    "tree(6)",
    ".band",
    "true",
    " ",
]
PIECES += [f"{name}(" for name in ("mean", "chance", "max", "highest", "count", "floor", "bands", "largest_set", "ore")]


@pytest.mark.slow
@settings(max_examples=1500)
@given(st.one_of(st.text(max_size=20), st.lists(st.sampled_from(PIECES), max_size=8).map("".join)))
def test_any_text_gives_a_result_or_a_dice_error(text):
    with contextlib.suppress(DiceError), raised_limits(0.02):
        expression = STANDARD.compile(text)
        assert expression.reading()
        assert all(expression.notes())
        assert expression.answer().roll.probability("no such outcome") == 0
