"""Several counts and totals of one pool with nothing cut, against playing every die."""

import random
from fractions import Fraction
from itertools import product
from math import comb

import pytest

from exactdice import DiceError, NotationError, UnboundedError, evaluate
from exactdice.limits import Budget
from tests.oracle import every_path

D4 = (1, 2, 3, 4)


def exploded(roll, first, triggers, cap=99):
    dice = [first]
    while dice[-1] in triggers and len(dice) <= cap:
        dice.append(roll(D4))
    return dice


def rerolled(roll):
    face = roll(D4)
    return roll(D4) if face == 1 else face


POOLS = {
    "2d4": lambda roll: [roll(D4), roll(D4)],
    "(d3 - 1)d4": lambda roll: [roll(D4) for _ in range(roll((0, 1, 2)))],
    "d{-1, 1/2, 4}": lambda roll: [roll((-1, Fraction(1, 2), 4))],
    "only(2d4, >= 2)": lambda roll: [face for face in (roll(D4), roll(D4)) if face >= 2],
    "d4!cap2": lambda roll: exploded(roll, roll(D4), [4], cap=2),
    "d4!": lambda roll: exploded(roll, roll(D4), [4]),
    "d4!{1}": lambda roll: exploded(roll, roll(D4), [1]),
    "d4ro1!": lambda roll: exploded(roll, rerolled(roll), [4]),
    "(d2 - 1)d4!": lambda roll: exploded(roll, roll(D4), [4]) if roll((0, 1)) else [],
    "d4!!": lambda roll: [sum(exploded(roll, roll(D4), [4]))],
}
READS = {
    "r": lambda face: face,
    "size(r)": lambda face: 1,
    "count(r, >= 3)": lambda face: face >= 3,
    "count(r, 1)": lambda face: face == 1,
    "count(r, 4)": lambda face: face == 4,
    "count(r, >= 3, 1)": lambda face: (face >= 3) - (face == 1),
    "(r cs{2, 3})": lambda face: face in (2, 3),
}
BODIES = {
    "{0} >= 2 and {1} < 2": lambda a, b: a >= 2 and b < 2,
    "if {0} == 1 then max(min({1}, 5), -2) else 9": lambda a, b: max(min(b, 5), -2) if a == 1 else 9,
    "({0} > 0) + 2 * ({1} > 0) + 4 * ({0} > 3)": lambda a, b: (a > 0) + 2 * (b > 0) + 4 * (a > 3),
}


@pytest.mark.parametrize("seed", range(120))
def test_it_matches_to_within_the_rolls_left_out(seed):
    rng = random.Random(seed)
    pools, reads, body = rng.sample([*POOLS], rng.randint(1, 2)), rng.sample([*READS], 2), rng.choice([*BODIES])

    def play(roll):
        dice = [face for pool in pools for face in POOLS[pool](roll)]
        return BODIES[body](*[sum(map(READS[read], dice)) for read in reads])

    text = f"let r = {{{' + '.join(pools)}}} in {body.format(*reads)}"
    wanted, left_out = every_path(play, rarest=4**8)
    assert left_out < Fraction(1, 500)
    found = evaluate(text)
    for outcome in {*wanted, *found.outcomes()}:
        assert 0 <= found.probability(outcome) - wanted.get(outcome, 0) <= left_out, text


def test_counts_of_two_fields_of_symbol_dice():
    def play(roll):
        dice = [roll([(1, 0), (0, 2), (0, 0), (2, 1)]) for _ in range(3)]
        return 10 * sum(a > 0 for a, _ in dice) + sum((b == 2) - (b == 1) for _, b in dice)

    found = evaluate("let r = 3d{(a: 1), (b: 2), 0, (a: 2, b: 1)} in 10 * count(r.a, > 0) + count(r.b, 2, 1)")
    assert found.probabilities() == every_path(play)[0]


def test_counts_of_two_fields_of_a_large_hand():
    """A tarot deck has 22 trumps and 16 court cards."""
    cards = "deck{(suit: d4, rank: d14), (suit: 0, rank: 0): 22}"
    found = evaluate(f"let h = draw(10, {cards}) in count(h.suit, 0) == 3 and count(h.rank, >= 11) == 2").chance()
    assert found == Fraction(comb(22, 3) * comb(16, 2) * comb(40, 5), comb(78, 10))


def test_a_total_of_one_field_beside_a_count_of_another():
    def play(roll):
        dice = [roll([(1, 0), (0, 2), (0, 0), (2, 1)]) for _ in range(3)]
        return sum(a for a, _ in dice) * sum(b > 0 for _, b in dice) + len(dice)

    found = evaluate("let r = 3d{(a: 1), (b: 2), 0, (a: 2, b: 1)} in r.a * count(r.b, > 0) + size(r)")
    assert found.probabilities() == every_path(play)[0]


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("{hand}.points", {2: 1, 3: 4, 4: 1}),
        ("let h = {hand} in h.points", {2: 1, 3: 4, 4: 1}),
        ("let h = {hand} in h.points * h.points", {4: 1, 9: 4, 16: 1}),
        ("let h = {hand} in h.points * size(h)", {4: 1, 6: 4, 8: 1}),
        ('let h = {hand} in 10 * h.points + count(h.suit, "hearts")', {22: 1, 31: 4, 40: 1}),
        ('let h = {hand} in 10 * h.points + size(only(h.suit, "hearts"))', {22: 1, 31: 4, 40: 1}),
        ('2d{{(points: 1, suit: "hearts"), (points: 2, suit: "spades")}}.points', {2: 1, 3: 2, 4: 1}),
    ],
)
def test_a_field_adds_up_though_another_is_a_label(text, weights):
    hand = 'draw(2, deck{(points: 1, suit: "hearts"): 2, (points: 2, suit: "spades"): 2})'
    assert evaluate(text.format(hand=hand)).weights() == weights
    with pytest.raises(DiceError):
        evaluate(text.format(hand=hand).replace(".points", ".suit"))


