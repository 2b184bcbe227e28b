"""What a keep leaves of like dice, as a pool with no cut pending, in far fewer cases than it has rolls.

Once the face of the last die kept is known, those that beat it are ordinary dice that have only the better faces.
"""

from fractions import Fraction
from functools import cache

from exactdice.combinatorics import methods
from exactdice.combinatorics.costs import kept_cases
from exactdice.combinatorics.sums import sharings
from exactdice.dice.distribution import Distribution
from exactdice.dice.parts import Die, Part, Together, either, fixed_dice
from exactdice.dice.queries import Cuts, has_sifts, window

_DEARER = 3  # times, that such a case is than one with only fixed faces


def as_part(dice: Part, cuts: Cuts) -> Part | None:
    """None unless they are like dice that show numbers, and that have many rolls."""
    match fixed_dice(dice):
        case [(count, Die(Distribution(numeric=True) as die, fresh))] if not has_sifts(cuts):
            skip, keep = window(cuts, count)
        case _:
            return None
    if keep == count:
        return dice
    weights = list(die.weight_of.items())
    if not keep or _DEARER * kept_cases(count, len(weights), skip, keep) > sharings(keep, len(weights)):
        return None

    @cache  # one for each run of faces, which a modifier changes once
    def showing(best: int, worst: int) -> Die:
        return Die(Distribution.in_order(dict(weights[len(weights) - 1 - worst : len(weights) - best])), fresh)

    cases, rolls = [], die.total_weight**count
    for (top, on_top, bottom, on_bottom), ways in methods.kept_dice(count, [w for _, w in weights[::-1]], skip, keep):
        lots = [(on_top, top, top), (keep - on_top - on_bottom, top + 1, bottom - 1), (on_bottom, bottom, bottom)]
        if ways:
            kept = Together(tuple((number, showing(best, worst)) for number, best, worst in lots if number))
            cases.append((Fraction(ways, rolls), kept))
    return either(cases)
