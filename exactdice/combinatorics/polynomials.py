"""Polynomials with rational coefficients, for endless series: products, division, and their poles.

A series is worked out on demand, so its cost cannot be known beforehand. The operations here are all that it is made
of, and each is charged for as it comes.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import accumulate, compress, repeat

from flint import fmpq, fmpq_poly, fmpz, fmpz_mod_poly_ctx, nmod_poly

from exactdice import limits
from exactdice.combinatorics import costs, recurrences, series_costs, sums
from exactdice.combinatorics.long_fractions import quotient

Poly = fmpq_poly
Ratio = tuple[Poly, Poly]

ONE = Poly([1])
_FEW = 250  # terms, up to which no way to expand a series is chosen; a look ahead at 256 must see the choice
_LITTLE = 100  # steps in a product, which are not worth a closer estimate
_DEAR = 100_000  # steps in a gcd, which are worth a look at whether there is any common factor
_PRIME = 2**31 - 1
TERM_BY_TERM = 6  # terms in a factor, up to which FLINT multiplies term by term
_NO_SHORTER = 2000  # steps for an inverse, under which to look for repeated factors saves nothing
_SPARE_TERMS = 8  # which guard the derivation of a denominator
_IN_ONE_GO = 200  # terms in a quotient
_SHORT = 400  # coefficients in a ratio


def rational(number: int | Fraction) -> fmpq:
    return fmpq(number.numerator, number.denominator)


def bits(a: Poly) -> int:
    return max(a.numer().height_bits(), a.denom().bit_length())


def from_weights(weights: Mapping[int, int], total: int | None = None) -> Poly:
    """The chance of each outcome, from the lowest up."""
    limits.charge(series_costs.from_weights(max(weights) - min(weights), len(weights)))
    return Poly(sums.row_of(weights, 1), total or sum(weights.values()))


def gathered(terms_of: Callable[[int], Poly], size: int, count: int) -> Poly:
    """`count` sums, each of `size` terms in a row."""
    limits.charge(costs.room(count * size))
    return every(times(terms_of(count * size), Poly([1] * size), count * size), size, size - 1)


def times(a: Poly, b: Poly, terms: int | None = None) -> Poly:
    """The product, or its first `terms` terms."""
    length, sizes = a.length() + b.length(), (bits(a), bits(b))
    length, shorter = min(length, terms or length), min(a.length(), b.length())
    cost = series_costs.series_product(length, sum(sizes))
    if cost.steps > _LITTLE and shorter <= TERM_BY_TERM:
        cost = cost._replace(steps=min(cost.steps, series_costs.short_product_steps(length, shorter, *sorted(sizes))))
    limits.charge(cost)
    return a * b if terms is None else a.mul_low(b, terms)


def product(factors: Sequence[Poly]) -> Poly:
    """By Gauss's lemma nothing cancels, so the size of each product on the way is known."""
    lengths = accumulate(factor.degree() for factor in factors)
    sizes = accumulate(factor.denom().bit_length() - 1 for factor in factors)
    steps = sum(cost.steps for cost in map(series_costs.series_product, lengths, sizes))
    limits.foresee(limits.Cost(costs.ENDLESS, steps))
    return reduce(times, factors, ONE)


