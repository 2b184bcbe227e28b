from fractions import Fraction
from functools import partial

import pytest

from exactdice import LimitError, evaluate, raised_limits, table
from exactdice.limits import Budget

NESTED_LETS = "".join(f"let a{i} = d6 in " for i in range(30)) + " + ".join(f"a{i} * a{i}" for i in range(30))


@pytest.mark.parametrize(
    "text",
    [
        "1000000d1000000",
        "9" * 30 + "d6",
        "d" + "9" * 30,
        "d1000000 * d1000000",
        "1 / d50000 + d6",
        "{1 / d50000, d6, d6}kh2",
        "(d1000)d1000",
        "1000000d6kh1",
        "9^9^9^9",
        "2^d100000",
        "d6! >= 10^100",
        "d6!cap100000",
        "d{1..1000000000}",
        "let r = 30d10 in highest(r ro1) + r",
        "longest_run(2000d2000)",
        NESTED_LETS,
        "(" * 5000 + "1" + ")" * 5000,
        "-" * 5000 + "1",
        "1+" * 20_000 + "1",
    ],
    ids=lambda text: text[:30],
)
@pytest.mark.slow
def test_too_much_is_refused(text):
    with pytest.raises(LimitError, match="limit"):
        evaluate(text)


def test_a_long_chain_of_definitions_is_refused():
    with pytest.raises(LimitError):
        evaluate("a0", **{f"a{i}": f"a{i + 1} + 1" for i in range(2000)}, a2000=1)


def test_a_mean_of_many_fractions_is_exact_or_refused():
    roll = evaluate("1 / d50000")
    assert evaluate("1 / d999").mean() == sum(Fraction(1, n) for n in range(1, 1000)) / 999
    with raised_limits(0.1), pytest.raises(LimitError, match="mean"):
        roll.mean()


def test_a_million_cells_are_refused():
    with pytest.raises(LimitError, match="cells"):
        table("a + b", {"a": "1..1000"}, {"b": "1..1000"})


def test_large_pools_are_within_the_limits():
    big = evaluate("10000d6")
    assert (big.mean(), big.probability(10_001)) == (35_000, Fraction(10_000, 6**10_000))
    assert big.at_least(35_001) == big.at_most(34_999)
    assert evaluate("1000d20kh100").probability(100) == Fraction(1, 20**1000)
    assert evaluate("1000d20kh100").mean() + evaluate("1000d20kl100").mean() == 100 * 21


def test_limits_can_be_moved():
    with raised_limits(0.001):
        with pytest.raises(LimitError):
            evaluate("1000d6")
        with raised_limits(100):
            assert evaluate("1000d6").mean() == 3500


def test_a_refusal_suggests_more_than_the_limits_in_force():
    with raised_limits(10), pytest.raises(LimitError, match=r"--limit 100 \(in Python, raised_limits\(100\)\)"):
        evaluate("1000000d1000000")


def fits(factor, work):
    try:
        with raised_limits(factor):
            work()
    except LimitError as refusal:
        assert "steps" in str(refusal)
        return False
    return True


def least_factor(work):
    """The least power of two that the limits can be multiplied by for this work, whatever it is said to cost."""
    factor = 1
    while fits(factor / 2, work):
        factor /= 2
        assert factor > 2**-30, "this work is never refused"
    return factor


def many_cases(shift):
    """Each shift is fresh work of one size, in many small steps that need little memory."""
    return f"chance(let a = d30, b = d30 in a * (a - b) > b + {shift})"


def test_steps_add_up_over_an_expression():
    factor = 2 * least_factor(lambda: evaluate(many_cases(100)))
    for shift in range(101, 109):
        assert fits(factor, partial(evaluate, many_cases(shift)))  # each expression has a budget of its own
    assert not fits(factor, partial(evaluate, " + ".join(many_cases(shift) for shift in range(111, 119))))


def test_steps_add_up_over_the_cells_of_a_table():
    def cells(shifts):
        return table(many_cases("shift"), {"shift": shifts}).render("csv")

    factor = 2 * least_factor(partial(cells, [100]))
    assert fits(factor, partial(cells, [101]))
    assert not fits(factor, partial(cells, "102..109"))


@pytest.mark.parametrize("text", ["2 ^ 500000", "(1 / 2) ^ 500000", "2 ^ (0 - 500000)", "2 ^ 300000 * 2 ^ 300000"])
def test_a_number_with_too_many_bits_is_refused(text):
    with pytest.raises(LimitError, match="bits"):
        evaluate(text)


def test_a_number_just_within_the_limit_is_exact():
    assert evaluate("2 ^ 300000").probability(2**300_000) == 1


def test_a_mean_from_python_meets_the_same_limit_as_in_the_notation():
    needed = least_factor(lambda: evaluate("mean({2d4!!(>=3) + 2d6!!}kh3)"))
    roll = evaluate("{2d4!!(>=3) + 2d6!!}kh3")
    assert not fits(needed / 10, roll.mean)
    assert fits(needed * 2, roll.mean)


@pytest.mark.parametrize("text", ["ore(9).width", "celestial(9, tn=8, threshold=3).value"])
def test_what_was_worked_out_before_does_not_change_what_is_refused(text):
    spent = []
    for _ in range(2):
        with raised_limits(1.5), Budget() as budget:  # nothing is yet cached under these limits
            evaluate(text)
        spent.append(budget.spent)
    assert spent[0] == pytest.approx(spent[1])
    assert spent[0] > 0
