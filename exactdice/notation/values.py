"""What passes between nodes as an expression is worked out. A fixed value travels bare, a roll as its distribution."""

from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from exactdice.dice import expansion
from exactdice.dice.expansion import Cases, Value
from exactdice.dice.queries import Asks, Cut, Query, Sift, Sifts, View, is_joining
from exactdice.dice.readable import Readable
from exactdice.dice.roll import Roll
from exactdice.dice.scales import Label
from exactdice.dice.unfinished import Unfinished
from exactdice.notation.syntax import Node

Names: TypeAlias = dict[Any, Value]  # by key, where a value may also be one of the classes below


BARE = frozenset([int, bool, str, Label])  # the kinds of value that are as they stand


class Pending:
    """A name that is read only once, and so can be worked out in place, among the `names` that its value reads."""

    __slots__ = ("key", "names", "node")

    def __init__(self, node: Node, names: Names) -> None:
        self.node, self.names = node, names
        self.key: Hashable = None  # kept for the memo


class Failed(NamedTuple):
    """What could not be worked out. For a name, that matters only if some branch reads it."""

    error: Exception


class Open:
    """An exploding roll known only to lie beyond the depth unrolled, in one `case` of a `let`."""

    def __init__(self, roll: Roll, case: object) -> None:
        self.roll, self.case = roll, case


class Conditioned(NamedTuple):
    """A value together with the chance that the `given` above it holds."""

    chance: Fraction
    value: Value


Look: TypeAlias = tuple[View, Query]  # a question about a named pool


class Sighted(Readable):
    """A pool that has been rolled, of which only the answers to some queries are `known`."""

    __slots__ = ("_view", "known")

    def __init__(self, known: Mapping[Look, Any], view: View) -> None:
        self.known, self._view = known, view

    @property
    def view(self) -> View:
        return self._view

    def ask(self, query: Query) -> Any:
        """A question that was not foreseen sends its `let` to list the rolls instead."""
        try:
            return self.known[self._view, query]
        except KeyError:
            raise NeedsEveryDie from None

    def total_with(self, name: str) -> Any:
        """Of records, for the sake of that field."""
        try:
            return self.ask(Query(Asks.TOTAL, wanted=name))
        except NeedsEveryDie:
            return self.total()

    def cut(self, cut: Cut | Sift) -> "Sighted":
        return Sighted(self.known, View(self._view.source, (*self._view.cuts, cut)))

    def __add__(self, other: "Sighted") -> "Sighted":
        return self.cut(Sift(Sifts.JOINED, other.view))

    def field(self, name: str) -> "Sighted":
        """It is taken before pools are joined, since only a first cut can be a field."""
        source, cuts = self._view
        if cuts and is_joining(cuts[-1]):
            first, second = Sighted(self.known, View(source, cuts[:-1])), Sighted(self.known, cuts[-1].by)
            return first.field(name) + second.field(name)
        return self.cut(Sift(Sifts.FIELD, name))


class NeedsEveryDie(Exception):
    """A use of a Sighted pool that no answer can serve, such as keeping a rolled number of its dice.

    Its arguments are the sources in that use, one of which is to be listed. With none, the innermost named pool is.
    """


def are_bare(names: Names, keys: Iterable[str]) -> bool:
    """Whether they can be read any number of times, unlike a name that is rolled in place."""
    return all(type(names[key]) in BARE for key in keys)


def is_fixed(value: Value) -> bool:
    return not isinstance(value, (Roll, Readable, Conditioned))


def mixed(cases: Cases) -> Value:
    """One of several values, each in proportion to its share and to the chance of any `given` on it."""
    cases = expansion.gathered(cases)
    first = cases[0][1]
    if len(cases) == 1:
        return first
    if isinstance(first, Sighted):
        raise NeedsEveryDie
    if Unfinished in [type(value) for _, value in cases]:
        return Unfinished.blend(cases)
    if not isinstance(first, Conditioned):
        return expansion.mixed(cases)
    held = [(share * value.chance, value.value) for share, value in cases if value.chance]
    if not held:
        return Conditioned(Fraction(), None)
    return Conditioned(Fraction(sum(share for share, _ in held), sum(share for share, _ in cases)), mixed(held))
