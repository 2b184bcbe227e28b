"""Named pools of exploding dice that are read in several ways, against every roll but the rarest."""

import operator
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

import pytest

from exactdice import evaluate
from exactdice.limits import Budget

RAREST = 1e-11
CLOSE = 1e-6  # over the chance of all the rolls that are rarer

POOLS = {
    "3d4!!": [(4, "!!")] * 3,
    "3d4!": [(4, "!")] * 3,
    "2d5!p": [(5, "!p")] * 2,
    "{d3!! + 2d5!!}": [(3, "!!"), (5, "!!"), (5, "!!")],
    "{2d4!! + d6}": [(4, "!!"), (4, "!!"), (6, "")],
}
READS = {  # of the dice from the highest down
    "r": sum,
    "highest(r)": lambda dice: dice[0],
    "highest(r, 2)": lambda dice: sum(dice[:2]),
    "lowest(r)": lambda dice: dice[-1],
    "nth(r, 2)": lambda dice: dice[1],
    "count(r, 1)": lambda dice: dice.count(1),
    "count(r, >= 3)": lambda dice: sum(face >= 3 for face in dice),
    "size(r)": len,
}
TESTS = {">=": operator.ge, "<": operator.lt, "==": operator.eq}


def throws(sides, kind):
    """The dice that one die leaves, with their chance."""
    if not kind:
        return [((face,), 1 / sides) for face in range(1, sides + 1)]
    found = []
    for again, last in product(range(25), range(1, sides)):
        first, *extra = [*[sides] * again, last]
        dice = [first, *[face - (kind == "!p") for face in extra]]
        found.append(((sum(dice),) if kind == "!!" else tuple(dice), sides ** -(again + 1)))
    return found


@cache
def rolls(pool):
    found = Counter()
    for each in product(*[throws(*die) for die in POOLS[pool]]):
        if (chance := prod(chance for _, chance in each)) > RAREST:
            found[tuple(sorted((face for dice, _ in each for face in dice), reverse=True))] += chance
    assert sum(found.values()) > 1 - CLOSE
    return found


def check(pool, text, rule):
    wanted = Counter()
    for dice, chance in rolls(pool).items():
        wanted[rule(dice)] += chance
    found = evaluate(f"let r = {pool} in {text}")
    for outcome, chance in wanted.most_common(20):
        assert found.probability(outcome) == pytest.approx(chance, abs=CLOSE), (pool, text, outcome)
    for power, moment in ((1, found.mean()), (2, found.variance() + found.mean() ** 2)):
        assert moment == pytest.approx(sum(x**power * p for x, p in wanted.items()), abs=CLOSE * 100**power)


@pytest.mark.parametrize("seed", range(100))
def test_two_tests_that_choose_among_three_reads(seed):
    rng = random.Random(seed)
    tests = [(rng.choice([*READS]), rng.choice([*TESTS]), rng.randint(1, 9)) for _ in range(2)]
    values = rng.choices([*READS], k=3)
    first, second = (f"{read} {symbol} {number}" for read, symbol, number in tests)

    def rule(dice):
        passes = [TESTS[symbol](READS[read](dice), number) for read, symbol, number in tests]
        place = [*passes, True].index(True)
        return READS[values[place]](dice) + place

    text = f"if {first} then {values[0]} else if {second} then {values[1]} + 1 else {values[2]} + 2"
    check(rng.choice([*POOLS]), text, rule)


SUMS = {
    "r - lowest(r)": lambda dice: sum(dice[:-1]),
    "max(highest(r, 2) - r, -9)": lambda dice: max(-sum(dice[2:]), -9),
    "2 * highest(r) + 2 * nth(r, 2) >= 21": lambda dice: 2 * sum(dice[:2]) >= 21,
    "if r - highest(r) > 6 then r - highest(r) else 0": lambda dice: sum(dice[1:]) * (sum(dice[1:]) > 6),
}


@pytest.mark.parametrize("text", SUMS)
@pytest.mark.parametrize("pool", POOLS)
def test_a_sum_of_reads_that_comes_to_one_keep(pool, text):
    check(pool, text, SUMS[text])


def test_shifts_of_one_exploding_roll_may_lie_far_apart():
    """Each is a d6! and a number, so the mean is 21/5 and that of the numbers."""
    with Budget(20_000):
        roll = evaluate("let n = d{0, 1, 999, 1000, 1000000000} in if n < 0 then n else d6! + n")
        assert 5 * roll.mean() == 21 + 1_000_002_000
        assert roll.probability(7) == Fraction(1, 5 * 36)  # 1 + 6 cannot be


def test_reads_that_are_only_compared_are_little_work():
    """Three hits total at least 15, and the other dice 7. A die has no hit, one or two with these chances."""
    none, one, two = Fraction(2, 5), Fraction(27, 50), Fraction(27, 500)
    fewer = none**10 + 10 * none**9 * (one + two) + 45 * none**8 * one**2
    with Budget(100_000):
        found = evaluate("let r = 10d10! in count(r, >= 5) >= 3 and r >= 22")
    assert found.chance() == 1 - fewer
