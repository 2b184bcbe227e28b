"""The branches of a `let` that the names outside it rule out, as an axis does in `if weary then only(r, >= 4) else r`.

Nothing that they read need be asked of its pool.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from exactdice.errors import LimitError
from exactdice.notation.shortcuts import NotWhole, Shortcut, shortcut
from exactdice.notation.syntax import If, Let, Node
from exactdice.notation.uses import Renaming
from exactdice.notation.values import Names


class _Fork(NamedTuple):
    """An `if`, with all the nodes in each branch."""

    test: Shortcut
    then: frozenset[Node]
    otherwise: frozenset[Node]


def in_reach(let: Let, reads: Iterable[Node], names: Names) -> list[Node]:
    """The reads that are in no such branch."""
    if let.forks is None:
        let.forks = tuple(_forks(let))
    for test, then, otherwise in let.forks:
        with suppress(NotWhole, LimitError):
            if type(passes := test(names)) is bool:
                ruled_out = otherwise if passes else then
                reads = [read for read in reads if _as_written(read) not in ruled_out]
    return list(reads)


def _forks(let: Let) -> Iterable[_Fork]:
    nodes = list(let.walk(into_rules=False))
    outside = let.free() - {node.key for node in nodes if isinstance(node, Let)}
    for node in nodes:
        if isinstance(node, If) and node.test.free() <= outside and (test := shortcut(node.test)):
            yield _Fork(test, _nodes_in(node.then), _nodes_in(node.otherwise))


def _nodes_in(branch: Node) -> frozenset[Node]:
    return frozenset(branch.walk(into_rules=False))


def _as_written(read: Node) -> Node:
    while isinstance(read, Renaming):
        read = read.body
    return read
