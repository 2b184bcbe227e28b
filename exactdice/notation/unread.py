"""The fields of symbol dice that an expression never reads, as `(5d{ability()}).success` never reads advantage.

If its records are only added, passed on and read by field, those fields may as well be 0. The sums are then far fewer.
"""

from collections.abc import Hashable, Sequence

from exactdice.notation import syntax
from exactdice.notation.syntax import Node

_PASS_THEM_ON = (
    syntax.Arithmetic,
    syntax.Prefix,
    syntax.Dice,
    syntax.Face,
    syntax.Braces,
    syntax.If,
    syntax.Given,
    syntax.Sealed,
)
_MAY_TAKE_THEM = (*_PASS_THEM_ON, syntax.Field, syntax.Let, syntax.Rule)


def unread_fields(nodes: Sequence[Node]) -> frozenset[str]:
    """Of a tree, from all its nodes and those of its rules, the root first."""
    made = {name for node in nodes if isinstance(node, syntax.NewRecord) for name in node.fields}
    unread = made - {node.name for node in nodes if isinstance(node, syntax.Field)}
    if not unread or nodes[0] in (holding := _holding_records(nodes)):
        return frozenset()
    for node in nodes:
        if not isinstance(node, _MAY_TAKE_THEM) and holding.intersection(node.children()):
            return frozenset()  # it may tell records apart, as a test does, or show them, as an error in a call does
    return frozenset(unread)


def _holding_records(nodes: Sequence[Node]) -> set[Hashable]:
    """The nodes, and the keys of the names, whose value may be made from a written record."""
    leads_to: dict[Hashable, list[Hashable]] = {}
    for node in nodes:
        for source, target in _flows(node):
            leads_to.setdefault(source, []).append(target)
    waiting: list[Hashable] = [node for node in nodes if isinstance(node, syntax.NewRecord)]
    found = set(waiting)
    while waiting:
        new = set(leads_to.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def _flows(node: Node) -> list[tuple[Hashable, Hashable]]:
    """Each pair of a value and what is made from it."""
    match node:
        case syntax.Name():
            return [(node.key, node)]
        case syntax.Let():
            return [(node.value, node.key), (node.body, node)]
        case syntax.RuleCall():
            return [(node.rule.body, node)]
    return [(child, node) for child in node.children() if isinstance(node, _PASS_THEM_ON)]
