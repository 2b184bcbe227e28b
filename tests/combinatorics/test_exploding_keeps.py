"""Keeps of exploding dice, against enumeration and against their definitions."""

import random
from collections import Counter
from fractions import Fraction as F
from functools import cache
from math import comb, prod

import pytest
from flint import fmpq

from exactdice import evaluate
from exactdice.combinatorics import polynomials, series_highest, series_keep, series_lowest
from exactdice.combinatorics.polynomials import Poly
from exactdice.combinatorics.power_sums import Tails
from exactdice.limits import Budget
from tests.combinatorics.test_fast_paths import tallied


def exploding(sides, triggers):
    """The chance that such a die totals more than a level."""

    @cache
    def over(level):
        if level < 1:
            return F(1)
        return sum(over(level - face) if face in triggers else F(face > level) for face in range(1, sides + 1)) / sides

    return over


def generated(rng, most_sides):
    sides = rng.randint(2, most_sides)
    triggers = rng.sample(range(2, sides + 1), rng.randint(1, min(sides - 1, 2)))
    count = rng.randint(3, 4)
    kept = rng.randint(1, count - 1)
    skip = rng.choice([0, 0, count - kept, rng.randint(0, count - kept)])
    text = f"{count}d{sides}!!{{{', '.join(map(str, triggers))}}}dh{skip}kh{kept}"
    return text, exploding(sides, triggers), count, skip, kept


@pytest.mark.parametrize("seed", range(60))
def test_first_terms(seed):
    """A kept die over the last total wanted spoils it whatever it shows, so all such faces are one."""
    text, over, count, skip, kept = generated(random.Random(seed), 4)
    last = 6 + seed % 7
    chances = [over(last), *(over(face - 1) - over(face) for face in range(last, 0, -1))]
    wanted = tallied([(count, chances)], lambda roll: sum(last + 1 - face for face in roll[skip : skip + kept]))
    found = evaluate(text)
    assert found.at_most(last) == sum(chance for total, chance in wanted.items() if total <= last)
    assert [found.probability(total) for total in range(last + 1)] == [wanted.get(n, 0) for n in range(last + 1)]


@pytest.mark.parametrize("seed", range(60))
def test_first_terms_by_recurrence(seed, monkeypatch):
    """It is chosen only for more dice than can be enumerated. With 9 sides or more, it shortens the die."""
    monkeypatch.setattr(series_highest, "by_products", series_highest.by_recurrence)
    rng = random.Random(seed)
    sides = rng.choice([2, 3, 4, 5, 9, 10])
    triggers = rng.sample(range(1, sides + 1), rng.randint(1, min(sides - 1, 2)))
    count = 3 if sides > 5 else rng.randint(3, 4)
    kept, over, last = rng.randint(2, count - 1), exploding(sides, triggers), 2 * sides + 7
    chances = [over(last), *(over(face - 1) - over(face) for face in range(last, 0, -1))]
    wanted = tallied([(count, chances)], lambda roll: sum(last + 1 - face for face in roll[:kept]))
    found = evaluate(f"{count}d{sides}!!{{{', '.join(map(str, triggers))}}}kh{kept}")
    assert found.at_most(last) == sum(chance for total, chance in wanted.items() if total <= last)
    assert [found.probability(total) for total in range(last + 1)] == [wanted.get(n, 0) for n in range(last + 1)]


def mixed_dice(rng, counts, last):
    """A die may not explode, or start higher than the others. Its top face stands for all those over `last`."""
    texts, groups = [], []
    for place, count in enumerate(counts):
        sides, more = rng.randint(2, 4), rng.choice([0, 0, 3])
        triggers = rng.sample(range(1, sides + 1), rng.randint(0 if place else 1, sides - 1))
        over = exploding(sides, triggers)
        chances = [over(face - more - 1) - over(face - more) for face in range(last, 0, -1)]
        groups.append((count, [over(last - more), *chances]))
        explosion = f"!!{{{', '.join(map(str, triggers))}}}" if triggers else ""
        texts.append(f"{count}d{{d{sides}{explosion} + {more}}}")
    return f"{{{' + '.join(texts)}}}", groups


@pytest.mark.parametrize("seed", range(60))
def test_first_terms_of_the_highest_of_mixed_dice(seed):
    """From about 25 terms, their ratios are short enough."""
    rng = random.Random(seed)
    last = rng.choice([9, 14, 30])
    text, groups = mixed_dice(rng, rng.choice([[1, 2], [2, 1], [1, 1, 1], [2, 2] if last < 30 else [1, 2]]), last)
    kept = rng.randint(2, sum(count for count, _ in groups) - 1)
    wanted = tallied(groups, lambda roll: sum(last + 1 - face for face in roll[:kept]))
    found = evaluate(f"{text}kh{kept}")
    assert found.at_most(last) == sum(chance for total, chance in wanted.items() if total <= last)
    assert [found.probability(total) for total in range(last + 1)] == [wanted.get(n, 0) for n in range(last + 1)]


