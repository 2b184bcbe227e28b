"""Products, quotients and remainders of two rolls, against Python's own fractions."""

import operator
import random
from collections import Counter
from fractions import Fraction
from itertools import product
from math import ceil, floor

import pytest

from exactdice import DiceError, Distribution, d, evaluate

OPERATORS = [operator.mul, operator.truediv, operator.floordiv, operator.mod]
FACES = [
    range(-12, 13),
    range(1, 9),
    range(10**30, 10**30 + 9),  # whose quotients are all one float
    [*range(-3, 4), 2**500],
    [*range(-3, 4), Fraction(1, 2), Fraction(-7, 3)],
]


def die(rng):
    return {face: rng.randint(1, 5) for face in rng.sample(rng.choice(FACES), rng.randint(1, 8))}


@pytest.mark.parametrize("rule", OPERATORS)
def test_every_pair_counts(rule):
    rng = random.Random(0)
    for _ in range(200):
        first, second = die(rng), die(rng)
        if rule is not operator.mul:
            second = {face or 20: weight for face, weight in second.items()}
        wanted = Counter()
        for (x, x_weight), (y, y_weight) in product(first.items(), second.items()):
            wanted[rule(Fraction(x), y)] += x_weight * y_weight
        found = rule(Distribution(first), Distribution(second)).probabilities()
        assert list(found.items()) == [(x, Fraction(wanted[x], wanted.total())) for x in sorted(wanted)]
        assert all(type(x) is int for x in found if x.denominator == 1)


@pytest.mark.parametrize("rule", OPERATORS[1:])
def test_a_divisor_that_can_be_zero_is_refused(rule):
    with pytest.raises(DiceError, match="divide by zero"):
        rule(d(6), d(3) - 2)


@pytest.mark.parametrize("rounding", [floor, ceil])
@pytest.mark.parametrize(
    ("top", "faces"), [("7", [7]), ("d{-5..9}", range(-5, 10)), ("d{1/2, 3}", [Fraction(1, 2), 3])]
)
def test_a_rounded_quotient_of_dice(rounding, top, faces):
    wanted = Distribution([rounding(Fraction(x, y)) for x, y in product(faces, [-3, 1, 2, 4])])
    assert evaluate(f"{rounding.__name__}({top} / d{{-3, 1, 2, 4}})") == wanted


def test_an_exploding_roll_over_a_die():
    assert evaluate("floor(d6! / d2) >= 4").chance() == (Fraction(3, 6) + Fraction(5, 36)) / 2
    assert evaluate("ceil(d6! / d2) >= 4").chance() == (Fraction(3, 6) + Fraction(1, 6)) / 2
