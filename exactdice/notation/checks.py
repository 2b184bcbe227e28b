"""What is refused before any dice are counted: bad calls, and a `given` or a summary in the wrong place."""

import re
from collections.abc import Collection, Mapping
from itertools import starmap

from exactdice.dice import pool
from exactdice.dice.roll import Roll
from exactdice.errors import NotationError, no_such
from exactdice.mechanics import REQUIRED, Argument, Function
from exactdice.notation.rewrites import Rewrite, offer, parses
from exactdice.notation.syntax import (
    Call,
    Dice,
    Given,
    Let,
    Literal,
    Name,
    Node,
    Rule,
    RuleCall,
    Sealed,
    Slot,
    spelling,
)

Bindings = Mapping[str, Node]  # what each key stands for


def is_summary(node: Node) -> bool:
    return isinstance(node, Call) and node.function.is_summary


def meaning(node: Node, bindings: Bindings) -> Node:
    """What a node stands for, through names and `let`s."""
    while True:
        if isinstance(node, Let):
            node = node.body
        elif isinstance(node, Name) and node.key in bindings:
            node = bindings[node.key]
        else:
            return node


def reach(node: Node, bindings: Bindings) -> set[Node]:
    """Every node that the value of `node` rests on, through its names but not into its summaries."""
    waiting, found = [node], set[Node]()
    while waiting:
        if (node := waiting.pop()) in found:
            continue
        found.add(node)
        if isinstance(node, Name) and node.key in bindings:
            waiting.append(bindings[node.key])
        elif isinstance(node, Call) and node.function.is_summary:
            waiting += node.arguments[1:]
        else:
            waiting += node.children()
        if isinstance(node, RuleCall):  # the dice in the rule are not its own: each call rolls them afresh
            waiting += [bindings[key] for key in node.rule.captured if key in bindings]
    return found


def is_random(node: Node) -> bool:
    """Whether this very node makes a roll."""
    if isinstance(node, Call):
        return node.function.random
    if isinstance(node, RuleCall):
        return node.rule.random
    if isinstance(node, Literal) and type(node.value) is not int:  # so that a plain roll loads no pools
        return isinstance(node.value, Roll | pool.Pool) and not isinstance(node.value, pool.Rolled)
    return isinstance(node, Dice)


def rolls_in(node: Node, bindings: Bindings) -> set[Node]:
    return set(filter(is_random, reach(node, bindings)))


def closing_given(node: Node) -> Given | None:
    """The `given` that conditions the whole of an expression, under any `let`s."""
    while isinstance(node, Let):
        node = node.body
    return node if isinstance(node, Given) else None


def lets_in(tree: Node) -> Bindings:
    return {node.key: node.value for node in tree.walk() if isinstance(node, Let)}


def check(tree: Node, varying: Collection[str]) -> None:
    """Check a tree whose definitions are already bound around it."""
    nodes = list(tree.walk())
    lets = {node.key: node for node in nodes if isinstance(node, Let)}
    bindings = {key: let.value for key, let in lets.items()}
    calls = [node for node in nodes if isinstance(node, Call)]
    for call in calls:
        _check_arguments(call, bindings)
    for key in sorted(tree.free().difference(varying)):
        early = next(node for node in nodes if isinstance(node, RuleCall) and key in node.free())
        raise early.error(f"this leads to a rule that reads {spelling(key)}, which is not given a value until later")
    summaries = list(filter(is_summary, calls))
    sealed = [node.inside for node in nodes if isinstance(node, Sealed)]
    allowed = set(map(closing_given, [tree, *[summary.arguments[0] for summary in summaries], *sealed]))
    for node in nodes:
        if isinstance(node, Given):
            _check_given(node, node in allowed, bindings, {one.key for one in nodes if isinstance(one, Slot)})
    for summary in summaries:
        for key in sorted(summary.arguments[0].free() & lets.keys()):
            if rolls_in(lets[key].value, bindings):
                raise _outside_summary(summary, lets[key])


