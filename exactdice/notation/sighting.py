"""Named pools of which only the answers to some questions are known, so that their rolls need not be listed.

The questions are found by showing each read a stand-in. One read may hang on another, or on a name that is bound
further down the chain of `let`s, as in `count(a, > highest(b) + 1)`. Such reads wait until their values are needed.
The cases are then split by one question after another, until every read can be answered.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache, partial
from itertools import product
from math import prod
from typing import Any, NamedTuple

from exactdice.dice.agreement import identity
from exactdice.dice.expansion import Value
from exactdice.dice.outcomes import Number
from exactdice.dice.pool import Pool
from exactdice.dice.queries import Sift, Sifts, View, sources_of
from exactdice.dice.unfinished import Unfinished
from exactdice.notation import unnamed
from exactdice.notation.answering import Answers, answers
from exactdice.notation.memo import identities
from exactdice.notation.step import Evaluating, Step
from exactdice.notation.syntax import Call, Let, Node, Test
from exactdice.notation.uses import question
from exactdice.notation.values import Failed, Look, Names, NeedsEveryDie, Sighted


class Sight(NamedTuple):
    """What is known in one case, of the finite pools that have had reads `waiting`."""

    pools: Mapping[Hashable, Pool]
    known: Mapping[Look, Value]
    waiting: tuple[Node, ...]
    once: frozenset[Hashable] = frozenset()  # those that are read just once, and so would never be listed

    def shown_to(self, names: Names) -> Names:
        """A name for some of these dice, such as `r kh2`, learns all that has come to be known since it was bound."""
        views = {key: dice.view for key, dice in names.items() if type(dice) is Sighted and self._has(dice.view)}
        views |= {key: View(key) for key in self.pools}
        return names | {key: Sighted(self.known, view) for key, view in views.items()}

    def _has(self, view: View) -> bool:
        return any(unnamed.first_hand(source) in self.pools for source in sources_of(view))


NO_SIGHT = Sight({}, {}, ())


class _Unseen(Exception):
    """A read has asked something that is not known yet."""


class _SoFar(dict[Look, Value]):
    def __missing__(self, look: Look) -> Value:
        raise _Unseen(look)


def looks_of(evaluator: Evaluating, reads: Iterable[Node], names: Names, key: str) -> list[Look]:
    """All that the reads ask of one pool, if none hangs on another. A fault shows later, if it is reached."""
    found = []
    for read in reads:
        hung_on = identities(names, read.free() - {key})
        found += evaluator.listed((read, key, *hung_on), partial(_asked_by, evaluator, read, names, key))
    return list(dict.fromkeys(found))


def _asked_by(evaluator: Evaluating, read: Node, names: Names, key: str) -> list[Look]:
    asked: dict[Look, Value] = defaultdict(int)
    _show(evaluator, read, names | {key: Sighted(asked, View(key))})
    return list(asked)


def next_looks(evaluator: Evaluating, reads: Sequence[Node], names: Names, sight: Sight) -> dict[Node, Look]:
    """For each read that cannot be answered yet, the first thing that it asks and that is not known."""
    if not reads:
        return {}
    names, found = sight._replace(known=_SoFar(sight.known)).shown_to(names), {}
    for read in reads:
        try:
            _show(evaluator, read, names)
        except _Unseen as unseen:
            (found[read],) = unseen.args
    return found


def may_ask_more(read: Node) -> bool:
    """Than the first thing that it asks. It cannot if all its settings are written as numbers."""
    asked = question(read)
    return not asked or any(setting.integer is None for setting in asked.settings)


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
                seen = tuple(_as_seen(sight.known[look]) for look in old)
                cases = self._by_known(pools, tuple(old), tuple(new), sight.once)[seen]
                options.append([(share, dict(zip(new, values, strict=True))) for share, values in cases])
        found = []
        for case in product(*options):
            known = {**sight.known, **{look: value for _, more in case for look, value in more.items()}}
            found.append((prod(share for share, _ in case), sight._replace(known=known)))
        return found

    @staticmethod
    def _tabled(
        pools: tuple[tuple[Hashable, Pool], ...],
        old: tuple[Look, ...],
        new: tuple[Look, ...],
        once: frozenset[Hashable],
    ) -> dict[Hashable, list[tuple[Any, Answers]]]:
        """For each way that the old looks were answered, the ways for the new ones, with their shares."""
        table: dict[Hashable, list[tuple[Any, Answers]]] = {}
        for chance, values in answers(dict(pools), old + new, depth=1, once=once):
            table.setdefault(tuple(map(_as_seen, values[: len(old)])), []).append((chance, values[len(old) :]))
        return table


def _as_seen(answer: Value) -> Any:
    """A kept die that shows yes or no is that by itself, but 1 or 0 when a fold adds it up beside other answers."""
    return identity(int(answer) if type(answer) is bool else answer)


def _linked(looks: Iterable[Look]) -> list[set[Hashable]]:
    """The sources in groups that no look joins. The groups are independent of each other."""
    groups: list[set[Hashable]] = []
    for view, _ in looks:
        sources = set(map(unnamed.first_hand, sources_of(view)))
        touched = [group for group in groups if group & sources]
        groups = [group for group in groups if not group & sources] + [sources.union(*touched)]
    return groups
