"""Deriving a closed form from an expression's tree: by linearity, by independence, and by the order of the dice."""

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import sympy

from exactdice import limits
from exactdice.dice.distribution import Distribution, as_roll, certain
from exactdice.dice.outcomes import MIRRORED, number
from exactdice.errors import ImpossibleError
from exactdice.formulas import costs, kept
from exactdice.formulas.like_dice import compared, like_dice
from exactdice.formulas.result import ClosedForm, finished
from exactdice.formulas.symbols import Expr, NoClosedForm, Unknowns, power, unknown
from exactdice.notation import checks
from exactdice.notation.environment import STANDARD, Environment
from exactdice.notation.syntax import Arithmetic, Call, Compare, Field, Given, Logic, Name, Node, Prefix

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": power}
_FUNCTIONS = {"floor": sympy.floor, "ceil": sympy.ceiling, "abs": sympy.Abs, "min": sympy.Min, "max": sympy.Max}


def formula(expression: str, params: Mapping[str, Any] | None = None) -> ClosedForm:
    """The chance of a test, the mean of a roll, or the value of a summary, in the names that `params` leaves unset.

    >>> print(formula("(n)d6kh1 == 6"))
    1 - (5/6)^n, for whole numbers n from 1 up
    """
    return closed_form(expression, STANDARD.defining(params or {}))


def closed_form(expression: str, environment: Environment) -> ClosedForm:
    with limits.Budget():
        deriver = _Deriver(expression, environment)
        try:
            kind, found = deriver.derived(deriver.expression.tree)
        except NoClosedForm:
            raise unknown(deriver.expression.written) from None
    if any(held == 0 for held in deriver.nonzero):
        raise ImpossibleError("this divides by zero, or no roll meets its condition")
    return finished(kind, sympy.sympify(found), deriver, environment.language)


