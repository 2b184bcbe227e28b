"""Sums of many like exploding dice, against adding the dice one at a time."""

import random
from collections import Counter
from fractions import Fraction as F
from itertools import accumulate
from math import inf

import pytest

from exactdice import evaluate
from exactdice.combinatorics import long_fractions, polynomials, series, series_costs
from exactdice.combinatorics.polynomials import Poly
from exactdice.dice import unbounded
from exactdice.limits import Cost
from exactdice.reports.listing import spans
from tests.combinatorics.test_exploding_keeps import exploding


def added(chances, count, most):
    sums = {0: F(1)}
    for _ in range(count):
        following = Counter()
        for total, so_far in sums.items():
            for face, chance in enumerate(chances[: most + 1 - total]):
                following[total + face] += so_far * chance
        sums = following
    return [sums.get(total, 0) for total in range(most + 1)]


@pytest.mark.parametrize("squaring", [0, inf])
@pytest.mark.parametrize("seed", range(40))
def test_a_power_of_a_ratio_by_either_way(seed, squaring, monkeypatch):
    monkeypatch.setattr(series_costs, "series_power_by_squaring", lambda *_: Cost("squaring", squaring))
    monkeypatch.setattr(polynomials, "_FEW", 0)
    rng = random.Random(seed)
    top = [0] * rng.randint(0, 2) + [F(rng.randint(1, 9), rng.randint(1, 9)) for _ in range(rng.randint(1, 3))]
    bottom = [F(rng.randint(1, 5), 3), *[F(-rng.randint(0, 2), rng.randint(1, 9)) for _ in range(rng.randint(0, 4))]]
    count, terms = rng.randint(1, 6), rng.randint(1, 20)
    one = []
    for place, term in enumerate((top + [0] * terms)[:terms]):  # long division
        one.append((term - sum(b * one[place - d] for d, b in enumerate(bottom[: place + 1]) if d)) / bottom[0])
    ratio = [Poly(list(map(polynomials.rational, part))) for part in (top, bottom)]
    found = polynomials.ratio_power(*ratio, count, terms)
    assert found.length() <= terms
    assert [long_fractions.fraction(found[place]) for place in range(terms)] == added(one, count, terms - 1)


@pytest.mark.parametrize("text", ["3d20!", "3d20!!"])
def test_large_dice_by_a_short_recurrence(text, monkeypatch):
    monkeypatch.setattr(series_costs, "series_power_by_squaring", lambda *_: Cost("squaring", inf))
    monkeypatch.setattr(polynomials, "_FEW", 0)
    monkeypatch.setattr(series, "_SHORT", 0)
    over, roll = exploding(20, [20]), evaluate(text)
    wanted = added([0, *(over(face - 1) - over(face) for face in range(1, 201))], 3, 200)
    assert [roll.probability(total) for total in range(200, 0, -1)] == wanted[:0:-1]


def test_a_very_large_die_explodes():
    roll = evaluate("2d500!")
    assert [roll.probability(total) for total in (2, 501, 502)] == [
        F(1, 500**2),
        F(498, 500**2),
        F(497 * 500 + 2, 500**3),
    ]
    assert roll.quantile(F(1, 2)) == 501


def test_many_dice(monkeypatch):
    monkeypatch.setattr(polynomials, "_FEW", 100)
    over, roll = exploding(2, [2]), evaluate("32d2!")
    wanted = added([0, *(over(face - 1) - over(face) for face in range(1, 191))], 32, 190)
    assert [roll.at_most(190), roll.probability(190)] == [sum(wanted), wanted[190]]
    for share in (F(1, 1000), F(1, 2), F(999, 1000)):
        assert roll.quantile(share) == next(total for total in range(191) if sum(wanted[: total + 1]) >= share)
        assert (-roll).quantile(1 - share) == -next(total for total in range(191) if sum(wanted[: total + 1]) > share)


@pytest.mark.parametrize("few", [0, inf])
@pytest.mark.parametrize("counts", [range(7), range(3, 9), (0, 2, 4, 6, 9), range(1, 31), (1, 2, 3, 4, 30)])
@pytest.mark.parametrize(("text", "less"), [("d3!", 0), ("d{d3! - 1}", 1)])
def test_a_rolled_number_of_exploding_dice(text, less, counts, few, monkeypatch):
    monkeypatch.setattr(series, "_FEW", few)
    over = exploding(3, [3])
    die = [0, *(over(face - 1) - over(face) for face in range(1, 22))][less:]
    wanted = [sum(chances) / len(counts) for chances in zip(*[added(die, count, 20) for count in counts], strict=True)]
    roll = evaluate(f"(d{{{', '.join(map(str, counts))}}}){text}")
    assert [roll.probability(total) for total in range(21)] == wanted
    assert roll.mean() == F(sum(counts), len(counts)) * (3 - less)


