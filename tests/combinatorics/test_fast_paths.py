"""Every fast path against plain enumeration."""

import random
from collections import Counter
from fractions import Fraction
from itertools import accumulate, combinations, combinations_with_replacement, pairwise, product
from math import comb, factorial, inf, perm, prod
from operator import mul

import pytest
from flint import fmpz_poly

from exactdice import Distribution, LimitError, evaluate, limits, pool, raised_limits
from exactdice.combinatorics import (
    ends,
    fold,
    gap_costs,
    gaps,
    keep,
    keep_methods,
    methods,
    mixed,
    packed,
    places,
    recurrences,
    runs,
    sets,
    showing,
    spans,
    sparse,
    sums,
)
from exactdice.combinatorics.dealing import Dice
from exactdice.limits import Budget
from tests.notation.generated import longest_run

SEEDS = range(150)


def rolls(groups):
    """Each sorted roll, as face numbers from the best, with its weight."""

    def of_group(count, weights):
        for faces in combinations_with_replacement([face for face, weight in enumerate(weights) if weight], count):
            orders = factorial(count) // prod(map(factorial, Counter(faces).values()))
            yield faces, orders * prod(weights[face] for face in faces)

    for parts in product(*[list(of_group(*group)) for group in groups]):
        yield sorted(face for faces, _ in parts for face in faces), prod(w for _, w in parts)


def tallied(groups, rule):
    found = Counter()
    for faces, weight in rolls(groups):
        found[rule(faces)] += weight
    return dict(sorted(found.items()))


def weights(rng, faces):
    found = [rng.choice([0, 1, 1, 2, 6]) for _ in range(faces)]
    found[rng.randrange(faces)] += 1
    return found


def same(found, wanted):
    return list(found.items()) == list(wanted.items())


@pytest.mark.parametrize("seed", SEEDS)
def test_sums(seed):
    rng = random.Random(seed)
    sides, step, count = rng.randint(1, 6), rng.choice([1, 1, 3]), rng.randint(0, 7)
    faces = sorted(
        rng.choice([range(-2, -2 + sides * step, step), rng.sample(range(-5, rng.choice([9, 10**7])), sides)])
    )
    die = {face: rng.choice([1, 1 + seed % 3]) for face in faces}
    assert same(
        methods.repeat(die, count), tallied([(count, list(die.values()))], lambda roll: sum(faces[i] for i in roll))
    )
    other = {face: rng.randint(1, 4) for face in sorted(rng.sample(range(12), rng.randint(1, 9)))}
    wanted = Counter()
    for (x, v), (y, w) in product(die.items(), other.items()):
        wanted[x + y] += v * w
    assert same(methods.add(die, other), dict(sorted(wanted.items())))


@pytest.mark.parametrize("seed", range(40))
def test_powers_of_dice_with_runs_of_equal_weights(seed, monkeypatch):
    monkeypatch.setattr(recurrences, "_MANY", 0)
    monkeypatch.setattr(recurrences, "_FACES_A_DISTANCE", 0)
    rng = random.Random(seed)
    row = [0] * (seed % 3) + [rng.randint(1, 3)] + [rng.randint(0, 3)] * rng.randint(0, 3) + [rng.randint(1, 3)] * 12
    die, count = {face: weight for face, weight in enumerate(row) if weight}, rng.randint(1, 4)
    assert len(recurrences.distances(*recurrences.power_equation(die, count))) < len(die) - 1
    wanted = tallied([(count, row)], sum)
    assert same(recurrences.power_by_recurrence(die, count, 1), wanted)
    spaced = recurrences.power_by_recurrence({3 * face - 7: weight for face, weight in die.items()}, count, 3)
    assert same(spaced, {3 * total - 7 * count: weight for total, weight in wanted.items()})
    for terms in (None, 1, 9):
        found = recurrences.raised(fmpz_poly(row), count, terms)
        assert all(found[total] == wanted.get(total, 0) for total in range(terms or 100))


def test_many_large_rerolled_dice_are_little_work():
    """A die shows 1 in one way, and 2 in 101."""
    with Budget(500_000):
        found = evaluate("400d100ro1")
    assert found.probability(402) == Fraction(400 * 101 + comb(400, 2) * 101**2, 100**800)


@pytest.mark.parametrize("seed", range(60))
def test_like_dice_added_up_layer_by_layer(seed, monkeypatch):
    monkeypatch.setattr(gap_costs, "_A_HAND", 0)
    monkeypatch.setattr(limits, "cheapest", lambda ways: "layers")
    rng = random.Random(seed)
    step, count = rng.choice([1, 1, 3]), rng.randint(1, 5)
    far = [start + rng.randrange(3) for start in rng.choices([-(10**6), 90, 180, 10**400], k=3)]
    faces = sorted({step * face - 7 for face in [0, 1, rng.randrange(9), *far]})
    die = {face: rng.randint(1, 1 + seed % 3) for face in faces}
    wanted = tallied([(count, list(die.values()))], lambda roll: sum(faces[i] for i in roll))
    assert same(methods.repeat(die, count), wanted)


def test_many_close_faces_and_a_far_one_are_little_work():
    """Two millions and 20 leave 2 over the lowest for the other 18 dice."""
    with Budget(50_000):
        roll = evaluate("20d{1..40, 1000000}")
    assert roll.probability(2_000_020) == Fraction(comb(20, 2) * (18 + comb(18, 2)), 41**20)
    assert roll.mean() == 20 * Fraction(820 + 10**6, 41)


