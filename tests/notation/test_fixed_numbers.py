"""Functions of numbers that a `let` has fixed, which take no roll to work out."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import ceil, floor, trunc

import pytest

from exactdice import Distribution, NotationError, evaluate

TOPS, BOTTOMS = range(-7, 8), (-4, -2, 1, 2, 3)
RULES = {
    "floor(a / b)": lambda a, b: floor(a / b),
    "ceil(3 * a / b / 2)": lambda a, b: ceil(3 * a / b / 2),
    "trunc(a / b * 3)": lambda a, b: trunc(a / b * 3),
    "round(a / b)": lambda a, b: floor(a / b + Fraction(1, 2)),
    "round(a / b + 1)": lambda a, b: floor(a / b + Fraction(3, 2)),
    "floor((a > 0) / b)": lambda a, b: floor(Fraction(a > 0) / b),
    "mod(a, b)": lambda a, b: a - b * floor(a / b),
    "mod(a / 2, b)": lambda a, b: a / 2 - b * floor(a / 2 / b),
    "max(a / b, 1, abs(b / 2))": lambda a, b: max(a / b, 1, abs(b / 2)),
}


@pytest.mark.parametrize("text", RULES)
def test_every_pair(text):
    wanted = Counter(RULES[text](Fraction(a), Fraction(b)) + 100 * a + 10_000 * b for a, b in product(TOPS, BOTTOMS))
    found = evaluate(f"let a = d{{-7..7}}, b = d{{-4, -2, 1, 2, 3}} in {text} + 100 * a + 10000 * b")
    assert found == Distribution(wanted)


@pytest.mark.parametrize("text", ["floor(a / b)", "mod(a, b)"])
def test_a_divisor_of_zero_is_a_fault_only_where_it_is_reached(text):
    with pytest.raises(NotationError, match="divide by zero"):
        evaluate(f"let a = d2, b = d2 - 1 in a + b + {text}")
    assert evaluate(f"let a = d2, b = d2 - 1 in if b == 0 then a else a + 0 * {text}") == Distribution([1, 2])
