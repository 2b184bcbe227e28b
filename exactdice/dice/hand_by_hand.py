"""The joint answers to several queries on one roll of a pool, for each way that the pool can be made up.

For finite dice every answer is fixed. Exploding dice are unrolled to some depth. Past it a case is left open, and
an answer that the open dice affect is an endless roll: right by itself, but not independent of the others.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from math import comb, lcm, prod
from operator import call
from typing import Any, TypeAlias

from exactdice import limits
from exactdice.dice import costs, crossing
from exactdice.dice.conditions import Faces, bounds, parted
from exactdice.dice.distribution import Distribution, certain, needs_cap
from exactdice.dice.groups import FiniteGroups, Groups, add_up, joint, kept_total
from exactdice.dice.hands import FINITE_ONLY, Hand, ends_of, hands_of
from exactdice.dice.outcomes import Number, checked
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
from exactdice.dice.queries import ADDED_UP, Asks, Query, Window, stand_in, window
from exactdice.dice.roll import Roll

Case: TypeAlias = tuple[int, tuple[Any, ...]]  # its share, and the answers
Runs: TypeAlias = Sequence[tuple[int, Extras]]

_REMEMBERED = 64  # sets of finite dice


def cases(part: Part, queries: Sequence[Query], depth: int) -> Iterator[Case]:
    """The most open come first, so that a depth too shallow shows itself early."""
    reach = max(sum(cut.dice for cut in query.cuts) for query in queries)
    counted = [bounds(*query.score)[1] for query in queries if query.score and _has_tail(part)]
    top = int(max([_top_face(part), *counted])) + depth
    hands = hands_of(_unrolled(part, max(depth, reach), top), [query.cuts for query in queries])
    if is_finite(part) and (found := crossing.at_once(hands, queries)) is not None:
        yield from ((weight, values) for values, weight in found.weight_of.items())
        return
    hands.sort(key=lambda hand: -len(hand.runs) - sum(count for count, _ in _tails(hand)))
    rolls = lcm(*{prod(die.total_weight**count for count, die in _finite(hand)) for hand in hands})
    reading = _Reading(queries)
    for hand in hands:
        found, completers = reading.of(hand)
        each, spare = divmod(rolls, found.total_weight)  # whole numbers are far quicker than fractions
        assert not spare  # a weight counts rolls of the finite dice, in lowest terms
        share = hand.weight * each
        for values, weight in found.weight_of.items():
            yield share * weight, tuple(map(call, completers, values))


def _finite(hand: Hand) -> FiniteGroups:
    return tuple((count, die) for count, die in hand.dice if isinstance(die, Distribution))


def _tails(hand: Hand) -> Groups:
    return tuple((count, die) for count, die in hand.dice if die.open_ends)


class _Reading:
    """Many hands have the same finite dice, or the same others, so what each gives is remembered.

    A query is known there by its place, since it may hold a user's function that has no hash.
    """

    def __init__(self, queries: Sequence[Query]) -> None:
        self.queries = queries
        self._joint = lru_cache(_REMEMBERED)(self._of_finite)
        self._completing = cache(lambda place, *open_dice: _completing(queries[place], *open_dice))

    def of(self, hand: Hand) -> tuple[Distribution, list[Callable[[Any], Any]]]:
        """The joint answers of its finite dice, and what makes each of them whole.

        The endless dice beat every finite one, so each window parts in two at the last of them.
        """
        tails, runs, lower, completers = _tails(hand), tuple(hand.runs), [], []
        over = sum(count for count, _ in tails)
        for place, query in enumerate(self.queries):
            places = window(query.cuts, hand.size)
            completers.append(self._completing(place, tails, places.within(0, over), runs))
            lower.append(places.within(over, hand.size - over))
        return self._joint(_finite(hand), tuple(lower), is_whole=not tails and not runs), completers

    def _of_finite(self, dice: FiniteGroups, windows: Sequence[Window], is_whole: bool) -> Distribution:
        """Their joint answers, which may have stand-ins only if no other dice will add to them."""
        queries = self.queries if is_whole else [query._replace(edges=()) for query in self.queries]
        return joint(dice, list(zip(queries, windows, strict=True)))


def _completing(query: Query, tails: Groups, places: Window, runs: Runs) -> Callable[[Any], Any]:
    """From the answer of the finite dice to the whole one. If that is sure to be past every edge, it has a stand-in."""
    edges = query.edges
    if not tails and not runs:
        return lambda value: stand_in(value, edges)
    more = _open_part(query, tails, places, runs)
    highest, lowest = ends_of(more)

    @cache  # many cases have one answer in common
    def whole(value: Number) -> Any:
        if lowest == highest:
            return stand_in(checked(value + lowest), edges)
        if edges and lowest > edges[-1] - value:
            return edges[-1] + 1
        return more + value

    return whole


def _open_part(query: Query, tails: Groups, places: Window, runs: Runs) -> Roll:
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


def _has_tail(part: Part) -> bool:
    return any(die.faces.open_ends for die in dice_of(part))


def _top_face(part: Part) -> int:
    """A face that no finite die beats and that every endless die can reach, if there is an endless die."""
    dice = [die.faces for die in dice_of(part)]
    if not _has_tail(part):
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
    limits.charge(costs.capping(depth, again)._replace(what=costs.HANDS))
    ended = [(chance, Together(((n, run.die),))) for n, chance in enumerate(chances_of_few(copies, again, depth))]
    going = [
        (comb(depth - 1 + done, done) * again**depth * stop**done, Together(((depth, run.die), (copies - done, run))))
        for done in range(copies)
    ]
    return either(ended + going)
