"""A rule on two independent rolls, tried on every pair of their outcomes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import repeat
from operator import floordiv, mod, mul
from typing import Any, TypeAlias, TypeVar

from exactdice import limits
from exactdice.dice import costs, outcomes
from exactdice.dice.agreement import identity
from exactdice.dice.outcomes import Outcome, checked
from exactdice.dice.weighing import Weighted, tallied

T = TypeVar("T")
Rule: TypeAlias = Callable[[Any, Any], Any]

_WORTH_A_BAR = 10_000  # pairs
_HANDY = 2**400  # a product of two numbers under this is too short to be charged for
ON_WHOLE: dict[Rule, Callable[[int, int], int]] = {
    outcomes.multiply: mul,
    outcomes.modulo: mod,
    outcomes.divide_down: floordiv,
}


def combined(first: Weighted, second: Weighted, rule: Rule) -> tuple[dict[Outcome, int], bool]:
    """The weights of the results, as `tallied` gives them. A user's rule is called once for each pair."""
    # The last pair goes first, to show what the results are like: fractions are slow, and large numbers take room.
    last = checked(rule(list(first)[-1], list(second)[-1]))
    bits = 400 + (sum(first.values()) * sum(second.values())).bit_length()
    if isinstance(last, int | Fraction):
        bits += outcomes.size(last)
    sizes = len(first), len(second)
    limits.charge(costs.combining(sizes, bits, isinstance(last, Fraction) or rule is outcomes.divide))
    if not _needs_no_checks(first, second, rule):
        return tallied(_of_any(first, second, rule, last, bits))
    if rule is outcomes.divide:
        return _quotients(first, second, bits), True
    if rule is outcomes.multiply and len(first) < len(second):  # the inner loop should be the long one
        first, second = second, first
    return _of_whole_numbers(first, second, ON_WHOLE[rule], bits), True


def _needs_no_checks(first: Weighted, second: Weighted, rule: Rule) -> bool:
    """Whether it is arithmetic on whole numbers of a handy size, with no divisor of 0."""
    if rule not in (outcomes.divide, *ON_WHOLE):  # a user's rule may have no hash
        return False
    return _are_handy(first) and _are_handy(second) and (rule is outcomes.multiply or 0 not in second)


def _are_handy(table: Weighted) -> bool:
    return set(map(type, table)) == {int} and max(-min(table), max(table)) < _HANDY


def _in_turn(rows: Sequence[T], length: int, found: dict[Any, int], bits: int) -> Iterator[T]:
    """Rows of that length, for as long as what is found fits in memory."""
    rounds = len(rows) if len(rows) * length > _WORTH_A_BAR else 0
    for row in limits.track(rows, rounds, costs.COMBINING):
        yield row
        limits.charge(costs.table(len(found), bits, costs.COMBINING))


def _of_whole_numbers(first: Weighted, second: Weighted, rule: Callable[[int, int], int], bits: int) -> dict[int, int]:
    found: dict[int, int] = defaultdict(int)
    for y, y_weight in _in_turn(list(second.items()), len(first), found, bits):
        for result, x_weight in zip(map(rule, first, repeat(y)), first.values(), strict=True):
            found[result] += x_weight * y_weight
    return {result: found[result] for result in sorted(found)}


def _quotients(first: Weighted, second: Weighted, bits: int) -> dict[Outcome, int]:
    """Fractions are slow to make, look up and sort, so whole numbers stand for them until the end.

    Different quotients are at least 1 / (y y') apart. Times the largest y y', they stay apart when rounded down.
    """
    scale, pairs = max(-min(second), max(second)) ** 2, {}

    def scaled(x: int, y: int) -> int:
        key: int = x * scale // y
        pairs[key] = x, y
        return key

    found = _of_whole_numbers(first, second, scaled, bits)
    return {checked(Fraction(*pairs[key])): weight for key, weight in found.items()}


def _of_any(first: Weighted, second: Weighted, rule: Rule, last: Outcome, bits: int) -> list[tuple[Outcome, int]]:
    rows, columns = list(first.items()), list(second.items())
    work = [(row, columns) for row in rows[:-1]] + [(rows[-1], columns[:-1])]
    found: dict[Any, int] = {}
    originals: dict[Any, Outcome] = {}  # of the labels and records, which are counted under their identity
    for (x, x_weight), partners in _in_turn(work, len(columns), found, bits):
        for y, y_weight in partners:
            key = checked(rule(x, y))
            if isinstance(key, (str, tuple)):
                result, key = key, identity(key)
                originals[key] = result
            found[key] = found.get(key, 0) + x_weight * y_weight
    return [*[(originals.get(key, key), weight) for key, weight in found.items()], (last, rows[-1][1] * columns[-1][1])]
