"""Pools that are sifted or read against each other: one fold over the faces, with a count for each pool."""

from collections import Counter
from collections.abc import Collection, Hashable, Mapping, Sequence
from itertools import chain, product
from math import prod
from typing import Any, TypeAlias

from exactdice import limits
from exactdice.combinatorics import methods
from exactdice.combinatorics.dealing import Dice, Hands
from exactdice.dice import costs
from exactdice.dice.distribution import Distribution, certain, finite, mixture, tally
from exactdice.dice.groups import by_face
from exactdice.dice.hands import Hand, hands_of
from exactdice.dice.outcomes import Outcome, order
from exactdice.dice.queries import Asks, Cut, Cuts, Query, Sift, Sifts, View, answer, check_order, views_in
from exactdice.dice.readers import folded
from exactdice.dice.stages import Makeup, Stages, one_hand

Asked: TypeAlias = Sequence[tuple[View, Query]]

_KINDS = 4  # of dice in a pool, for each that is in one hand


def joint(sources: Mapping[Hashable, View], asked: Asked, decks: Sequence[Hashable]) -> Distribution:
    """The joint distribution, as tuples, of what is asked of each view. `sources` has the dice that each name means.

    A source is a Part, perhaps with a draw from it. Those that are drawn from one deck have the same entry in `decks`.
    """
    by_name = {name: hands_of(part) for name, (part, _) in sources.items()}
    if _may_merge(sources, by_name, asked) and (merged := _merged(by_name, asked)):
        return _of_makeups(merged, asked, decks)
    options = [[(hand.weight, _makeup(hand, draws)) for hand in by_name[name]] for name, (_, draws) in sources.items()]
    limits.charge(costs.keeping_hands(prod(map(len, options))))
    results = []
    for case in product(*options):
        pools = dict(zip(sources, [makeup for _, makeup in case], strict=True))
        results.append((prod(weight for weight, _ in case), _of_makeups(pools, asked, decks)))
    return finite(mixture(results))


def _may_merge(sources: Mapping[Hashable, View], by_name: Mapping[Hashable, Sequence[Hand]], asked: Asked) -> bool:
    """Not hands of cards, nor like dice that are only paired off, for which there are quicker ways than a fold."""
    if any(draws for _, draws in sources.values()):
        return False
    are_like_dice = all(len(hand.dice) <= 1 for own in by_name.values() for hand in own)
    return not (are_like_dice and len(asked) == 1 and _rival(*asked[0]) is not None)


def at_once(hands: Sequence[Hand], queries: Sequence[Query]) -> Distribution | None:
    """The joint answers for every hand of one finite pool, if a single fold will do."""
    asked = [(View(0, query.cuts), query._replace(cuts=())) for query in queries]
    if merged := _merged({0: hands}, asked):
        return _of_makeups(merged, asked, decks=[0])
    return None


def _makeup(hand: Hand, draws: Cuts = ()) -> Makeup:
    dice = hand.finite_dice()
    if not draws:
        return one_hand([(count, die.weight_of) for count, die in dice])
    cards = {die.outcomes()[0]: number for number, die in dice}
    return one_hand([(draws[0].by, {face: cards[face] for face in sorted(cards, key=order)})], drawn=True)


def _merged(by_name: Mapping[Hashable, Sequence[Hand]], asked: Asked) -> dict[Hashable, Makeup]:
    """Each pool with all its hands in one, or else nothing.

    That saves no work if the hands have few kinds of dice in common, or if some cut has to know their size.
    """
    if all(len(own) == 1 for own in by_name.values()) or any(query.asks is Asks.DICE for _, query in asked):
        return {}
    if not all(map(_are_alike, by_name.values())):
        return {}
    merged = {name: _all_hands(own) for name, own in by_name.items()}
    if _stages(merged, [], asked).unsized:
        return {}
    return merged


def _are_alike(hands: Sequence[Hand]) -> bool:
    kinds = {die for hand in hands for _, die in hand.finite_dice()}
    return all(die.numeric for die in kinds) and 0 < len(kinds) <= _KINDS * max(len(hand.dice) for hand in hands)


def _all_hands(hands: Sequence[Hand]) -> Makeup:
    by_kind = [{die: count for count, die in hand.finite_dice()} for hand in hands]
    kinds = list(dict.fromkeys(chain(*by_kind)))
    weights = {tuple(own.get(die, 0) for die in kinds): hand.weight for own, hand in zip(by_kind, hands, strict=True)}
    most = map(max, zip(*weights, strict=True))
    return Makeup([(count, die.weight_of) for count, die in zip(most, kinds, strict=True)], weights)


