"""Questions that a fold can answer, but polynomials answer far sooner: on pools paired off, and on a hand of cards."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import comb
from operator import lshift, rshift
from typing import Any

from flint import fmpz, fmpz_poly

from exactdice.combinatorics.keep import Group
from exactdice.combinatorics.packed import digits, unpacked
from exactdice.combinatorics.sums import Weights, weights_of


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


def hand_total(cards: Mapping[int, int], size: int, step: int, bits: int) -> Weights:
    """Weights of the points on `size` cards, from the number of cards with each amount of points.

    The kinds of card join one at a time. For each number of cards held, the weights of the totals are the digits of
    one number, so that more points are a shift.
    """
    lowest, left = min(cards), sum(cards.values())
    hands = {0: fmpz(1)}
    for points, number in cards.items():
        left -= number
        shift = bits * ((points - lowest) // step)
        choices = [comb(number, taken) for taken in range(min(number, size) + 1)]
        joined: dict[int, Any] = defaultdict(int)
        for held, totals in hands.items():
            for taken in range(max(size - held - left, 0), min(number, size - held) + 1):
                joined[held + taken] += totals * choices[taken] << shift * taken
        hands = joined
    return weights_of(digits(int(hands[size]), bits), size * lowest, step)


def different_hands(cards: Sequence[int], size: int) -> int:
    """A hand has from none to all of each kind of card, so this is y^size in a product of 1 + y + y^2 + ..."""
    hands = fmpz_poly([1])
    for number, alike in Counter(cards).items():
        hands = hands.mul_low(fmpz_poly([1] * (min(number, size) + 1)).pow_trunc(alike, size + 1), size + 1)
    return int(hands[size])


def hand_sets(cards: Sequence[int], size: int) -> Iterator[Weights]:
    """Weights of the most cards alike in a hand, as differences of "no card comes more than m times".

    Those hands are counted by y^size in the product, over the kinds of card, of (1 + y)^number cut off after y^m.
    """
    found: Weights = {}
    before, kinds = 0, Counter(cards)
    for most in range(min(max(cards), size) + 1):
        hands = fmpz_poly([1])
        for number, alike in kinds.items():
            taken = fmpz_poly([comb(number, held) for held in range(most + 1)])
            hands = hands.mul_low(taken.pow_trunc(alike, size + 1), size + 1)
        if hands[size] > before:
            found[most], before = int(hands[size]) - before, int(hands[size])
        yield found
