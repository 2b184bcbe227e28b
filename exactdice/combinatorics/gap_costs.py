"""What it takes to add up dice layer by layer, from what some of the layers take."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import prod
from typing import Any

from exactdice.combinatorics import gaps, sparse
from exactdice.combinatorics.costs import KEEP, VAST, pool_bits, product_steps, table_bytes, tallying_steps
from exactdice.combinatorics.keep import Keep
from exactdice.limits import Cost, fits, quickest

_MOST_LAYERS = 12
_MOST_HANDS = 10_000  # which take a third of a second to cost
_MOST_FACES = 2_000_000  # in all the hands
_A_HAND = 500  # steps, which a hand with a keep to make seldom stays under
_SAMPLES = 4  # of each layer's keeps that are costed, at most
_PLANNING = 150  # steps, to choose a way for one of them


def layer_by_layer(problem: Keep, others: Iterable[Cost], ways_for: Callable[[Keep], dict[Any, Cost]]) -> Cost | None:
    """None if layers do not serve, or if one of the `others` takes less than so many hands would."""
    count = _count_hands(problem)
    if not count or any(cost.steps < _A_HAND * (count + _SAMPLES) and fits(cost) for cost in others):
        return None
    hands = [hand.keeps for hand in gaps.hands_of(problem)]
    steps, memory = 0.0, 0.0
    for layer in zip(*hands, strict=True):
        keeps = list(filter(gaps.is_left_to_chance, dict.fromkeys(layer)))
        stride = len(keeps) // _SAMPLES + 1
        for ways in map(ways_for, keeps[stride // 2 :: stride]):
            cost = ways[quickest(ways)]
            steps += stride * (_PLANNING + cost.steps)
            memory = max(memory, cost.memory)
    pairing = _pairing(problem, hands)
    return pairing._replace(steps=pairing.steps + steps, memory=pairing.memory + memory)


def least_in_layers(problem: Keep) -> Cost | None:
    """Just to list the hands, cost them and weigh them. None if layers do not serve."""
    if count := _count_hands(problem):
        return Cost(KEEP, 100 * count)
    return None


def _count_hands(problem: Keep) -> int:
    """0 unless the faces are in order and fall in a few layers, and the hands are few enough to list."""
    if not problem.is_in_order or not 1 < len(gaps.layers_of(problem)) <= _MOST_LAYERS:
        return 0
    count = gaps.count_hands(problem)
    if count > _MOST_HANDS or count * len(problem.groups) * len(problem.points) > _MOST_FACES:
        return 0
    return count


def _pairing(problem: Keep, hands: Sequence[Sequence[Keep]]) -> Cost:
    """Each hand is weighed, and adds every sum of one layer to every sum of the others.

    Once it is known how many dice are kept from each layer, the sums all lie in one stretch, whichever the hand.
    """
    bits = pool_bits(problem.groups)
    size = bits + max(problem.points).bit_length()
    most_sums, pairs, stretches = cache(sparse.most_sums), 0, {}
    for hand in hands:
        own = prod(most_sums(layer.points, layer.keep) for layer in hand)
        width = sum(layer.keep * (layer.points[0] - layer.points[-1]) for layer in hand)
        stretches[tuple(layer.keep for layer in hand)] = min(own, width + 1)
        pairs = min(pairs + own, VAST)
    sums = min(sum(stretches.values()), problem.sums, pairs)
    wanted = Counter(layer for hand in hands for layer in hand)
    held = sum(most_sums(layer.points, layer.keep) for layer, times in wanted.items() if times > 1)
    weighing = len(hands) * (40 + 8 * product_steps(bits))
    adding = pairs * tallying_steps(bits, size) + sums / 2
    return Cost(KEEP, weighing + adding, table_bytes(2 * sums + held, size), bits)
