"""A name that only one part of its `let` reads is bound around just that part.

So `let a = d100, b = d100 in f(a) > g(b)` is `(let a = d100 in f(a)) > (let b = d100 in g(b))`. The cases of the two
names then add up where they would multiply, and each part is worked out once for all the states or cells around it.
"""

from collections.abc import Sequence
from itertools import pairwise

from exactdice.notation.shortcuts import shortcut
from exactdice.notation.step import Step
from exactdice.notation.sums import Unknown, sums_of
from exactdice.notation.syntax import (
    Arithmetic,
    Call,
    Compare,
    Explosion,
    Given,
    If,
    Let,
    Literal,
    Logic,
    Name,
    NewRecord,
    Node,
    Prefix,
    RuleCall,
)
from exactdice.notation.uses import uses_of
from exactdice.notation.values import Open, Pending

_LARGEST = 300  # nodes in a `let`, beyond which the rolls that it passes on could be nested too deep


def moved(step: Step, let: Let) -> Node | None:
    """The same `let` so, if that parts it from other rolls and none of them may be endless.

    It can be far dearer to add a roll to an endless one than to shift that by each outcome.
    """
    if step.as_pool or let in step.names:
        return None
    if not let.inward:
        let.inward = (_moved(let) if let.size <= _LARGEST else None,)
    if not let.inward[0] or any(type(step.names[key]) in (Pending, Open) for key in let.free()):
        return None
    return let.inward[0]


def _moved(let: Let) -> Node | None:
    path = _way_to_the_reads(let)
    rolled, depth = set[str](), 0  # the names on the way that are no fixed numbers; the place of the part
    for place, (node, child) in enumerate(pairwise(path), 1):
        if isinstance(node, Let) and (child is node.value or not _is_fixed(node.value, rolled)):
            rolled.add(node.key)
            depth = place
        elif not all(_is_fixed(other, rolled) for other in node.children() if other is not child):
            depth = place
    if not depth or not rolled.isdisjoint(path[depth].free()):
        return None
    if not _is_tried_by_cases(*path[depth - 1 : depth + 1]) and any(map(_may_be_endless, let.body.walk())):
        return None
    inner = Let(let.name, let.key, let.value, path[depth]).over(let)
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
    """Whether the child is taken once, for its total, and as readily if it is a roll as if it is a number."""
    match node:
        case Let() if child is node.value:
            uses = uses_of(node, as_pool=False)
            if uses.pool or uses.has_fields:
                return False
            return not uses.in_place or isinstance(_way_to_the_reads(node)[-1], Name)
        case Let():  # nested calls of one rule bind the same keys, so it could hide a name
            return node.key != let.key and node.key not in let.value.free()
        case Arithmetic():
            return node.is_sum
        case Call():
            return node.function.on_numbers in (max, min)
    return isinstance(node, Compare | Given | If | Logic | NewRecord | Prefix)


def _is_tried_by_cases(node: Node, child: Node) -> bool:
    return isinstance(node, Let) and child is node.value and not uses_of(node, as_pool=False).in_place


def _may_be_endless(node: Node) -> bool:
    if isinstance(node, Call):
        return node.function.random or node.function.by_name
    return isinstance(node, Explosion) or (isinstance(node, RuleCall) and bool(node.rule.circle))


def _is_fixed(node: Node, rolled: set[str]) -> bool:
    return isinstance(node, Literal) or (bool(shortcut(node)) and rolled.isdisjoint(node.free()))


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
