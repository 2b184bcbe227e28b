"""Two pools of like dice that are paired off. A fold gives the same, more slowly."""

from collections.abc import Iterator
from operator import lshift, rshift
from typing import Any

from flint import fmpz_poly

from exactdice.combinatorics.keep import Group
from exactdice.combinatorics.packed import unpacked
from exactdice.combinatorics.sums import Weights


def wins(first: Group, second: Group, bits: int) -> Iterator[Weights]:
    """Weights of the pairs that the first pool wins, when both are sorted and paired from the highest.

    Go down the faces, with i dice of the first pool placed and j of the second. A table has, for each (i, j), the
    weight of each number of wins so far, as a polynomial in x = 2^bits. Deal each face to the second pool first: its
    dice up to the i-th meet higher ones, so going from j to k wins min(i, k) - min(i, j) pairs. Divide each entry by
    x^min(i, j) beforehand and multiply it back afterwards, and that deal is as plain as the one to the first pool.
    """
    (mine, my_weights), (theirs, their_weights) = first, second
    pairs = min(mine, theirs)
    # The table goes by the dice left. Rather than divide, multiply by what x^pairs has over that.
    shifts = [[bits * (pairs - min(mine - a, theirs - b)) for b in range(theirs + 1)] for a in range(mine + 1)]
    table: list[Any] = [[0] * (theirs + 1) for _ in range(mine + 1)]
    table[mine][theirs] = 1
    for my_weight, their_weight in zip(my_weights, their_weights, strict=True):
        for left, (row, up) in enumerate(zip(table, shifts, strict=True)):
            table[left] = list(map(rshift, _dealt(list(map(lshift, row, up)), their_weight), up))
        table = list(zip(*[_dealt(list(column), my_weight) for column in zip(*table, strict=True)], strict=True))
        yield unpacked(int(table[0][0]), bits)


def _dealt(by_left: list[Any], weight: int) -> list[Any]:
    """The weights by dice left, after a face. With y for a die that is left, each now is y or shows it: y + weight."""
    found: list[Any] = fmpz_poly(by_left)(fmpz_poly([weight, 1])).coeffs()
    return found + [0] * (len(by_left) - len(found))
