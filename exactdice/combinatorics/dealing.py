"""The ways in which the dice that have no face yet can show the next one."""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import accumulate, product, repeat
from math import comb, prod
from operator import mul
from types import MappingProxyType
from typing import Any, NamedTuple

from exactdice.combinatorics.keep import Group

Left = tuple[int, ...]  # dice of each group that have no face yet
Hands = Mapping[Left, int]
Deals = tuple[Sequence[Any], Iterable[Left], list[int]]  # for each: how many show the face, the dice left, its weight


class Dice(NamedTuple):
    """`owners` has the pool that each group belongs to, in order. With several, a count is a tuple: one for each.

    The groups that are `drawn` are cards from the deck given, and their weights are its numbers of cards. If the
    numbers of dice are left to chance, `hands` has the weight of each, and the groups have the most. `reaches` says
    for each pool that only so many of its dice are read, the first to be dealt.
    """

    groups: Sequence[Group]
    owners: Sequence[int] = ()
    drawn: Mapping[int, Hashable] = MappingProxyType({})
    hands: Hands = MappingProxyType({})
    reaches: Sequence[int] = ()


class Dealer:
    def __init__(self, dice: Dice) -> None:
        groups, owners = dice.groups, dice.owners or [0] * len(dice.groups)
        self.dice, self.hands = dice, dice.hands or {tuple(count for count, _ in groups): 1}
        self._pools = [slice(bisect_left(owners, pool), bisect_right(owners, pool)) for pool in sorted(set(owners))]
        self._unread = [0] * len(self._pools)  # the last dice of each pool to be dealt, at the least
        if dice.reaches and not dice.drawn:
            sizes = [min(sum(hand[pool]) for hand in self.hands) for pool in self._pools]
            self._unread = [max(size - reach, 0) for size, reach in zip(sizes, dice.reaches, strict=True)]
        self._drawn = [group in dice.drawn for group in range(len(groups))]
        self._homes = homes_by_face(groups, owners)
        self._now = list(zip(*[weights for _, weights in groups], strict=True))  # by face, each group's weight for it
        from_last = [accumulate(reversed(weights[1:]), initial=0) for _, weights in groups]
        self._later = list(zip(*from_last, strict=True))[::-1]  # and for all the faces after it
        self._last_deals: dict[Left, tuple[Any, Left, int]] = {}

    def starts(self) -> Hands:
        """The dice that a hand lacks may fall in any way, so that all hands have the same number of ways to fall."""
        found, groups = {}, self.dice.groups
        for hand, weight in self.hands.items():
            absent = [sum(weights) ** (most - count) for (most, weights), count in zip(groups, hand, strict=True)]
            found[hand] = weight * prod(absent)
        return found

    def count(self, face: int, left: Left) -> int:
        """Of the deals of a face."""
        choices = self._choices(face, left)
        if not any(self._unread):
            return prod(map(len, choices))
        pools = zip(self._pools, self._unread, strict=True)
        return prod(prod(map(len, choices[pool])) + bool(unread) for pool, unread in pools)

    def endings(self, face: int, left: Left) -> int:
        """The ways for these dice to fall on the faces after one."""
        return self._ways(left, left, self._later[face])

    def deals(self, faces: Sequence[int], left: Left) -> Deals:
        """With counts for each face: of one, or of the last two.

        The dice that do not show the last but one must show the last. So the largest table need never be made.
        """
        counts, rests, ways = self._deals(faces[0], left)
        if len(faces) == 1:
            return [counts], rests, ways
        last_counts, rests, last_ways = zip(*map(self._last_deal, rests), strict=True)
        return [counts, last_counts], rests, list(map(mul, ways, last_ways))

    def _last_deal(self, left: Left) -> tuple[Any, Left, int]:
        if left not in self._last_deals:
            (self._last_deals[left],) = zip(*self._deals(len(self._now) - 1, left), strict=True)
        return self._last_deals[left]

    def _choices(self, face: int, left: Left) -> list[range]:
        """How many of each group may show the face, short of taking every place that is still read."""
        choices = list(map(_may_take, left, self._now[face], self._later[face], self._drawn))
        for pool, unread in zip(self._pools, self._unread, strict=True):
            if unread:
                choices[pool] = [range(own.start, min(own.stop, sum(left[pool]) - unread)) for own in choices[pool]]
        return choices

    def _deals(self, face: int, left: Left) -> Deals:
        choices = self._choices(face, left)
        if any(self._unread):
            each = [self._cut_short(face, left, choices, *pair) for pair in zip(self._pools, self._unread, strict=True)]
            counts, rests_by_pool, ways_by_pool = zip(*each, strict=True)
            rests: Iterable[Left] = map(sum, product(*rests_by_pool), repeat(()))
            ways = list(map(prod, product(*ways_by_pool)))
        else:
            counts = tuple(map(sum, product(*choices[pool])) for pool in self._pools)
            rests, ways = product(*map(_waiting, left, choices)), self._ways_of(face, left, choices)
        if face + 1 < len(self._homes) and self._homes[face + 1] != self._homes[face]:
            rests = map(gone_home, rests, repeat(self._homes[face + 1]))
        return list(product(*counts) if len(counts) > 1 else counts[0]), rests, ways

    def _cut_short(self, face: int, left: Left, choices: list[range], pool: slice, unread: int) -> Deals:
        """For one pool. The deals beyond the choices all take every place that is still read, so they are as one.

        It leaves no dice: its weight is all the ways for them to fall from this face on, less those of the other deals.
        """
        own, rows, waiting = left[pool], [], []
        every = chosen = 1
        for dice, taken, now, later in zip(
            own, choices[pool], self._now[face][pool], self._later[face][pool], strict=True
        ):
            rows.append(_ways_in_turn(dice, taken, now))
            waiting.append(_waiting(dice, taken))
            every *= (now + later) ** dice
            chosen *= sum(map(mul, rows[-1], map(pow, repeat(later), waiting[-1])))
        counts, rests = list(map(sum, product(*choices[pool]))), list(product(*waiting))
        ways = list(map(prod, product(*rows)))
        if every == chosen:
            return counts, rests, ways
        return [*counts, max(sum(own) - unread, 0)], [*rests, (0,) * len(own)], [*ways, every - chosen]

    def _ways_of(self, face: int, left: Left, choices: list[range]) -> list[int]:
        if self.dice.drawn:
            return [self._ways(left, taken, self._now[face]) for taken in product(*choices)]
        return list(map(prod, product(*map(_ways_in_turn, left, choices, self._now[face]))))

    def _ways(self, left: Left, taken: Sequence[int], weights: Sequence[int]) -> int:
        """Choose the dice that show these faces, and a side for each; or the cards, from those that no hand has yet."""
        ways, gone = 1, dict.fromkeys(self.dice.drawn.values(), 0)
        for group, (dice, count, weight) in enumerate(zip(left, taken, weights, strict=True)):
            if group in self.dice.drawn:
                ways *= comb(max(weight - gone[self.dice.drawn[group]], 0), count)
                gone[self.dice.drawn[group]] += count
            else:
                ways *= comb(dice, count) * weight**count
        return ways


