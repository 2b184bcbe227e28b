"""What is sure about a roll that a rehearsal has skipped: enough to cost the arithmetic that is done with it.

Every size here is a lower bound, and no cost falls as its sizes grow. So the real work is charged at least as much.
"""

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from math import floor, gcd, isqrt, lcm
from typing import TYPE_CHECKING, Any, NoReturn

from exactdice import limits
from exactdice.combinatorics import methods
from exactdice.combinatorics.costs import weight_bits
from exactdice.dice import costs, outcomes
from exactdice.dice.combining import ON_WHOLE
from exactdice.dice.conditions import Score
from exactdice.dice.distribution import Distribution
from exactdice.dice.outcomes import Number, checked
from exactdice.dice.queries import Window
from exactdice.dice.roll import Roll

if TYPE_CHECKING:
    _Roll = Any  # it has no odds to give, so it cannot keep the promises of a Roll
else:
    _Roll = Roll

_MOST_LISTED = 2000  # outcomes of an outline, unless they are a range
_MOST_TRIED = 50_000  # pairs, to see how many different results they have
_LARGEST_TRIED = 2**64

# Rules that are quick on whole numbers. Quotients that differ as floats do differ, which is all that is asked of them.
_QUICK: dict[Any, Callable[[int, int], float]] = {**ON_WHOLE, outcomes.divide: operator.truediv}


def _skip(*_: Any) -> NoReturn:
    raise Skipped


class Outline(_Roll):  # type: ignore[misc]
    """A finite roll of numbers. It has `some` of its outcomes, ascending, and at least `count` in all.

    Its total weight has at least so many `bits`. Any use of it but those below is skipped in turn.
    """

    __slots__ = ("bits", "count", "some")

    def __init__(self, some: Sequence[Number], count: int = 0, bits: int = 0) -> None:
        self.count, self.bits = max(count, len(some)), bits
        self.some = some if isinstance(some, range) else some[-_MOST_LISTED:]

    __pow__ = __rpow__ = _skip

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):  # Python's own tools look for these
            raise AttributeError(name)
        raise Skipped

    def __add__(self, other: Any) -> "Outline":
        a, b = outline(self), outline(other)
        with suppress(Skipped):
            if min(a.count, b.count) == 1:
                limits.charge(costs.shifting(max(a.count, b.count) - 1))
            elif a.count and b.count:
                length = max(_places(a.some), _places(b.some), a.count + b.count - 1)
                limits.cheapest(methods.least_to_add((a.count, b.count), length, a.bits + b.bits))
        return _sum(a, b)

    __radd__ = __add__

    def __neg__(self) -> "Outline":
        if isinstance(self.some, range):
            return Outline(range(1 - self.some.stop, 1 - self.some.start), self.count, self.bits)
        return Outline([-x for x in reversed(self.some)], self.count, self.bits)

    def __floor__(self) -> "Outline":
        if isinstance(self.some, range):
            return Outline(self.some)
        return Outline(sorted(set(map(floor, self.some))))

    @staticmethod
    def blend(cases: Sequence[tuple[Number, Roll]]) -> "Outline":
        held, parts = 0, [outline(roll) for _, roll in cases]
        for part in parts:
            held += part.count
            limits.charge(costs.table(held, part.bits, costs.CASES))
        if not all(part.some for part in parts):
            return UNKNOWN
        # The common denominator has each total weight in it, but for what its share may cancel.
        bits = max(part.bits - share.numerator.bit_length() for (share, _), part in zip(cases, parts, strict=True))
        with suppress(Skipped):
            limits.charge(costs.blending(held, max(bits, 0)))
        return _widest(parts)


UNKNOWN = Outline(())  # it may be any roll or pool at all
A_NUMBER = Outline((), count=1)
YES_OR_NO = Outline(())  # of a test that can go either way


def outline(roll: Any) -> Outline:
    if isinstance(roll, Outline):
        return roll
    if not isinstance(roll, Distribution) or not roll.numeric:
        return UNKNOWN
    some = roll.outcomes()
    if some[-1] - some[0] + 1 == len(some) and set(map(type, some)) == {int}:
        return Outline(range(some[0], some[-1] + 1), bits=roll.total_weight.bit_length() - 1)
    return Outline(some, bits=roll.total_weight.bit_length() - 1)


def _places(some: Sequence[Number]) -> int:
    """How many evenly spaced numbers it takes to include these. A few of them show enough."""
    few = [*some[:10], *some[-10:]]
    gaps = [Fraction(x - few[0]) for x in few]
    step = Fraction(gcd(*[gap.numerator for gap in gaps]), lcm(*[gap.denominator for gap in gaps]))
    return int(gaps[-1] / (step or 1)) + 1


def _sum(first: Roll, second: Roll) -> Outline:
    """Raising one roll from its lowest outcome to its highest, and then the other, gives a new sum each time.

    The total weights multiply, and by Gauss's lemma the product is in lowest terms.
    """
    a, b = outline(first), outline(second)
    if not a.some or not b.some:
        return UNKNOWN
    some: Sequence[Number]
    if isinstance(a.some, range) and isinstance(b.some, range):
        some = range(a.some[0] + b.some[0], a.some[-1] + b.some[-1] + 1)
    else:
        some = [x + b.some[0] for x in a.some[-100:]] + [a.some[-1] + y for y in b.some[1:100]]
    return Outline(some, a.count + b.count - 1, a.bits + b.bits)