def _outside_summary(summary: Call, let: Let) -> NotationError:
    opened = summary.text.find("(") + 1
    rewrite = Rewrite(f"{summary.text[:opened]}let {let.name} = {let.value.text} in {summary.text[opened:]}")
    return summary.error(
        f"{summary.function.name}() sums up every roll, but {let.name} is one roll made outside it; "
        "move the let inside: " + offer(rewrite, instead_of=let if let.body is summary else None)
    )


def _check_given(given: Given, allowed: bool, bindings: Bindings, parameters: set[str]) -> None:
    if not allowed:
        raise given.error(
            "given conditions a whole expression or summary, so it cannot stand in a branch or an operand; "
            "move it to the end, as in: let r = 2d6 in r + 1 given r > 7"
        )
    if not rolls_in(given.value, bindings) & rolls_in(given.test, bindings):
        if given.value.free() & given.test.free() & parameters:
            raise given.test.error(
                "a given in a rule conditions only the rolls made in it, and an argument is rolled before the call; "
                "put it after the call, as in: let r = 2d6 in rule(r) given r > 7"
            )
        if rolls_in(given.test, bindings) and not rolls_in(given, {}):  # all its rolls have names already
            raise given.test.error("this test shares no roll with the value, so it would change nothing; leave it out")
        value, test = given.value.text, given.test.text
        name = "r"
        while name in re.findall(r"\w+", test):  # it must hide none of the user's own
            name += "_"
        shared, times = re.subn(rf"(?<![\w)]){re.escape(value)}(?![\w!(])", name, test)
        form = f"let {name} = {value} in {name} given {shared}"
        advice = offer(Rewrite("let r = 2d6 in r given r > 7"))
        if times and parses(form):
            advice = offer(Rewrite(form), instead_of=given)
        raise given.test.error("this test shares no roll with the value, since each written roll is its own; " + advice)


def _check_arguments(call: Call, bindings: Bindings) -> None:
    function = call.function
    given = _by_name(call, function, [parameter.name for parameter in function.parameters], function.repeats)
    _check_use(call, given, bindings)
    _check_required(call, function, [one.name for one in function.parameters if one.default is REQUIRED], given)


def check_rule_call(call: RuleCall) -> None:
    given = _by_name(call, call.rule, [slot.name for slot in call.rule.slots], repeats=False)
    _check_required(call, call.rule, [slot.name for slot in call.rule.slots if not slot.default], given)


def _by_name(call: Call | RuleCall, called: Function | Rule, names: list[str], repeats: bool) -> dict[str, Node]:
    form = f"the form is {called.form}"
    if len(call.arguments) > len(names) and not repeats:
        raise call.error(f"too many arguments; {form}")
    given: dict[str, Node] = {}
    for place, (name, argument) in enumerate(zip(call.names, call.arguments, strict=True)):
        if name is None and any(call.names[:place]):
            raise argument.error(f"an argument after a named one needs its name too; {form}")
        if name and name not in names:
            raise argument.error(no_such(f"{called.name}() argument", name, names))
        if name in given:
            raise argument.error(f"{name} is given twice")
        if name or place < len(names):
            given[name or names[place]] = argument
    return given


def _check_required(call: Node, called: Function | Rule, required: list[str], given: Collection[str]) -> None:
    for name in required:
        if name not in given:
            raise call.error(f"{called.name}() needs {name}; the form is {called.form}")


def _check_use(call: Call, given: Mapping[str, Node], bindings: Bindings) -> None:
    def written(node: Node) -> Argument:
        meant = meaning(node, bindings)
        return Argument(node.text, meant.text if isinstance(meant, Dice) else None, bool(rolls_in(node, bindings)))

    check = call.function.misuse
    if check and (misuse := check(call.function.name, {name: written(node) for name, node in given.items()})):
        problem = misuse.problem
        if misuse.rewrites:
            problem += "; " + offer(*starmap(Rewrite, misuse.rewrites.items()), instead_of=call)
        raise given.get(misuse.parameter or "", call).error(problem)
