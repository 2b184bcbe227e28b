"""What each algorithm takes, in steps of about a microsecond and in bytes. The constants are measured."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress, groupby, islice, pairwise, starmap
from math import comb, gcd, log2, prod, sqrt
from operator import mul
from typing import NamedTuple

from exactdice.combinatorics import dealing, ends, mixed, places, sparse
from exactdice.combinatorics.keep import Group, Keep, shortest
from exactdice.combinatorics.sums import sharings
from exactdice.limits import Cost

SUM = "this sum"
KEEP = "keeping these dice"
READ = "reading this pool"
LISTING = "listing every sorted roll of this pool"
CHAIN = "solving for the states of this rule"
REACHING = "reaching this total"
ENDLESS = "following these exploding dice with no cap (such as d6!cap5)"

VAST = 10**18  # past any limit, and small enough for arithmetic with floats
_LONG_ROW = 1000  # coefficients, from which FLINT makes a Taylor shift by products


def table_bytes(outcomes: int, bits: int = 0) -> int:
    """A dict's entry and its two integers take about 100 bytes besides the digits."""
    return outcomes * (bits // 8 + 100)


def product_steps(bits: int) -> int:
    """To multiply two integers of this size and add the result to a table: Karatsuba's power, near enough."""
    words = bits >> 10
    return 1 + words * max(1, 1 << (words.bit_length() // 2)) // 2


def fraction_steps(bits: int) -> float:
    """To reduce a fraction of this size, which Python does in quadratic time."""
    return 2 + (bits / 1000) ** 2


def weight_bits(total: int, count: int = 1) -> int:
    """The size of total^count, which bounds every weight of `count` such dice."""
    return int(count * log2(total)) + 1


def pool_bits(groups: Sequence[Group]) -> int:
    return sum([weight_bits(sum(weights) or 1, count) for count, weights in groups])


def flint_steps(length: int, bits: int) -> float:
    """FLINT multiplies polynomials in time nearly linear in the size of the product, at about 150 bits a step."""
    return min(length, VAST) * (bits + 50) / 150


def gcd_steps(bits: int) -> float:
    """In FLINT."""
    return bits / 600 * sqrt(bits / 600)


def polynomial(length: int, bits: int, what: str = ENDLESS, products: float = 1) -> Cost:
    """A polynomial of this size, made by that many products."""
    return Cost(what, products * flint_steps(length, bits), table_bytes(length, bits))


def room(length: int, bits: int = 0, what: str = ENDLESS) -> Cost:
    return Cost(what, memory=table_bytes(length, bits))


# Sums. `length` counts the outcomes from the lowest to the highest, possible or not.


def sum_by_pairs(pairs: int, bits: int) -> Cost:
    return Cost(SUM, min(pairs, VAST) * product_steps(bits), bits=bits)


def sum_by_product(length: int, bits: int, both_long: bool) -> Cost:
    """Two long polynomials multiply by FFT, whose scratch space is several times the result."""
    size = 3 * bits if both_long else bits
    return Cost(SUM, flint_steps(length, size), table_bytes(length, size), bits)


def sum_by_running_sums(length: int, bits: int, times: int, terms: int, factor_bits: int) -> Cost:
    """A pass for each running sum and each term, and another for a term's factor unless that is 1."""
    passes = times + terms * (1 + (factor_bits > 1) + factor_bits // 30)
    return Cost(SUM, min(length, VAST) * (0.3 + passes * (0.04 + bits / 25_000)), table_bytes(length, bits), bits)


def repeat_plain(length: int, bits: int) -> Cost:
    """Three small products a coefficient. Each weight is stored once for two outcomes."""
    return Cost(SUM, length * (1 + bits / 4000), table_bytes(length, bits // 2), bits)


def repeat_by_power(span: int, faces: int, count: int, bits: int) -> Cost:
    """FLINT raises a short die by a recurrence, with a small product for each face, and a long one by squaring."""
    length = span * count + 1
    by_squaring = sum_by_product(length, bits, both_long=span > 2 * count > 2)
    if span * (bits // count // 64 + 1) > 1.5 * count + 150:
        return by_squaring
    by_recurrence = min(length, VAST) * (0.7 + span / 120 + (faces + 2) * bits / 9000)
    return by_squaring._replace(steps=min(by_squaring.steps, by_recurrence))


def repeat_at_random(numbers: int, length: int, bits: int) -> Cost:
    """For so many numbers of dice. Each half is a quarter of the size, so the last product is most of the work."""
    product = sum_by_product(length, bits, both_long=length > 200)
    return product._replace(steps=3 * numbers + product.steps)


def repeat_for_each(numbers: int, outcomes: int, bits: int) -> Cost:
    """At the least: each number of dice has its own sum, and they are all brought to one denominator."""
    return Cost(SUM, 20 * numbers + outcomes * product_steps(bits))


def repeat_by_recurrence(faces: int, length: int, bits: int) -> Cost:
    """For each sum, possible or not, a small product for each face."""
    return Cost(SUM, min(length, VAST) * faces * (0.15 + bits / 6000), table_bytes(length, bits), bits)


def repeat_by_pairs(faces: int, count: int, bits: int) -> Cost:
    """k dice have at most C(k + faces - 1, k) sums, each paired with every face. Add that up over k < count."""
    return sum_by_pairs(count * sharings(count, faces), bits)


# Keeps.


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
    steps = 2 * _counting_ways(problem, bits) + powers + solving + spans.many * problem.sums / 4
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

    A recurrence takes as long as about ten of those for each end of a run.
    """
    return (bits + 50) * min(len(problem.points), problem.keep, 60, 10 * shortest(problem)[1]) / 14_000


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


def sum_by_sum(problem: Keep, bits: int) -> Cost:
    """Each way to share the kept places among the faces is made once. Skipped places add no sums."""
    faces, end = len(problem.points), problem.skip + problem.keep
    sums = min(sharings(problem.keep, faces), VAST)
    size = bits + max(map(abs, problem.points)).bit_length()
    steps = faces * (5 + end * product_steps(bits)) + max(faces - 2, 0) * end * end / 2 * (0.4 + size / 2000)
    each, held = 0.2 + size / 4000 + (product_steps(bits) - 1) / 2, table_bytes(2 * sums, size)
    if sparse.is_crowded(problem):
        return Cost(KEEP, steps + sums * each + problem.sums / 20, held, bits)
    return Cost(KEEP, steps + sums * (each + 0.4), held, bits)


def best_of_mixed(problem: Keep, bits: int) -> Cost:
    """For each face and kept place, one product for each group, of a long polynomial with a short one."""
    products = mixed.last_faces(problem) * len(problem.groups) * problem.keep
    return _keeping(problem, bits, products * (flint_steps(problem.sums, bits) / 20 + 10))


def all_but_worst(problem: Keep, bits: int) -> Cost:
    """For each face that the best die dropped can show, as best_of_mixed for the dice dropped, but with a division by
    every kind's faces. Then a long power and product for each kind. The middle one of those faces stands for them all.
    """
    groups, points, _, keep = problem
    size, kinds = sum(count for count, _ in groups), len(groups)
    dropped = size - keep
    faces = mixed.last_faces(problem.mirrored()._replace(keep=dropped))
    spans = [(count, max(max(compress(points, weights)) - points[-faces // 2], 0)) for count, weights in groups]
    few = [(min(count, dropped), span) for count, span in spans]
    short = flint_steps(sum(starmap(mul, few)) + 1, bits * sum(count for count, _ in few) // size)
    dividing = (dropped - 1) * short * (sum(span for _, span in spans) + 3 * dropped) / 300
    long = kinds * flint_steps(sum(starmap(mul, spans)) + 1, bits) / 3.5 + problem.sums / 8
    each = (dropped + kinds - 1) * (kinds + 1) * (3 + short / 13) + dividing + long
    return _keeping(problem, bits, 3 * len(points) * kinds + faces * each, 3 * problem.sums)


def best_of_gapped(problem: Keep, bits: int) -> Cost:
    """As best_of_mixed, but a product takes each sum so far with each way for one die from each of some groups."""
    groups, points, keep = problem.groups, problem.points[: mixed.last_faces(problem)], problem.keep
    sums, size = min(sparse.most_sums(points, keep), VAST), bits + (max(points) - min(points)).bit_length()
    ways = min(prod(1 + sum(map(bool, weights)) for _, weights in groups), sparse.most_sums(points, len(groups)), sums)
    pairs = len(points) * sums * ways * keep / (keep + 3 * len(points)) / 4
    steps = len(points) * (len(groups) + 1) * (keep + len(groups)) * 3 + sums + pairs * (size + 300) / 20_000
    return Cost(KEEP, steps, table_bytes((2 + min(len(groups), keep)) * sums, size), bits)


def face_by_face(problem: Keep, bits: int, spread: int = 0) -> Cost:
    """A state for each way to have placed so many of each kind of die. Those among the kept places are long numbers.

    For each group that has the face, a state takes a few passes, and an addition for half of the others in its row.
    `spread` is how far a point moves the sum at most, if places do not all count once. A face that scores more than
    the one before lengthens every state in full. FLINT shifts a long row of those in twice the room.
    """
    groups, points, skip, keep = problem
    end, counts = skip + keep, tuple(count for count, _ in groups)
    spread = spread or keep
    sums, short = spread * max(points) + 1, places.state_bits(problem, bits)
    adding, filling = sums * bits / 50_000, bits * min(short, 40 * short**0.5) / 5_000_000 + (short < bits)
    is_in_order, scratch = problem.is_in_order, 1
    if not is_in_order and min(end, max(counts)) >= _LONG_ROW:
        scratch = 2
    steps, memory, start, longest = sums / 4, 0.0, 0, 1
    shown = zip(*[map(bool, weights) for _, weights in groups], strict=True)
    for (homes, has), run in groupby(zip(dealing.homes_by_face(groups), shown, strict=True)):
        stop = start + (faces := len(list(run)))  # these faces all have the same states
        counts, rows, dealt = dealing.gone_home(counts, homes), [], []
        for count, (_, weights), has_face in zip(counts, groups, has, strict=True):
            if count and (has_face or (any(weights[:start]) and any(weights[stop:]))):
                rows.append(min(count + 1, end))
                if has_face:
                    dealt.append(rows[-1])
        before, start = longest, stop
        longest = spread * (max(points[:stop]) - min(points[:stop])) + 1
        states, length = min(prod(rows), comb(end - 1 + len(rows), len(rows)), VAST), (before + longest) / 2
        long = states * min(1, keep * len(rows) / end) * short  # bits for each sum
        if not is_in_order:
            long = 2 * states * short
        steps += faces * (len(groups) + adding)
        memory = max(memory, table_bytes(states, short) + scratch * long * longest / 16)
        for row in dealt:
            each = states * (2 + row * (short + 500) / 63_000 + (14 + product_steps(bits) + length * filling) / row)
            steps += faces * (each + long * length * (1 + min(row, keep) / 200) / 6000)
    return Cost(KEEP, steps, max(memory, table_bytes(sums, 2 * bits)), bits)


def weighted_places(problem: Keep, bits: int, spread: int) -> Cost:
    """Every state is of full length, where those of a keep come to about a quarter of that."""
    return face_by_face(problem, bits, 4 * spread)


def termwise(terms: int, bits: int) -> Cost:
    """The product of two series term by term, and the sums of its tails."""
    return Cost("ranking these rolls", 50 + terms * product_steps(bits), table_bytes(terms, bits), bits)


# Rolls until a total is reached.


def rolls_needed(most: int, one_in: int) -> Cost:
    """A fraction for each number of rolls up to the `most`, at which nearly every roll has shown the lowest face."""
    most = min(most, VAST)
    bits = weight_bits(one_in, most)
    return Cost(REACHING, most * product_steps(bits // 2), table_bytes(most, 2 * bits), bits)


def _shortfalls(die: Mapping[int, int], total: int) -> Iterator[tuple[int, int, int]]:
    """Some numbers of rolls that may fall short: how many each stands for, itself, and the room over its lowest sum."""
    most = (total - 1) // min(die)
    stride = most // 30 + 1
    for rolls in range(stride // 2 + 1, most + 1, stride):
        yield stride, rolls, total - rolls * min(die)


def falling_short(die: Mapping[int, int], whole: int, step: int, total: int) -> Cost:
    """For each roll, a product of the sums so far with the die, which is far shorter and so is quick.

    The high faces of a die that explodes have long denominators, but only a few of them fit under the total.
    """
    lowest = min(die)
    sizes = {(face - lowest) // step: log2(whole // gcd(whole, weight)) for face, weight in islice(die.items(), 500)}
    growth = max((size - sizes[0]) / (over or 1) for over, size in sizes.items())  # in bits, for each step
    span, steps, memory = max(die) - min(die), 0.0, 0
    for stride, rolls, room_left in _shortfalls(die, total):
        length = min(rolls * span, room_left) // step + 1
        bits = int(min(rolls * log2(whole), rolls * sizes[0] + length * growth))
        steps += stride * (3 + flint_steps(length, bits) / 5)
        memory = max(memory, table_bytes(length, bits))
    return Cost(REACHING, steps, memory)


def falling_short_sparsely(die: Mapping[int, int], total: int) -> Cost:
    """The sums include a chain from the lowest to the highest, with no gap wider than the widest in the die.

    And each roll makes their weights longer, so the work is at least quadratic in the rolls.
    """
    faces, widest = len(die), max(b - a for a, b in pairwise(die))
    chains = sum(stride * min(rolls * (faces - 1), left // widest) for stride, rolls, left in _shortfalls(die, total))
    return Cost(REACHING, max(chains * faces / 2, 2 * (total // min(die)) ** 2))


# Chains of states.


def chain_moves(moves: int, length: int, bits: int, held: int, wide: int = 0) -> Cost:
    """For each move a product with a short polynomial, and a sum that is reduced by a gcd. So many sums are `held`.

    Some moves are too `wide` to be multiplied term by term.
    """
    each = 3 + length * (bits + 50) / 2000 + min(length, 2) * gcd_steps(bits)
    return Cost(CHAIN, moves * each + wide * flint_steps(length, bits) / 4, table_bytes(held * length, bits), bits)


def linear_system(size: int, bits: int, columns: int) -> Cost:
    """One elimination modulo a prime, and for each column a product for every 60 bits of the answer, by Dixon's method.

    By Hadamard's bound the answer has about `size` times the bits of a row.
    """
    answer = size * (bits + 1)
    steps = size**3 / 2000 + columns * size * answer * (size + answer / 60) / 10_000
    return Cost(CHAIN, steps, 40 * size * size + table_bytes(size * columns, answer))


def taking_out(sources: int, targets: int, bits: int, earlier: int) -> Cost:
    """A product and a sum for each way through one state, and for each neighbour now and when it is solved for."""
    steps = 10 + (sources + 2) * (targets + 2) * (1 + (bits / 1000) ** 1.5)
    return Cost(CHAIN, steps, table_bytes(earlier * (sources + targets), bits), bits)


def chain_term(size: int, products: int, bits: int, earlier: int) -> Cost:
    """The `earlier` terms are all kept."""
    return Cost(CHAIN, 2 * (size + products) * product_steps(bits), table_bytes(size * earlier, bits), bits)


def determinants(size: int, bits: int, points: int) -> Cost:
    """An elimination for every 60 bits of each, and a sum of polynomials to fit it in."""
    answer = size * bits + points * log2(points + 1)
    return Cost(CHAIN, points * (answer / 60 * (size**3 / 2000 + size * size / 10) + flint_steps(points, int(answer))))
