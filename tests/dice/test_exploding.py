"""Endless rolls against their own definitions, summed by hand. Generated expressions cover their combinations."""

import math
from fractions import Fraction as F

import pytest

from exactdice import DiceError, Distribution, ImpossibleError, UnboundedError, evaluate, raised_limits
from tests.oracle import every_path, faces


def reaches(sides, target):
    """An exploding die reaches a target by rolling its top face so many times, and then enough."""
    tops, rest = divmod(max(target - 1, 0), sides)
    return F(sides - rest, sides ** (tops + 1))


def periodic_sum(term, period, ratio):
    """The sum of term(t) for t from 1, where each period repeats the last at that ratio."""
    return sum(map(term, range(1, period + 1))) / (1 - ratio)


@pytest.mark.parametrize("target", [-5, 1, 6, 7, 100, 2999, 3007, 50_000])
def test_any_threshold(target):
    assert evaluate("d6!").at_least(target) == reaches(6, target)
    assert evaluate("-d6!").at_most(-target) == reaches(6, target)
    assert evaluate("d6!").probability(target) == reaches(6, target) - reaches(6, target + 1)


def test_means_of_extremes():
    lowest = periodic_sum(lambda t: reaches(6, t) * reaches(8, t), 24, F(1, 6**4 * 8**3))
    assert evaluate("min(d6!, d8!)").mean() == lowest
    assert evaluate("max(d6!, d8!)").mean() == F(21, 5) + F(36, 7) - lowest
    worst = periodic_sum(lambda t: reaches(10, t) ** 4, 10, F(1, 10**4))
    assert evaluate("4d10!!kh3").mean() == 4 * F(55, 9) - worst


def test_one_against_another():
    wins = periodic_sum(lambda t: (reaches(8, t) - reaches(8, t + 1)) * reaches(6, t + 1), 24, F(1, 6**4 * 8**3))
    assert evaluate("d6! > d8!").chance() == wins
    assert evaluate("10d10!!kh5 > 10d10!!kh5").chance() == (1 - evaluate("10d10!!kh5 == 10d10!!kh5").chance()) / 2


def test_variance_of_a_sum():
    # A geometric number of sixes, with variance 6/25, and then a d5.
    assert evaluate("7d6! - 3").variance() == 7 * (36 * F(6, 25) + 2)


@pytest.mark.parametrize("sides", [3, 100])
def test_an_exploding_die_times_a_plain_one(sides):
    """The exploding d6 has the mean 21/5 and the variance 266/25."""
    roll = evaluate(f"d{sides} * d6! + 7")
    mean, square = (sum(F(face**power, sides) for face in faces(sides)) for power in (1, 2))
    assert roll.variance() == square * (F(266, 25) + F(21, 5) ** 2) - (mean * F(21, 5)) ** 2
    assert roll.at_least(3607) == sum(reaches(6, math.ceil(F(3600, face))) for face in faces(sides)) / sides


def test_a_far_threshold_beyond_a_large_die_takes_no_terms():
    with raised_limits(0.3):
        assert evaluate("d{20000, 1} + d6! >= 30000").chance() == (reaches(6, 10_000) + reaches(6, 29_999)) / 2


def test_the_variance_of_rolls_far_apart():
    roll = evaluate("if d2 == 1 then d2 else if d2 == 1 then d6! + 500 else d6! + 1000")
    square = F(5, 4) + sum(F(266, 25) + (F(21, 5) + more) ** 2 for more in (500, 1000)) / 4
    assert roll.variance() == square - (F(3, 4) + (2 * F(21, 5) + 1500) / 4) ** 2


def test_a_deep_cap_agrees_wherever_it_cannot_matter():
    for text in ("10d10!!{}kh5 >= 60", "4d6!{}dl1 <= 30", "let r = 3d6!!{} in highest(r) >= 20 and lowest(r) > 1"):
        assert evaluate(text.format("")) == evaluate(text.format("cap7"))


@pytest.mark.parametrize("text", ["d6!", "d6! - d8!", "10 - d4!", "d6! / 2", "abs(d6! - d6!)", "d6!cs>=4"])
def test_a_listing_and_its_remainder_make_one(text):
    under, chances, over = evaluate(text).listing()
    assert under + sum(chances.values()) + over == 1
    assert 0 < under + over <= F(2, 10_000)


def test_a_bounded_result_is_an_ordinary_distribution():
    assert evaluate("min(d6!, 7)") == Distribution({1: 1, 2: 1, 3: 1, 4: 1, 5: 1, 7: 1})
    assert evaluate("let r = d6! in r given r < 6") == evaluate("d5")


def test_equality_is_of_whole_distributions():
    assert evaluate("let r = d6! in r - 6 given r > 6") == evaluate("d6!")
    assert hash(evaluate("d6! + d6!")) == hash(evaluate("2d6!"))
    assert evaluate("d6! - d6!") == -evaluate("d6! - d6!") != evaluate("d6! - d6! + 1")


