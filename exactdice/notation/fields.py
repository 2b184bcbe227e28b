"""Looks at the fields of a named pool of records, put in a form that needs no list of its rolls."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import starmap
from typing import TypeAlias

from exactdice.dice import suits
from exactdice.dice.conditions import Condition, Score
from exactdice.dice.distribution import Distribution
from exactdice.dice.outcomes import field
from exactdice.dice.pool import Pool, drawn_from
from exactdice.dice.queries import Cut, Query, Sift, Sifts, View, cuts_in, is_against
from exactdice.notation import unnamed
from exactdice.notation.values import Look

Pools: TypeAlias = Mapping[Hashable, Pool]


def _is_field(cut: Cut | Sift) -> bool:
    return isinstance(cut, Sift) and cut.sifts is Sifts.FIELD


def are_read(looks: Sequence[Look]) -> bool:
    return any(map(_is_field, cuts_in(looks)))


def of_suited_hand(pools: Pools, looks: Sequence[Look]) -> Distribution | None:
    """The joint answers, if each look is of one field of the same hand of cards, and a plain fold will not do."""
    has_totals = any(query.wanted for _, query in looks)
    has_several = len({view.cuts[:1] for view, _ in looks}) > 1 and are_read(looks)
    if not (has_totals or has_several) or are_counted(looks):
        return None
    source = looks[0][0].source
    if source not in pools or not (hand := drawn_from(pools[source])) or any(map(is_against, cuts_in(looks))):
        return None
    (size, cards), asked = hand, []
    for view, query in looks:
        if view == View(source) and query.wanted and suits.can_add_up(cards, query.wanted):
            asked.append((query.wanted, query))
        elif view.source == source and _is_of_one_field(view):
            asked.append((view.cuts[0].by, query._replace(cuts=view.cuts[1:] + query.cuts)))
        else:
            return None
    return suits.joint(size, cards, asked)


def _is_of_one_field(view: View) -> bool:
    return bool(view.cuts) and _is_field(view.cuts[0]) and not any(map(_is_field, view.cuts[1:]))


def are_counted(looks: Sequence[Look]) -> bool:
    """Whether no field is read but to count faces by it, and the looks are not all of one field."""
    with_fields = [look for look in looks if are_read([look])]
    are_counts = bool(with_fields) and all(starmap(_counts_a_field, with_fields))
    return are_counts and len({view.cuts for view, _ in looks}) > 1


def _counts_a_field(view: View, query: Query) -> bool:
    return len(view.cuts) == 1 and _is_field(view.cuts[0]) and bool(query.score) and not query.cuts


def on_whole_faces(view: View, query: Query) -> Look:
    """A condition on a field is a condition on the whole face."""
    if not query.score or not _counts_a_field(view, query):
        return view, query
    (success, failure), name = query.score, view.cuts[0].by
    score = Score(_on_field(name, success), failure and _on_field(name, failure))
    return View(view.source), query._replace(score=score)


def _on_field(name: str, test: Condition) -> Condition:
    return lambda face: test(field(face, name))


def of_one_field(pools: Pools, looks: Sequence[Look]) -> tuple[Pools, list[Look]]:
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
