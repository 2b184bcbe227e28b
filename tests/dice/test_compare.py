"""One roll against another, pair by pair and target by target."""

from fractions import Fraction
from itertools import groupby, product
from math import comb

import pytest

from exactdice import Distribution, compare, evaluate, labels


def share(flags):
    return Fraction(sum(flags), len(flags))


def duels(first, second):
    pairs = list(product(first, second))
    return share([a > b for a, b in pairs]), share([a == b for a, b in pairs]), share([a < b for a, b in pairs])


def leads(first, second, targets):
    """The runs of targets that the first faces reach more often than the second."""

    def ahead(target):
        return share([face >= target for face in first]) > share([face >= target for face in second])

    runs = [list(run) for is_ahead, run in groupby(targets, ahead) if is_ahead]
    return [(run[0], run[-1]) for run in runs]


@pytest.mark.parametrize(
    ("first", "second", "targets"),
    [
        ([1, 5, 9], [3, 3, 7], range(1, 10)),
        ([-4, 0, 0, 12], [-2, 2, 6], range(-4, 13)),
        ([2, 4], [2, 4], range(2, 5)),
        ([0, Fraction(5, 2)], [Fraction(1, 2), 2], [0, Fraction(1, 2), 2, Fraction(5, 2)]),
    ],
)
def test_numbers(first, second, targets):
    found = compare(Distribution(first), Distribution(second))
    assert (found.win, found.tie, found.lose) == duels(first, second)
    assert found.leads == (leads(first, second, targets), leads(second, first, targets))
    assert found.checked is None


def test_labels_compare_by_their_scale():
    found = compare(
        evaluate('bands(d6, "miss", 4, "hit", 5, "crit")'), evaluate('bands(d6, "miss", 2, "hit", 6, "crit")')
    )
    assert (found.win, found.tie, found.lose) == duels([0, 0, 0, 1, 2, 2], [0, 1, 1, 1, 1, 2])
    assert found.leads == ([("crit", "crit")], [("hit", "hit")])


def test_each_operator_orders_labels_by_place():
    scale = labels("miss", "hit", "crit")
    for (i, a), (j, b) in product(enumerate(scale), repeat=2):
        assert (a < b, a <= b, a > b, a >= b) == (i < j, i <= j, i > j, i >= j)


def test_an_endless_roll_leads_a_bounded_one_for_good():
    # The d4! reaches 2, 3, 4, 5 and 6 with chances of 12, 8, 4, 4 and 3 sixteenths.
    assert compare(evaluate("d4!"), evaluate("d5")).leads == ([(5, None)], [(2, 4)])
    # However rarely it passes 200, the d200 never does.
    assert compare(evaluate("d4!"), evaluate("d200")).leads == ([(201, None)], [(2, 200)])


def test_rolls_with_long_weights():
    """One player's heads and the other's tails make 4000 coins, of which 2000 come up in a tie."""
    tie = Fraction(comb(4000, 2000), 2**4000)
    assert evaluate("2000d2 == 2000d2").weights() == {False: tie.denominator - tie.numerator, True: tie.numerator}
    assert evaluate("2000d2 > 2000d2").chance() == (1 - tie) / 2
    assert {type(weight) for weight in evaluate("2000d2 < 2000d2").weight_of.values()} == {int}
