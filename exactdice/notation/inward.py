"""A name that only one part of its `let` reads is bound around just that part.

So `let a = d100, b = d100 in a * a > b * b` is `(let a = d100 in a * a) > (let b = d100 in b * b)`. The cases of the
two names then add up where they would multiply, and each part is worked out once for all the states or cells around it.

The part becomes a roll where it was a fixed value. So it must be of one kind, since a no that is mixed with numbers
becomes 0. And it may only be compared, chosen or named: to add a widely spaced roll to another can take far longer.
"""

from collections.abc import Sequence
from itertools import pairwise

from exactdice.notation.ordering import would_hide
from exactdice.notation.shortcuts import shortcut
from exactdice.notation.step import Step
from exactdice.notation.sums import Unknown, sums_of
from exactdice.notation.syntax import Arithmetic, Call, Compare, Given, If, Let, Literal, Logic, Name, Node, Prefix
from exactdice.notation.uses import uses_of
from exactdice.notation.values import BARE, are_bare

_LARGEST = 300  # nodes in a `let`, beyond which the rolls that it passes on could be nested too deep


def moved(step: Step, let: Let) -> Node | None:
    """The same `let` so, if that parts it from other rolls. Its value must be finite, and all numbers."""
    if step.as_pool or let in step.names:
        return None
    if not let.inward:
        let.inward = (_moved(let) if let.size <= _LARGEST else None,)
    return let.inward[0] if let.inward[0] and are_bare(step.names, let.free()) else None


def _moved(let: Let) -> Node | None:
    path = _way_to_the_reads(let)
    rolled, depth = set[str](), 0  # the names on the way that are no fixed numbers; the place of the part
    for place, (node, child) in enumerate(pairwise(path), 1):
        if isinstance(node, Let) and (child is node.value or not _is_fixed(node.value, rolled)):
            rolled.add(node.key)
            depth = place
        elif not all(_is_fixed(other, rolled) for other in node.children() if other is not child):
            depth = place
    part = path[depth]
    if not depth or not rolled.isdisjoint(part.free()) or not _kind(part, let.key):
        return None
    inner = Let(let.name, let.key, let.value, part).over(let)
    if _tests(inner) < _tests(let):  # those around the part may spare it many cases
        return None
    return _with_last(path[: depth + 1], inner)


def _way_to_the_reads(let: Let) -> list[Node]:
    """From its body down, while one child has them all."""
    path = [let.body]
    while True:
        reading = [child for child in path[-1].children() if let.key in child.free()]
        if len(reading) != 1 or not _can_enter(let, path[-1], reading[0]):
            return path
        path += reading


def _can_enter(let: Let, node: Node, child: Node) -> bool:
    if not isinstance(node, Let):
        return isinstance(node, Compare | Given | If | Logic)
    if child is node.body:
        return not would_hide(let, node)
    uses = uses_of(node, as_pool=False)
    return not uses.pool and (not uses.in_place or isinstance(_way_to_the_reads(node)[-1], Name))


def _is_fixed(node: Node, rolled: set[str]) -> bool:
    if isinstance(node, Literal):
        return type(node.value) in BARE
    return bool(shortcut(node)) and rolled.isdisjoint(node.free())


def _kind(node: Node, key: str) -> type | None:
    """bool if it is sure to be yes or no, and int if it is sure to be a number, as the name with that key is."""
    match node:
        case Compare() | Logic() | Prefix(symbol="not") | Literal(value=bool()):
            return bool
        case If():
            kind = _kind(node.then, key)
            return kind if kind is _kind(node.otherwise, key) else None
        case Arithmetic() | Prefix():  # the other names that it reads are no records
            is_number = all(isinstance(term, Name) or _kind(term, key) for term in node.children())
        case Call(arguments=[first, *_]) if node.function.one_query:
            is_number = not node.function.gives_dice and _kind(first, key) is int
        case Call() if node.function.on_numbers:
            is_number = all(_kind(argument, key) is int for argument in node.arguments)
        case _:
            is_number = node.integer is not None or (isinstance(node, Name) and node.key == key)
    return int if is_number else None


def _tests(let: Let) -> int:
    """How many its roll is known to be a term of."""
    own = {Unknown(let), *[Unknown(read) for read in uses_of(let, as_pool=False).reads if read]}
    return sum(one.is_test and not own.isdisjoint(one.factors) for one in sums_of(let, as_pool=False))


def _with_last(path: Sequence[Node], last: Node) -> Node:
    """The first node of a path, with another in place of its last."""
    first, *rest = path
    if not rest:
        return last
    return first.with_children(lambda child: _with_last(rest, last) if child is rest[0] else child)
