"""Sums of independent rolls. With the weight of outcome i as the coefficient of x^i, a sum is a product."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate, chain, compress, islice, pairwise, repeat
from math import comb, gcd
from operator import add, mul, sub
from typing import Any

from exactdice.combinatorics import big

Weights = dict[int, int]  # outcome to weight, ascending
Given = Mapping[int, int]  # the same, where it is only read

_WIDE = 10  # steps from one outcome to the next, beyond which they are not close
_LONG = 1500  # bits, from which FLINT's quicker products make up for handing the numbers over


def for_products(weights: Iterable[int], bits: int) -> Iterable[Any]:
    """As the kind of integer that multiplies quickest at that size."""
    if bits > _LONG:
        return map(big.fmpz, weights)
    return weights


def weights_of(polynomial: big.fmpz_poly | list[int] | Weights, lowest: int, step: int) -> Weights:
    """From all the coefficients in a row, or from those that are not 0, by their powers. The outcomes ascend."""
    if step < 0:
        return {-outcome: weight for outcome, weight in reversed(weights_of(polynomial, -lowest, -step).items())}
    if isinstance(polynomial, dict):
        return {lowest + step * power: polynomial[power] for power in sorted(polynomial)}
    weights = polynomial if isinstance(polynomial, list) else list(map(int, polynomial.coeffs()))
    outcomes = range(lowest, lowest + step * len(weights), step)
    return dict(compress(zip(outcomes, weights, strict=True), weights))


def sharings(dice: int, faces: int) -> int:
    """The ways to share dice among faces. With over a hundred of both, fewer are counted."""
    return comb(dice + faces - 1, min(dice, faces - 1, 100))


def step_of(weights: Given) -> int:
    """The widest spacing that every outcome falls on, or 0 if there is only one."""
    lowest = min(weights)
    if lowest + 1 in weights:
        return 1
    return gcd(*[outcome - lowest for outcome in weights])


def row_of(weights: Given, step: int) -> list[int]:
    """Of every outcome from the lowest to the highest, possible or not."""
    return list(map(weights.get, range(min(weights), max(weights) + 1, step), repeat(0)))


def _polynomial(weights: Given, step: int) -> big.fmpz_poly:
    return big.fmpz_poly(row_of(weights, step))


def product(a: Given, b: Given, step: int) -> Weights:
    return weights_of(_polynomial(a, step) * _polynomial(b, step), min(a) + min(b), step)


def close_runs(outcomes: Sequence[int], step: int = 1) -> list[slice]:
    """Outcomes that are in order, parted wherever there is a wide gap."""
    gaps = [place for place, (x, y) in enumerate(pairwise(outcomes), 1) if abs(y - x) > _WIDE * step]
    return [slice(*ends) for ends in pairwise([0, *gaps, len(outcomes)])]


def parted(weights: Given, step: int) -> list[Weights]:
    """Into its close runs."""
    outcomes = sorted(weights)
    return [{outcome: weights[outcome] for outcome in outcomes[run]} for run in close_runs(outcomes, step)]


def run_by_run(a: Sequence[Given], b: Sequence[Given], step: int) -> Iterator[Weights]:
    """The product of two rolls that are `parted`, so that no polynomial spans a gap. The sums are in no order."""
    sums: Weights = {}
    others = [(min(run), _polynomial(run, step)) for run in b]
    for run in a:
        lowest, polynomial = min(run), _polynomial(run, step)
        for other_lowest, other in others:
            for total, weight in weights_of(polynomial * other, lowest + other_lowest, step).items():
                sums[total] = sums.get(total, 0) + weight
            yield sums


def differences(die: Given, step: int) -> Iterator[list[int]]:
    """The die's weights times 1, (1 - x), (1 - x)^2 and so on. For n plain dice, the n-th has only n + 1 terms."""
    row = row_of(die, step)
    while True:
        yield row
        row = list(map(sub, [*row, 0], [0, *row]))


def by_running_sums(a: Given, b: Given, step: int, times: int) -> Weights:
    """Multiply `a` by the few terms of b (1 - x)^times. Each division by 1 - x is then a running sum."""
    row, (first, *factors) = row_of(a, step), next(islice(differences(b, step), times, None))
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


def pairs(a: Given, b: Given) -> Iterator[Weights]:
    """For outcomes so far apart that a polynomial would be mostly zeros. The sums are in no order."""
    sums: Weights = {}
    for x, x_weight in a.items():
        yield add_pairs(sums, {x: x_weight}, b)


def add_pairs(sums: Weights, a: Given, b: Given) -> Weights:
    """Add to the `sums` the weight of each outcome of `a` with each of `b`."""
    for x, x_weight in a.items():
        for y, y_weight in b.items():
            sums[x + y] = sums.get(x + y, 0) + x_weight * y_weight
    return sums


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