@pytest.mark.parametrize("seed", range(80))
def test_first_terms_of_mixed_dice_from_below(seed, monkeypatch):
    """For half of the seeds, the digits are no wider than a state needs."""
    monkeypatch.setattr(series_keep, "_is_quicker_from_below", lambda *_: True)
    if seed % 2:
        monkeypatch.setattr(series_lowest, "_WORTH_PACKING", 0)
        monkeypatch.setattr(series_lowest, "_HEADROOM", 1)
    rng = random.Random(seed)
    counts, last = rng.choice([([2, 1], 24), ([2, 2], 11), ([2, 1, 1], 10), ([3, 2], 8), ([4, 1], 8)])
    text, groups = mixed_dice(rng, counts, last)
    skip = rng.randint(1, sum(counts) - 2)
    kept = rng.randint(2, sum(counts) - skip)
    wanted = tallied(groups, lambda roll: sum(last + 1 - face for face in roll[skip : skip + kept]))
    found = evaluate(f"{text}dh{skip}kh{kept}")
    assert found.at_most(last) == sum(chance for total, chance in wanted.items() if total <= last)
    assert [found.probability(total) for total in range(last + 1)] == [wanted.get(n, 0) for n in range(last + 1)]


def test_dropping_the_highest_of_many_mixed_exploding_dice_is_little_work():
    """By the highest face: the rolls that stay within it but not under it, and those with one die past `last`."""
    last, six, four = 70, exploding(6, [6]), exploding(4, [4])

    def within(face, total, sixes=8, fours=9):
        chances = [[over(n - 1) - over(n) for n in range(face + 1)] for over in (six, four)]
        a, b = [Poly([fmpq(*chance.as_integer_ratio()) for chance in die]) for die in chances]
        return F(str((a**sixes * b**fours).truncate(total + 1)(1)))

    wanted = sum(within(face, last + face) - within(face - 1, last + face) for face in range(1, last + 1))
    wanted += 8 * six(last) * within(last, last, sixes=7) + 9 * four(last) * within(last, last, fours=8)
    with Budget(100_000):
        assert evaluate("{8d6!! + 9d4!!}dh1").at_most(last) == wanted


def test_a_keep_of_exploding_dice_that_lie_far_apart_is_little_work():
    """The d10! is kept only if it passes 50, which very seldom makes the difference."""
    with Budget(1_500_000):
        found = evaluate("{d6! * 100, d8! * 50, d10!}kh2 >= 2500").chance()
    first, second = exploding(6, [6]), exploding(8, [8])
    over = [first(face - 1) - first(face) for face in range(1, 25)]
    wanted = first(24) + sum(chance * second(49 - 2 * face) for face, chance in enumerate(over, 1))
    assert 0 < found - wanted < F(1, 10**10)


def test_opposed_keeps_of_mixed_exploding_dice_are_little_work():
    with Budget(3_000_000):
        roll = evaluate("{d12!! + d10!! + d8!! + d6!!}kh2")
        found = evaluate("{d12!! + d10!! + d8!! + d6!!}kh2 > d4!").chance()
    under = [(face + 4 * again, F(1, 4 ** (again + 1))) for again in range(20) for face in (1, 2, 3)]
    assert 0 < found - sum(chance * roll.at_least(total + 1) for total, chance in under) < F(1, 4**20)


@pytest.mark.parametrize("from_below", [True, False])
@pytest.mark.parametrize("seed", range(25))
def test_first_terms_of_the_middle(seed, from_below, monkeypatch):
    monkeypatch.setattr(series_keep, "_is_quicker_from_below", lambda *_: from_below)
    rng = random.Random(seed)
    sides, count = rng.randint(2, 4), rng.randint(4, 5)
    triggers = rng.sample(range(1, sides + 1), rng.randint(1, sides - 1))
    kept, over, last = rng.randint(2, count - 2), exploding(sides, triggers), 18 - 2 * count
    skip = rng.randint(1, count - kept - 1)
    chances = [over(last), *(over(face - 1) - over(face) for face in range(last, 0, -1))]
    wanted = tallied([(count, chances)], lambda roll: sum(last + 1 - face for face in roll[skip : skip + kept]))
    found = evaluate(f"{count}d{sides}!!{{{', '.join(map(str, triggers))}}}dh{skip}kh{kept}")
    assert found.at_most(last) == sum(chance for total, chance in wanted.items() if total <= last)
    assert [found.probability(total) for total in range(last + 1)] == [wanted.get(n, 0) for n in range(last + 1)]


