"""Polynomials that satisfy a short differential equation, so that each coefficient follows from a few before it."""

import itertools
from collections.abc import Iterable
from itertools import islice, repeat
from math import inf
from operator import add, floordiv, mul
from typing import Any

from flint import fmpz, fmpz_poly

from exactdice.combinatorics.sums import Given, Weights, weights_of

_LONG_RUN = 8  # faces, under which no recurrence can be made shorter
_MANY = 30  # faces and dice, under which FLINT's own power is always the quicker
_FACES_A_DISTANCE = 8  # that it gets through in the time that a recurrence in Python takes for one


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


def raised(die: fmpz_poly, count: int, terms: int | None = None) -> fmpz_poly:
    """A power, or at least its first `terms`. For each one FLINT takes a product for each face, or about as long."""
    if min(count, len(die)) < _MANY:
        return die**count
    faces = weights_of(die, 0, 1)
    a, b = power_equation(faces, count)
    if _FACES_A_DISTANCE * len(distances(a, b)) > min(len(faces), 2 * count):
        return die**count
    lowest = min(faces)
    last = min(count * die.degree(), terms or inf) - count * lowest
    return fmpz_poly(solution(a, b, repeat(0, int(last)), die[lowest] ** count)).left_shift(count * lowest)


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
    a: fmpz_poly, b: fmpz_poly, rest: fmpz_poly, first: Any, terms: int, start: int = 0
) -> fmpz_poly:
    """So many terms of that `solution`, from polynomials."""
    added: list[Any] = rest.coeffs()[: terms - 1]
    added += [0] * (terms - 1 - len(added))
    return fmpz_poly(solution(weights_of(a, 0, 1), weights_of(b, 0, 1), added, fmpz(first), start))