@pytest.mark.parametrize("seed", range(60))
def test_sums_run_by_run(seed):
    """The sums of some runs overlap those of others."""
    rng = random.Random(seed)
    step, starts = rng.choice([1, 1, 3]), [-40, 0, 20, 40, 10**30]
    faces = [[start + rng.randrange(6) for start in rng.choices(starts, k=9)] for _ in range(2)]
    a, b = ({step * face + 2: rng.randint(1, 3) for face in own} for own in faces)
    wanted = Counter()
    for (x, v), (y, w) in product(a.items(), b.items()):
        wanted[x + y] += v * w
    *_, found = sums.run_by_run(sums.parted(a, step), sums.parted(b, step), step)
    assert found == wanted


def test_a_sum_of_long_runs_with_wide_gaps_goes_through_no_pairs(monkeypatch):
    """21 is the d100s at their lowest and one of the 40 on 1, or else one d100 on 2."""
    monkeypatch.delattr(sums, "pairs")
    roll = evaluate("40d{0, 1, 1000000} + 20d100")
    assert roll.probability(21) == Fraction(40 + 20, 3**40 * 100**20)
    assert roll.mean() == 40 * Fraction(1_000_001, 3) + 20 * Fraction(101, 2)


@pytest.mark.parametrize("seed", SEEDS)
def test_sums_by_running_sums(seed):
    rng = random.Random(seed)
    step = rng.choice([1, 1, 3])
    a, b = ({step * face + 2: rng.randint(1, 3) for face in sorted(rng.sample(range(-4, 6), n))} for n in (7, 3))
    wanted = Counter()
    for (x, v), (y, w) in product(a.items(), b.items()):
        wanted[x + y] += v * w
    assert same(sums.by_running_sums(a, b, step, times=seed % 5), dict(sorted(wanted.items())))


@pytest.mark.parametrize(("added", "more"), [("d2", 1), ("5d2", 5), ("d{3, 4} - 2", 1), ("2d2 + d2", 3)])
def test_a_few_dice_added_to_many_are_little_work(added, more):
    with Budget(100_000):
        found = evaluate(f"8000d2 + {added}")
    for heads in (0, 1, 17, 4000, 8000 + more):
        assert found.probability(8000 + more + heads) == Fraction(comb(8000 + more, heads), 2 ** (8000 + more))


@pytest.mark.parametrize("seed", SEEDS)
def test_sums_of_a_rolled_number_of_dice(seed):
    rng = random.Random(seed)
    step, lowest = rng.choice([1, 1, 3]), rng.randint(-4, 2)
    die = {step * face: rng.randint(1, 3) for face in sorted(rng.sample(range(lowest, lowest + 5), rng.randint(1, 3)))}
    counts = {count: rng.randint(1, 4) for count in sorted(rng.sample(range(9), rng.randint(1, 7)))}
    faces, wanted = list(die), Counter()
    for count, share in counts.items():
        for roll, weight in rolls([(count, list(die.values()))]):
            wanted[sum(faces[i] for i in roll)] += share * weight * sum(die.values()) ** (max(counts) - count)
    assert same(sums.random_power(die, counts, step), dict(sorted(wanted.items())))
    listed = [", ".join(f"{x}:{w}" for x, w in table.items()) for table in (counts, die)]
    assert evaluate("(d{{{}}})d{{{}}}".format(*listed)) == Distribution(wanted)


def test_hits_then_wounds_then_saves_are_little_work():
    """Each attack gets through with 2/3 * 1/2 * 1/2."""
    with Budget(100_000):
        found = evaluate("((600d6cs>=3)d6cs>=4)d6cs<=3")
    assert found.weights() == {n: comb(600, n) * 5 ** (600 - n) for n in range(601)}


def check_keep(groups, points, skip, kept):
    wanted = tallied(groups, lambda faces: sum(points[face] for face in faces[skip : skip + kept]))
    assert same(keep_methods.kept_sum(groups, points, skip, kept), wanted)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kinds", [1, 2, 3])
def test_keeping_any_places_of_any_dice(seed, kinds):
    rng = random.Random(seed)
    faces = rng.randint(1, 5)
    groups = [(rng.randint(1, 7 - 2 * kinds + 2), weights(rng, faces)) for _ in range(kinds)]
    points = [rng.randint(-3, 6) for _ in range(faces)]
    dice = sum(count for count, _ in groups)
    kept = rng.randint(1, dice)
    skip = rng.choice([0, 0, dice - kept, rng.randint(0, dice - kept)])
    check_keep(groups, points if seed % 5 == 0 else sorted(points, reverse=True), skip, kept)


def test_tidying_memory_spares_the_numbers_in_use(monkeypatch):
    monkeypatch.setattr(packed, "_LONG", 0)
    monkeypatch.setattr(packed, "_MUCH", 0)
    check_keep([(4, [10**30, 1, 7]), (3, [5, 10**40, 1])], [5, 2, 0], skip=2, kept=3)


@pytest.mark.parametrize(("count", "sides"), [(2, 2), (5, 6), (9, 4), (4, 12), (20, 3)])
def test_keeping_plain_dice(count, sides):
    for kept in range(1, count):
        check_keep([(count, [1] * sides)], range(sides, 0, -1), 0, kept)
        check_keep([(count, [1] * sides)], range(sides, 0, -1), count - kept, kept)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_algorithm_that_could_be_chosen(seed):
    rng = random.Random(seed)
    sides, count = rng.randint(2, 5), rng.randint(3, 7)
    plain = ([1 + seed % 2] * (sides - 1) + [1 + seed % 3], list(reversed(range(sides))))
    faces, points = rng.choice([plain, (weights(rng, sides), sorted(rng.choices(range(6), k=sides), reverse=True))])
    kept = rng.randint(2, count - 1)
    problem = keep.Keep([(count, faces)], points, 0, kept)
    wanted = tallied(problem.groups, lambda roll: sum(points[face] for face in roll[:kept]))
    ways = dict(keep_methods.ways_to_keep(problem))
    assert len(ways) >= 2
    for way in [*ways, places.face_by_face, places.from_the_worst, mixed.best_of_mixed, mixed.best_of_gapped]:
        *_, total = way(problem)
        assert same(sums.weights_of(total, 0, 1), wanted), way.__name__