@pytest.mark.parametrize(
    "text",
    [
        "d6! * d6!",
        "2 ^ d4!",
        "10 / d6!",
        "(d4!)d6kh2",
        "(d4!)dF",
        "let a = d4! in (a)d6 + a",
        "let r = (d2!)d2 in count(r, 1) * count(r, 2)",
        "largest_set(3d6!)",
        "let r = d6! in r * r",
        'if d2 == 1 then "miss" else d6!p',
    ],
)
def test_a_refusal_gives_a_rewrite_that_works(text):
    with pytest.raises(UnboundedError) as refusal:
        evaluate(text)
    assert isinstance(evaluate(str(refusal.value).splitlines()[-1]), Distribution)


def exploded(roll, sides):
    total = face = roll(faces(sides))
    while face == sides:
        face = roll(faces(sides))
        total += face
    return total


def hits(roll, dice):
    """Each d4 hits on 3 or 4, and explodes on 4."""
    shown = [roll((0, 0, 1, 2)) for _ in range(dice)]
    return sum(map(bool, shown)) + (hits(roll, shown.count(2)) if dice else 0)


def after_an_attack(roll):
    attack = hits(roll, 1)
    return hits(roll, attack + 1) if attack else 0


COUNTED_BY_AN_EXPLOSION = {
    "(d3!)d2": lambda roll: sum(roll((1, 2)) for _ in range(exploded(roll, 3))),
    "(d3! - 1)d{-1, -1/2}": lambda roll: sum(roll((-1, F(-1, 2))) for _ in range(exploded(roll, 3) - 1)),
    "(d4!cs>=3)d4!cs>=3": lambda roll: hits(roll, hits(roll, 1)),
    "let a = d4!cs>=3 in if a == 0 then 0 else (a + 1)d4!cs>=3": after_an_attack,
    "only({(d4!cs>=3)d3 + d2}, >=2)": lambda roll: sum(roll((0, 2, 3)) for _ in range(hits(roll, 1))) + roll((0, 2)),
    "let r = (d4!cs>=3)d3 in size(r) + count(r, 3)": lambda roll: sum(roll((1, 1, 2)) for _ in range(hits(roll, 1))),
}


@pytest.mark.parametrize("text", COUNTED_BY_AN_EXPLOSION)
def test_an_exploding_number_of_dice(text):
    wanted, left_out = every_path(COUNTED_BY_AN_EXPLOSION[text], rarest=10**6)
    found = evaluate(text)
    assert left_out < F(1, 50)
    assert all(0 <= found.probability(outcome) - chance <= left_out for outcome, chance in wanted.items())


def test_the_mean_of_an_exploding_number_of_dice_is_a_product_of_means():
    """A d3! has 3, and a d4 has 2/3 hits. The attack hits half the time, and then adds a die."""
    per_die = F(2, 3)
    wanted = [3 * F(3, 2), 2 * F(-3, 4), per_die**2, (per_die + F(1, 2)) * per_die]
    wanted += [per_die * F(5, 3) + 1, per_die * F(4, 3)]
    assert [evaluate(text).mean() for text in COUNTED_BY_AN_EXPLOSION] == wanted


@pytest.mark.parametrize("count", ["d6! - 2", "d6! / 2", "-d6!"])
def test_an_exploding_number_of_dice_must_be_whole(count):
    with pytest.raises(DiceError, match="whole number, 0 or more"):
        evaluate(f"({count})d6")
    assert evaluate(f"(max(floor({count}), 0))d6").at_least(0) == 1


READ_TWICE_IN_ONE_CASE = {
    "max(r, 1) - (if s == 2 then r else s)": lambda r, s: r - {1: s, 2: r}[s],
    "max(r, 1) - (if s == 1 then r else s)": lambda r, s: r - {1: r, 2: s}[s],
    "(if s == 2 then r else s) - abs(r)": lambda r, s: {1: s, 2: r}[s] - r,
    "max(r, 1) - (if s == 2 then max(r, 1) else s)": lambda r, s: r - {1: s, 2: r}[s],
    "(let t = r in t + 1) - (if s == 2 then r else s)": lambda r, s: r + 1 - {1: s, 2: r}[s],
    "floor(r / 2) + (if s == 2 then r else s)": lambda r, s: r // 2 + {1: s, 2: r}[s],
}


@pytest.mark.parametrize("body", READ_TWICE_IN_ONE_CASE)
def test_one_roll_is_never_taken_for_two(body):
    """The part that does not read s is the same in both cases of s, and it reads r in both."""
    rule = READ_TWICE_IN_ONE_CASE[body]
    chances, unexplored = every_path(lambda roll: rule(exploded(roll, 6), roll(faces(2))), rarest=10**9)
    try:
        found = evaluate(f"let r = d6! in let s = d2 in {body}")
    except UnboundedError:
        return
    for outcome, least in chances.items():
        assert least <= found.probability(outcome) <= least + unexplored


