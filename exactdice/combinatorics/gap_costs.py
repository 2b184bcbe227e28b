"""What it takes to add up dice layer by layer, from what some of the layers take."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import prod

from exactdice.combinatorics import gaps, sparse
from exactdice.combinatorics.costs import KEEP, VAST, pool_bits, product_steps, table_bytes
from exactdice.combinatorics.keep import Keep
from exactdice.limits import Cost, fits

_MOST_LAYERS = 12
_MOST_HANDS = 10_000  # which take a third of a second to cost
_A_HAND = 500  # steps: another way that takes fewer for each hand is not worth weighing against this one
_SAMPLES = 4  # of each layer's keeps that are costed, at most
_PLANNING = 150  # steps, to choose a way for one of them


def layer_by_layer(problem: Keep, others: Iterable[Cost], cost_of: Callable[[Keep], Cost]) -> Cost | None:
    """None if there is just one layer, or if the hands are too many beside what the `others` take."""
    if not problem.is_in_order or not 1 < len(gaps.layers_of(problem)) <= _MOST_LAYERS:
        return None
    count = gaps.count_hands(problem)
    if count > _MOST_HANDS or any(cost.steps < _A_HAND * (count + _SAMPLES) and fits(cost) for cost in others):
        return None
    hands = [hand.keeps for hand in gaps.hands_of(problem)]
    steps, memory = 0.0, 0.0
    for layer in zip(*hands, strict=True):
        keeps = list(filter(gaps.is_left_to_chance, dict.fromkeys(layer)))
        stride = len(keeps) // _SAMPLES + 1
        for cost in map(cost_of, keeps[stride // 2 :: stride]):
            steps += stride * (_PLANNING + cost.steps)
            memory = max(memory, cost.memory)
    pairing = _pairing(problem, hands)
    return pairing._replace(steps=pairing.steps + steps, memory=pairing.memory + memory)


def _pairing(problem: Keep, hands: Sequence[Sequence[Keep]]) -> Cost:
    """Each hand is weighed, and adds every sum of one layer to every sum of the others.

    Hands that keep as many dice from each layer as each other have the same sums, which all lie in one stretch.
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
    weighing = len(hands) * (40 + 2 * product_steps(bits))
    adding = pairs * (0.2 + size / 4000 + (product_steps(bits) - 1) / 2) + sums / 2
    return Cost(KEEP, weighing + adding, table_bytes(2 * sums + held, size), bits)
