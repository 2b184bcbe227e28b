"""A hand of cards that is read by several fields, with no list of every hand.

Call the field with the most values the rank, and all the others together the suit. Once it is known how many cards of
each rank are held, their suits are drawn apart, each from the cards of that rank. Ranks that come in the same suits are
all one for that, so the suits hang only on the hand's shape, such as a pair and three single cards. One fold reads the
ranks with the shape, and the suits are listed for each shape.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cache, cached_property
from math import lcm
from typing import Any, TypeAlias

from exactdice import limits
from exactdice.combinatorics import methods
from exactdice.dice import costs, decks
from exactdice.dice.distribution import Distribution, certain, finite, tally
from exactdice.dice.outcomes import Outcome, field
from exactdice.dice.pool import Pool, crossed
from exactdice.dice.queries import Asks, Fold, Query, View
from exactdice.dice.records import fields_of, symbols

Asked: TypeAlias = Sequence[tuple[str, Query]]  # each query with the field that it reads
Shape: TypeAlias = tuple[tuple[int, int], ...]  # for each rank held, its kind and its number of cards, ascending


def joint(size: int, cards: Mapping[Outcome, int], asked: Asked) -> Distribution:
    """The answers, as tuples, for a hand of that size from so many of each card."""
    rank = max(dict(asked), key=lambda name: len({_seen(card, asked, [name]) for card in cards}))
    of_rank = [query for name, query in asked if name == rank]
    suits = _Suits(size, cards, rank, [(name, query) for name, query in asked if name != rank])
    ranks = decks.draw(size, decks.stacked([(field(card, rank), number) for card, number in cards.items()]))
    by_rank = crossed([(View(0), query) for query in [*of_rank, suits.shape]], {0: ranks}).weight_of
    by_shape = [suits.answers(shape) for shape in suits.shapes]
    scale = lcm(*[roll.total_weight for roll in by_shape])
    limits.charge(costs.pairing_answers(sum(len(by_shape[shape].weight_of) for *_, shape in by_rank)))
    weights = Counter[tuple[Any, Any]]()
    for (*ranked, shape), weight in by_rank.items():
        own, each = tuple(ranked), weight * scale // by_shape[shape].total_weight
        for suited, more in by_shape[shape].weight_of.items():
            weights[own, suited] += each * more

    def as_asked(ranked: Sequence[Outcome], suited: Sequence[Outcome]) -> tuple[Outcome, ...]:
        of_ranks, of_suits = iter(ranked), iter(suited)
        return tuple(_in_record(next(of_ranks if name == rank else of_suits), query) for name, query in asked)

    return tally((as_asked(*answers), weight) for answers, weight in weights.items())


def _seen(card: Outcome, asked: Asked, names: Collection[str]) -> Hashable:
    """All that the queries can tell of those fields of a card. A count tells only what it scores."""
    values = [(field(card, name), query) for name, query in asked if name in names]
    return tuple(query.score(value) if query.score and not query.cuts else value for value, query in values)


def can_add_up(cards: Iterable[Outcome], name: str) -> bool:
    return all(name in fields_of(card) and type(field(card, name)) is int for card in cards)


def _in_record(answer: Outcome, query: Query) -> Outcome:
    return symbols((query.wanted,), [answer]) if query.wanted else answer


class _Suits:
    """The cards held of each suit are the digits of one number: a card is worth a power, and a hand their total."""

    def __init__(self, size: int, cards: Mapping[Outcome, int], rank: str, asked: Asked) -> None:
        self._base, self._asked, self.shapes = size + 1, asked, dict[Shape, int]()
        self._suits: dict[Hashable, tuple[int, Outcome]] = {}  # each with its worth, and one of its cards
        by_rank, in_all = defaultdict[Outcome, Counter[int]](Counter), Counter[int]()
        for card, number in cards.items():
            suit = _seen(card, asked, dict(asked))
            worth, _ = self._suits.setdefault(suit, (self._base ** len(self._suits), card))
            by_rank[field(card, rank)][worth] += number
            in_all[worth] += number
        limits.foresee(costs.reading_suits(methods.different_hands(list(in_all.values()), size), len(asked)))
        self._kinds = list(dict.fromkeys(map(decks.deck, by_rank.values())))
        self._kind_of = {value: self._kinds.index(decks.deck(own)) for value, own in by_rank.items()}
        self._held, self._answers_to = cache(self._hands), cache(self._read)

    @cached_property
    def shape(self) -> Query:
        """It gives a number for each, and notes that in `shapes`."""

        def with_rank(shape: Shape, rank: Outcome, count: int) -> Shape:
            if not self._asked:
                return shape
            return tuple(sorted([*shape, (self._kind_of[rank], count)]))

        return Query(Asks.FOLD, fold=Fold((), with_rank, lambda shape: self.shapes.setdefault(shape, len(self.shapes))))

    def answers(self, shape: Shape) -> Distribution:
        hands = self._held(shape).weight_of
        limits.charge(costs.pairing_answers(len(hands)))
        return tally((self._answers_to(hand), weight) for hand, weight in hands.items())

    def _hands(self, shape: Shape) -> Distribution:
        if len(shape) > 1:
            return self._held(shape[:-1]) + self._held(shape[-1:])
        if not shape:
            return certain(0)
        ((kind, count),) = shape
        return finite(decks.draw(count, self._kinds[kind]).total())

    def _read(self, hand: int) -> tuple[Outcome, ...]:
        limits.charge(costs.reading_suits(1, len(self._asked)))
        held = decks.stacked([(card, hand // worth % self._base) for worth, card in self._suits.values()])
        return tuple(_answer(held.field(name), query) for name, query in self._asked)


def _answer(dice: Pool, query: Query) -> Outcome:
    for cut in query.cuts:
        dice = dice.cut(cut)
    (found,) = finite(dice.ask(query._replace(cuts=()))).outcomes()
    return found
