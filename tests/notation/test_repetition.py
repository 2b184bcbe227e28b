"""Generated rules that call themselves, against their equations, solved here by plain elimination."""

from fractions import Fraction
from functools import cache
from math import comb
from typing import NamedTuple

import pytest

from exactdice import DiceError, LimitError, Unbounded, d, evaluate, mechanic
from exactdice.combinatorics import chains
from exactdice.limits import Budget
from tests.notation.test_against_enumeration import BATCHES, seeds

TOP = 9  # the highest total that is compared


class Amount(NamedTuple):
    text: str
    chances: dict  # of those up to TOP
    mean: Fraction
    square: Fraction


def fair(text, *faces):
    share = Fraction(1, len(faces))
    return Amount(text, dict.fromkeys(faces, share), share * sum(faces), share * sum(x * x for x in faces))


NOTHING = fair("0", 0)
AMOUNTS = [NOTHING, fair("1", 1), fair("d2", 1, 2), fair("d{0,3}", 0, 3)]
# 2k + 1 comes with chance 2^-(k + 1), and k has mean 1 and mean square 3.
EXPLODING = Amount("d2!", {2 * k + 1: Fraction(1, 2 ** (k + 1)) for k in range(5)}, Fraction(3), Fraction(17))
CHANGES = {  # of a result from 0 to 3, each with what it can become
    "{}": lambda x: [x],
    "3 - {}": lambda x: [3 - x],
    "max(d2, {})": lambda x: [max(1, x), max(2, x)],
    "mod({} + 1, 4)": lambda x: [(x + 1) % 4],
    "(if {} > 1 then d2 else 0)": lambda x: [1, 2] if x > 1 else [0],
    "(let back = {} in min(back + back, 3))": lambda x: [min(2 * x, 3)],
}


def solve(equations):
    """From {unknown: (constant, {other: factor})}, where each unknown is its constant plus those multiples."""
    rows = {x: {None: Fraction(constant), **others} for x, (constant, others) in equations.items()}
    for x, row in rows.items():
        stay = row.pop(x, 0)
        for y in row:
            row[y] /= 1 - stay
        for other in rows.values():
            if factor := other.pop(x, 0):
                for y in row:
                    other[y] = other.get(y, 0) + factor * row[y]
    return {x: row[None] for x, row in rows.items()}


def random_chain(rng, actions):
    """For each state, its equally likely ways: an action, and the state that it calls or None."""
    states = rng.randint(1, 5)
    targets = [None, None, *range(states), *range(states)]
    return [[(rng.choice(actions), rng.choice(targets)) for _ in range(rng.randint(1, 3))] for _ in range(states)]


def reached(chain, start):
    found = [start]
    for state in found:
        found += {to for _, to in chain[state] if to is not None and to not in found}
    return found


def may_never_end(chain):
    return any(all(to is not None for s in reached(chain, state) for _, to in chain[s]) for state in reached(chain, 0))


def written(chain, way, rng):
    """As two rules that call each other, with the ways chosen by a named roll or by one test after another."""

    def state_text(ways):
        texts = [way(action, None if to is None else f"{rng.choice('fg')}({to})") for action, to in ways]
        if rng.random() < 0.5:
            tests = [f"if r == {i + 1} then {text} else " for i, text in enumerate(texts[:-1])]
            return f"(let r = d{len(texts)} in {''.join(tests)}{texts[-1]})"
        tests = [f"if d{len(texts) - i} == 1 then {text} else " for i, text in enumerate(texts[:-1])]
        return f"({''.join(tests)}{texts[-1]})"

    body = "".join(f"if s == {state} then {state_text(ways)} else " for state, ways in enumerate(chain))
    return f"let f(s) = {body}0, g(s) = f(s) in f(0)"


def totals(chain):
    """The chances up to TOP, the mean and the mean square of what is added up from state 0."""
    equations = {}
    for state in reached(chain, 0):
        share = Fraction(1, len(chain[state]))
        for x in (*range(TOP + 1), "mean", "square"):
            constant, others = 0, {}
            for amount, to in chain[state]:
                if x == "mean":
                    now, later = amount.mean, {"mean": 1}
                elif x == "square":
                    now, later = amount.square, {"mean": 2 * amount.mean, "square": 1}
                else:
                    now = amount.chances.get(x, 0) if to is None else 0
                    later = {x - added: p for added, p in amount.chances.items() if added <= x}
                constant += share * now
                for y, factor in later.items() if to is not None else ():
                    others[to, y] = others.get((to, y), 0) + share * factor
            equations[state, x] = constant, others
    return {x: value for (state, x), value in solve(equations).items() if state == 0}


