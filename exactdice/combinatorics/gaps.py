"""Dice whose faces lie in close runs with wide gaps between, as in `{12d{1, 100, 10000} + 12d6}dh4dl4`.

The gaps part the faces into layers. Say how many dice of each kind fall in each layer: that is a hand. The layers are
sure to sort in order, so a hand keeps a fixed run of places from each, and its total is the sum of those independent
keeps. So no polynomial has to span a gap. A plain sum is a keep of all the dice.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise, product
from math import comb, prod
from typing import NamedTuple

from exactdice.combinatorics.keep import Keep, Rounds
from exactdice.combinatorics.sums import Weights, add_pairs, close_runs, sharings


class Hand(NamedTuple):
    counts: Sequence[Sequence[int]]  # for each kind, its dice in each layer
    keeps: Sequence[Keep]  # for each layer


def layers_of(problem: Keep) -> list[slice]:
    """A layer for each close run, of faces that are in order.

    But runs of a single face share a layer, if only one kind of die has them, since `sparse` is quick for those.
    """
    groups, points, *_ = problem
    runs = close_runs(points)
    layers = runs[:1]
    for above, run in pairwise(runs):
        both = slice(above.start, run.stop)
        kinds = [weights[both] for _, weights in groups if any(weights[both])]
        if len(points[both]) == 2 and len(kinds) == 1 and all(kinds[0]):
            layers[-1] = slice(layers[-1].start, run.stop)
        else:
            layers.append(run)
    return layers


def count_hands(problem: Keep) -> int:
    layers = layers_of(problem)
    return prod(sharings(count, sum(_can_show(weights, layers))) for count, weights in problem.groups)


def hands_of(problem: Keep) -> list[Hand]:
    layers = layers_of(problem)
    each = [_shared(count, _can_show(weights, layers)) for count, weights in problem.groups]
    return [_hand(problem, layers, counts) for counts in product(*each)]


def _can_show(weights: Sequence[int], layers: Sequence[slice]) -> list[bool]:
    return [any(weights[layer]) for layer in layers]


def _shared(dice: int, can_show: Sequence[bool]) -> Iterator[list[int]]:
    """Each way to share so many dice among the layers that they can show."""
    if not can_show:
        yield []
        return
    fewest = 0 if any(can_show[1:]) else dice
    most = dice if can_show[0] else 0
    for first in range(fewest, most + 1):
        for others in _shared(dice - first, can_show[1:]):
            yield [first, *others]


def _hand(problem: Keep, layers: Sequence[slice], counts: Sequence[Sequence[int]]) -> Hand:
    groups, points, skip, keep = problem
    keeps, above = [], 0
    for layer, dice in zip(layers, zip(*counts, strict=True), strict=True):
        size, first = sum(dice), max(skip - above, 0)
        kept = max(min(skip + keep - above, size) - first, 0)
        own = [(count, tuple(weights[layer])) for count, (_, weights) in zip(dice, groups, strict=True) if count]
        keeps.append(Keep(tuple(own), tuple(points[layer]), first, kept))
        above += size
    return Hand(counts, keeps)


def is_left_to_chance(layer: Keep) -> bool:
    """Whether it can add more than one sum."""
    return layer.keep > 0 and layer.points[0] > layer.points[-1]


def layer_by_layer(problem: Keep, sums_of: Callable[[Keep], Weights]) -> Rounds:
    """A round for each hand. The sums are in no order.

    With three layers or more, many hands keep the same from one. That is held until the last of them has had it.
    """
    hands = hands_of(problem)
    wanted = Counter(layer for hand in hands for layer in hand.keeps)
    total, held = Weights(), dict[Keep, Weights]()

    def taken(layer: Keep) -> Weights:
        sums = held.pop(layer, None) or _sums(layer, sums_of)
        wanted[layer] -= 1
        if wanted[layer]:
            held[layer] = sums
        return sums

    for counts, keeps in hands:
        *shorter, longest = sorted(map(taken, keeps), key=len)
        so_far = {0: prod(map(_ways_to_share, counts))}
        for sums in shorter:
            so_far = add_pairs({}, so_far, sums)
        yield add_pairs(total, so_far, longest)


def _ways_to_share(counts: Sequence[int]) -> int:
    """So many like dice to each layer: each takes its own from among those that it and the layers before it have."""
    return prod(map(comb, accumulate(counts), counts))


def _sums(layer: Keep, sums_of: Callable[[Keep], Weights]) -> Weights:
    if is_left_to_chance(layer):
        return sums_of(layer)
    return {layer.keep * layer.points[0]: prod(sum(weights) ** count for count, weights in layer.groups)}
