"""What `odds` says about an expression, where leaving it out would mislead."""

import pytest

from exactdice import DiceError, evaluate
from exactdice.notation.environment import STANDARD


def test_the_reading_of_a_count_includes_its_failures(run):
    reading = run("odds", "count(2d100, >= 81, <= 17)").output.replace("count(2d100, >= 81, <= 17)", "")
    assert "81 or more" in reading and "17 or less" in reading


def test_a_test_of_mixed_dice_offers_the_count(run):
    assert "{2d6 + d8}kh2cs>=5" in run("odds", "{2d6 + d8}kh2>=5").output


TWO_HANDS = "let k = deck{1..6}, a = draw(2, k), b = draw(2, cancel(k, a)) in "


def test_hands_with_a_comma_between_them_get_a_note():
    noted, joined = (STANDARD.compile(f"{TWO_HANDS}size(cancel(k, {hands}))") for hands in ("{a, b}", "{a + b}"))
    assert ["write {a + b} for the cards themselves" in note for note in noted.notes()] == [True]
    assert not joined.notes()


def test_a_sum_of_pools_where_one_is_needed_offers_braces():
    with pytest.raises(DiceError, match=r"write \{a \+ b\} for all their dice, or \{a, b\}"):
        evaluate(f"{TWO_HANDS}cancel(k, a + b)")
