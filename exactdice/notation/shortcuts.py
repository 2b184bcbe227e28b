"""Sums and tests of whole numbers, and reads of a pool that are known, as plain Python functions of the names.

Rules and the cases of a `let` spend most of their time on these, and they need no step, trace or memo. A shortcut
gives up as soon as it meets any other kind of value, and the node is then worked out in the usual way.
"""

import operator
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import Any, TypeAlias

from exactdice.dice.conditions import Faces
from exactdice.dice.expansion import settled
from exactdice.dice.outcomes import checked, divide, multiply
from exactdice.dice.pool import Rolled
from exactdice.dice.queries import Asks, Query, View
from exactdice.dice.records import fields_of
from exactdice.errors import DiceError
from exactdice.mechanics import Function
from exactdice.notation.syntax import (
    Arithmetic,
    Call,
    Compare,
    FaceSet,
    Field,
    If,
    Inside,
    Let,
    Literal,
    Logic,
    Name,
    Node,
    Prefix,
    RuleCall,
    Test,
)
from exactdice.notation.values import Look, Names, Sighted

Shortcut: TypeAlias = Callable[[Names], int]

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": multiply,  # which holds it to the limit on size
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}
_COMPOUND = frozenset([Arithmetic, Logic, Prefix, If, Call])
_TOTAL = Query(Asks.TOTAL)
_MOST_NODES = 100  # in a call with its rules written out. Beyond that, it is worth the memo and a charge


class NotWhole(Exception):
    """A shortcut has met something other than a whole number, or than yes or no where a test is needed."""


def shortcut(node: Node) -> Shortcut | None:
    if node.shortcut is NotImplemented:
        node.shortcut = _made(node)
    found: Shortcut | None = node.shortcut
    return found


def shortcut_to_arguments(call: RuleCall) -> Callable[[Names], tuple[int, ...]] | None:
    """For all the arguments of a rule in order, if every one is given and is a whole number."""
    if call.to_arguments is None:
        parts = [
            part for slot in call.rule.slots if slot.key in call.given and (part := shortcut(call.given[slot.key]))
        ]
        call.to_arguments = len(parts) == len(call.rule.slots) and _numbers(parts)
    return call.to_arguments or None


def _numbers(parts: list[Shortcut]) -> Callable[[Names], tuple[int, ...]]:
    def numbers(names: Names) -> tuple[int, ...]:
        found = tuple([part(names) for part in parts])
        if bool in map(type, found):
            raise NotWhole
        return found

    return numbers


def _made(node: Node) -> Shortcut | None:
    if isinstance(node, Literal):
        return _constant(node.value) if isinstance(node.value, int) else None
    if isinstance(node, Name):
        return _named(node.key)
    if isinstance(node, Field) and isinstance(node.record, Name):
        return _field(node.record.key, node.name)
    if isinstance(node, RuleCall):
        return shortcut(node.as_lets) if _is_short(node) else None
    if isinstance(node, Inside):
        return shortcut(node.body)
    if isinstance(node, Let):
        return _let(node)
    if isinstance(node, Compare):
        left, right = (_operand(side) or _quotient(side) for side in (node.left, node.right))
        return left and right and _pair(left, _OPERATORS[node.symbol], right)
    if type(node) not in _COMPOUND:
        return None
    if isinstance(node, Call) and node.function.rounding:
        return _rounded(node.function, node.arguments[0])
    if isinstance(node, Call) and node.function.one_query:
        return _read(node)
    if (parts := _of_children(node)) is None:
        return None
    match node:
        case Arithmetic(symbols=symbols) if _OPERATORS.keys() >= set(symbols):
            return _folded(parts, [_OPERATORS[symbol] for symbol in symbols])
        case Logic():
            return _joined(list(map(_test, parts)), decisive=node.symbol == "or")
        case Prefix(symbol="-"):
            return lambda names: -parts[0](names)
        case Prefix():
            test = _test(parts[0])
            return lambda names: not test(names)
        case If():
            test, then, otherwise = _test(parts[0]), parts[1], parts[2]
            return lambda names: then(names) if test(names) else otherwise(names)
        case Call() if node.function.on_numbers:
            return _called(node.function.on_numbers, parts)
    return None


def _of_children(node: Node) -> list[Shortcut] | None:
    """An `if` passes dice on as they are, but any other node takes their total."""
    parts = []
    for child in node.children():
        if not (part := shortcut(child) if isinstance(node, If) else _operand(child)):
            return None
        parts.append(part)
    return parts


def _operand(node: Node) -> Shortcut | None:
    return _total(node.key) if isinstance(node, Name) else shortcut(node)


def _is_short(call: RuleCall) -> bool:
    """Which a rule that repeats never is."""
    nodes: list[Node] = [call]
    for node in nodes:  # which grow meanwhile
        if len(nodes) > _MOST_NODES:
            return False
        nodes += node.children()
        if isinstance(node, RuleCall):
            nodes += node.rule.children()
    return True


def _let(let: Let) -> Shortcut | None:
    """A name is passed on as it stands, since it may be a pool."""
    value = operator.itemgetter(let.value.key) if isinstance(let.value, Name) else shortcut(let.value)
    if not value or not (body := shortcut(let.body)):
        return None
    return lambda names: body({**names, let.key: value(names)})