class _Deriver(Unknowns):
    def derived(self, node: Node) -> tuple[str, Expr]:
        if not self.rolls(node):
            return "value", self.number(node)
        if self.is_test(node):
            return "chance", self.chance(node)
        return "mean", self.mean(node)

    def is_test(self, node: Node) -> bool:
        match node := self.meaning(node):
            case Given():
                return self.is_test(node.value)
            case Field():
                calls = [call for call in checks.reach(node, self.bindings) if isinstance(call, Call)]
                return any(node.name in call.function.tests for call in calls)
            case Prefix():
                return node.symbol == "not"
        return isinstance(node, Compare | Logic)

    def number(self, node: Node) -> Expr:
        """A node that no dice bear on, but through summaries."""
        if self.rolls(node):
            raise unknown(node)
        if not self.unset(node):
            return sympy.Rational(number(self.known(node)))
        match node := self.meaning(node):
            case Prefix(symbol="-", operand=operand):
                return -self.number(operand)
            case Arithmetic():
                return self._arithmetic(node, self.number)
            case Call() if node.function.name in ("chance", "mean", "variance"):
                return getattr(self, node.function.name)(*node.arguments)
            case Call() if node.function.name in _FUNCTIONS:
                return _FUNCTIONS[node.function.name](*map(self.number, node.arguments))
            case Name() if node.key in self.symbols:
                return self.symbols[node.key]
        raise unknown(node)

    def _arithmetic(self, node: Arithmetic, of: Callable[[Node], Expr]) -> Expr:
        total = of(node.operands[0])
        for symbol, operand in zip(node.symbols, node.operands[1:], strict=True):
            value = self.number(operand) if symbol in "/^" else of(operand)
            if symbol == "/":
                self._divide_by(value)
            elif symbol == "^" and value.is_negative:
                self._divide_by(total)
            total = _OPERATORS[symbol](total, value)
        return total

    def _divide_by(self, divisor: Expr) -> None:
        if divisor == 0 or not divisor.is_number:
            self.nonzero.append(divisor)

    def _independent(self, nodes: list[Node]) -> bool:
        rolls = [self.rolls(node) for node in nodes]
        return sum(map(len, rolls)) == len(set().union(*rolls))

    def _by_keeping(self, node: Node, worth: Callable[[Any], Fraction]) -> Expr:
        keep = kept.find(self, node)
        self.require(node, count := self.number(keep.rolled), keep.dice)
        return kept.summed(self, node, keep, count, worth)

    def mean(self, node: Node) -> Expr:
        if not self.rolls(node):
            return self.number(node)
        if not self.unset(node):
            return sympy.Rational(as_roll(self.known(node)).mean())
        if self.is_test(node):
            return self.chance(node)
        match inner := self.meaning(node):
            case Prefix(symbol="-", operand=operand):
                return -self.mean(operand)
            # Means add whether or not the rolls are independent, and multiply if they are.
            case Arithmetic(symbols=[first, *_]) if first in "+-" or (
                first != "^" and self._independent(inner.operands)
            ):
                return self._arithmetic(inner, self.mean)
        if dice := like_dice(self, self.number, inner):
            if (found := dice.mean()) is not None:
                return found
            if parts := dice.as_difference():
                return self.mean(parts[0]) - self.mean(parts[1])
        return self._by_keeping(node, lambda roll: roll.mean())

    def variance(self, node: Node) -> Expr:
        if not self.rolls(node):
            return sympy.Integer(0)
        if not self.unset(node):
            return sympy.Rational(as_roll(self.known(node)).variance())
        match inner := self.meaning(node):
            case Prefix(symbol="-", operand=operand):
                return self.variance(operand)
            case Arithmetic(operands=operands, symbols=[first, *_]) if first != "^" and self._independent(operands):
                if first in "+-":
                    return sum(map(self.variance, operands))
                signed = zip(("*", *inner.symbols), operands, strict=True)
                squares = [
                    self.variance(x) + self.mean(x) ** 2 if s == "*" else self.number(x) ** -2 for s, x in signed
                ]
                return sympy.factor(sympy.prod(squares) - self.mean(inner) ** 2)
        if (dice := like_dice(self, self.number, inner)) and (found := dice.variance()) is not None:
            return found
        return (
            self._by_keeping(node, lambda roll: roll.variance() + roll.mean() ** 2)
            - self._by_keeping(node, lambda roll: roll.mean()) ** 2
        )

    def chance(self, node: Node) -> Expr:
        if not self.unset(node):
            return sympy.Rational(certain(self.known(node)).chance())
        match self.meaning(node):
            case Prefix(symbol="not", operand=operand):
                return 1 - self.chance(operand)
            case Logic(symbol=symbol, tests=tests) if self._independent(tests):
                if symbol == "and":
                    return sympy.prod(map(self.chance, tests))
                return 1 - sympy.prod([1 - self.chance(test) for test in tests])
            case Compare(symbol=symbol, left=left, right=right) if bool(self.rolls(left)) != bool(self.rolls(right)):
                if self.rolls(right):
                    left, right, symbol = right, left, MIRRORED[symbol]
                if (found := self._against(left, symbol, right)) is not None:
                    return found
        return self._by_keeping(node, lambda roll: certain(roll).chance())

    def _against(self, roll: Node, symbol: str, fixed: Node) -> Expr | None:
        """The chance that a roll compares so with a number, with any bonus on the roll moved to the other side."""
        if not self.unset(fixed) and not isinstance(self.known(fixed), int):
            return None
        target, roll = self.number(fixed), self.meaning(roll)
        while isinstance(roll, Arithmetic) and roll.symbols[0] in "+-":
            signed = list(zip(("+", *roll.symbols), roll.operands, strict=True))
            rolled = [(sign, term) for sign, term in signed if self.rolls(term)]
            if len(rolled) > 1 or rolled[0][0] == "-":
                break
            target -= sum(_OPERATORS[sign](0, self.number(term)) for sign, term in signed if not self.rolls(term))
            roll = self.meaning(rolled[0][1])
        if not (target.free_symbols or target.is_integer):
            return None
        if (dice := like_dice(self, self.number, roll)) and (found := dice.chance(symbol, target)) is not None:
            return found
        if target.is_number:
            return None
        return self._by_target(roll, symbol, target)

    def _by_target(self, roll: Node, symbol: str, target: Expr) -> Expr:
        """A formula for each value that the target can usefully take."""
        if self.unset(roll):
            keep = kept.find(self, roll)
            rolls = [as_roll(self.value(roll, {keep.node: keep.given(faces)})) for faces in kept.hands(keep)]
        else:
            rolls = [as_roll(self.value(roll))]
        if not all(isinstance(one, Distribution) and all(type(x) is int for x in one.outcomes()) for one in rolls):
            raise unknown(roll)
        lowest, highest = min(one.quantile(0) for one in rolls), max(one.quantile(1) for one in rolls)
        limits.allow(highest - lowest, costs.MOST_TERMS, "terms", "this formula")
        self.require(roll, target, lowest, highest)

        def at_least(t: int) -> Expr:
            if self.unset(roll):
                return self._by_keeping(roll, lambda one: one.at_least(t))
            return sympy.Rational(rolls[0].at_least(t))

        cases = [(compared(symbol, t, at_least), sympy.Eq(target, t)) for t in range(lowest, highest + 1)]
        return sympy.Piecewise(*cases, evaluate=False)
