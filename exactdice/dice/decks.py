"""Decks. A deck is a pool whose faces are fixed, and a hand is drawn from it without replacement."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from exactdice import limits
from exactdice.dice.agreement import agreed
from exactdice.dice.outcomes import checked, order, whole_number
from exactdice.dice.parts import either
from exactdice.dice.pool import Pool, Rolled, rolls_of
from exactdice.dice.queries import Sift, Sifts
from exactdice.errors import DiceError, counted


def deck(cards: Mapping[Any, int] | Iterable[Any]) -> Pool:
    """A deck, from its cards, or from how many there are of each.

    >>> deck({"land": 24, "spell": 36}).count("land")
    Distribution({24: 1})
    """
    pairs = list(cards.items()) if isinstance(cards, Mapping) else [(card, 1) for card in cards]
    return stacked(pairs)


def stacked(pairs: list[tuple[Any, Any]]) -> Pool:
    """A deck with so many of each card. A card may be listed more than once."""
    shown = Counter[Any]()
    for card, (_, number) in zip(agreed([checked(card) for card, _ in pairs]), pairs, strict=True):
        shown[card] += whole_number(number, "a number of cards", 0)
    limits.allow(shown.total(), limits.DICE, "cards", "this deck")
    return Rolled({card: shown[card] for card in sorted(shown, key=order) if shown[card]})


@limits.budgeted
def draw(count: int, cards: Pool) -> Pool:
    """A hand from a deck, or from any other pool. The deck stays whole.

    >>> draw(2, deck([1, 1, 2])).total()
    Distribution({2: 1, 3: 2})
    """
    count = whole_number(count, "the number of cards to draw", 0)
    if not isinstance(cards, Pool):
        raise DiceError("cards are drawn from a deck, as in draw(5, deck(range(52)))")
    decks = list(rolls_of(cards))
    if count > (fewest := min(sum(one.shown.values()) for _, one in decks)):
        raise DiceError(f"{counted(count, 'card')} cannot be drawn from a deck of {fewest:,}")
    return Pool(either((chance, one.part) for chance, one in decks), (Sift(Sifts.DRAW, count),))
