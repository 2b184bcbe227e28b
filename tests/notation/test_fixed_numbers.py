"""Functions of numbers that a `let` has fixed, which take no roll to work out."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import ceil, floor, trunc

import pytest

from exactdice import Distribution, NotationError, evaluate
from exactdice.limits import Budget
from exactdice.notation.binding import Binder

TOPS, BOTTOMS = range(-7, 8), (-4, -2, 1, 2, 3)
RULES = {
    "floor(a / b)": lambda a, b: floor(a / b),
    "ceil(3 * a / b / 2)": lambda a, b: ceil(3 * a / b / 2),
    "trunc(a / b * 3)": lambda a, b: trunc(a / b * 3),
    "round(a / b)": lambda a, b: floor(a / b + Fraction(1, 2)),
    "round(a / b + 1)": lambda a, b: floor(a / b + Fraction(3, 2)),
    "floor((a > 0) / b)": lambda a, b: floor(Fraction(a > 0) / b),
    "(a / b >= 1) + (b < a / 2) + (a / 4 == 1 / b)": lambda a, b: (a / b >= 1) + (b < a / 2) + (a / 4 == 1 / b),
    "(let f(x, y = x + 1) = x * y - b in f(a) + f(b, f(a, 2)))": lambda a, b: a * (a + 1) - b + b * (2 * a - b) - b,
    "(let f(x, y) = if y > 0 then x else 0 in f(a / 2, b))": lambda a, b: a / 2 if b > 0 else 0,
    "mod(a, b)": lambda a, b: a - b * floor(a / b),
    "{a, b, 1, b}kh3dh1 + nth({a, b}, 3)": lambda a, b: sum(sorted([a, b, 1, b])[1:3]),
    "{a, b, 1}dl1kl5 + largest_set({a, b})": lambda a, b: sum(sorted([a, b, 1])[1:]) + 1 + (a == b),
    "{a / 2, b, a > 0}kl2": lambda a, b: sum(sorted([a / 2, b, a > 0])[:2]),
    "mod(a / 2, b)": lambda a, b: a / 2 - b * floor(a / 2 / b),
    "max(a / b, 1, abs(b / 2))": lambda a, b: max(a / b, 1, abs(b / 2)),
}


@pytest.mark.parametrize("text", RULES)
def test_every_pair(text):
    wanted = Counter(RULES[text](Fraction(a), Fraction(b)) + 100 * a + 10_000 * b for a, b in product(TOPS, BOTTOMS))
    found = evaluate(f"let a = d{{-7..7}}, b = d{{-4, -2, 1, 2, 3}} in {text} + 100 * a + 10000 * b")
    assert found == Distribution(wanted)


@pytest.mark.parametrize("text", ["floor(a / b)", "mod(a, b)", "(a / b > 1)", "(let f(x) = floor(1 / x) in f(b))"])
def test_a_divisor_of_zero_is_a_fault_only_where_it_is_reached(text):
    with pytest.raises(NotationError, match="divide by zero"):
        evaluate(f"let a = d2, b = d2 - 1 in a + b + {text}")
    assert evaluate(f"let a = d2, b = d2 - 1 in if b == 0 then a else a + 0 * {text}") == Distribution([1, 2])


def test_rules_that_each_call_the_one_before_twice():
    rules = ", ".join(f"f{n + 1}(x) = f{n}(x) + f{n}(x)" for n in range(40))
    assert evaluate(f"let f0(x) = x, {rules}, a = d2 in a + f40(a)") == Distribution([2**40 + 1, 2**41 + 2])


def test_opposed_degrees_of_success_are_little_work():
    """The first roll is read only through a rule with four results, so the second is tried four times."""
    degree = "degree(r, skill) = (r <= skill) + (r <= skill / 2) + (r <= skill / 5)"
    with Budget() as budget:
        found = evaluate(f"let x = d100, y = d100, {degree} in degree(x, 50) > degree(y, 75) or degree(x, 50) == 3")
    assert budget.spent < 30_000
    assert found.chance() == Fraction(10 * 100 + 15 * (25 + 38) + 25 * 25, 100**2)


def test_an_exploding_name_that_is_only_compared_is_not_unrolled(monkeypatch):
    # d6! is 6k + 1 or more one time in 6^k. It is never 600, and a 601 is one of the six faces after a hundred 6s.
    body = "if a < 13 then 0 else if a == 600 then 7 else if a <= 601 then 1 else 2"
    monkeypatch.delattr(Binder, "_unroll")
    found = evaluate(f"let a = d6! in {body}").probabilities()
    assert found == {0: 1 - Fraction(1, 36), 1: Fraction(1, 36) - Fraction(5, 6**101), 2: Fraction(5, 6**101)}


def test_but_it_is_if_a_far_test_is_never_reached():
    with Budget(50_000):
        assert evaluate("let a = d6! / 100 in a > 0.05 or a > 900").chance() == Fraction(1, 6)
