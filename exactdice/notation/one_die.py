"""A named pool whose dice lead to further rolls, as hits lead to wounds and wounds to saves.

Call a value additive if for two pools together it is the sum of what it is for each. A count is, and so is a sum of
additive values, and so is a roll of an additive number of dice. If the body reads the pool through just one such value,
that is the sum of what each die leads to. So `let h = 40d6 in f(h) >= 10` is `40d{let h = 1d6 in f(h)} >= 10`.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from exactdice.combinatorics.sums import step_of
from exactdice.dice.distribution import Distribution
from exactdice.dice.expansion import Value
from exactdice.notation.shortcuts import shortcut, shortcut_to_setting
from exactdice.notation.step import Step
from exactdice.notation.syntax import (
    Arithmetic,
    Braces,
    Call,
    Cutting,
    Dice,
    Explosion,
    Face,
    Field,
    If,
    Inside,
    Let,
    Literal,
    Modified,
    Name,
    Node,
    Prefix,
    RuleCall,
)
from exactdice.notation.uses import chain_of, inside_lets, is_taken_whole, uses_of, wanted_as_pools
from exactdice.notation.values import are_bare

_GAP = 10  # from one outcome of a die to the next, on average, up to which their sums soon fill it
_MOST_CALLS = 200  # of rules, that the search follows


class DieByDie(NamedTuple):
    """What one die leads to, and the tree that means the same as the whole `let`."""

    each: Node
    whole: Node


def rewritten(step: Step, let: Let) -> Node | None:
    """The outer names that one die reads must be fixed, since each die would roll them afresh.

    One die may have a fault where the whole has none, so it is left to the whole to tell of any.
    """
    if step.as_pool or let in step.names or not (found := die_by_die(let)):
        return None
    if not are_bare(step.names, found.each.free()):
        return None
    return found.whole if _is_quick_to_add(step.result(found.each).value) else None


def _is_quick_to_add(each: Value) -> bool:
    """Records, endless rolls and numbers that lie far apart can take far longer than it takes to read the pool."""
    if not isinstance(each, Distribution):
        return type(each) is int
    weights = each.weight_of
    return set(map(type, weights)) == {int} and max(weights) - min(weights) <= _GAP * len(weights) * step_of(weights)


def die_by_die(let: Let) -> DieByDie | None:
    if not let.die_by_die:
        try:
            let.die_by_die = (_Search(let).rewritten(),)
        except _NotAdditive:
            let.die_by_die = (None,)
    found: DieByDie | None = let.die_by_die[0]
    return found


class _NotAdditive(Exception):
    pass


class _Scope(NamedTuple):
    """The keys of the additive names, and of those that are the same for every die."""

    additive: frozenset[str]
    fixed: frozenset[str]


class _Search:
    def __init__(self, let: Let) -> None:
        self.let, self.key, self.scope = let, f"{let.key}#total", _Scope(frozenset([let.key]), let.free())
        self.values: dict[Hashable, Node] = {}  # the additive ones that the rest of the body reads
        self.calls = 0

    def rewritten(self) -> DieByDie:
        let = self.let
        count, one = self._one_die(let.value)
        if any(isinstance(node, Explosion) and not (node.amount or node.once) for node in one.walk()):
            raise _NotAdditive  # two reads of it can be decided only by the tests around the whole sum
        share, rest = self._share_and_rest()
        if Dice not in map(type, share.walk()):  # it is then quick as it stands
            raise _NotAdditive
        each = Let(let.name, let.key, one, share).over(let)
        total = Dice(count, None, [Face(each, None, None).over(let)]).over(let.value)
        return DieByDie(each, Let(let.name, self.key, total, rest).over(let))

    def _share_and_rest(self) -> tuple[Node, Node]:
        """The body in two: its one additive value, and all else with the name of the total in place of that.

        The names that follow go with the first if they are additive, and with the second if not. Fixed ones do both.
        """
        inner, outer, body = list[Let](), list[Let](), self.let.body
        for later in chain_of(self.let.body):
            scope, body = self._past(later, self.scope), later.body
            if later.key in scope.additive | scope.fixed:
                inner.append(later)
            if later.key not in scope.additive:
                value = self._by_total(later.value, uses_of(later, as_pool=False).pool)
                outer.append(Let(later.name, later.key, value, body).over(later))
            self.scope = scope
        rest = self._by_total(body, is_pool=False)
        if len(self.values) != 1:
            raise _NotAdditive
        (share,) = self.values.values()
        return inside_lets(share, inner, Let), inside_lets(rest, outer, Let)

    def _one_die(self, dice: Node) -> tuple[Node, Node]:
        """How many there are, and the same roll with just one."""
        if isinstance(dice, Modified) and self._go_die_by_die(dice, self.scope):
            count, one = self._one_die(dice.pool)
            return count, Modified(one, dice.modifiers).over(dice)
        if isinstance(dice, Dice) and dice.count.integer != 1 and self._are_alike(dice, self.scope):
            return dice.count, Dice(Literal(1).over(dice), dice.sides, dice.faces).over(dice)
        raise _NotAdditive

    def _by_total(self, node: Node, is_pool: bool) -> Node:
        """With the name of the total in place of each additive value."""
        if node.free().isdisjoint(self.scope.additive):
            return node
        if not is_pool and self._is_additive(node, self.scope):
            return self._total_for(node)
        if isinstance(node, RuleCall) and self._may_follow(node):
            return self._by_total(node.as_lets, is_pool)
        if isinstance(node, Name | Braces | RuleCall | Inside) or (is_pool and isinstance(node, Arithmetic)):
            raise _NotAdditive
        if isinstance(node, Arithmetic) and node.is_sum and (parted := self._parted(node)):
            return parted
        pools = wanted_as_pools(node, is_pool)

        def changed(child: Node) -> Node:
            if is_taken_whole(node, child) and not child.free().isdisjoint(self.scope.additive):
                raise _NotAdditive
            return self._by_total(child, child in pools)

        return node.with_children(changed)

    def _total_for(self, value: Node) -> Node:
        self.values[value.key if isinstance(value, Name) else value] = value
        return Name(self.let.name, self.key).over(value)

    def _parted(self, node: Arithmetic) -> Node | None:
        """A sum whose terms that read the pool are all additive, with those as one."""
        signed = list(zip(("+", *node.symbols), node.operands, strict=True))
        own = [(sign, term) for sign, term in signed if not term.free().isdisjoint(self.scope.additive)]
        if len(own) < 2 or not all(self._is_additive(term, self.scope) for _, term in own):
            return None
        others = [term for term in signed if term not in own]
        return _sum([("+", self._total_for(_sum(own, node))), *others], node)

    def _is_additive(self, node: Node, scope: _Scope) -> bool:
        match node:
            case Name():
                return node.key in scope.additive
            case Arithmetic(is_sum=True) | Prefix(symbol="-") | Braces(items=[_]) | Field() | Inside():
                return all(self._is_additive(child, scope) for child in node.children())
            case Arithmetic(symbols=("*",), operands=[factor, term] | [term, factor]) if _is_fixed(factor, scope):
                return self._is_additive(term, scope)
            case Dice():
                return self._are_alike(node, scope) and self._is_additive(node.count, scope)
            case Modified():
                return self._go_die_by_die(node, scope) and self._is_additive(node.pool, scope)
            case Call(arguments=[pool, *tests]) if node.function.by_conditions:
                return all(_is_fixed(test, scope) for test in tests) and self._is_additive(pool, scope)
            case If() if _is_fixed(node.test, scope):
                return self._is_additive(node.then, scope) and self._is_additive(node.otherwise, scope)
            case Let():
                inside = self._past(node, scope)
                return node.key in inside.additive | inside.fixed and self._is_additive(node.body, inside)
            case RuleCall():
                return self._may_follow(node) and self._is_additive(node.as_lets, scope)
        return node.integer == 0

    def _past(self, let: Let, scope: _Scope) -> _Scope:
        if let.key in scope.additive | scope.fixed:  # as nested calls of one rule may, it hides a name
            raise _NotAdditive
        if shortcut(let.value) and let.value.free() <= scope.fixed:
            return scope._replace(fixed=scope.fixed | {let.key})
        if self._is_additive(let.value, scope):
            return scope._replace(additive=scope.additive | {let.key})
        return scope

    def _may_follow(self, call: RuleCall) -> bool:
        self.calls += 1
        return not call.rule.circle and self.calls <= _MOST_CALLS

    @staticmethod
    def _are_alike(dice: Dice, scope: _Scope) -> bool:
        """Rolled sides are rolled once for all the dice."""
        if dice.sides:
            return _is_fixed(dice.sides, scope)
        return all(face.free() <= scope.fixed for face in dice.faces)

    @staticmethod
    def _go_die_by_die(dice: Modified, scope: _Scope) -> bool:
        settings = [setting for modifier in dice.modifiers for setting in modifier.settings()]
        has_cuts = any(isinstance(modifier, Cutting) for modifier in dice.modifiers)
        return not has_cuts and all(_is_fixed(setting, scope) for setting in settings)


def _is_fixed(node: Node, scope: _Scope) -> bool:
    return node.free() <= scope.fixed and bool(shortcut_to_setting(node))


def _sum(signed: Sequence[tuple[str, Node]], place: Node) -> Node:
    signs, terms = zip(*signed, strict=True)
    return Arithmetic([Literal(0).over(place), *terms], signs).over(place)
