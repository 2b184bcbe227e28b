"""What it takes to add up dice with far faces: layer by layer, or face by face across the gaps."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise, product
from math import gcd, prod
from operator import ne
from typing import Any, NamedTuple

from exactdice.combinatorics import gaps, keep_costs, places, sparse
from exactdice.combinatorics.costs import KEEP, VAST, pool_bits, product_steps, table_bytes, tallying_steps
from exactdice.combinatorics.keep import Keep
from exactdice.combinatorics.sums import sharings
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


def least_in_layers(problem: Keep) -> Cost:
    """Just to list the hands, cost them and weigh them."""
    return Cost(KEEP, 100 * gaps.count_hands(problem))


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


def across_gaps(problem: Keep, worth: Sequence[int], far: "places.Gaps") -> Cost:
    """As `keep_costs.face_by_face`, with a table of states for each sum of the gaps so far.

    A table has only some of the states, and the fewer the more gaps are passed. Each stands for at least one hand,
    that is one way to share each kind's dice among the stretches between the gaps.
    """
    near, bits, spread = places.closed_up(problem, far), pool_bits(problem.groups), max(worth) - min(worth)
    short, sums = places.state_bits(near, bits), min(spread * near.points[0] + 1, VAST)
    stretches, steps, memory = list(_stretches(problem, worth, far)), 0.0, 0
    for like, (passed, stretch) in product(keep_costs.like_faces(near), enumerate(stretches)):
        if not (points := near.points[max(like.start, stretch.start) : min(like.stop, stretch.stop)]):
            continue
        most = max(min(stretch.hands, like.states * stretch.tables), like.states)
        states = max(min(stretch.hands, like.states * stretch.tables / (1 + passed)), like.states)
        size = short * min(1, near.keep * like.kinds / (near.skip + near.keep))  # bits for each sum
        length = min(spread * (near.points[0] - sum(points) // len(points)) + 1, VAST)
        longest = min(spread * (near.points[0] - points[-1]) + 1, VAST)
        each = (1 + len(like.dealt)) * (0.7 + length * size / 40_000) + sum(like.dealt) * length * size / 1_000_000
        tables = min(stretch.tables, states)
        steps += len(points) * (states * each + tables * (3 + 3 * len(like.dealt) + sums * bits / 3500))
        memory = max(memory, table_bytes(most, int(longest * size)))
    digits = stretches[-1].tables * sums
    outcomes = min(digits, spread * (problem.points[0] - problem.points[-1]) + 1)
    return Cost(KEEP, steps + digits / 15, max(memory + digits * bits // 8, table_bytes(outcomes, 2 * bits)), bits)


class _Stretch(NamedTuple):
    """The faces from one gap to the next, with bounds on the `tables` and the `hands` that there are by then."""

    start: int
    stop: int
    tables: int
    hands: int


def _stretches(problem: Keep, worth: Sequence[int], far: "places.Gaps") -> Iterator[_Stretch]:
    ends = list(pairwise([0, *sorted(far), len(problem.points)]))
    bounds = zip(_most_tables(problem, worth, far), _most_hands(problem, ends), strict=True)
    for (start, stop), (tables, hands) in zip(ends, bounds, strict=True):
        yield _Stretch(start, stop, tables, hands)


def _most_tables(problem: Keep, worth: Sequence[int], far: "places.Gaps") -> Iterator[int]:
    """At first, and after each gap. A gap adds its width times the worth of the places that are still open.

    So the sums are no more than the worths that each gap can meet, taken together; than the ways for the worth to
    change between the gaps, since open places only grow fewer; or than the multiples that the gaps span.
    """
    groups, _, skip, keep = problem
    changes, spread = sum(map(ne, worth, worth[1:])), max(worth) - min(worth)
    widths, by_worths = [], 1
    yield 1
    for face in sorted(far):
        may_be_above = sum(count for count, weights in groups if any(weights[:face]))
        are_above = sum(count for count, weights in groups if not any(weights[face:]))
        fewest_open, most_open = (min(max(skip + keep - above, 0), keep) for above in (may_be_above, are_above))
        by_worths *= len(set(worth[fewest_open : most_open + 1]))
        widths.append(far[face])
        by_changes = sharings(changes, len(widths) + 1)
        by_span = sum(widths) // gcd(*widths) * spread + 1
        yield min(by_worths, by_changes, by_span, VAST)


def _most_hands(problem: Keep, ends: Sequence[tuple[int, int]]) -> Iterator[int]:
    """In each stretch: the ways to share each kind's dice among the stretches so far, or the places among them all."""
    end, shown_in = problem.skip + problem.keep, [0] * len(problem.groups)
    for start, stop in ends:
        by_kinds = 1
        for kind, (count, weights) in enumerate(problem.groups):
            faces = sum(map(bool, weights[start:stop]))
            shown_in[kind] += faces > 0
            may_wait = faces > 1 or any(weights[stop:])  # for another face, once one of these is dealt
            by_kinds *= sharings(min(count, end), shown_in[kind] + may_wait)
        yield min(by_kinds, sharings(end, sum(shown_in) + 1), VAST)