def _quotient(node: Node) -> Shortcut | None:
    """This may give a fraction, so it serves only to be compared or rounded."""
    if not isinstance(node, Arithmetic) or "/" not in node.symbols or not (parts := _of_children(node)):
        return None
    quotient = _folded(parts, [divide if symbol == "/" else multiply for symbol in node.symbols])
    return _called(checked, [quotient])  # which gives up on a divisor of 0


def _rounded(rounding: Function, inside: Node) -> Shortcut | None:
    if not rounding.on_numbers or not (quotient := _quotient(inside)):
        return None
    if rounding.on_quotient and len(parts := _of_children(inside) or []) == 2:
        return _called(rounding.on_quotient, parts)
    return _called(rounding.on_numbers, [quotient])


def _read(call: Call) -> Shortcut | None:
    """Of a named pool whose faces or answers are known, such as `count(r, >= tn)` or `largest_set(h.suit)`."""
    pool, *settings = call.arguments
    pool, field = (pool.record, pool.name) if isinstance(pool, Field) else (pool, "")
    parts = [part for node in settings if (part := shortcut_to_setting(node) or _label(node))]
    if not isinstance(pool, Name) or call.function.gives_dice or len(parts) < len(settings):
        return None

    def run(dice: Sighted | Rolled, *values: Any) -> Any:
        arguments = [
            Faces(node.symbol, x) if type(node) is Test else x for node, x in zip(settings, values, strict=True)
        ]
        try:
            return call.function.run(dice.field(field) if field else dice, *arguments)
        except DiceError:
            raise NotWhole from None

    @lru_cache(maxsize=64)  # every case asks the same
    def look(view: View, *values: Any) -> Look:
        asked: dict[Look, int] = defaultdict(int)
        run(Sighted(asked, view), *values)
        return next(iter(asked))

    @lru_cache(maxsize=256)  # and each comes round for every case of the other names
    def answer(dice: Sighted | Rolled, *values: Any) -> int:
        found = None
        if isinstance(dice, Sighted):
            found = dice.known.get(look(dice.view, *values))
        elif dice.is_numbered:
            found = settled(run(dice, *values))
        if type(found) is not int:
            raise NotWhole
        return found

    def read(names: Names) -> int:
        if type(dice := names[pool.key]) not in (Sighted, Rolled):
            raise NotWhole
        return answer(dice, *[part(names) for part in parts])

    return read


def _label(setting: Node) -> Callable[[Names], str] | None:
    written = setting.value if isinstance(setting, Test) else setting
    if isinstance(written, Literal) and type(label := written.value) is str:
        return lambda names: label
    return None


def shortcut_to_setting(node: Node) -> Callable[[Names], Any] | None:
    """A whole number, or the value of a condition."""
    if isinstance(node, Test):
        node = node.value
    if isinstance(node, FaceSet):
        ranges = tuple((face.first.integer, (face.last or face.first).integer) for face in node.faces)
        return None if None in chain(*ranges) else lambda names: ranges
    if not (quick := shortcut(node)):
        return None

    def number(names: Names) -> int:
        if type(value := quick(names)) is not int:
            raise NotWhole
        return value

    return number


def _constant(value: int) -> Shortcut:
    return lambda names: value


def _named(key: str) -> Shortcut:
    def named(names: Names) -> int:
        if isinstance(value := names[key], int):
            return value
        raise NotWhole

    return named


def _total(key: str) -> Shortcut:
    def total(names: Names) -> int:
        if isinstance(value := names[key], int):
            return value
        if type(value) is Sighted and type(answer := value.known.get((value.view, _TOTAL))) is int:
            return answer
        if type(value) is Rolled and value.is_numbered:
            return sum(map(operator.mul, value.shown, value.shown.values()))
        raise NotWhole

    return total


def _field(key: str, name: str) -> Shortcut:
    def field(names: Names) -> int:
        if name in fields_of(record := names[key]) and isinstance(value := getattr(record, name), int):
            return value
        raise NotWhole

    return field


def _test(part: Shortcut) -> Shortcut:
    def test(names: Names) -> int:
        if type(value := part(names)) is not bool:
            raise NotWhole
        return value

    return test


def _pair(left: Shortcut, combine: Callable[[int, int], int], right: Shortcut) -> Shortcut:
    return lambda names: combine(left(names), right(names))


def _folded(parts: list[Shortcut], operators: list[Callable[[int, int], int]]) -> Shortcut:
    if len(operators) == 1:
        return _pair(parts[0], operators[0], parts[1])
    first, rest = parts[0], list(zip(operators, parts[1:], strict=True))

    def folded(names: Names) -> int:
        total = first(names)
        for combine, part in rest:
            total = combine(total, part(names))
        return total

    return folded


def _joined(tests: list[Shortcut], decisive: bool) -> Shortcut:
    def joined(names: Names) -> int:
        for test in tests:
            if test(names) is decisive:
                return decisive
        return not decisive

    return joined


def _called(function: Callable[..., int], parts: list[Shortcut]) -> Shortcut:
    def called(names: Names) -> int:
        try:
            found = function(*[part(names) for part in parts])
        except (DiceError, ZeroDivisionError):  # the usual way gives the fault its words and its place
            raise NotWhole from None
        if type(found) is bool:  # whether that is a yes or a 1 hangs on the other arguments
            raise NotWhole
        return found

    return called