@pytest.mark.parametrize("long", [0, inf], ids=["in FLINT", "in Python"])
def test_shares_are_put_over_their_least_common_denominator(long, monkeypatch):
    monkeypatch.setattr(long_fractions, "_LONG", long)
    above, below = long_fractions.over_one_denominator([F(1, 4), F(5, 6), F(3), F(3, 4)])
    found = [*above, below]
    assert found == [3, 10, 36, 9, 12] and set(map(type, found)) == {int}


@pytest.mark.parametrize("long", [0, inf], ids=["reduced in FLINT", "in Python"])
@pytest.mark.parametrize("text", ["60d6!", "5 - 40d8!", "10d6! - 9d8!", "3 * 60d6! / 2", "70d6", "d300 / 7"])
def test_ranges_add_up_their_outcomes_and_leave_little_at_each_end(text, long, monkeypatch):
    monkeypatch.setattr(long_fractions, "_LONG", long)
    roll = evaluate(text)
    rows, ranges = spans(roll), spans(roll, 50)
    assert len(ranges) < 35 < len(rows)
    assert sum(span.chance for span in ranges) == 1
    for first, last, chance in ranges[1:-1]:
        assert chance == sum(row.chance for row in rows[1:-1] if first <= row.first <= last)
    if text != "d300 / 7":  # each of whose outcomes is likelier
        assert max(ranges[0].chance, ranges[-1].chance) < F(1, 2000) + F(1, 10_000)


@pytest.mark.parametrize("text", ["d6!", "3 - d4! / 2", "2 * d6! - 4 * d4!", "d4! - 3", "if d2 == 1 then 40 else d2!"])
def test_outcomes_are_listed_alike_without_their_chances(text):
    assert unbounded.listed_outcomes(evaluate(text)) == list(evaluate(text).listing().chances)


@pytest.mark.parametrize(
    "text, lowest, chance",
    [
        ("177d6! * d6", 177, F(1, 6**178)),
        ("if d2 == 1 then 1200d6 else d6!", 1, F(1, 12)),
        ("rolls_to_reach(d{0, 1, 2}, 1100)", 550, F(1, 3**550)),
        pytest.param("abs(3234d6! - 500)", 2734, F(1, 6**3234), marks=pytest.mark.slow),
        pytest.param("max(1300d6! - 300, 0)", 1000, F(1, 6**1300), marks=pytest.mark.slow),
        pytest.param("(86d6)d10!", 86, F(1, 60**86), marks=pytest.mark.slow),
        pytest.param("d44!(>=2)", 1, F(1, 44), marks=pytest.mark.slow),
    ],
    ids=["product", "or a long sum", "rolls needed", "unsigned", "at least", "rolled number", "one die"],
)
def test_a_long_listing_is_within_the_limits(text, lowest, chance):
    assert next(iter(evaluate(text).listing().chances.items())) == (lowest, chance)


def test_the_mean_of_a_large_sum_with_a_floor():
    assert evaluate("max(1500d6! - 300, d6)").mean() == 1500 * F(21, 5) - 300


def test_the_mean_of_the_best_of_several_large_sums():
    die = [6.0 ** -(face // 6 + 1) if face % 6 else 0 for face in range(120)]
    under = accumulate(added(die, 50, 500))
    assert evaluate("{50d6!, 50d6!, 50d6!}kh1").mean() == pytest.approx(sum(1 - chance**3 for chance in under))


@pytest.mark.parametrize("common", [[1], [1, -2], [1, 2**31 - 1]], ids=["none", "plain", "lost modulo the prime"])
def test_a_ratio_is_reduced_after_a_look_for_a_common_factor(common, monkeypatch):
    monkeypatch.setattr(polynomials, "_DEAR", 0)
    top, bottom = Poly([3, 1]), Poly([1, 5, 7])
    assert polynomials.reduced(top * Poly(common), bottom * Poly(common)) == (top, bottom)
    assert polynomials._are_coprime(top * Poly(common), bottom * Poly(common)) == (common == [1])
