"""Calls of rules that come back to themselves, as the states of a chain."""

from collections.abc import Hashable
from fractions import Fraction
from functools import cache
from operator import itemgetter
from typing import Any

from exactdice import limits
from exactdice.combinatorics.long_fractions import over_one_denominator
from exactdice.dice.arguments import as_call, shown
from exactdice.dice.chains import Chain
from exactdice.dice.distribution import Distribution, needs_cap
from exactdice.dice.expansion import Value
from exactdice.dice.flows import State
from exactdice.dice.pool import Pool, rolls_of
from exactdice.dice.roll import Roll
from exactdice.dice.unfinished import End, Onward, Unfinished
from exactdice.errors import DiceError, LimitError, UnboundedError, within
from exactdice.notation import costs
from exactdice.notation.between import Key, RolledArgument, is_worth_a_state
from exactdice.notation.memo import identity_of
from exactdice.notation.results import NOTHING, Result, Trace
from exactdice.notation.shortcuts import NotWhole, shortcut_to_arguments
from exactdice.notation.step import Step
from exactdice.notation.syntax import Rule, RuleCall, Slot
from exactdice.notation.values import Failed, Names, mixed

_WEIGHT = itemgetter(0)


class Solver:
    """The states of rules that call each other. A state is a rule, with its arguments and all else that it reads."""

    def __init__(self) -> None:
        self.chain = Chain(self._value, self._arguments, self._name)
        self._values: dict[Hashable, Value] = {}  # by its identity, each argument that is not a whole number
        self._rolled = cache(RolledArgument)
        self._asking: Step  # the call from outside that is being answered
        self._refusal = ""  # once a call has met one, another that may be ruled out is not worth a try

    def call(self, step: Step, call: RuleCall) -> Value:
        return self._answer(step, call, self._states(step, call))

    def call_for_each(self, step: Step, call: RuleCall, key: str, roll: Distribution) -> Value:
        """`let key = roll in call`, which is how most rules go on; or None, unless its arguments have a shortcut."""
        if not (quick := shortcut_to_arguments(call)) or key in call.rule.captured:
            return None
        start, names, states = self._start(step, call.rule), dict(step.names), []
        limits.charge(costs.listing_arguments(len(roll.weight_of)))
        try:
            for outcome, weight in roll.weight_of.items():
                names[key] = outcome
                states.append((weight, start + quick(names)))
        except NotWhole:
            return None
        return self._answer(step, call, states)

    def _answer(self, step: Step, call: RuleCall, states: list[tuple[int, Key]]) -> Value:
        known = self.chain.known
        calls: list[Onward] = [(weight, key, None) for weight, key in states if key not in known]
        ends: list[End] = []
        if len(calls) < len(states):
            ends = [(weight, step.take(_result(known[key]))) for weight, key in states if key in known]
        if not calls:
            return mixed(ends)
        value = Unfinished(calls, ends, (), sum(map(_WEIGHT, states)))
        if self.chain.current:
            return value
        if self._refusal:
            step.check_read_once(self._refusal)
        self._asking, step.evaluator.taken = step, 0
        step.evaluator.solving.append(self)
        try:
            return step.take(_result(self.chain.solved(value, call.rule.literals)))
        except LimitError as error:
            self._refusal = str(error)
            step.check_read_once(self._refusal)
            raise
        except DiceError as error:
            raise _led_to(call, error) from None
        finally:
            step.evaluator.solving.pop()

    def _value(self, key: Any) -> Value:
        for part in key:
            if type(part) is RolledArgument:
                return part.value(key)
        rule, as_pool = key[:2]
        return self.taken(self._asking.evaluator.evaluate(rule.body, self._names(key), as_pool))

    def taken(self, result: Result) -> Value:
        """The value of some part of the state in hand, whose caveats it then bears."""
        value, trace = result
        evaluator = self._asking.evaluator
        limits.charge(costs.taking_steps(evaluator.taken))
        evaluator.taken = 0
        if trace is not NOTHING:
            self._asking.take(Result(None, trace._replace(caveats=())))
            if trace.reads and type(value) is not Failed:
                raise needs_cap("an exploding roll from outside a rule that repeats, other than in a test,")
            self.chain.mark(trace.caveats)
        if type(value) is Failed:
            raise value.error
        return value

    def _states(self, step: Step, call: RuleCall) -> list[tuple[int, Key]]:
        """The state that a call leads to, with a weight for each way that the arguments can fall."""
        rule, given, key = call.rule, call.given, self._start(step, call.rule)
        if quick := shortcut_to_arguments(call):
            try:
                return [(1, key + quick(step.names))]
            except NotWhole:
                pass
        found, pools, rolled = [(1, key)], rule.pools.get(step.as_pool, ()), None
        may_share = self.chain.current and len(given) == len(rule.slots) > 1
        for place, slot in enumerate(rule.slots, len(key)):
            if slot.key not in given:
                found = _as_weights([case for one in found for case in self._with_default(step, slot, *one)])
                continue
            argument = step.value(given[slot.key], slot.key in pools)
            if may_share and not rolled and is_worth_a_state(argument):
                rolled = self._rolled(argument, place)
                self._values[rolled] = argument.outcomes()[0]  # a state in between is named after its first call
                options: list[tuple[int, Key]] = [(1, (rolled,))]
            else:
                options = self._options(argument, rule, slot)
            limits.charge(costs.listing_arguments(len(found) * len(options)))
            found = [(weight * part, key + more) for weight, key in found for part, more in options]
        return rolled.states(found, self.chain) if rolled else found

    def _start(self, step: Step, rule: Rule) -> Key:
        """A key as far as the arguments."""
        return rule, step.as_pool, *[self._identity(step.names[name]) for name in rule.captured]

    def _with_default(self, step: Step, slot: Slot, weight: int, key: Key) -> list[tuple[Fraction, Key]]:
        """A default may read the parameters before it, so it is worked out for each way that those have fallen."""
        rule = key[0]
        assert slot.default
        value = step.evaluator.evaluate(slot.default, self._names(key), slot.key in rule.pools.get(step.as_pool, ()))
        options = self._options(step.take(value), rule, slot)
        limits.charge(costs.listing_arguments(len(options)))
        total = sum(map(_WEIGHT, options))
        return [(Fraction(weight * part, total), key + more) for part, more in options]

    def _options(self, argument: Value, rule: Rule, slot: Slot) -> list[tuple[int, Key]]:
        return [(weight, (self._identity(value),)) for weight, value in _cases(argument, rule, slot.name)]

    def _identity(self, value: Value) -> Hashable:
        if type(value) is int:
            return value
        key: Hashable = identity_of(value)
        self._values[key] = value
        return key

    def _arguments(self, key: Key) -> list[Value]:
        return [part if type(part) is int else self._values[part] for part in key[2:]]

    def _names(self, key: Key) -> Names:
        return dict(zip(key[0].keys, self._arguments(key), strict=False))

    def _name(self, key: Any) -> str:
        rule, names = key[0], self._names(key)
        return as_call(rule.name, {slot.name: shown(names[slot.key]) for slot in rule.slots})


