"""Named pools that are rerolled and counted, against playing every die."""

from fractions import Fraction
from math import comb

import pytest

from exactdice import evaluate
from exactdice.limits import Budget
from tests.oracle import every_path

D5 = (1, 2, 3, 4, 5)
POOLS = {
    "2d5": lambda roll: [roll(D5), roll(D5)],
    "(d2)d5": lambda roll: [roll(D5) for _ in range(roll((1, 2)))],
    "only(2d5, != 3)": lambda roll: [face for face in (roll(D5), roll(D5)) if face != 3],
    "2d5kh1": lambda roll: [max(roll(D5), roll(D5))],
}


def again(roll, dice, faces):
    return [roll(D5) if face in faces else face for face in dice]


def hits(dice, *faces):
    return sum(face in faces for face in dice)


def net(dice, over):
    return sum((face > over) - (face == 1) for face in dice)


def pushed(roll, dice):
    if not hits(dice, 5):
        dice = again(roll, dice, (2, 3, 4))
    return 10 * hits(dice, 5) + hits(dice, 1)


def twice(roll, dice):
    first = hits(again(roll, dice, [1]), 2, 3, 4, 5)
    return hits(again(roll, dice, [1]), 4, 5) + 10 * (hits(again(roll, dice, [1]), 3, 4, 5) + 10 * first)


BODIES = {
    "10 * count(r ro<=3, >=4) + count(r, 1)": lambda roll, r: 10 * hits(again(roll, r, (1, 2, 3)), 4, 5) + hits(r, 1),
    "r ro1 cs>=3f2 * size(r)": lambda roll, r: sum((x >= 3) - (x == 2) for x in again(roll, r, [1])) * len(r),
    "let p = if count(r, 5) > 0 then r else r ro{2..4} in 10 * count(p, 5) + count(p, 1)": pushed,
    "let push(p) = p ro{2..4}, p = if count(r, 5) > 0 then r else push(r) in 10 * p cs5 + p cs1": pushed,
    "let f(p, t, u) = count(p ro1, >= t) + 10 * u in f(r, 4, f(r, 3, f(r, 2, 0)))": twice,
    "count({only(r, >= 4) + (count(r, < 4))d5}, 5)": lambda roll, r: hits(again(roll, r, (1, 2, 3)), 5),
    "count(r rr<=2, 4) * 10 + count(r, > 1)": lambda roll, r: (
        10 * hits([roll((3, 4, 5)) if x <= 2 else x for x in r], 4) + hits(r, 2, 3, 4, 5)
    ),
    "count(r ro1 kh1, {1, 3}) + 10 * size(r)": lambda roll, r: (max([0, *again(roll, r, [1])]) in (1, 3)) + 10 * len(r),
    "count({r dl1 + r kl1 ro<4}, >= 4) + 10 * count(r, 1)": lambda roll, r: (
        hits(sorted(r)[1:] + again(roll, sorted(r)[:1], (1, 2, 3)), 4, 5) + 10 * hits(r, 1)
    ),
    "count({r + d{5/2, 7/2}}kh1, {2, 3, 4}) + 10 * size(r)": lambda roll, r: (
        (max([*r, roll((2.5, 3.5))]) in (2, 3, 4)) + 10 * len(r)
    ),
    "count(r kl(count(r, > 3)) ro2, != 3) + 10 * size(r)": lambda roll, r: (
        hits(again(roll, sorted(r)[: hits(r, 4, 5)], [2]), 1, 2, 4, 5) + 10 * len(r)
    ),
    "let t = d3 in count({r + r kh1 + d5}, > t, 1)": lambda roll, r: net(
        [*r, *sorted(r)[-1:], roll(D5)], roll((1, 2, 3))
    ),
    "count({r + d5}, > d3, 1)": lambda roll, r: net([*r, roll(D5)], roll((1, 2, 3))),
    # In these the faces do matter, or the conditions are not known.
    "count(r ro1, 5) * 20 + r": lambda roll, r: 20 * hits(again(roll, r, [1]), 5) + sum(r),
    "let p = r ro1 in count(p, 5) * 20 + p": lambda roll, r: sum(x + 20 * (x == 5) for x in again(roll, r, [1])),
    "count(r ro1 max3, 3) + 10 * size(r)": lambda roll, r: hits(again(roll, r, [1]), 3, 4, 5) + 10 * len(r),
    "let t = d3 in count(r ro1, > t) + 10 * count(r, 5)": lambda roll, r: (
        hits(again(roll, r, [1]), *range(roll((2, 3, 4)), 6)) + 10 * hits(r, 5)
    ),
    "let f(p, t) = count(p ro1, t) in f(r, 2) + 10 * f(r, d2 + 2)": lambda roll, r: (
        hits(again(roll, r, [1]), 2) + 10 * hits(again(roll, r, [1]), roll((3, 4)))
    ),
    "count(r ro1, lowest(r)) + 10 * size(r)": lambda roll, r: (
        hits(again(roll, r, [1]), min(r, default=0)) + 10 * len(r)
    ),
    "count(r ro1, 1 + count(r, 5)) + 10 * size(r)": lambda roll, r: (
        hits(again(roll, r, [1]), 1 + hits(r, 5)) + 10 * len(r)
    ),
    "let f(n) = if n == 0 then 0 else count(r, n) + 3 * f(n - 1) in f(3) + 100 * count(r ro1, 5)": lambda roll, r: (
        hits(r, 3) + 3 * hits(r, 2) + 9 * hits(r, 1) + 100 * hits(again(roll, r, [1]), 5)
    ),
}


