"""Reads of a named pool in branches that the names outside it rule out."""

from math import comb

import pytest

from exactdice import DiceError, evaluate
from exactdice.limits import Budget
from tests.oracle import every_path, faces

BODIES = {
    "(if n == 1 then only(r, >= 3) else r) + 100 * count(r, 4)": lambda n, r: (
        sum(x for x in r if n != 1 or x >= 3) + 100 * r.count(4)
    ),
    "if n > 1 then highest(r) - lowest(r) else if n == 0 then r - 2 * count(r, 1) else 7": lambda n, r: [
        sum(r) - 2 * r.count(1),
        7,
        max(r) - min(r),
    ][n],
    "if r > 7 then (if n == 2 then count(r, 2) else lowest(r)) else highest(r) > 2 + n": lambda n, r: (
        (r.count(2) if n == 2 else min(r)) if sum(r) > 7 else int(max(r) > 2 + n)
    ),
    "let top = r kh2 in if n == 0 then lowest(top) * r else top * largest_set(r)": lambda n, r: (
        sorted(r)[1] * sum(r) if n == 0 else sum(sorted(r)[1:]) * max(map(r.count, r))
    ),
    "let f(n) = if n == 0 then lowest(r) else highest(r) in f(n) * 10 + f(2 - n)": lambda n, r: (
        (max(r) if n else min(r)) * 10 + (min(r) if n == 2 else max(r))
    ),
}


@pytest.mark.parametrize("body", BODIES)
def test_it_matches_exactly(body):
    wanted, _ = every_path(lambda roll: BODIES[body](roll([0, 1, 2]), [roll(faces(4)) for _ in range(3)]))
    assert evaluate(f"let n = d3 - 1, r = 3d4 in 0 * n + ({body})").probabilities() == wanted


def test_nothing_is_asked_for_such_a_branch():
    body = "if hard == 1 then r * highest(r, 20) * lowest(r, 9) else count(r, 6) * (count(r, 6) - 1)"
    with Budget(10_000):
        assert 18 * evaluate(f"let r = 60d6 in {body}", hard=0).mean() == comb(60, 2)


def test_a_fault_there_is_none():
    text = 'let r = 2d3 in if odd == 1 then count(r, > "a") + highest(r) else 0'
    assert evaluate(text, odd=0).mean() == 0
    with pytest.raises(DiceError, match='the label "a"'):
        evaluate(text, odd=1)
