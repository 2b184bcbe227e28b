"""Named pools of which only the answers to some questions are known, so that their rolls need not be listed.

The questions are found by showing each read a stand-in. One read may hang on another, or on a name that is bound
further down the chain of `let`s, as in `count(a, > highest(b) + 1)`. Such reads wait until their values are needed.
The cases are then split by one question after another, until every read can be answered.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache
from itertools import product, starmap
from math import prod
from typing import Any, NamedTuple, TypeAlias

from exactdice.dice import joint
from exactdice.dice.agreement import identity
from exactdice.dice.conditions import Condition, Score
from exactdice.dice.expansion import Value
from exactdice.dice.outcomes import Number, field
from exactdice.dice.pool import Pool, crossed
from exactdice.dice.queries import Query, Sift, Sifts, View, has_sifts, is_against, sources_of, views_in
from exactdice.dice.unbounded import unrolled
from exactdice.dice.unfinished import Unfinished
from exactdice.errors import DiceError, LimitError
from exactdice.notation import unnamed
from exactdice.notation.step import Evaluating, Step
from exactdice.notation.syntax import Call, Let, Node, Test
from exactdice.notation.uses import question
from exactdice.notation.values import Failed, Look, Names, NeedsEveryDie, Sighted

Answers: TypeAlias = tuple[Value, ...]


class Sight(NamedTuple):
    """What is known in one case, of the finite pools that have had reads `waiting`."""

    pools: Mapping[Hashable, Pool]
    known: Mapping[Look, Value]
    waiting: tuple[Node, ...]

    def names(self) -> Names:
        return {key: Sighted(self.known, View(key)) for key in self.pools}


NO_SIGHT = Sight({}, {}, ())


class _Unseen(Exception):
    """A read has asked something that is not known yet."""


class _SoFar(dict[Look, Value]):
    def __missing__(self, look: Look) -> Value:
        raise _Unseen(look)


def looks_of(evaluator: Evaluating, reads: Iterable[Node], names: Names, key: str) -> list[Look]:
    """All that the reads ask of one pool, if none hangs on another. A fault shows later, if it is reached."""
    asked: dict[Look, Value] = defaultdict(int)
    names = names | {key: Sighted(asked, View(key))}
    for read in reads:
        _show(evaluator, read, names)
    return list(asked)


def next_looks(evaluator: Evaluating, reads: Iterable[Node], names: Names, sight: Sight) -> dict[Node, Look]:
    """For each read that cannot be answered yet, the first thing that it asks and that is not known."""
    names, found = names | sight._replace(known=_SoFar(sight.known)).names(), {}
    for read in reads:
        try:
            _show(evaluator, read, names)
        except _Unseen as unseen:
            (found[read],) = unseen.args
    return found


def _show(evaluator: Evaluating, read: Node, names: Names) -> None:
    """What a read will ask cannot be told if it waits for a call, or if a fault cut short the cases of its `let`s."""
    value = evaluator.evaluate(read, names).value
    if type(value) is Unfinished or (type(value) is Failed and isinstance(read, Let)):
        raise NeedsEveryDie


def outermost(reads: Sequence[Node]) -> list[Node]:
    """Those that are in no other. What an inner one needs will be asked by the one around it."""
    inner = {node for read in reads for child in read.children() for node in child.walk(into_rules=False)}
    return [read for read in reads if read not in inner]


def against_one_die(step: Step, call: Call) -> Value:
    """`count(a, > highest(b))` as one question on both pools, if they are sighted together; or else None.

    One fold then answers it, where the cases would otherwise be split by the die, and again for each face of it.
    """
    match call.arguments:
        case [counted, Test(symbol=symbol, value=Call(arguments=[other]) as die)] if call.function.counts:
            if die.function.one_die and question(counted) and question(other):
                mine, theirs = step.result(counted, True).value, step.result(other, True).value
                if isinstance(mine, Sighted) and isinstance(theirs, Sighted) and mine.known is theirs.known:
                    return mine.cut(Sift(Sifts.COMPARED, theirs.cut(die.function.one_die).view, symbol)).size()
    return None


def answers(pools: Mapping[Hashable, Pool], looks: Sequence[Look], depth: int) -> Iterable[tuple[Number, Answers]]:
    """Each way that the looks can be answered together, with its share. Exploding dice are unrolled to that depth."""
    more = unnamed.pools_of(looks, pools)
    if all(map(_counts_a_field, looks)) and len({view.cuts for view, _ in looks}) > 1:
        looks = list(starmap(_on_whole_faces, looks))
    elif not more:
        return _answers(pools, looks, depth)
    try:
        return list(_answers({**pools, **more}, looks, depth))
    except LimitError:
        raise
    except DiceError:  # it has a place only in the body, where it may not be reached
        raise unnamed.listing(view for view, _ in looks) from None


def _answers(pools: Mapping[Hashable, Pool], looks: Sequence[Look], depth: int) -> Iterable[tuple[Number, Answers]]:
    sources = {source for view, _ in looks for source in sources_of(view)}
    if any(_picks_a_field(view) for view, _ in looks):
        return _of_one_field(pools, looks, depth)
    if len(sources) == 1 and (pool := pools.get(sources.pop())):
        queries = [query._replace(cuts=view.cuts + query.cuts) for view, query in looks]
        if not any(is_against(cut) for query in queries for cut in query.cuts):
            if len(queries) == 1:
                return [(chance, (value,)) for chance, value in unrolled(pool.ask(queries[0]), depth)]
            queries = [query._replace(cuts=pool.cuts + query.cuts) for query in queries]
            if not any(has_sifts(query.cuts) for query in queries):
                return joint.cases(pool.part, queries, depth)
    return [(weight, values) for values, weight in crossed(looks, pools, unnamed.first_hand).weight_of.items()]


def _picks_a_field(view: View) -> bool:
    return any(isinstance(cut, Sift) and cut.sifts is Sifts.FIELD for inner in views_in(view) for cut in inner.cuts)


def _counts_a_field(look: Look) -> bool:
    view, query = look
    return len(view.cuts) == 1 and _picks_a_field(view) and bool(query.score) and not query.cuts


def _on_whole_faces(view: View, query: Query) -> Look:
    """A condition on a field is a condition on the whole face, so counts of several fields need no list of rolls."""
    assert query.score
    (success, failure), name = query.score, view.cuts[0].by
    score = Score(_on_field(name, success), failure and _on_field(name, failure))
    return View(view.source), query._replace(score=score)


def _on_field(name: str, test: Condition) -> Condition:
    return lambda face: test(field(face, name))


def _of_one_field(
    pools: Mapping[Hashable, Pool], looks: Sequence[Look], depth: int
) -> Iterable[tuple[Number, Answers]]:
    """If every look starts with the same field, they are looks at pools of that field."""
    sources, firsts = {view.source for view, _ in looks}, {view.cuts[:1] for view, _ in looks}
    rest = [(view._replace(cuts=view.cuts[1:]), query) for view, query in looks]
    cuts = firsts.pop()
    is_more = any(_picks_a_field(view) or len(sources_of(view)) > 1 for view, _ in rest)
    if firsts or is_more or not sources <= pools.keys():
        raise unnamed.listing(view for view, _ in looks)
    return _answers({source: pools[source].field(cuts[0].by) for source in sources}, rest, depth)


class Splitter:
    """Splits a sight by more looks. Many cases ask the same, so the joint answers are kept."""

    def __init__(self) -> None:
        self._by_known = cache(self._tabled)

    def split(self, sight: Sight, looks: Sequence[Look]) -> list[tuple[Number, Sight]]:
        options = []
        for sources in _linked([*sight.known, *looks]):
            old, new = (
                [look for look in some if unnamed.first_hand(look[0].source) in sources]
                for some in (sight.known, looks)
            )
            if new:
                pools = tuple(item for item in sight.pools.items() if item[0] in sources)
                seen = tuple(identity(sight.known[look]) for look in old)
                cases = self._by_known(pools, tuple(old), tuple(new))[seen]
                options.append([(share, dict(zip(new, values, strict=True))) for share, values in cases])
        found = []
        for case in product(*options):
            known = {**sight.known, **{look: value for _, more in case for look, value in more.items()}}
            found.append((prod(share for share, _ in case), sight._replace(known=known)))
        return found

    @staticmethod
    def _tabled(
        pools: tuple[tuple[Hashable, Pool], ...], old: tuple[Look, ...], new: tuple[Look, ...]
    ) -> dict[Hashable, list[tuple[Any, Answers]]]:
        """For each way that the old looks were answered, the ways for the new ones, with their shares."""
        table: dict[Hashable, list[tuple[Any, Answers]]] = {}
        for chance, values in answers(dict(pools), old + new, depth=1):
            table.setdefault(tuple(map(identity, values[: len(old)])), []).append((chance, values[len(old) :]))
        return table


def _linked(looks: Iterable[Look]) -> list[set[Hashable]]:
    """The sources in groups that no look joins. The groups are independent of each other."""
    groups: list[set[Hashable]] = []
    for view, _ in looks:
        sources = set(map(unnamed.first_hand, sources_of(view)))
        touched = [group for group in groups if group & sources]
        groups = [group for group in groups if not group & sources] + [sources.union(*touched)]
    return groups
