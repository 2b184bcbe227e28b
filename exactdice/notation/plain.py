"""The commonest rolls, such as 3d6, 4d6dl1 and 2d20kh1 + 5, worked out with no syntax tree.

To build and walk a tree takes several times as long as such a roll does.
"""

from exactdice.combinatorics import methods
from exactdice.dice.distribution import Distribution
from exactdice.startup import pattern

_PLAIN = pattern(r"([1-9][0-9]{0,3})?d([1-9][0-9]{0,3})(?:([kd][hl])([0-9]{1,4}))?(?: ?([-+]) ?([0-9]{1,9}))?")


def plain_roll(text: str) -> Distribution | None:
    """None for any other text, and for a roll that is large enough to be worth a choice of algorithm."""
    if not (found := _PLAIN.fullmatch(text)):
        return None
    dice, sides, cut, amount, sign, bonus = found.groups()
    count = kept = int(dice or 1)
    if cut in ("kh", "kl"):
        kept = int(amount)
    elif cut:
        kept = count - int(amount)
    if not (weights := methods.few_fair_dice(count, int(sides), kept)):
        return None
    if cut in ("kl", "dh"):  # turn every die over, and the lowest are the highest
        weights.reverse()
    lowest = kept
    if sign:
        lowest += int(sign + bonus)
    return Distribution.in_order(dict(enumerate(weights, lowest)))
