"""Functions that only count their dice, which are run for fewer rolls, and some that only seem to."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import pytest

from exactdice import raised_limits, run_anydice

ROLLS = [sorted(roll, reverse=True) for roll in product(range(1, 9), repeat=5)]


def over(roll, target):
    return sum(face >= target for face in roll)


def chances(results):
    counts = Counter(results)
    return {result: Fraction(count, counts.total()) for result, count in counts.items()}


def of_five_d8(body, before=""):
    ((_, roll),) = run_anydice(f"{before} function: f R:s {{ {body} }} output [f 5d8]")
    return roll.probabilities()


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("result: (R >= 6) + (R = 8) - [count 1 in R]", lambda r: over(r, 6) + r.count(8) - r.count(1)),
        ("result: 10 * (3 < R) + (3 >= R)", lambda r: 10 * over(r, 4) + 5 - over(r, 4)),
        ("result: 7 <= R = 2", lambda r: int(over(r, 7) == 2)),
        ("result: 2 = (R >= 7) != R", lambda r: 5 - r.count(int(over(r, 7) == 2))),
        ("S: {2, 4, 4} result: [count S in R] * #R", lambda r: 5 * (r.count(2) + 2 * r.count(4))),
        ("result: [R contains 3] + [R contains {2, 3}]", lambda r: (3 in r) + (5 in r)),
        ("if (R = 8) > 3 { result: R = 2 } result: -1", lambda r: r.count(2) if r.count(8) > 3 else -1),
        ("result: R >= 8 - (R >= 7)", lambda r: over(r, 8 - over(r, 7))),
        ("N: 0 loop T over {1..300} { N: N + (R = 301 - T) * T } result: N", lambda r: 1505 - sum(r)),
        # These read more than counts.
        ("result: (R >= 6) + 1@R", lambda r: over(r, 6) + r[0]),
        ("if R = 8 { result: R + 0 } result: 0", lambda r: sum(r) if 8 in r else 0),
        ("result: R > {7, 5}", lambda r: int(r > [7, 5])),
        ("result: R >= d{20}", lambda r: int(sum(r) >= 20)),
        ("result: [count d{3} in R]", lambda r: r.count(3)),
        ("result: [count R in R]", lambda r: sum(map(r.count, r))),
        ("result: [{1, 2} contains R] + (R = 1)", lambda r: r.count(1)),
    ],
)
def test_against_every_roll(body, rule):
    assert of_five_d8(body) == chances(map(rule, ROLLS))


def test_a_function_that_it_calls_may_read_the_dice():
    before = "function: top { result: 1@R } function: pass on { result: [top] }"
    assert of_five_d8("result: (R >= 6) + [pass on]", before) == chances(over(r, 6) + r[0] for r in ROLLS)


def test_a_program_may_give_count_another_meaning():
    before = "function: count N:n in S:s { result: N@S }"
    assert of_five_d8("result: [count 2 in R]", before) == chances(r[1] for r in ROLLS)


def test_a_variable_that_carries_over_sees_every_roll():
    with pytest.warns(UserWarning, match="for the roll before"):
        found = of_five_d8("N: N + 1 + (R = 9) result: N", before="N: 0")
    assert list(found) == list(range(1, comb(12, 5) + 1))


def test_a_rolled_target_and_two_pools():
    text = "function: A:s or B:s at T:n { result: (A >= T) - (B = 1) } output [3d10 or 2d8 at d{7, 9}]"
    ((_, roll),) = run_anydice(text)
    rolls = product(product(range(1, 11), repeat=3), product(range(1, 9), repeat=2), [7, 9])
    assert roll.probabilities() == chances(over(a, target) - b.count(1) for a, b, target in rolls)


def test_each_call_has_its_own_counts():
    body = "if #R = 1 { result: R = 3 } N: [f {R >= 7}] result: N + 10 * (R = 1)"
    assert of_five_d8(body) == chances((over(r, 7) == 3) + 10 * r.count(1) for r in ROLLS)


def test_a_large_pool_is_not_listed():
    with raised_limits(0.02):
        ((_, roll),) = run_anydice("function: f R:s { result: (R >= 7) + (R = 10) } output [f 40d10]")
    assert (roll.mean(), roll.probability(0)) == (20, Fraction(3, 5) ** 40)