def _may_take(dice: int, now: int, later: int, drawn: bool) -> range:
    """A group takes none of a face that it lacks, and must take all that the later faces cannot."""
    if drawn:
        return range(max(dice - later, 0), min(dice, now) + 1)
    if not now:
        return range(1)
    return range(0 if later else dice, dice + 1)


def _waiting(dice: int, taken: range) -> range:
    return range(dice - taken.start, dice - taken.stop, -1)


def _ways_in_turn(dice: int, choices: Sequence[int], weight: int) -> list[int]:
    """For numbers of dice from 0 up, each binomial comes from the one before: to start afresh is far slower."""
    if len(choices) <= 1:  # none of them, or all
        return [weight**taken for taken in choices]
    row = [1]
    for taken in choices[:-1]:
        row.append(row[-1] * ((dice - taken) * weight) // (taken + 1))
    return row


def homes_by_face(groups: Sequence[Group], owners: Sequence[int]) -> list[list[int]]:
    """For each face and each group, the first group of its pool with the same weights from that face on.

    A d8 that shows neither 8 nor 7 is a d6, so from there it need not be counted apart from them.
    """
    homes = [list(owners)]
    for weights in reversed(list(zip(*[weights for _, weights in groups], strict=True))):
        first: dict[tuple[int, int], int] = {}
        homes.append([first.setdefault(rest, g) for g, rest in enumerate(zip(weights, homes[-1], strict=True))])
    return homes[:0:-1]


def gone_home(dice: Sequence[int], homes: list[int]) -> Left:
    moved = [0] * len(dice)
    for home, count in zip(homes, dice, strict=True):
        moved[home] += count
    return tuple(moved)