@pytest.mark.parametrize("seed", range(100))
def test_the_best_of_mixed_dice_from_either_end(seed):
    """Some faces score alike, or more than better ones, and some kinds lack some faces."""
    rng = random.Random(seed)
    points = rng.choices(range(9), k=4)
    if seed % 3:
        points.sort(reverse=True)
    groups = [(count, weights(rng, 4)) for count in rng.choice([[1, 1], [4, 2], [1, 5], [2, 2, 2], [3, 1, 2]])]
    kept = rng.randint(1, sum(count for count, _ in groups) - 1)
    wanted = tallied(groups, lambda roll: sum(points[face] for face in roll[:kept]))
    for way in (mixed.all_but_worst, mixed.best_of_mixed, mixed.best_of_gapped):
        *_, total = way(keep.Keep(groups, points, 0, kept))
        assert same(sums.weights_of(total, 0, 1), wanted), way.__name__


def test_dropping_a_few_of_many_mixed_dice_is_little_work():
    """The mean loses, for each k, the dropped dice that show k or more: 2, less those under k if they are fewer."""
    with Budget(100_000):
        roll = evaluate("{200d6 + 200d8}dl2")
    lost = 0
    for under in range(6):
        none = Fraction((6 - under) * (8 - under), 48) ** 200
        lost += 2 * none + none * 200 * (Fraction(under, 6 - under) + Fraction(under, 8 - under))
    assert roll.mean() == 1600 - lost


@pytest.mark.parametrize("seed", SEEDS)
def test_dropping_like_dice_at_one_end_or_both(seed):
    rng = random.Random(seed)
    sides, count = rng.randint(1, 5), rng.randint(2, 9)
    faces, points = weights(rng, sides), sorted(rng.choices(range(9), k=sides), reverse=True)
    if seed % 3 == 0:  # middles of one width are then alike
        faces, points = [2] * sides, list(reversed(range(sides)))
    kept = rng.randint(1, count - 1)
    skip = rng.randrange(count - kept)
    wanted = tallied([(count, faces)], lambda roll: sum(points[face] for face in roll[skip : skip + kept]))
    for way in (ends.all_but_ends, spans.by_recurrence):
        *_, total = way(keep.Keep([(count, faces)], points, skip, kept))
        assert same(sums.weights_of(total, 0, 1), wanted), way.__name__


@pytest.mark.parametrize("seed", range(100))
def test_dropping_mixed_dice_at_both_ends(seed):
    """Some faces score alike, and some kinds lack some faces."""
    rng = random.Random(seed)
    points = sorted(rng.choices(range(9), k=4), reverse=True)
    groups = [(count, weights(rng, 4)) for count in rng.choice([[1, 2], [4, 2], [1, 1, 1, 2], [2, 2, 2], [3, 1, 2]])]
    dice = sum(count for count, _ in groups)
    kept = rng.randint(1, dice - 2)
    skip = rng.randrange(1, dice - kept)
    wanted = tallied(groups, lambda roll: sum(points[face] for face in roll[skip : skip + kept]))
    *_, total = ends.all_but_ends(keep.Keep(groups, points, skip, kept))
    assert same(sums.weights_of(total, 0, 1), wanted)


def test_dropping_the_ends_of_many_unlike_dice_is_little_work():
    """The mean loses, for each k, the highest die if any shows k or more, and the lowest if all do."""
    dice = [[1, 2, 2, 3, 5, 8], [1, 1, 4, 7], [2, 3, 3, 4, 6], [1, 5, 6, 6, 8]]
    with Budget(100_000):
        roll = evaluate("{30d{1,2,2,3,5,8} + 30d{1,1,4,7} + 30d{2,3,3,4,6} + 30d{1,5,6,6,8}}dh1dl1")
    mean = sum(Fraction(30 * sum(die), len(die)) for die in dice)
    for k in range(1, 9):
        reaches = [Fraction(sum(face >= k for face in die), len(die)) for die in dice]
        mean -= 1 - prod(1 - chance for chance in reaches) ** 30 + prod(reaches) ** 30
    assert roll.mean() == mean


def test_the_middle_of_many_dice_is_little_work():
    """The mean adds up, for each k, the kept dice that show one of the best k faces."""
    with Budget(200_000):
        roll = evaluate("1000d6dh400dl300")
    assert roll.probability(1800) == Fraction(sum(comb(1000, n) * 5 ** (1000 - n) for n in range(700, 1001)), 6**1000)
    assert roll.probability(300) == Fraction(sum(comb(1000, n) * 5 ** (1000 - n) for n in range(600, 1001)), 6**1000)
    reaches = [
        sum(comb(1000, n) * k**n * (6 - k) ** (1000 - n) * min(n - 400, 300) for n in range(401, 1001))
        for k in range(1, 7)
    ]
    assert roll.mean() == Fraction(sum(reaches), 6**1000)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_places_of_dice_with_faces_far_apart(seed):
    rng = random.Random(seed)
    sides, count = rng.randint(1, 5), rng.randint(1, 8)
    faces, points = weights(rng, sides), rng.choices([0, 1, 2, 50, 51, 10**4, 10**400], k=sides)
    if seed % 3:
        points.sort(reverse=True)
    kept = rng.randint(1, count)
    skip = rng.randint(0, count - kept)
    wanted = tallied([(count, faces)], lambda roll: sum(points[face] for face in roll[skip : skip + kept]))
    *_, total = sparse.sum_by_sum(keep.Keep([(count, faces)], points, skip, kept))
    assert same(sums.weights_of(total, 0, 1), wanted)
    assert same(keep_methods.kept_sum([(count, faces)], points, skip, kept), wanted)


