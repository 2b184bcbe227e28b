"""Dice that are rolled in the midst of reading a named pool: the `8d6` of `wins(r, 8d6)`, or a second hand from a deck.

They are sighted with that pool, as if they had a name of their own. That is right only if they are rolled at most once
in a run of the body, which `uses` sees to. Otherwise the named pool's rolls are listed.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from exactdice.dice import decks, parts
from exactdice.dice.expansion import Value
from exactdice.dice.pool import Pool, Rolled
from exactdice.dice.queries import Cuts, Sift, Sifts, View, is_against, is_joining, sources_of
from exactdice.notation.syntax import Call, Node
from exactdice.notation.uses import part_of_question
from exactdice.notation.values import NeedsEveryDie, Sighted


class Rival(NamedTuple):
    """A pool that meets a named one. A rule rolls it afresh at that place for each view that it is given."""

    place: Node
    of: View
    part: parts.Part
    cuts: Cuts


class Dealt(NamedTuple):
    """A hand from what the hands `before` it leave of a deck. The first of those has a name."""

    place: Node
    cards: int
    deck: Rolled
    before: tuple[Hashable, ...]


def with_rivals_sighted(places: Sequence[Node], values: list[Value]) -> list[Value]:
    """The arguments of a call or the terms in braces, of which one is a sighted pool."""
    named = next(value for value in values if type(value) is Sighted)

    def sighted(place: Node, dice: Value) -> Value:
        if type(dice) is Rolled:
            return Sighted(named.known, View(dice))
        if not isinstance(dice, Pool):
            return dice
        if not part_of_question(place).unnamed:  # they were rolled elsewhere, and the place does not tell where
            raise listing([named.view])
        if not parts.is_finite(dice.part) or any(is_against(cut) and type(cut.by) is not Rolled for cut in dice.cuts):
            raise listing([named.view])
        return Sighted(named.known, View(Rival(place, named.view, dice.part, dice.cuts)))

    return list(map(sighted, places, values))


def dealt(call: Call, cards: Value, rest: Sighted) -> Sighted:
    """`draw(cards, rest)`, where that is a deck with one whole hand after another cancelled from it."""
    deck, cuts = rest.view
    taken = [hand for cut in cuts if is_against(cut) for hand in _parts(cut.by)]
    before = tuple(sorted((hand.source for hand in taken), key=lambda hand: len(_deal(hand))))
    are_cancelled = all(isinstance(cut, Sift) and cut.sifts is Sifts.CANCEL for cut in cuts)
    is_rest = are_cancelled and not any(hand.cuts for hand in taken)
    if type(cards) is not int or cards < 0 or type(deck) is not Rolled or not before or not is_rest:
        raise listing([rest.view])
    if any(_deal(hand) != before[: place + 1] for place, hand in enumerate(before)):
        raise listing([rest.view])
    return Sighted(rest.known, View(Dealt(call, cards, deck, before)))


def _parts(dice: View) -> list[View]:
    """Those that are joined in it. To cancel them together is to cancel one after another."""
    if not dice.cuts or not is_joining(dice.cuts[-1]):
        return [dice]
    return _parts(dice._replace(cuts=dice.cuts[:-1])) + _parts(dice.cuts[-1].by)


def _deal(hand: Hashable) -> tuple[Hashable, ...]:
    """All the hands up to this one."""
    return (*hand.before, hand) if type(hand) is Dealt else (hand,)


def first_hand(source: Hashable) -> Hashable:
    """Sources that have the same one share a deck."""
    return _deal(source)[0]


def pools_of(views: Sequence[View], named: Mapping[Hashable, Pool]) -> dict[Hashable, Pool]:
    """The dice in these views that have no name. Hands come in the order that they are dealt."""
    sources = dict.fromkeys(source for view in views for source in sources_of(view))
    hands = sorted((source for source in sources if type(source) is Dealt), key=lambda hand: len(hand.before))
    for first in set(map(first_hand, hands)):
        if not _is_one_deal(named.get(first), [hand for hand in hands if hand.before[0] == first]):
            raise listing(views)
    found: dict[Hashable, Pool] = {hand: decks.draw(hand.cards, hand.deck) for hand in hands}
    return found | {rival: Pool(rival.part, rival.cuts) for rival in sources if type(rival) is Rival}


def _is_one_deal(first: Pool | None, later: list[Dealt]) -> bool:
    """Whether each hand follows the one before, from the first hand's own deck, with cards enough for all."""
    hands = [hand for hand in _deal(later[-1]) if type(hand) is Dealt]
    deck = hands[0].deck
    match first:
        case Pool(cuts=[Sift(sifts=Sifts.DRAW, by=cards)]) if set(later) <= set(hands) and first.part == deck.part:
            is_enough = cards + sum(hand.cards for hand in hands) <= sum(deck.shown.values())
            return is_enough and all(hand.deck == deck for hand in hands)
    return False


def listing(views: Iterable[View]) -> NeedsEveryDie:
    return NeedsEveryDie(*[first_hand(source) for view in views for source in sources_of(view)])