def check_totals(roll, wanted, text):
    assert [roll.probability(x) for x in range(TOP + 1)] == [wanted[x] for x in range(TOP + 1)], text
    assert (roll.mean(), roll.variance()) == (wanted["mean"], wanted["square"] - wanted["mean"] ** 2), text


@pytest.mark.parametrize("batch", BATCHES)
def test_totals_along_the_way(batch):
    kinds = set()
    for rng in seeds(batch, 30):
        chain, sign = random_chain(rng, [*AMOUNTS, NOTHING, EXPLODING]), rng.choice("+-")

        def way(amount, call, sign=sign):
            return f"{call or 0} {sign} {amount.text}" if amount is not NOTHING else call or "0"

        text = written(chain, way, rng)
        if may_never_end(chain):
            with pytest.raises(DiceError, match="may never end"):
                evaluate(text)
            continue
        roll = evaluate(text) if sign == "+" else -evaluate(text)
        check_totals(roll, totals(chain), text)
        kinds.add(type(roll))
    assert len(kinds) == 2


def as_mechanic(chain):
    @mechanic
    def walk(state):
        def way(face):
            amount, to = chain[state][face - 1]
            return evaluate(amount.text) + (0 if to is None else walk(to))

        return d(len(chain[state])).map(way)

    return walk


@pytest.mark.parametrize("batch", BATCHES)
def test_the_same_from_python(batch):
    chains = [random_chain(rng, AMOUNTS) for rng in seeds(batch, 15)]
    ending = [chain for chain in chains if not may_never_end(chain)]
    assert len(ending) > 5
    for chain in ending:
        check_totals(as_mechanic(chain)(0), totals(chain), chain)


@pytest.mark.parametrize("batch", BATCHES)
def test_results_that_change_on_the_way_back(batch):
    solved = 0
    for rng in seeds(batch, 30):
        chain = random_chain(rng, list(CHANGES))
        if may_never_end(chain):
            continue
        equations = {(state, x): [0, {}] for state in reached(chain, 0) for x in range(4)}
        for state, before in equations:
            for change, to in chain[state]:
                results = CHANGES[change](before)
                share = Fraction(1, len(chain[state]) * len(results))
                for after in results:
                    equation = equations[state, after]
                    if to is not None:
                        equation[1][to, before] = equation[1].get((to, before), 0) + share
                    elif before == 1:
                        equation[0] += share
        wanted = {x: chance for (state, x), chance in solve(equations).items() if state == 0 and chance}
        text = written(chain, lambda change, call: change.format(call or "1"), rng)
        assert evaluate(text).probabilities() == wanted, text
        solved += 1
    assert solved > 15


def test_a_long_chain_needs_no_recursion():
    assert evaluate("let down(n) = if n == 0 then d2 else down(n - 1) in down(3000)") == d(2)
    assert evaluate("let down(n) = if n == 0 then 0 else 1 - down(n - 1) in down(1501)").mean() == 1


@pytest.mark.slow
def test_a_long_chain_of_circles_has_its_mean():
    roll = evaluate("let tries(n) = if n == 0 then 0 else 1 + tries(n - (d6 > 4)) in tries(2000)")
    assert isinstance(roll, Unbounded)
    assert (roll.mean(), roll.probability(2000)) == (6000, Fraction(1, 3**2000))


def test_a_long_track_is_walked_both_ways():
    # In a fair game the chance to reach the top is the start over the top, and it takes start * (top - start) turns.
    walk = "let walk(n) = if n == 0 or n == 3000 then {} else {} walk(n + d{{-1, 1}}) in walk(10)"
    assert evaluate(walk.format("n > 0", "")).chance() == Fraction(10, 3000)
    assert evaluate(walk.format("0", "1 +")).mean() == 10 * 2990


