"""Pools that are sifted, read against each other, or made up in many ways: their hands, as the makeups for a fold."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import chain, product
from math import prod

from exactdice import limits
from exactdice.combinatorics.costs import READ
from exactdice.dice import costs, direct, makeups
from exactdice.dice.distribution import Distribution, finite, mixture
from exactdice.dice.hands import Hand, hands_of
from exactdice.dice.makeups import Asked
from exactdice.dice.outcomes import order
from exactdice.dice.queries import Asks, Cuts, Query, View, views_in
from exactdice.dice.stages import Makeup, one_hand

_KINDS = 4  # of dice in a pool, for each that is in one hand


def joint(sources: Mapping[Hashable, View], asked: Asked, decks: Sequence[Hashable]) -> Distribution:
    """The joint distribution, as tuples, of what is asked of each view. `sources` has the dice that each name means.

    A source is a Part, perhaps with a draw from it. Those that are drawn from one deck have the same entry in `decks`.
    """
    views = [inner for view, _ in asked for inner in views_in(view)]
    by_name = {
        name: hands_of(part, [draws + view.cuts for view in views if view.source == name])
        for name, (part, draws) in sources.items()
    }
    if not any(draws for _, draws in sources.values()) and (merged := _merged(by_name, asked)):
        return makeups.joint(merged, asked, decks)
    options = [[(hand.weight, makeup(hand, draws)) for hand in by_name[name]] for name, (_, draws) in sources.items()]
    limits.charge(costs.keeping_hands(prod(map(len, options))))
    results = []
    for case in limits.sampled(list(product(*options)), READ):
        pools = dict(zip(sources, [own for _, own in case], strict=True))
        results.append((prod(weight for weight, _ in case), makeups.joint(pools, asked, decks)))
    return finite(mixture(results))


def at_once(hands: Sequence[Hand], queries: Sequence[Query]) -> Distribution | None:
    """The joint answers for every hand of one finite pool, if a single fold will do."""
    asked = [(View(0, query.cuts), query._replace(cuts=())) for query in queries]
    if merged := _merged({0: hands}, asked):
        return makeups.joint(merged, asked)
    return None


def makeup(hand: Hand, draws: Cuts = ()) -> Makeup:
    dice = hand.finite_dice()
    if not draws:
        return one_hand([(count, die.weight_of) for count, die in dice])
    cards = {die.outcomes()[0]: number for number, die in dice}
    return one_hand([(draws[0].by, {face: cards[face] for face in sorted(cards, key=order)})], drawn=True)


def _merged(by_name: Mapping[Hashable, Sequence[Hand]], asked: Asked) -> dict[Hashable, Makeup]:
    """Each pool with all its hands in one, or else nothing.

    That saves no work if each hand can do without a fold, if the hands have few kinds of dice in common, or if some cut
    has to know their size.
    """
    if all(len(own) == 1 for own in by_name.values()) or any(query.asks is Asks.DICE for _, query in asked):
        return {}
    are_like_dice = all(len(hand.dice) <= 1 for own in by_name.values() for hand in own)
    if are_like_dice and len(asked) == 1 and direct.suits_like_dice(*asked[0]):
        return {}
    if not all(map(_are_alike, by_name.values())):
        return {}
    merged = {name: _all_hands(own) for name, own in by_name.items()}
    if makeups.stages_for(merged, [], asked).unsized:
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
