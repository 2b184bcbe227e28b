"""Rules that many games share: named bands of results, and attrition."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise
from math import ceil

from exactdice import limits
from exactdice.combinatorics import attrition
from exactdice.combinatorics.line import Line
from exactdice.dice.distribution import Distribution, as_roll, certain, denominator, integers
from exactdice.dice.outcomes import Number, checked, number
from exactdice.dice.roll import Roll
from exactdice.dice.scales import labels
from exactdice.dice.unbounded import clamped, from_line
from exactdice.errors import DiceError
from exactdice.figures import plain

(NEVER,) = labels("never")


@limits.budgeted
def bands(roll: Roll, lowest: str, starts: Mapping[str, Number]) -> Distribution:
    """Ordered labels for a roll: `lowest`, until each further band begins at its start.

    >>> bands(d(6), "Miss", {"Hit": 4, "Crit": 6})
    Distribution({'Miss': 3, 'Hit': 2, 'Crit': 1})
    """
    ends = [number(checked(start)) for start in starts.values()]
    if any(a > b for a, b in pairwise(ends)):
        raise DiceError(
            f"each band must start no lower than the one before, but these start at {', '.join(map(plain, ends))}"
        )
    reached = [Fraction(1), *[as_roll(roll).at_least(end) for end in ends], Fraction()]
    return Distribution({band: a - b for band, (a, b) in zip(labels(lowest, *starts), pairwise(reached), strict=True)})


@limits.budgeted
def rolls_to_reach(roll: Roll, total: Number) -> Roll:
    """How many rolls it takes for their sum to reach `total`: the label "never" if the roll is always 0.

    >>> rolls_to_reach(d(2), 2)
    Distribution({1: 1, 2: 1})
    """
    roll, total = as_roll(roll), number(checked(total))
    if roll.at_least(0) < 1:
        raise DiceError("the roll must never be negative, or the total could slip back; use max(roll, 0)")
    if total <= 0:
        return certain(0)
    miss = roll.probability(0)
    if miss == 1:
        return certain(NEVER)
    # Count the rolls that add something first. Each of those then comes after a run of rolls that add nothing.
    hit = certain(clamped(roll, highest=total)).given(lambda amount: amount > 0)
    parts = denominator(hit)
    needed = Distribution.in_order(attrition.rolls_needed(integers(hit, parts), ceil(total * parts)))
    if not miss:
        return needed
    return from_line(Line.geometric(miss).shifted(1).compounded(Line.of(needed.weight_of)), 1)
