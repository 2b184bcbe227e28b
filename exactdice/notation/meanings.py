"""What each kind of node means. Dice, `let` and calls of rules have modules of their own."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import reduce
from typing import Any

from exactdice import limits
from exactdice.dice import outcomes
from exactdice.dice.conditions import Faces
from exactdice.dice.distribution import Distribution, as_roll, finite, needs_cap
from exactdice.dice.expansion import Value
from exactdice.dice.groups import add_up, side_by_side
from exactdice.dice.outcomes import TESTS, Number, truth
from exactdice.dice.pool import Pool
from exactdice.dice.readable import Readable
from exactdice.dice.records import fields_of, padded, symbols
from exactdice.dice.roll import Roll
from exactdice.dice.scales import Label
from exactdice.dice.unfinished import Unfinished, is_amount, plus
from exactdice.errors import DiceError, LimitError
from exactdice.mechanics import Parameter, Takes
from exactdice.notation import calls, costs, dice_meanings, sighting, syntax, unnamed, uses
from exactdice.notation.results import Result, Trace, as_result, either
from exactdice.notation.step import Step, Suspended
from exactdice.notation.syntax import Node
from exactdice.notation.values import Conditioned, Sighted, is_fixed

_FIXED = (Takes.VALUE, Takes.CONDITION)
ON_FIXED = {
    "+": outcomes.add,
    "-": outcomes.subtract,
    "*": outcomes.multiply,
    "/": outcomes.divide,
    "^": outcomes.power,
}
_ON_ROLLS: dict[str, Callable[[Any, Any], Any]] = {
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": lambda a, b: a.equals(b),
    "!=": lambda a, b: ~a.equals(b),
}


def _name(step: Step, node: syntax.Name) -> Value:
    return step.take(as_result(step.names[node.key]))


def _arithmetic(step: Step, node: syntax.Arithmetic) -> Value:
    if node.is_sum and step.evaluator.solving:
        values = [step.take(step.result(operand)) for operand in node.operands]
        if Unfinished in map(type, values):
            return _unfinished_sum(step, node, values)
    else:
        values = [step.value(operand) for operand in node.operands]
    total, *rest = values
    if node.is_sum and not all(map(is_fixed, values)):
        step.met(values)
        signed = zip(("+", *node.symbols), map(as_roll, values), strict=True)
        return add_up([roll if sign == "+" else -roll for sign, roll in signed])
    for symbol, value in zip(node.symbols, rest, strict=True):
        if is_fixed(total) and is_fixed(value):
            total = ON_FIXED[symbol](total, value)
        else:
            step.met([total, value], scaled=True)
            total = _ON_ROLLS[symbol](as_roll(total), as_roll(value))
    return total


def _unfinished_sum(step: Step, node: syntax.Arithmetic, values: list[Value]) -> Value:
    """Numbers that are added to one call stay apart from it, so that a total can go round a circle without end."""
    places = [place for place, value in enumerate(values) if type(value) is Unfinished]
    if len(places) > 1:
        raise Suspended(tuple(state for place in places for state in values[place].states()))
    others = list(zip(("+", *node.symbols), values, strict=True))
    sign, unfinished = others.pop(places[0])
    amounts = [value for _, value in others]
    if sign == "-" or not all(map(is_amount, amounts)):
        raise Suspended(unfinished.states(), node.operands[places[0]], unfinished)
    step.met(amounts)
    return unfinished.plus(reduce(plus, [value if sign == "+" else -value for sign, value in others]))


def _prefix(step: Step, node: syntax.Prefix) -> Value:
    value = step.value(node.operand)
    if node.symbol == "-":
        return outcomes.negative(value) if is_fixed(value) else -value
    return not truth(value) if is_fixed(value) else ~value


def _compare(step: Step, node: syntax.Compare) -> Value:
    left, right = step.value(node.left), step.value(node.right)
    for word, other in ((left, right), (right, left)):
        if type(word) is str and _is_misspelt(step, word, other):
            raise DiceError(f'nothing here can be "{word}"; check its spelling, and the other side')
    if is_fixed(left) and is_fixed(right):
        return TESTS[node.symbol](left, right)
    step.met([left, right])
    return _ON_ROLLS[node.symbol](as_roll(left), as_roll(right))


def _is_misspelt(step: Step, word: str, other: Value) -> bool:
    """Whether comparing with `word` can only be a slip. Labels on a scale check the spelling themselves."""
    kinds = set(map(type, other.weight_of)) if isinstance(other, Distribution) else {type(other)}
    if Label in kinds:
        return False
    if str not in kinds:
        return not step.evaluator.words.labels
    return not is_fixed(other) and word not in step.evaluator.words.labels


def _chance(step: Step, node: Node) -> Number:
    value = step.value(node)
    try:
        if is_fixed(value):
            return int(truth(value))
        return as_roll(value).chance()
    except DiceError as error:
        raise node.placed(error) from None


def _logic(step: Step, node: syntax.Logic) -> Value:
    decisive = node.symbol == "or"  # the answer with which one test settles them all
    undecided: Number = 1  # the chance that no test so far has
    for place, test in enumerate(node.tests):
        try:
            chance = _chance(step, test)
        except Suspended:
            if undecided == 1:
                raise
            # The call is made only where the tests before it leave the answer open, which may be what ends a circle.
            rest = step.result(syntax.Logic(node.symbol, node.tests[place:]).over(node))
            return step.take(either([(1 - undecided, Result(decisive)), (undecided, rest)]))
        undecided *= 1 - chance if decisive else chance
        if not undecided:
            return decisive
    if undecided == 1:
        return not decisive
    return Distribution({decisive: 1 - undecided, not decisive: undecided})


def _if(step: Step, node: syntax.If) -> Value:
    chance = _chance(step, node.test)
    if chance == 1:
        return step.passed(node.then)
    if chance == 0:
        return step.passed(node.otherwise)
    branches = [(chance, node.then), (1 - chance, node.otherwise)]
    evaluate = step.evaluator.evaluate
    return step.take(either((share, evaluate(branch, step.names, step.as_pool)) for share, branch in branches))


def _given(step: Step, node: syntax.Given) -> Value:
    chance = Fraction(_chance(step, node.test))
    return Conditioned(chance, step.whole(node.value) if chance else None)


def _record(step: Step, node: syntax.Field) -> Value:
    """What the field is taken from."""
    if type(node.record) is syntax.Name and type(dice := step.names[node.record.key]) is Sighted and not step.as_pool:
        return step.take(as_result(dice.total_with(node.name)))
    try:
        return step.value(node.record, step.as_pool)
    except LimitError:
        raise
    except DiceError:  # records that have a label in them cannot be added up whole, but one field of them may be
        if step.as_pool or not isinstance(value := step.result(node.record, as_pool=True).value, Pool):
            raise
        return value


def _field(step: Step, node: syntax.Field) -> Value:
    value = _record(step, node)
    if isinstance(value, Pool | Sighted):
        return value.field(node.name)
    if node.name in step.evaluator.words.fields:  # some record here has it, so it is 0 in any other
        blank = symbols((node.name,), [0])
        if is_fixed(value):
            value = padded([blank, value])[1]
        elif isinstance(value, Distribution) and not any(node.name in fields_of(x) for x in value.weight_of):
            value = value.map(lambda outcome: padded([blank, outcome])[1])
    if is_fixed(value):
        return outcomes.field(value, node.name)
    return value.field(node.name)


def _new_record(step: Step, node: syntax.NewRecord) -> Value:
    values = [step.value(value) for value in node.values]
    if any(isinstance(value, Roll) and value.open_ends for value in values):
        raise needs_cap("a record with an endless roll in a field")
    if unread := step.evaluator.words.unread:
        named = zip(node.fields, values, strict=True)
        values = [0 if name in unread and is_amount(value) else value for name, value in named]
    if all(map(is_fixed, values)):
        return symbols(node.fields, values)
    return side_by_side(node.fields, list(map(finite, values)))


def _call(step: Step, node: syntax.Call) -> Value:
    if node.function.counts and (folded := sighting.against_one_die(step, node)) is not None:
        return folded
    if node.function.counts and (counts := uses.counted_apart(node)):
        return step.value(counts)
    if node.function.on_quotient and (rolls := _divided_by_dice(step, node.arguments[0])):
        return node.function.on_quotient(*rolls)
    if node.function.on_numbers:
        values = [step.value(argument) for argument in node.arguments]
        if all(type(value) in (int, Fraction) for value in values):
            return node.function.on_numbers(*values)
        values = list(map(as_roll, values))
    else:
        values = [_argument(step, node, *pair) for pair in zip(node.parameters, node.arguments, strict=True)]
    if node.function.one_query and Sighted in map(type, values):
        if node.function.random:
            return unnamed.dealt(node, *values)
        values = unnamed.with_rivals_sighted(node.arguments, values)
    if step.trace.reads:
        step.met(value for one, value in zip(node.parameters, values, strict=True) if one.takes is Takes.ROLL)
    rolled = [i for i, value in enumerate(values) if isinstance(value, Roll) and node.parameters[i].takes in _FIXED]
    if not rolled:
        return step.take(as_result(_called(node, values, step.as_pool)))

    def call(*fixed: Value) -> Value:
        arguments = list(values)
        for place, value in zip(rolled, fixed, strict=True):
            arguments[place] = value
        return _called(node, arguments, step.as_pool)

    return step.each([values[place] for place in rolled], call)


def _divided_by_dice(step: Step, node: Node) -> list[Roll]:
    """The two sides of a quotient such as `x / 2d6`. Empty for any other node."""
    match node:
        case syntax.Arithmetic(symbols=("/",), operands=[top, syntax.Dice() as bottom]):
            rolls = [as_roll(step.value(top)), as_roll(step.value(bottom))]
            step.met(rolls, scaled=True)
            return rolls
    return []


def _called(node: syntax.Call, arguments: list[Value], as_pool: bool) -> Value:
    function = node.function
    for place, written in enumerate(node.arguments):
        if type(written) is syntax.Test:
            arguments[place] = Faces(written.symbol, arguments[place])
    if function.by_name:
        limits.charge(costs.calling_a_game())
        named = {parameter.name: value for parameter, value in zip(node.parameters, arguments, strict=True)}
        value = function.run(**named)
    else:
        value = function.run(*arguments)
    if function.caveat:
        given: Mapping[Any, Value] = named if function.by_name else dict(enumerate(arguments))
        if caveat := function.caveat(finite(value), given):
            return Result(value, Trace(caveats=(caveat,)))
    if isinstance(value, Readable) and not as_pool:
        return value.total()
    return value


def _argument(step: Step, call: syntax.Call, parameter: Parameter, node: Node) -> Value:
    match parameter.takes:
        case Takes.POOL:
            return dice_meanings.pool_of(step, node, call.function.name)
        case Takes.ROLL:
            return as_roll(step.value(node))
        case Takes.OWN_ROLL:
            return as_roll(step.conditioned(node))
    return step.value(node.value if isinstance(node, syntax.Test) else node)


MEANINGS: dict[type[Node], Callable[[Step, Any], Value]] = {
    syntax.Literal: lambda step, node: node.value,
    syntax.Name: _name,
    syntax.Dice: dice_meanings.rolled,
    syntax.Deck: dice_meanings.deck,
    syntax.FaceSet: dice_meanings.face_set,
    syntax.Braces: dice_meanings.braces,
    syntax.Modified: dice_meanings.modified,
    syntax.Arithmetic: _arithmetic,
    syntax.Prefix: _prefix,
    syntax.Compare: _compare,
    syntax.Logic: _logic,
    syntax.If: _if,
    syntax.Given: _given,
    syntax.Sealed: lambda step, node: step.conditioned(node.inside),
    syntax.NewRecord: _new_record,
    syntax.Field: _field,
    syntax.Call: _call,
    syntax.RuleCall: calls.rule_call,
    syntax.Inside: calls.inside,
}