def test_a_circle_in_which_every_state_leads_to_every_other():
    # Each turn ends it one time in 12, so the turns are geometric, whatever the state.
    jump = "let jump(n) = if n == 12 then {} in jump(1)"
    turns = evaluate(jump.format("0 else 1 + jump(d12)"))
    assert (turns.mean(), turns.variance(), turns.probability(5)) == (12, 132, Fraction(11**4, 12**5))
    # Here a turn adds 1 only from state 1. That is visited at the start, and again with even odds each time.
    visits = evaluate(jump.format("0 else (n == 1) + jump(d12)"))
    assert (visits.mean(), visits.variance(), visits.probability(7)) == (2, 2, Fraction(1, 2**7))


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("f(a - hit(), b - hit())", lambda a, b, x, y: (a - x, b - y)),
        ("f(b = b - hit(), a = a - hit())", lambda a, b, x, y: (a - x, b - y)),
        ("let y = b - hit() in f(y, a - hit())", lambda a, b, x, y: (b - y, a - x)),
        (
            "let y = b - hit() in if y <= 0 then f(a, y) else f(a - hit(), y)",
            lambda a, b, x, y: (a - x * (b > y), b - y),
        ),
    ],
)
def test_calls_with_a_wide_argument_that_many_states_share(text, moves):
    hits = [0, 1, 2, 2, 3, 4, 5, 6, 8]

    @cache
    def wanted(a, b):
        """The mean of the rounds and of what is left. Two misses lead back, at once or by way of a swap."""
        if a <= 0 or b <= 0:
            return Fraction(3 * a + b)

        def onward(a, b):
            return 1 + sum(wanted(*moves(a, b, x, y)) for x in hits for y in hits if x or y) / 81

        return (onward(a, b) + onward(*moves(a, b, 0, 0)) / 81) / (1 - Fraction(1, 81**2))

    rules = f"hit() = d{{0, 1, 2:2, 3..6, 8}}, f(a, b) = if a <= 0 or b <= 0 then 3 * a + b else 1 + ({text})"
    assert evaluate(f"let {rules} in f(14, 11)").mean() == wanted(14, 11)


def test_shared_calls_make_no_circle_larger(monkeypatch):
    """All 25 places on the board lead to each other. By symmetry it is as often left upward as downward."""
    sizes, system = [], chains.System
    monkeypatch.setattr(chains, "System", lambda size, *rest: sizes.append(size) or system(size, *rest))
    walk = "f(a, b) = if abs(a) > 2 or abs(b) > 2 then a else f(a + d9 - 5, b + d9 - 5)"
    assert evaluate(f"let {walk} in f(0, 0)").mean() == 0
    assert sizes == [25]


def test_a_long_duel_of_wide_rolls_is_little_work():
    """Either is as likely to fall first."""
    duel = "f(a, b) = if a <= 0 or b <= 0 then (a > 0) - (b > 0) else f(a - d30, b - d30)"
    with Budget(2_000_000):
        assert evaluate(f"let {duel} in f(30, 30)").mean() == 0


def test_a_state_beside_a_circle_may_be_called_as_often_as_is_liked():
    # With even odds this is 0, or one more d2 and all again: so the number of d2 is geometric, with mean 1.
    for both in ("f(1) + f(0)", "f(0) + f(1)"):
        assert evaluate(f"let f(n) = if n == 0 then d2 else if d2 == 1 then 0 else {both} in f(1)").mean() == Fraction(
            3, 2
        )
    # The highest of that many d2 is at most 1 with chance 1/2 + 1/8 + 1/32 + ... = 2/3.
    for both in ("f(1), f(0)", "f(0), f(1)"):
        roll = evaluate(f"let f(n) = if n == 0 then d2 else if d2 == 1 then 0 else max({both}) in f(1)")
        assert roll.weights() == {0: 3, 1: 1, 2: 2}


def test_a_named_roll_may_go_straight_into_a_call():
    # Two at a time, or one: three steps take two rolls, unless the first two are both 1.
    rule = "let f(left, rolls) = if left <= 0 then rolls else let r = {} in f(left - r + 0 * r, rolls + 1) in f(3, 0)"
    assert evaluate(rule.format("d2")).weights() == {2: 3, 3: 1}
    assert evaluate(rule.format("d{1, 5/2}")).weights() == {2: 3, 3: 1}


def test_a_test_that_settles_the_answer_ends_a_circle():
    # A pass ends in yes 6 times in 36, and in no 5 times.
    assert evaluate("let f() = d6 == 6 or (d6 > 1 and f()) in f()").chance() == Fraction(6, 11)