@pytest.mark.parametrize("seed", SEEDS)
def test_keeping_mixed_dice_with_faces_far_apart(seed):
    rng = random.Random(seed)
    points = sorted(rng.sample([-(10**6), -7, 0, 1, 2, 3, 50, 10**4, 10**400], rng.randint(2, 5)), reverse=True)
    groups = [(rng.randint(1, 3), weights(rng, len(points))) for _ in range(rng.randint(2, 4))]
    dice = sum(count for count, _ in groups)
    kept = rng.randint(1, dice - 1)
    skip = rng.choice([0, dice - kept, rng.randint(0, dice - kept)])
    wanted = tallied(groups, lambda roll: sum(points[face] for face in roll[skip : skip + kept]))
    assert len(wanted) <= sparse.most_sums(points, kept)
    faces = [(n, ", ".join(f"{x}:{w}" for x, w in zip(points, each, strict=True) if w)) for n, each in groups]
    pool = " + ".join(f"{count}d{{{listed}}}" for count, listed in faces)
    assert evaluate(f"{{{pool}}}dh{skip}kh{kept}") == Distribution(wanted)


@pytest.mark.parametrize(("end", "sign"), [("kh", ""), ("kl", "-")])
def test_an_end_of_mixed_dice_with_faces_far_apart_is_little_work(end, sign):
    with Budget(50_000):
        roll = evaluate(f"{{15d{{1, {sign}1000, {sign}1000000}} + 15d6}}{end}10")
    ten_millions = sum(comb(15, dice) * 2 ** (15 - dice) for dice in range(10, 16))
    assert roll.probability(int(f"{sign}10000000")) == Fraction(ten_millions, 3**15)


def test_far_faces_are_folded_if_their_sums_might_not_fit():
    """Here they do fit, since most of them are the same."""
    groups, points = [(9, [1] * 9)], [10**6 + 1, *range(700, -1, -100)]
    wanted = tallied(groups, lambda roll: sum(points[face] for face in roll[:8]))
    plan = keep_methods.Plan(keep.Keep(groups, points, 0, 8))
    assert not plan.needs_a_fold
    with raised_limits(0.008):
        assert plan.needs_a_fold
        assert same(evaluate(f"9d{{{', '.join(map(str, points))}}}kh8").weights(), wanted)


@pytest.mark.parametrize("seed", SEEDS)
def test_keeping_layer_by_layer(seed, monkeypatch):
    """Close runs and lone faces, far over and under each other. Some faces score alike, and some kinds lack some."""
    rng = random.Random(seed)
    points = [0]
    for gap in rng.sample([0, 1, 1, 2, 12, 500, 10**6, 10**400], rng.randint(2, 5)):
        points.append(points[-1] - gap)
    groups = [(rng.randint(1, 4), weights(rng, len(points))) for _ in range(rng.randint(1, 3))]
    dice = sum(count for count, _ in groups)
    kept = rng.randint(1, dice)
    skip = rng.randint(0, dice - kept)
    monkeypatch.setattr(gap_costs, "_A_HAND", 0)
    monkeypatch.setattr(keep_methods, "TRIFLING", 0)
    plan = keep_methods.Plan(keep.Keep(groups, points, skip, kept))
    if len(gaps.layers_of(plan.problem)) > 1 and keep.best_one not in plan.ways:
        plan.ways = {keep_methods._in_layers: plan.ways[keep_methods._in_layers]}
    assert same(plan.sums(), tallied(groups, lambda roll: sum(points[face] for face in roll[skip : skip + kept])))


@pytest.mark.parametrize("seed", SEEDS)
def test_places_with_factors_across_any_gaps(seed, monkeypatch):
    """Every way that could be chosen. Some faces score alike, and some kinds lack some."""
    rng = random.Random(seed)
    if seed % 2:
        monkeypatch.setattr(places, "_UNPACKING", 0)
    groups, _, skip, kept = any_places(rng)
    points = list(accumulate(rng.choices([0, -1, -1, -2, -3, -12, -500], k=len(groups[0][1]) - 1), initial=9))
    problem, factors = keep.Keep(groups, points, skip, kept), rng.choices([-1, 0, 1, 1, 2], k=kept)
    wanted = read_off(problem, lambda dice: sum(map(mul, dice, factors)))
    ways = dict(keep_methods._ways_across(problem, factors))
    assert len(ways) == 2 + 2 * sum(above - point > 2 for above, point in pairwise(points))
    for way in ways:
        *_, total = way(problem)
        assert same(sums.weights_of(total, 0, 1), wanted)


def mean_of_places(dice, skip, kept):
    """The sum passes from one face to the next once for each kept die that is on the higher face or over it."""
    faces = sorted({face for _, die in dice for face in die})
    mean = Fraction(kept * faces[0])
    for lower, face in pairwise(faces):
        reaching = [Fraction(1)]
        for count, die in dice:
            chance = Fraction(sum(own >= face for own in die), len(die))
            for _ in range(count):
                reaching = [a * (1 - chance) + b * chance for a, b in zip([*reaching, 0], [0, *reaching], strict=True)]
        mean += (face - lower) * sum(share * min(max(n - skip, 0), kept) for n, share in enumerate(reaching))
    return mean


@pytest.mark.parametrize(
    ("dice", "skip", "kept"),
    [
        ([(20, [1, 100, 10_000]), (20, range(1, 7))], 2, 36),
        ([(12, [0, 1, 10**6]), (10, range(1, 21)), (6, range(1, 7))], 8, 12),
        ([(5, [1, 100, 10_000]), (24, range(1, 11)), (21, range(1, 13))], 0, 44),
        ([(12, [-(10**5), 1, 2, 3, 10**5]), (12, range(1, 7))], 3, 18),
        ([(30, [*range(1, 21), 10**6])], 0, 15),
        ([(14, [-1000, *range(50, 70), 10_000, 10_001, 10**9])], 0, 12),
        ([(126, [1, 2, 3, 4, 5, 100])], 18, 90),
        ([(41, [-1000, 1, 2, 3, 1000]), (8, [0, 10**9])], 11, 35),
    ],
)
def test_a_few_far_faces_are_little_work(dice, skip, kept):
    pool = " + ".join(f"{count}d{{{', '.join(map(str, die))}}}" for count, die in dice)
    with Budget(150_000):
        roll = evaluate(f"{{{pool}}}dh{skip}kh{kept}")
    assert roll.mean() == mean_of_places(dice, skip, kept)


