"""Named rolls that are only compared, with fixed numbers or with each other, against playing every die."""

import random
from fractions import Fraction
from itertools import pairwise
from math import comb, floor

import pytest

from exactdice import DiceError, UnboundedError, evaluate
from exactdice.limits import Budget
from tests.oracle import every_path


def exploding(roll, sides):
    face = roll(range(1, sides + 1))
    return face + exploding(roll, sides) if face == sides else face


FINITE = {
    "d6": lambda roll: roll(range(1, 7)),
    "d20": lambda roll: roll(range(1, 21)),
    "d40 / 3": lambda roll: Fraction(roll(range(1, 41)), 3),
    "2d3 - 4": lambda roll: roll((1, 2, 3)) + roll((1, 2, 3)) - 4,
    "d{0, 2, 2, 7}": lambda roll: roll((0, 2, 2, 7)),
    "d5 / 2": lambda roll: Fraction(roll(range(1, 6)), 2),
    "d3 > 1": lambda roll: roll((1, 2, 3)) > 1,
    "3": lambda roll: 3,
}
ENDLESS = {
    "d4!": lambda roll: exploding(roll, 4),
    "5 - d3!": lambda roll: 5 - exploding(roll, 3),
    "d3! / 2": lambda roll: Fraction(exploding(roll, 3), 2),
}
MARGINS = {  # which exploding dice allow
    "if a > b then 2 else if a == b then 1 else 0": lambda a, b: 2 if a > b else int(a == b),
    "if a > b then a - b else 0": lambda a, b: a - b if a > b else 0,
    "if b + 2 <= a then 2 else if a - b < -1 then 0 else 1": lambda a, b: 2 if b + 2 <= a else int(a - b >= -1),
    "if a + b >= 6 then 1 + b + a else 0": lambda a, b: 1 + b + a if a + b >= 6 else 0,
    "(a > 2 * b) + (2 * a - b * 4 == 2)": lambda a, b: (a > 2 * b) + (2 * a - b * 4 == 2),
    "if a >= 2 and a > b then floor((a - b) / 2) else -1": lambda a, b: floor((a - b) / 2) if b < a >= 2 else -1,
    "if 2 * b - 1 < 4 then 9 else (a > b) - (a < b)": lambda a, b: 9 if 2 * b - 1 < 4 else (a > b) - (a < b),
    "if a == 1 or -a < -5 then 7 else (a >= b) + (a > b)": lambda a, b: 7 if a == 1 or a > 5 else (a >= b) + (a > b),
    "let f(x, y) = x - y > 0 in f(a, b) + 2 * f(b, a)": lambda a, b: (a > b) + 2 * (b > a),
    "let f(x, n) = x >= n / 2 in f(a, 5) + (a > b) + (a == b)": lambda a, b: (2 * a >= 5) + (a >= b),
    "let x = a + 2, y = b + 1 in (x > y) + (x == y) + (a / 2 < b / 2)": lambda a, b: (a + 1 >= b) + (a < b),
    "let f(x) = x + 1 in (f(a - b) > 0) + (a == b)": lambda a, b: (a - b + 1 > 0) + (a == b),
}
ZONED = {  # which they allow if they have a lowest outcome
    "if a < 3 and b < 3 then 5 else (a > b) - (a < b)": lambda a, b: 5 if max(a, b) < 3 else (a > b) - (a < b),
    "if b == 1 then 7 else if a > 1 and a > b then a - b else 0": lambda a, b: (
        7 if b == 1 else (a > max(b, 1)) * (a - b)
    ),
    "(a > 4) + (b > 2) + 3 * (2 * b > a) + (a < 2 * b - 2)": lambda a, b: (
        (a > 4) + (b > 2) + 3 * (2 * b > a) + (a < 2 * b - 2)
    ),
}
OTHERS = {  # which come near to being margins or zones
    "(a > 2) + (b > 2) + (a + b > 9) + (a + b < 6)": lambda a, b: (a > 2) + (b > 2) + (a + b > 9) + (a + b < 6),
    "let f(n) = if n == 0 then a else f(n - 1) in f(1) + (a > b) + (a < b)": lambda a, b: a + (a != b),
    "let x = a + 1, f(n) = if n == 0 then x else f(n - 1) in f(1) + (a > b) + (a < b)": lambda a, b: a + 1 + (a != b),
    "(a > b) + (a > 2 * b)": lambda a, b: (a > b) + (a > 2 * b),
    "(a > b) + (a + b > 4)": lambda a, b: (a > b) + (a + b > 4),
    "if a > b then a else b": max,
    "if a > b then a - b else a": lambda a, b: a - b if a > b else a,
    "(a > b) + (a > 2) + (b > 1) + (a == b)": lambda a, b: (a > b) + (a > 2) + (b > 1) + (a == b),
    "(2 * a > 3) + (a + 1 <= 3) + (b == 2) + (3 - b > 0)": lambda a, b: (2 * a > 3) + (a <= 2) + (b == 2) + (b < 3),
    "(a * a > 4) + (a > b) + (a < b)": lambda a, b: (a * a > 4) + (a != b),
    "(a + a > b + 3) + (a > b + 1)": lambda a, b: (a + a > b + 3) + (a > b + 1),
    "(a > b - b + 2) + (a > b)": lambda a, b: (a > 2) + (a > b),
    "(a + 0 * b > 1) + (0 * a > b - 2)": lambda a, b: (a > 1) + (b < 2),
    "let f(x) = x + a in f(a > b) + (a == b)": lambda a, b: (a > b) + a + (a == b),
    "let x = a in (x > b) + (a < b) + (x > 1)": lambda a, b: (a != b) + (a > 1),
    "2d{a - b} + (a > b)": lambda a, b: 2 * (a - b) + (a > b),
    "(max(a, b) >= 4) + (a == 1) + 2 * (b == 1)": lambda a, b: (max(a, b) >= 4) + (a == 1) + 2 * (b == 1),
    "(5 - 2 * min(a, b + 1, 3) > 1) + (a > b)": lambda a, b: (5 - 2 * min(a, b + 1, 3) > 1) + (a > b),
    "let m = max(a, 2) in (m > 3) + (b > 1) + (b > 2) + m": lambda a, b: (a > 3) + (b > 1) + (b > 2) + max(a, 2),
    "let m = max(a, b) in (m + m > 7) + (a == m)": lambda a, b: (2 * max(a, b) > 7) + (a >= b),
    "(max(min(a, 3), b) > 2) + (a > 5) + (b == 0)": lambda a, b: (max(min(a, 3), b) > 2) + (a > 5) + (b == 0),
    "(max(a, 2) + min(b, 3) > 5) + (a < b)": lambda a, b: (max(a, 2) + min(b, 3) > 5) + (a < b),
    "(max(a, b) * min(a, b) > 4) + (a > 1)": lambda a, b: (a * b > 4) + (a > 1),
}
BETWEEN = {  # names that are bound between the two, with what they add
    "c = 2": lambda a, roll: 2,
    "c = d2": lambda a, roll: roll((1, 2)),
    "c = a > 1": lambda a, roll: a > 1,
}


