"""Several totals of one pool, added up, against playing every die."""

import random
from fractions import Fraction

import pytest

from exactdice import LimitError, evaluate
from exactdice.limits import Budget
from tests.oracle import every_path

DICE = {"d5": (1, 2, 3, 4, 5), "d{-2..1}": (-2, -1, 0, 1), "d{0,2,2,3,5}": (0, 2, 2, 3, 5), "d{0,90}": (0, 90)}
READS = {  # of the dice from the highest down
    "r": sum,
    "highest(r)": lambda dice: dice[0],
    "r kh1": lambda dice: dice[0],
    "lowest(r)": lambda dice: dice[-1],
    "highest(r, 2)": lambda dice: sum(dice[:2]),
    "lowest(r, 3)": lambda dice: sum(dice[-3:]),
    "nth(r, 2)": lambda dice: sum(dice[1:2]),
    "r dh1 dl1": lambda dice: sum(dice[1:-1]),
    "count(r, >= 2)": lambda dice: sum(face >= 2 for face in dice),
    "highest(only(r, < 3))": lambda dice: max([face for face in dice if face < 3], default=0),
}
TERMS = {"+ {}": 1, "- {}": -1, "+ 2 * {}": 2, "- {} * 3": -3, "+ (-{})": -1, "- (0 - {})": 1, "+ 0 * {}": 0}
AROUND = {
    "{}": lambda total, dice, roll: total,
    "{} >= 3": lambda total, dice, roll: total >= 3,
    "abs({} - d2)": lambda total, dice, roll: abs(total - roll((1, 2))),
    "if d2 == 1 then {} else 0": lambda total, dice, roll: total if roll((1, 2)) == 1 else 0,
    "let s = {} in s * s": lambda total, dice, roll: total * total,
    "({}) * lowest(r)": lambda total, dice, roll: total * dice[-1],
    "{} + highest(r) / 2": lambda total, dice, roll: total + Fraction(dice[0], 2),
    "{} + r kh(d2)": lambda total, dice, roll: total + sum(dice[: roll((1, 2))]),
}


@pytest.mark.parametrize("seed", range(300))
def test_it_matches_exactly(seed):
    rng = random.Random(seed)
    groups = [(rng.randint(1, 4 // kinds), die) for kinds in [rng.randint(1, 2)] for die in rng.sample([*DICE], kinds)]
    cut, left = rng.choice([("", slice(None)), ("", slice(None)), ("kl3", slice(-3, None))])
    terms = [(rng.choice([*TERMS]), rng.choice([*READS][: rng.choice([8, 8, 10])])) for _ in range(rng.randint(2, 4))]
    around = rng.choice([*AROUND])

    def play(roll):
        dice = sorted([roll(DICE[die]) for count, die in groups for _ in range(count)], reverse=True)[left]
        total = sum(TERMS[term] * READS[read](dice) for term, read in terms)
        return AROUND[around](1 + total, dice, roll)

    pool = " + ".join(f"{count}{die}" for count, die in groups)
    total = " ".join(["1", *[term.format(f"({read})") for term, read in terms]])
    text = f"let r = {{{pool}}}{cut} in {around.format(total)}"
    assert evaluate(text).probabilities() == every_path(play)[0], text


def test_a_plus_sign_in_braces_joins_dice():
    def play(roll):
        dice = sorted(roll((1, 2, 3)) for _ in range(3))
        return min(dice[-1], dice[1])

    assert evaluate("let r = 3d3 in {r kh1 + r kh2}kl1").probabilities() == every_path(play)[0]


@pytest.mark.parametrize(
    "text", ["let r = 30d20 in highest(r) - lowest(r)", "let range(r) = highest(r) - lowest(r) in range(30d20)"]
)
def test_the_range_of_a_large_pool_is_little_work(text):
    with Budget(20_000):
        spread = evaluate(text)
    assert spread.probability(19) == Fraction(20**30 - 2 * 19**30 + 18**30, 20**30)


def test_one_that_is_too_large_is_refused_early():
    with Budget() as budget, pytest.raises(LimitError):
        evaluate("let r = 1000d100 in highest(r, 10) - lowest(r, 10)")
    assert budget.spent < 100_000