def test_a_call_that_is_not_read_is_not_followed():
    assert evaluate("let f(n) = let half = f(n - 1) in if n == 0 then d2 else half + half in f(3)").outcomes() == (
        8,
        16,
    )


def test_an_exploding_roll_is_still_one_roll_after_a_call():
    # With x = 1 this is 1 + 1. Any higher x is read twice, in the max and in the sum, which has no exact answer.
    rule = "let f(n) = if n == 0 then 1 else let x = d2! in {} in f(1)"
    assert evaluate(rule.format("if x > 3 then max(f(0), x) else x")).mean() == 3
    with pytest.raises(DiceError, match="twice"):
        evaluate(rule.format("max(f(0), x) + x"))


@pytest.mark.parametrize(
    ("rule", "kind", "message"),
    [
        ("f(n) = f(n)", DiceError, r"may never end: f\(n=1\)"),
        ("f(n) = if n == 1 and d2 == 1 then 0 else f(if n == 2 then 3 else 2)", DiceError, r"f\(n=2\) only ever"),
        ("f(n) = if d2 == 1 then 1 else f(n) + f(n)", DiceError, "not linear"),
        ("f(n) = if d2 == 1 then true else f(n) and f(n)", DiceError, "not linear"),
        ("f(n) = if d2 == 1 then 1 else mean(f(n))", DiceError, "not linear"),
        ("f(n) = if d2 == 1 then 1 else 2d{f(n)}", DiceError, "not linear"),
        ("f(n) = if d2 == 1 then 1 else 2 * f(n)", LimitError, "ever new results"),
        ("f(n) = if d2 == 1 then 1 else d{-1,1} + f(n)", LimitError, "ever new results"),
        ("f(n) = if d6 == 6 then n else f(n + 1)", LimitError, "ever new states"),
        pytest.param("f(n) = if n == 1000000000 then 0 else f(n + 2)", LimitError, "ever new", marks=pytest.mark.slow),
        ("f(n) = if n < 0 then 0 else f(n - d6!)", DiceError, r"max\(hp - d6!, 0\)"),
        (
            "f(n) = if n < 3 then f(n + 1) else 1 / (n - 3)",
            DiceError,
            r"in f\(1\): in f\(n=3\): this can divide by zero",
        ),
    ],
)
def test_what_has_no_answer_is_refused(rule, kind, message):
    with pytest.raises(kind, match=message):
        evaluate(f"let {rule} in f(1)")


def test_the_variance_of_a_long_rule_needs_no_generating_function():
    # The last of n dice to show a 1 is still there after k turns with the chance 1 - (1 - q^k)^n, for q = 5/6.
    # Those chances add up to the mean; and each times 2k + 1, to the mean square.
    rates = [((-1) ** (j + 1) * comb(40, j), Fraction(5, 6) ** j) for j in range(1, 41)]
    mean = sum(ways / (1 - rate) for ways, rate in rates)
    square = sum(ways * (1 + rate) / (1 - rate) ** 2 for ways, rate in rates)
    with Budget(100_000):
        turns = evaluate("let go(n) = if n == 0 then 0 else 1 + go(n - (n)d6cs=1) in go(40)")
        assert (turns.mean(), turns.variance()) == (mean, square - mean**2)


def ruined_by(turns, top, up, down):
    """The chance that a walk from the middle has met 0 or the top, by counting its paths."""
    paths, ended = {top // 2: 1}, 0
    for _ in range(turns):
        paths = {n: up * paths.get(n - 1, 0) + down * paths.get(n + 1, 0) for n in range(top + 1)}
        ended = ended * (up + down) + paths.pop(0) + paths.pop(top)
    return Fraction(ended, (up + down) ** turns)


@pytest.mark.parametrize(
    ("top", "up", "down", "turns", "steps"),
    [(20, 1, 2, 2500, 200_000), (40, 244, 251, 3100, 10_000_000), (200, 1, 1, 850, 2_000_000)],
    ids=["by its ratio", "too far to jump to", "with a ratio that is out of reach"],
)
def test_many_turns_round_a_long_circle(top, up, down, turns, steps):
    walk = f"let walk(n) = if n == 0 or n == {top} then 0 else 1 + walk(n + d{{1:{up}, -1:{down}}}) in walk({top // 2})"
    with Budget(steps):
        assert evaluate(walk).at_most(turns) == ruined_by(turns, top, up, down)
