"""The exact distribution of a roll with finitely many outcomes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate
from math import ceil, floor, gcd, lcm, trunc
from operator import attrgetter
from types import MappingProxyType
from typing import Any

from exactdice import limits
from exactdice.combinatorics import methods
from exactdice.combinatorics.long_fractions import over_one_denominator, quotient
from exactdice.dice import combining, costs, outcomes, symbols, weighing
from exactdice.dice.agreement import agreed
from exactdice.dice.outcomes import TESTS, Number, Outcome, checked, number, truth, whole_number
from exactdice.dice.records import Symbols, by_name, fields_of, padded, remade, with_fields_of
from exactdice.dice.roll import USUAL_TAIL, Listing, Roll, quantile_share
from exactdice.errors import DiceError, ImpossibleError, UnboundedError
from exactdice.figures import plain
from exactdice.limits import budgeted

_OPERAND = (int, Fraction, str, tuple, dict, float)  # a float is let in to be refused with a reason


def _operator(method: Callable[[Any, Any], Any], swap: bool = False) -> Callable[..., "Distribution"]:
    @budgeted
    def apply(self: "Distribution", other: Any) -> Any:
        if not isinstance(other, (Distribution, *_OPERAND)):
            return NotImplemented
        if swap:
            return method(certain(other), self)
        return method(self, certain(other))

    return apply


class Distribution(Roll):
    """A roll with finitely many outcomes, from a mapping of outcome to weight or from a die's list of faces.

    >>> Distribution([0, 0, 1, 3]) == Distribution({0: 2, 1: 1, 3: 1})
    True
    """

    __slots__ = ("_by_field", "_by_name", "_hash", "_numeric", "_total", "_weights")
    _weights: dict[Outcome, int]
    _total: int
    _numeric: bool
    _hash: int | None
    _by_name: dict[Any, int] | None
    _by_field: dict[str, "Distribution"]

    def __new__(cls, weights: Mapping[Any, Number] | Iterable[Any]) -> "Distribution":
        pairs = list(weights.items()) if isinstance(weights, Mapping) else [(face, 1) for face in weights]
        for outcome, weight in pairs:
            if not isinstance(weight, int | Fraction) or weight < 0:
                raise DiceError(
                    f"the weight of {plain(outcome)} must be an integer or a fraction, 0 or more, not {plain(weight)}"
                )
        whole, _ = over_one_denominator([weight for _, weight in pairs])
        return tally(zip([checked(outcome) for outcome, _ in pairs], whole, strict=True))

    @classmethod
    def in_order(cls, weights: dict[Outcome, int], numeric: bool = True, total: int = 0) -> "Distribution":
        """Take over weights that are known to be positive and ascending, and perhaps their `total`, with no check.

        >>> Distribution.in_order({1: 2, 2: 2})
        Distribution({1: 1, 2: 1})
        """
        if (common := gcd(next(reversed(weights.values())), *weights.values())) != 1:  # the two ends seldom share much
            weights = {outcome: weight // common for outcome, weight in weights.items()}
        self = super().__new__(cls)
        self._weights, self._numeric = weights, numeric
        self._total = total // common if total else sum(weights.values())
        self._hash = self._by_name = None
        self._by_field = {}
        return self

    @staticmethod
    @limits.skippable
    @budgeted
    def blend(cases: Sequence[tuple[Number, Roll]]) -> "Distribution":
        rolls = [finite(roll) for _, roll in cases]
        ratios = zip((share.as_integer_ratio() for share, _ in cases), rolls, strict=True)
        shares = [quotient(above, below * roll.total_weight) for (above, below), roll in ratios]
        factors, scale = over_one_denominator(shares)
        most = sum(len(roll.weight_of) for roll in rolls)
        limits.charge(costs.blending(most, scale.bit_length()))
        scaled = zip(factors, rolls, strict=True)
        if all(roll.numeric for roll in rolls):  # which need no check that they agree
            weights: dict[Outcome, int] = defaultdict(int)
            may_not_fit = not limits.fits(costs.table(most, scale.bit_length(), costs.CASES))
            for factor, roll in scaled:
                for x, weight in roll.weight_of.items():
                    weights[x] += weight * factor
                if may_not_fit:
                    limits.charge(costs.table(len(weights), scale.bit_length(), costs.CASES))
            return tally(weights.items())
        return tally((x, weight * factor) for factor, roll in scaled for x, weight in roll.weight_of.items())

    def __reduce__(self) -> tuple[Any, ...]:
        return Distribution, (self._weights,)

    @property
    def numeric(self) -> bool:
        return self._numeric

    @property
    def open_ends(self) -> tuple[str, ...]:
        return ()

    @property
    def weight_of(self) -> Mapping[Outcome, int]:
        """A view of the weights, where `weights()` makes a copy.

        >>> evaluate("2d6").weight_of[7]
        6
        """
        return MappingProxyType(self._weights)

    @property
    def total_weight(self) -> int:
        """What the weights add up to.

        >>> evaluate("2d6").total_weight
        36
        """
        return self._total

    def weights(self) -> dict[Outcome, int]:
        """Each outcome's weight, ascending and in lowest terms.

        >>> evaluate("2d2").weights()
        {2: 1, 3: 2, 4: 1}
        """
        return dict(self._weights)

    def outcomes(self) -> tuple[Outcome, ...]:
        """All that can happen, ascending.

        >>> (2 * d(3)).outcomes()
        (2, 4, 6)
        """
        return tuple(self._weights)

    def probabilities(self) -> dict[Outcome, Fraction]:
        """Each outcome's chance, ascending.

        >>> (d(4) > 1).probabilities()
        {False: Fraction(1, 4), True: Fraction(3, 4)}
        """
        return {outcome: quotient(weight, self._total) for outcome, weight in self._weights.items()}

    def listing(self, tail: Number = USUAL_TAIL) -> Listing:
        return Listing(Fraction(), self.probabilities(), Fraction())

    def probability(self, outcome: Outcome) -> Fraction:
        outcome = checked(outcome)
        if isinstance(last := next(reversed(self._weights)), Symbols):
            outcome = with_fields_of(last, outcome)
        if isinstance(outcome, tuple):
            return Fraction(self._weight_by_name(outcome), self._total)
        if type(outcome) is str and outcome not in self._weights:  # a label, in any letter case
            words = (x for x in self._weights if isinstance(x, str) and x.casefold() == outcome.casefold())
            outcome = next(words, None)
        return Fraction(self._weights.get(outcome, 0), self._total)

    def _weight_by_name(self, record: tuple[Any, ...]) -> int:
        if self._by_name is None:
            self._by_name = {by_name(outcome): weight for outcome, weight in self._weights.items()}
        model = next(iter(self._weights))
        if not fields_of(record) and len(fields_of(model)) == len(record):  # a plain tuple gives the fields in order
            record = remade(model, record)
        return self._by_name.get(by_name(record), 0)

    @budgeted
    def at_least(self, outcome: Outcome) -> Fraction:
        return _test(self, ">=", certain(outcome)).chance()

    @budgeted
    def at_most(self, outcome: Outcome) -> Fraction:
        return _test(self, "<=", certain(outcome)).chance()

    def chance(self) -> Fraction:
        return Fraction(sum(weight for outcome, weight in self._weights.items() if truth(outcome)), self._total)

    @budgeted
    def mean(self) -> Fraction:
        return weighing.weighted_sum(self._weights, 1) / self._total

    @budgeted
    def variance(self) -> Fraction:
        return weighing.weighted_sum(self._weights, 2) / self._total - self.mean() ** 2

    def quantile(self, share: Number) -> Outcome:
        needed = ceil(quantile_share(share) * self._total)
        if needed == self._total:  # the highest is often asked for, and takes no adding up
            return next(reversed(self._weights))
        so_far = zip(self._weights, accumulate(self._weights.values()), strict=True)
        return next(outcome for outcome, seen in so_far if seen >= needed)

    @budgeted
    def given(self, test: Callable[[Any], object]) -> "Distribution":
        """This roll, knowing that its outcome passes `test`.

        >>> d(6).given(lambda face: face > 4)
        Distribution({5: 1, 6: 1})
        """
        if not callable(test):
            raise DiceError("given takes a function of the outcome, such as lambda total: total > 3")
        passing = [(outcome, weight) for outcome, weight in self._weights.items() if test(outcome)]
        if not passing:
            raise ImpossibleError("no roll meets this condition")
        return tally(passing)

    @budgeted
    def map(self, rule: Callable[[Any], Any]) -> Any:
        """What `rule` makes of the outcome. It may return a roll, to roll again: only then can the result be endless.

        >>> d(20).map(lambda face: evaluate("d6!") if face > 10 else 0).mean()
        Fraction(21, 10)
        """
        limits.charge(costs.mapping(len(self._weights)))
        results = [rule(outcome) for outcome in self._weights]
        if any(issubclass(kind, Roll) for kind in set(map(type, results))):
            return mixture(zip(self._weights.values(), map(as_roll, results), strict=True))
        return tally(zip(map(checked, results), self._weights.values(), strict=True))

    @limits.skippable
    @budgeted
    def combine(self, other: "Distribution", rule: Callable[[Any, Any], Any]) -> "Distribution":
        """What `rule` makes of this roll and an independent `other`, pair by pair.

        >>> d(2).combine(d(2), max)
        Distribution({1: 1, 2: 3})
        """
        return Distribution.in_order(*combining.combined(self._weights, finite(other).weight_of, rule))

    def field(self, name: str) -> "Distribution":
        if name not in self._by_field:
            records = padded(list(self._weights))
            for record in {type(outcome): outcome for outcome in records}.values():
                outcomes.field(record, name)  # refuses any kind of outcome that lacks it
            self._by_field[name] = tally(zip(map(attrgetter(name), records), self._weights.values(), strict=True))
        return self._by_field[name]

    @budgeted
    def equals(self, other: Any) -> "Distribution":
        if isinstance(other, Roll) and other.open_ends:
            return finite(other.equals(self))
        return _test(self, "==", certain(other))

    __add__ = __radd__ = _operator(lambda a, b: _add(a, b))
    __sub__ = _operator(lambda a, b: a + -b)
    __rsub__ = _operator(lambda a, b: a + -b, swap=True)
    __mul__ = __rmul__ = _operator(lambda a, b: a.combine(b, outcomes.multiply))
    __truediv__ = _operator(lambda a, b: a.combine(b, outcomes.divide))
    __rtruediv__ = _operator(lambda a, b: a.combine(b, outcomes.divide), swap=True)
    __floordiv__ = _operator(lambda a, b: a.combine(b, outcomes.divide_down))
    __rfloordiv__ = _operator(lambda a, b: a.combine(b, outcomes.divide_down), swap=True)
    __mod__ = _operator(lambda a, b: a.combine(b, outcomes.modulo))
    __rmod__ = _operator(lambda a, b: a.combine(b, outcomes.modulo), swap=True)
    __pow__ = _operator(lambda a, b: a.combine(b, outcomes.power))
    __rpow__ = _operator(lambda a, b: a.combine(b, outcomes.power), swap=True)
    __and__ = __rand__ = _operator(lambda a, b: a.combine(b, lambda x, y: truth(x) & truth(y)))
    __or__ = __ror__ = _operator(lambda a, b: a.combine(b, lambda x, y: truth(x) | truth(y)))
    __lt__ = _operator(lambda a, b: _test(a, "<", b))
    __le__ = _operator(lambda a, b: _test(a, "<=", b))
    __gt__ = _operator(lambda a, b: _test(a, ">", b))
    __ge__ = _operator(lambda a, b: _test(a, ">=", b))

    def __invert__(self) -> "Distribution":
        return mapped(self, lambda x: not truth(x))

    def __neg__(self) -> "Distribution":
        if is_of_records(self):
            return mapped(self, outcomes.negative)
        return Distribution.in_order({-number(x): weight for x, weight in reversed(self._weights.items())})

    def __abs__(self) -> "Distribution":
        return mapped(self, lambda x: abs(number(x)))

    def __floor__(self) -> "Distribution":
        return mapped(self, lambda x: floor(number(x)))

    def __ceil__(self) -> "Distribution":
        return mapped(self, lambda x: ceil(number(x)))

    def __trunc__(self) -> "Distribution":
        return mapped(self, lambda x: trunc(number(x)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Distribution):
            return NotImplemented
        if self is other or self._numeric or other.numeric or self._total != other.total_weight:
            return self._weights == other.weight_of
        try:
            both = agreed([*self._weights, *other.weight_of])
        except DiceError:  # the same words in two orders are not the same labels
            return False
        mine = zip(both, self._weights.values(), strict=False)
        theirs = zip(both[len(self._weights) :], other.weight_of.values(), strict=True)
        return dict(mine) == dict(theirs)

    def __hash__(self) -> int:
        if self._hash is None:
            pairs: Iterable[tuple[Outcome, int]] = self._weights.items()
            if not self._numeric:  # equal records may have their fields in any order, and symbols may lack some
                pairs = [(None, weight) if isinstance(x, tuple) else (x, weight) for x, weight in pairs]
            self._hash = hash(frozenset(pairs))
        return self._hash

    def __repr__(self) -> str:
        if len(self._weights) * self._total.bit_length() <= 4000:
            with suppress(ValueError):  # Python refuses to print a very long number
                return f"Distribution({self._weights})"
        ends = f"{plain(next(iter(self._weights)))} to {plain(next(reversed(self._weights)))}"
        return f"<Distribution of {len(self._weights):,} outcomes from {ends}>"


def d(sides: int) -> Distribution:
    """A fair die numbered from 1.

    >>> d(4)
    Distribution({1: 1, 2: 1, 3: 1, 4: 1})
    """
    limits.charge(costs.table(whole_number(sides, "the number of sides", 1), 0, "a die of this size"))
    return Distribution.in_order(dict.fromkeys(range(1, sides + 1), 1))


def tally(pairs: Iterable[tuple[Outcome, int]]) -> Distribution:
    """Add up the weights given for each outcome."""
    return Distribution.in_order(*weighing.tallied(pairs))


def certain(value: Any) -> Distribution:
    """The roll that always gives `value`. A distribution stays as it is."""
    if isinstance(value, Distribution):
        return value
    outcome = checked(value)
    return Distribution.in_order({outcome: 1}, type(outcome) in (int, Fraction))


def mapped(roll: Roll, rule: Callable[[Any], Any]) -> Distribution:
    """`map`, for a finite roll and a rule that gives no endless one."""
    return finite(finite(roll).map(rule))


def as_roll(value: Any) -> Roll:
    if isinstance(value, Roll):
        return value
    return certain(value)


def needs_cap(what: str) -> UnboundedError:
    return UnboundedError(f"{what} has no exact answer here unless the explosions are capped")


def finite(value: Any) -> Distribution:
    """A roll or a fixed value, where its outcomes have to be listed."""
    if isinstance(value, Roll) and value.open_ends:
        raise needs_cap("an exploding roll in this place")
    return certain(value)


def mixture(cases: Iterable[tuple[Number, Roll]]) -> Roll:
    """Roll one of several rolls, chosen in proportion to its share."""
    possible, held = [], 0
    blend: Callable[[Sequence[tuple[Number, Roll]]], Roll] = Distribution.blend
    for share, roll in cases:
        if not share:
            continue
        possible.append((share, roll))
        if isinstance(roll, Distribution):
            held += len(roll.weight_of)
            limits.charge(costs.table(held, roll.total_weight.bit_length(), costs.CASES))
        else:
            blend = roll.blend
    if len({id(roll) for _, roll in possible}) == 1:
        return possible[0][1]
    return blend(possible)


def is_of_records(roll: Any) -> bool:
    """Records are sorted last, so the last outcome tells."""
    return isinstance(roll, Distribution) and not roll.numeric and bool(fields_of(roll.outcomes()[-1]))


def denominator(roll: Distribution) -> int:
    return weighing.common_denominator(roll.weight_of)


def integers(roll: Distribution, parts: int) -> Mapping[int, int]:
    """The weights, with outcomes counted in `parts` to the unit."""
    if parts == 1 and roll.numeric:
        return roll.weight_of
    return {int(number(x) * parts): weight for x, weight in roll.weight_of.items()}


def from_integers(weights: dict[int, int], parts: int, total: int = 0) -> Distribution:
    if parts == 1:
        return Distribution.in_order(weights, total=total)
    limits.charge(costs.reducing(len(weights), parts.bit_length(), "these fractions"))
    return Distribution.in_order({checked(Fraction(x, parts)): weight for x, weight in weights.items()})


@limits.skippable
def _add(a: Distribution, b: Distribution) -> Distribution:
    if is_of_records(a) or is_of_records(b):
        return Distribution.in_order(symbols.total([(1, a.weight_of), (1, b.weight_of)]), numeric=False)
    if len(a.weight_of) == 1:
        a, b = b, a
    if len(b.weight_of) > 1:
        parts = lcm(denominator(a), denominator(b))
        return from_integers(methods.add(integers(a, parts), integers(b, parts)), parts)
    amount = number(*b.weight_of)
    limits.charge(costs.shifting(len(a.weight_of)))
    if type(amount) is int and a.numeric:
        return Distribution.in_order({x + amount: weight for x, weight in a.weight_of.items()})
    return mapped(a, lambda x: number(x) + amount)


def _test(a: Distribution, symbol: str, b: Distribution) -> Distribution:
    test, answers = TESTS[symbol], dict[Outcome, int]({False: 0, True: 0})
    if a.numeric and b.numeric:
        for side, weight in zip((-1, 0, 1), weighing.under_level_over(a.weight_of, b.weight_of), strict=True):
            answers[test(side, 0)] += weight
    elif len(b.weight_of) == 1:
        limits.charge(costs.mapping(len(a.weight_of)))
        (other,) = b.weight_of
        for outcome, weight in reversed(a.weights().items()):
            answers[test(outcome, other)] += weight
    else:
        return a.combine(b, test)
    return Distribution.in_order({answer: weight for answer, weight in answers.items() if weight}, numeric=False)
