"""A named pool whose rolls must be listed, but whose dice are only rerolled, kept and counted, as in a pushed roll.

Faces that pass the same conditions are then all one to the body. So one stands for each kind, and the list is short:
`count(r ro<=4, >=5)` leaves a d6 two faces. A reroll is still of the whole die. Where dice are kept or dropped, the
kinds must stay in order among themselves and any other dice, so a kind then has no gap.
"""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from exactdice.dice.conditions import Faces
from exactdice.dice.distribution import mapped
from exactdice.dice.outcomes import Outcome
from exactdice.dice.parts import Die, each_die, is_finite, is_numeric
from exactdice.dice.pool import Pool
from exactdice.dice.queries import has_sifts
from exactdice.notation.shortcuts import NotWhole, shortcut_to_setting
from exactdice.notation.syntax import (
    Braces,
    Call,
    Count,
    Cutting,
    If,
    Inside,
    Let,
    Modified,
    Name,
    Node,
    Reroll,
    RuleCall,
    Test,
)
from exactdice.notation.values import Names, NeedsEveryDie

_MOST_CALLS = 200  # of rules, that the search follows
_HALF = Fraction(1, 2)


def conditions_on(pool: Pool, let: Let, names: Names) -> frozenset[Faces] | None:
    """All that tells its faces apart. None if the body reads it in any other way, or they are not known beforehand."""
    if has_sifts(pool.cuts) or not is_finite(pool.part) or not is_numeric(pool.part):
        return None
    if not (search := let.like_faces):
        search = _Search(let.key, {**names, let.key: None})
        try:
            search.visit(let.body, is_counted=False)
        except (NeedsEveryDie, NotWhole):
            return None
        if not search.reads_names:
            let.like_faces, search.known = search, {}
    if pool.cuts or search.has_cuts:
        return frozenset(search.conditions | _gaps(search.conditions))
    return frozenset(search.conditions)


def with_fewer_faces(pool: Pool, conditions: Collection[Faces]) -> Pool:
    kinds: dict[tuple[bool, ...], Outcome] = {}

    def stand_in(face: Outcome) -> Outcome:
        return kinds.setdefault(tuple(passes(face) for passes in conditions), face)

    return Pool(each_die(pool.part, lambda die: Die(mapped(die.faces, stand_in), die.fresh)), pool.cuts)


def _gaps(conditions: Iterable[Faces]) -> set[Faces]:
    """A comparison for each place where one of these changes its answer. Their edges are whole numbers."""
    found = set()
    for passes in conditions:
        for edge in passes.edges():
            if passes(edge) != passes(edge - _HALF):
                found.add(Faces(">=", edge))
            if passes(edge) != passes(edge + _HALF):
                found.add(Faces(">", edge))
    return found


class _Search:
    """For the `conditions` that the pool's dice meet. `keys` has the names that may hold some of those dice."""

    def __init__(self, key: str, known: Names) -> None:
        self.keys, self.known, self.conditions = {key}, known, set[Faces]()
        self.calls, self.has_cuts, self.reads_names = 0, False, False

    def visit(self, node: Node, is_counted: bool) -> bool:
        """Whether the node gives any of the dice. That will do only if what surrounds it just counts them."""
        if node.free().isdisjoint(self.keys):
            return False
        match node:
            case Name() if is_counted:
                return True
            case Name():
                raise NeedsEveryDie
            case Modified() if all(isinstance(modifier, Reroll | Cutting | Count) for modifier in node.modifiers):
                self.has_cuts |= any(isinstance(modifier, Cutting) for modifier in node.modifiers)
                settings = [setting for modifier in node.modifiers for setting in modifier.children()]
                return self._tested(node.pool, settings, not isinstance(node.modifiers[-1], Count), is_counted)
            case Call() if node.function.by_conditions:
                return self._tested(node.arguments[0], node.arguments[1:], node.function.gives_dice, is_counted)
            case Braces(items=[_]):
                return self._visit_all(node.terms(), is_counted)
            case If():
                self.visit(node.test, is_counted=False)
                return self._visit_all([node.then, node.otherwise], is_counted)
            case Let():
                return self._let(node, is_counted)
            case Inside():
                return self.visit(node.body, is_counted)
            case RuleCall():
                self.calls += 1
                if node.rule.circle or self.calls > _MOST_CALLS:
                    raise NeedsEveryDie
                return self.visit(node.as_lets, is_counted)
        return self._visit_all(node.children(), is_counted=False)

    def _visit_all(self, nodes: Iterable[Node], is_counted: bool) -> bool:
        found = [self.visit(node, is_counted) for node in nodes]
        return any(found)

    def _let(self, let: Let, is_counted: bool) -> bool:
        """One call of a rule may stand in an argument of another, so a parameter can have had a value before."""
        if self.visit(let.value, is_counted=True):
            self.keys.add(let.key)
        outer, value = self.known, None
        with suppress(NotWhole):
            value = self._value(let.value)
        self.known = {**outer, let.key: value}
        gives_dice = self.visit(let.body, is_counted)
        self.known = outer
        return gives_dice

    def _tested(self, dice: Node, settings: Sequence[Node], gives_dice: bool, is_counted: bool) -> bool:
        self._visit_all(settings, is_counted=False)
        if not self.visit(dice, is_counted or not gives_dice):
            return False
        for test in settings:
            if isinstance(test, Test):
                self.conditions.add(Faces(test.symbol, self._value(test)))
                self.reads_names |= bool(test.free())
        return gives_dice

    def _value(self, node: Node) -> Any:
        if not (quick := shortcut_to_setting(node)):
            raise NotWhole
        return quick(self.known)
