"""Costly results, kept by the names that they read, so that the cases of a `let` and a table's cells share work."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import takewhile
from math import comb, prod
from typing import Any, TypeVar

from exactdice.dice.agreement import identity
from exactdice.dice.distribution import Distribution
from exactdice.dice.expansion import Value
from exactdice.errors import LimitError
from exactdice.notation import syntax
from exactdice.notation.results import Result
from exactdice.notation.shortcuts import NotWhole, Shortcut, shortcut
from exactdice.notation.values import BARE, Names, Pending

T = TypeVar("T")

MOST_OUTCOMES = 500_000  # in all the results
_MOST_LISTED = 200_000  # in all the lists, whose items take more room
_ENTRY = 10  # outcomes that take as much room as a key and its result do
_UNMEASURED = 100  # and as a pool or an endless roll is taken to
_SAMPLE = 1000  # keys, among which a few are alike if there are few enough to try them all
_OPERATORS = (syntax.Arithmetic, syntax.Prefix, syntax.Compare, syntax.Logic, syntax.If)


class Memo:
    def __init__(self) -> None:
        self.results: dict[Hashable, Result] = {}
        self.solvers: dict[Hashable, Any] = {}  # the states of each circle of rules
        self.lists: dict[Hashable, Any] = {}  # of what the reads of a pool ask, and of its cases
        self.most_steps = 0.0  # that one expression or cell has taken
        self._outcomes = self._listed = 0

    @staticmethod
    def key(node: syntax.Node, names: Names, as_pool: bool) -> Hashable:
        if not node.free():
            return node, as_pool
        return node, as_pool, *_read_by(node, names)

    def keep(self, key: Hashable, result: Result) -> None:
        if isinstance(value := result.value, Distribution):
            self._outcomes += _ENTRY + room_of(value)
        else:
            self._outcomes += _ENTRY if type(value) in BARE else _UNMEASURED
        if self._outcomes > MOST_OUTCOMES:
            self.results.clear()
            self._outcomes = 0
        self.results[key] = result

    def listed(self, key: Hashable, make: Callable[[], list[T]]) -> list[T]:
        """The states of a rule, the cases of a `let` and the cells of a table all ask the same of a pool again."""
        found: list[T] | None = self.lists.get(key)
        if found is None:
            found = make()
            self._listed += _ENTRY + len(found)
            if self._listed > _MOST_LISTED:
                self.lists.clear()
                self._listed = _ENTRY + len(found)
            self.lists[key] = found
        return found


def room_of(roll: Distribution) -> int:
    """In outcomes, where every 800 bits of a weight count as one more."""
    return len(roll.weight_of) * (1 + roll.total_weight.bit_length() // 800)


def mark_shared(tree: syntax.Node) -> None:
    """A part that reads fewer names than the whole around it, as `(n)d6 + d8` does in a test, comes round again."""
    for node in tree.walk():
        for child in node.children():
            if isinstance(child, _OPERATORS) and child.free() < node.free():
                child.is_costly = True


def identities(names: Names, keys: Iterable[str]) -> list[Any]:
    return [value if type(value := names[key]) is int else identity_of(value) for key in keys]


def identity_of(value: Value) -> Any:
    """Something that is equal only for values that nothing can tell apart."""
    if not isinstance(value, Pending):
        return identity(value)
    if not value.key:
        value.key = (value.node, *_read_by(value.node, value.names))
    return value.key


def _read_by(node: syntax.Node, names: Names) -> list[Hashable]:
    """All that the value of a node hangs on."""
    sums, others = node.inputs or _inputs(node)
    found = identities(names, others)
    for part, quick in sums:
        try:
            found.append(identity(quick(names)))
        except (NotWhole, LimitError):  # the part may never be reached
            found.append((None, *_read_by(part, names)))
    return found


def _inputs(node: syntax.Node) -> tuple[list[tuple[syntax.Node, Shortcut]], frozenset[str]]:
    """The sums through which a node reads names, and the other names. `(min(a, 3))d6` is one roll for most `a`."""
    sums, others, waiting, outer = [], frozenset[str](), [node], node.free()
    while waiting:
        part = waiting.pop()
        if isinstance(part, syntax.RuleCall):
            others |= part.rule.captured & outer
        is_inner = part is not node and not isinstance(part, syntax.Field)
        if isinstance(part, syntax.Name | syntax.Inside):
            others |= part.free() & outer
        elif isinstance(part, syntax.Braces) and len(part.items) == 1:  # its plus signs join dice, and add nothing up
            waiting += part.terms()
        elif is_inner and part.free() and part.free() <= outer and (quick := shortcut(part)):
            sums.append((part, quick))
        else:
            waiting += _with_outer_terms_together(part, outer)
    node.inputs = sums, others
    return sums, others


def _with_outer_terms_together(node: syntax.Node, outer: frozenset[str]) -> Sequence[syntax.Node]:
    """Its children. Of `a + b + c`, where only `c` is rolled inside, all that matters outside is `a + b`.

    So names that are added up one after another come round once for each sum so far. Likewise for `max`, `min`, and the
    first tests of an `and` or an `or`.
    """

    def is_outer(term: syntax.Node) -> bool:
        return term.free() <= outer and bool(shortcut(term))

    children = node.children()
    known = list(takewhile(is_outer, children) if isinstance(node, syntax.Logic) else filter(is_outer, children))
    if sum(bool(term.free()) for term in known) < 2 or len(known) == len(children):
        return children
    together: syntax.Node
    match node:
        case syntax.Arithmetic(is_sum=True):
            signs = [sign for sign, term in zip(("+", *node.symbols), children, strict=True) if term in known]
            together = syntax.Arithmetic([syntax.Literal(0), *known], tuple(signs))
        case syntax.Logic():
            together = syntax.Logic(node.symbol, known)
        case syntax.Call() if node.function.on_numbers in (max, min):
            together = syntax.Call(node.function, known, (None,) * len(known))
        case _:
            return children
    return [together, *[term for term in children if term not in known]]


def read_alone(node: syntax.Node) -> frozenset[str]:
    """The names that it reads other than through sums of several."""
    sums, others = node.inputs or _inputs(node)
    return others.union(*[part.free() for part, _ in sums if len(part.free()) == 1])


def told_apart(node: syntax.Node, names: Names, as_pool: bool, values: Mapping[str, Sequence[Value]]) -> int:
    """About how many keys a node has, as some of the names take each of their `values`.

    Each name alone gives a factor. But a sum of several has far fewer values than that, which shows in a sample: with
    v values, about one pair in v is alike, or more if some are likelier than others.
    """

    def key(bound: Names) -> Hashable:
        return Memo.key(node, names | bound, as_pool)

    most = prod(len({key({name: value}) for value in own}) for name, own in values.items())
    if len(values.keys() - read_alone(node)) < 2:
        return most
    from random import Random  # it is slow to load, and seldom needed

    pick = Random(0).choice
    seen = Counter(key({name: pick(own) for name, own in values.items()}) for _ in range(_SAMPLE))
    alike = sum(comb(times, 2) for times in seen.values())
    return min(most, comb(_SAMPLE, 2) // alike) if alike else most
