"""Three or more named rolls that are compared with each other, against playing every die."""

import operator
import random
from fractions import Fraction
from itertools import product

import pytest

from exactdice import DiceError, UnboundedError, evaluate
from exactdice.limits import Budget, Cost
from exactdice.notation import costs, ranked
from exactdice.notation.environment import STANDARD
from tests.notation.test_margins import exploding
from tests.oracle import every_path

FINITE = {
    "d4": lambda roll: roll((1, 2, 3, 4)),
    "d3 + 2": lambda roll: roll((3, 4, 5)),
    "d{-1, 2, 2, 7}": lambda roll: roll((-1, 2, 2, 7)),
    "d5 / 2": lambda roll: Fraction(roll(range(1, 6)), 2),
    "2d2kh1": lambda roll: max(roll((1, 2)), roll((1, 2))),
    "d1": lambda roll: 1,
}
ENDLESS = {
    "d2!": lambda roll: exploding(roll, 2),
    "d3! - 1": lambda roll: exploding(roll, 3) - 1,
    "d4! / 2": lambda roll: Fraction(exploding(roll, 4), 2),
    "d2!cs=2": lambda roll: exploding(roll, 2) // 2,
}
TESTS = {">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne, "<": operator.lt}


def comparison(rng, names, bonus):
    """As text, and as a function of the values by name. Each name has its own bonus."""
    (x, y, z), (symbol, test), edge = rng.sample(names, 3), rng.choice([*TESTS.items()]), rng.randint(0, 5)
    a, b, c = (f"{name} + {bonus[name]}" for name in (x, y, z))
    return rng.choice(
        [
            (f"{a} {symbol} {b}", lambda v: test(v[x] + bonus[x], v[y] + bonus[y])),
            (f"2 * ({a}) - 2 * ({b}) {symbol} 0", lambda v: test(v[x] + bonus[x], v[y] + bonus[y])),
            (f"{a} {symbol} max({b}, {c})", lambda v: test(v[x] + bonus[x], max(v[y] + bonus[y], v[z] + bonus[z]))),
            (f"min({a}, {b}) {symbol} {a}", lambda v: test(min(v[x] + bonus[x], v[y] + bonus[y]), v[x] + bonus[x])),
            (f"2 * {x} {symbol} {edge}", lambda v: test(2 * v[x], edge)),
        ]
    )


NEAR_MISSES = {
    "(a > b + 1)": lambda v: v["a"] > v["b"] + 1,
    "(a > 2 * c)": lambda v: v["a"] > 2 * v["c"],
    "(a + b > c)": lambda v: v["a"] + v["b"] > v["c"],
    "(b + b > 5)": lambda v: 2 * v["b"] > 5,
    "(b - b + c > 2)": lambda v: v["c"] > 2,
    "(b > c + d1)": lambda v: v["b"] > v["c"] + 1,
    "max(b, c)": lambda v: max(v["b"], v["c"]),
    "(let x = d1 in (x > a) + (x > b))": lambda v: (v["a"] < 1) + (v["b"] < 1),
}


def written(rng, dice, extra, rule):
    names, bonus = [*"abce"[: len(dice)]], {name: rng.choice([0, 0, 1, -2]) for name in "abce"}
    all_three = (
        "a + {a} > min(b + {b}, c + {c})".format(**bonus),
        lambda v: v["a"] + bonus["a"] > min(v["b"] + bonus["b"], v["c"] + bonus["c"]),
    )
    texts, tests = zip(all_three, *[comparison(rng, names, bonus) for _ in range(4)], strict=True)
    bound = [f"{name} = {die}" for name, die in zip(names, dice, strict=True)]
    bound.insert(rng.randint(0, len(dice)), "other = d2")
    body = " + ".join(f"{2**place} * ({text})" for place, text in enumerate(texts))

    def play(roll):
        values = {name: (FINITE | ENDLESS)[die](roll) for name, die in zip(names, dice, strict=True)}
        return sum(2**place * test(values) for place, test in enumerate(tests)) + 100 * rule(values) + roll((0, 2000))

    return f"let {', '.join(bound)} in {body} + 100 * {extra} + 1000 * other * (other == 2)", play


@pytest.fixture
def rankings(monkeypatch):
    """Ranking is then always taken to be quicker. This lists each time that it is done."""
    done, cases = [], ranked._cases
    monkeypatch.setattr(costs, "ranking", lambda *_: Cost("ranking"))
    monkeypatch.setattr(ranked, "_cases", lambda *given: done.append(given) or cases(*given))
    return done


@pytest.mark.parametrize("batch", range(4))
def test_finite_rolls_match_exactly(batch, rankings):
    for rng in map(random.Random, range(25 * batch, 25 * batch + 25)):
        extra = rng.choice([("0", lambda v: 0), rng.choice([*NEAR_MISSES.items()])])
        text, play = written(rng, rng.choices([*FINITE], k=rng.choice([3, 3, 4])), *extra)
        assert evaluate(text).probabilities() == every_path(play)[0], text
    assert len(rankings) >= 10


@pytest.mark.parametrize("seed", range(12))
def test_exploding_rolls_match_but_for_the_rarest(seed):
    rng = random.Random(seed)
    dice = [*rng.choices([*ENDLESS], k=3), *rng.choice([[], ["d1"]])]
    text, play = written(rng, dice, "0", lambda v: 0)
    wanted, left_out = every_path(play, rarest=10**6)
    found = evaluate(text)
    assert left_out < Fraction(1, 500)
    assert all(0 <= found.probability(outcome) - chance <= left_out for outcome, chance in wanted.items()), text


def test_one_exploding_die_against_two():
    """It wins in 30 ways with no 6, and 25 with only its own. Beside one other 6 it wins 3 in 7. Three start again."""
    found = evaluate("let a = d6!, b = d6!, c = d6! in a > b and a > c")
    assert found.chance() == (30 + 25 + 10 * Fraction(3, 7)) / 215


def test_who_goes_first_among_five_is_little_work():
    """The first wins ties, so its face need only be no less than each of four others."""
    rolls = "a = d20, b = d20, c = d20, e = d20, m = d20"
    later = "if b >= max(c, e, m) then 2 else if c >= max(e, m) then 3 else if e >= m then 4 else 5"
    with Budget(500_000):
        found = evaluate(f"let {rolls} in if a >= max(b, c, e, m) then 1 else {later}")
    for place in range(5):
        ways = sum((face - 1) ** place * face ** (4 - place) for face in range(1, 21))
        assert found.probability(place + 1) == Fraction(ways, 20**5)


def test_ties_are_rolled_again():
    winner = "if a > max(b, c) then 1 else if b > max(a, c) then 2 else if c > max(a, b) then 3 else first()"
    found = evaluate(f"let first() = let a = d20, b = d12, c = d12 in {winner} in first()")
    rolls = list(product(range(1, 21), range(1, 13), range(1, 13)))
    decided = sum(roll.count(max(roll)) == 1 for roll in rolls)
    assert found.probability(1) == Fraction(sum(a > max(b, c) for a, b, c in rolls), decided)


def test_an_exploding_roll_from_outside_is_still_one_roll():
    with pytest.raises(UnboundedError):
        evaluate("let x = d6! in let a = x + d4, b = x + d6, c = d8! in (a > b) + (b > c) + (c > a)")


def test_a_roll_with_no_lowest_outcome_goes_the_usual_way():
    def play(roll):
        return -exploding(roll, 4) > max(exploding(roll, 4), exploding(roll, 4)) - 9

    found = evaluate("let a = -d4!, b = d4!, c = d4! in a > max(b, c) - 9")
    assert found.chance() == every_path(play, rarest=10**6)[0][True]  # the paths left out have passed 9


def test_exploding_rolls_that_meet_only_a_finite_one_are_not_ranked(rankings):
    found = evaluate("let a = d4, b = d6!, c = d6!, e = d6! in a > b and a > c and a > e")
    assert (found.chance(), rankings) == (Fraction(1 + 8 + 27, 4 * 216), [])


def test_a_ranked_roll_keeps_its_caveat(rankings):
    text = 'let a = tree("1d12", steps=6).damage, b = d6, c = d6 in (a > b) + (b > c) + (c > a)'
    assert any("floor" in note for note in STANDARD.compile(text).answer().caveats)
    assert rankings


def test_a_name_that_no_branch_reads_may_be_over_a_limit():
    assert evaluate("let a = d6, b = d6, c = (d3000)d20 in if a > 6 then c > b else a > b").chance() == Fraction(15, 36)


def test_a_name_that_is_no_number_gives_its_own_fault():
    with pytest.raises(DiceError, match="hit"):
        evaluate('let a = d20, b = d20, c = d{"hit", "miss"} in (a > b) + (b > c) + (c > a)')
