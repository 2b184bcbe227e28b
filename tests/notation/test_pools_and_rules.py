"""Generated pools, decks, symbol dice and rules, against playing every die."""

from fractions import Fraction

import pytest

from exactdice import evaluate, raised_limits
from exactdice.dice import makeups
from tests.notation.generated_pools import DealGenerator, PoolGenerator, cancel
from tests.notation.test_against_enumeration import MOSTLY_SLOW, seeds
from tests.oracle import TooManyPaths, every_path


@pytest.mark.parametrize("batch", MOSTLY_SLOW)
@pytest.mark.parametrize("generator", [PoolGenerator, DealGenerator])
def test_they_match_exactly(generator, batch):
    varied = 0
    for rng in seeds(batch, 200):
        text, play = generator(rng).expression()
        try:
            chances, _ = every_path(play, most=800)
        except TooManyPaths:
            continue
        assert evaluate(text).probabilities() == chances, text
        varied += len(chances) > 1
    assert varied > 60


@pytest.mark.parametrize("target", ["2", "3", "t", "(d3)"])
@pytest.mark.parametrize(("dice", "most"), [(2, 1), (3, 2)])
def test_successes_in_a_named_pool_and_its_bonus_dice(dice, most, target):
    def play(roll):
        t, first = roll((1, 2, 3)), [roll((1, 2, 3)) for _ in range(dice)]
        bonus = [roll((1, 2, 3, 4)) for _ in range(min(first.count(3), most))]
        needed = roll((1, 2, 3)) if target == "(d3)" else int(target.replace("t", str(t)))
        return sum(face >= needed for face in first + bonus) + 10 * t

    text = f"let t = d3, r = {dice}d3 in {{r + (min(count(r, >=3), {most}))d4}}cs>={target} + 10 * t"
    assert evaluate(text).probabilities() == every_path(play)[0]


def test_a_pool_that_earns_bonus_dice_is_not_listed():
    with raised_limits(0.01):
        successes = evaluate("let r = 10d10 in {r + (min(count(r, >=9), 2))d10}cs>=8")
    assert successes.probability(0) == Fraction(7, 10) ** 10


def test_a_pool_that_a_rule_reads_against_itself():
    def play(roll):
        a, b = [roll((1, 2, 3)) for _ in range(2)], [roll((1, 2)) for _ in range(2)]
        return sum(face < min(a) for face in a) + max(a) + 2 * sum(face < min(a) for face in b)

    text = "let a = 2d3, under(b) = count(b, < lowest(a)), n = under(2d2), m = n + n in under(a) + highest(a) + m"
    assert evaluate(text).probabilities() == every_path(play)[0]


def test_a_rule_names_what_is_left_of_fresh_dice_and_a_named_pool():
    def play(roll):
        a, fresh = [roll((1, 2, 3)) for _ in range(2)], [roll((1, 2)) for _ in range(2)]
        return max(a) + 7 * (a.count(2) + 3 * max(cancel([max(fresh)], a), default=0))

    text = "let a = 2d3, f(p, s) = (let q = cancel(p kh1, s) in count(s, 2) + 3 * highest(q)) in "
    assert evaluate(text + "highest(a) + 7 * f(2d2, a)").probabilities() == every_path(play)[0]


def test_a_bag_of_chips_is_emptied_with_no_fold(monkeypatch):
    chips = [(1, 1), (1, 1), (2, 2), (0, 1), (0, 1), (0, 4)]

    def play(roll):
        bag, white, score = list(chips), 0, 0
        while white < 3:
            bag.remove(chip := roll(tuple(bag)))
            white, score = white + chip[0], score + chip[1]
        return score

    monkeypatch.delattr(makeups, "folded")
    bag = ", ".join(f"(white: {white}, value: {value})" for white, value in chips)
    rule = "go(bag, w) = if w >= 3 then 0 else let c = draw(1, bag) in c.value + go(cancel(bag, c), w + c.white)"
    assert evaluate(f"let {rule} in go(deck{{{bag}}}, 0)").probabilities() == every_path(play)[0]
