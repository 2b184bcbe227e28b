"""Names that the later ones know only by a sum, a highest or a test of them all."""

from fractions import Fraction
from itertools import product
from math import comb

import pytest

from exactdice import Distribution, LimitError, evaluate
from exactdice.limits import Budget


def test_names_come_round_once_for_each_sum_and_highest_so_far():
    """Of the rolls that total 40 or more, take away those with no die over 9."""
    names = ", ".join(f"{name} = d12" for name in "abcefg")
    with Budget(1_000_000):
        found = evaluate(f"let {names} in a + b + c + e + f + g >= 40 and max(a, b, c, e, f, g) >= 10")

    def reaching(sides):
        """By inclusion and exclusion over the dice that pass their top face."""
        return sides**6 - sum((-1) ** over * comb(6, over) * comb(39 - over * sides, 6) for over in range(40 // sides))

    assert found.chance() == Fraction(reaching(12) - reaching(9), 12**6)


TOGETHER = {
    "(a - b + 1 - c - e) * min(c, a, e, b)": lambda a, b, c, e: (a - b + 1 - c - e) * min(a, b, c, e),
    "(e - a - b + c * a) * max(e, a + b, 2, c)": lambda a, b, c, e: (e - a - b + c * a) * max(e, a + b, 2, c),
    "(a > 1 and b < 3 and c > 1 and e > 1) + a + b + c + e": lambda a, b, c, e: (
        (a > 1 and b < 3 and c > 1 and e > 1) + a + b + c + e
    ),
    "(a > 2 or e > 2 or b > 2 or c > 2) * (a * b * c * e)": lambda a, b, c, e: (max(a, b, c, e) > 2) * a * b * c * e,
    "(a / 2 + b + c + e) * {a, b, c, e}kh2": lambda a, b, c, e: (a / 2 + b + c + e) * sum(sorted([a, b, c, e])[2:]),
}


@pytest.mark.parametrize("body", TOGETHER)
def test_outer_terms_that_are_taken_together(body):
    wanted = [TOGETHER[body](Fraction(a), b, c, e) for a, b, c, e in product([1, 2, 3], repeat=4)]
    assert evaluate(f"let a = d3, b = d3, c = d3, e = d3 in {body}") == Distribution(wanted)


def test_sums_that_seldom_agree_are_refused_at_once():
    with pytest.raises(LimitError), Budget() as budget:
        evaluate("let a = d100, b = d100, c = d100, e = d100 in (a + 100 * b + 10000 * c + e) * max(a, b, c, e)")
    assert budget.spent < 100_000
