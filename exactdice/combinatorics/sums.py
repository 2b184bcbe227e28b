"""Sums of independent rolls. With the weight of outcome i as the coefficient of x^i, a sum is a product."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import accumulate, chain, compress, islice, repeat, starmap
from math import comb, gcd, inf
from operator import add, floordiv, mul, sub
from struct import iter_unpack
from typing import Any

from exactdice.combinatorics import big

Weights = dict[int, int]  # outcome to weight, ascending
Given = Mapping[int, int]  # the same, where it is only read

_LONG = 1500  # bits, from which FLINT's quicker products make up for handing the numbers over
_LONG_PACKED = 400_000  # bits, of which a few numbers outgrow the freed memory that a new process keeps
_LONG_RUN = 8  # faces, under which no recurrence can be made shorter
_MANY = 30  # faces and dice, under which FLINT's own power is always the quicker
_FACES_A_DISTANCE = 8  # that it gets through in the time that a recurrence in Python takes for one


def for_products(weights: Iterable[int], bits: int) -> Iterable[Any]:
    """As the kind of integer that multiplies quickest at that size."""
    if bits > _LONG:
        return map(big.fmpz, weights)
    return weights


def weights_of(polynomial: big.fmpz_poly | list[int] | Weights, lowest: int, step: int) -> Weights:
    """From all the coefficients in a row, or from those that are not 0, by their powers."""
    if isinstance(polynomial, dict):
        return {lowest + step * power: polynomial[power] for power in sorted(polynomial)}
    weights = polynomial if isinstance(polynomial, list) else list(map(int, polynomial.coeffs()))
    outcomes = range(lowest, lowest + step * len(weights), step)
    return dict(compress(zip(outcomes, weights, strict=True), weights))


def digits(number: int, bits: int) -> list[int]:
    """The digits of a number in base 2^bits, from the lowest. That must be whole bytes.

    With x = 2^bits a polynomial is one number, and adding or shifting it is one pass over memory. Only the
    coefficients of the last result need fit in a digit.
    """
    size = bits // 8
    data = number.to_bytes(size * -(-number.bit_length() // bits))
    return list(starmap(int.from_bytes, iter_unpack(f"{size}s", data)))[::-1]


def make_room(bits: int) -> None:
    """Before work on packed numbers of up to that size, which are made and freed at every step."""
    if bits > _LONG_PACKED:
        _free_a_large_block()


@cache
def _free_a_large_block() -> None:
    """glibc keeps freed memory only up to twice the largest block yet freed, if that was under 32 MB.

    The rest goes back to the system, and to fetch it again at every step can take ten times as long as the arithmetic.
    This block is never touched, so it takes neither time nor room.
    """
    bytes(30_000_000)


def unpacked(number: int, bits: int) -> Weights:
    """The weights of 0, 1, 2, ... that are the digits of a number."""
    return weights_of(digits(number, bits), 0, 1)


def sharings(dice: int, faces: int) -> int:
    """The ways to share dice among faces. With over a hundred of both, fewer are counted."""
    return comb(dice + faces - 1, min(dice, faces - 1, 100))


def step_of(weights: Given) -> int:
    """The widest spacing that every outcome falls on, or 0 if there is only one."""
    lowest = min(weights)
    if lowest + 1 in weights:
        return 1
    return gcd(*[outcome - lowest for outcome in weights])


def _row(weights: Given, step: int) -> list[int]:
    """Of every outcome from the lowest to the highest, possible or not."""
    return list(map(weights.get, range(min(weights), max(weights) + 1, step), repeat(0)))


def _polynomial(weights: Given, step: int) -> big.fmpz_poly:
    return big.fmpz_poly(_row(weights, step))


def product(a: Given, b: Given, step: int) -> Weights:
    return weights_of(_polynomial(a, step) * _polynomial(b, step), min(a) + min(b), step)


def differences(die: Given, step: int) -> Iterator[list[int]]:
    """The die's weights times 1, (1 - x), (1 - x)^2 and so on. For n plain dice, the n-th has only n + 1 terms."""
    row = _row(die, step)
    while True:
        yield row
        row = list(map(sub, [*row, 0], [0, *row]))


def by_running_sums(a: Given, b: Given, step: int, times: int) -> Weights:
    """Multiply `a` by the few terms of b (1 - x)^times. Each division by 1 - x is then a running sum."""
    row, (first, *factors) = _row(a, step), next(islice(differences(b, step), times, None))
    total: Iterator[int] = chain(row if first == 1 else map(mul, row, repeat(first)), repeat(0))
    for power, factor in enumerate(factors, 1):
        if factor:
            terms = row if factor in (1, -1) else map(mul, row, repeat(abs(factor)))
            total = map(add if factor > 0 else sub, total, chain(repeat(0, power), terms, repeat(0)))
    for _ in range(times):
        total = accumulate(total)
    return weights_of(list(islice(total, len(row) + len(factors) - times)), min(a) + min(b), step)


def power(die: Given, count: int, step: int) -> Weights:
    return weights_of(_polynomial(die, step) ** count, min(die) * count, step)


