import copy
import math
import operator
import pickle
from fractions import Fraction as F

import pytest

import exactdice
from exactdice import (
    DiceError,
    Distribution,
    ImpossibleError,
    UnboundedError,
    compare,
    d,
    evaluate,
    labels,
    maximum,
    minimum,
    pool,
    raised_limits,
)
from tests.oracle import every_path, every_roll, faces

LOW, MIDDLE, HIGH = labels("low", "middle", "high")


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "lt", "le", "gt", "ge"])
def test_operators_roll_each_side(name):
    apply, left, right = getattr(operator, name), [F(-3), F(1, 2), F(2), F(2)], [1, 2, 5]
    assert (
        apply(Distribution(left), Distribution(right)).probabilities()
        == every_path(lambda r: apply(r(left), r(right)))[0]
    )
    assert apply(3, Distribution(right)).probabilities() == every_path(lambda r: apply(F(3), r(right)))[0]


def test_summaries():
    roll = Distribution({3: 2, 1: 4, 10: 2})
    assert list(roll.weights().items()) == [(1, 2), (3, 1), (10, 1)]
    assert (roll.mean(), roll.variance()) == (F(15, 4), F(219, 16))
    assert (roll.probability(2), roll.at_least(2), roll.at_most(3)) == (0, F(1, 2), F(3, 4))
    assert [roll.quantile(q) for q in (0, F(1, 2), F(51, 100), 1)] == [1, 1, 3, 10]
    assert roll.given(lambda x: x > 1) == Distribution([3, 10])
    assert roll.equals(d(3)).chance() == F(1, 4)
    assert [f(d(2) / 2 - 1).outcomes() for f in (round, math.floor, math.trunc)] == [(0,), (-1, 0), (0,)]


def test_distributions_are_values():
    roll = d(6) + d(6)
    roll.weights().clear()
    assert {roll: "two"}[evaluate("2d6")] == "two"
    ranked = Distribution([HIGH, LOW])
    assert pickle.loads(pickle.dumps(ranked)).at_least("middle") == copy.deepcopy(ranked).at_least("middle") == F(1, 2)


def test_labels_equal_their_strings_and_order_by_rank():
    roll = Distribution([HIGH, LOW, MIDDLE])
    assert roll.outcomes() == ("low", "middle", "high")
    assert maximum(roll, roll).probability("high") == minimum(roll, roll).probability("low") == F(5, 9)
    assert pool(3, roll).nth(2).probability("middle") == F(13, 27)
    assert HIGH.find("g") == 2


@pytest.mark.parametrize(
    ("attempt", "error"),
    [
        (lambda: bool(d(6) > 3), DiceError),
        (lambda: bool(evaluate("d6!")), DiceError),
        (lambda: d(6) * 0.5, DiceError),
        (lambda: d(6).map(lambda x: x / 2), DiceError),
        (lambda: d(0), DiceError),
        (lambda: Distribution([]), DiceError),
        (lambda: Distribution({1: -1}), DiceError),
        (lambda: Distribution([LOW]).mean(), DiceError),
        (lambda: d(6).chance(), DiceError),
        (lambda: d(6).quantile(2), DiceError),
        (lambda: pool(-1, 6), DiceError),
        (lambda: pool(2, 6).keep_highest(-1), DiceError),
        (lambda: d(6).given(lambda x: x > 6), ImpossibleError),
        (lambda: evaluate("d6!") * evaluate("d6!"), UnboundedError),
        (lambda: pool(2, 6).explode().apply(len), UnboundedError),
    ],
)
def test_refusals(attempt, error):
    with pytest.raises(error):
        attempt()


def test_a_mechanic_of_ones_own():
    def rule(dice):
        return dice[0] * dice[-1] - dice[1]

    mixed = (pool(2, 4) + pool(2, [0, 3, 3, 7])).drop_lowest()
    assert mixed.apply(rule).probabilities() == every_roll(
        [faces(4)] * 2 + [[0, 3, 3, 7]] * 2, lambda dice: rule(dice[1:])
    )
    pairs = pool(5, 4).fold(0, lambda pairs, face, count: pairs + count // 2)
    assert pairs.probabilities() == every_roll([faces(4)] * 5, lambda dice: sum(dice.count(f) // 2 for f in set(dice)))


def test_faces_far_apart():
    die = [1, 1000, 10**9]
    assert pool(4, die).highest(2).probabilities() == every_roll([die] * 4, lambda dice: sum(dice[2:]))


def test_pools_from_python_match_the_notation():
    assert pool(4, 6).reroll(1).clamp(2, 5).drop_lowest().total() == evaluate("4d6ro1min2max5dl1")
    assert pool(3, 10).explode(">=9").count(">=8", 1) == evaluate("3d10!(>=9)cs>=8f1")
    assert evaluate("highest(p) - lowest(p)", p=pool(2, 6)) == abs(d(6) - d(6))


def test_comparison():
    found = compare(pool(3, 6).highest(), d(8))
    assert found.leads == ([(2, 6)], [(7, 8)])
    duels = every_path(
        lambda r: (lambda best, other: (best > other) - (best < other))(max(r(faces(6)) for _ in "abc"), r(faces(8)))
    )[0]
    assert found[:3] == (duels[1], duels[0], duels[-1])
    assert compare(evaluate("d6! + 1"), evaluate("d6!")).leads[1] == []


def test_map_may_give_an_exploding_roll():
    roll = d(2).map(lambda face: evaluate("d4!") if face == 2 else 0)
    assert roll.mean() == F(1, 2) * F(10, 3)  # the mean m of d4! has m = 5/2 + m/4
    assert roll.probability(6) == F(1, 2) * F(1, 16)


def test_combine_calls_its_rule_once_for_each_pair():
    calls = []
    d(3).combine(d(2), lambda a, b: calls.append((a, b)) or a * b)
    assert sorted(calls) == [(a, b) for a in (1, 2, 3) for b in (1, 2)]


def test_finite_and_endless_rolls_answer_the_same_questions():
    for roll, ends, low in ((d(4), (), F(1, 2)), (evaluate("d4!"), ("highest",), F(1, 2))):
        assert isinstance(roll, exactdice.Roll)
        assert (roll.open_ends, roll.at_most(2), roll.quantile(low)) == (ends, low, 2)
        under, chances, over = roll.listing()
        assert under + sum(chances.values()) + over == 1


def test_a_clamp_after_a_keep_lists_no_rolls():
    with raised_limits(0.001):
        kept = pool(4, 30).keep_highest(2).clamp(10, 25).total()
    assert kept.probability(20) == F(10, 30) ** 4
    assert pool(3, 6).drop_highest().clamp(2, 4).total().probabilities() == every_roll(
        [range(1, 7)] * 3, lambda dice: sum(min(max(face, 2), 4) for face in dice[:2])
    )
