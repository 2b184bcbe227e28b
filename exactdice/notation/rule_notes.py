"""Remarks on rules and calls, where a name is one roll but may have been meant as many."""

from collections.abc import Iterable, Iterator, Sequence

from exactdice.notation.checks import Bindings, is_summary, reach, rolls_in
from exactdice.notation.rewrites import Rewrite, offer
from exactdice.notation.syntax import Call, Compare, Definition, Dice, Let, Name, Node, Rule, RuleCall, Slot, spelling


def on_rules(nodes: Sequence[Node], bindings: Bindings) -> Iterator[str]:
    defined = {node.name for node in nodes if isinstance(node, Definition)}
    for node in nodes:
        match node:
            case Compare(left=Name() as left, right=Name() as right) if left.key == right.key:
                if rolls_in(left, bindings):
                    advice = offer(
                        Rewrite(f"{left.text}() {node.symbol} {right.text}()", "to roll it twice"), instead_of=node
                    )
                    yield f"{left.text} is one roll, which {node.text} compares with itself; " + advice + "."
            case RuleCall(rule=Rule(is_plain=True)):
                for name in _shared(node.rule, bindings):
                    yield f"{node.name} reads {name}, one roll that all its calls share; {name}() is a fresh one."
            case RuleCall():
                yield from _on_arguments(node, bindings)
            case Rule(is_plain=False):
                for slot in node.slots:
                    if slot.name in defined and not any(slot.key in part.free() for part in node.children()):
                        yield _hides_nothing(f"The parameter {slot.name} of {node.name}", slot.name)
            case Let() if node.key != node.name and node.name in defined and node.key not in node.body.free():
                if not isinstance(node, Definition) and not node.only_called:
                    yield _hides_nothing(f"This let's {node.name}", node.name)
    yield from shared_in_circles(nodes, bindings)


def _hides_nothing(what: str, name: str) -> str:
    return f"{what} is never read, and definitions keep their own; to change theirs, call one with {name}=..."


def _shared(rule: Rule, bindings: Bindings) -> list[str]:
    """The rolled names that a rule reads from outside."""
    keys = sorted(rule.captured & bindings.keys())
    return [spelling(key) for key in keys if rolls_in(bindings[key], bindings)]


def shared_in_circles(nodes: Iterable[Node], bindings: Bindings) -> Iterator[str]:
    for rule in nodes:
        if isinstance(rule, Rule) and rule.circle:
            for name in _shared(rule, bindings):
                yield f"{name} is one roll, the same on every pass of {rule.name}; {name}() is a fresh one each time."


def _on_arguments(call: RuleCall, bindings: Bindings) -> Iterator[str]:
    """A rule cannot roll its argument again, so it is a slip to sum up one alone, or to make dice of it."""
    rolled = [slot for slot in call.rule.slots if slot.key in call.given and rolls_in(call.given[slot.key], bindings)]
    if not rolled:
        return
    inner = {node.key: node.value for node in call.rule.walk(into_rules=False) if isinstance(node, Let)}
    for node in call.rule.walk(into_rules=False):
        if isinstance(node, Call) and is_summary(node) and not rolls_in(node.arguments[0], {}):
            if not any(isinstance(part, RuleCall) for part in node.walk(into_rules=False)):
                for slot in _read_in(node.arguments[0], rolled, inner):
                    yield f"{slot.name} is rolled before {call.name} is called, so {node.text} sees one fixed value."
        elif isinstance(node, Dice) and node.count.integer not in (0, 1):
            for slot in [slot for face in node.faces for slot in _read_in(face, rolled, inner)]:
                yield f"{slot.name} is rolled before {call.name} is called, so all the dice of {node.text} share it."


def _read_in(node: Node, slots: Sequence[Slot], bindings: Bindings) -> list[Slot]:
    keys = {part.key for part in reach(node, bindings) if isinstance(part, Name)}
    return [slot for slot in slots if slot.key in keys]
