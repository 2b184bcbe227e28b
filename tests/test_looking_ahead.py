"""What is over a limit is refused before the work is done, and looking ahead refuses nothing else."""

import os
import random
from fractions import Fraction
from math import inf

import pytest

from exactdice import DiceError, Distribution, LimitError, d, evaluate, limits, raised_limits, table
from exactdice.combinatorics import chains, costs, methods, series, series_highest
from exactdice.combinatorics.dealing import Dice
from exactdice.combinatorics.fold import Reader
from exactdice.limits import Budget, Cost
from exactdice.notation import rehearsal
from tests.notation.generated import CAP, Generator
from tests.notation.generated_exploding import ExplodingGenerator
from tests.notation.generated_pools import PoolGenerator
from tests.notation.generated_records import RecordGenerator

BATCHES = range(int(os.environ.get("EXACTDICE_BATCHES", "4")))
MOSTLY_SLOW = [0, *[pytest.param(batch, marks=pytest.mark.slow) for batch in BATCHES[1:]]]


def listed(text):
    roll = evaluate(text)
    return roll.listing() if roll.open_ends else roll


@pytest.mark.parametrize(
    "text",
    [
        "(d1000)d(d1000)",
        "(d1000)d(d1000)kh3",
        "(d200)d(d300)",
        "(d3000)d20",
        "100d(100d100)kh50",
        "(d1000)d20kh50",
        "(d1000)d20kl50",
        "(d210)d20kh(d241)",
        "d1000/d1000 + d1000/d1000",
        "d450/d489 - d489/d450",
        "d600 * d600 * d600",
        "mod(d600 * d700, d600)",
        "floor(450d100 / 2) * (520d100 + 1)",
        "2000d100 + 2100d100",
        "900d20kh500 * 980d20kh400",
        "if d20 > 10 then d1000/d1100 else d1100/d1000",
        "if 800d100 > 900d100 then d800 * d900 * d800 else 0",
        "d1000/d1100 > 2 and d1100/d1000 > 3",
        "200000d10!kh20",
        "200000d10!(>=9)kh20",
        "400d10!cap3dh5dl5",
        "700d20!kh500",
        "2d20!(>=11)dh2dl6",
        "{d5! + d6!}dh1dl5000",
        "{d5! + d6!}dh1dl20000",
        "chance(d1000/d1100 > 2) + chance(d1100/d1000 > 3)",
        "let a = 450d100 in a * d500 + a",
        "let a = d100, b = d100 in a * d1000 + b * d1000 + a + b",
        "let a = d3000 in (a)d20 + a",
        "let a = 300d20, b = 300d20, c = 300d20, e = 300d20, m = 300d20 in (a>b) + (b>c) + (c>e) + (e>m) + (m>a)",
        "let f(n) = d1000 / d(n) in f(1000) + f(1001)",
        "d325!(>=2)",
        "d1000!(>=2)",
        "-d1000!(>=2)",
        "d1000!(>=2) >= 40000",
        "30000d6!",
        "7500d10! >= 85000",
        "rolls_to_reach(d{0:1000000,1:1}, 100)",
        "rolls_to_reach(d1000, 3000)",
        "rolls_to_reach(d20, 4000)",
        "rolls_to_reach(d{1, 100, 1000}, 20000)",
        "30000d10!!kh200",
        "-30000d10!!kh200 + d6",
        "20000d10!!kh3",
        "5000d10!!kh2500",
        "d6! >= 10^400",
        "abs(d6! - 10^400)",
        "3d6!!cs>=(10^400)",
        "rolls_to_reach(d6!, 10^400)",
        "8d6!kh(10^400)",
        "let r = 4d6!p in if highest(r, 1000000000) >= 12 then r else 0",
        "max(4d6!!kh2, 1/10^400)",
        "floor(4d6!!kh2 / 10^400)",
        "100000d10!!dh1",
        "100000d10!!kl50000",
        "10d10000!!kh3",
        "d200000 * d6!",
        "100000d10!(>=7)kh3",
        "2000dFdh600dl600cs=0",
        "mean(800d6!!kh3)",
        "highest(cancel(79d10, 85d10))",
        "let f(n) = if n == 0 then 0 else d100 + f(n - 1) in f(500)",
        "let f(a) = if a <= 0 then 0 else a + f(a - d6) in f(400)",
    ],
)
def test_a_refusal_comes_before_the_work(text):
    with Budget() as budget, pytest.raises(LimitError, match="--limit"):
        listed(text)
    assert budget.spent < 300_000


