"""Several queries on one roll of a pool: as cases within which each answer is a value of its own, or as one sum."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import Any

from exactdice import limits
from exactdice.combinatorics.costs import READ
from exactdice.dice import crossing, die_by_die, direct, hand_by_hand, makeups
from exactdice.dice.conditions import Score
from exactdice.dice.distribution import Distribution, mapped, mixture
from exactdice.dice.groups import weighted_total
from exactdice.dice.hands import Hand, hands_of
from exactdice.dice.outcomes import Number
from exactdice.dice.parts import Part, fixed_dice, is_finite
from exactdice.dice.queries import ADDED_UP, Asks, Query, View, has_sifts, window
from exactdice.dice.roll import Roll

_FEW_HANDS = 200  # beyond which one fold for them all may be quicker than a sum for each


def cases(part: Part, queries: Sequence[Query], depth: int) -> Iterable[tuple[Number, tuple[Any, ...]]]:
    """Each case with its share."""
    are_totals = all(query.asks in ADDED_UP and not query.cuts for query in queries)
    if are_totals and (found := die_by_die.cases(part, list(map(_score_of, queries)), depth)):
        return found
    return hand_by_hand.cases(part, queries, depth)


def weighted(part: Part, totals: Sequence[tuple[int, Query]]) -> Roll | None:
    """The sum of some totals, counts or sizes, each times a factor, where that needs no cases."""
    if not any(query.cuts for _, query in totals):
        return die_by_die.weighted(part, [factor for factor, _ in totals], [_score_of(query) for _, query in totals])
    if any(_score_of(query) or has_sifts(query.cuts) for _, query in totals):
        return None
    if not is_finite(part) and fixed_dice(part) is None:
        return None
    hands, results = hands_of(part, [query.cuts for _, query in totals]), []
    if len(hands) > _FEW_HANDS:
        return None
    for hand in reversed(hands):  # the largest is likeliest to fail
        windows = [(factor, window(query.cuts, hand.size)) for factor, query in totals]
        if (found := weighted_total(hand.dice, windows)) is None:
            return None
        results.append((hand.weight, found))
    return mixture(results)


def _score_of(query: Query) -> Score | None:
    """A size is the count of every die."""
    return Score(lambda face: True) if query.asks is Asks.SIZE else query.score


def finite_answer(part: Part, query: Query) -> Roll:
    """The answer to a query that only finite dice allow: a set, a run, the dice themselves, or a user's fold."""
    hands = hands_of(part, [query.cuts])
    if (found := crossing.at_once(hands, [query])) is not None:
        return mapped(found, itemgetter(0))
    return mixture([(hand.weight, _of_hand(hand, query)) for hand in limits.sampled(hands, READ)])


def _of_hand(hand: Hand, query: Query) -> Distribution:
    pools, view = {0: crossing.makeup(hand)}, View(0, window(query.cuts, hand.size).cuts(hand.size))
    if (found := direct.answer(pools, view, query)) is not None:
        return found
    return mapped(makeups.folded(pools, [(view, query)]), itemgetter(0))
