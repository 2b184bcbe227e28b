"""The exact distribution of a roll with no highest or no lowest outcome, such as an exploding die."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from math import ceil, floor, isqrt, lcm
from typing import Any, NoReturn

from exactdice import limits
from exactdice.combinatorics.line import Line
from exactdice.dice import costs
from exactdice.dice.distribution import (
    Distribution,
    as_roll,
    certain,
    denominator,
    finite,
    from_integers,
    integers,
    mapped,
    mixture,
    needs_cap,
    tally,
)
from exactdice.dice.outcomes import Number, Outcome, checked, describe, divisor, number
from exactdice.dice.roll import USUAL_TAIL, Listing, Roll, quantile_share
from exactdice.errors import DiceError, ImpossibleError, LimitError
from exactdice.limits import Budget, budgeted

_ENDS = {-1: "lowest", 1: "highest"}
_GLANCE = 5000  # steps that a mean and variance are worth, if they only serve to look ahead
_MANY = 10  # targets, from which it pays to subtract them as one roll
_CLOSE = 10  # if they lie under so many places apart, on average


class Unbounded(Roll):
    """A roll with no highest or no lowest outcome. Nothing is cut off: the tail is held as a generating function.

    What cannot stay exact, such as the product of two of these, raises UnboundedError.

    >>> evaluate("d6!").at_least(100)
    Fraction(1, 5642219814912)
    """

    __slots__ = ("line", "parts")

    def __init__(self, line: Line, parts: int = 1) -> None:
        self.line, self.parts = line, parts  # the line counts outcomes in `parts` to the unit

    @staticmethod
    @budgeted
    def blend(cases: Sequence[tuple[Number, Roll]]) -> Roll:
        endless = [(share, roll) for share, roll in cases if roll.open_ends]
        if bounded := [(share, roll) for share, roll in cases if not roll.open_ends]:
            rest = Distribution.blend(bounded)
            if not isinstance(first := rest.outcomes()[0], int | Fraction):
                raise needs_cap(f"a result that is either an endless number or {describe(first)}")
            endless.append((sum(share for share, _ in bounded), rest))
        found, parts = lines([roll for _, roll in endless])
        total = sum(share for share, _ in endless)
        limits.charge(costs.blending_endless(len(endless), total.numerator.bit_length()))
        shares = [Fraction(share, total) for share, _ in endless]
        return from_line(Line.mixture(zip(shares, found, strict=True)), parts)

    def __deepcopy__(self, _: object) -> Unbounded:
        return self  # it never changes, and pickling it may take real work

    @property
    def numeric(self) -> bool:
        return True

    @property
    def open_ends(self) -> tuple[str, ...]:
        return tuple(_ENDS[sign] for sign in sorted(self.line.endless))

    @budgeted
    def probability(self, outcome: Outcome) -> Fraction:
        if not isinstance(checked(outcome), int | Fraction):
            return Fraction()
        return self.at_least(outcome) + self.at_most(outcome) - 1

    @budgeted
    def at_least(self, outcome: Number) -> Fraction:
        return self.line.at_least(ceil(number(checked(outcome)) * self.parts))

    @budgeted
    def at_most(self, outcome: Number) -> Fraction:
        return 1 - self.line.at_least(floor(number(checked(outcome)) * self.parts) + 1)

    def chance(self) -> NoReturn:
        raise DiceError("a yes/no test such as d6! >= 8 is needed here, but this is a number")

    def field(self, name: str) -> NoReturn:
        raise DiceError("only a record has fields, and this is a number")

    @budgeted
    def mean(self) -> Fraction:
        return self.line.moment() / self.parts

    @budgeted
    def variance(self) -> Fraction:
        return self.line.second_moment() / self.parts**2 - self.mean() ** 2

    @budgeted
    def quantile(self, share: Number) -> Outcome:
        for end, its_share in (("lowest", 0), ("highest", 1)):
            if quantile_share(share) == its_share and end in self.open_ends:
                raise DiceError(f"this roll has no {end} outcome")

        def enough(value: int) -> bool:
            so_far = 1 - self.line.at_least(value + 1)
            return so_far >= share and so_far > 0

        sign, start, chances = self.line.rays[0]
        far = chances.reach(float(1 - share if sign > 0 else share))  # there is no need to look short of that
        reach = 8 + far // 6
        low = high = sign * start
        if far and sign > 0:
            high += far + reach
        elif far:
            low -= far + reach
        while enough(low):
            low, reach = low - reach, 2 * reach
        while not enough(high):
            high, reach = high + reach, 2 * reach
        value = low + bisect_left(range(high - low), True, key=lambda step: enough(low + step))
        return checked(Fraction(value, self.parts))

    @budgeted
    def listing(self, tail: Number = USUAL_TAIL) -> Listing:
        lowest, highest = _listed_ends(self, tail, with_chances=True)
        found = self.line.chances(int(lowest * self.parts), int(highest * self.parts))
        chances = {checked(Fraction(value, self.parts)): chance for value, chance in found}
        return Listing(1 - self.at_least(lowest), chances, 1 - self.at_most(highest))

    @budgeted
    def between(self, lowest: Number | None = None, highest: Number | None = None) -> Roll:
        """This roll, knowing that it lies in that range, ends included.

        >>> evaluate("d6!").between(5, 7)
        Distribution({5: 6, 7: 1})
        """
        line = self.line
        if lowest is not None:
            line = line.split(ceil(lowest * self.parts))[1]
        if highest is not None:
            line = line.split(floor(highest * self.parts) + 1)[0]
        if not line.mass:
            raise ImpossibleError("no roll meets this condition")
        return from_line(line, self.parts)

    def equals(self, other: Any) -> Distribution:
        return self._test(other, Unbounded.probability)

    @budgeted
    def _test(self, other: Any, chance: Callable[[Unbounded, Outcome], Fraction]) -> Distribution:
        if isinstance(other, Unbounded) or _has_many_close_outcomes(certain(other)):
            yes = chance(self - other, 0)
        else:
            yes = sum((share * chance(self, x) for x, share in certain(other).probabilities().items()), Fraction())
        return tally([(True, yes.numerator), (False, yes.denominator - yes.numerator)])

    def __ge__(self, other: Any) -> Distribution:
        return self._test(other, Unbounded.at_least)

    def __le__(self, other: Any) -> Distribution:
        return self._test(other, Unbounded.at_most)

    def __lt__(self, other: Any) -> Distribution:
        return ~self.__ge__(other)

    def __gt__(self, other: Any) -> Distribution:
        return ~self.__le__(other)

    def __invert__(self) -> NoReturn:
        self.chance()

    @budgeted
    def __add__(self, other: Any) -> Unbounded:
        roll = as_roll(other)
        if isinstance(roll, Distribution) and len(roll.weight_of) == 1 and type(amount := roll.outcomes()[0]) is int:
            shifted = self.line.shifted(amount * self.parts)  # it shares the series, which Line.mixture looks for
            return Unbounded(shifted, self.parts)
        (mine, theirs), parts = lines([self, roll])
        return Unbounded(mine + theirs, parts)

    __radd__ = __add__

    def __neg__(self) -> Unbounded:
        return Unbounded(-self.line, self.parts)

    def __sub__(self, other: Any) -> Unbounded:
        return self + -as_roll(other)

    def __rsub__(self, other: Any) -> Unbounded:
        return (-self).__add__(other)

    def _times(self, factor: Number) -> Roll:
        if not factor:
            return certain(0)
        if factor < 0:
            return -self._times(-factor)
        scale = Fraction(factor) / self.parts
        return Unbounded(self.line.stretched(scale.numerator), scale.denominator)

    @budgeted
    def __mul__(self, other: Any) -> Roll:
        if isinstance(other, Unbounded):
            raise needs_cap("a product of two exploding rolls")
        factors = certain(other)
        limits.foresee(costs.blending_endless(len(factors.weight_of), factors.total_weight.bit_length()))
        return mixture((weight, self._times(number(x))) for x, weight in factors.weight_of.items())

    __rmul__ = __mul__

    @budgeted
    def __truediv__(self, other: Any) -> Roll:
        if isinstance(other, Unbounded):
            raise needs_cap("dividing by an exploding roll")
        return self * mapped(certain(other), lambda x: Fraction(1, divisor(x)))

    def __rtruediv__(self, other: Any) -> NoReturn:
        raise needs_cap("dividing by an exploding roll")

    __rfloordiv__ = __rmod__ = __rtruediv__

    def __floordiv__(self, other: Any) -> Roll:
        return self.__truediv__(other).__floor__()

    def __pow__(self, other: Any) -> NoReturn:
        raise needs_cap("a power with an exploding roll")

    __rpow__ = __pow__

    @budgeted
    def __mod__(self, other: Any) -> Roll:
        if isinstance(other, Unbounded):
            raise needs_cap("dividing by an exploding roll")
        return mixture((weight, _remainder(self, divisor(x))) for x, weight in certain(other).weights().items())

    @budgeted
    def __floor__(self) -> Unbounded:
        if self.parts == 1:
            return self
        return Unbounded(self.line.floor_divided(self.parts))

    def __ceil__(self) -> Unbounded:
        return -(-self).__floor__()

    @budgeted
    def __trunc__(self) -> Roll:
        return mixture((p, part.__ceil__() if side < 0 else part.__floor__()) for side, p, part in sides(self, 0))

    @budgeted
    def __abs__(self) -> Roll:
        return mixture((p, -part if side < 0 else part) for side, p, part in sides(self, 0))

    @budgeted
    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Unbounded):
            return NotImplemented
        (mine, theirs), _ = lines([self, other])
        return self is other or mine.same_as(theirs)

    def __hash__(self) -> int:
        return hash((frozenset(self.line.endless), self.at_least(2)))

    def __repr__(self) -> str:
        return f"<Unbounded roll with no {' and no '.join(self.open_ends)} outcome>"


@budgeted
def listed_outcomes(roll: Unbounded) -> list[Outcome]:
    """Those of its usual listing. To reduce their chances too can be most of the work."""
    lowest, highest = _listed_ends(roll, USUAL_TAIL, with_chances=False)
    values = roll.line.values(int(lowest * roll.parts), int(highest * roll.parts))
    return values if roll.parts == 1 else [checked(Fraction(value, roll.parts)) for value in values]


def _listed_ends(roll: Unbounded, tail: Number, with_chances: bool) -> tuple[Number, Number]:
    """The work is foreseen first, since terms that are kept hide their cost.

    A listing reaches about as far as the mean, at least. By Cantelli's inequality, at least k^2 / (1 + k^2) of the
    rolls lie beyond k standard deviations short of it.
    """
    reaches = []
    with suppress(LimitError), Budget().aside(_GLANCE):
        mean = roll.line.moment()
        short = isqrt(ceil((roll.line.second_moment() - mean**2) * tail / (1 - tail or 1))) + 1
        reaches = [(chances, floor(sign * mean) - short - start) for sign, start, chances in roll.line.rays]
    for chances, count in reaches:
        chances.foresee(count, listing=with_chances)
    lowest = roll.quantile(tail if "lowest" in roll.open_ends else 0)
    highest = roll.quantile(1 - tail if "highest" in roll.open_ends else 1)
    return lowest, highest


def common_parts(rolls: Sequence[Roll]) -> int:
    """The fewest to the unit in which all their outcomes can be counted."""
    return lcm(*[roll.parts if isinstance(roll, Unbounded) else denominator(finite(roll)) for roll in rolls])


def lines(rolls: Sequence[Roll]) -> tuple[list[Line], int]:
    """The rolls on one line of integers, and how many of those make a unit."""
    parts = common_parts(rolls)

    def line_of(roll: Roll) -> Line:
        if isinstance(roll, Unbounded):
            return roll.line.stretched(parts // roll.parts)
        return Line.of(integers(finite(roll), parts))

    return list(map(line_of, rolls)), parts


def from_line(line: Line, parts: int) -> Roll:
    """The roll whose chances are in proportion to those on `line`."""
    if not line.endless:
        return from_integers(line.weights(), parts)
    if line.mass != 1:
        line = Line.mixture([(1 / line.mass, line)])
    return Unbounded(line, parts)


def _has_many_close_outcomes(roll: Distribution) -> bool:
    """Then one product of series is quicker than a sum of terms for each outcome."""
    if len(roll.weight_of) < _MANY or not roll.numeric:
        return False
    outcomes = roll.outcomes()
    return bool((outcomes[-1] - outcomes[0]) * denominator(roll) < _CLOSE * len(outcomes))


def _remainder(roll: Roll, size: Number) -> Roll:
    """It has the sign of `size`."""
    if size < 0:
        return -_remainder(-roll, -size)
    (line, _), parts = lines([roll, certain(size)])
    return from_line(line.remainders(int(size * parts)), parts)


def sides(roll: Unbounded, value: Number) -> list[tuple[int, Fraction, Roll]]:
    """The possible parts of a roll under (-1), on (0) and over (1) a value, each with its chance."""
    under, rest = roll.line.split(ceil(value * roll.parts))
    on, over = rest.split(floor(value * roll.parts) + 1)
    parts = zip((-1, 0, 1), (under, on, over), strict=True)
    return [(side, line.mass, from_line(line, roll.parts)) for side, line in parts if line.mass]


def unrolled(roll: Roll, depth: int) -> list[tuple[Fraction, Any]]:
    """A roll as cases: what lies beyond `depth` at each open end, then every outcome in between."""
    if not isinstance(roll, Unbounded):
        return [(chance, outcome) for outcome, chance in roll.listing().chances.items()]
    match roll.open_ends:
        case ("highest",):
            beyond, edge = 1, max(roll.quantile(0), 0) + depth
        case ("lowest",):
            beyond, edge = -1, min(roll.quantile(1), 0) - depth
        case _:
            beyond, edge = 1, depth
    cases: list[tuple[Fraction, Any]] = []
    for side, chance, part in reversed(sides(roll, edge)):
        if side == beyond:
            cases.append((chance, part))
        else:
            cases += [(chance * share, value) for share, value in unrolled(part, depth)]
    return sorted(cases, key=lambda case: not isinstance(case[1], Roll))  # so that too little depth shows at once


def clamped(roll: Roll, lowest: Number | None = None, highest: Number | None = None) -> Roll:
    """The roll with anything beyond an end counted as that end."""
    if lowest is not None:
        roll = _stopped(roll, lowest, beyond=-1)
    if highest is not None:
        roll = _stopped(roll, highest, beyond=1)
    return roll


def _stopped(roll: Roll, end: Number, beyond: int) -> Roll:
    if isinstance(roll, Unbounded):
        return mixture((chance, certain(end) if side == beyond else part) for side, chance, part in sides(roll, end))
    nearer = min if beyond > 0 else max
    return mapped(roll, lambda x: nearer(number(x), end))