@pytest.mark.slow
def test_a_keep_of_dice_that_explode_on_most_faces_is_not_left_to_a_long_recurrence(monkeypatch):
    """That would take minutes, far past what the budget allows."""
    monkeypatch.setattr(series_highest, "by_recurrence", lambda *_: pytest.fail("the recurrence was chosen"))
    with pytest.raises(LimitError, match="--limit"):
        listed("3d1000!!(>=2)kh2")


@pytest.mark.parametrize("text", ["(d40)d20000 kl2 cs>=3", "{(d40)d20000 + 2d6!!}kh2"])
def test_going_through_the_faces_of_a_wide_die_for_each_hand_is_paid_for(text):
    with Budget(60_000), pytest.raises(LimitError, match="steps of work"):
        evaluate(text)


def test_a_fold_is_refused_in_the_midst_of_a_face_once_the_next_is_out_of_reach():
    seen = []

    def every_count(counts, face, count):
        seen.append(face)
        return *counts, count

    with pytest.raises(LimitError, match="--limit"):
        methods.fold(Dice([(600, [1] * 6)]), [Reader((), every_count)])
    assert 0 < seen.count(1) < 600 * 601 / 4  # half of the ways to deal the first two faces


def test_a_fold_counts_the_sums_that_one_roll_is_about_to_give_as_memory():
    """The first face makes 101 weights, with up to 10,000 digits of 33 bytes. The last face needs no look ahead."""
    adding = Reader(None, lambda state, face, count: (state, 100 * count * (1 - face)), adds=10_000)
    with raised_limits(0.05), pytest.raises(LimitError, match="bytes of memory"):
        methods.fold(Dice([(100, [1, 5])]), [adding])


@pytest.mark.parametrize("end, call", [("x", "walk(x + d4)"), ("0", "1 + walk(x + d4)")])
def test_a_long_chain_is_refused_on_the_way_but_not_if_it_has_just_enough_steps(end, call, monkeypatch):
    monkeypatch.setattr(chains, "_STRETCH", 10)
    text = f"let walk(x) = if x >= 300 then {end} else {call} in walk(0)"
    roll, steps = tried(text, inf)
    assert tried(text, steps + 1)[0] == roll
    monkeypatch.setattr(costs, "chain_moves", lambda *_: Cost(costs.CHAIN, 10 * steps))
    refused, spent = tried(text, 1000 * steps)
    assert refused is None
    assert spent < 300 * steps


def test_the_moves_of_a_deep_chain_count_as_memory_before_it_ends():
    with raised_limits(0.01), Budget() as budget, pytest.raises(LimitError, match="bytes of memory"):
        evaluate("let walk(x) = if x >= 1900 then x else walk(x + d100) in walk(0)")
    assert budget.spent < 100_000


def test_the_rolls_that_the_states_of_a_rule_give_count_as_memory():
    best = "let f(n) = if n == 0 then 0 else max(d300, f(n - 1)) in f({})"
    with raised_limits(0.01):
        assert evaluate(best.format(20)).probability(1) == Fraction(1, 300**20)
        with pytest.raises(LimitError, match="bytes of memory"):
            evaluate(best.format(80))


def test_small_cases_with_long_shares_are_refused_if_their_blend_would_not_fit():
    cases = [(Fraction(1, 100**place), d(100) + 100 * place) for place in range(150)]
    with raised_limits(0.01), pytest.raises(LimitError, match="bytes of memory"):
        Distribution.blend(cases)


def test_the_terms_that_the_cases_of_an_endless_roll_keep_count_as_memory():
    with raised_limits(0.01):
        assert evaluate("d10! + d{0:3, 1}").at_least(2000) > 0
        with pytest.raises(LimitError, match="bytes of memory"):
            evaluate("let n = d40 in (n + 1)d10! + n * n").at_least(2000)


@pytest.mark.slow
@pytest.mark.parametrize("text", ["(d100)d20kh(d100)", "(d90000)d10kh5"])
def test_many_cheap_cases_are_refused_before_the_work(text):
    with Budget() as budget, pytest.raises(LimitError, match="--limit"):
        evaluate(text)
    assert budget.spent < 300_000


