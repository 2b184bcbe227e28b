"""Pools that are chosen between or joined while they have cuts pending, against playing every die."""

import pickle
from collections import Counter
from fractions import Fraction
from math import comb, prod

import pytest

from exactdice import evaluate, pool, raised_limits
from exactdice.dice import costs
from exactdice.limits import Cost
from tests.oracle import every_path


def dice(roll, count, sides):
    return best_first(roll(range(1, sides + 1)) for _ in range(count))


def best_first(faces):
    return sorted(faces, reverse=True)


def wins(mine, theirs):
    return sum(a > b for a, b in zip(mine, theirs, strict=False))


CHOSEN = {
    "4d3kh(d3)": lambda roll: dice(roll, 4, 3)[: roll((1, 2, 3))],
    "4d3dh(d2)kh(d3 - 1)": lambda roll: dice(roll, 4, 3)[roll((1, 2)) :][: roll((0, 1, 2))],
    "(if d3 > 1 then 3d4kl2 else 3d2)kh2": lambda roll: (
        dice(roll, 3, 4)[1:] if roll((1, 2, 3)) > 1 else dice(roll, 3, 2)[:2]
    ),
    "only(3d4kl(d2), > 1)kl1": lambda roll: [face for face in dice(roll, 3, 4)[-roll((1, 2)) :] if face > 1][-1:],
    "(3d4kh(d2)min2)": lambda roll: [max(face, 2) for face in dice(roll, 3, 4)[: roll((1, 2))]],
    "{2d3kh(d2) + 2d3kl1}kh(d2)": lambda roll: best_first(dice(roll, 2, 3)[: roll((1, 2))] + dice(roll, 2, 3)[1:])[
        : roll((1, 2))
    ],
}
JOINED = {
    "{3d3kh2 + 2d4kl1}kh2": lambda roll: best_first(dice(roll, 3, 3)[:2] + dice(roll, 2, 4)[1:])[:2],
    "{2d3kh1 + 2d3kh1 + d4}dh1": lambda roll: best_first(
        dice(roll, 2, 3)[:1] + dice(roll, 2, 3)[:1] + dice(roll, 1, 4)
    )[1:],
    "{{2d3kh1 + d2}kl1 + (d2)d3kh1}": lambda roll: best_first(
        [min(dice(roll, 2, 3)[0], roll((1, 2))), dice(roll, roll((1, 2)), 3)[0]]
    ),
    "only({3d3dh1 + 2d3}, > 1)kl2": lambda roll: [
        face for face in best_first(dice(roll, 3, 3)[1:] + dice(roll, 2, 3)) if face > 1
    ][-2:],
}
POOLS = CHOSEN | JOINED
READS = {
    "highest(POOL, 2)": lambda r, roll: sum(r[:2]),
    "count(POOL, >= 2)": lambda r, roll: sum(face >= 2 for face in r),
    "largest_set(POOL)": lambda r, roll: max(Counter(r).values(), default=0),
    "wins(POOL, d3)": lambda r, roll: wins(r, dice(roll, 1, 3)),
    "wins(d3, POOL)": lambda r, roll: wins(dice(roll, 1, 3), r),
    "let r = POOL in count(r, 3) + wins(r, d3)": lambda r, roll: r.count(3) + wins(r, dice(roll, 1, 3)),
    "let r = POOL in highest(r) * size(r) - r": lambda r, roll: sum(r[:1]) * len(r) - sum(r),
    "let s = d3 in highest(s) * 10 + wins(s, POOL)": lambda r, roll: (s := dice(roll, 1, 3))[0] * 10 + wins(s, r),
}


@pytest.mark.parametrize("read", READS)
@pytest.mark.parametrize("text", POOLS)
def test_reads(text, read):
    played, _ = every_path(lambda roll: READS[read](POOLS[text](roll), roll))
    assert evaluate(read.replace("POOL", text)).probabilities() == played


def test_a_condition_weighs_the_cases_of_a_chosen_pool():
    played, _ = every_path(lambda roll: sum(r) if (r := CHOSEN["4d3kh(d3)"](roll))[-1] > 1 else 0)
    met = 1 - played.pop(0)
    found = evaluate("let r = 4d3kh(d3) in r given lowest(r) > 1").probabilities()
    assert found == {total: chance / met for total, chance in played.items()}


def test_a_rolled_keep_lists_no_rolls():
    with raised_limits(0.01):
        all_kept_hit = evaluate("let r = 30d10kh(d2) in count(r, 10) == size(r)")
    none, one = Fraction(9, 10) ** 30, 3 * Fraction(9, 10) ** 29
    assert all_kept_hit.chance() == ((1 - none) + (1 - none - one)) / 2


def test_a_rolled_keep_of_exploding_dice():
    """Of one die and those that it earns, the best is a 4 in 1 of 4 rolls, and the best two are in 1 of 16."""
    assert evaluate("count(d4!kh(d2), 4)").probabilities() == {
        0: Fraction(3, 4),
        1: Fraction(1, 4) - Fraction(1, 32),
        2: Fraction(1, 32),
    }


@pytest.mark.parametrize("steps", [0, 1, 10**6], ids=["listed", "given up", "folded"])
@pytest.mark.parametrize("read", READS)
@pytest.mark.parametrize("text", JOINED)
def test_each_way_to_read_a_joined_pool(text, read, steps, monkeypatch):
    monkeypatch.setattr(costs, "following_pools", lambda _: Cost("a fold"))
    monkeypatch.setattr(costs, "listing_hands", lambda _: Cost("a list", steps))
    test_reads(text, read)


def test_joined_keeps_list_no_rolls():
    with raised_limits(0.02):
        assert evaluate("{{9d10 + 6d12}kh8 + 5d8}kh9").probability(9) == Fraction(1, 10**9 * 12**6 * 8**5)


def test_a_named_pool_of_joined_keeps_lists_no_rolls():
    with raised_limits(0.001):
        spread = evaluate("let r = {6d6kl4 + 6d8kl4} in highest(r) == 1 and lowest(r) == 1")
    four_ones = [sum(comb(6, n) * Fraction(s - 1) ** (6 - n) for n in (4, 5, 6)) / s**6 for s in (6, 8)]
    assert spread.chance() == prod(four_ones)


def test_rolled_keeps_against_each_other_list_no_rolls():
    with raised_limits(0.1):
        every_pair = evaluate("wins(8d{11..20}kh(d4), 8d10kh(d4))")
    assert every_pair.probabilities() == every_path(lambda roll: min(dice(roll, 2, 4)))[0]


def test_joined_keeps_against_each_other():
    side = every_path(lambda roll: tuple(best_first(dice(roll, 3, 6)[:2] + dice(roll, 2, 8)[1:])[:2]))[0].items()
    with raised_limits(0.05):
        found = evaluate("wins({3d6kh2 + 2d8kl1}kh2, {3d6kh2 + 2d8kl1}kh2)")
    assert found.mean() == sum(p * q * wins(a, b) for a, p in side for b, q in side)


def test_a_joined_pool_can_be_stored():
    stored = pickle.dumps(pool(2, 2).keep_highest(1) + pool(1, 2))
    assert pickle.loads(stored).total().probabilities() == {2: Fraction(1, 8), 3: Fraction(1, 2), 4: Fraction(3, 8)}
