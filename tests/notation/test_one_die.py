"""Pools whose dice lead to further rolls, against playing every die. Some of the rules do not go die by die."""

import random
from fractions import Fraction
from math import comb

import pytest

from exactdice import Distribution, NotationError, evaluate
from exactdice.limits import Budget
from tests.oracle import every_path

D2, D3 = (1, 2), (1, 2, 3)


def dice(roll, count, sides=D2):
    return [roll(sides) for _ in range(count)]


def reaching(faces, target):
    return sum(face >= target for face in faces)


# Each is played with `roll` and the names so far.
OUTER = {"2": lambda roll: 2, "d2": lambda roll: roll(D2), "1 + d2": lambda roll: 1 + roll(D2)}
FIRST = {
    "2d3": lambda roll, x: dice(roll, 2, D3),
    "(x)d3": lambda roll, x: dice(roll, x, D3),
    "(d3 - 1)d3": lambda roll, x: dice(roll, roll(D3) - 1, D3),
    "2d{1, 3}ro1": lambda roll, x: [face if face > 1 else roll((1, 3)) for face in dice(roll, 2, (1, 3))],
    "2d2min(d2)": lambda roll, x: [max(face, least) for least in [roll(D2)] for face in dice(roll, 2)],
    "2d(x)": lambda roll, x: dice(roll, 2, range(1, x + 1)),
    "2d(d3)": lambda roll, x: dice(roll, 2, range(1, roll(D3) + 1)),
    "2d{x, 3}": lambda roll, x: dice(roll, 2, (x, 3)),
    "3d3kh2": lambda roll, x: sorted(dice(roll, 3, D3))[1:],
}
BETWEEN = {"2": lambda roll, x: 2, "x + 1": lambda roll, x: x + 1, "d3": lambda roll, x: roll(D3)}
SECOND = {
    "(count(h, >= 2))d2": lambda roll, h, t: dice(roll, reaching(h, 2)),
    "(count(h, >= t))d2": lambda roll, h, t: dice(roll, reaching(h, t)),
    "(size(h) - count(h, 3))d2": lambda roll, h, t: dice(roll, len(h) - reaching(h, 3)),
    "(2 * h cs>=3)d2": lambda roll, h, t: dice(roll, 2 * reaching(h, 3)),
    "{(count(h, 3))d2 + only(h, 1)}": lambda roll, h, t: dice(roll, h.count(3)) + [1] * h.count(1),
    "(if t > 2 then 0 else count(h, 3))d2": lambda roll, h, t: dice(roll, 0 if t > 2 else h.count(3)),
    "(count(h, 3) + 1)d2": lambda roll, h, t: dice(roll, h.count(3) + 1),
    "(count(h, >= d3))d2": lambda roll, h, t: dice(roll, reaching(h, roll(D3))),
    "(count(h, >= 2))d2kh1": lambda roll, h, t: sorted(dice(roll, reaching(h, 2)))[-1:],
}
THIRD = {
    "w + h": lambda roll, h, w: sum(w) + sum(h),
    "(count(w, 1))d2 + count(w, 2) - count(h, 1)": lambda roll, h, w: (
        sum(dice(roll, w.count(1))) + w.count(2) - h.count(1)
    ),
    "5 - count(w, 2) - d2 + 3 * count(h, 3)": lambda roll, h, w: 5 - w.count(2) - roll(D2) + 3 * h.count(3),
    "save(count(w, 2)) + count(h, 3)": lambda roll, h, w: dice(roll, w.count(2)).count(1) + h.count(3),
    "(a: w, b: count(h, 1)).a + size(w)": lambda roll, h, w: sum(w) + len(w),
    "d2 * w + h": lambda roll, h, w: roll(D2) * sum(w) + sum(h),
    "highest(w) + count(h, 1)": lambda roll, h, w: max(w, default=0) + h.count(1),
    "w * count(h, 1)": lambda roll, h, w: sum(w) * h.count(1),
    "2d{w + h}": lambda roll, h, w: 2 * (sum(w) + sum(h)),
}
LAST = {
    "u": lambda roll, u: u,
    "u >= 3": lambda roll, u: u >= 3,
    "if u > 3 then u else d2": lambda roll, u: u if u > 3 else roll(D2),
    "save(min(abs(u), 2)) + u": lambda roll, u: dice(roll, min(abs(u), 2)).count(1) + u,
    "2d{u, 0}": lambda roll, u: sum(dice(roll, 2, (u, 0))),
}


