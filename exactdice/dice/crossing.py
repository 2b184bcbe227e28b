"""Pools that are sifted or read against each other: one fold over the faces, with a count for each pool."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from exactdice import limits
from exactdice.combinatorics import methods
from exactdice.dice import costs
from exactdice.dice.distribution import Distribution, certain, finite, mixture, tally
from exactdice.dice.groups import by_face
from exactdice.dice.hands import hands
from exactdice.dice.outcomes import Outcome, order
from exactdice.dice.parts import Part
from exactdice.dice.queries import Asks, Query, Sift, Sifts, View, answer, check_order
from exactdice.dice.readers import folded
from exactdice.dice.stages import Makeup, Stages


def joint(
    sources: Mapping[Hashable, View], asked: Sequence[tuple[View, Query]], decks: Sequence[Hashable]
) -> Distribution:
    """The joint distribution, as tuples, of what is asked of each view. `sources` has the dice that each name means.

    A source is a Part, perhaps with a draw from it. Those that are drawn from one deck have the same entry in `decks`.
    """
    options = [list(_hands(*source)) for source in sources.values()]
    limits.charge(costs.keeping_hands(prod(map(len, options))))
    results = []
    for case in product(*options):
        pools = dict(zip(sources, [hand for _, hand in case], strict=True))
        results.append((prod(chance for chance, _ in case), _of_hands(pools, asked, decks)))
    return finite(mixture(results))


def _hands(part: Part, draws: tuple[Any, ...]) -> Iterator[tuple[int, Makeup]]:
    for hand in hands(part):
        chance, dice = hand.weight, hand.finite_dice()
        if draws:
            cards = {die.outcomes()[0]: number for number, die in dice}
            yield chance, Makeup([(draws[0].by, {face: cards[face] for face in sorted(cards, key=order)})], drawn=True)
        else:
            yield chance, Makeup([(count, die.weight_of) for count, die in dice])


def _of_hands(
    pools: Mapping[Hashable, Makeup], asked: Sequence[tuple[View, Query]], decks: Sequence[Hashable]
) -> Distribution:
    if len(asked) == 1 and (found := _shortcut(pools, *asked[0])):
        return tally(((answer,), weight) for answer, weight in found.items())
    owned = [(place, group) for place, hand in enumerate(pools.values()) for group in hand.groups or [(0, {})]]
    faces, groups = by_face([group for _, group in owned])
    if not faces:
        return certain(tuple(answer(query, {}) for _, query in asked))
    owners = [place for place, _ in owned]
    drawn = {owners.index(place): decks[place] for place, hand in enumerate(pools.values()) if hand.drawn}
    # To cut from the bottom, a stage must know how many dice will come. Where that is a roll too, each size is
    # assumed in turn, and the rolls where it proves wrong are left out.
    stages = Stages(pools, faces, {})
    for view, _ in asked:
        stages.flow(view)
    counted, weights = dict(stages.unsized), Counter[tuple[Outcome, ...]]()
    left = prod(most + 1 for most in counted.values())
    for sizes in product(*[range(most + 1) for most in counted.values()]):
        stages, before = Stages(pools, faces, dict(zip(counted, sizes, strict=True))), limits.steps_left()
        with_sizes = (*asked, *[(view, Query(Asks.SIZE)) for view in counted])
        flows = [(stages.flow_for(view, query), query) for view, query in with_sizes]
        for answers, weight in folded(groups, faces, flows, owners=owners, drawn=drawn):
            if answers[len(asked) :] == sizes:
                weights[answers[: len(asked)]] += weight
        left -= 1
        limits.foresee(costs.more_sizes(left, before - limits.steps_left()))
    return tally(weights.items())


def _shortcut(pools: Mapping[Hashable, Makeup], view: View, query: Query) -> dict[int, int] | None:
    """Polynomials give the total and the largest set of a hand of cards, and pair off like dice with like dice."""
    hands = list(pools.values())
    if any(len(hand.groups) != 1 for hand in hands):
        return None
    size, cards = hands[0].groups[0]
    if query.asks is Asks.LARGEST_SET and not view.cuts and hands[0].drawn and cards:
        return methods.hand_sets(list(cards.values()), size)
    if query.asks is Asks.TOTAL and not view.cuts and hands[0].drawn:
        by_points = Counter[Any]()
        for face, number in cards.items():
            by_points[query.score(face) if query.score else face] += number
        if by_points and all(type(points) is int for points in by_points):
            return methods.hand_total(by_points, size)
    match view.cuts:
        case [Sift(sifts=Sifts.BEATEN, by=View(other, ()))] if query.asks is Asks.SIZE and other != view.source:
            if not any(hand.drawn for hand in hands):
                faces, groups = by_face(pools[other].groups + pools[view.source].groups)
                check_order(faces)
                return methods.wins(*groups)
    return None
