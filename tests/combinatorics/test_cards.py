"""Hands of cards against a list of every hand."""

import random
from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb

import pytest

from exactdice import Distribution, evaluate
from exactdice.combinatorics import methods
from exactdice.limits import Budget
from tests.notation.generated import longest_run


@pytest.fixture
def no_fold(monkeypatch):
    monkeypatch.delattr(methods, "fold")


def dealt(rng, fewest):
    """The notation for a hand, and every such hand from the highest card down."""
    step = rng.choice([1, 1, 1, 4])
    cards = {step * face: rng.randint(1, 3) for face in rng.sample(range(-3, 6), rng.randint(fewest, 6))}
    deck = sorted(Counter(cards).elements(), reverse=True)
    size = rng.randint(fewest, len(deck))
    written = ", ".join(f"{face}: {number}" for face, number in cards.items())
    return f"draw({size}, deck{{{written}}})", list(combinations(deck, size))


@pytest.mark.parametrize("seed", range(100))
def test_totals_and_counts_of_any_places_in_a_hand(seed, no_fold):
    rng = random.Random(seed)
    hand, hands = dealt(rng, 1)
    keep = rng.randint(1, len(hands[0]))
    skip = rng.randint(0, len(hands[0]) - keep)
    for dice, places in (hand, slice(None)), (f"{hand}dh{skip}kh{keep}", slice(skip, skip + keep)):
        assert evaluate(dice) == Distribution(sum(own[places]) for own in hands)
        assert evaluate(f"count({dice}, {{0..4}})") == Distribution(
            sum(0 <= card <= 4 for card in own[places]) for own in hands
        )
        assert evaluate(f"{dice}cs<1f>3") == Distribution(
            sum((card < 1) - (card > 3) for card in own[places]) for own in hands
        )


@pytest.mark.parametrize("seed", range(60))
def test_the_longest_run_in_a_hand(seed, no_fold):
    hand, hands = dealt(random.Random(seed), 3)
    assert evaluate(f"longest_run({hand})") == Distribution(map(longest_run, hands))


def test_an_empty_hand_adds_up_to_nothing():
    assert evaluate("draw(0, deck{1..3: 2}) + longest_run(draw(0, deck{1..3}))") == Distribution([0])


def test_runs_in_a_large_hand_are_little_work():
    """With no two in a row, 100 cards lie in the 201 places around the other 200."""
    with Budget(1_000_000):
        roll = evaluate("longest_run(draw(100, deck{1..300}))")
    assert roll.probability(1) == Fraction(comb(201, 100), comb(300, 100))


def test_a_large_hand_of_two_kinds_of_card_takes_little_room():
    roll = evaluate('count(draw(1000, deck{"red": 5000, "black": 4000}), "red")')
    assert roll.probability(600) == Fraction(comb(5000, 600) * comb(4000, 400), comb(9000, 1000))