def test_the_spread_of_dice_with_far_faces_is_little_work():
    dice = [(15, range(1, 9)), (4, [0, 1, 10**6]), (2, [1, 5, 25, 125, 625])]
    with Budget(100_000):
        roll = evaluate("let r = {15d8 + 4d{0, 1, 1000000} + 2d{1, 5, 25, 125, 625}} in highest(r, 7) - lowest(r, 7)")
    assert roll.mean() == mean_of_places(dice, 0, 7) - mean_of_places(dice, 14, 7)


def test_few_sums_of_far_faces_are_little_work():
    with Budget(15_000):
        roll = evaluate("let r = 700d{0, 1000000000} in r + highest(r, 8)")
    assert roll.probability(20 * 10**9) == Fraction(comb(700, 12), 2**700)


def test_the_room_for_places_with_factors_goes_by_the_longest_states():
    """With no gap left out, each of 70 states ends up with a digit of 163 bits for each of up to 720,000 sums."""
    problem = keep.Keep([(70, [1] * 5)], [9999, 9990, 9900, 9000, 0], 0, 70)
    assert gap_costs.across_gaps(problem, [*range(69), 70, 72], {}).memory > 70 * 720_000 * 163 / 8 / 2


def test_sums_too_many_to_list_one_by_one_go_into_a_polynomial():
    roll = evaluate("74d{0, 1001, 2100, 3300, 4999}kh69")
    assert roll.mean() == mean_of_places([(74, [0, 1001, 2100, 3300, 4999])], 0, 69)


def test_a_few_kept_from_many_hands_are_little_work():
    dice = [(12, [1, 100, 10_000]), (12, [2, 200, 20_000])]
    with Budget(30_000):
        roll = evaluate("{12d{1, 100, 10000} + 12d{2, 200, 20000}}dh10dl10")
    assert roll.mean() == mean_of_places(dice, 10, 4)


@pytest.mark.parametrize("pool", ["900000dFACES", "{900000dFACES + d6}dh6dl2"])
def test_more_sums_than_a_float_can_count_are_refused(pool):
    faces = ", ".join(f"10^{power}" for power in range(2, 420, 3))
    with pytest.raises(LimitError):
        evaluate(pool.replace("FACES", f"{{{faces}}}"))


@pytest.mark.parametrize(
    "text",
    [
        "{190d{1, 2, 3, 4, 5, 100} + 145d{1, 2, 4, 8, 16, 32, 64}}kh257",
        "{47d{-1000, 1, 2, 3, 1000} + 52d6}dh14dl12",
        "{130d{1, 5, 25, 125, 625} + 50d10}kl140",
    ],
)
def test_many_kept_from_mixed_dice_with_faces_far_apart_are_charged_for(text):
    """They take over half a second, whichever way."""
    with pytest.raises(LimitError), Budget(800_000):
        evaluate(text)


@pytest.mark.parametrize("seed", range(40))
def test_keeping_dice_with_runs_of_like_faces(seed):
    """Such a die is short once it is multiplied by x - 1."""
    rng = random.Random(seed)
    sides, count = rng.randint(11, 13), rng.randint(3, 4)
    faces, points = [rng.randint(1, 3)] * sides, list(reversed(range(sides)))
    odd = rng.choice([0, sides - 1, rng.randrange(sides)])
    faces[odd] = rng.randint(0, 4)
    if seed % 3 == 0:
        faces[odd], points = faces[odd - 1], [point + 3 * (point > odd) for point in points]
    kept = rng.randint(2, count - 1)
    problem = keep.Keep([(count, faces)], points, 0, kept)
    assert keep.shortest(problem)[0].degree() == 1
    wanted = tallied(problem.groups, lambda roll: sum(points[face] for face in roll[:kept]))
    for way in (keep.best_by_shifts, spans.by_recurrence):
        *_, total = way(problem)
        assert same(sums.weights_of(total, 0, 1), wanted), way.__name__
    *_, total = spans.by_recurrence(problem._replace(skip=1))
    wanted = tallied(problem.groups, lambda roll: sum(points[face] for face in roll[1 : 1 + kept]))
    assert same(sums.weights_of(total, 0, 1), wanted)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_places_of_dice_that_become_alike(seed):
    rng = random.Random(seed)
    groups, points = becoming_alike(rng), [rng.randint(0, 6) for _ in range(5)]
    if seed % 2:
        points.sort(reverse=True)
    dice = sum(count for count, _ in groups)
    kept = rng.randint(1, dice)
    skip = rng.randint(0, dice - kept)
    problem = keep.Keep(groups, points, skip, kept)
    wanted = tallied(groups, lambda roll: sum(points[face] for face in roll[skip : skip + kept]))
    for way in (places.face_by_face, places.from_the_worst):
        *_, total = way(problem)
        assert same(sums.weights_of(total, 0, 1), wanted), way.__name__


