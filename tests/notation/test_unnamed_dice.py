"""Rivals and later hands, which are sighted with a named pool although they have no name."""

from fractions import Fraction
from math import comb

import pytest

from exactdice import DiceError, evaluate, raised_limits
from tests.notation.generated_pools import wins
from tests.oracle import every_path

CARDS = [(rank, suit) for rank in (1, 2, 3) for suit in (1, 2)]
DEAL = "let cards = deck{(rank: d3, suit: d2)}, a = draw(2, cards), rest = cancel(cards, a)"


def dice(roll, count=2):
    return sorted(roll((1, 2, 3)) for _ in range(count))


def draw(roll, count, *gone):
    cards = [card for card in CARDS if not any(card in hand for hand in gone)]
    return sorted(cards.pop(roll(range(len(cards)))) for _ in range(count))


@pytest.mark.parametrize(
    "twice",
    [
        "wins(r, 2d3) + wins(r, 2d3)",
        "2d{wins(r, 2d3)}",
        "let f() = wins(r, 2d3) in f() + f()",
        "let f(p) = wins(p, 2d3) in f(r) + f(r)",
        "let f(n) = if n == 0 then 0 else wins(r, 2d3) + f(n - 1) in f(2)",
        "let w = wins(r, 2d3) in w + w()",
    ],
)
def test_a_rival_that_is_rolled_twice_is_two_rolls(twice):
    def play(roll):
        r = dice(roll)
        return 10 * max(r) + wins(r, dice(roll)) + wins(r, dice(roll))

    assert evaluate(f"let r = 2d3 in 10 * highest(r) + ({twice})").probabilities() == every_path(play)[0]


def test_one_rule_rolls_a_rival_for_each_of_two_pools():
    def play(roll):
        a, b = dice(roll), dice(roll)
        return wins(a, dice(roll, 1)) + 3 * wins(b, dice(roll, 1)) + 9 * wins(a, b)

    text = "let a = 2d3, b = 2d3, f(p) = wins(p, d3) in f(a) + 3 * f(b) + 9 * wins(a, b)"
    assert evaluate(text).probabilities() == every_path(play)[0]


@pytest.mark.parametrize(
    "text",
    [
        "let r = 2d3, f(p) = wins(r, p) in f(d3) + 2 * f(d3)",
        "let r = 2d3, x = d3, y = d3, f(p) = wins({r + 0d3}, p) in f(x) + 2 * f(y)",
        "let cards = deck{1..3}, r = 2d3, f(p) = wins(r, p) in f(draw(1, cards)) + 2 * f(draw(1, cards))",
    ],
)
def test_like_arguments_of_a_rule_are_two_rolls(text):
    def play(roll):
        r = dice(roll)
        return wins(r, dice(roll, 1)) + 2 * wins(r, dice(roll, 1))

    assert evaluate(text).probabilities() == every_path(play)[0]


def test_a_rule_reads_a_fresh_hand_twice_against_a_named_pool():
    def play(roll):
        r, card = dice(roll), roll((1, 2, 3))
        return max(r) + 10 * (max(*r, card) - card)

    text = "let cards = deck{1..3}, r = 2d3, f(p, q) = highest({p + q}) - highest(p) in "
    assert evaluate(text + "highest(r) + 10 * f(draw(1, cards), r)").probabilities() == every_path(play)[0]


def test_a_pool_that_is_joined_to_itself_is_one_roll():
    assert evaluate("let b = d3, h = {b + b} in count(h, 2)").weights() == {0: 2, 2: 1}


def test_an_exploding_pool_joins_a_listed_one():
    found = evaluate("let a = d2, b = d2!! in {a + b}kh1 + highest(a)")
    assert found.probability(2) == found.probability(4) * Fraction(2, 3) == Fraction(1, 4)