def test_the_middle_of_many_exploding_dice_is_little_work():
    """Each die shows i with chance 1 / 2^i. This deals out the faces in turn, by the dice placed and the sum so far."""
    count, dropped, kept, last = 40, 5, 30, 75
    rolls, wanted = {(0, 0): F(1)}, F()
    for face in range(1, last + 1):
        before, rolls = rolls, Counter()
        for (placed, so_far), chance in before.items():
            for now in range(placed, count + 1):  # a die that is left shows the face one time in two
                total = so_far + face * len(range(max(placed, dropped), min(now, dropped + kept)))
                ways = chance * F(comb(count - placed, now - placed), 2 ** (count - placed))
                if now >= dropped + kept:
                    wanted += ways * (total <= last)
                elif total + face * (dropped + kept - max(now, dropped)) <= last:
                    rolls[now, total] += ways
    with Budget(50_000):
        assert evaluate("40d{(d2!! + 1) / 2}dh5dl5").at_most(last) == wanted


def test_a_test_on_a_large_exploding_keep_is_little_work():
    """Each die shows i with chance 1 / 2^i. So rolls with one total are equally likely, and need only be counted."""
    with Budget(400_000):
        found = evaluate("300d{(d2!! + 1) / 2}dl1").probability(900)
    wanted = F()
    for lowest in range(3):
        spare = 900 - 299 * (lowest + 1)
        ways = comb(spare + 299, 299) - (comb(spare - 1, 299) if spare else 0)  # less those with none on the lowest
        wanted += F(ways, 2 ** (spare + 300 + 300 * lowest))
    assert found == wanted


def assert_mean_by_levels(text, over, count, skip, kept, levels):
    """Each kept die adds one for every level that it is over."""
    partial = Counter()
    for chance in map(over, range(levels)):
        a, b = chance.as_integer_ratio()
        for n in range(skip + 1, count + 1):
            partial[b**count] += min(n - skip, kept) * comb(count, n) * a**n * (b - a) ** (count - n)
    missing = evaluate(text).mean() - sum(F(above, below) for below, above in partial.items())
    assert 0 < missing < 100 * count * over(levels) < F(1, 10**9)


@pytest.mark.parametrize("seed", range(30))
def test_means(seed):
    assert_mean_by_levels(*generated(random.Random(seed), 6), levels=250)


@pytest.mark.parametrize(
    ("text", "sides", "lowest", "places"),
    [("5d10!!(>=9)kh3", 10, 9, (5, 0, 3)), ("4d6!!(>=5)kl2", 6, 5, (4, 2, 2)), ("24d10!!kh12", 10, 10, (24, 0, 12))],
)
def test_means_of_ordinary_keeps(text, sides, lowest, places):
    assert_mean_by_levels(text, exploding(sides, range(lowest, sides + 1)), *places, levels=400)


@pytest.mark.parametrize("seed", range(40))
def test_means_of_mixed_dice_that_explode_on_one_face(seed):
    """Each kept die adds one for every level that it is over. Some of the dice do not explode at all."""
    rng, dice, groups = random.Random(seed), [], []
    for _ in range(rng.randint(2, 3)):
        count, sides = rng.randint(1, 2), rng.randint(2, 6)
        triggers = rng.choice([[sides], [sides], [rng.randint(1, sides)], []])
        dice += [exploding(sides, triggers)] * count
        groups.append(f"{count}d{sides}" + "".join(f"!!{{{face}}}" for face in triggers))
    kept = rng.randint(1, len(dice) - 1)
    skip, levels, partial = rng.randint(0, len(dice) - kept), 120, F(0)
    for level in range(levels):
        by_number = [F(1)]
        for chance in [over(level) for over in dice]:
            by_number = [a * (1 - chance) + b * chance for a, b in zip([*by_number, 0], [0, *by_number], strict=True)]
        partial += sum(chance * min(n, kept) for n, chance in enumerate(by_number[skip:]))
    missing = evaluate(f"{{{' + '.join(groups)}}}dh{skip}kh{kept}").mean() - partial
    assert 0 <= missing <= 100 * sum(over(levels) for over in dice) < F(1, 10**9)


def test_the_mean_of_mixed_exploding_dice_is_little_work():
    """The best three and the worst six are all nine."""
    with Budget(100_000):
        best = evaluate("{4d6!! + 3d8!! + 2d10!!}kh3").mean()
        worst = evaluate("{4d6!! + 3d8!! + 2d10!!}kl6").mean()
    assert best + worst == 4 * F(21, 5) + 3 * F(36, 7) + 2 * F(55, 9)


