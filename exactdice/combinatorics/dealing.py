"""The ways in which the dice that have no face yet can show the next one."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, product, repeat
from math import comb, prod
from operator import mul
from types import MappingProxyType
from typing import Any, NamedTuple

from exactdice.combinatorics.keep import Group

Left = tuple[int, ...]  # dice of each group that have no face yet
Hands = Mapping[Left, int]
Deals = tuple[Sequence[Any], Iterable[Left], list[int]]  # for each: how many show the face, the dice left, its weight

_FEW, _REMEMBERED = 50, 2000  # deals of a face to one pool that are worth keeping, and how many such lists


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
    """A deal is one for each pool. They are independent, but for cards that come from one deck."""

    def __init__(self, dice: Dice) -> None:
        groups, owners = dice.groups, dice.owners or [0] * len(dice.groups)
        self.dice, self.hands = dice, dice.hands or {tuple(count for count, _ in groups): 1}
        self._spans = [slice(bisect_left(owners, pool), bisect_right(owners, pool)) for pool in sorted(set(owners))]
        self._pools, kind = [], _OneOfSeveral if any(owners) else _Pool
        for place, span in enumerate(self._spans):
            fewest, is_drawn = min(sum(hand[span]) for hand in self.hands), span.start in dice.drawn
            unread = max(fewest - dice.reaches[place], 0) if dice.reaches and not is_drawn else 0
            self._pools.append(kind(groups[span], unread, is_drawn))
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
        return prod([pool.count(face, left[span]) for pool, span in zip(self._pools, self._spans, strict=True)])

    def endings(self, face: int, left: Left) -> int:
        """The ways for these dice to fall on the faces after one."""
        ways = 1
        if self.dice.drawn:
            ways = self._ways_to_draw([sum(left[span]) for span in self._spans], lambda pool: pool.later[face])
        for pool, span in zip(self._pools, self._spans, strict=True):
            if not pool.is_drawn:
                ways *= prod(map(pow, pool.later[face], left[span]))
        return ways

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
            (self._last_deals[left],) = zip(*self._deals(len(self._pools[0].now) - 1, left), strict=True)
        return self._last_deals[left]

    def _deals(self, face: int, left: Left) -> Deals:
        each = [pool.deals(face, left[span]) for pool, span in zip(self._pools, self._spans, strict=True)]
        if len(each) == 1 and not self.dice.drawn:
            return each[0]
        counts_by_pool, rests_by_pool, ways_by_pool = zip(*each, strict=True)
        counts, ways = list(product(*counts_by_pool)), list(map(prod, product(*ways_by_pool)))
        if self.dice.drawn:
            drawing = [self._ways_to_draw(taken, lambda pool: pool.now[face]) for taken in counts]
            ways = list(map(mul, ways, drawing))
        if len(each) == 1:
            return counts_by_pool[0], rests_by_pool[0], ways
        rests = map(sum, product(*rests_by_pool), repeat(()))  # each pool's tuple, end to end
        return counts, rests, ways

    def _ways_to_draw(self, taken: Sequence[int], cards_of: Callable[["_Pool"], Sequence[int]]) -> int:
        """Each hand chooses so many of some cards, from those that no hand has yet."""
        ways, gone = 1, dict.fromkeys(self.dice.drawn.values(), 0)
        for pool, span, count in zip(self._pools, self._spans, taken, strict=True):
            if pool.is_drawn:
                deck = self.dice.drawn[span.start]
                ways *= comb(max(cards_of(pool)[0] - gone[deck], 0), count)
                gone[deck] += count
        return ways


class _Pool:
    """The deals of one pool. Its last `unread` dice to be dealt change no answer. Cards are weighed by the dealer."""

    def __init__(self, groups: Sequence[Group], unread: int, is_drawn: bool) -> None:
        self.unread, self.is_drawn, self._homes = unread, is_drawn, homes_by_face(groups)
        self.now = list(zip(*[weights for _, weights in groups], strict=True))  # by face, each group's weight for it
        from_last = [accumulate(reversed(weights[1:]), initial=0) for _, weights in groups]
        self.later = list(zip(*from_last, strict=True))[::-1]  # and for all the faces after it

    def count(self, face: int, left: Left) -> int:
        return prod(map(len, self._choices(face, left))) + bool(self.unread)

    def _choices(self, face: int, left: Left) -> list[range]:
        """How many of each group may show the face, short of taking every place that is still read."""
        choices = map(_may_take, left, self.now[face], self.later[face], repeat(self.is_drawn))
        if not self.unread:
            return list(choices)
        return [range(own.start, min(own.stop, sum(left) - self.unread)) for own in choices]

    def deals(self, face: int, left: Left) -> Deals:
        choices = self._choices(face, left)
        waiting = list(map(_waiting, left, choices))
        counts, rests = list(map(sum, product(*choices))), list(product(*waiting))
        if self.is_drawn:
            return counts, rests, [1] * len(counts)
        rows = list(map(ways_in_turn, left, choices, self.now[face]))
        ways = list(map(prod, product(*rows)))
        if face + 1 < len(self._homes) and self._homes[face + 1] != self._homes[face]:
            rests = list(map(gone_home, rests, repeat(self._homes[face + 1])))
        if self.unread and (filling := self._ways_to_fill(face, left, rows, waiting)):
            return [*counts, max(sum(left) - self.unread, 0)], [*rests, (0,) * len(left)], [*ways, filling]
        return counts, rests, ways

    def _ways_to_fill(self, face: int, left: Left, rows: list[list[int]], waiting: list[range]) -> int:
        """The deals beyond the choices all take every place that is still read, so they are as one.

        It leaves no dice: its weight is all the ways for them to fall from this face on, less those of the other deals.
        """
        every = chosen = 1
        for dice, row, rests, now, later in zip(left, rows, waiting, self.now[face], self.later[face], strict=True):
            every *= (now + later) ** dice
            chosen *= sum(map(mul, row, map(pow, repeat(later), rests)))
        return every - chosen


class _OneOfSeveral(_Pool):
    """Beside other pools it has the same dice left time after time, so it remembers what it has lately dealt."""

    def __init__(self, groups: Sequence[Group], unread: int, is_drawn: bool) -> None:
        super().__init__(groups, unread, is_drawn)
        self._count, self._few_deals = lru_cache(_REMEMBERED)(super().count), lru_cache(_REMEMBERED)(super().deals)

    def count(self, face: int, left: Left) -> int:
        return self._count(face, left)

    def deals(self, face: int, left: Left) -> Deals:
        if self._count(face, left) > _FEW:
            return super().deals(face, left)
        return self._few_deals(face, left)


def _may_take(dice: int, now: int, later: int, drawn: bool) -> range:
    """A group takes none of a face that it lacks, and must take all that the later faces cannot."""
    if drawn:
        return range(max(dice - later, 0), min(dice, now) + 1)
    if not now:
        return range(1)
    return range(0 if later else dice, dice + 1)


def _waiting(dice: int, taken: range) -> range:
    return range(dice - taken.start, dice - taken.stop, -1)


def ways_in_turn(dice: int, choices: Sequence[int], weight: int = 1) -> list[int]:
    """For numbers of dice from 0 up, each binomial comes from the one before: to start afresh is far slower."""
    if len(choices) <= 1:  # none of them, or all
        return [weight**taken for taken in choices]
    row = [1]
    for taken in choices[:-1]:
        row.append(row[-1] * ((dice - taken) * weight) // (taken + 1))
    return row


def homes_by_face(groups: Sequence[Group]) -> list[list[int]]:
    """For each face and each group, the first group with the same weights from that face on.

    A d8 that shows neither 8 nor 7 is a d6, so from there it need not be counted apart from them.
    """
    homes = [[0] * len(groups)]
    for weights in reversed(list(zip(*[weights for _, weights in groups], strict=True))):
        first: dict[tuple[int, int], int] = {}
        homes.append([first.setdefault(rest, g) for g, rest in enumerate(zip(weights, homes[-1], strict=True))])
    return homes[:0:-1]


def gone_home(dice: Sequence[int], homes: list[int]) -> Left:
    moved = [0] * len(dice)
    for home, count in zip(homes, dice, strict=True):
        moved[home] += count
    return tuple(moved)