def random_power(die: Given, counts: Given, step: int) -> Weights:
    """The sum of a rolled number of dice. Every face is a multiple of `step`.

    Let a die that is not rolled show 0, with the whole weight of a die: call that Q, and the die P. With at most m
    dice this is the sum of counts(n) P^n Q^(m - n). It is made by halves: the low one lacks a power of Q, and the high
    one a power of P.
    """
    lowest, whole = min(min(die), 0), sum(die.values())
    one_die = _polynomial({lowest: 0, **die}, step)

    @cache
    def rolled(dice: int) -> big.fmpz_poly:
        return one_die**dice

    def between(first: int, last: int) -> big.fmpz_poly:
        if first == last:
            return big.fmpz_poly([counts.get(first, 0)])
        middle = (first + last) // 2
        idle = last - middle
        low: big.fmpz_poly = (between(first, middle) * whole**idle).left_shift(idle * -lowest // step)
        return low + between(middle + 1, last) * rolled(middle + 1 - first)

    return weights_of(between(min(counts), max(counts)) * rolled(min(counts)), lowest * max(counts), step)


def power_by_recurrence(die: Given, count: int, step: int) -> Weights:
    """For a die with few faces however far apart, or with few runs of equally likely ones."""
    lowest, sums = min(die), count * (max(die) - min(die)) // step + 1
    found = solution(*power_equation(die, count, step), repeat(0, sums - 1), die[lowest] ** count)
    return weights_of(found, lowest * count, step)


def power_equation(die: Given, count: int, step: int = 1) -> tuple[Given, Given]:
    """The a and b of a f' = b f, for f = P^n: they are P and n P'. Powers are counted from the lowest face."""
    lowest = min(die)
    faces = {(face - lowest) // step: weight for face, weight in die.items()}
    return shortened(faces, {power - 1: count * power * weight for power, weight in faces.items() if power})


def shortened(a: Given, b: Given) -> tuple[Given, Given]:
    """Both sides of such an equation, times (1 - x)^2 if that leaves fewer terms.

    Of a run of equal weights it leaves only the ends, and likewise of a run that rises evenly, as their slopes do.
    """
    if len(a) < _LONG_RUN:
        return a, b
    return min((a, b), (_bends(a), _bends(b)), key=lambda sides: len(distances(*sides)))


def _bends(terms: Given) -> Weights:
    powers = {power + more for power in terms for more in range(3)}
    found = {power: terms.get(power, 0) - 2 * terms.get(power - 1, 0) + terms.get(power - 2, 0) for power in powers}
    return {power: bend for power, bend in found.items() if bend}


def distances(a: Given, b: Given) -> set[int]:
    """How far back lie the coefficients from which each of a `solution` follows."""
    return {power for power in a if power} | {power + 1 for power in b}


def raised(die: big.fmpz_poly, count: int, terms: int | None = None) -> big.fmpz_poly:
    """A power, or at least its first `terms`. For each one FLINT takes a product for each face, or about as long."""
    if min(count, len(die)) < _MANY:
        return die**count
    faces = weights_of(die, 0, 1)
    a, b = power_equation(faces, count)
    if _FACES_A_DISTANCE * len(distances(a, b)) > min(len(faces), 2 * count):
        return die**count
    lowest = min(faces)
    last = min(count * die.degree(), terms or inf) - count * lowest
    return big.fmpz_poly(solution(a, b, repeat(0, int(last)), die[lowest] ** count)).left_shift(count * lowest)


def solution(a: Given, b: Given, rest: Iterable[Any], first: Any, start: int = 0) -> list[Any]:
    """The coefficients of the g with a g' = b g + rest: the `first`, and one more for each of `rest`.

    Both begin at the power `start`, under which they are 0.

    Comparing coefficients, i a(0) g(i) is rest(i - 1) and the sum of (b(d - 1) - (i - d) a(d)) g(i - d) over d > 0.
    So each takes a small product for each term of a and b, which are given by their powers.
    """
    back = distances(a, b)
    reach = max(back, default=0)
    found = [0] * reach + [first]
    for d in back:  # each reads `found` as it grows, d places behind its end
        falling = a.get(d, 0)
        factors = itertools.count(b.get(d - 1, 0) + (d - 1 - start) * falling, -falling)
        rest = map(add, rest, map(mul, islice(found, reach + 1 - d, None), factors))
    for coefficient in map(floordiv, rest, itertools.count((start + 1) * a[0], a[0])):
        found.append(coefficient)
    return found[reach:]


def polynomial_solution(
    a: big.fmpz_poly, b: big.fmpz_poly, rest: big.fmpz_poly, first: Any, terms: int, start: int = 0
) -> big.fmpz_poly:
    """So many terms of that `solution`, from polynomials."""
    added: list[Any] = rest.coeffs()[: terms - 1]
    added += [0] * (terms - 1 - len(added))
    return big.fmpz_poly(solution(weights_of(a, 0, 1), weights_of(b, 0, 1), added, big.fmpz(first), start))


def pairs(a: Given, b: Given) -> Iterator[Weights]:
    """For outcomes so far apart that a polynomial would be mostly zeros. The sums are in no order."""
    sums: Weights = {}
    for x, x_weight in a.items():
        for y, y_weight in b.items():
            sums[x + y] = sums.get(x + y, 0) + x_weight * y_weight
        yield sums


def plain(sides: int, count: int) -> list[int]:
    """The coefficients of f = ((1 - x^s) / (1 - x))^n, each from three before it.

    The logarithmic derivative gives (1 - x)(1 - x^s) f' = n (1 - s x^(s-1) + (s - 1) x^s) f; compare coefficients.
    The list reads the same backwards, so half is enough.
    """
    top = count * (sides - 1)
    found = [0] * sides + [1]
    shift, span, last = sides + count * sides, top + sides + 1, 1
    for k in range(1, top // 2 + 1):  # found[k] is the coefficient of x^(k - s)
        last = ((k - 1 + count) * last + (k - shift) * found[k] + (span - k) * found[k - 1]) // k
        found.append(last)
    del found[:sides]
    return found + found[top - len(found) :: -1]
