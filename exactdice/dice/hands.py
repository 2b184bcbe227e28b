"""The hands of a pool: each way in which it can be made up, as so many dice of each kind."""

from bisect import bisect_right
from collections import defaultdict
from fractions import Fraction
from itertools import accumulate
from math import lcm, prod
from operator import mul
from typing import NamedTuple, TypeAlias

from exactdice import limits
from exactdice.combinatorics.sums import sharings
from exactdice.dice import costs
from exactdice.dice.distribution import Distribution, certain, finite, mixture, needs_cap
from exactdice.dice.groups import FiniteGroups, add_up, repeated
from exactdice.dice.parts import Die, Either, Extras, Part, by_faces, fixed_dice
from exactdice.dice.roll import Roll

Kind: TypeAlias = Die | Extras

FINITE_ONLY = "reading sets, runs, pairs or each separate die of an exploding pool, or only(...) of its kept dice,"


class Hand(NamedTuple):
    """Its dice, with like ones merged, and its runs of extra dice."""

    weight: int
    dice: list[tuple[int, Roll]]
    runs: list[tuple[int, Extras]]

    @property
    def size(self) -> int:
        """Without the runs."""
        return sum(count for count, _ in self.dice)

    def finite_dice(self) -> FiniteGroups:
        found = [(count, die) for count, die in self.dice if isinstance(die, Distribution)]
        if self.runs or len(found) < len(self.dice):
            raise needs_cap(FINITE_ONLY)
        return found


def hands_of(part: Part) -> list[Hand]:
    """Plain dice have just one, and a choice among plain dice has one for each case, but for those that are alike."""
    cases = part.cases if isinstance(part, Either) else [(Fraction(1), part)]
    scale = lcm(*{chance.denominator for chance, _ in cases})
    weights: dict[frozenset[tuple[int, Roll]], int] = defaultdict(int)
    for chance, case in cases:
        if (fixed := fixed_dice(case)) is None:
            return _added_up(part)
        weights[frozenset(by_faces(fixed))] += chance.numerator * (scale // chance.denominator)
    return [Hand(weight, list(dice), []) for dice, weight in weights.items()]


def _added_up(part: Part) -> list[Hand]:
    """The counts of the kinds are the digits of one number, and so add up as rolls do."""
    most = _most_of_each(part)
    limits.charge(costs.table(len(most), 2 * len(most), costs.HANDS))
    bases = [max(count + 1, 3) for count in most.values()]  # powers of two would share few hashes
    kinds, worths = list(most), list(accumulate(bases, mul, initial=1))
    weights = finite(_counted(part, dict(zip(kinds, worths, strict=False)))).weight_of
    limits.charge(costs.making_hands(len(weights), worths[-1].bit_length()))
    return [_hand(weight, number, kinds, worths) for number, weight in weights.items()]


def _kind(part: Kind) -> Kind:
    """Once the pool is read, it no longer matters how a die would be rolled afresh."""
    return Die(part.faces, None) if isinstance(part, Die) else part


def _most_of_each(part: Part) -> dict[Kind, int]:
    if isinstance(part, Kind):
        return {_kind(part): 1}
    found: dict[Kind, int] = defaultdict(int)
    if isinstance(part, Either):
        for _, inner in part.cases:
            for kind, most in _most_of_each(inner).items():
                found[kind] = max(found[kind], most)
        return found
    for count, inner in part.parts:
        if count:
            for kind, most in _most_of_each(inner).items():
                found[kind] += count * most
    return found


def _counted(part: Part, worth: dict[Kind, int]) -> Roll:
    if isinstance(part, Kind):
        return certain(worth[_kind(part)])
    if isinstance(part, Either):
        return mixture((chance, _counted(inner, worth)) for chance, inner in part.cases)
    if (fixed := fixed_dice(part)) is not None:
        return certain(sum(count * worth[_kind(die)] for count, die in fixed))
    return add_up([repeated(_counted(inner, worth), count) for count, inner in part.parts if count])


def _hand(weight: int, number: int, kinds: list[Kind], worths: list[int]) -> Hand:
    """Digit by digit from the highest, passing over the kinds that it lacks, which may be many."""
    hand = Hand(weight, [], [])
    while number:
        place = bisect_right(worths, number) - 1
        count, number = divmod(number, worths[place])
        if isinstance(kind := kinds[place], Die):
            hand.dice.insert(0, (count, kind.faces))
        else:
            hand.runs.insert(0, (count, kind))
    return hand


def most_hands(part: Part) -> int:
    """A bound on how many there are, which takes no list of them."""
    if isinstance(part, Kind):
        return 1
    if isinstance(part, Either):
        return sum(most_hands(inner) for _, inner in part.cases)
    return prod(sharings(count, most_hands(inner)) for count, inner in part.parts)
