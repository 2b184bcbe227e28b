"""Exploding rolls put through one operation after another, against tables of floats that leave out only the rarest."""

import math
import operator
from collections import defaultdict
from fractions import Fraction
from functools import partial, reduce
from itertools import product

import pytest

from exactdice import evaluate
from exactdice.limits import Budget
from tests.notation.test_against_enumeration import MOSTLY_SLOW, seeds

RAREST = 1e-15


def exploding(sides):
    return {sides * again + face: sides ** -(again + 1) for again in range(50) for face in range(1, sides)}


def combined(rule, first, second):
    found = defaultdict(float)
    for a, p in first.items():
        for b, q in second.items():
            if p * q > RAREST:
                found[rule(a, b)] += p * q
    return found


DICE = {
    "d3!": exploding(3),
    "d4!": exploding(4),
    "d4": dict.fromkeys(range(1, 5), 1 / 4),
    "(3 - d4!)": combined(operator.sub, {3: 1}, exploding(4)),
    "(d4! - d4!)": combined(operator.sub, exploding(4), exploding(4)),
    "(d3! - d4!)": combined(operator.sub, exploding(3), exploding(4)),
}
OF_ONE = {
    "({} + 3)": lambda x: x + 3,
    "(2 - {})": lambda x: 2 - x,
    "({} * 2)": lambda x: 2 * x,
    "({} / 2)": lambda x: Fraction(x, 2),
    "abs({})": abs,
    "floor({} / 2)": lambda x: x // 2,
    "ceil({} / 3)": lambda x: -(-x // 3),
    "trunc({} / 2)": lambda x: math.trunc(Fraction(x, 2)),
    "max({}, 1)": lambda x: max(x, 1),
    "min({}, 2)": lambda x: min(x, 2),
    "(let r = {} in if r > 2 then r else 0)": lambda x: x if x > 2 else 0,
    "(let r = {} in if r < -1 then 5 else r)": lambda x: 5 if x < -1 else x,
}
OF_TWO = {"({} + {})": operator.add, "({} - {})": operator.sub, "max({}, {})": max, "min({}, {})": min}


def generated(rng, depth):
    if not depth:
        return rng.choice(list(DICE.items()))
    text, chances = generated(rng, depth - 1)
    if rng.random() < 0.5:
        form, rule = rng.choice(list(OF_ONE.items()))
        return form.format(text), combined(lambda x, _: rule(x), chances, {0: 1})
    (form, rule), (other, its_chances) = rng.choice(list(OF_TWO.items())), generated(rng, 0)
    return form.format(text, other), combined(rule, chances, its_chances)


@pytest.mark.parametrize("batch", MOSTLY_SLOW)
def test_they_match_closely(batch):
    for rng in seeds(batch, 60):
        text, chances = generated(rng, rng.choice([2, 3]))
        roll = evaluate(text)
        assert float(roll.mean()) == pytest.approx(sum(x * p for x, p in chances.items()), abs=1e-8), text
        for target in (-3, 0, 1, 6):
            expected = sum(p for x, p in chances.items() if x >= target)
            assert float(roll.at_least(target)) == pytest.approx(expected, abs=1e-10), text


@pytest.mark.parametrize("size", [1, 2, 3, 4, 7, 30, -3, Fraction(3, 2), Fraction(-5, 4)])
def test_remainders(size):
    for rng in seeds(0, 25):
        text, chances = generated(rng, rng.choice([0, 1, 2]))
        wanted, roll = combined(operator.mod, chances, {size: 1}), evaluate(f"mod({text}, {size})")
        assert {x: float(p) for x, p in roll.probabilities().items() if p > 1e-9} == pytest.approx(
            {x: p for x, p in wanted.items() if p > 1e-9}, abs=1e-10
        ), text


@pytest.mark.parametrize("size", [2, 3, 4, 7, 30, -3, Fraction(5, 2)])
def test_the_mean_and_variance_of_a_rounded_quotient(size):
    for rng in seeds(1, 20):
        text, chances = generated(rng, rng.choice([0, 1, 2]))
        wanted, roll = combined(operator.floordiv, chances, {size: 1}), evaluate(f"floor({text} / ({size}))")
        mean = sum(x * p for x, p in wanted.items())
        assert float(roll.mean()) == pytest.approx(mean, abs=1e-8), text
        assert float(roll.variance()) == pytest.approx(sum((x - mean) ** 2 * p for x, p in wanted.items()), abs=1e-7)


def test_the_mean_of_a_rounded_share_of_many_exploding_dice_is_little_work():
    """A d2! is always odd, and has the mean 3 and the variance 8. So an odd number of them loses a half."""
    with Budget(100_000):
        roll = evaluate("floor(301d2! / 2)")
        assert (roll.mean(), roll.variance()) == (451, 602)


@pytest.mark.parametrize(("symbol", "test"), [(">", operator.gt), (">=", operator.ge), ("==", operator.eq)])
@pytest.mark.parametrize("parts", [1, 2])
def test_against_a_long_run_of_targets(symbol, test, parts):
    targets = {Fraction(face - 9, parts): 1 / 30 for face in range(1, 31)}
    for rng in seeds(0, 15):
        text, chances = generated(rng, rng.choice([0, 1, 2]))
        found = evaluate(f"{text} {symbol} (d30 - 9) / {parts}").chance()
        assert float(found) == pytest.approx(combined(test, chances, targets)[True], abs=1e-10), text


@pytest.mark.parametrize("text", ["{} > 300d2 + 300", "let t = 300d2 in t > 0 and {} > t + 300"])
def test_many_targets_for_many_exploding_dice_are_little_work(text):
    """Each die is the number of tosses until heads. So 375 of them pass t when t tosses have under 375 heads."""
    with Budget(60_000):
        found = evaluate(text.format("375d{(d2! + 1) / 2}")).chance()
    wanted, short = Fraction(), sum(math.comb(600, heads) for heads in range(375))
    for more in range(301):
        wanted += Fraction(math.comb(300, more) * short, 2 ** (900 + more))
        short = 2 * short - math.comb(600 + more, 374)
    assert found == wanted


def test_an_exploding_d6_is_odd_when_its_last_roll_is():
    assert (evaluate("d6!") % 2).weights() == {0: 2, 1: 3}
    assert evaluate("mod(d6!, d2)").weights() == {0: 7, 1: 3}


def test_the_better_of_two_open_ended_rolls_keeps_both_ends():
    better = combined(max, *[combined(operator.sub, exploding(6), exploding(6))] * 2)
    found = evaluate("max(d6! - d6!, d6! - d6!) + 13 >= 15").chance()
    assert float(found) == pytest.approx(sum(p for x, p in better.items() if x >= 2))


@pytest.mark.parametrize(("threes", "fours", "more"), [(40, 30, 0), (8, 90, 0), (90, 8, 0), (30, 20, 1)])
def test_many_exploding_dice_against_many(threes, fours, more):
    mine = reduce(partial(combined, operator.add), [exploding(3)] * threes + [exploding(4)] * more)
    theirs = reduce(partial(combined, operator.add), [exploding(4)] * fours)
    lead = combined(operator.sub, mine, theirs)
    roll = evaluate(f"{threes}d3! + {more}d4! - {fours}d4!")
    assert roll.mean() == 3 * threes + Fraction(10, 3) * (more - fours)
    for target in (0, int(roll.mean())):
        expected = sum(p for x, p in lead.items() if x >= target)
        assert float(roll.at_least(target)) == pytest.approx(expected, abs=1e-9)
    assert evaluate(f"{fours}d4! - {threes}d3! - {more}d4!") == -roll


def test_equal_pools_of_exploding_dice_win_equally_often():
    lead = evaluate("100d6! - 100d6!")
    assert 2 * lead.at_least(1) + lead.probability(0) == 1


def test_a_contest_is_worked_out_once_for_every_bonus():
    mine, theirs = evaluate("d100!(>=96)"), evaluate("d100!(>=96) + d20")
    die = dict.fromkeys(range(1, 96), 0.01)
    for total in range(97, 1100):
        die[total] = sum(die.get(total - face, 0) for face in range(96, 101)) / 100
    margins = defaultdict(float)
    for a, b in product(filter(die.get, die), repeat=2):
        margins[a - b] += die[a] * die[b]
    with Budget(2_000_000):
        for bonus in range(-50, 50):
            wanted = sum(chance * min(max(margin + bonus - 1, 0), 20) / 20 for margin, chance in margins.items())
            assert (mine + bonus > theirs).chance() == pytest.approx(wanted, abs=1e-12)
