"""Reads of a named pool whose answers are known, which are looked up and not worked out."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb

import pytest

from exactdice import Distribution, NotationError, evaluate
from exactdice.limits import Budget

BODIES = {  # of the dice from the highest down, and of a d3
    "count(r, >= t) * nth(r, t)": lambda r, t: sum(x >= t for x in r) * r[t - 1],
    "count(r, {1, 3..4}) * highest(r, 2) - size(r)": lambda r, t: sum(x != 2 for x in r) * sum(r[:2]) - 3,
    "count(r, > lowest(r) + t - 1) * lowest(r)": lambda r, t: sum(x > r[-1] + t - 1 for x in r) * r[-1],
    "let k = r kh2 in lowest(k) * lowest(r) * count(k, t)": lambda r, t: r[1] * r[2] * r[:2].count(t),
    "let u = highest(r) - t in count(r, > u) * u * t": lambda r, t: sum(x > r[0] - t for x in r) * (r[0] - t) * t,
    "let f(p, n) = nth(p, n) * n in f(r, 1) - f(r dh1, t)": lambda r, t: r[0] - sum(r[t : t + 1]) * t,
    "count(r, >= t, == 1) * largest_set(r)": lambda r, t: (sum(x >= t for x in r) - r.count(1)) * max(map(r.count, r)),
}


@pytest.mark.parametrize("names", ["t = d3, r = 3d4", "r = 3d4, t = d3"])
@pytest.mark.parametrize("body", BODIES)
def test_every_roll(names, body):
    rolls = product(product((1, 2, 3, 4), repeat=3), (1, 2, 3))
    wanted = Counter(BODIES[body](sorted(dice, reverse=True), t) for dice, t in rolls)
    assert evaluate(f"let {names} in {body}") == Distribution(wanted)


@pytest.mark.parametrize("place", ["t - 1", "t == 1"])
def test_a_fault_in_a_read_has_its_place(place):
    text = f"let t = d2, r = 3d4 in t * highest(r) * nth(r, 1) * nth(r, {place})"
    with pytest.raises(NotationError, match="a place in a pool") as error:
        evaluate(text)
    assert error.value.position == text.rindex("nth")


def test_a_let_is_worked_out_once_for_each_sum_that_it_reads():
    """There are 231 ways for the two counts to fall, and 41 numbers of dice."""
    text = "let h = 20d6 in if count(h, 1) > 99 then 0 else let w = (count(h, >=3) + count(h, 6))d6 in {}"
    with Budget(600_000):
        found = evaluate(text.format("count(w, 6) * count(w, 5) == 0")).chance()
    wanted = Fraction()
    for once, twice in product(range(21), repeat=2):
        if (none := 20 - once - twice) >= 0:
            chance = Fraction(comb(20, once) * comb(20 - once, twice) * 3**once * 2**none, 6**20)
            wanted += chance * (2 * Fraction(5, 6) ** (once + 2 * twice) - Fraction(4, 6) ** (once + 2 * twice))
    assert found == wanted


def test_a_let_is_not_refused_for_cases_that_it_cannot_tell_apart():
    """The inner `let` reads only whether `a` is odd, so it comes round twice and not 500 times."""
    with Budget(100_000):
        found = evaluate("let a = d500 in if a > 500 then 0 else let b = d200 + mod(a, 2) in b * b > 1")
    assert found.chance() == Fraction(399, 400)


def test_a_sum_that_is_too_large_matters_only_where_it_is_reached():
    found = evaluate("let a = 2 ^ 300000 in let x = d2 in if x > 2 then a * a else x + x")
    assert found == Distribution([2, 4])


def test_a_name_that_is_read_once_is_known_by_the_sums_that_it_reads():
    """A six to hit always wounds, and a six to wound cannot be saved. So each attack gets through by itself."""
    text = """let hit = 12d6, wound = (count(hit, {3..5}))d6, unsaved = (count(wound, {4, 5}) + count(hit, 6))d6cs<=3
        in (min(unsaved, 12) + count(wound, 6))d6cs<=4"""
    with Budget() as budget:
        found = evaluate(text)
    assert budget.spent < 250_000
    one = (Fraction(3, 6) * (Fraction(2, 6) / 2 + Fraction(1, 6)) + Fraction(1, 6) / 2) * Fraction(4, 6)
    assert found == Distribution({n: comb(12, n) * one**n * (1 - one) ** (12 - n) for n in range(13)})


def test_dice_that_are_joined_are_not_known_by_their_total():
    """The inner `let` comes round for each pair of listed pools, though many pairs have the same total."""
    found = evaluate("let a = 2d3, b = 2d3 in let x = d2 in {a + b}kh(x) + {a ro1 + b ro1}kh0 + x * (a + b > 6)")
    wanted = [sum(sorted(dice)[-x:]) + x * (sum(dice) > 6) for dice in product([1, 2, 3], repeat=4) for x in (1, 2)]
    assert found == Distribution(wanted)


def test_a_pool_that_an_if_passes_on_is_still_dice():
    found = evaluate("let r = 2d3, x = d2 in highest(if x == 1 then r else {r + r}) + r * x")
    assert found == Distribution(max(a, b) + (a + b) * x for a, b, x in product([1, 2, 3], [1, 2, 3], [1, 2]))


def test_a_name_for_some_dice_of_a_pool_learns_what_is_asked_later():
    """Each side's successes count if they beat all of the other's."""
    text = "let a = {}, b = {}, mine = only(a, <= {top}), yours = only(b, <= {top} - 1) in "
    text += "if count(b, 1) > 0 then count(mine, > highest(yours)) else -count(yours, > highest(mine))"

    def beating(dice, others):
        return sum(face > max(others, default=0) for face in dice)

    wanted = []
    for a, b in product(product(range(1, 6), repeat=2), repeat=2):
        mine, yours = [face for face in a if face <= 4], [face for face in b if face <= 3]
        wanted.append(beating(mine, yours) if 1 in b else -beating(yours, mine))
    assert evaluate(text.format("2d5", "2d5", top=4)) == Distribution(wanted)
    with Budget(1_000_000):
        assert evaluate(text.format("4d20", "4d20", top=13)).quantile(1) == 4


def test_a_record_of_large_rolls_is_little_work():
    with Budget(500_000):
        found = evaluate('(a: d200, hit: d2 == 1, b: d100, word: "x")')
    wanted = dict.fromkeys(product(range(1, 201), [False, True], range(1, 101), ["x"]), 1)
    assert {tuple(record): weight for record, weight in found.weights().items()} == wanted
