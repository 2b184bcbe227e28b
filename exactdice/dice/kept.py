"""What a keep leaves of like dice, as a pool with no cut pending, in far fewer cases than it has rolls.

Once the face of the last die kept is known, those that beat it are ordinary dice that have only the better faces.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

from exactdice.combinatorics import methods
from exactdice.combinatorics.reading_costs import kept_cases
from exactdice.combinatorics.sums import sharings
from exactdice.dice.distribution import Distribution, finite
from exactdice.dice.hands import Hand, hands_of
from exactdice.dice.parts import Die, Part, Together, dice_of, either, is_finite
from exactdice.dice.queries import Cuts, Window, has_sifts, window

Lots = tuple[tuple[int, int, int], ...]  # each is so many dice, with their best face and their worst

_ROLLS_A_CASE = 3  # under which a list of rolls is quicker to read, since its dice have only one face


def as_part(dice: Part, cuts: Cuts) -> Part | None:
    """None unless they are like dice that show numbers, and that have many rolls."""
    if has_sifts(cuts) or not is_finite(dice) or len(kinds := set(dice_of(dice))) != 1:
        return None
    if not (die := kinds.pop()).faces.numeric:
        return None
    hands = hands_of(dice)
    faces, most = list(finite(die.faces).weight_of.items())[::-1], max(hand.size for hand in hands)
    skip, keep = window(cuts, most)
    if keep == most > 0:
        return dice
    if _ROLLS_A_CASE * kept_cases(most, len(faces), skip, keep) > sharings(keep, len(faces)):
        return None

    @cache  # one for each run of faces, which a modifier changes once
    def showing(best: int, worst: int) -> Die:
        return Die(Distribution.in_order(dict(reversed(faces[best : worst + 1]))), die.fresh)

    weights = _weighed(hands, [weight for _, weight in faces], cuts)
    rolls = weights.total()
    return either(
        (Fraction(weight, rolls), Together(tuple((count, showing(best, worst)) for count, best, worst in lots)))
        for lots, weight in weights.items()
    )


def _weighed(hands: Sequence[Hand], weights: list[int], cuts: Cuts) -> Counter[Lots]:
    """The dice that a hand lacks may fall in any way. The largest comes first, to meet any limit at once."""
    found, most = Counter[Lots](), max(hand.size for hand in hands)
    for hand in sorted(hands, key=lambda hand: -hand.size):
        share = hand.weight * sum(weights) ** (most - hand.size)
        for lots, ways in _cases(hand.size, weights, window(cuts, hand.size)):
            found[lots] += share * ways
    return found


def _cases(count: int, weights: list[int], places: Window) -> Iterator[tuple[Lots, int]]:
    if not places.keep:
        yield (), sum(weights) ** count
        return
    for (top, on_top, bottom, on_bottom), ways in methods.kept_dice(count, weights, *places):
        between = places.keep - on_top - on_bottom
        lots = (on_top, top, top), (between, top + 1, bottom - 1), (on_bottom, bottom, bottom)
        if ways:
            yield tuple(lot for lot in lots if lot[0]), ways
