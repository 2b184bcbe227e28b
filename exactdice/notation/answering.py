"""The joint answers to some looks at named pools, by the quickest way that needs no list of their rolls."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from itertools import starmap
from math import prod
from typing import TypeAlias

from exactdice import limits
from exactdice.dice import joint
from exactdice.dice.conditions import Score
from exactdice.dice.expansion import Value
from exactdice.dice.outcomes import Number
from exactdice.dice.pool import Joined, crossed, most_rolls
from exactdice.dice.queries import (
    Asks,
    Query,
    Sift,
    Sifts,
    View,
    cuts_in,
    has_sifts,
    is_against,
    is_joining,
    sources_of,
)
from exactdice.dice.unbounded import unrolled
from exactdice.errors import DiceError, LimitError
from exactdice.notation import costs, fields, unnamed
from exactdice.notation.fields import Pools
from exactdice.notation.values import Look

Answers: TypeAlias = tuple[Value, ...]


def answers(
    pools: Pools, looks: Sequence[Look], depth: int, once: Collection[Hashable] = ()
) -> Iterable[tuple[Number, Answers]]:
    """Each way that the looks can be answered together, with its share. Exploding dice are unrolled to that depth.

    Pools that are read just `once` would need no list if this failed.
    """
    looks = list(starmap(size_as_count, looks))
    views = [view for view, _ in looks]
    more = unnamed.pools_of(views, pools)
    if more or any(map(is_joining, cuts_in(looks))):
        return _if_quicker(pools, more, looks, once)
    if not fields.are_read(looks) or len({view.cuts for view in views}) == 1:
        return _answers(pools, looks, depth)
    try:
        return list(_answers(pools, looks, depth))
    except LimitError:
        raise
    except DiceError:  # it has a place only in the body, where it may not be reached
        raise unnamed.listing(views) from None


def _if_quicker(
    named: Pools, more: Pools, looks: Sequence[Look], once: Collection[Hashable]
) -> list[tuple[Number, Answers]]:
    """For dice that join a named pool, or meet it with no name.

    A fold multiplies the states of both, so if the named pool has few rolls and the others are many, a list is quicker.
    """

    def folded() -> list[tuple[Number, Answers]]:
        cases = list(_answers({**named, **more}, looks, depth=1))
        limits.foresee(costs.sighted_cases(len(cases)))
        return cases

    listing = unnamed.listing(view for view, _ in looks)
    contests = {cut for cut in cuts_in(looks) if is_against(cut) and not is_joining(cut)}
    hands = [hand for hand in more if type(hand) is unnamed.Dealt]
    can_list = True
    try:
        rolls = min((most_rolls(named[key]) for key in named if key in listing.args and key not in once), default=1)
        rolls *= prod(most_rolls(more[hand]) for hand in hands[:-1])  # a list would go on to those too
        cost = costs.listing_a_pool(rolls, len(contests))
        can_list = len(hands) < 2 or limits.fits(cost)
        return limits.attempted(folded, cost)
    except DiceError as error:
        if isinstance(error, LimitError) and not can_list:
            raise
        raise listing from None


def _answers(pools: Pools, looks: Sequence[Look], depth: int) -> Iterable[tuple[Number, Answers]]:
    if (found := fields.of_suited_hand(pools, looks)) is not None:
        return [(weight, values) for values, weight in found.weight_of.items()]
    if any(query.wanted for _, query in looks):
        return _with_whole_totals(pools, looks, depth)
    if fields.are_counted(looks):
        looks = list(starmap(fields.on_whole_faces, looks))
    elif fields.are_read(looks):
        pools, looks = fields.of_one_field(pools, looks)
    sources = {source for view, _ in looks for source in sources_of(view)}
    if len(sources) == 1 and (pool := pools.get(key := sources.pop())):
        if isinstance(pool, Joined) and not has_sifts(pool.cuts):
            return pool.by_quickest(lambda dice: list(_answers({key: dice}, looks, depth)))
        queries = [query._replace(cuts=view.cuts + query.cuts) for view, query in looks]
        if not any(is_against(cut) for query in queries for cut in query.cuts):
            if len(queries) == 1:
                return [(chance, (value,)) for chance, value in unrolled(pool.ask(queries[0]), depth)]
            queries = [query._replace(cuts=pool.cuts + query.cuts) for query in queries]
            if not any(has_sifts(query.cuts) for query in queries):
                return joint.cases(pool.part, queries, depth)
    return [(weight, values) for values, weight in crossed(looks, pools, unnamed.first_hand).weight_of.items()]


def size_as_count(view: View, query: Query) -> Look:
    """`size(only(r, >= 5))` is `count(r, >= 5)`, which exploding dice allow beside other reads."""
    match view.cuts:
        case [*before, Sift(sifts=Sifts.ONLY, by=test)] if query.asks is Asks.SIZE and not query.cuts:
            return View(view.source, tuple(before)), query._replace(asks=Asks.TOTAL, score=Score(test))
    return view, query


def _with_whole_totals(pools: Pools, looks: Sequence[Look], depth: int) -> Iterator[tuple[Number, Answers]]:
    """One total serves for every field that is wanted of it."""
    whole = [(view, query._replace(wanted="")) for view, query in looks]
    different = list(dict.fromkeys(whole))
    places = list(map(different.index, whole))
    for share, values in _answers(pools, different, depth):
        yield share, tuple([values[place] for place in places])
