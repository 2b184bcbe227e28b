"""Totals and sets in a hand of cards. A fold gives the same, more slowly."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from operator import mul
from typing import Any

from flint import fmpz, fmpz_poly

from exactdice.combinatorics.dealing import ways_in_turn
from exactdice.combinatorics.keep import Keep
from exactdice.combinatorics.packed import make_room, unpacked
from exactdice.combinatorics.sums import Weights


def kept_total(problem: Keep, bits: int) -> Iterator[Weights]:
    """Its one group is the hand, with the deck's number of cards for each face. No face has under 0 points.

    The faces join one at a time. For each number of cards held, the weights of the totals are the digits of one number,
    so that more points are a shift. Once no kept place is open, the rest of the hand may be any of the cards left.
    """
    ((size, cards),), points, skip, keep = problem
    end, left = skip + keep, sum(cards)
    hands, total = {0: fmpz(1)}, fmpz()
    make_room(bits * problem.sums)
    for number, point in zip(cards, points, strict=True):
        left, shift = left - number, bits * point
        choices = ways_in_turn(number, range(min(number, size) + 1))
        endings = ways_in_turn(left, range(size - end + 1))[::-1]
        joined: dict[int, Any] = defaultdict(int)
        for held, totals in hands.items():
            skipped, wanted = max(skip - held, 0), end - held
            for taken in range(max(size - held - left, 0), min(number + 1, wanted)):
                joined[held + taken] += totals * choices[taken] << shift * max(taken - skipped, 0)
            if wanted <= number:
                total += totals * sum(map(mul, choices[wanted:], endings)) << shift * (wanted - skipped)
        hands = joined
        yield {}
    yield unpacked(int(total), bits)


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
            taken = fmpz_poly(ways_in_turn(number, range(most + 1)))
            hands = hands.mul_low(taken.pow_trunc(alike, size + 1), size + 1)
        if hands[size] > before:
            found[most], before = int(hands[size]) - before, int(hands[size])
        yield found
