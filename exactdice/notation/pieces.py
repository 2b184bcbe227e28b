"""A table's cells, put together from pieces that each read only some of its axes, and so are worked out seldom.

The commonest table has a roll on one axis, and on another the number that it is to reach. Move every whole number in
the test to the right, and it reads `roll >= target`. With the running totals of the roll's weights, the weight under
any target is one search away. Such chances, and any other fixed numbers, then need only arithmetic.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable
from fractions import Fraction
from itertools import accumulate
from typing import Any, TypeAlias

from exactdice.dice.distribution import Distribution
from exactdice.dice.outcomes import MIRRORED, Number
from exactdice.notation.expression import Expression
from exactdice.notation.meanings import ON_FIXED
from exactdice.notation.memo import MOST_OUTCOMES, identities, room_of
from exactdice.notation.shortcuts import NotWhole, Shortcut, shortcut
from exactdice.notation.syntax import Arithmetic, Call, Compare, Let, Node
from exactdice.notation.values import Names

# Gives a number and its caveats. It raises NotWhole or a DiceError where the cell must be worked out as a whole.
Piece: TypeAlias = Callable[[Names], tuple[Number, tuple[str, ...]]]
Term: TypeAlias = tuple[str, Node]  # with its sign

_NEVER, _ALWAYS = Fraction(0), Fraction(1)


def in_pieces(cell: Expression) -> Piece | None:
    """The chance of a test or the value of a fixed number, if no roll in it reads all of the varying names."""
    return _threshold(cell, cell.tree) or (None if cell.is_roll else _number(cell, cell.tree))


def _number(cell: Expression, node: Node) -> Piece | None:
    if quick := shortcut(node):
        return lambda values: (_checked(quick(values)), ())
    if node.free() < cell.tree.free():
        return _kept(cell, node, _checked)
    if isinstance(node, Call) and node.function.name == "chance":
        return _threshold(cell, node.arguments[0])
    if not isinstance(node, Arithmetic):
        return None
    pieces = [piece for operand in node.operands if (piece := _number(cell, operand))]
    if len(pieces) < len(node.operands):
        return None
    first, rest = pieces[0], list(zip([ON_FIXED[symbol] for symbol in node.symbols], pieces[1:], strict=True))

    def arithmetic(values: Names) -> tuple[Number, tuple[str, ...]]:
        total, caveats = first(values)
        for combine, piece in rest:
            value, more = piece(values)
            total, caveats = combine(total, value), caveats + more
        return total, caveats

    return arithmetic


def _checked(value: Any) -> Any:
    if type(value) not in (int, Fraction):
        raise NotWhole
    return value


def _kept(cell: Expression, node: Node, prepare: Callable[[Any], Any]) -> Callable[[Names], Any]:
    """What `prepare` makes of a node's value, with its caveats: once for all cells that agree on what it reads."""
    part, reads, room = Expression(cell.written, node, cell.shared_by), node.free(), 0
    known: dict[Hashable, tuple[Any, tuple[str, ...]]] = {}

    def kept(values: Names) -> tuple[Any, tuple[str, ...]]:
        nonlocal room
        if found := known.get(key := tuple(identities(values, reads))):
            return found
        value, caveats = part.answer(values)
        room += room_of(value) if isinstance(value, Distribution) else 1
        if room > MOST_OUTCOMES:
            known.clear()
            room = 0
        known[key] = prepare(value), caveats
        return known[key]

    return kept


def _running_totals(roll: Any) -> tuple[tuple[Number, ...], list[int]]:
    """The outcomes; and the weight of all that come before each, and lastly of all."""
    if not isinstance(roll, Distribution) or not roll.numeric:
        raise NotWhole
    return roll.outcomes(), [0, *accumulate(roll.weight_of.values())]


def _threshold(cell: Expression, test: Node) -> Piece | None:
    """The chance of a test between a roll and whole numbers."""
    lets = []
    while isinstance(test, Let):
        lets.append(test)
        test = test.body
    if not isinstance(test, Compare):
        return None
    varying = cell.tree.free()
    (left, left_whole), (right, right_whole) = _parted(test.left, varying), _parted(test.right, varying)
    symbol = test.symbol
    if not left:
        left, right, left_whole, right_whole, symbol = right, left, right_whole, left_whole, MIRRORED[symbol]
    if right or not left or left[0][0] == "-":
        return None
    signs, terms = zip(*left, strict=True)
    roll = terms[0]
    if len(terms) > 1:
        roll = Arithmetic(list(terms), signs[1:]).over(test)
    for let in reversed(lets):
        roll = Let(let.name, let.key, let.value, roll).over(let)
    if roll.free() == varying:
        return None
    target = right_whole + [(-sign, term) for sign, term in left_whole]
    return _reaching(_kept(cell, roll, _running_totals), symbol, target)


def _reaching(totals: Callable[[Names], Any], symbol: str, terms: list[tuple[int, Shortcut]]) -> Piece:
    """`roll symbol target`, where the target is the sum of some whole numbers, each times 1 or -1."""

    def chance(values: Names) -> tuple[Number, tuple[str, ...]]:
        target = 0
        for sign, term in terms:
            target += sign * term(values)
        (outcomes, before), caveats = totals(values)
        if symbol in ("<", ">="):
            weight = before[bisect_left(outcomes, target)]
        elif symbol in ("<=", ">"):
            weight = before[bisect_right(outcomes, target)]
        else:
            weight = before[bisect_right(outcomes, target)] - before[bisect_left(outcomes, target)]
        total = before[-1]
        if symbol in (">=", ">", "!="):
            weight = total - weight
        if 0 < weight < total:
            return Fraction(weight, total), caveats
        return _ALWAYS if weight else _NEVER, caveats

    return chance


def _parted(side: Node, varying: frozenset[str]) -> tuple[list[Term], list[tuple[int, Shortcut]]]:
    """The terms of one side of a test: those that may be rolls, and the whole numbers that the varying names give."""
    terms = [("+", side)]
    if isinstance(side, Arithmetic) and side.is_sum:
        terms = list(zip(("+", *side.symbols), side.operands, strict=True))
    rolls, whole = [], []
    for sign, term in terms:
        if term.free() <= varying and (quick := shortcut(term)):
            whole.append((-1 if sign == "-" else 1, quick))
        else:
            rolls.append((sign, term))
    return rolls, whole