@pytest.mark.parametrize("seed", range(40))
def test_means_of_dice_that_are_the_best_or_the_sum_of_others(seed):
    rng = random.Random(seed)
    first, second = rng.choice([(4, 6), (6, 6), (6, 8), (4, 12), (2, 3), (4, 2), (6, 10), (8, 2)])
    a, b = exploding(first, [first]), exploding(second, [second])
    form, over = rng.choice(
        [
            ("max({0}, {1})", lambda level: 1 - (1 - a(level)) * (1 - b(level))),
            ("max({0}, {1}, {1}, {1})", lambda level: 1 - (1 - a(level)) * (1 - b(level)) ** 3),
            ("max({0} + 2, {1})", lambda level: 1 - (1 - a(level - 2)) * (1 - b(level))),
            ("{0} + {1}", lambda level: a(level) + sum((a(x - 1) - a(x)) * b(level - x) for x in range(1, level + 1))),
        ]
    )
    count = rng.randint(3, 4)
    kept = rng.randint(1, count - 1)
    skip = rng.randint(0, count - kept)
    text = f"{count}d{{{form.format(f'd{first}!', f'd{second}!')}}}dh{skip}kh{kept}"
    with Budget(500_000):
        assert_mean_by_levels(text, over, count, skip, kept, levels=170)


@pytest.mark.parametrize("seed", range(40))
def test_the_mean_of_the_better_of_two_dice(seed):
    """The worse is over a level when both are."""
    rng, dice, tails = random.Random(seed), [], []
    for _ in range(2):
        sides, bonus = rng.randint(3, 7), rng.randint(0, 4)
        triggers = rng.sample(range(1, sides + 1), 2)
        dice.append(f"d{sides}!{{{triggers[0]}, {triggers[1]}}} + {bonus}")
        tails.append(list(map(exploding(sides, triggers), range(-bonus, 200 - bonus))))
    worse, better = (evaluate(f"{end}({dice[0]}, {dice[1]})").mean() for end in ("min", "max"))
    assert 0 < worse - sum(a * b for a, b in zip(*tails, strict=True)) < F(1, 10**20)
    assert worse + better == evaluate(" + ".join(dice)).mean()


def test_the_mean_of_two_open_ended_percentile_rolls_is_little_work():
    with Budget(500_000):
        assert_mean_by_levels("2d100!!(>=96)kh1", exploding(100, range(96, 101)), 2, 0, 1, levels=1000)


@pytest.mark.parametrize(
    ("rates", "are_unrelated"), [([2, 3, 5], True), ([2, 4, 8], False), ([2, 3, 4, 6], False), ([2, 2, 2], False)]
)
@pytest.mark.parametrize("period", [1, 3])
def test_whether_two_pairs_of_rates_have_one_product(rates, are_unrelated, period):
    bottom = prod(1 - Poly([0] * period + [1], rate) for rate in rates)
    assert polynomials.are_unrelated(bottom) is are_unrelated


@pytest.mark.parametrize("die", ["d4!(>=3)", "d5!{2, 4}", "d3!(>=2)", "2d3!", "d2! + d3!", "d3!p(>=2)", "d{d2!, d3!}"])
def test_power_sums_are_the_very_fractions_that_generating_functions_give(die):
    """The least of r rolls is over a level with chance T^r. Its first falling moment is read off its ratio."""
    chances = evaluate(die).line.from_origin(0)
    start = chances.onset()
    tails = Tails(chances.after(start))
    for r in (2, 3):
        least = evaluate(f"{r}d{{{die}}}kl1").line.from_origin(0)
        first = sum(evaluate(die).at_least(level + 1) ** r for level in range(start))
        assert first + tails.power_sum(r) == least.falling_moment(1)


@pytest.mark.parametrize("text", ["{2d4!!(>=3), d6, 9}kh2", "{3d3!! + 2d8}dh1dl1", "3d{1:1, 2:100000}!!kh2"])
def test_a_mean_beside_finite_dice_or_of_a_slow_fall(text):
    roll = evaluate(text)
    assert roll.mean() == roll.line.from_origin(0).falling_moment(1)


def test_the_mean_of_an_exploding_keep_less_armour_is_little_work():
    """What is under 0 is added back."""
    with Budget(3_000_000):
        roll, found = evaluate("4d10!!(>=9)kh3"), evaluate("max(4d10!!(>=9)kh3 - 8, 0)").mean()
        assert found == roll.mean() - 8 + sum(roll.at_most(total) for total in range(8))