def power(a: Poly, exponent: int, terms: int | None = None) -> Poly:
    """By squaring, which reduces the coefficients at every step."""
    if exponent < 2:
        return a**exponent
    if terms is None:  # by Gauss's lemma nothing cancels, so the size of the last product is known
        limits.foresee(series_costs.series_product(exponent * a.degree(), exponent * (bits(a) - 1)))
    half = power(a, exponent // 2, terms)
    square = times(half, half, terms)
    return times(square, a, terms) if exponent % 2 else square


def is_short(size: int, terms: int) -> bool:
    """Whether a ratio of so many coefficients is little work, beside so many terms, to look for a recurrence in."""
    return size <= max(_SHORT, terms // 4)


def ratio_power(top: Poly, bottom: Poly, exponent: int, terms: int) -> Poly:
    """The first terms of f = (T / B)^n. If both are short, each follows from a few others: T B f' = n (T' B - T B') f.

    That is worked in whole numbers. Let B be 1 + c x^gap + ...; then term i of 1 / B^n is a sum of products of at most
    i / gap of its coefficients, which gives a common denominator.
    """
    if terms <= _FEW or not is_short(top.length() + bottom.length(), terms):
        return power(expand(top, bottom, terms), exponent, terms)
    lowest = min(_whole_terms(top))
    if (terms := terms - exponent * lowest) <= 0:
        return Poly()
    top, bottom = top.right_shift(lowest) / bottom[0], bottom / bottom[0]
    a, b = times(top, bottom), (top.derivative() * bottom - top * bottom.derivative()) * exponent
    scale, factors = a.denom().lcm(b.denom()), terms // min(_whole_terms(bottom - 1), default=1)
    size = costs.weight_bits(int(top.denom()), exponent) + costs.weight_bits(int(bottom.denom()), factors)
    sides = recurrences.shortened(_whole_terms(a * scale), _whole_terms(b * scale))
    cost = series_costs.series_power_by_recurrence(len(recurrences.distances(*sides)) + 1, terms, size)
    if cost.steps > series_costs.series_power_by_squaring(exponent, terms, size).steps:
        return power(expand(top, bottom, terms), exponent, terms).left_shift(exponent * lowest)
    limits.charge(cost)
    below = top.denom() ** exponent * bottom.denom() ** factors
    (first,) = sums.for_products([int(top[0] ** exponent * below)], size)
    found = recurrences.solution(*sides, repeat(0, terms - 1), first)
    return Poly(found, below).left_shift(exponent * lowest)


def composed(outer: Ratio, inner: Ratio) -> Ratio:
    """One ratio with another, T / B, in place of its x.

    Above and below, a polynomial of n terms becomes its value at T / B times B^(n - 1). That is made by halves: the low
    one lacks a power of B, and the high one a power of T.
    """
    top, bottom = (cache(partial(power, part)) for part in inner)

    def substituted(terms: list[fmpz]) -> Poly:
        if len(terms) == 1 or not any(terms):
            return Poly(terms)
        half = len(terms) // 2
        below, above = bottom(len(terms) - half), top(half)  # first, since they show what is out of reach
        return times(substituted(terms[:half]), below) + times(substituted(terms[half:]), above)

    length = max(part.length() for part in outer)
    above, below = (substituted(p.numer().coeffs() + [fmpz()] * (length - p.length())) / p.denom() for p in outer)
    return above, below


def _whole_terms(a: Poly) -> sums.Weights:
    return sums.weights_of(a.numer(), 0, 1)


def shifted(a: Poly, places: int) -> Poly:
    limits.charge(costs.room(places))
    return a.left_shift(places)


def stretched(a: Poly, factor: int) -> Poly:
    """a(x^factor)."""
    if a.length() < 2 or factor == 1:
        return a
    limits.charge(costs.room(a.length() * factor))
    return Poly(a.numer().inflate(factor), a.denom())


def backwards(a: Poly, length: int) -> Poly:
    """The first `length` coefficients, last first."""
    return Poly([*[0] * (length - a.length()), *a.numer().coeffs()[::-1]], a.denom())


class RunningSums:
    """Of the coefficients that are not 0, which are at the `places`. None of them is reduced."""

    def __init__(self, a: Poly) -> None:
        sums = a.numer().coeffs()
        self.places = list(compress(range(len(sums)), sums))
        sums = [fmpz(), *filter(None, sums)]
        for taken in range(1, len(sums)):  # in place, since the coefficients may take much of the memory
            sums[taken] += sums[taken - 1]
        self._sums, self._denominator = sums, a.denom()

    def before(self, place: int) -> Fraction:
        return quotient(self._sums[bisect_left(self.places, place)], self._denominator)


def every(a: Poly, step: int, first: int = 0) -> Poly:
    """Every `step`-th coefficient."""
    if step == 1:
        return a.right_shift(first)
    return Poly(a.numer().coeffs()[first::step], a.denom())


def expand(top: Poly, bottom: Poly, terms: int) -> Poly:
    """The first terms of top / bottom. Each round of Newton's iteration doubles the known terms of 1 / bottom."""
    if not terms:
        return Poly()
    period = period_of(bottom)  # the inverse is a series in the same power of x
    bottom, wanted = every(bottom, period), -(-terms // period)
    inverse, known = Poly([1 / bottom[0]]), 1
    while known < wanted:
        known = min(2 * known, wanted)
        inverse = times(inverse, 2 - times(bottom, inverse, known), known)
    return times(top, stretched(inverse, period), terms)


def far_term(top: Poly, bottom: Poly, index: int) -> fmpq:
    """One term of top / bottom without those before it, by the method of Bostan and Mori.

    Multiplying through by bottom(-x) leaves even powers below, so the index and both polynomials can be halved.
    """
    limits.charge(room_to_jump(bottom, index))
    while index:
        even = stretched(every(bottom, 2), 2)
        mirror = 2 * even - bottom
        top, bottom = every(times(top, mirror), 2, index % 2), every(times(bottom, mirror), 2)
        index //= 2
        limits.charge(limits.Cost(costs.ENDLESS, bits=bits(bottom)))
    return top[0] / bottom[0]


def room_to_jump(bottom: Poly, index: int) -> limits.Cost:
    """Each round of `far_term` squares the leading coefficient, so a term that is out of its reach shows at once."""
    lead = math.log2(int(bottom.leading_coefficient().q))
    return limits.Cost(costs.ENDLESS, bits=int(lead * 2 ** min(index.bit_length(), 64)))


def reduced(top: Poly, bottom: Poly) -> Ratio:
    """In lowest terms, with 1 as the constant term below."""
    length, size = top.length() + bottom.length(), bits(top) + bits(bottom)
    cost = series_costs.series_gcd(length, size)
    if cost.steps > _DEAR and _are_coprime(top, bottom):
        cost = costs.polynomial(length, size)  # FLINT sees the same at its first prime
    limits.charge(cost)
    common = top.gcd(bottom)
    common *= bottom[0] / common[0]
    return top // common, bottom // common


def _are_coprime(a: Poly, b: Poly) -> bool:
    """A common factor shows modulo any prime that leaves `b` its degree. So a yes is sure."""
    limits.charge(series_costs.series_gcd(a.length() + b.length(), _PRIME.bit_length()))
    left, right = (nmod_poly(part.numer(), _PRIME) for part in (a, b))
    return right.degree() == b.degree() and left.gcd(right).degree() == 0


def lcm(a: Poly, b: Poly) -> Poly:
    if a == b:
        return a
    return times(a, reduced(a, b)[1])


def period_of(a: Poly) -> int:
    return a.deflation()[1] if a.degree() > 0 else 1


def has_two_terms(a: Poly) -> bool:
    """For a denominator, whose constant term is never 0."""
    return a.degree() == period_of(a)


def divided(a: Poly, b: Poly) -> tuple[Poly, Poly]:
    """The quotient and the remainder. Backwards, the quotient is the start of a series.

    FLINT's own way first scales `a` by a high power of the last term of `b`, which can take a gigabyte.
    """
    terms = a.length() - b.degree()
    if terms <= _IN_ONE_GO or b.degree() == 0:
        return divmod(a, b)
    whole = backwards(expand(backwards(a, a.length()), backwards(b, b.length()), terms), terms)
    return whole, a.truncate(b.degree()) - times(whole, b, b.degree())


def remainder(a: Poly, b: Poly) -> Poly:
    return divided(a, b)[1]


def quotient_modulo(top: Poly, bottom: Poly, modulus: Poly) -> Poly:
    """The remainder that gives that of `top` when it is multiplied by `bottom`."""
    inverse = inverse_modulo(bottom, modulus)
    return remainder(times(remainder(top, modulus), inverse), modulus)


def inverse_modulo(a: Poly, b: Poly) -> Poly:
    """The inverse of `a` modulo `b`. Both are often polynomials in one power of x, which shortens the work."""
    period = math.gcd(period_of(a), period_of(b))
    a, b = every(a, period), every(b, period)
    factor, exponent = (b, 1) if _euclid(a, b).steps < _NO_SHORTER else _as_a_power(b)
    if exponent > 1:
        limits.foresee(series_costs.series_inverse_by_doubling(factor.degree(), exponent, bits(a) + bits(b)))
    return stretched(_inverse_modulo_power(a, factor, exponent), period)


def _inverse_modulo_power(a: Poly, factor: Poly, exponent: int) -> Poly:
    """Newton's iteration doubles the exponent: if a u is 1 - e, then a u (2 - a u) is 1 - e^2."""
    if exponent == 1:
        limits.charge(_euclid(a, factor))
        if a.length() > 2 * factor.length():
            a = remainder(a, factor)
        return a.xgcd(factor)[1]
    modulus = power(factor, exponent)
    a = remainder(a, modulus)
    inverse = _inverse_modulo_power(a, factor, (exponent + 1) // 2)
    nearly_one = remainder(times(a, inverse), modulus)
    return remainder(times(inverse, 2 - nearly_one), modulus)


def _euclid(a: Poly, b: Poly) -> limits.Cost:
    """Its numbers grow to the size of the resultant. Of the longer one, little but the remainder is used."""
    resultant_bits = a.length() * bits(b) + b.length() * bits(a)
    rounds = min(a.length(), 2 * b.length()) + min(b.length(), 2 * a.length())
    return costs.polynomial(b.length(), resultant_bits, products=rounds)


def _as_a_power(b: Poly) -> tuple[Poly, int]:
    """The denominator of a sum of like dice is a power of one die's. A prime suggests the exponent to try."""
    _, factors = nmod_poly(b.numer(), _PRIME).factor_squarefree()
    exponent = math.gcd(*[times_over for _, times_over in factors])
    if exponent > 1:
        root = _from_power_sums([total / exponent for total in _power_sums(b, b.degree() // exponent)])
        if power(root, exponent) * b[0] == b:
            return root, exponent
    return b, 1


# A series with denominator (1 - r x)(1 - s x)... has terms that are sums of r^i, s^i, ...: r and s are its rates.
# The functions below find denominators from rates without solving for them, through their power sums.


def _power_sums(bottom: Poly, count: int) -> list[fmpq]:
    """r^k + s^k + ... for k from 1 to `count`: the terms of -bottom' / bottom."""
    sums = expand(-bottom.derivative(), bottom, count)
    return [sums[k] for k in range(count)]


def _from_power_sums(sums: list[fmpq]) -> Poly:
    """The inverse of _power_sums: the exponential of minus their integral, by Newton's iteration."""
    logarithm, found, known = -Poly(sums).integral(), ONE, 1
    while known <= len(sums):
        known = min(2 * known, len(sums) + 1)
        found = times(found, 1 + logarithm - expand(found.derivative(), found, known).integral(), known)
    return found


def raised_rates(bottom: Poly, exponent: int) -> Poly:
    """A denominator whose rates are those of `bottom` to that power: it serves every `exponent`-th term."""
    if exponent == 1:
        return bottom
    return _from_power_sums(_power_sums(bottom, bottom.degree() * exponent)[exponent - 1 :: exponent])


def multiplied_rates(a: Poly, b: Poly) -> Poly:
    """A denominator for the term-by-term product of two series with denominators `a` and `b`.

    Its rates are the products of theirs, so its power sums are too. Rates repeated m and n times give one
    repeated m + n - 1 times.
    """
    found = ONE
    for left, m in a.factor_squarefree()[1]:
        for right, n in b.factor_squarefree()[1]:
            period = math.lcm(period_of(left), period_of(right))
            p, q = (raised_rates(every(f, period_of(f)), period // period_of(f)) for f in (left, right))
            degree = p.degree() * q.degree()
            pairs = zip(_power_sums(p, degree), _power_sums(q, degree), strict=True)
            rates = _from_power_sums([x * y for x, y in pairs])
            found = lcm(found, stretched(power(reduced(rates.derivative(), rates)[1], m + n - 1), period))
    return found


def are_unrelated(bottom: Poly) -> bool:
    """Whether no two pairs of its rates have one product. It serves only to choose a method, so a prime may tell.

    The squares of the terms of 1 / bottom have those products as rates. Twice as many squares show how many there are.
    """
    bottom = every(bottom, period_of(bottom))
    pairs, ring = math.comb(bottom.degree() + 1, 2), fmpz_mod_poly_ctx(_PRIME)
    limits.charge(series_costs.shortest_recurrence(pairs))
    if (modular := ring(bottom.numer()))[0] == 0:
        return False
    terms = modular.inverse_series_trunc(2 * pairs)
    return ring.minpoly([terms[i] ** 2 for i in range(2 * pairs)]).degree() == pairs


def rates_by_count(groups: Iterable[tuple[int, Ratio]]) -> list[Poly]:
    """For each r, a denominator with every product of the rates of r different dice."""
    found = [Poly([1, -1])]
    for count, ratio in groups:
        limits.charge(series_costs.series_rates(count, len(found)))
        bottom, own = reduced(*ratio)[1], found
        order = bottom.degree() // period_of(bottom)
        for taken in range(1, count + 1):
            if taken == 3 and are_unrelated(bottom):
                limits.charge(series_costs.unrelated_rates(count, order, math.log2(int(bottom.denom()))))
            own = [multiplied_rates(rates, bottom) for rates in own]
            found = [*found, ONE]
            found[taken : taken + len(own)] = map(lcm, found[taken:], own)
    return found


def ratio_of(terms: Callable[[int], Poly], bottom: Poly, onset: int) -> Ratio:
    """A series from its first terms, and from a denominator with the index from which the terms follow it."""
    length = bottom.degree() + onset
    top = times(terms(length + _SPARE_TERMS), bottom, length + _SPARE_TERMS)
    if top.length() > length:
        raise AssertionError("a series does not follow the recurrence derived for it")
    return reduced(top, bottom)
