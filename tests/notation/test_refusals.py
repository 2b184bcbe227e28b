"""Expressions that read well and mean nothing. Each must be refused, whatever the words."""

import pytest

from exactdice import DiceError, UnboundedError, evaluate


@pytest.mark.parametrize(
    "text",
    [
        "flor(d6 / 2)",
        "floor(d6, 2)",
        "celestial(dice=2, 7, 3)",
        "cds(2, dice=3)",
        "let rung = d6 in tree(rung)",
        "d{1:d2, 2:1}",
        "d{1..d4}",
        "d{1:(0 - 1), 2:3}",
        "(d6).best",
        "(d6!).best",
        "cds(1) == 3",
        "chance(d6!)",
        "if d6! then 1 else 0",
        '(if d2 == 1 then "hit" else "miss") < "miss"',
        'bands(d6, "low", d4, "high")',
        'bands(d6, "low", 3, "high", 5)',
        'bands(d6, "low", 3, "low")',
        'bands(d6, "low", 5, "mid", 3, "high")',
        "rolls_to_reach(d6 - 2, 5)",
    ],
)
def test_nonsense_is_refused(text):
    with pytest.raises(DiceError):
        evaluate(text)


@pytest.mark.parametrize("text", ["d6! / d6!", "mod(3, d6!)", "4d6kh(d4!)", "tree_result(d6!)"])
def test_what_has_no_exact_answer_asks_for_a_cap(text):
    with pytest.raises(UnboundedError):
        evaluate(text)


@pytest.mark.parametrize("names", [{"a": "a + 1"}, {"a": "b", "b": "a"}, {"a": 1, "A": 2}])
def test_names_must_have_one_meaning(names):
    with pytest.raises(DiceError):
        evaluate("a", **names)