def _result(state: State) -> Result:
    if not state.marks:
        return Result(state.value)
    return Result(state.value, Trace(caveats=tuple(sorted(state.marks))))


def _led_to(call: RuleCall, error: DiceError) -> DiceError:
    """The error, with the call from outside unless it names that already."""
    text = getattr(error, "problem", str(error))
    first = as_call(
        call.name, {slot.name: call.given[slot.key].text for slot in call.rule.slots if slot.key in call.given}
    )
    return error if first in text else within(call.text, error)


def _as_weights(cases: list[tuple[Fraction, Any]]) -> list[tuple[int, Any]]:
    weights, _ = over_one_denominator([chance for chance, _ in cases])
    return [(weight, value) for weight, (_, value) in zip(weights, cases, strict=True)]


def _cases(value: Value, rule: Rule, name: str) -> list[tuple[int, Value]]:
    if isinstance(value, Distribution):
        return [(weight, outcome) for outcome, weight in value.weight_of.items()]
    if isinstance(value, Pool):
        return _as_weights(list(rolls_of(value)))
    if isinstance(value, Unfinished):
        raise DiceError(f"the default for {name} cannot call {rule.name} again")
    if isinstance(value, Roll):
        raise UnboundedError(
            f"an exploding roll for {name} would give {rule.form} endless states, unless it is bounded, "
            "as in max(hp - d6!, 0), or the explosions are capped"
        )
    return [(1, value)]
