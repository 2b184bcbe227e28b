"""What the work on endless series takes, in the units of `costs`. It shows only as it goes on.

So `polynomials` charges each operation as it is asked for.
"""

from collections.abc import Mapping, Sequence
from math import log2, prod, sqrt
from typing import NamedTuple

from exactdice.combinatorics.costs import ENDLESS, VAST, flint_steps, gcd_steps, polynomial, product_steps, table_bytes
from exactdice.combinatorics.places import choice_bits
from exactdice.combinatorics.sums import sharings
from exactdice.limits import Cost


def from_weights(length: int, outcomes: int) -> Cost:
    """The zeros between the outcomes are handed over too, but take less."""
    return Cost(ENDLESS, min(length, VAST) / 30 + outcomes / 8, table_bytes(length))


def series_product(length: int, bits: int) -> Cost:
    """With rational coefficients a product is followed by reducing it, for three times the work.

    FLINT's scratch space is about ten times the product, and the factors' own terms are kept beside it.
    """
    return Cost(ENDLESS, flint_steps(length, 3 * bits), table_bytes(length, 7 * bits // 2))


def short_product_steps(length: int, terms: int, fewer_bits: int, more_bits: int) -> float:
    """A pass over the longer factor for each of the other's few terms, and some more to reduce the product."""
    return 20 + length * (terms + 3) * (more_bits + 1000) * (1 + fewer_bits / 100) / 20_000 + gcd_steps(more_bits)


def series_power_by_recurrence(factors: int, length: int, bits: int) -> Cost:
    """For each term, a small product for each factor."""
    return Cost(ENDLESS, min(length, VAST) * (factors + 2) * (0.15 + bits / 6000), table_bytes(length, bits), bits)


def series_power_by_squaring(exponent: int, length: int, bits: int) -> Cost:
    """Roughly, since it is charged as it goes. The series itself is expanded first."""
    return polynomial(length, bits, products=2 + log2(exponent))


def reducing(terms: int, bits: int) -> Cost:
    """To put each term of a series in its lowest terms."""
    return Cost(ENDLESS, terms * (2 + gcd_steps(bits)))


def series_gcd(length: int, bits: int) -> Cost:
    return polynomial(length, bits, products=20)


def shortest_recurrence(order: int) -> Cost:
    """Modulo a prime, from twice as many terms as its `order` can be."""
    return Cost(ENDLESS, min(order, VAST) * log2(order + 1), table_bytes(2 * order))


def series_inverse_by_doubling(degree: int, exponent: int, bits: int) -> Cost:
    """Under what a difference of many like dice is charged as it goes, by the `bits` of both denominators."""
    return Cost(ENDLESS, min(degree, 2.5) * degree * exponent * bits)


def series_rates(dice: int, known: int) -> Cost:
    """Each further die multiplies every denominator known so far by its own rates."""
    return Cost(ENDLESS, ahead=100 * dice * known)


def unrelated_rates(dice: int, order: int, lead_bits: float) -> Cost:
    """If no two products of a die's `order` rates are equal, the last die pairs each with every product before it."""
    pairs = min(order * sharings(dice - 1, order), VAST)
    return Cost(ENDLESS, ahead=100 * flint_steps(pairs, int(pairs * dice * lead_bits / order)))


def _highest(faces: int, terms: int, part: int, bits: int, each: float, longest: int = 0) -> Cost:
    """Each face takes so many steps. Its `part` of the total has so many terms, and takes a few passes to add."""
    steps = faces * (20 + each + min(terms, 6 * part) * (bits + 500) / 60_000)
    return Cost(ENDLESS, steps, table_bytes(max(terms, longest), bits), bits)


def _by_short(keep: int, terms: int, short: int, bits: int) -> float:
    """A product with a `short` polynomial, of a part that has half of its length so far."""
    return flint_steps(min(terms // 2, keep * short // 2) + 1, bits) * min(short + 30, 90) / 900


def highest_by_products(faces: int, keep: int, terms: int, short: int, bits: int) -> Cost:
    """For each kept place, one product."""
    return _highest(faces, terms, keep * short, bits, keep * (3 + _by_short(keep, terms, short, bits)))


def highest_of_mixed(faces: int, keep: int, terms: int, short: int, bits: tuple[int, int], kinds: int) -> Cost:
    """For each kept place, a product for each kind and one with a power of Q. Those have only the first of the `bits`.

    The part is then multiplied by a long number, and has the second.
    """
    (few, all_bits), products = bits, (keep - 1) * min(kinds + 1, keep - 1)
    each = 4 * (keep + kinds) * kinds + 2 * products * _by_short(keep, terms, short, few)
    return _highest(faces, terms, keep * short // 3, all_bits, each)


def highest_by_recurrence(faces: int, keep: int, terms: int, short: int, bits: int, factors: int) -> Cost:
    """Two whole powers of a `short` polynomial, and for each term a small product for each factor and some more."""
    powers = flint_steps(keep * short, 10 * keep) * min(short, 100) / 50
    each = (factors + 16) * (0.2 + bits / 30_000) + product_steps(bits) / 12
    return _highest(faces, terms, keep * short, bits, 150 + powers + min(terms // 2, keep * short) * each, keep * short)


class Endless(NamedTuple):
    """So many like dice, with so many faces. Their weights have the `first` bits, and gain `more` with each face."""

    dice: int
    faces: int
    first: int
    more: float


def lowest_of_endless(kinds: Sequence[Endless], skip: int, keep: int, terms: int) -> Cost:
    """For each face and kind, an addition for each pair of states in a row, and a product for each row that it fills.

    All the states last for terms / keep faces, and then face f has those with up to terms / f places open. The faces
    are taken in runs that double, and the middle one stands for its run.
    """
    dice = sum(kind.dice for kind in kinds)
    end, choices = dice - skip, choice_bits(dice, dice - skip)
    rolls: float = sum(kind.dice * kind.first for kind in kinds)
    steps, held, start = 0.0, 0.0, 0
    while start < terms:
        faces = min(max(start, 1), terms - start)
        face, start = start + faces // 2, start + faces
        places = end if face * keep < terms else terms // face
        left = [min(kind.dice, skip + places) for kind in kinds if kind.faces > face - faces // 2]
        if sum(left) <= skip:
            break
        rows, states = _rows_and_states(left, end, places, skip)
        rolls += faces * sum(min(kind.dice, skip + places) * kind.more for kind in kinds)
        unread = (skip + 1) * min(kind.first + face * kind.more for kind in kinds)
        size = min(face * keep / 2 + 1, terms - face / 2) * (max(rolls - unread, 0) + choices + 30)
        all_states = size * states * min(1, keep * len(left) / end)  # those that have placed no kept die are short
        each = 50 + 2 * states + all_states * states / rows / 150_000 + rows * size * sqrt(unread + 64) / 1_000_000
        steps += faces * (len(left) * each + terms * rolls / 11_000)
        held = max(held, table_bytes(states) + all_states / 4)
    return Cost(ENDLESS, steps, held + table_bytes(terms, 2 * int(rolls)), int(rolls))


def _rows_and_states(left: Sequence[int], end: int, places: int, skip: int) -> tuple[int, int]:
    """At most, if each kind can have so many dice `left`, and up to so many `places` are open."""
    *others, longest = sorted(min(dice, end) + 1 for dice in left)
    either_way = min(skip + places, end)  # the dice left or the dice placed, whichever are fewer
    rows = min(prod(others), sharings(either_way, len(left)), VAST)
    return rows, min(rows * min(places, longest), sharings(either_way, len(left) + 1))


def power_sums(bits: Mapping[int, int], stride: int, factors: int, fall: float, growth: float) -> Cost:
    """For each power, with the `bits` of its denominator: terms until twice as many are known, and then its fraction.

    Each power stands for `stride` of them. From one term to the next, the value loses `fall` bits and the numerator
    gains `growth`.
    """
    steps, most = 0.0, min(stride * sum(bits.values()), VAST)
    for power, size in bits.items():
        size = min(size, VAST)
        terms = (2 * size + 64) / (power * max(fall, 1e-9))
        longest = power * terms * growth
        steps += 50 + terms * (2 + factors / 3 + (longest / 6000) ** 1.5) + 20 * gcd_steps(size)
    return Cost(ENDLESS, stride * steps + most * most / 1_000_000)


def geometric_tails(rows: int, period: int, bits: int) -> Cost:
    """A product for each level of each row."""
    return Cost(ENDLESS, rows * (5 + period * (0.3 + gcd_steps(bits) / 15)), table_bytes(rows * period, bits))


def mean_of_geometric(dice: Sequence[tuple[int, float]], period: int, powers: range) -> Cost:
    """At the least. Each kind of die has its count, and the bits under its fall p / q.

    With one kind, the r-th sum is over q^r - p^r. Those share a factor for each divisor of r, which leaves their common
    denominator with 6 / pi^2 of all their bits: the mean of Euler's phi(r) / r.
    """
    cost = geometric_tails(len(powers), period, int(sum(count * bits for count, bits in dice)))
    if len(dice) == 1:
        return cost._replace(bits=int(0.6 * dice[0][1] * sum(powers)))
    return cost


def adding_fraction(bits: int, short: int) -> Cost:
    """To a sum that has come to so many bits: a few products and divisions by the `short` denominator, and its gcd."""
    return Cost(ENDLESS, 3 + bits * sqrt(short) / 30_000 + gcd_steps(short), bits=bits)


def mean_by_rates(count: int, degree: int, order: int, lead_bits: float) -> Cost:
    """Roughly, since it is charged as it goes: a level for each product of up to `count` of a die's `order` rates."""
    levels = min(degree // order * sharings(count, order + 1), VAST)
    steps = 100 * levels + 30 * flint_steps(levels, int(levels * count * lead_bits / degree))
    return Cost(ENDLESS, steps + unrelated_rates(count, order, lead_bits).ahead)
