"""Pools whose make-up is left to chance, against playing them out die by die."""

from collections import Counter
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise, product
from math import comb, inf, prod

import pytest

import exactdice
from exactdice import DiceError, evaluate
from exactdice.dice import kept, uneven
from exactdice.limits import Budget
from tests.notation.generated import cutting, explosion, longest_run
from tests.notation.generated_pools import cancel, wins
from tests.oracle import every_path, faces

D3, D4 = faces(3), faces(4)


def rolled(roll, count, sides):
    return [roll(sides) for _ in range(count)]


def exploded(roll, count, sides, triggers, cap, kind="!"):
    dice = [(face, sides) for face in rolled(roll, count, sides)]
    return [face for face, _ in explosion(kind, triggers, cap)(dice, roll)]


POOLS = {
    "3d3!cap2": lambda roll: exploded(roll, 3, D3, [3], 2),
    "2d4!(>=3)cap2": lambda roll: exploded(roll, 2, D4, [3, 4], 2),
    "2d4!(=2)cap2": lambda roll: exploded(roll, 2, D4, [2], 2),
    "3d4": lambda roll: rolled(roll, 3, D4),
    "2d3!pcap2": lambda roll: exploded(roll, 2, D3, [3], 2, "!p"),
    "(d3)d3!cap1": lambda roll: exploded(roll, roll(D3), D3, [3], 1),
    "(d4 - 1)d4": lambda roll: rolled(roll, roll(D4) - 1, D4),
    "only(4d4, >= 2)": lambda roll: [face for face in rolled(roll, 4, D4) if face >= 2],
    "{(d2)d3 + (d2)d{3, 4, 7} + 1d{3}}": lambda roll: [
        *rolled(roll, roll([1, 2]), D3),
        *rolled(roll, roll([1, 2]), [3, 4, 7]),
        3,
    ],
    "{2d4!cap1 + 1d3!cap1}": lambda roll: exploded(roll, 2, D4, [4], 1) + exploded(roll, 1, D3, [3], 1),
}
CUTS = ["kh0", "kh2", "kl2", "dh1", "dl2", "dh1 dl1", "dl1 kl2", "dh1 kh1", "dl1 kh2", "kh3 kl1"]


def after(cuts, dice):
    for cut in cuts.split():
        dice = cutting(cut[:2], int(cut[2:]))[1](dice, None)
    return sorted(dice)


def largest_set(dice):
    return max(Counter(dice).values(), default=0)


@cache
def sorted_rolls(pool):
    return every_path(lambda roll: tuple(sorted(POOLS[pool](roll))))[0]


def chances(rule, *pools):
    found = Counter()
    for rolls in product(*[sorted_rolls(pool).items() for pool in pools]):
        found[rule(*[dice for dice, _ in rolls])] += prod(chance for _, chance in rolls)
    return found


READS = {
    "{}": sum,
    "count({}, 3)": lambda dice: dice.count(3),
    "largest_set({})": largest_set,
    "longest_run({})": longest_run,
    "let r = {} in r * largest_set(r)": lambda dice: sum(dice) * largest_set(dice),
    "let r = {} in lowest(r, 2) * count(r, 3)": lambda dice: sum(sorted(dice)[:2]) * dice.count(3),
    "let r = {} in highest(r, 2) * highest(r)": lambda dice: sum(sorted(dice)[-2:]) * max(dice, default=0),
    "let r = {} in highest(r, 2) - lowest(r)": lambda dice: sum(sorted(dice)[-2:]) - min(dice, default=0),
}


@pytest.mark.parametrize("cuts", ["", *CUTS])
@pytest.mark.parametrize("pool", POOLS)
def test_reading_what_is_kept(pool, cuts):
    for form, read in READS.items():
        wanted = chances(lambda dice, read=read: read(after(cuts, dice)), pool)
        assert evaluate(form.format(f"({pool}) {cuts}")).probabilities() == wanted, form