def up(roll):
    return exploded(roll, 4)


def down(roll):
    return 3 - exploded(roll, 4)


def either_way(roll):
    return roll([up, down])(roll)


def rolled(count, die):
    return lambda roll: sorted(die(roll) for _ in range(count))


def assert_within_paths(found, play):
    chances, unexplored = every_path(play, rarest=200_000)
    assert unexplored < F(1, 100)
    for outcome, least in chances.items():
        assert least <= found.probability(outcome) <= least + unexplored


EITHER_WAY = "d{d4!, 3 - d4!}"


@pytest.mark.parametrize(
    ("text", "dice", "rule"),
    [
        (f"2{EITHER_WAY}", rolled(2, either_way), sum),
        (f"3{EITHER_WAY}", rolled(3, either_way), sum),
        (f"2{EITHER_WAY}kh1", rolled(2, either_way), max),
        (f"2{EITHER_WAY}kl1", rolled(2, either_way), min),
        (f"3{EITHER_WAY}dh1dl1", rolled(3, either_way), lambda dice: dice[1]),
        ("3d{3 - d4!}kh2", rolled(3, down), lambda dice: sum(dice[1:])),
        ("3d{3 - d4!}kl2", rolled(3, down), lambda dice: sum(dice[:2])),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_dice_that_explode_downward_or_both_ways(text, dice, rule):
    assert_within_paths(evaluate(text), lambda roll: rule(dice(roll)))


@pytest.mark.parametrize("count", range(1, 8))
def test_moments_of_many_dice_that_explode_both_ways(count):
    # A d4! is a geometric number of fours, with variance 4/9, and then a d3.
    found = evaluate(f"{count}d{{d4! - d4! + 1}}")
    assert (found.mean(), found.variance()) == (count, count * 2 * (16 * F(4, 9) + F(2, 3)))


@pytest.mark.parametrize(
    "rule",
    [
        lambda x: 10 - x,
        lambda x: x // 3,
        lambda x: (2 - x) // 3,
        lambda x: x * F(-2, 3) + F(1, 2),
        lambda x: math.ceil(x * F(2, 3)),
        lambda x: math.trunc((6 - x) * F(1, 4)),
        lambda x: abs(5 - x),
    ],
)
def test_operators_treat_an_endless_roll_as_they_do_a_number(rule):
    assert_within_paths(rule(evaluate("d4!")), lambda roll: rule(up(roll)))


@pytest.mark.parametrize(("lowest", "highest"), [(2, 5), (F(7, 4), F(19, 4)), (3, 3), (None, F(7, 2))])
def test_between_includes_its_ends(lowest, highest):
    chances = {F(n, 2): reaches(4, n) - reaches(4, n + 1) for n in range(1, 20)}
    kept = {x: p for x, p in chances.items() if (lowest or 0) <= x <= highest}
    assert evaluate("d4! / 2").between(lowest, highest) == Distribution(kept)


def test_between_can_leave_a_roll_endless_or_impossible():
    assert evaluate("d4!").between(6).at_least(11) == reaches(4, 11) / reaches(4, 6)
    with pytest.raises(ImpossibleError):
        evaluate("d4!").between(4, 4)


def test_quantiles():
    shares = (0, F(1, 4), F(3, 4), F(76, 100), F(15, 16))
    assert [evaluate("d4!").quantile(share) for share in shares] == [1, 1, 3, 5, 7]
    for text, share in (("d4!", 1), ("-d4!", 0)):
        with pytest.raises(DiceError):
            evaluate(text).quantile(share)


def test_a_named_roll_far_from_zero():
    # One time in six it passes, and is then 6 more than a fresh roll.
    found = evaluate("let r = d6! + far in if r > far + 6 then r - far else 0", far=10**9)
    assert found.mean() == (6 + F(21, 5)) / 6


@pytest.mark.parametrize(
    ("body", "chance"),
    [
        ("2d{r} == 15", 0),
        ("2d{r} == 16", F(1, 36)),
        ("2d{r}kh1 >= 13", reaches(6, 13)),
        ("(d2)d{r} >= 16", (reaches(6, 16) + reaches(6, 8)) / 2),
        ("d{r}ro<9 >= 9", reaches(6, 9)),
        ("let s = r + 1 in count(3d{s}, >9) == 2", 0),
    ],
)
def test_a_named_roll_is_the_same_on_every_die_that_has_it_for_a_face(body, chance):
    assert evaluate(f"let r = d6! in {body}").chance() == chance


def test_such_a_face_is_endless_only_on_a_die_that_is_rolled_once():
    assert evaluate("let r = d6! in d{r}") == evaluate("d6!")
    with pytest.raises(UnboundedError, match="r twice"):
        evaluate("let r = d6! in 2d{r}")