def test_a_summary_sees_every_roll_of_a_rival():
    def play(roll):
        r = dice(roll)
        return max(r) + Fraction(max(r) - 1, 3)

    text = "let r = 2d3, odds(p) = mean(wins(p, d3)) in highest(r) + odds(r)"
    assert evaluate(text).probabilities() == every_path(play)[0]


def test_a_rival_whose_size_hangs_on_the_named_pool():
    def play(roll):
        r = dice(roll, 3)
        return 10 * max(r) + wins(dice(roll, r.count(1)), r)

    text = "let r = 3d3 in 10 * highest(r) + wins((count(r, 1))d3, r)"
    assert evaluate(text).probabilities() == every_path(play)[0]


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("highest(a.rank) - 10 * lowest(b.rank)", lambda a, b: a[1][0] - 10 * b[0][0]),
        (
            "count(a.suit, 1) + 10 * count(b.rank, >= 2)",
            lambda a, b: sum(suit == 1 for _, suit in a) + 10 * sum(rank >= 2 for rank, _ in b),
        ),
        ("count(a.suit, 1) + 10 * highest(b.rank)", lambda a, b: sum(suit == 1 for _, suit in a) + 10 * b[1][0]),
        ("wins(a.rank, b.rank)", lambda a, b: wins([rank for rank, _ in a], [rank for rank, _ in b])),
        (
            "lowest({a + b}.rank, 3) + 10 * highest(a.rank)",
            lambda a, b: sum(r for r, _ in sorted(a + b)[:3]) + 10 * a[1][0],
        ),
        ("largest_set(a.suit) + 10 * b.rank", lambda a, b: 1 + (a[0][1] == a[1][1]) + 10 * (b[0][0] + b[1][0])),
    ],
)
def test_fields_of_two_hands(body, rule):
    def play(roll):
        a = draw(roll, 2)
        return rule(a, draw(roll, 2, a))

    assert evaluate(f"{DEAL}, b = draw(2, rest) in {body}").probabilities() == every_path(play)[0]


@pytest.mark.parametrize(
    ("left", "gone"),
    [
        ("cancel(rest, b)", lambda a, b: a + b),
        ("cancel(cards, {a + b})", lambda a, b: a + b),
        ("cancel(cards, {b + a})", lambda a, b: a + b),
        ("cancel(cards, {a + b + a})", lambda a, b: a + b),
        ("cancel(cards, {a + a})", lambda a, b: a),
        ("cancel(cards, b)", lambda a, b: b),
    ],
)
def test_a_third_hand(left, gone):
    def play(roll):
        a = draw(roll, 2)
        b = draw(roll, 1, a)
        return 100 * a[1][0] + 10 * b[0][0] + draw(roll, 2, gone(a, b))[0][0]

    hands = f"{DEAL}, b = draw(1, rest), c = draw(2, {left})"
    found = evaluate(f"{hands} in 100 * highest(a.rank) + 10 * highest(b.rank) + lowest(c.rank)")
    assert found.probabilities() == every_path(play)[0]


@pytest.mark.parametrize("size", [1, 2, 4, 6])
def test_the_total_of_a_hand_has_every_field(size):
    wanted, _ = every_path(lambda roll: tuple(map(sum, zip(*draw(roll, size), strict=True))))
    found = evaluate(f"draw({size}, deck{{(rank: d3, suit: d2)}})").probabilities()
    assert {(total.rank, total.suit): chance for total, chance in found.items()} == wanted


def test_a_hand_from_what_part_of_another_leaves():
    def play(roll):
        cards = [1, 1, 2, 2, 3, 3]
        first = [cards.pop(roll(range(len(cards)))) for _ in range(2)]
        return max(first) + 10 * roll([*cards, min(first)])

    found = evaluate("let k = deck{1..3: 2}, a = draw(2, k), c = draw(1, cancel(k, a kh1)) in highest(a) + 10 * c")
    assert found.probabilities() == every_path(play)[0]


