"""Each cut of a pool as a stage that the dice of a face pass through, from the highest face down or the lowest up."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import permutations
from math import inf, prod
from typing import Any, NamedTuple, Self, TypeAlias

from exactdice import limits
from exactdice.combinatorics import methods
from exactdice.combinatorics.dealing import Hands
from exactdice.combinatorics.sums import sharings
from exactdice.dice import costs
from exactdice.dice.conditions import Condition, Faces
from exactdice.dice.outcomes import TESTS, Outcome
from exactdice.dice.queries import (
    Asks,
    Cut,
    Query,
    Sift,
    Sifts,
    View,
    Window,
    check_keeping,
    check_order,
    cuts_in,
    has_sifts,
    is_against,
    window,
)
from exactdice.dice.readers import Flow, skipped, whole, windowed


class Makeup(NamedTuple):
    """The most dice of each kind in a pool, and the weight of each hand that it can have.

    If it is `drawn`, its one group has a deck's number of cards for each face.
    """

    groups: list[tuple[int, Mapping[Outcome, int]]]
    hands: Hands
    drawn: bool = False


Pools: TypeAlias = Mapping[Any, Makeup]  # by the source that views know each as


def one_hand(groups: list[tuple[int, Mapping[Outcome, int]]], drawn: bool = False) -> Makeup:
    groups = groups or [(0, {})]
    return Makeup(groups, {tuple(count for count, _ in groups): 1}, drawn)


class Stages:
    """Makes the flows of some pools over their `faces`. `sizes` is what to assume for views whose size is a roll."""

    def __init__(self, pools: Pools, faces: Sequence[Outcome], sizes: Mapping[View, int], upward: bool = False) -> None:
        self.pools, self.faces, self.sizes, self.upward = pools, faces, sizes, upward
        self.unsized: dict[View, int] = {}  # the views that need such a size, each with the most that it can be

    def flow_for(self, view: View, query: Query) -> Flow:
        """As a fold is to read it. To list its dice is charged for beforehand."""
        flow, hand = self.flow(view), self.pools[view.source]
        if flow.most:
            self._check_cuts(view, query)
        if query.asks is Asks.DICE and hand.drawn:
            cards = list(hand.groups[0][1].values())
            limits.charge(costs.listed_rolls(methods.different_hands(cards, flow.most) if cards else 1, flow.most))
        elif query.asks is Asks.DICE and any(len(die) > 1 for _, die in hand.groups):
            limits.charge(costs.sorted_rolls(flow.most, len(self.faces)))
        return _resting(flow) if any(map(is_against, view.cuts)) else flow

    def _check_cuts(self, view: View, query: Query) -> None:
        """A keep needs faces in order. But plain words on the dice of one pool may be kept to be counted or matched."""
        cuts = cuts_in([(view, query)])
        if Cut not in map(type, cuts):
            return
        is_one_pool_of_dice = len(self.pools) == 1 and not self.pools[view.source].drawn and not has_sifts(cuts)
        is_added_up = query.asks is Asks.TOTAL and not query.score
        if is_one_pool_of_dice and not is_added_up:
            check_keeping(self.faces)
        else:
            check_order(self.faces)

    def flow(self, view: View) -> Flow:
        if not view.cuts:
            sizes = set(map(sum, self.pools[view.source].hands))
            place = list(self.pools).index(view.source) if len(self.pools) > 1 else None
            return whole(max(sizes), place)._replace(exact=len(sizes) == 1)
        if isinstance(cut := view.cuts[-1], Cut):
            return self._after_cuts(*_last_cuts(view))
        flow = self.flow(view._replace(cuts=view.cuts[:-1]))
        match cut.sifts:
            case Sifts.ONLY:
                return self._only(flow, cut.by)
            case Sifts.SETS:
                return _changed(flow, lambda face, count: int(count >= cut.by))
            case Sifts.CANCEL:
                return _cancelled(flow, self.flow(cut.by))
            case Sifts.JOINED:
                return _joined(flow, self.flow(cut.by))
        check_order(self.faces)
        if cut.sifts is Sifts.BEATEN:
            return _beaten(flow, self.flow(cut.by))
        if not (die := self._sized(self.flow(cut.by), cut.by)).most:
            return self._only(flow, Faces(cut.symbol, 0))
        return _compared(flow, die, cut.symbol, self.upward)

    def following(self, views: Iterable[View]) -> Self:
        """So that `unsized` is known."""
        for view in views:
            self.flow(view)
        return self

    def work(self, views: Iterable[View]) -> int:
        """Roughly, and only to choose a direction. A fold is made for each size that has to be assumed.

        At a face, the dice in reach of each kind lie before it, on it or after it.
        """
        found = prod(most + 1 for most in self.unsized.values())
        for pool, reach in zip(self.pools.values(), self.reaches(views), strict=True):
            found *= sharings(reach, 2 * max(self._kinds(pool), 1) + 1)
        return found

    def _kinds(self, pool: Makeup) -> int:
        """Those that stay apart as the faces are dealt. Going down, a d8 soon becomes a d6."""
        dice = {tuple(die.items()) for _, die in pool.groups if len(die) > 1}  # each from the last face to be dealt
        if self.upward:
            dice = {die[::-1] for die in dice}
        ends_of_others = {die for die, other in permutations(dice, 2) if die == other[: len(die)]}
        return len(dice - ends_of_others)

    def reaches(self, views: Iterable[View]) -> list[int]:
        """For each pool, how many of its dice these views hang on: the first to be dealt."""
        found = dict.fromkeys(self.pools, 0)
        for view in [*views, *self.unsized]:
            for source, reach in self._reaches(view, inf):
                found[source] = max(found[source], reach)
        return list(found.values())

    def _reaches(self, view: View, read: float) -> Iterator[tuple[Any, int]]:
        """If only the first so many dice of the view are read."""
        most = self.flow(view).most
        read = int(min(read, most))
        if not view.cuts:
            yield view.source, read
        elif isinstance(cut := view.cuts[-1], Cut):
            before, cuts = _last_cuts(view)
            skip, _ = window(list(map(self._as_dealt, cuts)), self.flow(before).most)
            yield from self._reaches(before, skip + read)
        else:
            # Only pairs are beaten, and the first dice of a joined pool are among the first of each part.
            needed = {Sifts.BEATEN: most, Sifts.JOINED: read}.get(cut.sifts, inf)
            yield from self._reaches(view._replace(cuts=view.cuts[:-1]), needed)
            if is_against(cut):
                yield from self._reaches(cut.by, needed)

    def _as_dealt(self, cut: Cut) -> Cut:
        """With `highest` for the dice that are dealt first."""
        return cut._replace(highest=cut.highest != self.upward)

    def _after_cuts(self, before: View, cuts: tuple[Cut, ...]) -> Flow:
        """Once the number of dice is known, all the cuts that are left make one window."""
        flow, dealt = self.flow(before), list(map(self._as_dealt, cuts))
        for place, cut in enumerate(dealt):
            if not cut.highest:
                flow = self._sized(flow, before._replace(cuts=before.cuts + cuts[:place]))
            if flow.exact:
                return windowed(flow, window(dealt[place:], flow.most))
            flow = windowed(flow, window([cut], flow.most)) if cut.keeps else skipped(flow, cut.dice)
        return flow

    def _sized(self, flow: Flow, view: View) -> Flow:
        if flow.exact:
            return flow
        self.unsized[view] = flow.most
        return flow._replace(most=self.sizes.get(view, flow.most), exact=True)

    def _only(self, flow: Flow, test: Condition) -> Flow:
        passes = cache(lambda face: test(self.faces[face]))  # a face that these dice lack need not suit the test
        return _changed(flow, lambda face, count: count if count and passes(face) else 0)


def _last_cuts(view: View) -> tuple[View, tuple[Cut, ...]]:
    """The view up to its last sift, and the keeps and drops that follow."""
    first = max((place for place, cut in enumerate(view.cuts, 1) if isinstance(cut, Sift)), default=0)
    return view._replace(cuts=view.cuts[:first]), view.cuts[first:]


def _resting(flow: Flow) -> Flow:
    """Once it is done it no longer follows the other pools, so that more states merge."""

    def step(state: Any, face: int, counts: Sequence[int]) -> tuple[Any, int]:
        if flow.done(state):
            return state, 0
        return flow.step(state, face, counts)

    return flow._replace(step=step)


def _changed(flow: Flow, left: Callable[[int, int], int]) -> Flow:
    def step(state: Any, face: int, counts: Sequence[int]) -> tuple[Any, int]:
        state, count = flow.step(state, face, counts)
        return state, left(face, count)

    return flow._replace(step=step, exact=False)


def _cancelled(flow: Flow, other: Flow) -> Flow:
    def step(states: tuple[Any, Any], face: int, counts: Sequence[int]) -> tuple[Any, int]:
        (mine, count), (theirs, matching) = flow.step(states[0], face, counts), other.step(states[1], face, counts)
        return (mine, theirs), max(count - matching, 0)

    return Flow((flow.start, other.start), step, lambda states: flow.done(states[0]), flow.most, False, flow.pools)


def _joined(flow: Flow, other: Flow) -> Flow:
    def step(states: tuple[Any, Any], face: int, counts: Sequence[int]) -> tuple[Any, int]:
        (mine, count), (theirs, more) = flow.step(states[0], face, counts), other.step(states[1], face, counts)
        return (mine, theirs), count + more

    def done(states: tuple[Any, Any]) -> bool:
        return flow.done(states[0]) and other.done(states[1])

    start, exact = (flow.start, other.start), flow.exact and other.exact
    return Flow(start, step, done, flow.most + other.most, exact, flow.pools | other.pools)


def _beaten(flow: Flow, other: Flow) -> Flow:
    """Our i-th die is beaten if the other pool has i dice on higher faces: so as many are as that pool is ahead by."""

    def step(states: tuple[Any, Any, int], face: int, counts: Sequence[int]) -> tuple[Any, int]:
        (mine, count), (theirs, more) = flow.step(states[0], face, counts), other.step(states[1], face, counts)
        lead = states[2]
        return (mine, theirs, lead + more - count), min(max(lead, 0), count)

    start = flow.start, other.start, 0
    return Flow(start, step, lambda states: flow.done(states[0]), min(flow.most, other.most), False, flow.pools)


def _compared(flow: Flow, die: Flow, symbol: str, upward: bool) -> Flow:
    """Going down, a face is over the other pool's die until that has come, level as it comes, and under it after."""
    passes = {side: TESTS[symbol](-side if upward else side, 0) for side in (1, 0, -1)}

    def step(states: tuple[Any, Any, bool], face: int, counts: Sequence[int]) -> tuple[Any, int]:
        (mine, count), (theirs, comes) = flow.step(states[0], face, counts), die.step(states[1], face, counts)
        if states[2]:
            return (mine, theirs, True), count if passes[-1] else 0
        if comes:
            return (mine, theirs, True), count if passes[0] else 0
        return (mine, theirs, False), count if passes[1] else 0

    def done(states: tuple[Any, Any, bool]) -> bool:
        return flow.done(states[0]) or (states[2] and not passes[-1])

    return Flow((flow.start, die.start, False), step, done, flow.most, False, flow.pools)


def left_of(dice: Mapping[int, int], cut: Any, rival: Mapping[int, int]) -> dict[int, int]:
    """What a cut leaves of dice that are known, by how many show each face. It may go by the `rival` dice."""
    if isinstance(cut, Cut):
        return _in_window(dice, window([cut], sum(dice.values())))
    pools = dice, rival
    faces = sorted({face for shown in pools for face in shown}, reverse=True)
    sizes = {place: one_hand([(sum(shown.values()), shown)]) for place, shown in enumerate(pools)}
    if is_against(cut):
        cut = cut._replace(by=View(1))
    flow = Stages(sizes, faces, {}).flow(View(0, (cut,)))
    state, left = flow.start, {}
    for place, face in enumerate(faces):
        state, left[face] = flow.step(state, place, [shown.get(face, 0) for shown in pools])
    return {face: count for face, count in reversed(left.items()) if count}


def _in_window(dice: Mapping[int, int], places: Window) -> dict[int, int]:
    left, above = {}, sum(dice.values())
    for face, count in dice.items():
        above -= count
        if kept := places.within(above, count).keep:
            left[face] = kept
    return left
