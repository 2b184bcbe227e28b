"""What a roll can give: whole numbers, fractions, yes or no, labels and records, and the arithmetic on them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import floor
from typing import Any, TypeAlias

from exactdice import limits
from exactdice.dice import costs
from exactdice.dice.agreement import agreed
from exactdice.dice.records import Symbols, fields_of, padded, record, remade, symbols
from exactdice.dice.scales import Label, no_die, no_order
from exactdice.errors import DiceError, no_such
from exactdice.figures import plain

Number: TypeAlias = int | Fraction
Outcome: TypeAlias = Any  # a Number, bool, str, Label, tuple or record; which one is known only as it runs

_AS_THEY_ARE = frozenset([int, bool, str, Label])
_NUMBERS = frozenset([int, Fraction])
_SHORT = 1000  # bits in a number that is not charged for


def checked(value: object) -> Outcome:
    """`value` as an outcome: a whole fraction becomes an integer, a list a tuple, and a dict a record."""
    if isinstance(value, (int, str)):
        return value
    if isinstance(value, tuple) and _AS_THEY_ARE.issuperset(map(type, value)):
        return value
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else value
    if isinstance(value, Mapping):
        return record(tuple(value), map(checked, value.values()))
    if isinstance(value, tuple):
        return remade(value, map(checked, value))
    if isinstance(value, list):
        return tuple(map(checked, value))
    if isinstance(value, float):
        raise DiceError(f"{value} is a float, which is not exact; use Fraction(1, 2) for a half, or // to round down")
    raise DiceError(f"an outcome must be an integer, a fraction, a label or a record, not {type(value).__name__}")


def order(outcome: Outcome) -> tuple[Any, ...]:
    """A sort key across kinds: labels by rank, then other words, numbers and records."""
    if isinstance(outcome, Label):
        return 0, outcome.rank, str(outcome)
    if isinstance(outcome, str):
        return 1, outcome
    if isinstance(outcome, tuple):
        return 3, *[(2, x) if isinstance(x, int) else order(x) for x in outcome]
    return 2, outcome


def number_order(value: Number) -> tuple[int, Number]:
    """A sort key that seldom has to compare two fractions, which is slow."""
    return (value.numerator << 60) // value.denominator, value


def describe(outcome: Outcome) -> str:
    """What an outcome is, for a message that says why it will not do."""
    if fields := fields_of(outcome):
        return f"a record: pick one of its fields ({', '.join('.' + name for name in fields)})"
    if isinstance(outcome, str):
        return f'the label "{outcome}"'
    return plain(outcome)


def number(outcome: Outcome) -> Number:
    """Yes counts as 1 and no as 0, so that tests can be added up."""
    if isinstance(outcome, int):
        return +outcome
    if isinstance(outcome, Fraction):
        return outcome
    raise _not_a_number(outcome)


def _not_a_number(outcome: Outcome) -> DiceError:
    return DiceError(f"a number is needed here, but this is {describe(outcome)}")


def whole_number(outcome: Outcome, what: str, least: int | None = None) -> int:
    value = checked(outcome)
    if type(value) is not int or (least is not None and value < least):
        bound = "" if least is None else f", {least} or more"
        raise DiceError(f"{what} must be a whole number{bound}, not {describe(value)}")
    return value


def truth(outcome: Outcome) -> bool:
    if isinstance(outcome, bool):
        return outcome
    raise DiceError(f"a yes/no test such as 2d6 >= 8 is needed here, but this can be {describe(outcome)}")


def field(outcome: Outcome, name: str) -> Outcome:
    fields = fields_of(outcome)
    if not fields:
        raise DiceError(f"only a record has fields, and this is {describe(outcome)}")
    if name not in fields:
        raise DiceError(no_such("field", name, fields))
    return getattr(outcome, name)


def size(value: Number) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _fits(bits: int) -> None:
    if bits > _SHORT:
        limits.charge(costs.arithmetic(bits))


def alike(outcomes: Sequence[Outcome]) -> Sequence[Outcome]:
    """Records that are to be added, all with the same fields."""
    found = padded(outcomes)
    if not all(map(fields_of, found)):
        raise _not_a_number(next(filter(fields_of, found)))
    for outcome in found:
        for name, value in zip(fields_of(outcome), outcome, strict=True):
            if not isinstance(value, int | Fraction):
                raise DiceError(f"these records cannot be added, since their {name} is no number; pick a field first")
    return found


def add(a: Outcome, b: Outcome) -> Outcome:
    if type(a) in _NUMBERS and type(b) in _NUMBERS:
        return checked(a + b)
    if fields_of(a) or fields_of(b):
        a, b = alike([a, b])
        return symbols(fields_of(a), [checked(number(x) + number(y)) for x, y in zip(a, b, strict=True)])
    return checked(number(a) + number(b))


def negative(a: Outcome) -> Outcome:
    if fields_of(a):
        return symbols(fields_of(a), [-number(x) for x in a])
    return -number(a)


def subtract(a: Outcome, b: Outcome) -> Outcome:
    return add(a, negative(b))


def multiply(a: Outcome, b: Outcome) -> Outcome:
    if type(a) is type(b) is int and a.bit_length() + b.bit_length() <= _SHORT:
        return a * b
    if isinstance(b, tuple):
        a, b = b, a
    if fields_of(a):
        return symbols(fields_of(a), [multiply(number(x), number(b)) for x in a])
    x, y = number(a), number(b)
    _fits(size(x) + size(y))
    return checked(x * y)


def divisor(outcome: Outcome) -> Number:
    if value := number(outcome):
        return value
    raise DiceError(
        "this can divide by zero; rule that out with if, as in: let r = d4 - 1 in if r == 0 then 0 else 6 / r"
    )


def divide(a: Outcome, b: Outcome) -> Outcome:
    under, over = divisor(b), number(a)
    _fits(size(over) + size(under))
    return checked(Fraction(over, under))


def divide_down(a: Outcome, b: Outcome) -> Outcome:
    return floor(divide(a, b))


def modulo(a: Outcome, b: Outcome) -> Outcome:
    return checked(number(a) % divisor(b))


def power(a: Outcome, b: Outcome) -> Outcome:
    exponent = whole_number(number(b), "an exponent")
    _fits((size(number(a)) - 1) * abs(exponent))
    if exponent < 0:
        return checked(Fraction(divisor(a)) ** exponent)
    return checked(number(a) ** exponent)


def equal(a: Outcome, b: Outcome) -> bool:
    """A word that is not on a label's scale is a slip, not a mismatch, so it is refused."""
    if isinstance(a, Symbols) or isinstance(b, Symbols):
        a, b = padded([a, b])
    for one, other in ((a, b), (b, a)):
        if type(one) is Label and not isinstance(other, Label):
            return one == one.named(other)
        if isinstance(one, tuple) and not isinstance(other, tuple):
            raise _not_a_number(one)
    if isinstance(a, tuple):
        a, b = agreed([a, b])
    return bool(a == b)


def less(a: Outcome, b: Outcome) -> bool:
    if type(a) is int and type(b) is int:
        return a < b
    if isinstance(a, Label):
        return bool(a < b)
    if isinstance(b, Label):
        return bool(b > a)
    if isinstance(a, str) and isinstance(b, str):
        raise no_order(a, b)
    for word, other in ((a, b), (b, a)):
        if isinstance(word, str) and other == 0:
            raise no_die(word)
    return number(a) < number(b)


def among(face: Outcome, ranges: Iterable[tuple[Outcome, Outcome]]) -> bool:
    """Whether it is in any of these ranges, ends included. One with like ends is a face, which needs no order."""
    for first, last in ranges:
        if first == last:
            if equal(face, first):
                return True
        elif not less(face, first) and not less(last, face):
            return True
    return False


TESTS: dict[str, Callable[[Outcome, Outcome], bool]] = {
    "in": among,
    "==": equal,
    "!=": lambda a, b: not equal(a, b),
    "<": less,
    "<=": lambda a, b: not less(b, a),
    ">": lambda a, b: less(b, a),
    ">=": lambda a, b: not less(a, b),
}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}  # for when the sides are swapped