def test_a_rolled_setting_beside_a_contest_lists_no_pool():
    found = evaluate("let a = 12d10, b = 12d10 in 0 * wins(a, b) + count(a, d2)")
    assert found.mean() == Fraction(12, 10)


def test_three_hands_are_not_listed():
    """None has an ace if their fifteen cards have none."""
    hands = "a = draw(5, cards), b = draw(5, cancel(cards, a)), c = draw(5, cancel(cards, {a + b}))"
    found = evaluate(f"let cards = deck{{1..13: 4}}, {hands} in max(count(a, 1), count(b, 1), count(c, 1))")
    assert found.probability(0) == Fraction(comb(48, 15), comb(52, 15))


@pytest.mark.parametrize(
    "twice",
    [
        "highest(draw(1, rest).rank) + highest(draw(1, rest).rank)",
        "2d{highest(draw(1, rest).rank)}",
        "let f() = let b = draw(1, rest) in highest(b.rank) in f() + f()",
    ],
)
def test_two_draws_from_the_same_rest_may_share_a_card(twice):
    def play(roll):
        a = draw(roll, 2)
        return 10 * a[1][0] + draw(roll, 1, a)[0][0] + draw(roll, 1, a)[0][0]

    assert evaluate(f"{DEAL} in 10 * highest(a.rank) + ({twice})").probabilities() == every_path(play)[0]


@pytest.mark.parametrize("fault", ["wins(a, d6!)", 'wins(a, d{"x", "y"})', "highest(draw(5, cancel(cards, a)))"])
def test_a_fault_matters_only_where_it_is_reached(fault):
    text = "let cards = deck{{1..6}}, a = draw(2, cards) in if highest(a) > {} then {} else highest(a)"
    assert evaluate(text.format(6, fault)).probabilities() == {top: Fraction(top - 1, 15) for top in range(2, 7)}
    with pytest.raises(DiceError):
        evaluate(text.format(5, fault))


def test_only_the_pool_in_question_is_listed():
    text = "let cards = deck{1..4}, a = draw(1, cards), r = 60d20 in "
    text += "a + draw(3, cancel(cards, a)) + size(r) + min(highest(r), 1)"
    assert evaluate(text).probabilities() == {10 + 60 + 1: 1}


def test_a_bridge_deal_is_not_listed():
    text = "let cards = deck{(rank: d13, suit: d4)}, a = draw(13, cards), b = draw(13, cancel(cards, a)) in "
    trumps = evaluate(text + "count(a.suit, 1) + count(b.suit, 1)")
    assert trumps.probabilities() == {n: Fraction(comb(13, n) * comb(39, 26 - n), comb(52, 26)) for n in range(14)}


def test_a_keep_with_bonus_dice_is_not_listed():
    with raised_limits(0.05):
        kept = evaluate("let r = 12d10 in {r + (min(count(r, >=9), 2))d10}kh3")
    assert kept.probability(3) == Fraction(1, 10**12)


def test_a_small_pool_is_listed_to_join_a_large_one():
    with raised_limits(0.05):
        kept = evaluate("let b = 100d6, a = 2d6 in {a + b}kh50 + highest(a)")
    assert kept.probability(51) == Fraction(1, 6**102)


def test_an_opposed_pool_is_not_listed():
    with raised_limits(0.01):
        found = evaluate("let r = 10d6 in wins(r, d6) == 1 and highest(r) == 2")
    assert found.chance() == Fraction(2**10 - 1, 6**11)


def test_a_hand_that_one_card_after_another_joins():
    """It stops at 5 or more."""

    def play(roll):
        deck, total = [1, 1, 2, 2, 3, 3], 0
        while total < 5:
            total += deck.pop(roll(range(len(deck))))
        return total

    rule = "play(h) = if h >= 5 then h + 0 else play({h + draw(1, cancel(cards, h))})"
    found = evaluate(f"let cards = deck{{1..3: 2}}, {rule} in play(draw(1, cards))")
    assert found.probabilities() == every_path(play)[0]
