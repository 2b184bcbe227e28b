"""The rolls of several kinds of dice in which few lie beyond some face."""

from collections.abc import Iterator, Sequence
from itertools import compress
from math import prod
from operator import mul, sub
from typing import Any, NamedTuple, TypeAlias

from flint import fmpq_poly, fmpz_poly

from exactdice.combinatorics.recurrences import raised

Polynomial: TypeAlias = Any  # one of FLINT's: with every coefficient, or with only those that are not 0


class Kind(NamedTuple):
    """So many like dice. The `rolls` of one are its weights with no die beyond, with one, and with more if it earns
    extra dice. Each is a number, or a polynomial by points. They are the terms of P(y), with y for a die beyond.

    The count may be negative, since endless extra dice give a power of 1 / P(y).
    """

    dice: int
    rolls: Sequence[Polynomial]


def common_factor(kinds: Sequence[Kind], below: int) -> Polynomial:
    """If fewer than `below` dice are beyond, all but so many of each kind are sure to be within."""
    return prod(_power(rolls[0], dice - below + 1) for dice, rolls in kinds if not 0 <= dice < below)


def _power(within: Polynomial, dice: int) -> Polynomial:
    if dice < 0:
        return fmpq_poly([1], within**-dice)
    if isinstance(within, fmpz_poly):
        return raised(within, dice)
    return within**dice


def by_number_beyond(
    kinds: Sequence[Kind], below: int, one: Polynomial, room: int = 0
) -> Iterator[tuple[int, Polynomial]]:
    """For each j under `below`, the rolls with j dice beyond, over their `common_factor`.

    They are the terms of F(y), the product of each P^dice. With Q the product of the P, F'/F is R/Q for a polynomial R
    as short as Q. Comparing coefficients in Q F' = R F gives each term from the few before it. With a `room`, only so
    many sums are wanted.
    """

    def cut(rolls: Polynomial) -> Polynomial:
        return rolls.truncate(room) if 0 < room < len(rolls) else rolls

    fewest = [next(compress(range(below), rolls), below) for _, rolls in kinds]
    sure = sum(kind.dice * beyond for kind, beyond in zip(kinds, fewest, strict=True))
    if sure >= below:
        return
    wanted, first, zero, divisor = below - sure, one, 0 * one, 1
    q, r = [one], list[Polynomial]()
    for (dice, rolls), beyond in zip(kinds, fewest, strict=True):
        within, *more = rolls[beyond:]
        if room:
            within, *more = [cut(one * part) for part in (within, *more)]
        first *= within ** (dice if 0 <= dice < below else below - 1)
        if any(more):
            terms = min(len(q) + len(more), wanted)
            slope = [dice * power * part for power, part in enumerate(more, 1)]
            r = list(map(cut, _added_to(_added_to([zero] * (terms - 1), r, [within, *more]), q, slope)))
            q = list(map(cut, _added_to([zero] * terms, q, [within, *more])))
            divisor *= within
    recent = [first]
    factors = [term + i * q[i + 1] for i, term in enumerate(r)]  # of F(j - i), it is R(i) - (j - i) Q(i + 1)
    yield sure, first
    for j in range(1, wanted):
        recent = [cut(sum(map(mul, recent, factors), zero)) / (j * divisor), *recent[: len(r) - 1]]
        if not any(recent):  # there are no more dice
            return
        factors = list(map(sub, factors, q[1:]))
        yield sure + j, recent[0]


def _added_to(total: list[Polynomial], a: Sequence[Polynomial], b: Sequence[Polynomial]) -> list[Polynomial]:
    """The product of two polynomials in y, as far as the `total` has terms."""
    for start, factor in enumerate(b):
        for power, term in zip(range(start, len(total)), a, strict=False):
            total[power] += term * factor
    return total