def _stages(pools: Mapping[Hashable, Makeup], faces: list[Outcome], asked: Asked) -> Stages:
    """Downward, unless cuts from below make the other way far less work."""
    views = [view for view, _ in asked]
    downward = Stages(pools, faces, {}).following(views)
    if not _may_go_upward(asked):
        return downward
    upward = Stages(pools, faces[::-1], {}, upward=True).following(views)
    return upward if 2 * upward.work(views) <= downward.work(views) else downward


def _may_go_upward(asked: Asked) -> bool:
    """If some cut is from below. But dice are paired off from the top, and a user's fold starts there too."""
    cuts = [cut for view, _ in asked for inner in views_in(view) for cut in inner.cuts]
    if any(isinstance(cut, Sift) and cut.sifts is Sifts.BEATEN for cut in cuts):
        return False
    return any(isinstance(cut, Cut) and not cut.highest for cut in cuts) and not any(query.fold for _, query in asked)


def _of_makeups(pools: Mapping[Hashable, Makeup], asked: Asked, decks: Sequence[Hashable]) -> Distribution:
    if len(asked) == 1 and (found := _shortcut(pools, *asked[0])):
        return tally(((answer,), weight) for answer, weight in found.items())
    owned = [(place, group) for place, own in enumerate(pools.values()) for group in own.groups]
    faces, groups = by_face([group for _, group in owned])
    if not faces:
        return certain(tuple(answer(query, {}) for _, query in asked))
    owners = [place for place, _ in owned]
    drawn = {owners.index(place): decks[place] for place, own in enumerate(pools.values()) if own.drawn}
    hands, stages = _hands_together(pools.values()), _stages(pools, faces, asked)
    if stages.upward:
        groups = [(count, weights[::-1]) for count, weights in groups]
    dice = Dice(groups, owners, drawn, hands, stages.reaches(view for view, _ in asked))
    return _for_each_size(dice, stages, asked)


def _hands_together(pools: Collection[Makeup]) -> Hands:
    """Every way to take one hand from each."""
    limits.charge(costs.making_hands(prod(len(own.hands) for own in pools)))
    found: Hands = {(): 1}
    for own in pools:
        found = {before + hand: weight * more for before, weight in found.items() for hand, more in own.hands.items()}
    return found


def _for_each_size(dice: Dice, stages: Stages, asked: Asked) -> Distribution:
    """Each size that has to be known is assumed in turn, and the rolls where it proves wrong are left out."""
    counted = stages.unsized
    with_sizes = (*asked, *[(view, Query(Asks.SIZE)) for view in counted])
    weights, left = Counter[tuple[Outcome, ...]](), prod(most + 1 for most in counted.values())
    for sizes in product(*[range(most + 1) for most in counted.values()]):
        before = limits.steps_left()
        assuming = Stages(stages.pools, stages.faces, dict(zip(counted, sizes, strict=True)), stages.upward)
        flows = [(assuming.flow_for(view, query), query) for view, query in with_sizes]
        for answers, weight in folded(dice, stages.faces, flows, stages.upward):
            if answers[len(asked) :] == sizes:
                weights[answers[: len(asked)]] += weight
        left -= 1
        limits.foresee(costs.more_sizes(left, before - limits.steps_left()))
    return tally(weights.items())


def _shortcut(pools: Mapping[Hashable, Makeup], view: View, query: Query) -> dict[int, int] | None:
    """Polynomials give the total and the largest set of a hand of cards, and pair off like dice with like dice."""
    makeups = list(pools.values())
    if not all(len(own.groups) == len(own.hands) == 1 and own.groups[0][1] for own in makeups):
        return None
    size, cards = makeups[0].groups[0]
    if query.asks is Asks.LARGEST_SET and not view.cuts and makeups[0].drawn:
        return methods.hand_sets(list(cards.values()), size)
    if query.asks is Asks.TOTAL and not view.cuts and makeups[0].drawn:
        by_points = Counter[Any]()
        for face, number in cards.items():
            by_points[query.score(face) if query.score else face] += number
        if all(type(points) is int for points in by_points):
            return methods.hand_total(by_points, size)
    if (rival := _rival(view, query)) is not None and not any(own.drawn for own in makeups):
        faces, groups = by_face(pools[rival].groups + pools[view.source].groups)
        check_order(faces)
        return methods.wins(*groups)
    return None


def _rival(view: View, query: Query) -> Hashable | None:
    """The other pool, if all that is asked is how many dice it beats when the two are paired off."""
    match view.cuts:
        case [Sift(sifts=Sifts.BEATEN, by=View(other, ()))] if query.asks is Asks.SIZE and other != view.source:
            found: Hashable = other
            return found
    return None