def written(rng, rolls, bodies, betweens):
    first, second = rng.choice([*rolls]), rng.choice([*rolls])
    body, between = rng.choice([*bodies]), rng.choice(betweens)

    def play(roll):
        a, b = rolls[first](roll), rolls[second](roll)
        return bodies[body](a, b) + 100 * BETWEEN[between](a, roll)

    text = rng.choice(
        [
            f"let a = {first}, {between}, b = {second} in ({body}) + 100 * c",
            f"let b = {second}, a = {first}, {between} in ({body}) + 100 * c",
            f"let g(a, b) = (let {between} in ({body}) + 100 * c) in g({first}, {second})",
        ]
    )
    return text, play


@pytest.mark.parametrize("seed", range(400))
def test_finite_rolls_match_exactly(seed):
    text, play = written(random.Random(seed), FINITE, MARGINS | ZONED | OTHERS, [*BETWEEN])
    assert evaluate(text).probabilities() == every_path(play)[0], text


@pytest.mark.parametrize("seed", range(150))
def test_exploding_rolls_match_but_for_the_rarest(seed):
    rolls, bodies, betweens = ENDLESS | {"d6": FINITE["d6"]}, MARGINS, ["c = 2", "c = d2"]
    if seed % 2:
        del rolls["5 - d3!"]
        bodies, betweens = MARGINS | ZONED, [*BETWEEN]
    text, play = written(random.Random(seed), rolls, bodies, betweens)
    wanted, left_out = every_path(play, rarest=10**8)
    found = evaluate(text)
    assert left_out < Fraction(1, 10**6)
    for outcome, chance in wanted.items():
        assert 0 <= found.probability(outcome) - chance <= left_out, text