@pytest.mark.parametrize("text", ["sets(94d20!cap2dh14dl2, 3)", "longest_run(200d10!cap2dh3dl3)"])
def test_many_hands_are_refused_by_a_sample(text):
    with Budget() as budget, pytest.raises(LimitError, match="--limit"):
        evaluate(text)
    assert budget.spent < 2_000_000


@pytest.mark.parametrize("cases", [0, 1, 2, 5, 9, 64, 210, 1000])
@pytest.mark.parametrize(
    "steps",
    [lambda case: 7, lambda case: case**3, lambda case: 2 ** min(case, 40), lambda case: 10**6 * (case % 10 == 0)],
)
def test_a_sample_refuses_nothing_that_has_just_enough_steps(cases, steps):
    taken = []
    with raised_limits(10**9), Budget((sum(map(steps, range(cases))) + 1) / 10**9):
        for case in limits.sampled(range(cases), "this"):
            limits.charge(Cost("this", steps(case)))
            taken.append(case)
    assert sorted(taken) == list(range(cases))


def arithmetic(rng, names=(), depth=3):
    """Mostly what an outline can follow, with dice that are large enough for their sizes to tell."""
    count, sides = rng.randint(2, 9), rng.randint(2, 12)
    if not depth or rng.random() < 0.15:
        dice = [f"d{3 * sides}", f"{count}d{sides}", f"{count}d{sides}kh2", f"{count}d{sides}dh1dl1", f"{count}dF"]
        dice += [f"{count}d{{0, 7, 1000}}", f"{count}d{{1/2, 2:3}}", f"(d{count})d(d{sides})", f"(d{count})d4kl2"]
        dice += [f"(d{count})d{sides}kh(d3)", f"(d{count} + 400)d{{1:2, 2:4, 3:2}}k{rng.choice('hl')}2"]
        return rng.choice([*dice, "0", str(sides), *names * 5])
    if rng.random() < 0.2:
        name = "abc"[len(names)]
        return f"(let {name} = {arithmetic(rng, names, 0)} in {arithmetic(rng, (*names, name), depth - 1)} + {name})"
    forms = ["({} + {})", "({} - {})", "({} * {})", "({} / d{sides})", "floor({} / {count})", "mod({}, d{sides})"]
    forms += ["max({}, {})", "(if d2 > 1 then {} else {})", "(if {} > 5 then {} else 0)", "(mean({}) + {})"]
    forms += ["(if {} <= {count} and {} > 1 then 3d20 * d20 else 0)", "(if {} > {} or d4 * d9 > 2 then 1 else d9)"]
    parts = [arithmetic(rng, names, depth - 1) for _ in range(2)]
    return rng.choice(forms).format(*parts, count=count, sides=sides)


def generated(kind):
    return lambda rng: kind(rng).expression()[0].replace(CAP, "")


def tried(text, steps):
    """The answer, or None if it is refused; and the steps spent."""
    with Budget(steps) as budget:
        try:
            return evaluate(text), budget.spent
        except LimitError:
            return None, budget.spent


@pytest.mark.parametrize("batch", MOSTLY_SLOW)
@pytest.mark.parametrize(
    "written",
    [
        arithmetic,
        *map(generated, [Generator, RecordGenerator]),
        *[pytest.param(generated(kind), marks=pytest.mark.slow) for kind in (ExplodingGenerator, PoolGenerator)],
    ],
)
def test_a_rehearsal_refuses_nothing_that_has_just_enough_steps(written, batch, monkeypatch):
    monkeypatch.setattr(limits, "_DEAR", 0)
    answered = early = 0
    for rng in map(random.Random, range(40 * batch, 40 * batch + 40)):
        text = written(rng)
        monkeypatch.setattr(limits, "_LONG", inf)
        try:
            roll, steps = tried(text, 50_000)
        except DiceError:
            continue
        if roll is None or tried(text, steps + 0.01)[0] is None:
            continue
        monkeypatch.setattr(limits, "_LONG", rng.choice([0, steps / 3]))
        monkeypatch.setattr(rehearsal, "_TRIFLE", rng.choice([0, 10, 100]))
        monkeypatch.setattr(rehearsal, "_WORK", rng.choice([0, steps / 3]))
        again, _ = tried(text, steps + 0.01)
        assert again is not None, text
        assert roll.open_ends or again == roll, text
        answered += 1
        monkeypatch.setattr(limits, "_LONG", 0)
        early += tried(text, steps * 0.8)[1] < 1
    assert answered >= 15
    assert early


