"""Queries on one roll of pools whose makeup is known: one fold over the faces, with a count for each pool."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from itertools import product
from math import prod
from typing import TypeAlias

from exactdice import limits
from exactdice.combinatorics.dealing import Dice, Hands
from exactdice.combinatorics.keep import Group
from exactdice.dice import costs, direct, readers
from exactdice.dice.distribution import Distribution, certain, tally
from exactdice.dice.outcomes import Outcome
from exactdice.dice.queries import Asks, Cut, Query, Sift, Sifts, View, answer, cuts_in, is_joining, points_of
from exactdice.dice.stages import Makeup, Pools, Stages
from exactdice.dice.weighing import by_face, by_points

Asked: TypeAlias = Sequence[tuple[View, Query]]


def joint(pools: Pools, asked: Asked, decks: Sequence[Hashable] = ()) -> Distribution:
    """The joint distribution of the answers, as tuples. Pools that are drawn from one deck are alike in `decks`."""
    if len(asked) == 1 and (found := direct.answer(pools, *asked[0])) is not None:
        return tally(((outcome,), weight) for outcome, weight in found.weight_of.items())
    return folded(pools, asked, decks)


def folded(pools: Pools, asked: Asked, decks: Sequence[Hashable] = ()) -> Distribution:
    """The same, where there is no quicker way."""
    owned = [(place, group) for place, own in enumerate(pools.values()) for group in own.groups]
    faces, groups = by_face([group for _, group in owned])
    if not faces:
        return certain(tuple(answer(query, {}) for _, query in asked))
    faces, groups = _told_apart(faces, groups, asked)
    owners = [place for place, _ in owned]
    drawn = {owners.index(place): decks[place] for place, own in enumerate(pools.values()) if own.drawn}
    hands, stages = _hands_together(pools.values()), stages_for(pools, faces, asked)
    if stages.upward:
        groups = [(count, weights[::-1]) for count, weights in groups]
    dice = Dice(groups, owners, drawn, hands, stages.reaches(view for view, _ in asked))
    return _for_each_size(dice, stages, asked)


def _told_apart(faces: list[Outcome], groups: list[Group], asked: Asked) -> tuple[list[Outcome], list[Group]]:
    """If dice are only kept, joined and counted, one face stands for each row of them that every count finds alike."""
    are_counts = all(query.score or query.asks is Asks.SIZE for _, query in asked)
    are_by_rank = all(isinstance(cut, Cut) or is_joining(cut) for cut in cuts_in(asked))
    if not are_counts or not are_by_rank or set(map(type, faces)) != {int}:
        return faces, groups
    scores = list(zip(*[points_of(query, faces) for _, query in asked], strict=True))
    face_with = dict(zip(scores, faces, strict=True))
    scores, groups = by_points(scores, groups)
    return [face_with[own] for own in scores], groups


def stages_for(pools: Pools, faces: list[Outcome], asked: Asked) -> Stages:
    """Downward, unless the cuts make the other way less work."""
    views = [view for view, _ in asked]
    downward = Stages(pools, faces, {}).following(views)
    if not _may_go_upward(asked):
        return downward
    upward = Stages(pools, faces[::-1], {}, upward=True).following(views)
    doubt = 1 if len(pools) == 1 else 2  # of an estimate
    return upward if doubt * upward.work(views) < downward.work(views) else downward


def _may_go_upward(asked: Asked) -> bool:
    """Unless all cuts keep the highest. But dice are paired off from the top, and a user's fold starts there too."""
    cuts = cuts_in(asked)
    is_paired = any(isinstance(cut, Sift) and cut.sifts is Sifts.BEATEN for cut in cuts)
    if is_paired or any(query.fold for _, query in asked):
        return False
    return any(isinstance(cut, Cut) and not (cut.keeps and cut.highest) for cut in cuts)


def _hands_together(pools: Collection[Makeup]) -> Hands:
    """Every way to take one hand from each."""
    limits.charge(costs.making_hands(prod(len(own.hands) for own in pools)))
    found: Hands = {(): 1}
    for own in pools:
        found = {before + hand: weight * more for before, weight in found.items() for hand, more in own.hands.items()}
    return found


def _for_each_size(dice: Dice, stages: Stages, asked: Asked) -> Distribution:
    """Each size that has to be known is assumed in turn, and the rolls where it proves wrong are left out."""
    if not (counted := stages.unsized):
        flows = [(stages.flow_for(view, query), query) for view, query in asked]
        return tally(readers.folded(dice, stages.faces, flows, stages.upward))
    with_sizes = (*asked, *[(view, Query(Asks.SIZE)) for view in counted])
    weights, left = Counter[tuple[Outcome, ...]](), prod(most + 1 for most in counted.values())
    for sizes in product(*[range(most + 1) for most in counted.values()]):
        before = limits.steps_left()
        assuming = Stages(stages.pools, stages.faces, dict(zip(counted, sizes, strict=True)), stages.upward)
        flows = [(assuming.flow_for(view, query), query) for view, query in with_sizes]
        for answers, weight in readers.folded(dice, stages.faces, flows, stages.upward):
            if answers[len(asked) :] == sizes:
                weights[answers[: len(asked)]] += weight
        left -= 1
        limits.foresee(costs.more_sizes(left, before - limits.steps_left()))
    return tally(weights.items())