def test_a_tie_of_two_exploding_dice():
    """Both stop at once with 5/36, or both explode with 1/36 and start again."""
    found = evaluate('let a = d6!, b = d6! in if a > b then "win" else if a == b then "tie" else "lose"')
    assert found.probabilities() == {"win": Fraction(3, 7), "tie": Fraction(1, 7), "lose": Fraction(3, 7)}


def test_a_name_that_is_made_from_an_exploding_one():
    """The total passes 9 when the die shows 6 and then anything but a 1."""
    found = evaluate("let a = d6!, total = a + 2 in if total > 9 or total == 3 then a else 0")
    assert [found.probability(n) for n in (1, 7, 8)] == [Fraction(1, 6), 0, Fraction(1, 36)]


@pytest.mark.parametrize(
    "text",
    [
        "let a = d6!, b = a + d6! in b > 2 * a or b == a + 1",
        "let a = 7 - d6!, b = 7 - d6! in if b <= a then abs(8 - b + a) else a",
    ],
)
def test_names_that_no_depth_decides_are_refused_early(text):
    with Budget(1_000_000), pytest.raises(UnboundedError):
        evaluate(text)


def test_a_chain_of_names_made_from_one_exploding_roll_is_little_work():
    """Each name is one more than the last, and must beat a number that is three more."""
    names = "abcefghi"
    chain = ", ".join(f"{name} = {before} + 1" for before, name in pairwise(names))
    tests = " + ".join(f"({name} > {4 + 3 * place})" for place, name in enumerate(names))
    with Budget(200_000):
        found = evaluate(f"let a = d6!, {chain} in {tests}")
    assert found.probability(8) == Fraction(1, 6**3)  # the first is over 18
    assert found.probability(0) == Fraction(4, 6)


def test_a_plain_roll_may_come_twice_in_a_margin_of_pool_reads():
    """Each die ends on a 1 with 1/5, and has 2/5 hits on average."""
    found = evaluate("let r = 3d6!, ones = count(r, 1), hits = count(r, >=5) in 0 - ones - ones + hits")
    assert found.mean() == 3 * (Fraction(2, 5) - 2 * Fraction(1, 5))


def test_outcomes_far_apart_are_tried_one_by_one():
    found = evaluate("let a = d6!, b = d{0, 10^9} in (a + b > 5) + (a + b == 5)")
    assert found.probability(0) == Fraction(1, 2) * Fraction(4, 6)


@pytest.mark.parametrize(("low", "divisor", "over"), [(4, 6, 3), (6, 20, 3), (4, 100, 1), (5, 20, 13), (5, 20, 14)])
def test_a_test_that_a_shallow_fault_hides(low, divisor, over):
    """Until the depth passes `low` the product is of an open roll. Only the far test gives a negative result."""
    found = evaluate(f"let a = d6! in if a < {low} then a * a else if a / {divisor} > {over} then -a else 0")
    sixes, rest = divmod(divisor * over, 6)
    assert found.at_most(-1) == Fraction(6 - rest, 6 ** (sixes + 1))