@pytest.fixture(params=["hand by hand", "in one cut"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(uneven, "_QUICK", inf)
    if request.param == "hand by hand":
        monkeypatch.setattr(uneven, "_MOST_FACES", 0)


# Negative, fractional and vast faces, a choice inside a choice, and dice that come two at a time or not at all.
ODD_POOLS = {
    "2d{-2, 0, 3}!cap2": lambda roll: exploded(roll, 2, [-2, 0, 3], [3], 2),
    "2d{2, 10^400}!cap1": lambda roll: exploded(roll, 2, [2, 10**400], [10**400], 1),
    "(d3)d{-(10^400), -2 * 10^400}": lambda roll: rolled(roll, roll(D3), [-(10**400), -2 * 10**400]),
    "{(d2)d{1/2, 2} + (d3 - 1)d{5/3, 1}}": lambda roll: [
        *rolled(roll, roll([1, 2]), [Fraction(1, 2), 2]),
        *rolled(roll, roll(D3) - 1, [Fraction(5, 3), 1]),
    ],
    "{(d2)d3!cap1 + (2 * d2 - 2)d{4, 5}}": lambda roll: [
        *exploded(roll, roll([1, 2]), D3, [3], 1),
        *rolled(roll, roll([0, 2]), [4, 5]),
    ],
    "only(3d3!cap1, != 2)": lambda roll: [face for face in exploded(roll, 3, D3, [3], 1) if face != 2],
}


@pytest.mark.parametrize("pool", POOLS | ODD_POOLS)
def test_one_cut_at_an_end(pool, either_way):
    rolls, _ = every_path(lambda roll: tuple(sorted((POOLS | ODD_POOLS)[pool](roll))))
    for cut in map("".join, product(["kh", "kl", "dh", "dl"], "1239")):
        totals, counts = Counter(), Counter()
        for dice, chance in rolls.items():
            totals[sum(after(cut, dice))] += chance
            counts[after(cut, dice).count(2)] += chance
        assert evaluate(f"({pool}) {cut}").probabilities() == totals, cut
        assert evaluate(f"({pool}) {cut} cs=2").probabilities() == counts, cut


@pytest.mark.parametrize(
    ("text", "lowest", "chance"),
    [
        ("{20d6! + 20d8! + 20d10!}kh20", 20, Fraction(1, 480**20)),
        ("{20d6!cap5 + 20d8!cap5}dl10", 30, Fraction(1, 48**20)),
        ("{(10d6)d6 + (10d6)d8}dl3", 17, Fraction(1, 6**20 * 48**10)),
    ],
)
def test_hands_that_would_multiply_are_not_listed(text, lowest, chance):
    """The lowest total takes the fewest dice, which all show 1."""
    with Budget(300_000):
        assert evaluate(text).at_most(lowest) == chance


CONTESTS = {
    "wins({}, {})": wins,
    "wins(({}) dh1, ({}) kl2)": lambda a, b: wins(after("dh1", a), after("kl2", b)),
    "wins(({}) kh2, ({}) kh1)": lambda a, b: wins(after("kh2", a), after("kh1", b)),
    "wins(({}) dh1 kh2, ({}) kh1)": lambda a, b: wins(after("dh1 kh2", a), after("kh1", b)),
    "{{({}) kh2 + ({}) dh1}} kh1": lambda a, b: sum(after("kh1", a[-2:] + b[:-1])),
    "{{({}) kl2 + ({}) dh1}} kl1": lambda a, b: sum(after("kl1", a[:2] + b[:-1])),
    "{{({}) kh1 + ({}) dh1 kh3}} kh2": lambda a, b: sum(after("kh2", [*a[-1:], *after("dh1 kh3", b)])),
    "{{({}) dl1 + ({}) dl2}} kh2": lambda a, b: sum(after("kh2", a[1:] + b[2:])),
    "{{({}) kl2 + ({}) kh2}} max3 kl2": lambda a, b: sum(after("kl2", [min(x, 3) for x in a[:2] + b[-2:]])),
    "cancel(({}) kl2, ({}) kl1)": lambda a, b: sum(cancel(a[:2], b[:1])),
    "{{({}) kl1 + ({}) kl2}} dh1": lambda a, b: sum(after("dh1", a[:1] + b[:2])),
    "cancel({}, {})": lambda a, b: sum(cancel(a, b)),
    "lowest(cancel({}, {}), 2)": lambda a, b: sum(after("kl2", cancel(a, b))),
    "longest_run(cancel({}, {}) dl1)": lambda a, b: longest_run(after("dl1", cancel(a, b))),
    "cancel({}, {}) dh1 dl1": lambda a, b: sum(after("dh1 dl1", cancel(a, b))),
    "let a = {}, b = {} in count(a kl2, > lowest(b))": lambda a, b: sum(x > min(b, default=0) for x in a[:2]),
}


@pytest.mark.parametrize("form", CONTESTS)
@pytest.mark.parametrize("pools", list(pairwise(POOLS)), ids=" against ".join)
def test_one_such_pool_against_another(pools, form):
    assert evaluate(form.format(*pools)).probabilities() == chances(CONTESTS[form], *pools)


@pytest.mark.parametrize(
    "text",
    [
        "longest_run(10d10!cap2)",
        "wins(4d10!cap1, 4d10!cap1)",
        "lowest(cancel(18d8, 5d6))",
        "wins(20d10kh5, 20d10kh5)",
        "{40d6kh3 + 40d8kh3}kh4",
        "{4d6kh3 + 4d6kh3 + 4d6kh3 + 4d6kh3 + 4d6kh3 + 4d6kh3}kh3",
        "largest_set(1200d2dl1)",
        "let r = {8d6ro1 + 8d6 + 8d6ro2} in lowest(r, 5) * lowest(r, 3)",
        "{(d20)d6kh1 + (d20)d8kh1 + (d20)d10kh1}kh1",
        "{7dFkl2 + 8d20kh5}max5",
        "unique({5d6 + 5d8 + 5d10 + 5d12}kl8)",
        "largest_set((d20)d10kh20)",
        "{8d6!cap3 + 8d8!cap3}dh1kh2",
        "wins(5d6kl4, 175d6kh153)",
    ],
)
def test_one_short_fold_is_enough(text):
    with Budget() as budget:
        evaluate(text)
    assert budget.spent < 50_000


# Each die's faces, and those on which it explodes.
ENDLESS_POOLS = {
    "2d4!": [(D4, [4])] * 2,
    "2d4!(=2)": [(D4, [2])] * 2,
    "2d4!(>=3)": [(D4, [3, 4])] * 2,
    "2d5!{2, 3, 5}": [(faces(5), [2, 3, 5])] * 2,
    "2d{2, 3, 3, 4}!(<=3)": [([2, 3, 3, 4], [2, 3])] * 2,
    "{d4!(>=3) + d5!(>=3)}": [(D4, [3, 4]), (faces(5), [3, 4, 5])],
    "{d4! + d3! + d{3, 5}}": [(D4, [4]), (D3, [3]), ([3, 5], [])],
}


def at_one_end(dice, end):
    """The dice that the cut `end` leaves. One that explodes and changes nothing may as well not have been rolled."""

    @cache
    def from_here(die, held):
        if die == len(dice):
            return {held: Fraction(1)}
        sides, triggers = dice[die]
        moves = [(die + (face not in triggers), tuple(after(end, [*held, face]))) for face in sides]
        moves = [move for move in moves if move != (die, held)]
        found = Counter()
        for move in moves:
            found.update({left: chance / len(moves) for left, chance in from_here(*move).items()})
        return found

    return from_here(0, ())


@pytest.mark.parametrize("cuts", ["kh0", "kh1", "kh3", "kl1", "kl4", "dl1 kl2", "dh2 kh2", "kh4 kl2", "kl3 dl1"])
@pytest.mark.parametrize("pool", ENDLESS_POOLS)
def test_a_keep_among_endless_extras(pool, cuts, either_way):
    totals, counts = Counter(), Counter()
    for dice, chance in at_one_end(ENDLESS_POOLS[pool], "kh4" if "kh" in cuts else "kl4").items():
        totals[sum(after(cuts, dice))] += chance
        counts[after(cuts, dice).count(3)] += chance
    assert evaluate(f"{pool} {cuts}").probabilities() == totals
    assert evaluate(f"{pool} {cuts} cs=3").probabilities() == counts


@pytest.mark.parametrize("cut", ["kh1", "kh2", "kh3"])
def test_a_keep_among_endless_dice_that_penetrate(cut, either_way):
    """Three extra dice that go on fill the keep, and no later one beats them. So a cap of 4 changes nothing."""

    def play(roll):
        return sum(after(cut, exploded(roll, 1, D4, [4], 4, "!p") + exploded(roll, 2, D3, [3], 4, "!p")))

    assert evaluate(f"{{d4!p + 2d3!p}}{cut}").probabilities() == every_path(play)[0]


@cache
def rolls_of_up_to_ten_dice(pool):
    dice, found, rolls = ENDLESS_POOLS[pool], Counter(), {(0, ()): Fraction(1)}
    for _ in range(10):
        following = Counter()
        for (die, shown), chance in rolls.items():
            sides, triggers = dice[die]
            for face in sides:
                following[die + (face not in triggers), tuple(sorted([*shown, face]))] += chance / len(sides)
        found.update({shown: chance for (die, shown), chance in following.items() if die == len(dice)})
        rolls = {(die, shown): chance for (die, shown), chance in following.items() if die < len(dice)}
    return found


@pytest.mark.parametrize("cuts", ["dh1", "dh3", "dl2", "dl3", "dh1 dl1", "dh1 dl3"])
@pytest.mark.parametrize("pool", ENDLESS_POOLS)
def test_a_drop_among_endless_extras(pool, cuts):
    """Any longer roll keeps seven dice at least, of which at most two show under 2."""
    totals = Counter()
    for dice, chance in rolls_of_up_to_ten_dice(pool).items():
        totals[sum(after(cuts, dice))] += chance
    roll = evaluate(f"{pool} {cuts}")
    assert [roll.probability(total) for total in range(12)] == [totals[total] for total in range(12)]


def test_kept_extras_are_counted_by_a_function_that_has_no_hash():
    class IsFour:
        __hash__ = None

        def __call__(self, face):
            return face == 4

    assert exactdice.pool(2, 4).explode().keep_highest(1).count(IsFour()).probability(0) == Fraction(9, 16)


@pytest.mark.parametrize("text", ["10d20!(>=10)dl2", "10d20!(>=11)kh5", "10d100!(>=50)kl3", "10d20!(>=11)dh2"])
def test_extras_of_many_faces_are_little_work(text):
    with Budget() as budget:
        evaluate(text).at_least(50)
    assert budget.spent < 200_000


@pytest.mark.parametrize("form", ["{}kh1", "let r = {} in highest(r)"])
@pytest.mark.parametrize("cut", ["kh2", "dl1"])
def test_the_best_of_pools_that_each_keep_their_best_exploding_dice(form, cut):
    """It falls short of 8 only if every die does: no d8 shows 8, and the d6 shows no 6 or else a 1 after it."""
    roll = evaluate(form.format(f"{{3d8!!{cut} + d6!!}}"))
    assert roll.at_most(7) == Fraction(7, 8) ** 3 * (Fraction(5, 6) + Fraction(1, 36))


@pytest.mark.parametrize("explosion", ["!", "!!"])
def test_one_die_that_is_kept_from_exploding_dice_joins_a_pool(explosion):
    """The lower of the two is over 4 if either d8 is, and the d6 too."""
    roll = evaluate(f"{{2d8{explosion}kh1 + d6!!}}kl1")
    assert roll.at_least(5) == Fraction(3, 4) * Fraction(1, 3)


def test_more_kinds_of_dice_than_python_can_recurse():
    fixed = " + ".join(f"1d{{{face}}}" for face in range(1, 400))
    assert evaluate(f"{{{fixed} + (d2)d{{400}}}}dl1").outcomes() == (80_199, 80_599)


@pytest.mark.parametrize("fewest", [0, 99], ids=["by their ends", "roll by roll"])
@pytest.mark.parametrize("pool", ["3d4", "(d4 - 1)d4"])
@pytest.mark.parametrize("cuts", ["kh2", "kl2", "kl1", "dh1 dl1"])
def test_changing_the_dice_that_were_kept(cuts, pool, fewest, monkeypatch):
    monkeypatch.setattr(kept, "_ROLLS_A_CASE", fewest)

    def rerolled(roll):
        return [roll(D4) if face <= 2 else face for face in after(cuts, POOLS[pool](roll))]

    def exploding(roll, kind="!"):
        dice = [(face, D4) for face in after(cuts, POOLS[pool](roll))]
        return [face for face, _ in explosion(kind, [4], 1)(dice, roll)]

    for suffix, play in {"ro<=2": rerolled, "!cap1": exploding, "!!cap1": partial(exploding, kind="!!")}.items():
        for form, read in READS.items():
            wanted, _ = every_path(lambda roll, read=read, play=play: read(play(roll)))
            assert evaluate(form.format(f"({pool} {cuts} {suffix})")).probabilities() == wanted


def test_dice_that_a_keep_cannot_reach_make_no_more_hands():
    """Four 10s are kept unless the d10s give fewer, and then none of them has reached its cap."""
    with Budget(100_000):
        roll = evaluate("{4d6!cap5 + 4d8!cap5 + 4d10!cap5}kh4")
    fewer = sum(comb(3 + tens, tens) * Fraction(9**4, 10 ** (4 + tens)) for tens in range(4))
    assert roll.probability(40) == 1 - fewer


def test_one_sum_of_reads_of_a_rolled_number_of_dice_is_little_work():
    with Budget(300_000):
        roll = evaluate("let r = (d6 + 144)d8kh40 in highest(r, 15) + r")
    assert roll.probability(55) == sum(Fraction(1, 6 * 8**dice) for dice in range(145, 151))


def test_a_large_keep_is_rerolled_with_no_list_of_its_rolls():
    """A total of 10 takes fifteen 1s, of which the ten that are kept all come up 1 again."""
    with Budget(100_000):
        roll = evaluate("15d10kh10ro1")
    assert roll.probability(10) == Fraction(1, 10**25)


LABELS = 'd{bands(d6, "low", 3, "mid", 6, "high")}'


def test_several_counts_of_labels_that_may_not_be_rolled():
    found = evaluate(f'let r = (d2 - 1){LABELS}kh1 in count(r, >= "mid") + count(r, "high")')
    assert found.probabilities() == {0: Fraction(2, 3), 1: Fraction(1, 4), 2: Fraction(1, 12)}


@pytest.mark.parametrize("test", ['highest(r) >= "mid"', f"count(2{LABELS}, > highest(r))"])
def test_the_highest_of_no_labels_is_named_as_the_cause(test):
    with pytest.raises(DiceError, match="a die that a pool may not have"):
        evaluate(f"let r = (d2 - 1){LABELS} in {test}")


@pytest.mark.parametrize("form", ["count({}, {{(hit: 1)}})", "largest_set({})"])
def test_a_keep_of_symbol_dice_is_refused_however_it_is_read(form):
    with pytest.raises(DiceError, match="pick one of its fields"):
        evaluate(form.format("4d{(hit: 1), (edge: 1)}kl2"))


def test_a_keep_of_no_symbol_dice_needs_no_order():
    assert evaluate("largest_set(2d{(hit: 1), (edge: 1)}kh0)").outcomes() == (0,)


def test_a_keep_of_cards_that_have_no_order_is_refused():
    with pytest.raises(DiceError, match="no order"):
        evaluate('count(draw(2, deck{"a", "b", "c"})kh1, "a")')


def test_a_keep_of_many_dice_with_a_cap_is_little_work():
    """Five 10s are kept unless there are fewer. Those came from so many dice, none of which went past its cap."""
    with Budget(500_000):
        roll = evaluate("40d10!cap4kh5")
    fewer = sum(comb(39 + tens, tens) * Fraction(9**40, 10 ** (40 + tens)) for tens in range(5))
    assert roll.probability(50) == 1 - fewer
