"""Reads of one pool that the body needs together, against playing every die."""

import random
from collections import Counter
from fractions import Fraction

import pytest

from exactdice import DiceError, evaluate
from exactdice.combinatorics import fold
from exactdice.limits import Budget
from tests.notation.generated_pools import TESTS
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
        monkeypatch.setattr(fold, "_WIDE", 1)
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


BODIES = {  # of two reads, a test and a number
    "if {a} {test} {n} then {b} else -1": lambda a, b, test, n, roll: b if test(a, n) else -1,
    "{b} * ({n} {test} {a} or {a} == 2)": lambda a, b, test, n, roll: b * (test(n, a) or a == 2),
    "{a} {test} {n} and {b} > 1": lambda a, b, test, n, roll: test(a, n) and b > 1,
    "if {a} {test} {n} then {a} else {b}": lambda a, b, test, n, roll: a if test(a, n) else b,
    "if {a} {test} {n} / 2 or {a} > 5 then {b} else 0": lambda a, b, test, n, roll: b * (test(2 * a, n) or a > 5),
    "{a} {test} {b} or {a} == {n}": lambda a, b, test, n, roll: test(a, b) or a == n,
    "{b} * ({a} {test} d3 or {a} == {n})": lambda a, b, test, n, roll: b * (test(a, roll((1, 2, 3))) or a == n),
    "let x = {a}, t = {n} in {b} * (x {test} t or x < 0)": lambda a, b, test, n, roll: b * (test(a, n) or a < 0),
    "let x = {a} in if x {test} {n} then {b} else x": lambda a, b, test, n, roll: b if test(a, n) else a,
    "let t = d3 in {b} * ({a} {test} t) + 0 * t": lambda a, b, test, n, roll: b * test(a, roll((1, 2, 3))),
    "let f(t) = {a} {test} t in {b} * (f(1) or {a} > {n})": lambda a, b, test, n, roll: b * (test(a, 1) or a > n),
    "let x = {a}, f(t) = x + t in f({b}) * (x {test} {n})": lambda a, b, test, n, roll: (a + b) * test(a, n),
}


@pytest.mark.parametrize("seed", range(400))
def test_reads_that_are_compared(seed):
    rng = random.Random(seed)
    (pool, play), (a, b) = a_pool(rng), rng.sample([*READS], 2)
    body, test, n = rng.choice([*BODIES]), rng.choice([*TESTS]), rng.randint(-1, 7)
    forms = [
        "let r = {pool} in {body}",
        "let n = {n} + d2, r = {pool} in {body}",
        "let g(r, n) = {body} in g({pool}, {n})",
    ]
    form = rng.choice(forms[: 2 if "f(" in body else 3])
    text = form.format(pool=pool, n=n, body=body.format(a=a, b=b, test=test, n=n if form is forms[0] else "n"))

    def result(roll):
        dice, more = play(roll), roll((1, 2)) if form is forms[1] else 0
        return BODIES[body](READS[a](dice), READS[b](dice), TESTS[test], n + more, roll)

    assert evaluate(text).probabilities() == every_path(result)[0], text


@pytest.mark.parametrize(
    "text",
    [
        "let r = 10d100 in r given highest(r) < 90 and lowest(r) > 10",
        "let r = 10d100, top = highest(r), bottom = lowest(r), margin = 10 in r given top < 90 and bottom > margin",
    ],
)
def test_the_ends_of_a_wide_pool_are_little_work_if_they_are_only_compared(text):
    with Budget(500_000):
        found = evaluate(text)
    assert found == evaluate("10d{11..89}")


def test_rolled_targets_share_a_fold():
    with Budget(600_000):
        found = evaluate("let t = d100, r = 20d10 in t > 0 and r >= t + 100 and largest_set(r) == 20")
    assert found.chance() == Fraction(20 + 40 + 60 + 80 + 100, 100 * 10**20)  # twenty sixes, sevens and so on


@pytest.mark.parametrize(
    ("text", "chance"),
    [
        ("longest_run(cancel(2d3, d{1.5})) == 2", Fraction(4, 9)),  # 1 and 2, or 2 and 3, either way round
        ("let a = 2d3, b = d{1.5} in longest_run(a) == 2 and wins(a, b) >= 0", Fraction(4, 9)),
        ("let r = 3d{1, 1.5, 2} in longest_run(only(r, {1, 2})) == 2 and r > 0", Fraction(27 - 8 - 8 + 1, 27)),
    ],
)
def test_a_fraction_that_is_not_among_the_dice_breaks_no_run(text, chance):
    assert evaluate(text).chance() == chance


def test_fractions_make_no_run_though_another_pool_has_the_numbers_between_them():
    with pytest.raises(DiceError, match="must be a whole number"):
        evaluate("longest_run(cancel(2d{1/2, 3/2}, d6))")


def test_a_sum_beside_the_largest_set_of_dice_with_one_face():
    assert evaluate("let r = 3d1, s = 2d1 in wins(r, s) + largest_set(s)").probabilities() == {2: 1}


def test_two_pools_counted_against_each_others_highest_die_take_one_fold():
    with Budget(40_000):
        ahead = evaluate("let a = 5d20, b = 5d20 in count(a, > highest(b)) > count(b, > highest(a))")
    best = [Fraction(face**5 - (face - 1) ** 5, 20**5) for face in range(1, 21)]
    assert ahead.chance() == (1 - sum(chance**2 for chance in best)) / 2  # whoever has the higher best die is ahead


def test_a_read_that_hangs_on_a_die_that_shows_yes_or_no():
    """All four match the highest if none shows yes, or if all do."""
    found = evaluate("let r = 4d{d2 == 1} in size(only(r, >= highest(r)))")
    assert found.probabilities() == {1: Fraction(4, 16), 2: Fraction(6, 16), 3: Fraction(4, 16), 4: Fraction(2, 16)}