def test_a_test_that_two_faults_hide():
    near = "if a / 2 < 3 then 12 / a else if a / 2 < 13 then a * a"
    found = evaluate(f"let a = d4! in {near} else if a > 260 then -a else 0")
    assert found.at_most(-1) == Fraction(1, 4**65)


def test_a_rehearsal_expects_zones_whatever_the_names_outside():
    """For each a, b must lie over a + 7, or over a in a critical, and under 2,900."""
    test = "b > a + (if crit then 0 else 7) and b < 2900"
    found = evaluate(f"let a = d1000, crit = a > 950, b = d3000 in if {test} then a else 0")
    assert found.at_least(1) == Fraction(sum(2899 - a - 7 * (a <= 950) for a in range(1, 1001)), 3_000_000)


def test_a_far_edge_that_is_never_met_costs_nothing():
    found = evaluate("let a = d20, b = d6! in if a > 20 then b > 1000000 else a > b")
    wanted, _ = every_path(lambda roll: roll(range(1, 21)) > exploding(roll, 6), rarest=10**6)
    assert found.chance() == wanted[True]  # the paths left out have passed 20


def test_a_margin_in_a_rule_that_repeats():
    """A round that is no tie goes to the d6 in 14 ways of 20."""
    duel = "let duel() = let a = d6, b = d4 in if a > b then 1 else if a < b then 0 else duel() in duel()"
    assert evaluate(duel).probability(1) == Fraction(14, 20)


def test_a_margin_under_a_condition():
    found = evaluate("let a = d4, b = d4 in a - b given a > b and a < 4")
    assert found.weights() == {1: 2, 2: 1}


def test_a_later_name_that_is_no_number_gives_its_own_fault():
    with pytest.raises(DiceError, match="hit"):
        evaluate('let a = d4, b = d{"hit", "miss"} in (a > b) + (a < b)')


def test_large_opposed_rolls_are_little_work():
    """By symmetry each wins as often, and they tie as often as twenty dice make their middle sum."""
    ties = sum((-1) ** over * comb(20, over) * comb(1009 - 100 * over, 19) for over in range(10))
    with Budget(100_000):
        found = evaluate("let a = 10d100, b = 10d100 in if a > b then 1 else if a < b then -1 else 0")
    assert found.probability(1) == found.probability(-1)
    assert found.probability(0) == Fraction(ties, 100**20)


@pytest.mark.parametrize(("target", "mean"), [("40", 40), ("39 + d3", 41)])
def test_many_checks_with_criticals_are_little_work(target, mean):
    """The sum before them is long enough to be rehearsed, and a rehearsal must not expect a case for each face."""
    names = ", ".join(f"{name} = d100" for name in "abce")
    hits = " + ".join(f"({name} <= t) + ({name} <= 5)" for name in "abce")
    with Budget(2_000_000):
        found = evaluate(f"0 * mean(3000d20) + (let t = {target}, {names} in {hits} + 0 * t)")
    assert found.mean() == Fraction(4 * (mean + 5), 100)


def test_the_best_of_named_rolls_against_a_number_is_little_work():
    with Budget(100_000):
        found = evaluate("let a = d100, b = d100, c = d100 in (max(a, b, c) > 90) + (min(a, b, c) <= 5)")
    assert found.probability(0) == Fraction(85, 100) ** 3


def test_a_chain_of_extremes_that_each_read_the_last_twice():
    chain = ", ".join(f"m{n + 1} = max(m{n}, m{n} - 1)" for n in range(60))
    assert evaluate(f"let m0 = d6, {chain} in m60 > 4").chance() == Fraction(1, 3)


def test_the_bands_of_a_long_roll_are_little_work():
    """The roll is symmetric about 50,500."""
    with Budget(2_000_000):
        found = evaluate("let x = 1000d100 in if x > 50500 then 1 else if x < 50500 then -1 else 0")
    assert found.probability(1) == found.probability(-1) > Fraction(49, 100)
