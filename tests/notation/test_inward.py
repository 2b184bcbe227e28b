"""Names that only one part of their `let` reads, against playing every die."""

from fractions import Fraction
from itertools import product

import pytest

from exactdice import evaluate
from exactdice.limits import Budget
from tests.oracle import every_path

D3, D4 = (1, 2, 3), (1, 2, 3, 4)
# What a name is bound to, the part that reads it, and that part as it is played.
PARTS = [
    ("d4", "(if {0} > 3 then 0 else {0})", lambda roll: roll(D4) % 4),
    ("d3", "({0} * {0})", lambda roll: roll(D3) ** 2),
    ("d3", "(if {0} == 2 then d4 else {0} - k)", lambda roll: roll(D4) if (x := roll(D3)) == 2 else x - 1),
    ("d4", "(if {0} == 4 then 9 else {0} + k)", lambda roll: roll((2, 3, 4, 9))),
    ("2d3", "(highest({0}) * lowest({0}))", lambda roll: roll(D3) * roll(D3)),
]
BODIES = {
    "P > Q": lambda roll, p, q: p > q,
    "max(P, d3) - Q": lambda roll, p, q: max(p, roll(D3)) - q,
    "if P > 1 then Q else d3": lambda roll, p, q: q if p > 1 else roll(D3),
    "P > 1 and not Q == 1": lambda roll, p, q: p > 1 and q != 1,
    "P * Q": lambda roll, p, q: p * q,
    "if P > Q then P - Q else if Q > P then -1 else 0": lambda roll, p, q: max(p - q, -1),
    "2d{P, 0} + Q": lambda roll, p, q: roll((p, 0)) + roll((p, 0)) + q,
    "let w = 2d3 in count(w, > P) + highest(w) * Q": lambda roll, p, q: (
        sum(x > p for x in w) + max(w) * q if (w := (roll(D3), roll(D3))) else None
    ),
}


@pytest.mark.parametrize("are_named", [False, True])
@pytest.mark.parametrize("body", BODIES)
def test_it_matches_exactly(body, are_named):
    for (x, p, first), (y, q, second) in product(PARTS, repeat=2):
        if not are_named and "d4" in p + q and (body.count("P") > 1 or "{" in body):
            continue  # written out, it would roll that die afresh
        wanted, _ = every_path(lambda roll, p=first, q=second: BODIES[body](roll, p(roll), q(roll)))
        p, q, head = p.format("x"), q.format("y"), f"let x = {x}, k = 1, y = {y}"
        text = (
            f"{head}, p = {p}, q = {q} in {body}" if are_named else f"{head} in " + body.replace("P", p).replace("Q", q)
        )
        assert evaluate(text).probabilities() == wanted, text


def test_two_rolls_under_a_skill_are_little_work():
    # The higher roll wins, but one over its skill counts as 0.
    names = "x = d1000, y = d1000, p = if x <= 700 then x else 0, q = if y <= 600 then y else 0"
    with Budget(100_000):
        chance = evaluate(f"let {names} in p > q").chance()
    assert chance == Fraction(sum(400 + min(x - 1, 600) for x in range(1, 701)), 1000**2)


def test_a_name_stays_outside_the_test_that_spares_it_its_cases():
    with Budget(100_000):
        found = evaluate(
            "let r = 40d6, m = max(count(r, 1), count(r, 2), count(r, 3)), t = d2 in m >= 40 and t * t > 1"
        )
    assert found.chance() == Fraction(3, 6**40) / 2


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("let a = d3, z = if a > 1 then a else false in if z > 1 then d2 == 1 else not z", Fraction(2, 3)),
        ("let a = d3, z = if a > 1 then (x: a) else 0 in if z == 0 then z else d2", 1),
        ("let r = (x: 1), a = d3, z = if a > 1 then a * r else 0 in if z == 0 then z else d2", 1),
        ("let no = d2 > 2, a = d3, z = if a > 1 then a else no in if z > 1 then d2 == 1 else not z", Fraction(2, 3)),
    ],
)
def test_values_of_several_kinds_stay_apart(text, mean):
    assert evaluate(text).mean() == mean


def test_a_widely_spaced_part_is_not_added_to_a_roll():
    # 300d100 is at least 300 and at most 30,000, so the test holds just where a is 8 or more.
    assert evaluate("let a = d100 in a * a * 100000 + 300d100 >= 5000000").chance() == Fraction(93, 100)
