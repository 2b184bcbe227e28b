"""Reads of one pool that the body needs together, against playing every die."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from exactdice import evaluate
from exactdice.combinatorics import fold
from exactdice.limits import Budget
from tests.oracle import every_path

DICE = {"d4": (1, 2, 3, 4), "dF": (-1, 0, 1), "d{0,2,2,7}": (0, 2, 2, 7), "d{0,90}": (0, 90)}
READS = {  # of the dice from the highest down
    "r": sum,
    "highest(r)": lambda dice: dice[0],
    "lowest(r)": lambda dice: dice[-1],
    "highest(r, 3)": lambda dice: sum(dice[:3]),
    "lowest(r, 2)": lambda dice: sum(dice[-2:]),
    "nth(r, 4)": lambda dice: sum(dice[3:4]),
    "(r dh1 dl1)": lambda dice: sum(dice[1:-1]),
    "count(r kl3, >= 2, == 1)": lambda dice: sum((face >= 2) - (face == 1) for face in dice[-3:]),
    "largest_set(r)": lambda dice: max(Counter(dice).values()),
    "sets(r)": lambda dice: sum(count > 1 for count in Counter(dice).values()),
    "unique(r)": lambda dice: sum(set(dice)),
    "lowest(only(r, > 1), 2)": lambda dice: sum([face for face in dice if face > 1][-2:]),
    "highest(only(r, < 1))": lambda dice: max([face for face in dice if face < 1], default=0),
}


def a_pool(rng):
    groups = [(rng.randint(1, 5 // kinds), die) for kinds in [rng.randint(1, 2)] for die in rng.sample([*DICE], kinds)]

    def play(roll):
        return sorted([roll(DICE[die]) for count, die in groups for _ in range(count)], reverse=True)

    return "{" + " + ".join(f"{count}{die}" for count, die in groups) + "}", play


@pytest.mark.parametrize("seed", range(200))
def test_every_answer_together(seed, monkeypatch):
    if seed % 2:  # so that a sum travels in FLINT's integers
        monkeypatch.setattr(fold, "_WIDE", 0)
    rng = random.Random(seed)
    (pool, play), reads = a_pool(rng), rng.sample([*READS], rng.randint(2, 3))
    fields = ", ".join(f"{name}: {read}" for name, read in zip("abc", reads, strict=False))
    text = f"let r = {pool} in ({fields})"

    def answers(roll):
        dice = play(roll)
        return tuple(READS[read](dice) for read in reads)

    found = {tuple(record): chance for record, chance in evaluate(text).probabilities().items()}
    assert found == every_path(answers)[0], text


def test_a_total_beside_another_read_is_little_work():
    """The least and the most each need every die on one face."""
    with Budget(2_000_000):
        found = evaluate("let r = 40d20 in r * highest(r)")
    assert found.probability(40) == found.probability(40 * 20 * 20) == Fraction(1, 20**40)
