"""The total that is kept from a pool with many hands, such as one of dice that earn extra dice.

Kinds of dice whose faces do not overlap are sure to sort in layers: the 10s that exploded over the dice that did not.
A hand then keeps a fixed run of places from each layer, whatever is rolled, and its total is the sum of those. Many
hands keep the same from a layer, or nothing, so each such total is worked out once.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

from exactdice import limits
from exactdice.dice import costs, extras
from exactdice.dice.conditions import Score
from exactdice.dice.distribution import certain, mixture
from exactdice.dice.groups import Groups, kept_total
from exactdice.dice.hands import Hand, ends_of
from exactdice.dice.outcomes import Number
from exactdice.dice.queries import Cuts, Window, window
from exactdice.dice.roll import Roll

_NOTHING = certain(0)


class _Layer(NamedTuple):
    dice: Groups
    kept: Window


class _Case(NamedTuple):
    """The layers that it keeps from, lowest first, and what is added by extra dice that no cut reaches."""

    share: Number
    layers: tuple[_Layer, ...]
    more: Roll


def kept_from(hands: Sequence[Hand], cuts: Cuts, score: Score | None) -> Roll:
    limits.charge(costs.keeping_hands(len(hands)))
    kinds = {die for hand in hands for _, die in hand.dice}
    if not any(hand.runs for hand in hands) and len(set(_depths(kinds).values())) <= 1:  # they have nothing to share
        in_turn = limits.track(limits.dearest_first(hands), len(hands), costs.KEEPING)
        return mixture((hand.weight, kept_total(hand.dice, window(cuts, hand.size), score)) for hand in in_turn)
    held = list(_with_extras(hands, cuts, score))
    depth_of = _depths({die for _, dice, _ in held for _, die in dice})
    cases = [_Case(share, _layers(dice, cuts, depth_of), more) for share, dice, more in held]
    return _summed(cases, lru_cache(maxsize=256)(lambda layer: kept_total(layer.dice, layer.kept, score)))


def _with_extras(hands: Sequence[Hand], cuts: Cuts, score: Score | None) -> Iterator[tuple[Number, Groups, Roll]]:
    near_cuts = cache(partial(extras.near_cuts, score=score))  # no key, since a user's function may have no hash
    for hand in hands:
        if not hand.runs:
            yield hand.weight, hand.dice, _NOTHING
            continue
        cases = near_cuts(tuple(hand.runs), extras.reach_of(cuts, hand))
        limits.charge(costs.keeping_hands(len(cases)))
        for chance, near, more in cases:
            yield hand.weight * chance, [*hand.dice, *near], more


def _depths(kinds: set[Roll]) -> dict[Roll, int]:
    """The layer of each kind, from the top. Unless all show numbers, there is just one."""
    if not all(die.numeric for die in kinds):
        return dict.fromkeys(kinds, 0)
    ends = {die: ends_of(die) for die in kinds}
    found, depth, floor = {}, 0, max(ends.values(), default=(0, 0))[0]
    for die in sorted(kinds, key=ends.__getitem__, reverse=True):
        highest, lowest = ends[die]
        if highest <= floor:
            depth += 1
        found[die], floor = depth, min(floor, lowest)
    return found


def _layers(dice: Groups, cuts: Cuts, depth_of: dict[Roll, int]) -> tuple[_Layer, ...]:
    """Those that are wholly kept lie together and are taken as one, so there are three at most."""
    by_depth = defaultdict(list)
    for count, die in dice:
        if count:
            by_depth[depth_of[die]].append((count, die))
    found, above, places = list[_Layer](), 0, window(cuts, sum(count for count, _ in dice))
    for _, groups in sorted(by_depth.items()):
        size = sum(count for count, _ in groups)
        kept, above = places.within(above, size), above + size
        if kept.keep == size and found and not found[-1].kept.skip:
            whole = found.pop()
            groups, kept = [*whole.dice, *groups], Window(0, whole.kept.keep + size)
        if kept.keep:
            found.append(_Layer(tuple(groups), kept))
    return tuple(reversed(found))


def _summed(cases: Sequence[_Case], kept: Callable[[_Layer], Roll]) -> Roll:
    """The cases that have the same lowest layer add it at one go, to the mixture of all else that they have."""
    by_lowest: dict[tuple[_Layer, ...], list[_Case]] = defaultdict(list)
    for share, layers, more in cases:
        by_lowest[layers[:1]].append(_Case(share, layers[1:], more))

    def total(lowest: tuple[_Layer, ...], rests: list[_Case]) -> Roll:
        if not lowest:
            return mixture((rest.share, rest.more) for rest in rests)
        return kept(*lowest) + _summed(rests, kept)

    in_turn = limits.track(limits.dearest_first(by_lowest.items()), len(by_lowest), costs.KEEPING)
    return mixture((sum(rest.share for rest in rests), total(lowest, rests)) for lowest, rests in in_turn)