@pytest.mark.parametrize("seed", range(300))
def test_it_matches_exactly(seed):
    rng = random.Random(seed)
    steps = [OUTER, FIRST, BETWEEN, SECOND, THIRD, LAST]
    outer, first, between, second, third, last = (rng.choice([*step][: rng.choice([4, 9])]) for step in steps)

    def play(roll):
        x = OUTER[outer](roll)
        h, t = FIRST[first](roll, x), BETWEEN[between](roll, x)
        return LAST[last](roll, THIRD[third](roll, h, SECOND[second](roll, h, t)))

    text = f"let save(n) = (n)d2cs1, x = {outer}, h = {first}, t = {between}, w = {second}, u = {third} in {last}"
    assert evaluate(text).probabilities() == every_path(play)[0], text


ATTACKS = "let hit = (n)d6, wound = (count(hit, {3..5}))d6, "
UNSAVED = "(count(wound, {4, 5}) + count(hit, 6))d6cs<=3 + count(wound, 6)"
THROUGH = Fraction(3, 6) * (Fraction(2, 6) / 2 + Fraction(1, 6)) + Fraction(1, 6) / 2


def test_many_attacks_are_little_work():
    """A six to hit always wounds, and a six to wound cannot be saved."""
    with Budget(50_000):
        found = evaluate(f"{ATTACKS} lost = {UNSAVED} in min(lost, 300)", n=300)
    assert found == Distribution({n: comb(300, n) * THROUGH**n * (1 - THROUGH) ** (300 - n) for n in range(301)})


def test_a_rolled_target_is_not_costed_pool_by_pool():
    found = evaluate("let target = d6, hit = 2000d6, wound = (count(hit, >= target))d6 in wound cs6 + hit cs6 > 0")
    none = sum(Fraction(6 * (target - 1) + 5 * (6 - target), 36) ** 2000 for target in range(1, 7)) / 6
    assert found.chance() == 1 - none


def test_a_fault_of_one_die_need_not_be_one_of_the_pool():
    """By itself a die would call for half a die."""
    assert evaluate("let h = 2d{1/2, 3/2} in (h)d1 + h") == Distribution([2, 4, 4, 6])


def test_a_fault_speaks_of_the_whole_pool():
    with pytest.raises(NotationError, match="-5"):
        evaluate("let h = 5d1 in (0 - count(h, 1))d6 + h")


def test_an_exploding_pool_is_unrolled_only_until_its_test_is_decided():
    """It fails only if no die reaches 3, and the dice for the 2s come to 1 at most."""
    with Budget(100_000):
        found = evaluate("let h = 2d4!, w = (count(h, >= 2))d6 in w + 1000 * count(h, >= 3) > 1")
    assert found.chance() == 1 - Fraction(1, 16) - Fraction(2, 16) / 6


def test_records_are_not_added_up_die_by_die():
    """Their fields hang together, which a sum of records would make no use of. One is a record itself."""
    found = evaluate("let h = 3d20 in (a: (h)d6, b: h, c: 2 * h)")
    assert found.probability((3, 3, 6)) == Fraction(1, 120**3)
    assert len(evaluate("let h = 2d2 in (x: h, y: (a: (h)d1))").outcomes()) == 3


def test_two_numbers_that_are_packed_in_one_are_not_added_up_die_by_die():
    found = evaluate("let h = 5d20 in 1000000 * (h)d20 + 7 * h")
    assert found.probability(5_000_035) == Fraction(1, 400**5)
