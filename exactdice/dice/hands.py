"""The hands of a pool: each way in which it can be made up, as so many dice of each kind."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import accumulate
from math import inf, prod
from operator import mul
from typing import NamedTuple, TypeAlias

from exactdice import limits
from exactdice.combinatorics.long_fractions import over_one_denominator
from exactdice.combinatorics.sums import sharings
from exactdice.dice import costs
from exactdice.dice.distribution import Distribution, certain, finite, mapped, mixture, needs_cap
from exactdice.dice.groups import FiniteGroups, repeated
from exactdice.dice.outcomes import Number
from exactdice.dice.parts import ONLY_ADDED_UP, Countless, Die, Either, Extras, Part, Together, by_faces, fixed_dice
from exactdice.dice.queries import Cut, Cuts
from exactdice.dice.roll import Roll

Kind: TypeAlias = Die | Extras
Ends: TypeAlias = tuple[Number | float, Number | float]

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


def hands_of(part: Part, reads: Sequence[Cuts] = ()) -> list[Hand]:
    """Plain dice have just one, and a choice among plain dice has one for each case, but for those that are alike.

    If the cuts of all the `reads` of the pool are given, dice that none of them can reach may be left out.
    """
    cases = part.cases if isinstance(part, Either) else [(Fraction(1), part)]
    shares, _ = over_one_denominator([chance for chance, _ in cases])
    weights: dict[frozenset[tuple[int, Roll]], int] = defaultdict(int)
    for share, (_, case) in zip(shares, cases, strict=True):
        if (fixed := fixed_dice(case)) is None:
            return _added_up(part, _widest_keep(reads))
        weights[frozenset(by_faces(fixed))] += share
    return [Hand(weight, list(dice), []) for dice, weight in weights.items()]


def _widest_keep(reads: Sequence[Cuts]) -> Cut | None:
    """One that leaves every die that is read, if all the reads stay near the same end."""
    keeps = list(filter(None, map(_first_keep, reads)))
    if len(keeps) < len(reads) or len({cut.highest for cut in keeps}) != 1:
        return None
    return max(keeps)


def _first_keep(cuts: Cuts) -> Cut | None:
    """With the drops that come before it, which must be from its own end: `dh2 kh3` reads within `kh5`."""
    dice = 0
    for cut in cuts:
        if not isinstance(cut, Cut) or cut.highest != cuts[0].highest:
            return None
        dice += cut.dice
        if cut.keeps:
            return cut._replace(dice=dice)
    return None


def _added_up(part: Part, keep: Cut | None) -> list[Hand]:
    packing = _Packing(part, keep)
    weights = finite(packing.counted(part)).weight_of
    limits.charge(costs.making_hands(len(weights), packing.bits))
    return [packing.hand(weight, number) for number, weight in weights.items()]


class _Packing:
    """The counts of the kinds are the digits of one number, and so add up as rolls do."""

    def __init__(self, part: Part, keep: Cut | None) -> None:
        most = _most_of_each(part)
        limits.charge(costs.table(len(most), 2 * len(most), costs.HANDS))
        bases = [max(count + 1, 3) for count in most.values()]  # powers of two would share few hashes
        self.kinds, self.worths = list(most), list(accumulate(bases, mul, initial=1))
        self.worth_of, self.bits = dict(zip(most, self.worths, strict=False)), self.worths[-1].bit_length()
        self.kept, self.ranks = (keep.dice, _ranks(self.kinds, keep.highest)) if keep else (0, {})

    def counted(self, part: Part) -> Roll:
        if isinstance(part, Kind):
            return certain(self.worth_of[_kind(part)])
        if isinstance(part, Either):
            return mixture((chance, self.counted(inner)) for chance, inner in part.cases)
        if (fixed := fixed_dice(part)) is not None:
            return certain(sum(count * self.worth_of[_kind(die)] for count, die in fixed))
        assert isinstance(part, Together)
        return self._added([repeated(self.counted(inner), count) for count, inner in part.parts if count])

    def _added(self, rolls: list[Roll]) -> Roll:
        """In halves. A die that is out of reach stays so whatever joins it, so each half can do without it."""
        half = len(rolls) // 2
        found = self._added(rolls[:half]) + self._added(rolls[half:]) if half else rolls[0]
        if not self.ranks:
            return found
        limits.charge(costs.making_hands(len(finite(found).weight_of), self.bits))
        return mapped(found, self._trimmed)

    def _trimmed(self, number: int) -> int:
        """Without the dice that are sure to find no room in the keep. Of dice with one face, any that fit will do.

        No two kinds are each sure to come before the other: they would have the same one face, and so be one kind.
        """
        ranked = [(place, count, *self.ranks[place]) for place, count in self._digits(number) if place in self.ranks]
        for place, count, best, worst in ranked:
            before = sum(dice for other, dice, _, its_worst in ranked if its_worst >= best and other != place)
            room = max(self.kept - before, 0)
            if not room or (best == worst and room < count):
                number -= self.worths[place] * (count - room)
        return number

    def _digits(self, number: int) -> Iterator[tuple[int, int]]:
        """Each place with its count, from the highest. It passes over the kinds that are lacking, which may be many."""
        while number:
            place = bisect_right(self.worths, number) - 1
            count, number = divmod(number, self.worths[place])
            yield place, count

    def hand(self, weight: int, number: int) -> Hand:
        hand = Hand(weight, [], [])
        for place, count in self._digits(number):
            if isinstance(kind := self.kinds[place], Die):
                hand.dice.insert(0, (count, kind.faces))
            else:
                hand.runs.insert(0, (count, kind))
        return hand


def _ranks(kinds: list[Kind], highest: bool) -> dict[int, Ends]:
    """By place, each die's best face and its worst, with the better the greater. Empty unless all show numbers."""
    dice = {place: kind.faces for place, kind in enumerate(kinds) if isinstance(kind, Die)}
    if not all(die.numeric for die in dice.values()):
        return {}
    found = {place: ends_of(die) for place, die in dice.items()}
    return found if highest else {place: (-low, -high) for place, (high, low) in found.items()}


def ends_of(die: Roll) -> Ends:
    """Its highest face and its lowest."""
    highest = inf if "highest" in die.open_ends else die.quantile(1)
    lowest = -inf if "lowest" in die.open_ends else die.quantile(0)
    return highest, lowest


def _kind(part: Kind) -> Kind:
    """Once the pool is read, it no longer matters how a die would be rolled afresh."""
    return Die(part.faces, None) if isinstance(part, Die) else part


def _most_of_each(part: Part) -> dict[Kind, int]:
    if isinstance(part, Kind):
        return {_kind(part): 1}
    if isinstance(part, Countless):
        raise needs_cap(ONLY_ADDED_UP)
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


def most_hands(part: Part) -> int:
    """A bound on how many there are, which takes no list of them. The part must be finite."""
    assert not isinstance(part, Countless)
    if isinstance(part, Kind):
        return 1
    if isinstance(part, Either):
        return sum(most_hands(inner) for _, inner in part.cases)
    return prod(sharings(count, most_hands(inner)) for count, inner in part.parts)
