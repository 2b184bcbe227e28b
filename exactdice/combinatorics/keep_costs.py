"""What each way to add up the kept dice of a finite pool takes. As in `costs`, it is measured."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, compress, groupby
from math import comb, log2, prod
from operator import sub
from typing import NamedTuple

from exactdice.combinatorics import dealing, ends, mixed, places, sparse
from exactdice.combinatorics.costs import KEEP, VAST, flint_steps, pool_bits, product_steps, table_bytes, tallying_steps
from exactdice.combinatorics.keep import Keep, shortest
from exactdice.combinatorics.sums import sharings
from exactdice.limits import Cost

_LONG_ROW = 1000  # coefficients, from which FLINT makes a Taylor shift by products


def _keeping(problem: Keep, bits: int, steps: float, longest: int = 0) -> Cost:
    """The total and the term being added to it are held, or some longer polynomial."""
    return Cost(KEEP, steps, max(table_bytes(problem.sums, 2 * bits), table_bytes(longest, bits)), bits)


def best_one(problem: Keep, bits: int) -> Cost:
    """One power for each face of each group."""
    faces = len(problem.points)
    return Cost(KEEP, faces * len(problem.groups) * product_steps(bits), table_bytes(faces, 2 * bits), bits)


def _area(problem: Keep) -> int:
    """The coefficients of all the faces' terms: each is as long as the sums of better dice."""
    points = problem.points
    return problem.keep * (len(points) * points[0] - sum(points)) + len(points)


