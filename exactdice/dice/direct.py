"""Questions on pools that need no fold: sets and runs, every roll of like dice, hands of cards, and pairing off."""

from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import combinations_with_replacement
from typing import Any

from exactdice import limits
from exactdice.combinatorics import keep_methods, methods
from exactdice.combinatorics.keep import Keep, whole_hand
from exactdice.combinatorics.sums import Weights
from exactdice.dice import costs, symbols
from exactdice.dice.conditions import Faces
from exactdice.dice.distribution import Distribution, tally
from exactdice.dice.outcomes import Outcome
from exactdice.dice.queries import (
    Asks,
    Query,
    Sift,
    Sifts,
    View,
    check_keeping,
    check_order,
    has_sifts,
    points_of,
    window,
)
from exactdice.dice.records import fields_of
from exactdice.dice.stages import Makeup, Pools
from exactdice.dice.weighing import Weighted, by_face, by_points

_PATTERNS = Asks.LARGEST_SET, Asks.LONGEST_RUN


def answer(pools: Pools, view: View, query: Query) -> Distribution | None:
    """None if it takes a fold after all."""
    if not all(len(own.hands) == 1 and own.groups[0][1] for own in pools.values()):
        return None
    if (rival := _rival(view, query)) is not None:
        return _wins(pools[rival], pools[view.source])
    own = pools[view.source]
    if has_sifts(view.cuts):
        return None if own.drawn else _of_sifted(own, view, query)
    if own.drawn and view.cuts:
        return _of_kept_cards(own, view, query)
    if own.drawn:
        return _of_cards(*own.groups[0], query)
    return _of_dice(own, view, query)


def _if_found(weights: Weights | None) -> Distribution | None:
    return Distribution.in_order(weights) if weights else None


def suits_like_dice(view: View, query: Query) -> bool:
    """Whether there is likely to be an answer here, if each pool has dice of one kind."""
    if query.asks in _PATTERNS:
        return not has_sifts(view.cuts)
    return _rival(view, query) is not None


def _rival(view: View, query: Query) -> Hashable | None:
    """The other pool, if all that is asked is how many dice it beats when the two are paired off."""
    match view.cuts:
        case [Sift(sifts=Sifts.BEATEN, by=View(other, ()))] if query.asks is Asks.SIZE and other != view.source:
            found: Hashable = other
            return found
    return None


def _wins(first: Makeup, second: Makeup) -> Distribution | None:
    if first.drawn or second.drawn or len(first.groups + second.groups) > 2:
        return None
    faces, groups = by_face(first.groups + second.groups)
    check_order(faces)
    return Distribution.in_order(methods.wins(*groups))


def _of_sifted(dice: Makeup, view: View, query: Query) -> Distribution | None:
    """If keeps are followed by one sift that goes face by face, and what that leaves is added up.

    A user's function is left to a fold, which tries it only on the faces that can be kept.
    """
    (*keeps, last), size = view.cuts, sum(count for count, _ in dice.groups)
    if has_sifts(tuple(keeps)) or last.sifts not in (Sifts.SETS, Sifts.ONLY):
        return None
    (skip, kept), (faces, groups) = window(keeps, size), by_face(dice.groups)
    if not kept or not (points := points_of(query, faces)):
        return None
    if keeps:
        check_order(faces)
    problem, found = Keep(groups, points, skip, kept), None
    if last.sifts is Sifts.SETS:
        found = methods.points_of_sets(problem, last.by)
    elif kept < size and isinstance(test := last.by, Faces) and all(type(face) is int for face in faces):
        found = _of_those_that_pass(problem, [test(face) for face in faces])
    return _if_found(found)


def _of_those_that_pass(problem: Keep, passes: Sequence[bool]) -> Weights | None:
    """A die that fails is as one that scores nothing, so this is a keep like any other. None if it is over a limit."""
    points = [point if is_passed else 0 for point, is_passed in zip(problem.points, passes, strict=True)]
    points, groups = by_points(points, problem.groups)
    plan = keep_methods.Plan(problem._replace(groups=groups, points=points))
    if any(map(limits.fits, plan.ways.values())):
        return plan.sums()
    return None


def _of_cards(size: int, cards: Weighted, query: Query) -> Distribution | None:
    if query.asks is Asks.LARGEST_SET:
        return Distribution.in_order(methods.hand_sets(list(cards.values()), size))
    if query.asks is Asks.LONGEST_RUN and size and all(type(face) is int for face in cards):
        return _if_found(methods.hand_run(whole_hand(size, cards)))
    if query.asks is not Asks.TOTAL or not size:
        return None
    if size > 1 and not query.score and all(map(_is_record_of_numbers, cards)):
        totals = symbols.hand_total(cards, size)
        return Distribution.in_order(totals, numeric=False) if totals else None
    scoring = Counter[Any]()
    for face, number in cards.items():
        scoring[query.score(face) if query.score else face] += number
    if not all(type(point) is int for point in scoring):
        return None
    return _if_found(methods.hand_total(whole_hand(size, scoring)))


def _of_kept_cards(hand: Makeup, view: View, query: Query) -> Distribution | None:
    (skip, kept), (faces, groups) = window(view.cuts, hand.groups[0][0]), by_face(hand.groups)
    if not kept or not all(type(face) is int for face in faces) or not (points := points_of(query, faces)):
        return None
    points, groups = by_points(points, groups)
    return _if_found(methods.hand_total(Keep(groups, points, skip, kept)))


def _is_record_of_numbers(card: Outcome) -> bool:
    return bool(fields_of(card)) and all(type(amount) is int for amount in card)


def _of_dice(dice: Makeup, view: View, query: Query) -> Distribution | None:
    (count, die), size = dice.groups[0], sum(count for count, _ in dice.groups)
    skip, kept = window(view.cuts, size)
    if query.asks is Asks.DICE and kept == count == size:
        limits.charge(costs.sorted_rolls(count, len(die)))
        return tally(zip(*sorted_rolls(count, die, upward=True), strict=True))
    if query.asks not in _PATTERNS or not kept:
        return None
    faces, groups = by_face(dice.groups)
    if kept < size:
        check_keeping(faces)
    found = None
    if query.asks is Asks.LARGEST_SET:
        found = methods.largest_set(groups, skip, kept)
    elif all(type(face) is int for face in faces):
        found = methods.longest_run(Keep(groups, faces, skip, kept))
    return _if_found(found)


def sorted_rolls(count: int, die: Weighted, upward: bool) -> tuple[list[tuple[Outcome, ...]], list[int]]:
    """Every roll of like dice, and the weight of each. Both the dice and the rolls run upward, or both downward."""
    faces, weights = list(die), list(die.values())
    if not upward:
        faces, weights = faces[::-1], weights[::-1]
    weights = methods.sorted_rolls(count, weights)
    return list(combinations_with_replacement(faces, count)), weights