def test_a_rehearsal_counts_nothing_that_an_earlier_cell_has_paid_for(monkeypatch):
    def cells(shifts):
        return table("chance(d(20 + n) * d20 + d60 * d60 > 900)", {"n": shifts}).render("csv")

    with Budget() as budget:
        whole = cells([1, 2])
    monkeypatch.setattr(limits, "_LONG", 0)
    monkeypatch.setattr(limits, "_DEAR", 0)
    with Budget(budget.spent + 1):
        assert cells([1, 2]) == whole


def test_a_rehearsal_runs_no_python_of_the_users():
    calls = []

    def mine(sides):
        calls.append(sides)
        return d(sides)

    evaluate("d200 * d200 + mine(4)", mine=mine)
    assert calls == [4]


@pytest.mark.parametrize("power", [1, 2, 3])
def test_growth_is_carried_on_to_no_more_than_the_work(power):
    def work(size):
        limits.charge(Cost("this", 5 + size**power))

    whole = 5 + 256**power
    with Budget(whole) as budget:
        limits.foresee_growth(work, 256, "this")
    assert budget.spent == 0
    with Budget(min(whole, 256**2) / 4), pytest.raises(LimitError):
        limits.foresee_growth(work, 256, "this")


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "d25!(>=2)",
        "600d6!",
        "d6! + d{0, 5000}",
        "d6! + d{0:100000, 900000:1}",
        "500 * d6!",
        "d20!(>=3) - 3d6!",
        "rolls_to_reach(d{0:100, 1:1}, 5)",
        "rolls_to_reach(d200, 400)",
        "rolls_to_reach(d6 + 50, 5000)",
        "d100!(>=20) >= 4000",
    ],
)
def test_an_endless_roll_with_just_enough_steps_is_listed(text, monkeypatch):
    with monkeypatch.context() as blind, Budget() as budget:
        blind.setattr(series.Series, "foresee", lambda *_, **__: None)
        listed(text)
    with Budget(budget.spent + 1):
        listed(text)


@pytest.mark.parametrize(
    "text",
    [
        "20d10!!kh10",
        "30d2!!kh10 + 5",
        "12d6!!kh1",
        "20d6!!kl10",
        "16d6!!dh3dl3",
        "2 * {8d4!! + 8d8!!}kh4",
        "20d{1:99, 2}!!kh3",
        "100d6!",
        "300d10!cs>=8",
    ],
)
def test_a_guess_at_the_reach_of_many_dice_is_on_the_low_side(text):
    roll = evaluate(text)
    ((_, start, chances),) = roll.line.rays
    for share in (Fraction(1, 2), Fraction(1, 10_000)):
        assert roll.at_least(start + chances.reach(float(share))) >= share
    assert 2 * chances.reach(1 / 10_000) + 3 > roll.quantile(1 - share) - start


def test_a_rehearsal_does_not_add_up_a_pool_beside_one_that_it_has_skipped():
    assert evaluate("size(if d2 == 1 then 90000d9 else (d(floor(mean(d200 * d200) / 10000)))d6)").outcomes() == (
        1,
        90_000,
    )


def test_a_guess_through_a_chain_of_products_does_not_double_at_each():
    asked = []
    chain = series.Series(Fraction(1), terms=None, ratio=None, reach=lambda share: asked.append(share) or 7)
    for _ in range(12):
        chain = chain.spread({0: Fraction(1, 2)})
    assert chain.reach(1 / 100) == 7
    assert len(asked) <= 4  # the first product asks twice for each of two shares


def test_cells_that_are_no_dearer_than_one_before_are_not_rehearsed(monkeypatch):
    rehearsed = []
    monkeypatch.setattr(rehearsal, "rehearse", lambda tree, names, *_: rehearsed.append(names["n"]) or True)
    table("mean(d(400 + n) * d400)", {"n": [1, 2, 3]})
    assert rehearsed == [3]