def _counting_ways(problem: Keep, bits: int) -> float:
    """For each face, a count for each number of better dice."""
    return len(problem.points) * (5 + problem.keep * product_steps(bits // 2))


def best_of_alike(problem: Keep, bits: int) -> Cost:
    """For each face a composition, which FLINT does in halves."""
    composing = _area(problem) * (bits + 50) * log2(problem.keep) / 1500
    return _keeping(problem, bits, _counting_ways(problem, bits) + composing + problem.sums * (0.25 + bits / 2000))


def best_by_shifts(problem: Keep, bits: int) -> Cost:
    """For each face, kept place and term, a few passes over the sum so far. Powers of x - 1 add a short product."""
    (bottom, terms), keep, faces = shortest(problem), problem.keep, len(problem.points)
    steps = 2 * _counting_ways(problem, bits) + _area(problem) / keep / 4 + problem.sums * (0.25 + bits / 4000)
    if bottom.degree():
        steps += faces * keep * keep * bits * product_steps(bits) / 30_000
    else:
        terms = (terms + 1) // 2  # on average, half of the faces are better
    return _keeping(problem, bits, steps + keep * terms * (faces / 3 + _area(problem) * bits / 75_000))


def by_recurrence(problem: Keep, bits: int) -> Cost:
    """For each coefficient of each span: its share of a power, and in each recurrence a large product and a small one
    for each term. With both ends lost there are three, which keep a polynomial for each face at each end.
    """
    (bottom, terms), spans = shortest(problem), _spans(problem)
    each = 0.4 + terms * (1 + bottom.degree()) / 10 + product_steps(bits) / 2
    solving, held = problem.keep * spans.width * each + 30 * spans.many, 0
    if problem.skip:
        solving, held = 3 * solving, 2 * len(problem.points) * problem.sums
    powers = problem.keep * spans.shapes_width * _power_steps(problem, bits)
    counting = 2 * _counting_ways(problem, bits) + len(problem.points) * problem.skip * product_steps(bits // 2)
    steps = counting + powers + solving + spans.many * problem.sums / 4
    return _keeping(problem, bits, steps, held)


class _Spans(NamedTuple):
    """How many there are and their total width; then the same of those that differ in more than their place."""

    many: int
    width: int
    shapes: int
    shapes_width: int


def _spans(problem: Keep) -> _Spans:
    weights, scores = problem.groups[0][1], sorted(set(problem.points))
    from_best = len(scores), len(scores) * scores[-1] - sum(scores)
    if not problem.skip:
        return _Spans(*from_best, *from_best)
    width = sum(score * (2 * place - len(scores) + 1) for place, score in enumerate(scores))
    many = len(scores) * (len(scores) + 1) // 2
    # Within a run of r equally likely faces, r - w spans have the width w, and all but one of them are repeats.
    runs = [len(list(run)) for _, run in groupby((weights[i], point + i) for i, point in enumerate(problem.points))]
    return _Spans(many, width, many - sum(comb(run, 2) for run in runs), width - sum(comb(run, 3) for run in runs))


def _power_steps(problem: Keep, bits: int) -> float:
    """For each coefficient of a power, FLINT takes a small product for each term of a short die, or else squares.

    A term that is 0 takes a quarter as long, and a recurrence about ten times as long for each end of a run.
    """
    terms = len(problem.points) + max(problem.points[0] - len(problem.points), 0) / 4
    return (bits + 50) * min(terms, problem.keep, 60, 10 * shortest(problem)[1]) / 14_000


def best_of_plain(problem: Keep, bits: int) -> Cost:
    """For each face, round j adds j + 1 products with a small factor: keep^2 / 2 of them, at 0.3 of a step or more."""
    product = 0.3 * product_steps(bits // 2) + bits / 6700
    each = 0.3 * (1 + min(2, problem.keep / len(problem.points))) + problem.keep * product / 2
    return _keeping(problem, bits, len(problem.points) * problem.keep * each)


def all_but_ends(problem: Keep, bits: int) -> Cost:
    """For each middle, a short product for each die outside it. For each shape of middle, a long power and product."""
    count, rounds = problem.groups[0][0], ends.most_outside(problem) + 1
    middles, spans, shapes, shape_spans = _spans(problem)
    if shapes < middles:
        shape_spans = 3 * shape_spans // 2  # as long a power, and a longer product
    short = rounds * (15 * middles + rounds * (spans + middles) * (0.3 + rounds * (1 + bits / count) / 3000))
    each = (bits + 50) * log2(1 + count - problem.keep) / 2200 + _power_steps(problem, bits)
    long = count * shape_spans * each + shapes * problem.sums / 10
    steps = short + long + middles * (20 + problem.sums / 50)
    return _keeping(problem, bits, steps, (count + problem.skip) * problem.points[0] + 1)


def mixed_but_ends(problem: Keep, bits: int) -> Cost:
    """As all_but_ends, with a short product for each way to share the dice outside among the kinds.

    One middle of about the average width stands for all those whose ends the nearest dropped dice can show. An end face
    may lie far out, so it counts besides, by the share of middles that have it.
    """
    groups, points, skip, keep = problem
    faces, kinds, most, size = len(points), len(groups), ends.most_outside(problem), skip + keep + problem.dropped
    tops = mixed.last_faces(groups, faces, skip)
    bottoms = mixed.last_faces(problem.mirrored().groups, faces, problem.dropped)
    either = max(tops + bottoms - faces, 0)
    middles = tops * bottoms - comb(either, 2)
    middle = slice(tops * (tops - 1) // (2 * tops + either), faces - bottoms * (bottoms - 1) // (2 * bottoms + either))
    short_terms = long_terms = 1
    for count, weights in groups:
        own = list(compress(points, weights))
        shown = list(compress(points[middle], weights[middle])) or own[-1:]
        over, under = own[0] - shown[0], shown[-1] - own[-1]
        span = shown[0] - shown[-1] + 2 * over // (tops + 1) + 2 * under // (bottoms + 1)
        short_terms += min(count, most) * span // kinds
        long_terms += count * span
    short_product = flint_steps(short_terms, bits * min(most * kinds, size) // size)
    short = 4 * comb(most + kinds + 1, kinds) + comb(most + kinds, kinds) * short_product / 7
    long = (kinds + 1) * flint_steps(long_terms, bits) / 7 + problem.sums / 10
    return _keeping(problem, bits, 3 * faces**2 * kinds + middles * (short + long), (size + skip) * points[0] + 1)


def sum_by_sum(problem: Keep, bits: int) -> Cost:
    """Each way to share the kept places among the faces is made once. Skipped places add no sums."""
    faces, end = len(problem.points), problem.skip + problem.keep
    sums = min(sharings(problem.keep, faces), VAST)
    size = bits + max(map(abs, problem.points)).bit_length()
    steps = faces * (5 + end * product_steps(bits)) + max(faces - 2, 0) * end * end / 2 * (0.4 + size / 2000)
    each, held = tallying_steps(bits, size), table_bytes(2 * sums, size)
    if sparse.is_crowded(problem):
        return Cost(KEEP, steps + sums * each + min(problem.sums, VAST) / 20, held, bits)
    return Cost(KEEP, steps + sums * (each + 0.4), held, bits)


def best_of_mixed(problem: Keep, bits: int) -> Cost:
    """For each face and kept place, one product for each group, of a long polynomial with a short one."""
    products = mixed.last_faces(problem.groups, len(problem.points), problem.keep) * len(problem.groups) * problem.keep
    return _keeping(problem, bits, products * (flint_steps(problem.sums, bits) / 20 + 10))


def all_but_worst(problem: Keep, bits: int) -> Cost:
    """For each face that the best die dropped can show, as best_of_mixed for the dice dropped, but with a division by
    every kind's faces. Then a long power and product for each kind. The mean of those faces stands for them all.
    """
    groups, points, _, keep = problem
    dropped, kinds = problem.dropped, len(groups)
    size = keep + dropped
    faces = mixed.last_faces(problem.mirrored().groups, len(points), dropped)
    mean = -(-sum(points[-faces:]) // faces)  # rounded up
    few_dice, divisor_terms, short_terms, long_terms = 0, 0, 1, 1
    for count, weights in groups:
        span = max(max(compress(points, weights)) - mean, 0)
        few_dice += min(count, dropped)
        divisor_terms += span
        short_terms += min(count, dropped) * span
        long_terms += count * span
    short_product = flint_steps(short_terms, bits * few_dice // size)
    multiplying = (dropped + kinds - 1) * (kinds + 1) * (3 + short_product / 13)
    dividing = (dropped - 1) * short_product * (divisor_terms + 3 * dropped) / 300
    raising = kinds * flint_steps(long_terms, bits) / 3.5 + problem.sums / 8
    steps = 3 * len(points) * kinds + faces * (multiplying + dividing + raising)
    return _keeping(problem, bits, steps, 3 * problem.sums)


def one_cut(lots: mixed.Lots, points: Sequence[int], cut: int, keeps: bool) -> Cost:
    """As best_of_mixed and all_but_worst, but the size of the pool is left to chance."""
    faces, cut = mixed.last_faces(lots, len(points), cut), min(cut, VAST)
    span = min(max(points) - min(points), VAST)
    if keeps:
        reached = points[:faces]
        steps, _, bits = _at_one_face(lots, max(reached) - min(reached), cut, keeps)
        sums = span * cut + 1
    else:
        steps, dice, bits = _at_one_face(lots, span, cut, keeps)
        sums = span * (dice + cut) + 1
    return Cost(KEEP, faces * steps + sums * (0.25 + bits / 2000), table_bytes(sums, 4 * bits), bits)


class _Work(NamedTuple):
    """The steps that some lots take at one face, the most dice that they can have, and the bits in their weights."""

    steps: float
    dice: int
    bits: int


def _at_one_face(lots: mixed.Lots, span: int, cut: int, keeps: bool) -> _Work:
    """Each number of dice beyond takes a product for each degree of Q, with short weights. One long product follows."""
    steps, dice, bits, degree, few_dice, few_bits = 10.0, 0, 0, 0, 0, 0
    for count, lot in lots:
        each = _of_lot(lot, span, cut, keeps)
        steps += each.steps
        degree += min(each.dice, cut - 1)
        if count < 0:  # endless extra dice, for which each face that they show brings a denominator of its own
            dice, bits, count = VAST, bits + (cut - count) * each.bits * (sum(map(bool, lot)) - 1), cut
        else:
            dice, bits = dice + count * each.dice, bits + count * each.bits
        few_dice += min(count, cut) * each.dice
        few_bits += min(count, cut) * each.bits
    terms = min(cut, dice + 1)
    if keeps:
        short, long = flint_steps(terms * span, few_bits) / 120, flint_steps(terms * span, bits) / 35
    else:
        short, long = flint_steps(few_dice * span, few_bits) / 18, flint_steps(dice * span, bits) / 5.5
    return _Work(steps + terms * (2 + min(degree, terms / 2)) * (2 + short) + long, min(dice, VAST), min(bits, VAST))


def _of_lot(lot: Sequence[int] | mixed.Choice, span: int, cut: int, keeps: bool) -> _Work:
    if not isinstance(lot, mixed.Choice):
        return _Work(4, 1, sum(map(abs, lot)).bit_length())
    cases = [_at_one_face(case, span, cut, keeps) for _, case in lot.cases]
    bits = max(weight.bit_length() + case.bits for (weight, _), case in zip(lot.cases, cases, strict=True))
    return _Work(sum(case.steps for case in cases), max(case.dice for case in cases), bits)


def best_of_gapped(problem: Keep, bits: int) -> Cost:
    """As best_of_mixed, but a product is as long as it has sums. A few faces stand for all, each half way through."""
    groups, points, _, keep = problem
    faces, kinds = mixed.last_faces(groups, len(points), keep), len(groups)
    sure, stride, terms = mixed.sure_to_reach(groups, len(points)), faces // 3 + 1, 0
    for face in range(faces - 1, 0, -stride):
        open_places = keep - sure[face - 1]
        half_way = min(sparse.most_sums(points[:face], open_places // 2), VAST)
        terms += min(stride, face) * open_places * half_way
    points, short = points[:faces], pool_bits([(min(count, keep), weights) for count, weights in groups])
    sums, size = min(sparse.most_sums(points, keep), VAST), bits + (max(points) - min(points)).bit_length()
    each = (short + 300) / 3000 + kinds * (short / 800) ** 2
    steps = 4 * faces * (kinds + 1) * (keep + kinds) + terms * each + sums * (0.1 + size / 10_000)
    return Cost(KEEP, steps, table_bytes((2 + min(kinds, keep)) * sums, size), bits)


class LikeFaces(NamedTuple):
    """Faces in a row, from `start` to before `stop`, at which `places` has as many states, by the dice left.

    Those differ in so many `kinds` of dice. `dealt` has the length of a row for each kind that has these faces.
    """

    start: int
    stop: int
    states: int
    kinds: int
    dealt: list[int]


def like_faces(problem: Keep) -> Iterator[LikeFaces]:
    groups, points, skip, keep = problem
    start, end, counts = 0, skip + keep, tuple(count for count, _ in groups)
    shown = zip(*[map(bool, weights) for _, weights in groups], strict=True)
    own_faces = [list(compress(range(len(points)), weights)) or [0] for _, weights in groups]
    for (homes, has), run in groupby(zip(dealing.homes_by_face(groups), shown, strict=True)):
        counts, rows, dealt = dealing.gone_home(counts, homes), [], []
        for count, own, has_face in zip(counts, own_faces, has, strict=True):
            if count and (has_face or own[0] < start < own[-1]):
                rows.append(min(count + 1, end))
                if has_face:
                    dealt.append(rows[-1])
        stop, states = start + len(list(run)), min(prod(rows), comb(end - 1 + len(rows), len(rows)), VAST)
        yield LikeFaces(start, stop, states, len(rows), dealt)
        start = stop


def face_by_face(problem: Keep, bits: int) -> Cost:
    """A state for each way to have placed so many of each kind of die. Those among the kept places are long numbers.

    For each group that has the face, a state takes a few passes, and an addition for half of the others in its row.
    A face that scores more than the one before lengthens every state in full. FLINT shifts a long row of those in
    twice the room.
    """
    groups, points, skip, keep = problem
    end, sums, short = skip + keep, problem.sums, places.state_bits(problem, bits)
    adding, filling = sums * bits / 50_000, bits * min(short, 40 * short**0.5) / 5_000_000 + (short < bits)
    is_in_order, scratch = problem.is_in_order, 1
    if not is_in_order and min(end, max(count for count, _ in groups)) >= _LONG_ROW:
        scratch = 2
    steps, memory = sums / 4, 0.0
    widths = list(map(sub, accumulate(points, max), accumulate(points, min)))  # of the faces so far
    for start, stop, states, kinds, dealt in like_faces(problem):
        faces = stop - start
        longest, length = keep * widths[stop - 1] + 1, keep * sum(widths[start:stop]) / faces + 1
        long = states * min(1, keep * kinds / end) * short  # bits for each sum
        if not is_in_order:
            long = 2 * states * short
        steps += faces * (len(groups) + adding)
        memory = max(memory, table_bytes(states, short) + scratch * long * longest / 16)
        for row in dealt:
            each = states * (2 + row * (short + 500) / 63_000 + (14 + product_steps(bits) + length * filling) / row)
            steps += faces * (each + long * length * (1 + min(row, keep) / 200) / 6000)
    return Cost(KEEP, steps, max(memory, table_bytes(sums, 2 * bits)), bits)
