"""What each algorithm takes, in steps of about a microsecond and in bytes. The constants are measured."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, pairwise
from math import gcd, log2, sqrt

from exactdice.combinatorics.keep import Group
from exactdice.combinatorics.sums import sharings
from exactdice.limits import Cost

SUM = "this sum"
KEEP = "keeping these dice"
READ = "reading this pool"
LISTING = "listing every sorted roll of this pool"
CHAIN = "solving for the states of this rule"
REACHING = "reaching this total"
ENDLESS = "following this endless roll (if dice explode, give them a cap such as d6!cap5)"

VAST = 10**18  # past any limit, and small enough for arithmetic with floats


def table_bytes(outcomes: int, bits: int = 0) -> int:
    """A dict's entry and its two integers take about 100 bytes besides the digits."""
    return outcomes * (bits // 8 + 100)


def product_steps(bits: int) -> int:
    """To multiply two integers of this size and add the result to a table: Karatsuba's power, near enough."""
    words = bits >> 10
    return 1 + words * max(1, 1 << (words.bit_length() // 2)) // 2


def tallying_steps(bits: int, size: int) -> float:
    """To add a product of two weights to a sum's entry in a table. That entry has the `size`, in bits."""
    return 0.2 + size / 4000 + (product_steps(bits) - 1) / 2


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


def termwise(terms: int, bits: int) -> Cost:
    """The product of two series term by term, and the sums of its tails."""
    return Cost("ranking these rolls", 50 + terms * product_steps(bits), table_bytes(terms, bits), bits)


# Sums. `length` counts the outcomes from the lowest to the highest, possible or not.


def sum_by_pairs(pairs: int, bits: int) -> Cost:
    return Cost(SUM, min(pairs, VAST) * product_steps(bits), bits=bits)


def sum_by_product(length: int, bits: int, both_long: bool) -> Cost:
    """Two long polynomials multiply by FFT, whose scratch space is several times the result."""
    size = 3 * bits if both_long else bits
    return Cost(SUM, flint_steps(length, size), table_bytes(length, size), bits)


def sum_by_runs(first: Sequence[int], second: Sequence[int], bits: int) -> Cost:
    """From the lengths of the runs in each roll: a product for each two, whose terms go into a table."""
    products = len(first) * len(second)
    terms = len(second) * sum(first) + len(first) * sum(second) - products
    longest = sum_by_product(max(first) + max(second), bits, both_long=True)
    return longest._replace(steps=10 * products + flint_steps(terms, bits))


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


def term_by_term(moves: int, terms: int, ways: int) -> Cost:
    """About what it takes to go round circles so many times. Each turn can fall in so many `ways`."""
    return Cost(CHAIN, 2 * moves * terms * (2 + gcd_steps(terms * ways.bit_length())))


def passing_on(moves: int, denominators: int, length: int, bits: int, held: int) -> Cost:
    """For each move two products with a short number, which `chain_moves` counts for the first.

    The denominators have most of their factors in common.
    """
    steps = moves + (moves - 1) * length * bits / 4000 + denominators * (1 + gcd_steps(bits) / 10)
    return Cost(CHAIN, steps, table_bytes(held * length, bits), bits)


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
