"""The joint answers to some looks at named pools, by the quickest way that needs no list of their rolls."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from itertools import starmap
from math import prod
from typing import TypeAlias

from exactdice import limits
from exactdice.dice import joint
from exactdice.dice.conditions import Condition, Score
from exactdice.dice.expansion import Value
from exactdice.dice.outcomes import Number, field
from exactdice.dice.pool import Joined, Pool, crossed, most_rolls
from exactdice.dice.queries import (
    Asks,
    Cut,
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
from exactdice.notation import costs, unnamed
from exactdice.notation.values import Look

Answers: TypeAlias = tuple[Value, ...]
Pools: TypeAlias = Mapping[Hashable, Pool]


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
    if not _count_fields(looks):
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
    if _count_fields(looks):
        looks = list(starmap(_on_whole_faces, looks))
    elif any(map(_is_field, cuts_in(looks))):
        pools, looks = _of_fields(pools, looks)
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


def _is_field(cut: Cut | Sift) -> bool:
    return isinstance(cut, Sift) and cut.sifts is Sifts.FIELD


def _count_fields(looks: Sequence[Look]) -> bool:
    """Whether no field is read but to count faces by it, and the looks are not all of one field."""
    with_fields = [look for look in looks if any(map(_is_field, cuts_in([look])))]
    are_counts = bool(with_fields) and all(starmap(_counts_a_field, with_fields))
    return are_counts and len({view.cuts for view, _ in looks}) > 1


def _counts_a_field(view: View, query: Query) -> bool:
    return len(view.cuts) == 1 and _is_field(view.cuts[0]) and bool(query.score) and not query.cuts


def _on_whole_faces(view: View, query: Query) -> Look:
    """A condition on a field is a condition on the whole face."""
    if not query.score or not _counts_a_field(view, query):
        return view, query
    (success, failure), name = query.score, view.cuts[0].by
    score = Score(_on_field(name, success), failure and _on_field(name, failure))
    return View(view.source), query._replace(score=score)


def _on_field(name: str, test: Condition) -> Condition:
    return lambda face: test(field(face, name))


def _of_fields(pools: Pools, looks: Sequence[Look]) -> tuple[Pools, list[Look]]:
    """If every view of a pool or a deal starts with the same field, they are views of a pool of that field."""
    views = [view for view, _ in looks]
    changed, fields = dict(pools), dict[Hashable, str | None]()

    def without_field(view: View) -> View:
        source, cuts = view
        name = cuts[0].by if cuts and _is_field(cuts[0]) else None
        if name:
            cuts = cuts[1:]
        if fields.setdefault(unnamed.first_hand(source), name) != name or any(map(_is_field, cuts)):
            raise unnamed.listing(views)
        if name:
            changed[source] = pools.get(source, source).field(name)
        return View(source, tuple(cut._replace(by=without_field(cut.by)) if is_against(cut) else cut for cut in cuts))

    return changed, [(without_field(view), query) for view, query in looks]