@pytest.mark.parametrize("pool", POOLS)
@pytest.mark.parametrize("body", BODIES)
def test_it_matches_exactly(pool, body):
    wanted, _ = every_path(lambda roll: BODIES[body](roll, POOLS[pool](roll)))
    assert evaluate(f"let r = {pool} in {body}").probabilities() == wanted


def test_a_second_chance_with_many_dice_is_little_work():
    """A die that shows 1 is rolled again and misses with 2/3. So does one that shows 2 to 4."""
    with Budget(500_000):
        found = evaluate("let r = 16d6 in count(r ro<=4, >=5) == 0 and count(r, 1) > 8").chance()
    assert found == sum(comb(16, ones) * Fraction(3 ** (16 - ones), 9**16) for ones in range(9, 17))


def test_a_push_of_three_kinds_of_dice_is_little_work():
    """With no 6 at first, a skill die is always rolled again, and the others unless they show 1."""
    sixes, after = "count(b, 6) + count(s, 6) + count(g, 6)", "b ro{2..5} cs6 + s ro<6 cs6 + g ro{2..5} cs6"
    with Budget(500_000):
        found = evaluate(f"let b = 4d6, s = 3d6, g = 2d6 in if {sixes} > 0 then {sixes} else {after}")
    assert found.probability(0) == Fraction(6 + 4 * 5, 36) ** 6 * Fraction(25, 36) ** 3


def test_rerolling_the_worst_of_many_dice_is_little_work():
    """No successes at all: every die fails, and the one that is rolled again fails too."""
    with Budget(100_000):
        found = evaluate("let r = 5d20, s = {r kl4 + r kh1 ro>14} in count(s, <= 14) + count(s, <= 4)")
    assert found.probability(0) == Fraction(6, 20) ** 6


def test_a_look_ahead_does_not_take_every_face_to_be_listed():
    """With a target that it does not know, the 30 dice would seem to need a list of millions of rolls."""
    all_pass = "let t = d10 in let r = 30d10 in t * (count(r ro<(t), >= t) + count(r, >= t) == 60)"
    found = evaluate(f"(500d100 > 0) * ({all_pass})")  # the first is long work, which sets off the look ahead
    assert found.probability(2) == Fraction(9, 10) ** 30 / 10


@pytest.mark.parametrize("text", ["{20d10dl1 + d10}cs>=7", "count({20d10dl1 + d10}, >=7)"])
def test_a_count_of_a_cut_pool_and_another_is_little_work(text):
    """The dropped die is a hit only if all 20 are."""
    with Budget(20_000):
        found = evaluate(text)
    assert found.mean() == 21 * Fraction(2, 5) - Fraction(2, 5) ** 20


@pytest.mark.parametrize(
    ("dice", "kept"),
    [
        ("{3d6kl2 + d6}", lambda a, b: [*sorted(a)[:2], b]),
        ("{3d6kh2 + d6}dl1", lambda a, b: sorted([*sorted(a)[1:], b])[1:]),
        ("{3d6 + d6}dh1dl1", lambda a, b: sorted([*a, b])[1:3]),
    ],
)
def test_a_fold_that_only_counts_takes_like_faces_as_one(dice, kept):
    def counted(roll):
        left = kept([roll(range(1, 7)) for _ in range(3)], roll(range(1, 7)))
        return hits(left, 1, 2, 5, 6), hits(left, 6) - hits(left, 1), len(left)

    roll = evaluate(f"let r = {dice} in (a: count(r, {{1, 2, 5, 6}}), b: r cs=6f=1, c: size(r))")
    assert {tuple(record): p for record, p in roll.probabilities().items()} == every_path(counted)[0]


def test_so_the_sides_of_its_dice_hardly_matter():
    # Of the lowest four of five, and one more, none is a top face if at most one of the five is, and the other is not.
    body = "count(f, <= 50) + count(f, <= 10) >= 0 and count(f, > 95) == 0"
    with Budget(20_000):
        chance = evaluate(f"let f = {{5d100kl4 + d100}} in {body}").chance()
    assert chance == Fraction(19**5 + 5 * 19**4, 20**5) * Fraction(19, 20)
