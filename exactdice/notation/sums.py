"""The sums through which the body of a `let` reads its name. A comparison is one side less the other.

If another roll gives each of them the same value, or in a test the same sign, the body cannot tell the two apart.
A name or a parameter that only passes a sum on is seen through, as `b` is in `let a = d20, b = a + 5 in b >= 15`.
So is `max` or `min` in a test: the sign of max(a, b) - 15 is the greater of the signs of a - 15 and b - 15.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias, TypeVar

from exactdice.dice.outcomes import Number
from exactdice.notation.shortcuts import shortcut
from exactdice.notation.syntax import Arithmetic, Call, Compare, Let, Name, Node, Prefix, RuleCall
from exactdice.notation.uses import inside_lets, uses_of

T = TypeVar("T")

_MOST_CALLS = 200  # of rules, that the search follows
_MOST_TESTS = 50  # that one test is taken apart into


class Unknown(NamedTuple):
    """The roll that a `let` names, or the answer to a read of a pool."""

    of: Node


class _Extreme:
    """A call of `max` or `min`, with the terms of each argument. No Sum has one."""

    def __init__(self, call: Node, arguments: list["Terms"]) -> None:
        self.call, self.arguments = call, arguments


Term: TypeAlias = Unknown | Node | _Extreme  # a node is inside the `let`s that it needs
Terms: TypeAlias = Sequence[tuple[Term, Number]]  # each with its factor


class Sum(NamedTuple):
    factors: Mapping[Term, Number]
    is_test: bool
    is_a_repeat: bool = False  # it only marks a roll that comes twice in another sum


def sums_of(let: Let, as_pool: bool) -> Sequence[Sum]:
    """Every sum with its roll in it, or with a roll that is named in its body. Empty if they cannot all be told."""
    if as_pool not in let.sums:
        uses = uses_of(let, as_pool)
        search = _Search(let, {Unknown(read) for read in uses.reads if read} if uses.pool else {Unknown(let)})
        try:
            search.take(let.body, _Scope({let.key: () if uses.pool else [(Unknown(let), 1)]}, (let,)))
        except _Lost:
            search.found = []
        let.sums[as_pool] = search.found
    found: Sequence[Sum] = let.sums[as_pool]
    return found


def proportions(sums: Iterable[Mapping[T, Number]], terms: Sequence[T]) -> tuple[Number, ...]:
    """The factors of these terms, if they are in one proportion wherever any of them counts. Or else empty."""
    rows = [row for one in sums if any(row := tuple(one.get(term, 0) for term in terms))]
    shapes = {tuple(Fraction(factor, next(filter(None, row))) for factor in row) for row in rows}
    return rows[0] if len(shapes) == 1 else ()


def _taken_apart(test: Terms) -> list[Terms]:
    """A test for each choice of one argument from every extreme. Empty if they are many."""
    tests, found = [test], list[Terms]()
    for terms in tests:  # which grow meanwhile
        if len(tests) > _MOST_TESTS:
            return []
        for place, (term, factor) in enumerate(terms):
            if isinstance(term, _Extreme):
                others = [*terms[:place], *terms[place + 1 :]]
                tests += [[*others, *[(part, factor * its) for part, its in argument]] for argument in term.arguments]
                break
        else:
            found.append(terms)
    return found


class _Lost(Exception):
    """The search cannot see every read."""


class _Scope(NamedTuple):
    named: Mapping[str, Terms]  # by key, what a name stands for
    passed: tuple[Let, ...]


class _Search:
    def __init__(self, let: Let, own: Collection[Term]) -> None:
        self.let, self.own = let, own
        self.found: list[Sum] = []
        self._rolled, self._used_whole, self._calls = set(own), set[_Extreme](), 0

    def take(self, node: Node, scope: _Scope) -> None:
        """A node whose value is used whole."""
        self._note(list(self._terms(node, 1, scope)), is_test=False)

    def _note(self, terms: Terms, is_test: bool) -> None:
        waiting = [(own, is_test) for own in (is_test and _taken_apart(terms)) or [terms]]
        for terms, is_test in waiting:  # which grow meanwhile
            for term, _ in terms:
                if isinstance(term, _Extreme) and term not in self._used_whole:
                    self._used_whole.add(term)
                    waiting += [(argument, False) for argument in term.arguments]
            plain = [(term.call if isinstance(term, _Extreme) else term, factor) for term, factor in terms]
            if not self._rolled.isdisjoint(factors := self._gathered(plain)):
                self.found.append(Sum(factors, is_test))

    def _gathered(self, terms: Iterable[tuple[Term, Number]]) -> dict[Term, Number]:
        """A roll that comes twice counts as used whole, since what stands in for it might be endless."""
        factors: dict[Term, Number] = {}
        for term, factor in terms:
            if term in factors and term in self._rolled:
                self.found.append(Sum({term: 1}, is_test=False, is_a_repeat=True))
            factors[term] = factors.get(term, 0) + factor
        return factors

    def _terms(self, node: Node, factor: Number, scope: _Scope) -> Iterator[tuple[Term, Number]]:
        match node:
            case Arithmetic(is_sum=True):  # pools that are joined in braces are one read, or cannot be totals
                for sign, term in zip(("+", *node.symbols), node.operands, strict=True):
                    yield from self._terms(term, factor if sign == "+" else -factor, scope)
            case Arithmetic(symbols=("*",), operands=[Node(integer=int(n)), term] | [term, Node(integer=int(n))]):
                yield from self._terms(term, factor * n, scope)
            case Arithmetic(symbols=("/",), operands=[term, Node(integer=int(n))]) if n:
                yield from self._terms(term, Fraction(factor, n), scope)
            case Prefix(symbol="-"):
                yield from self._terms(node.operand, -factor, scope)
            case Name() if scope.named.get(node.key):
                yield from ((term, factor * its) for term, its in scope.named[node.key])
            case Call() if node.function.on_numbers in (max, min) and not node.free().isdisjoint(scope.named):
                arguments: list[Terms] = [list(self._terms(argument, 1, scope)) for argument in node.arguments]
                yield _Extreme(inside_lets(node, scope.passed), arguments), factor
            case _:
                self._look_inside(node, scope)
                yield Unknown(node) if Unknown(node) in self.own else inside_lets(node, scope.passed), factor

    def _look_inside(self, node: Node, scope: _Scope) -> None:
        if isinstance(node, Let):
            while isinstance(node, Let):  # a chain may be too long to recurse
                scope, node = self._past(node, scope), node.body
            self.take(node, scope)
        elif node.free().isdisjoint(scope.named):
            return
        elif isinstance(node, Compare):
            self._note([*self._terms(node.left, 1, scope), *self._terms(node.right, -1, scope)], is_test=True)
        elif isinstance(node, RuleCall):
            self._follow(node, scope)
        else:
            for child in node.children():
                self.take(child, scope)

    def _follow(self, call: RuleCall, scope: _Scope) -> None:
        """A rule that repeats is taken to use whole whatever it is given."""
        self._calls += 1
        if self._calls > _MOST_CALLS or (call.rule.circle and self.let.key in call.rule.captured):
            raise _Lost
        if not call.rule.circle:
            self._look_inside(call.as_lets, scope)
            return
        for key in call.rule.captured & scope.named.keys():
            self._note(scope.named[key], is_test=False)
        for argument in call.arguments:
            self.take(argument, scope)

    def _past(self, let: Let, scope: _Scope) -> _Scope:
        terms: Terms = list(self._gathered(self._terms(let.value, 1, scope)).items())
        if not shortcut(let.value) and not any(term in self.own for term, _ in terms):
            self._note(terms, is_test=False)
            self._rolled.add(Unknown(let))
            terms = [(Unknown(let), 1)]
        return _Scope({**scope.named, let.key: terms}, (*scope.passed, let))
