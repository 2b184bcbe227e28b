"""The chances of 0, 1, 2, ... without end, held exactly as a power series that is a ratio of polynomials."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from fractions import Fraction
from functools import cache, cached_property, partial, reduce
from math import floor, inf, isqrt
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

from exactdice import limits
from exactdice.combinatorics import costs, series_costs
from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics.long_fractions import fraction
from exactdice.combinatorics.polynomials import ONE, Poly, Ratio, rational, times
from exactdice.combinatorics.remainders import Remainders

_SHORT = 400  # coefficients in a ratio, up to which working it out costs less than putting that off
_FEW = 100  # terms of a sum of many rolls, which are quicker to find than its ratio
_MANY = 30  # like series, from which a guess at the reach of their sum saves more than it costs
_RARE = 1 / 10_000  # a share beyond whose reach a term may count as far
_TRIES = 5  # times that more terms are wanted, after which still more are likely to be
_FAR = 3000  # beyond this many terms, jump to the one wanted
_ORDERS = 50  # unless it is within so many times the denominator's degree

Reach: TypeAlias = Callable[[float], int]


def _no_guess(share: float) -> int:
    return 0


class _Known:
    """The first `count` terms of a series."""

    def __init__(self, count: float, terms: Poly) -> None:
        self.count, self.terms = count, terms

    @cached_property
    def sums(self) -> poly.RunningSums:
        """A search or a table asks for many of them, so they are kept."""
        return poly.RunningSums(self.terms)


class Series:
    """Everything but `mass`, the sum of all terms, is worked out on demand.

    A threshold needs only the first terms, and a mean only `moment`, the sum of i times term i. A variance needs
    `bend` too, the second derivative at 1. The ratio itself can be far larger than any of these. `finite` says that
    the series is a polynomial.

    The rest serve only to choose a method without working out the ratio, and have no bearing on any figure. It has at
    most `size` coefficients, and a denominator of at least the degree `order`. `reach(share)` is a guess, from the low
    side, at the index beyond which lies that share of the mass.
    """

    def __init__(
        self,
        mass: Fraction,
        terms: Callable[[int], Poly],
        ratio: Callable[[], Ratio],
        moment: Callable[[], Fraction] | None = None,
        finite: bool = False,
        bend: Callable[[], Fraction] | None = None,
        reach: Reach = _no_guess,
        size: int = costs.VAST,
        order: int = 0,
    ) -> None:
        self.mass, self.finite, self.reach, self.size, self.order = mass, finite, reach, size, order
        self._terms, self._find_ratio, self._find_moment, self._find_bend = terms, ratio, moment, bend
        self._known, self._tries = _Known(0, Poly()), 0
        self._ratio: Ratio | None = None
        self._moment: Fraction | None = None
        self._bend: Fraction | None = None

    def ratio(self) -> Ratio:
        if self._ratio is None:
            self._ratio = self._find_ratio()
        return self._ratio

    def moment(self) -> Fraction:
        if self._moment is None:
            self._moment = self._find_moment() if self._find_moment else self.falling_moment(1)
        return self._moment

    def bend(self) -> Fraction:
        if self._bend is None:
            self._bend = self._find_bend() if self._find_bend else self.falling_moment(2)
        return self._bend

    @cached_property
    def differences(self) -> MutableMapping["Series", Any]:
        """For `line` to keep this less each other one. A table of contests asks for it again with every bonus."""
        return WeakKeyDictionary()

    def __reduce__(self) -> tuple[Any, ...]:
        """Its functions cannot be pickled, so it is stored as its ratio."""
        return _from_coefficients, tuple([fraction(c) for c in part.coeffs()] for part in self.ratio())

    @staticmethod
    def of(top: Poly, bottom: Poly = ONE) -> "Series":
        mass, size = fraction(top(1) / bottom(1)), top.length() + bottom.length()
        if bottom.degree() == 0 or top.is_zero():
            terms = top / bottom[0]
            return Series(mass, terms.truncate, lambda: (terms, ONE), finite=True, size=size)
        expanded = partial(poly.ratio_power, top, bottom, 1)
        return Series(mass, expanded, lambda: (top, bottom), size=size, order=bottom.degree())

    @staticmethod
    def following(
        mass: Fraction,
        terms: Callable[[int], Poly],
        recurrence: Callable[[], tuple[Poly, int]],
        moment: Callable[[], Fraction] | None = None,
        reach: Reach = _no_guess,
    ) -> "Series":
        """From its terms, and from a denominator with the index from which the terms follow it."""
        return Series(mass, terms, lambda: poly.ratio_of(terms, *recurrence()), moment, reach=reach)

    @property
    def polynomial(self) -> Poly:
        """All of a finite series."""
        return self.ratio()[0]

    def terms(self, count: int) -> Poly:
        known = self._known_to(count).terms
        return known.truncate(min(count, known.length()))

    def _known_to(self, count: int) -> _Known:
        """That many terms, and perhaps more. They are worked out afresh, so targets that creep up are outrun."""
        known = self._known
        if count <= known.count:
            return known
        if self.finite:
            self._known = known = _Known(inf, self.polynomial)
            return known
        limits.charge(_room_for(count))
        self._tries += 1
        if self._tries > _TRIES:
            count = max(count, int(known.count * 5 / 4))
        self._known = known = _Known(0, Poly())  # both names let go of the old terms, to make room
        self._known = known = _Known(count, self._terms(count))
        return known

    def possible(self, count: int) -> list[int]:
        """The places of those among its first terms that are not 0."""
        return [place for place in self._known_to(count).sums.places if place < count]

    def listed(self, count: int) -> Poly:
        """Its first terms, to be reduced one by one."""
        return _to_reduce(self.terms(count))

    def foresee(self, count: int, listing: bool = False) -> None:
        """Refuse at once if that many terms will be: the work on them doubles its way up, and is charged as it goes."""
        if count > max(_FAR, 2 * self._known.count) and not self.finite:
            limits.charge(_room_for(count))
            work = (lambda n: _to_reduce(self._terms(n))) if listing else self._terms
            limits.foresee_growth(work, count, costs.ENDLESS)

    def onset(self) -> int:
        """The index from which the terms are sums of powers of the denominator's rates."""
        top, bottom = self.ratio()
        return max(0, top.length() - bottom.degree())

    def mass_from(self, index: int) -> Fraction:
        if self._is_near(index):
            self.foresee(index)
            return self.mass - self._known_to(index).sums.before(index)
        top, bottom = self.ratio()  # dividing by 1 - x makes running sums
        return self.mass - fraction(poly.far_term(top, bottom * Poly([1, -1]), index - 1))

    def _is_near(self, index: int) -> bool:
        """Whether to go by way of all the terms before it. The ratio is looked at last, since it may be dear.

        A jump works on the whole numerator. So it saves little if the terms would take only a few times its room.
        """
        if self.finite or index <= max(_FAR, self._known.count, _ORDERS * self.order) or index <= 4 * self.reach(_RARE):
            return True
        top, bottom = self.ratio()
        if index <= _ORDERS * bottom.degree():
            return True
        if index <= 3 * _FAR and not limits.fits(poly.room_to_jump(bottom, index)):  # the only way, and not long
            return True
        last_bits = poly.bits(top) + index * poly.bits(bottom) // max(bottom.degree(), 1)
        return bool(index * last_bits <= 8 * top.length() * poly.bits(top))

    def falling_moment(self, order: int) -> Fraction:
        """The sum of i (i - 1) ... times term i, for order 1 or 2: a derivative at 1, from top = series * bottom."""
        top, bottom = self.ratio()
        first = (top.derivative()(1) - rational(self.mass) * bottom.derivative()(1)) / bottom(1)
        if order == 1:
            return fraction(first)
        bend = top.derivative().derivative()(1) - rational(self.mass) * bottom.derivative().derivative()(1)
        return fraction((bend - 2 * first * bottom.derivative()(1)) / bottom(1))

    def spread(self, shares: Mapping[int, Fraction]) -> "Series":
        """The sum of a share of it at each of some places, counted from the first."""
        if list(shares.values()) == [1]:
            return self
        return self * Series.of(Poly([rational(shares.get(i, 0)) for i in range(min(shares), max(shares) + 1)]))

    def __mul__(self, other: "Series") -> "Series":
        if self.finite and other.finite:
            return Series.of(times(self.polynomial, other.polynomial))

        def ratio() -> Ratio:
            return times(self.ratio()[0], other.ratio()[0]), times(self.ratio()[1], other.ratio()[1])

        def reach(share: float) -> int:
            return max(self.reach(share) + other.reach(0.5), self.reach(0.5) + other.reach(share))

        if self.size + other.size <= _SHORT:
            return Series.of(*ratio())
        return Series(
            self.mass * other.mass,
            lambda n: times(self.terms(n), other.terms(n), n),
            ratio,
            lambda: self.moment() * other.mass + self.mass * other.moment(),
            bend=lambda: self.bend() * other.mass + 2 * self.moment() * other.moment() + self.mass * other.bend(),
            reach=cache(reach),  # or else each product in a chain of them would double the work
            size=self.size + other.size,
            order=self.order + other.order,
        )

    def __pow__(self, count: int) -> "Series":
        def bend() -> Fraction:
            return count * self.mass ** (count - 2) * (self.mass * self.bend() + (count - 1) * self.moment() ** 2)

        def terms(n: int) -> Poly:
            if poly.is_short(self.size, n):
                return poly.ratio_power(*self.ratio(), count, n)
            return poly.power(self.terms(n), count, n)

        def reach(share: float) -> int:
            if self.size >= costs.VAST or (count < _MANY and self.size <= _SHORT) or share > 1 / 2:
                return self.reach(share) + (count - 1) * self.reach(0.5)
            mean = self.moment() / self.mass  # and the median is within a standard deviation of the mean
            variance = self.bend() / self.mass + mean - mean**2
            return max(floor(count * mean) - isqrt(floor(count * variance)) - 1, 0)

        return Series(
            self.mass**count,
            terms,
            lambda: (poly.power(self.ratio()[0], count), poly.power(self.ratio()[1], count)),
            lambda: count * self.moment() * self.mass ** (count - 1),
            bend=bend,
            reach=cache(reach),
            order=self.order * count,
        )

    def stretched(self, factor: int) -> "Series":
        """Term i moves to i * factor."""
        if self.finite:
            return Series.of(poly.stretched(self.polynomial, factor))
        return Series(
            self.mass,
            lambda n: poly.stretched(self.terms(-(-n // factor)), factor),
            lambda: (poly.stretched(self.ratio()[0], factor), poly.stretched(self.ratio()[1], factor)),
            lambda: self.moment() * factor,
            bend=lambda: factor * (factor * self.bend() + (factor - 1) * self.moment()),
            reach=lambda share: self.reach(share) * factor,
            size=self.size * factor,
            order=self.order * factor,
        )

    def after(self, count: int) -> "Series":
        """Without its first `count` terms."""
        if self.finite:
            return Series.of(self.polynomial.right_shift(min(count, self.polynomial.length())))
        head = self.terms(count)
        mass = self.mass - fraction(head(1))

        def ratio() -> Ratio:
            top, bottom = self.ratio()
            return (top - times(head, bottom)).right_shift(count), bottom

        return Series(
            mass,
            lambda n: self.terms(count + n).right_shift(count),
            ratio,
            lambda: self.moment() - fraction(head.derivative()(1)) - count * mass,
            reach=lambda share: max(self.reach(share * float(mass / self.mass)) - count, 0),
            order=self.order,
        )

    def gathered(self, size: int) -> "Series":
        """Each `size` terms in a row summed into one. The sums decay at the old rates to the power `size`.

        Term i joins the sum q = (i - r) / size, where r is its remainder. So the moments of q follow from those of i
        and r, with no need of the new ratio.
        """

        def terms(n: int) -> Poly:
            return poly.gathered(self.terms, size, n)

        if self.finite:
            return Series.of(terms(self.polynomial.length() // size + 1))

        def ratio() -> Ratio:
            return poly.ratio_of(terms, poly.raised_rates(self.ratio()[1], size), self.onset() // size + 1)

        remainders = cache(lambda: Remainders(*self.ratio(), size))

        def moment() -> Fraction:
            return (self.moment() - remainders().mean(power=1)) / size

        def bend() -> Fraction:
            square = self.bend() + self.moment() - 2 * remainders().mean_times_index() + remainders().mean(power=2)
            return square / size**2 - moment()

        return Series(self.mass, terms, ratio, moment, bend=bend, reach=lambda share: self.reach(share) // size)

    def compounded(self, counts: "Series") -> "Series":
        """The sum of a random number of these, where `counts` has the chance of each number: counts(self(x))."""
        if self.finite and counts.finite:
            return Series.of(counts.polynomial(self.polynomial))

        def ratio() -> Ratio:
            return poly.composed(counts.ratio(), self.ratio())

        if not counts.finite and self.size * counts.size <= _SHORT:
            return Series.of(*ratio())
        if self.finite and (top := self.polynomial.degree()) > 0 and self.polynomial[top] == 1:  # it always adds that
            return counts.stretched(top)
        known = cache(ratio)

        def terms(n: int) -> Poly:
            if counts.finite and n < counts.polynomial.length() and not self.terms(1):  # each adds at least 1
                return self.compounded(Series.of(counts.terms(n))).terms(n)
            if not counts.finite or (self.size <= _SHORT and n > _FEW):
                return poly.expand(*known(), n)
            found, head = Poly(), self.terms(n)
            for chance in reversed(counts.polynomial.coeffs()):  # by Horner's rule
                found = times(found, head, n) + chance
            return found.truncate(n)

        return Series(
            counts.mass,
            terms,
            known,
            lambda: counts.moment() * self.moment(),
            bend=lambda: counts.bend() * self.moment() ** 2 + counts.moment() * self.bend(),
            size=self.size * counts.size,  # each coefficient of `counts` raises the power of this ratio by one
        )


def _room_for(terms: int) -> limits.Cost:
    """At the least, since they may be made in a few pieces."""
    return costs.room(terms // 4)


def _to_reduce(terms: Poly) -> Poly:
    limits.charge(series_costs.reducing(terms.length(), terms.denom().bit_length()))
    return terms


def _from_coefficients(top: list[Fraction], bottom: list[Fraction]) -> Series:
    return Series.of(Poly(list(map(rational, top))), Poly(list(map(rational, bottom))))


def total(parts: Sequence[tuple[int, Series]]) -> Series:
    """The sum of series, each moved up by so many places."""
    if len(parts) == 1 and parts[0][0] == 0:
        return parts[0][1]
    fixed = sum((poly.shifted(part.polynomial, places) for places, part in parts if part.finite), Poly())
    endless = [(places, part) for places, part in parts if not part.finite]
    if not endless:
        return Series.of(fixed)

    def terms(n: int) -> Poly:
        found, held = fixed.truncate(n), 0
        for places, part in endless:
            if places < n:
                own = part.terms(n - places)
                held += costs.table_bytes(own.length(), own.denom().bit_length())  # each part keeps its terms
                limits.charge(limits.Cost(costs.ENDLESS, memory=held))
                found += poly.shifted(own, places)
        return found

    def ratio() -> Ratio:
        bottom = reduce(poly.lcm, (part.ratio()[1] for _, part in endless))
        tops = (poly.shifted(times(part.ratio()[0], bottom // part.ratio()[1]), places) for places, part in endless)
        return sum(tops, times(fixed, bottom)), bottom

    def reach(share: float) -> int:
        beyond = Fraction(share) * mass
        guesses = [
            (places, part.reach(float(beyond / part.mass))) for places, part in endless if part.mass >= 2 * beyond
        ]
        return max((places + guess for places, guess in guesses if guess), default=0)

    def moment() -> Fraction:
        moments = (part.moment() + places * part.mass for places, part in endless)
        return sum(moments, fraction(fixed.derivative()(1)))

    def bend() -> Fraction:
        """(i + p)(i + p - 1) is i (i - 1) + 2 p i + p (p - 1)."""
        bends = (part.bend() + places * (2 * part.moment() + (places - 1) * part.mass) for places, part in endless)
        return sum(bends, fraction(fixed.derivative().derivative()(1)))

    if sum(places + part.size for places, part in parts) <= _SHORT:
        return Series.of(*ratio())
    mass = sum((part.mass for _, part in parts), Fraction())
    return Series(mass, terms, ratio, moment, bend=bend, reach=reach, order=max(part.order for _, part in endless))
