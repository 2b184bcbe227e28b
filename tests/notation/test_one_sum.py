"""Several totals of one pool, added up, against playing every die."""

import random
from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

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
    "{} > 2 * lowest(r, 2)": lambda total, dice, roll: total > 2 * sum(dice[-2:]),
    "highest(r) == {}": lambda total, dice, roll: dice[0] == total,
    "abs({} - d2)": lambda total, dice, roll: abs(total - roll((1, 2))),
    "if d2 == 1 then {} else 0": lambda total, dice, roll: total if roll((1, 2)) == 1 else 0,
    "if {0} > 2 then {0} else 0": lambda total, dice, roll: total if total > 2 else 0,
    "let s = {} in s * s": lambda total, dice, roll: total * total,
    "let low = lowest(r, 2) in {} - low": lambda total, dice, roll: total - sum(dice[-2:]),
    "let low = lowest(r, 2) in ({} - low) * low": lambda total, dice, roll: (total - sum(dice[-2:])) * sum(dice[-2:]),
    "let s = {}, f(x) = x + s - nth(r, 3) in f(1) * f(2)": lambda total, dice, roll: prod(
        x + total - sum(dice[2:3]) for x in (1, 2)
    ),
    "let f(x) = x - nth(r, 3) in f({}) * f(9)": lambda total, dice, roll: prod(x - sum(dice[2:3]) for x in (total, 9)),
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


COUNTS = {
    "r": lambda face: face,
    "size(r)": lambda face: 1,
    "count(r, >= 2)": lambda face: face >= 2,
    "count(r, == 1)": lambda face: face == 1,
    "count(r, >= 3, == 2)": lambda face: (face >= 3) - (face == 2),
    "r cs{1, 4}": lambda face: face in (1, 4),
}


@pytest.mark.parametrize("seed", range(100))
def test_counts_of_dice_that_may_explode(seed):
    """A die that explodes over 12 times is left out, which is so rare that it bounds the error."""
    rng = random.Random(seed)
    explosion, count = rng.choice(["", "!", "!", "!!"]), rng.randint(1, 2)
    reads = rng.sample([*COUNTS][explosion == "!!" :], rng.randint(2, 3))
    terms = [(rng.choice([*TERMS]), read) for read in reads]
    rolls = [([face], Fraction(1, 4)) for face in (1, 2, 3, 4)]
    if explosion:
        rolls = [([4] * more + [face], Fraction(1, 4) ** (more + 1)) for more in range(13) for face in (1, 2, 3)]
    if explosion == "!!":
        rolls = [([sum(faces)], chance) for faces, chance in rolls]
    wanted = Counter()
    for dice in product(rolls, repeat=count):
        total = sum(TERMS[term] * COUNTS[read](face) for faces, _ in dice for face in faces for term, read in terms)
        wanted[total] += prod(chance for _, chance in dice)
    total = " ".join(["0", *[term.format(f"({read})") for term, read in terms]])
    found, left_out = evaluate(f"let r = {count}d4{explosion} in {total}"), 1 - wanted.total()
    for outcome in range(-30, 30):
        assert 0 <= found.probability(outcome) - wanted[outcome] <= left_out
    reached = evaluate(f"let r = {count}d4{explosion} in let s = {total} in s >= 2 and s < 5").chance()
    assert 0 <= reached - wanted[2] - wanted[3] - wanted[4] <= left_out


@pytest.mark.parametrize(
    "text",
    [
        "let r = 100d10! in count(r, >=7) + count(r, ==10) - count(r, ==1)",
        "let r = 100d10!, hits = count(r, >=7) + count(r, ==10), ones = count(r, ==1) in hits - ones",
    ],
)
def test_double_tens_and_botches_in_a_large_exploding_pool(text):
    """A die adds 4/10 + 1/10 - 1/10 on average, and leads to 10/9 dice."""
    with Budget(200_000):
        successes = evaluate(text)
    assert successes.mean() == 100 * Fraction(10, 9) * Fraction(4, 10)


def test_the_misses_of_an_exploding_pool():
    """Each of the three dice ends on 1 to 5, so it is a miss with 4/5."""
    misses = evaluate("let r = 3d6! in size(r) - count(r, >=5)")
    assert misses.weights() == {0: 1, 1: 12, 2: 48, 3: 64}


def test_the_two_sides_of_a_test_are_one_sum():
    """Both grow without end. Their difference is the misses, which are 3 dice that each end on 1 to 4 with 4/5."""
    assert evaluate("let r = 3d6! in size(r) > count(r, >=5)").chance() == 1 - Fraction(1, 5) ** 3


def test_a_size_beside_a_keep_is_no_total():
    assert evaluate("let r = 2d2 in highest(r) + 10 * size(r)").weights() == {21: 1, 22: 3}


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


def test_a_kind_of_die_that_is_not_rolled_need_not_suit_the_counts():
    found = evaluate('let r = {0d{"blank"} + d4} in count(r, >=3) + count(r, ==4)')
    assert found.weights() == {0: 2, 1: 1, 2: 1}