def test_one_field_of_exploding_symbol_dice():
    """Each die has an edge of 1 on average, and leads to 3/2 dice."""
    assert evaluate("3d{(hit: 1, edge: 1), (edge: 2), 0}!{(hit: 1, edge: 1)}.edge").mean() == Fraction(9, 2)


def test_the_size_of_what_only_leaves_is_a_count_in_a_sum():
    """Each die leads to 4/3 dice, of which a half reach 3 and a quarter show 4."""
    assert evaluate("let r = 2d4! in count(r, >= 3) + size(only(r, 4))").mean() == 2


def test_points_and_length_in_a_bridge_hand():
    """Each choice of the sixteen honours is filled up from 9 low spades and 27 other low cards."""
    wanted = 0
    for held in product([0, 1], repeat=16):  # spades first
        if sum(has * points for has, points in zip(held, [1, 2, 3, 4] * 4, strict=True)) >= 15:
            lows = 13 - sum(held)
            wanted += sum(comb(9, n) * comb(27, lows - n) for n in range(5 - sum(held[:4]), lows + 1))
    hand = "draw(13, deck{(points: d{0: 9, 1, 2, 3, 4}, suit: d4)})"
    found = evaluate(f"let h = {hand} in h.points >= 15 and count(h.suit, 1) >= 5").chance()
    assert found == Fraction(wanted, comb(52, 13))


@pytest.mark.parametrize(
    "text",
    [
        "let r = 3d6!, t = d2 + 4 in count(r, >= t) > 0 and count(r, 1) == 0",
        "let r = 3d6!, ones = count(r, 1), more = d2, t = 4 + more in count(r, >= t) > 0 and ones == 0",
        "let clean(r, t) = count(r, >= t) > 0 and count(r, 1) == 0 in clean(3d6!, d2 + 4)",
        "let r = 3d6!, foe = 1d{4, 5} in count(r, > highest(foe)) > 0 and count(r, 1) < size(foe)",
        "let t = d2 + 4, r = 3d6! in size(only(r, >= t)) > 0 and lowest(r) > 1",
    ],
)
def test_exploding_dice_are_counted_by_a_target_that_is_named_in_any_order(text):
    """A die ends on no 1 with 4/5. It has no 1 and no hit if it first shows 2 to 4, or 2 to 5."""
    misses = (Fraction(3, 6) ** 3 + Fraction(4, 6) ** 3) / 2
    assert evaluate(text).chance() == Fraction(4, 5) ** 3 - misses


def test_exploding_pools_that_each_need_the_other_are_refused():
    with pytest.raises(UnboundedError):
        evaluate("let a = d6!, b = d6! in count(a, > highest(b)) * size(a) + count(b, > highest(a)) * size(b)")


def test_a_field_that_is_lacking_is_a_fault_where_it_is_read():
    with pytest.raises(NotationError, match='no field "c"') as error:
        evaluate(text := "let r = 3d{(a: 1), 0} in count(r.a, 1) * count(r.c, 2)")
    assert error.value.position == text.index("r.c")


def test_hits_and_glitches_with_exploding_sixes_are_little_work():
    """Each die ends on 1 to 5. Under two hits is no 5 or 6 at all, or one 5, or one 6 and no 5."""
    with Budget(20_000):
        found = evaluate("let r = 24d6! in count(r, >=5) < 2 and count(r, 1) > 12").chance()
    wanted = Fraction()
    for ones in range(13, 25):
        rest = 24 - ones
        no_five = Fraction(3**rest, 6**24)
        wanted += comb(24, ones) * no_five * (1 + Fraction(rest, 3) + Fraction(24, 6))
    assert found == wanted


def test_two_counts_of_a_rolled_number_of_dice_are_little_work():
    """An attack hits with 2/3. It then wounds outright on a 6, or on a 4 or 5 if a save of 1/2 fails."""
    with Budget(400_000):
        wounds = evaluate("let w = (60d6cs>=3)d6 in (count(w, {4, 5}))d6cs<=3 + min(count(w, 6), 60)")
    assert wounds.weights() == {n: comb(60, n) * 2**n * 7 ** (60 - n) for n in range(61)}


def test_a_count_is_not_followed_past_its_last_face():
    """A product of 54 is one 20 and two 17s: with two dice or more from 18 up, the best three come to more."""
    with Budget(1_500_000):
        found = evaluate("let r = 100d20 in highest(r, 3) * count(r, >=18)")
    two_17s = 17**99 - 16**99 - 99 * 16**98  # among the other dice, with none higher
    assert found.probability(54) == Fraction(100 * two_17s, 20**100)
