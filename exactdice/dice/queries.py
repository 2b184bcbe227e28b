"""What can be asked of a pool, and how to answer it one face at a time."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from enum import StrEnum, auto
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

from exactdice.dice.conditions import Score
from exactdice.dice.outcomes import Outcome, add, checked, less, multiply, number, whole_number
from exactdice.dice.records import Symbols


class Cut(NamedTuple):
    """Keep or drop so many of the highest or lowest dice."""

    keeps: bool
    highest: bool
    dice: int


class Sifts(StrEnum):
    """The other ways to leave some dice of a pool, each with what it goes `by`."""

    ONLY = auto()  # those that meet a condition
    SETS = auto()  # one of each face that shows at least so many times
    CANCEL = auto()  # those that no die of another pool matches, one for one
    BEATEN = auto()  # those that are lower than their partner in another pool, when both are sorted
    COMPARED = auto()  # those that compare so with the one die of another pool, or with 0 if it has none
    JOINED = auto()  # all of them, and those of another pool too
    FIELD = auto()  # all of them, each showing one field. No fold takes this: the pool is changed beforehand
    DRAW = auto()  # so many at random. It is always the first cut, on dice that show fixed faces


class Sift(NamedTuple):
    sifts: Sifts
    by: Any
    symbol: str = ""  # of a comparison


Cuts: TypeAlias = tuple[Any, ...]  # of Cut and Sift, in order


class View(NamedTuple):
    """The dice that cuts leave of a source. Views of one source are of the same roll of it."""

    source: Any
    cuts: Cuts = ()


def has_sifts(cuts: Cuts) -> bool:
    return Sift in map(type, cuts)


def is_against(cut: Cut | Sift) -> bool:
    """Whether it goes by another pool: in a View, by another View."""
    return isinstance(cut, Sift) and cut.sifts in (Sifts.CANCEL, Sifts.BEATEN, Sifts.COMPARED, Sifts.JOINED)


def is_joining(cut: Cut | Sift) -> bool:
    return isinstance(cut, Sift) and cut.sifts is Sifts.JOINED


def views_in(view: View) -> Iterator[View]:
    """A view, and every view that it is read against."""
    yield view
    for cut in view.cuts:
        if is_against(cut):
            yield from views_in(cut.by)


def cuts_in(asked: Iterable[tuple[View, "Query"]]) -> Cuts:
    """Those of the views, and of every view that they are read against."""
    return tuple(cut for view, _ in asked for inner in views_in(view) for cut in inner.cuts)


def sources_of(view: View) -> list[Any]:
    return [inner.source for inner in views_in(view)]


class Window(NamedTuple):
    """The `keep` dice that follow the `skip` highest."""

    skip: int
    keep: int

    def within(self, above: int, size: int) -> "Window":
        """Its share of the `size` dice that follow the `above` highest."""
        first = min(max(self.skip - above, 0), size)
        last = min(max(self.skip + self.keep - above, 0), size)
        return Window(first, last - first)

    def cuts(self, size: int) -> tuple[Cut, ...]:
        """Some that leave just these of `size` dice."""
        if self.keep == size:
            return ()
        if not self.skip:
            return (Cut(True, True, self.keep),)
        return Cut(False, True, self.skip), Cut(True, True, self.keep)


def window(cuts: Sequence[Cut], size: int) -> Window:
    """What the cuts, in order, leave of `size` dice."""
    skip = 0
    for cut in cuts:
        taken = min(cut.dice, size)
        left = taken if cut.keeps else size - taken
        if cut.keeps != cut.highest:  # the dice that go are at the top
            skip += size - left
        size = left
    return Window(skip, size)


class Fold(NamedTuple):
    """`step(state, face, count)` sees each face rolled in turn, and `result` makes an outcome of the last state."""

    start: Any
    step: Callable[[Any, Any, int], Any]
    result: Callable[[Any], Outcome] = lambda state: state


class Asks(StrEnum):
    TOTAL = auto()  # of the faces, or of their scores
    SIZE = auto()
    LARGEST_SET = auto()
    LONGEST_RUN = auto()
    DICE = auto()  # all of them, ascending
    FOLD = auto()  # of the user's own, from the highest face down


ADDED_UP = (Asks.TOTAL, Asks.SIZE)  # each die has a share of its own in the answer


class Query(NamedTuple):
    """One question about the dice that `cuts` leave. With `edges`, the answer may be given by its `stand_in`.

    If just one field of a total is `wanted`, the answer may lack the others.
    """

    asks: Asks
    cuts: Cuts = ()
    score: Score | None = None
    fold: Fold | None = None
    edges: tuple[int, ...] = ()
    wanted: str = ""


def stand_in(answer: Outcome, edges: Sequence[int]) -> Outcome:
    """One whole number for all those that are on the same side of each of the edges, which ascend."""
    if not edges or type(answer) is not int or answer in edges:
        return answer
    if place := bisect_left(edges, answer):
        return edges[place - 1] + 1
    return edges[0] - 1


def points_of(query: Query, faces: Sequence[Outcome]) -> list[int]:
    """What a die of each face adds to the answer. Empty unless that is a sum of whole numbers."""
    if query.asks is Asks.SIZE:
        return [1] * len(faces)
    if query.asks is not Asks.TOTAL or not all(type(face) is int for face in faces):
        return []
    return [query.score(face) if query.score else face for face in faces]


def _run(state: tuple[Any, int, int], face: Outcome, count: int) -> tuple[Any, int, int]:
    last, length, best = state
    if last is None or abs(whole_number(face, "a face in a run") - last) != 1:
        length = 0
    return face, length + 1, max(best, length + 1)


def run_without(state: tuple[Any, int, int], face: Outcome) -> tuple[Any, int, int]:
    """A whole number that no die shows breaks a run, which is forgotten so that more states merge.

    A last face that is no whole number is kept, so that `_run` still refuses another after it.
    """
    last, _, best = state
    if type(face) is int and type(last) is int:
        return None, 0, best
    return state


def _gather(total: Outcome, face: Outcome, count: int) -> Outcome:
    """Records add up. Labels do not, but one alone is its own total."""
    if total is None and count == 1:
        return face
    return add(total or 0, multiply(face, count))


def check_order(faces: Sequence[Outcome]) -> None:
    """Refuse faces of which none is the highest: records, and labels with no scale."""
    if not all(type(face) is int for face in faces):
        for higher, lower in pairwise(faces):
            less(higher, lower)


def check_keeping(faces: Sequence[Outcome]) -> None:
    """Symbols have no order, so which of them a cut leaves is not to be counted or matched either."""
    if isinstance(faces[0], Symbols):  # records are listed as the highest
        check_order(faces)


def fold_for(query: Query, faces: Sequence[Outcome], upward: bool) -> Fold:
    points = query.score or number
    match query.asks:
        case Asks.TOTAL if not query.score and any(isinstance(face, str | tuple) for face in faces):
            return Fold(None, _gather, lambda total: 0 if total is None else total)
        case Asks.TOTAL:
            return Fold(0, lambda total, face, count: total + points(face) * count)
        case Asks.SIZE:
            return Fold(0, lambda size, face, count: size + count)
        case Asks.LARGEST_SET:
            return Fold(0, lambda most, face, count: max(most, count))
        case Asks.LONGEST_RUN:
            return Fold((None, 0, 0), _run, lambda state: state[2])
        case Asks.DICE if upward:
            return Fold((), lambda dice, face, count: dice + (face,) * count)
        case Asks.DICE:
            return Fold((), lambda dice, face, count: (face,) * count + dice)
    assert query.fold
    return query.fold


def answer(query: Query, shown: Mapping[Outcome, int]) -> Outcome:
    """Of dice that are known, by how many show each face, ascending. The query has no cuts."""
    state, step, result = fold_for(query, list(shown), upward=False)
    for face, count in reversed(list(shown.items())):
        state = step(state, face, count)
    return checked(result(state))
