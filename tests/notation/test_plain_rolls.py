"""Rolls that need no syntax tree, against every way that their dice can fall."""

from collections import Counter
from itertools import product

import pytest

from exactdice import DiceError, LimitError, evaluate, raised_limits
from exactdice.notation.plain import plain_roll

CUTS = {
    "kh": lambda dice, n: dice[len(dice) - n :],
    "kl": lambda dice, n: dice[:n],
    "dh": lambda dice, n: dice[: len(dice) - n],
    "dl": lambda dice, n: dice[n:],
}


def enumerated(count, faces, rule):
    return sorted(Counter(rule(sorted(dice)) for dice in product(faces, repeat=count)).items())


@pytest.mark.parametrize(("count", "sides"), [(2, 20), (3, 2), (4, 6), (6, 3)])
@pytest.mark.parametrize("cut", CUTS)
@pytest.mark.parametrize(("tail", "bonus"), [("", 0), ("+3", 3), (" - 12", -12)])
def test_keeps_and_drops(count, sides, cut, tail, bonus):
    for n in range(1, count):
        wanted = enumerated(count, range(1, sides + 1), lambda dice, n=n: sum(CUTS[cut](dice, n)) + bonus)
        assert list(plain_roll(f"{count}d{sides}{cut}{n}{tail}").weights().items()) == wanted


@pytest.mark.parametrize(("text", "count", "sides"), [("d2", 1, 2), ("d20", 1, 20), ("3d6", 3, 6), ("5d4dl0", 5, 4)])
def test_sums(text, count, sides):
    assert list(plain_roll(text).weights().items()) == enumerated(count, range(1, sides + 1), sum)


@pytest.mark.parametrize(
    "text", ["3d1", "3d6kh0", "3d6kh4", "3d6dl3", "3d6dh9", "0d6", "3d6\n", "3d6+1d4", "3d6+1.5", "300d20kh30", "2d6+٣"]
)
def test_anything_else_is_left_to_the_parser(text):
    assert plain_roll(text) is None


@pytest.mark.parametrize("text", ["100d6", "20d10kh10", "1000d6kh3", "300d4kl1 - 007", "d1000"])
def test_larger_rolls_are_those_of_the_syntax_tree(text):
    assert plain_roll(text).weights() == evaluate(f"({text})").weights()


def test_it_is_held_to_the_limits():
    with raised_limits(1e-6), pytest.raises(LimitError):
        plain_roll("100d6")


def test_a_bad_name_is_refused_beside_a_plain_roll():
    with pytest.raises(DiceError, match="d6"):
        evaluate("3d6", d6=1)


@pytest.mark.parametrize("faces", [(0, 0, 1, 3), (7,), (10, 1, 100, 1)])
def test_a_list_of_numbered_faces(faces):
    roll = evaluate(f"3d{{{', '.join(map(str, faces))}}}kh2")
    wanted = enumerated(3, faces, lambda dice: sum(dice[1:]))
    assert [(x, chance * len(faces) ** 3) for x, chance in roll.probabilities().items()] == wanted
