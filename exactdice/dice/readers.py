"""One fold over the faces, which answers several queries on the same roll."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from exactdice.combinatorics import methods
from exactdice.combinatorics.dealing import Dice
from exactdice.combinatorics.fold import Reader
from exactdice.combinatorics.keep import Group, digit_bits
from exactdice.combinatorics.reading_costs import gain_by_carrying
from exactdice.dice.outcomes import Outcome, checked
from exactdice.dice.queries import Asks, Query, Window, fold_for, points_of, run_without, stand_in

_SMALL = 10  # points from one face to the next, on average
_PAST = object()  # the state of a count after its last face


class Flow(NamedTuple):
    """`step(state, face, counts)` gives the next state, and how many dice of that face are left after the cuts.

    Once `done(state)`, no more come through. There are at `most` so many in all, and just that many if it is `exact`.
    """

    start: Hashable
    step: Callable[[Any, int, Any], tuple[Any, int]]
    done: Callable[[Any], bool]
    most: int
    exact: bool
    pools: frozenset[int]  # those that its dice come from


Asked: TypeAlias = Sequence[tuple[Flow, Query]]
Answering: TypeAlias = tuple[Reader, Callable[[Any], Outcome]]  # with the answer from its last state


def whole(size: int, place: int | None = None) -> Flow:
    """Every die of the only pool, or of the one in that place."""
    if place is None:
        return Flow(None, lambda _, face, count: (None, count), lambda _: False, size, True, frozenset([0]))
    return Flow(None, lambda _, face, counts: (None, counts[place]), lambda _: False, size, True, frozenset([place]))


def windowed(flow: Flow, places: Window) -> Flow:
    """The state has the dice seen, up to the end of the window. After that, nothing else need be remembered."""
    end = sum(places)
    full = end, None

    def step(states: tuple[int, Any], face: int, counts: Any) -> tuple[Any, int]:
        seen, inner = states
        if seen == end:
            return full, 0
        inner, count = flow.step(inner, face, counts)
        reached = min(seen + count, end)
        inside = max(reached - max(seen, places.skip), 0)
        return full if reached == end else (reached, inner), inside

    return flow._replace(start=(0, flow.start), step=step, done=lambda states: states[0] == end, most=places.keep)


def skipped(flow: Flow, dice: int) -> Flow:
    """All but the first so many. Unlike a window, this keeps no count of the dice that follow."""

    def step(states: tuple[int, Any], face: int, counts: Any) -> tuple[Any, int]:
        seen, (inner, count) = states[0], flow.step(states[1], face, counts)
        gone = min(count, dice - seen)
        return (seen + gone, inner), count - gone

    most = max(flow.most - dice, 0)
    return flow._replace(start=(0, flow.start), step=step, done=lambda states: flow.done(states[1]), most=most)


def folded(
    dice: Dice, faces: Sequence[Outcome], asked: Asked, upward: bool
) -> Iterator[tuple[tuple[Outcome, ...], int]]:
    """The answers together, with their weights. Some may come more than once."""
    asked = [(_while_scoring(flow, query, faces), query) for flow, query in asked]
    carried, readers = _carried(dice.groups, faces, asked), []
    for place, (flow, query) in enumerate(asked):
        if place == carried:
            readers.append(_adding(flow, points_of(query, faces)))
        else:
            readers.append(_reading(flow, query, faces, upward))
    for states, weight in methods.fold(dice, [reader for reader, _ in readers]).items():
        yield tuple([result(state) for (_, result), state in zip(readers, states, strict=True)]), weight


def _while_scoring(flow: Flow, query: Query, faces: Sequence[Outcome]) -> Flow:
    """A count is done with the last face that scores, so the rolls need not be followed past it for its sake."""
    points = points_of(query, faces) if query.score and flow.most else []
    if not points or points[-1] or min(points) < 0:
        return flow
    last = max((face for face, point in enumerate(points) if point), default=0)

    def step(state: Any, face: int, counts: Any) -> tuple[Any, int]:
        if state is _PAST:
            return _PAST, 0
        state, count = flow.step(state, face, counts)
        return _PAST if face == last else state, count

    return flow._replace(step=step, done=lambda state: state is _PAST or flow.done(state), exact=False)


def _reading(flow: Flow, query: Query, faces: Sequence[Outcome], upward: bool) -> Answering:
    start, take, result = fold_for(query, faces, upward)
    if _is_one_compared_die(flow, query):
        faces = [stand_in(face, query.edges) for face in faces]

    def step(states: tuple[Any, Any], face: int, counts: Any) -> tuple[Any, Any]:
        passed, count = flow.step(states[0], face, counts)
        if count:
            return passed, take(states[1], faces[face], count)
        if query.asks is Asks.LONGEST_RUN:
            return passed, run_without(states[1], faces[face])
        return passed, states[1]

    reader = Reader((flow.start, start), step, lambda states: flow.done(states[0]))
    return reader, lambda states: checked(result(states[1]))


def _adding(flow: Flow, points: list[int]) -> Answering:
    """A known number of dice is counted from the end of the points that comes first, so early sums are small."""
    origin, sign = 0, 1
    if flow.exact and points[0] == max(points):
        origin, sign = points[0], -1
    elif flow.exact:
        origin = min(points)
    points = [sign * (point - origin) for point in points]

    def step(state: Any, face: int, counts: Any) -> tuple[Any, int]:
        state, count = flow.step(state, face, counts)
        return state, points[face] * count

    reader = Reader(flow.start, step, flow.done, adds=flow.most * max(points))
    return reader, lambda total: flow.most * origin + sign * total


def _carried(groups: Sequence[Group], faces: Sequence[Outcome], asked: Asked) -> int | None:
    """The place of the sum that gains most by being carried in the weights and not in the states, if any does."""
    gains = [_gain(groups, faces, asked, place) for place in range(len(asked))]
    most = max(gains, default=1)
    return gains.index(most) if most > 1 else None


def _gain(groups: Sequence[Group], faces: Sequence[Outcome], asked: Asked, place: int) -> float:
    """Of carrying the answer in that place, or 0 if it cannot be carried."""
    flow, query = asked[place]
    if not flow.most or _is_one_compared_die(flow, query):
        return 0
    points = points_of(query, faces)
    if not points or (min(points) < 0 and not flow.exact):
        return 0
    span = max(points) - min(points) if flow.exact else max(points)
    if not 0 < span <= _SMALL * len(faces):
        return 0
    others = [(other, read) for other, read in [*asked[:place], *asked[place + 1 :]] if other.pools & flow.pools]
    shown = sum(_faces_shown(other, read) for other, read in others)
    if flow.most == sum(count for count, _ in groups):  # a roll ends with its last die, so no state has that one open
        shown += 1
    told = sum(read.asks is Asks.LARGEST_SET for _, read in others)  # it tells how many dice show one of the faces
    return gain_by_carrying(flow.most, shown, span, max(len(faces) - told, 1), digit_bits(groups))


def _is_one_compared_die(flow: Flow, query: Query) -> bool:
    return flow.most == 1 and bool(query.edges) and query.asks is Asks.TOTAL and not query.score


def _faces_shown(flow: Flow, query: Query) -> int:
    """How many dice an answer tells the faces of, or their total."""
    if query.asks not in (Asks.TOTAL, Asks.DICE, Asks.FOLD) or query.score or _is_one_compared_die(flow, query):
        return 0
    return flow.most
