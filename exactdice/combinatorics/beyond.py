"""The rolls of several kinds of dice in which few lie beyond some face."""

from collections.abc import Callable, Iterator, Sequence
from math import prod
from operator import mul, sub
from typing import Any, NamedTuple, TypeAlias

Polynomial: TypeAlias = Any  # one of FLINT's: with every coefficient, or with only those that are not 0


class Kind(NamedTuple):
    """So many like dice, with the weights of their faces on each side: as a number, or as a polynomial by points."""

    dice: int
    within: Polynomial
    beyond: Polynomial


def common_factor(kinds: Sequence[Kind], below: int, power: Callable[[Any, int], Any] = pow) -> Polynomial:
    """If fewer than `below` dice are beyond, all but so many of each kind are sure to be within."""
    return prod(power(within, dice - below + 1) for dice, within, _ in kinds if dice >= below)


def by_number_beyond(
    kinds: Sequence[Kind], below: int, one: Polynomial, room: int = 0
) -> Iterator[tuple[int, Polynomial]]:
    """For each j under `below`, the rolls with j dice beyond, over their `common_factor`.

    They are the terms of F(y), the product of (within + y beyond)^dice. With Q the product of the (within + y beyond),
    F'/F is R/Q for a polynomial R as short as Q. Comparing coefficients in Q F' = R F gives each term from the few
    before it. With a `room`, only so many sums are wanted.
    """

    def cut(rolls: Polynomial) -> Polynomial:
        return rolls.truncate(room) if 0 < room < len(rolls) else rolls

    sure = sum(dice for dice, within, _ in kinds if not within)  # every one of these is beyond
    if sure >= below:
        return
    wanted, first, zero, divisor = below - sure, one, 0 * one, 1
    q, r = [one], list[Polynomial]()
    for dice, within, beyond in kinds:
        beyond = cut(beyond)
        first *= within ** min(dice, below - 1) if within else beyond**dice
        if within and beyond:
            needed = q[: wanted - 1]
            in_step = zip([*r, zero], [zero, *r], needed, strict=False)
            r = [cut(within * a + beyond * (b + dice * c)) for a, b, c in in_step]
            q = [cut(within * a + beyond * b) for a, b in zip([*q, zero], [zero, *needed], strict=False)]
            divisor *= within
    recent = [first]
    factors = [term + i * q[i + 1] for i, term in enumerate(r)]  # of F(j - i), it is R(i) - (j - i) Q(i + 1)
    yield sure, first
    for j in range(1, wanted):
        recent = [cut(sum(map(mul, recent, factors), zero)) / (j * divisor), *recent[: len(r) - 1]]
        factors = list(map(sub, factors, q[1:]))
        yield sure + j, recent[0]