@pytest.mark.parametrize("seed", range(30))
def test_a_few_places_of_dice_with_long_weights(seed):
    """The states then have shorter digits than the answer."""
    rng = random.Random(seed)
    groups = [(rng.randint(4, 6), [w << 900 | w for w in weights(rng, 3)]) for _ in range(1 + seed % 2)]
    points, skip, kept = [rng.randint(0, 5) for _ in range(3)], rng.randint(0, 1), rng.randint(1, 2)
    problem = keep.Keep(groups, points, skip, kept)
    assert places.state_bits(problem, bits := keep.digit_bits(groups)) < bits
    wanted = tallied(groups, lambda roll: sum(points[face] for face in roll[skip : skip + kept]))
    for way, asked in ((places.face_by_face, problem), (places.from_the_worst, problem.mirrored())):
        *_, total = way(asked)
        found = sums.weights_of(total, 0, 1)
        if asked is not problem:
            found = {kept * max(points) - short: weight for short, weight in reversed(found.items())}
        assert same(found, wanted), way.__name__


@pytest.mark.parametrize("seed", range(40))
def test_sums_of_sparse_dice(seed):
    rng = random.Random(seed)
    step, count = rng.choice([1, 3]), rng.randint(1, 9)
    faces = [step * face for face in sorted(rng.sample(range(-5, 30), rng.randint(2, 4)))]
    die = {face: rng.randint(1, 5) for face in faces}
    wanted = tallied([(count, list(die.values()))], lambda roll: sum(faces[i] for i in roll))
    assert same(recurrences.power_by_recurrence(die, count, step), wanted)


@pytest.mark.parametrize("seed", range(20))
def test_dropping_a_few_of_many(seed):
    rng = random.Random(seed)
    count = rng.randint(19, 30)
    check_keep(
        [(count, weights(rng, 3))], sorted(rng.choices(range(5), k=3), reverse=True), 0, count - rng.randint(1, 2)
    )


def becoming_alike(rng):
    shared = weights(rng, 5)
    groups = []
    for count in rng.choice([(3, 2), (2, 1, 2), (1, 2, 1, 1)]):
        own = rng.randint(1, 4)
        groups.append((count, weights(rng, own) + shared[own:]))
    return groups


@pytest.mark.parametrize("seed", SEEDS)
def test_fold_of_dice_that_become_alike(seed, monkeypatch):
    if seed % 2:  # so that it pauses in the midst of a face
        monkeypatch.setattr(fold, "_LONG", 0)
    rng = random.Random(seed)
    groups = becoming_alike(rng)
    most = rng.randint(1, 5)
    best = fold.Reader((), lambda seen, face, count: (seen + (face,) * count)[:most], lambda seen: len(seen) == most)
    wanted = tallied(groups, lambda roll: (tuple(roll[:most]),))
    assert methods.fold(Dice(groups), [best]) == wanted
    assert methods.fold(Dice(groups, reaches=[most]), [best]) == wanted


def test_a_fold_does_not_deal_the_dice_that_no_read_reaches():
    with Budget(20_000):
        roll = evaluate("let r = 1000d6 in highest(r, 3) * largest_set(r kh5)")
    assert roll.probability(18 * 5) == 1 - Fraction(sum(comb(1000, n) * 5 ** (1000 - n) for n in range(5)), 6**1000)


@pytest.mark.parametrize("seed", range(30))
def test_fold_of_hands_from_one_deck(seed):
    rng = random.Random(seed)
    numbers = [rng.randint(1, 3) for _ in range(4)]
    sizes, cards = [rng.randint(0, 2), rng.randint(1, 2)], [face for face, n in enumerate(numbers) for _ in range(n)]
    expected = Counter()
    for first in combinations(range(len(cards)), sizes[0]):
        for second in combinations([card for card in range(len(cards)) if card not in first], sizes[1]):
            expected[((tuple(cards[card] for card in first), cards[second[0]]),)] += 1

    def step(seen, face, counts):
        first, best = seen
        return first + (face,) * counts[0], face if best is None and counts[1] else best

    reader = fold.Reader(((), None), step, lambda seen: len(seen[0]) == sizes[0] and seen[1] is not None)
    hands = [(size, numbers) for size in sizes]
    assert methods.fold(Dice(hands, owners=[0, 1], drawn={0: "deck", 1: "deck"}), [reader]) == expected


@pytest.mark.parametrize(("ending", "points"), [("", [4, 3, 2, 1]), ("cs>=3", [1, 1, 0, 0])])
@pytest.mark.parametrize(("high", "low"), [(5, 9), (14, 4)])
def test_middle_of_many_kinds(high, low, ending, points):
    groups = [(6, [0] * (4 - sides) + [1] * sides) for sides in (1, 2, 3, 4)]
    wanted = tallied(groups, lambda roll: sum(points[face] for face in roll[high:-low]))
    found = evaluate(f"{{6d1 + 6d2 + 6d3 + 6d4}}dh{high}dl{low}{ending}")
    assert {total: chance * 24**6 for total, chance in found.probabilities().items()} == wanted


@pytest.mark.parametrize("seed", SEEDS)
def test_largest_set(seed):
    rng = random.Random(seed)
    faces = rng.randint(1, 6)
    group = (rng.randint(1, 9), weights(rng, faces) if seed % 2 else [1] * faces)
    assert same(methods.largest_set([group], 0, group[0]), tallied([group], largest_set))


def largest_set(roll):
    return max(Counter(roll).values())


