"""Several queries on one roll of a pool, as cases within which each answer is a value of its own.

For finite dice every value is fixed. Exploding dice are unrolled to some depth. Past it a case is left open, and
an answer that the open dice affect is an endless roll: right by itself, but not independent of the others.
"""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from math import comb
from operator import call, itemgetter
from typing import Any

from exactdice.dice import crossing, die_by_die, direct, makeups
from exactdice.dice.conditions import Faces, Score, bounds, parted
from exactdice.dice.distribution import Distribution, certain, mapped, mixture, needs_cap
from exactdice.dice.groups import Groups, add_up, joint, kept_total, weighted_total
from exactdice.dice.hands import FINITE_ONLY, Hand, hands_of
from exactdice.dice.outcomes import Number
from exactdice.dice.parts import (
    ONLY_ADDED_UP,
    Countless,
    Die,
    Either,
    Extras,
    Part,
    Together,
    chances_of_few,
    dice_of,
    either,
    how_many,
    is_finite,
    total,
)
from exactdice.dice.queries import ADDED_UP, Asks, Query, View, Window, has_sifts, window
from exactdice.dice.roll import Roll

_FEW_HANDS = 200  # beyond which one fold for them all may be quicker than a sum for each


def cases(part: Part, queries: Sequence[Query], depth: int) -> Iterable[tuple[Number, tuple[Any, ...]]]:
    """Each case with its share."""
    are_totals = all(query.asks in ADDED_UP and not query.cuts for query in queries)
    if are_totals and (found := die_by_die.cases(part, list(map(_score_of, queries)), depth)):
        return found
    return _hand_by_hand(part, queries, depth)


def _hand_by_hand(part: Part, queries: Sequence[Query], depth: int) -> Iterator[tuple[Number, tuple[Any, ...]]]:
    """The most open come first, so that a depth too shallow shows itself early."""
    reach = max(sum(cut.dice for cut in query.cuts) for query in queries)
    counted = [bounds(*query.score)[1] for query in queries if query.score and has_tail(part)]
    top = int(max([_top_face(part), *counted])) + depth
    unrolled = hands_of(_unrolled(part, max(depth, reach), top), [query.cuts for query in queries])
    if is_finite(part) and (found := crossing.at_once(unrolled, queries)) is not None:
        yield from ((weight, values) for values, weight in found.weight_of.items())
        return
    unrolled.sort(key=lambda hand: -len(hand.runs) - sum(n for n, die in hand.dice if die.open_ends))
    for chance, dice, runs in unrolled:
        finite = [(count, die) for count, die in dice if isinstance(die, Distribution)]
        tails = [(count, die) for count, die in dice if die.open_ends]
        over, size = sum(count for count, _ in tails), sum(count for count, _ in dice)
        windows = [window(query.cuts, size) for query in queries]
        # The endless dice beat every finite one, so each window parts in two at the last of them.
        upper = [places.within(0, over) for places in windows]
        lower = [places.within(over, size - over) for places in windows]
        rest = []
        if tails or runs:
            rest = [_open_part(query, tails, places, runs) for query, places in zip(queries, upper, strict=True)]
        plus_rest = [cache(more.__add__) for more in rest]  # many cases have one answer in common
        found = joint(finite, list(zip(queries, lower, strict=True)))
        share = 1 if len(unrolled) == 1 else Fraction(chance, found.total_weight)  # whole numbers are far quicker
        for values, weight in found.weight_of.items():
            if rest:
                values = tuple(map(call, plus_rest, values))
            yield share * weight, values


def weighted(part: Part, totals: Sequence[tuple[int, Query]]) -> Roll | None:
    """The sum of some totals, counts or sizes, each times a factor, where that needs no cases."""
    if not any(query.cuts for _, query in totals):
        return die_by_die.weighted(part, [factor for factor, _ in totals], [_score_of(query) for _, query in totals])
    if any(_score_of(query) or has_sifts(query.cuts) for _, query in totals) or not is_finite(part):
        return None
    hands, results = hands_of(part, [query.cuts for _, query in totals]), []
    if len(hands) > _FEW_HANDS:
        return None
    for hand in reversed(hands):  # the largest is likeliest to fail
        windows = [(factor, window(query.cuts, hand.size)) for factor, query in totals]
        if (found := weighted_total(hand.finite_dice(), windows)) is None:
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
    return mixture([(hand.weight, _of_hand(hand, query)) for hand in hands])


def _of_hand(hand: Hand, query: Query) -> Distribution:
    pools, view = {0: crossing.makeup(hand)}, View(0, window(query.cuts, hand.size).cuts(hand.size))
    if (found := direct.answer(pools, view, query)) is not None:
        return found
    return mapped(makeups.folded(pools, [(view, query)]), itemgetter(0))


def _open_part(query: Query, tails: Groups, places: Window, runs: Sequence[tuple[int, Extras]]) -> Roll:
    """What the dice left open add to an answer."""
    if query.asks not in ADDED_UP:
        raise needs_cap(FINITE_ONLY)
    if query.cuts and any(run.die.faces.open_ends or len(run.die.faces.listing().chances) > 1 for _, run in runs):
        raise needs_cap("keeping from dice that explode on several faces, while reading them in another way too,")
    # More extras than the cuts can reach are already in hand, all alike: one more is kept only if the cuts just drop.
    if any(cut.keeps for cut in query.cuts):
        runs = []
    if query.asks is Asks.SIZE:
        return add_up([certain(places.keep), how_many(runs)])
    return add_up([kept_total(tails, places, query.score), total(Together(tuple(runs)), query.score)])


def has_tail(part: Part) -> bool:
    return any(die.faces.open_ends for die in dice_of(part))


def _top_face(part: Part) -> int:
    """A face that no finite die beats and that every endless die can reach, if there is an endless die."""
    dice = [die.faces for die in dice_of(part)]
    if not has_tail(part):
        return 0
    if any("lowest" in die.open_ends for die in dice):
        raise needs_cap("reading dice that explode downward in more than one way")
    return int(max(die.quantile(0 if die.open_ends else 1) for die in dice)) + 1


def _unrolled(part: Part, depth: int, top: int, copies: int = 1) -> Part:
    """`copies` of a part, with endless dice parted at face `top`, and the first `depth` dice of runs counted out."""
    if isinstance(part, Extras):
        return _counted_out(part, copies, depth)
    if isinstance(part, Countless):
        raise needs_cap(ONLY_ADDED_UP)
    if isinstance(part, Together):
        return Together(
            tuple((1, _unrolled(inner, depth, top, copies * count)) for count, inner in part.parts if count)
        )
    if isinstance(part, Either):
        part = Either(tuple((chance, _unrolled(inner, depth, top)) for chance, inner in part.cases))
    elif part.faces.open_ends:
        part = either((chance, Die(faces, None)) for chance, faces in parted(part.faces, Faces(">", top)).values())
    return Together(((copies, part),))


def _counted_out(run: Extras, copies: int, depth: int) -> Part:
    """The runs all end with n < depth dice; or the depth-th die comes when some have ended, and the rest go on."""
    again, stop = run.again, 1 - run.again
    ended = [(chance, Together(((n, run.die),))) for n, chance in enumerate(chances_of_few(copies, again, depth))]
    going = [
        (comb(depth - 1 + done, done) * again**depth * stop**done, Together(((depth, run.die), (copies - done, run))))
        for done in range(copies)
    ]
    return either(ended + going)
