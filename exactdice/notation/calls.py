"""Calls of the user's own rules. One that comes back to itself is a chain of states; any other, a few `let`s."""

from fractions import Fraction

from exactdice import limits
from exactdice.dice import arguments as written
from exactdice.dice.expansion import Value
from exactdice.errors import DiceError, LimitError, within
from exactdice.notation import costs
from exactdice.notation.step import Step
from exactdice.notation.syntax import Inside, RuleCall


def rule_call(step: Step, call: RuleCall) -> Value:
    if not call.rule.circle:
        limits.charge(costs.calling_a_rule(call.rule.body.size))
        return step.passed(call.as_lets)
    solvers = step.evaluator.solvers
    if (circle := call.rule.circle) not in solvers:
        from exactdice.notation.solver import Solver  # most runs have no such rule, and need not load it

        solvers[circle] = Solver()
    return solvers[circle].call(step, call)


def inside(step: Step, node: Inside) -> Value:
    try:
        return step.passed(node.body)
    except LimitError:
        raise
    except DiceError as error:
        arguments = {}
        for slot in node.call.rule.slots:
            if argument := node.call.given.get(slot.key):
                value = step.names.get(slot.key)
                arguments[slot.name] = (
                    written.shown(value) if isinstance(value, int | Fraction | str) else argument.text
                )
        raise within(written.as_call(node.call.name, arguments), error) from None