def _repeat(roll: Roll, count: int) -> Outline:
    """As for a sum, with the dice raised one after another."""
    die = outline(roll)
    if not die.some:
        return UNKNOWN
    some: Sequence[Number]
    if isinstance(die.some, range):
        some = range(count * die.some[0], count * die.some[-1] + 1)
    else:
        some = [(count - 1) * die.some[-1] + x for x in die.some[-100:]]
    bits = count * die.bits
    if isinstance(roll, Distribution):
        bits = weight_bits(roll.total_weight, count) - 1
    return Outline(some, count * (die.count - 1) + 1, bits)


def _repeat_at_random(roll: Roll, counts: Distribution) -> Outline:
    """It has every outcome of the most dice."""
    return _widest([_repeat(roll, counts.outcomes()[-1])])


def _keep(groups: Sequence[tuple[int, Roll]], window: Window, score: Score | None = None) -> Outline:
    """Like dice that are kept can show anything, if those over them show the top face and the rest the bottom one.

    The highest dice have their lowest sum only if every die shows the bottom face, so that chance is a power.
    """
    if score or len(groups) > 1:
        return UNKNOWN
    (count, die), bits = groups[0], 0
    kept = _repeat(die, window.keep)
    if kept.some and isinstance(die, Distribution) and (not window.skip or sum(window) == count):
        face = die.outcomes()[-1 if window.skip else 0]
        bits = weight_bits(Fraction(die.weight_of[face], die.total_weight).denominator, count) - 1
    return Outline(kept.some, kept.count, bits)


def _blend(cases: Sequence[tuple[Number, Roll]]) -> Outline:
    parts = [outline(roll) for _, roll in cases]
    if not all(part.some for part in parts):
        return UNKNOWN
    return _widest(parts)


def _widest(parts: Sequence[Outline]) -> Outline:
    """One of several rolls has every outcome of each."""
    widest = max(parts, key=lambda part: part.count)
    return Outline(widest.some, widest.count)


def _pairs(first: Roll, second: Roll, rule: Callable[[Any, Any], Any]) -> Outline:
    """The results of some of the pairs: a ninth at most, so that this is quick beside the work that is skipped."""
    a, b = outline(first), outline(second)
    rows, columns = _whole(a), _whole(b)
    if rule not in _QUICK or not rows or not columns:
        return UNKNOWN
    tried = min(_MOST_TRIED, a.count * b.count // 9 + 1)
    height = min(len(rows), max(tried // len(columns), isqrt(tried)))
    quick = _QUICK[rule]
    found = {quick(x, y): (x, y) for x, y in product(rows[-height:], columns[-(tried // height) :])}
    corners = product((rows[0], rows[-1]), (columns[0], columns[-1]))
    some = {checked(rule(x, y)) for x, y in (*corners, *islice(found.values(), min(_MOST_LISTED // 2, tried // 10)))}
    count = len(found)
    if rule in (outcomes.multiply, outcomes.divide):  # with one side fixed, and not at 0, every result is different
        count = max(count, a.count, b.count)
    return Outline(sorted(some, key=outcomes.number_order), count)


def _whole(roll: Outline) -> Sequence[int]:
    """Some outcomes that are whole numbers of a handy size, other than 0."""
    if isinstance(roll.some, range) and 0 < roll.some.start < _LARGEST_TRIED:
        return roll.some
    return [x for x in roll.some[-_MOST_LISTED:] if type(x) is int and 0 < abs(x) < _LARGEST_TRIED]


class Skipped(limits.Skipped):
    outlines = {  # noqa: RUF012
        "_add": _sum,
        "repeated": _repeat,
        "repeated_at_random": _repeat_at_random,
        "kept_total": _keep,
        "combine": _pairs,
        "blend": _blend,
    }


def _paired(rule: Callable[[Any, Any], Any], swap: bool) -> Callable[[Outline, Any], Outline]:
    def method(self: Outline, other: Any) -> Outline:
        a, b = self, outline(other)
        if swap:
            a, b = b, a
        if a.count * b.count > 1:
            with suppress(Skipped):
                limits.charge(costs.combining((a.count, b.count), a.bits + b.bits, rule is outcomes.divide))
        return _pairs(a, b, rule)

    return method


def _tested(test: Callable[[Any, Any], bool]) -> Callable[[Outline, Any], Outline]:
    def method(self: Outline, other: Any) -> Outline:
        mine, theirs = self.some, outline(other).some
        if mine and theirs and test(mine[0], theirs[-1]) != test(mine[-1], theirs[0]):
            return YES_OR_NO
        return UNKNOWN

    return method


for _name in ("lt", "le", "gt", "ge"):
    setattr(Outline, f"__{_name}__", _tested(getattr(operator, _name)))
for _rule, _operator in _QUICK.items():
    setattr(Outline, f"__{_operator.__name__}__", _paired(_rule, swap=False))
    setattr(Outline, f"__r{_operator.__name__}__", _paired(_rule, swap=True))
for _name, _member in vars(Roll).items():
    if getattr(_member, "__isabstractmethod__", False) and _name not in vars(Outline):
        setattr(Outline, _name, property(_skip) if isinstance(_member, property) else _skip)