@pytest.mark.parametrize("seed", SEEDS)
def test_largest_set_among_the_dice_kept_from_nested_kinds(seed):
    rng = random.Random(seed)
    largest = [*weights(rng, rng.randint(1, 4)), rng.randint(1, 2)]
    lacking = rng.sample(range(len(largest)), rng.randint(1, min(3, len(largest))))
    groups = [(rng.randint(1, 9 // len(lacking)), [0] * faces + largest[faces:]) for faces in lacking]
    size = sum(count for count, _ in groups)
    skip = rng.choice([0, rng.randrange(size)])
    kept = rng.choice([size - skip, rng.randint(1, size - skip)])
    *_, found = sets.of_kept(keep.Keep(groups, range(len(largest)), skip, kept))
    assert same(found, tallied(groups, lambda roll: largest_set(roll[skip : skip + kept])))


def test_dice_that_are_not_nested_leave_their_sets_to_a_fold():
    assert methods.largest_set([(3, [1, 1, 1, 0]), (3, [0, 1, 1, 1])], 0, 6) is None
    assert methods.largest_set([(3, [1, 2, 1]), (3, [1, 1, 1])], 0, 6) is None
    # So few dice would be folded anyway. These would not.
    assert methods.largest_set([(10, [0, *[1] * 7]), (10, [1] * 8)], 0, 20) is not None
    assert methods.largest_set([(10, [0, *[1] * 7]), (10, [*[1] * 7, 0])], 0, 20) is None


@pytest.mark.parametrize("seed", SEEDS)
def test_longest_run(seed):
    rng = random.Random(seed)
    faces, kinds = sorted(rng.sample(range(-2, 7), rng.randint(1, 8)), reverse=True), rng.choice([1, 1, 2, 3])
    groups = [
        (rng.randint(1, 7 // kinds), weights(rng, len(faces)) if seed % 2 else [1] * len(faces)) for _ in range(kinds)
    ]
    size = sum(count for count, _ in groups)
    kept = rng.choice([size, rng.randint(1, size)])
    *_, found = runs.longest_run(keep.Keep(groups, faces, 0, kept))
    assert same(found, tallied(groups, lambda roll: longest_run([faces[i] for i in roll[:kept]])))


def any_places(rng):
    """Of nested dice or of any others, from either end."""
    faces, kinds = sorted(rng.sample(range(-3, 6), rng.randint(3, 7)), reverse=rng.random() < 0.7), rng.randint(1, 3)
    nested = [[0] * kind + [1] * (len(faces) - kind) for kind in range(kinds)]
    groups = [(rng.randint(1, 7 // kinds), rng.choice([die, weights(rng, len(faces))])) for die in nested]
    size = sum(count for count, _ in groups)
    skip = rng.choice([0, rng.randrange(size)])
    return keep.Keep(groups, faces, skip, rng.choice([size - skip, rng.randint(1, size - skip)]))


def read_off(problem, rule):
    groups, points, skip, kept = problem
    return tallied(groups, lambda roll: rule([points[face] for face in roll[skip : skip + kept]]))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_longest_run_in_any_places(seed):
    problem = any_places(random.Random(seed))
    *_, found = showing.longest_run(problem)
    assert same(found, read_off(problem, longest_run))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("enough", [1, 2, 3])
def test_the_points_of_sets_in_any_places(seed, enough):
    rng = random.Random(seed)
    problem = any_places(rng)
    enough = min(enough, problem.keep)
    far = frozenset(rng.sample(problem.points, rng.randint(0, 2)))
    *_, found = showing.points_of_sets(problem, enough, showing.packing(problem, enough, far))
    assert same(found, read_off(problem, lambda dice: sum(face for face, n in Counter(dice).items() if n >= enough)))


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("unique({})", lambda dice: sum(set(dice))),
        ("size(unique({}))", lambda dice: len(set(dice))),
        ("unique({})cs>=3f<0", lambda dice: sum((face >= 3) - (face < 0) for face in set(dice))),
        ("sets({}, 2)", lambda dice: sum(n >= 2 for n in Counter(dice).values())),
        ("sets({}, 7)", lambda dice: sum(n >= 7 for n in Counter(dice).values())),
        ("sets({}, 10^400)", lambda dice: 0),
        ("longest_run({})", longest_run),
        ("only({}, >= 3)", lambda dice: sum(face for face in dice if face >= 3)),
        ("only({}, < 4)", lambda dice: sum(face for face in dice if face < 4)),
        ("only({}, 5)", lambda dice: 0),
        ("size(only({}, {{1, 3}}))", lambda dice: dice.count(1) + dice.count(3)),
        ("only({}, != 3)cs>=2f1", lambda dice: sum((face >= 2) - (face == 1) for face in dice if face != 3)),
    ],
)
@pytest.mark.parametrize(("cuts", "skip", "kept"), [("", 0, 7), ("kh4", 0, 4), ("kl5", 2, 5), ("dh1dl2", 1, 4)])
@pytest.mark.parametrize("may_fold", [True, False])
def test_what_is_read_face_by_face_from_unlike_dice(text, rule, cuts, skip, kept, may_fold, monkeypatch):
    if not may_fold:  # as it would not with more dice than can be listed
        monkeypatch.setattr(methods, "_FEW_PLACES", 0)
        monkeypatch.setattr(methods, "_TERMS_A_DIE", 0)
        monkeypatch.setattr(methods, "_folding_steps", lambda problem: inf)
    problem = keep.Keep([(4, [1, 0, 2, 0, 1, 1]), (3, [0, 1, 1, 1, 1, 0])], [9000, 4, 3, 2, 1, -50], skip, kept)
    found = evaluate(text.format("{4d{9000, 3, 3, 1, -50} + 3d4}" + cuts))
    assert found == Distribution(read_off(problem, rule))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_kept_dice_that_pass_a_test(seed):
    rng = random.Random(seed)
    groups, _, skip, kept = any_places(rng)
    faces = sorted(rng.sample([-70, -2, -1, 1, 2, 3, 4, 5, 6, 100, 10**6], len(groups[0][1])), reverse=True)
    passing, size = rng.sample(faces, rng.randint(1, len(faces))), sum(count for count, _ in groups)
    dice = [
        pool(count, Distribution({face: w for face, w in zip(faces, own, strict=True) if w})) for count, own in groups
    ]
    found = sum(dice[1:], dice[0]).drop_highest(skip).drop_lowest(size - skip - kept).only(set(passing)).total()
    wanted = read_off(keep.Keep(groups, faces, skip, kept), lambda roll: sum(face for face in roll if face in passing))
    assert found == Distribution(wanted)


def test_a_function_is_not_tried_on_a_face_that_cannot_be_kept():
    found = (pool(3, 2) + pool(1, [0])).keep_highest(2).only(lambda face: 2 % face == 0).total()
    assert found.weights() == {2: 1, 3: 3, 4: 4}


def test_large_sets_on_two_faces_are_little_work():
    with Budget(100_000):
        both = evaluate("sets(3000d{1:2, 2}, 1400)").probability(2)
    assert both == Fraction(sum(comb(3000, ones) * 2**ones for ones in range(1400, 1601)), 3**3000)


def test_the_kept_dice_that_pass_a_test_take_no_fold():
    with Budget(100_000):
        assert evaluate("only({35d10 + 29d20}kh40, >= 3)").at_most(0) == Fraction(2, 10) ** 35 * Fraction(2, 20) ** 29


@pytest.mark.parametrize("read", [largest_set, longest_run])
@pytest.mark.parametrize(
    ("cuts", "places"), [("", slice(9)), ("kh5", slice(5)), ("kl6", slice(3, 9)), ("dh1dl2", slice(1, 7))]
)
def test_sets_and_runs_of_mixed_dice_from_either_end(read, cuts, places):
    groups = [(4, [0, 0, 1, 1, 1]), (5, [1, 1, 1, 1, 1])]
    found = evaluate(f"{read.__name__}({{4d3 + 5d5}}{cuts})")
    assert found == Distribution(tallied(groups, lambda roll: read(roll[places])))


@pytest.mark.parametrize(
    "text",
    [
        "largest_set(60d10kh40)",
        "longest_run(60d20kl40)",
        "longest_run({30d12 + 30d20})",
        "longest_run(90d10dh1dl11)",
        "size(unique(109d10kh75))",
        "unique({5d100 + 13d6 + 15d{1, 2}})",
    ],
)
def test_sets_and_runs_of_kept_or_mixed_dice_take_no_fold(text):
    with Budget(30_000):
        assert evaluate(text).at_least(1) == 1


@pytest.mark.parametrize("seed", SEEDS)
def test_kept_dice_by_their_ends(seed):
    """Each case stands for the sorted rolls of its free dice, which share its weight."""
    rng = random.Random(seed)
    count, die = rng.randint(2, 7), [rng.choice([1, 1, 2, 6]) for _ in range(rng.randint(1, 5))]
    skip = rng.choice([0, rng.randrange(count)])
    kept = rng.choice([count - skip, rng.randint(1, count - skip)])
    found = Counter()
    for (top, on_top, bottom, on_bottom), ways in methods.kept_dice(count, die, skip, kept):
        between = [weight if top < face < bottom else 0 for face, weight in enumerate(die)]
        free = kept - on_top - on_bottom
        for faces, weight in rolls([(free, between)]):
            found[(*[top] * on_top, *faces, *[bottom] * on_bottom)] += Fraction(ways * weight, sum(between) ** free)
    assert found == tallied([(count, die)], lambda roll: tuple(roll[skip : skip + kept]))


@pytest.mark.parametrize("count", [2, 3, 7, 13])
def test_capped_counts(count):
    wanted = tallied([(count, [1] * 4)], lambda roll: tuple(min(roll.count(face), 2) for face in range(4)))
    assert methods.capped_counts(count, 4, 2) == wanted


@pytest.mark.parametrize(("count", "sides"), [(0, 3), (1, 1), (4, 1), (7, 2), (7, 3), (6, 5), (3, 9)])
def test_the_number_of_sets(count, sides):
    for size in range(1, count + 3):
        wanted = tallied([(count, [1] * sides)], lambda roll: sum(n >= size for n in Counter(roll).values()))  # noqa: B023
        assert sets.number_of_sets(count, sides, size) == wanted


def test_birthdays_are_little_work():
    """Three share a birthday more often than not from 88 people (Diaconis and Mosteller, 1989), and two from 23."""
    with Budget(200_000):
        assert evaluate("size(unique(23d365))").probability(23) == Fraction(perm(365, 23), 365**23)
        assert evaluate("sets(87d365, 3)").at_least(1) < Fraction(1, 2) < evaluate("sets(88d365, 3)").at_least(1)


@pytest.mark.parametrize("seed", SEEDS)
def test_counts_of_kept_dice_with_faces_in_a_row_that_score_alike(seed):
    rng = random.Random(seed)
    groups = []
    for _ in range(rng.randint(1, 3)):
        sides = rng.randint(2, 7)
        groups.append((rng.randint(1, 2), rng.choice([[0] * (7 - sides) + [1] * sides, weights(rng, 7)])))
    groups[0] = groups[0][0] + 1, groups[0][1]
    size, success = sum(count for count, _ in groups), rng.randint(3, 7)
    high = rng.randrange(size)
    low = rng.randrange(size - high)
    dice = [f"{count}d{{{','.join(f'{7 - i}:{w}' for i, w in enumerate(own) if w)}}}" for count, own in groups]
    test, passes = rng.choice([(f">={success}", range(success, 8)), (f"={success}", [success])])

    def net_successes(faces):
        return sum((7 - face in passes) - (7 - face <= 2) for face in faces[high : size - low])

    found = evaluate(f"{{{'+'.join(dice)}}}dh{high}dl{low}cs{test}f<=2")
    assert found == Distribution(tallied(groups, net_successes))


def test_a_fold_deals_no_face_once_every_roll_has_ended(monkeypatch):
    dealt, deal = [], fold.Folding.deal
    monkeypatch.setattr(fold.Folding, "deal", lambda folding, face: dealt.append(face) or deal(folding, face))
    on_the_best = fold.Reader(None, lambda state, face, count: count, done=lambda state: True)
    assert methods.fold(Dice([(2, [1] * 10)]), [on_the_best]) == {(0,): 81, (1,): 18, (2,): 1}
    assert dealt == [0]
