"""Absorbing Markov chains: where a walk over states ends, and what it has added up by then.

Let a move weigh its chance times x^(what it adds). The visits to a state are then the sum, over the moves into it, of
the visits to their source times their weight. Taken circle by circle, that is a plain sum for a state in no circle, and
a linear system only for the others.

`circles` has the states in groups, each before all that it leads to. A move is a chance as numerator and denominator,
what it adds, and where it leads: to a state, or else to an end.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property, partial, reduce
from itertools import accumulate
from math import lcm, log2
from operator import attrgetter
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat, fmpz, fmpz_poly

from exactdice import limits
from exactdice.combinatorics import costs
from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics.line import Line, Ray
from exactdice.combinatorics.linear import System
from exactdice.combinatorics.long_fractions import fraction
from exactdice.combinatorics.polynomials import ONE, Poly, Ratio
from exactdice.combinatorics.series import Series
from exactdice.errors import LimitError

Circles: TypeAlias = Sequence[Sequence[Hashable]]
Move: TypeAlias = tuple[int, int, Any, Hashable]
Moves: TypeAlias = Mapping[Any, Sequence[Move]]
Flowing: TypeAlias = dict[Hashable, tuple[fmpz_poly | fmpz, fmpz]]  # into each state so far, over a denominator
PolyOf: TypeAlias = Callable[[Any], Poly]  # what a move adds
Inner: TypeAlias = Sequence[tuple[int, int, Poly]]  # the moves within a circle: from, to and weight

_NONE = fmpz(0), fmpz(1)
_ALL_TERMS = attrgetter("chances")
_WELL_PAST = 4  # times the degree of a ratio
_STRETCH = 100  # circles, over which the cost of a move is averaged


class _Amount:
    """The chance of each number that some moves add. It can be a key, as a polynomial cannot."""

    def __init__(self, chances: Poly) -> None:
        self.chances = chances


def _in_turn(circles: Circles, moves: Moves) -> Iterator[Sequence[Hashable]]:
    """Each circle, unless those to come are out of reach.

    Chances and totals grow longer as they flow on. So what a move has cost in both of the last two stretches, it will
    cost in later ones too. That is halved, since some branches are lighter.
    """
    made = list(accumulate((sum(len(moves[state]) for state in circle) for circle in circles), initial=0))
    left, last = limits.steps_left(), 0.0
    for done, circle in enumerate(limits.track(circles, len(circles), costs.CHAIN), 1):
        yield circle
        if done % _STRETCH == 0:
            each = (left - limits.steps_left()) / max(made[done] - made[done - _STRETCH], 1)
            limits.foresee(limits.Cost(costs.CHAIN, min(each, last) * (made[-1] - made[done]) / 2))
            left, last = limits.steps_left(), each


def chances(circles: Circles, moves: Moves, start: Hashable) -> dict[Any, Fraction]:
    """The chance of each end, where nothing is added."""
    return {end: fraction(visits[0]) for end, visits in _visits(circles, moves, start, 1, lambda _: ONE).items()}


def _visits(circles: Circles, moves: Moves, start: Hashable, terms: int, poly_of: PolyOf) -> dict[Hashable, Poly]:
    """The first terms of the visits to each end. The moves that add the same share one product."""
    flowing: Flowing = {start: (fmpz(1), fmpz(1))}
    ended: dict[Hashable, Poly] = defaultdict(Poly)
    for circle in _in_turn(circles, moves):
        places = {state: place for place, state in enumerate(circle)}
        visits = [Poly(*flowing.pop(state, _NONE)) for state in circle]
        if inner := _inner(places, moves, poly_of):
            visits = _circling(visits, inner, terms)
        for state, here in zip(circle, visits, strict=True):
            onward, ending = defaultdict[Any, list[Move]](list), defaultdict[Hashable, Poly](Poly)
            for move in moves[state]:
                above, below, added, to = move
                if to not in moves:
                    ending[to] += poly_of(added) * above / below
                elif to not in places:
                    onward[added].append(move)
            factors = [*ending.values(), *map(poly_of, onward)]
            limits.charge(_cost_of_products(factors, here.length(), poly.bits(here), len(ended)))
            for end, weight in ending.items():
                ended[end] += (here * weight).truncate(terms)
            for added, alike in onward.items():
                top = here.numer().mul_low(poly_of(added).numer(), terms)
                _pass_on(top, here.denom() * poly_of(added).denom(), alike, flowing)
    return ended


def _cost_of_products(factors: Sequence[Poly], length: int, bits: int, held: int) -> limits.Cost:
    wide = sum(factor.length() > poly.TERM_BY_TERM for factor in factors)
    return costs.chain_moves(len(factors), length, bits, held, wide)


def _pass_on(top: fmpz_poly, bottom: fmpz, moves: Sequence[Move], flowing: Flowing) -> None:
    """To reduce a sum takes far longer than to make it. So all the targets are given one denominator, and keep it.

    Most of them had the same one before, which is known by its identity, since a long number is slow to look up.
    """
    ways = lcm(*{below for _, below, _, _ in moves})
    before = {id(under): under for _, under in [flowing.get(to, _NONE) for _, _, _, to in moves]}
    common = reduce(fmpz.lcm, before.values(), bottom * ways)
    factors = {key: common // under for key, under in before.items()} | {id(common): 1}
    limits.charge(costs.passing_on(len(moves), len(before), top.length(), common.bit_length(), len(flowing)))
    each = (top if top.degree() else top[0]) * (common // (bottom * ways))  # a plain number is far quicker
    for above, below, _, to in moves:
        so_far, under = flowing.get(to, _NONE)
        weight = above * ways // below
        flowing[to] = so_far * factors[id(under)] + (each if weight == 1 else each * weight), common


def solved(at_once: Sequence[tuple[int, Fraction]], moves: Sequence[Sequence[tuple[int, Fraction]]]) -> list[Fraction]:
    """The visits to states 0, 1, ..., which all count as one circle, from what flows into each at once."""
    inflow = [Poly()] * len(moves)
    for state, chance in at_once:
        inflow[state] = inflow[state] + poly.rational(chance)
    inner = [(state, to, Poly([poly.rational(chance)])) for state, own in enumerate(moves) for to, chance in own]
    return [fraction(visits[0]) for visits in _circling(inflow, inner, 1)]


def _foresee_visits(circles: Circles, moves: Moves, start: Hashable) -> None:
    """Of every total, up to the first circle. It follows just the highest total at each state, and its chance.

    A chance of one in 2^b has at least b bits.
    """
    highest, steps = {start: (0, 0.0)}, 0.0
    for state, *others in circles:
        if others or any(to == state for _, _, _, to in moves[state]):
            return
        total, rarity = highest.pop(state)
        onward = Counter(added for _, _, added, to in moves[state] if to in moves)
        steps += _cost_of_products([added.chances for added in onward], total + 1, int(rarity), held=1).steps
        steps += sum(costs.passing_on(alike, 0, total + 1, int(rarity), held=1).steps for alike in onward.values())
        limits.foresee(limits.Cost(costs.CHAIN, steps))
        for above, below, added, to in moves[state]:
            last = added.chances.leading_coefficient() * above / below
            reached = total + added.chances.degree(), rarity + log2(int(last.q)) - log2(abs(int(last.p)))
            highest[to] = _higher(reached, highest.get(to, (-1, 0)))


def _higher(a: tuple[int, float], b: tuple[int, float]) -> tuple[int, float]:
    """Of two totals, each with its rarity: the b of one in 2^b. If they are the same, their chances add up."""
    if a[0] != b[0]:
        return max(a, b)
    return a[0], min(a[1], b[1]) - log2(1 + 2 ** -abs(a[1] - b[1]))


def _inner(places: Mapping[Hashable, int], moves: Moves, poly_of: PolyOf = _ALL_TERMS) -> Inner:
    return [
        (place, places[to], poly_of(added) * above / below)
        for state, place in places.items()
        for above, below, added, to in moves[state]
        if to in places
    ]


def _matrix(size: int, inner: Inner, x: int) -> fmpq_mat:
    """1 less the weights at `x`, with a column for each source."""
    matrix = fmpq_mat(size, size)
    for place in range(size):
        matrix[place, place] = 1
    for source, to, weight in inner:
        matrix[to, source] -= weight(x)
    return matrix


def _circling(inflow: Sequence[Poly], inner: Inner, terms: int) -> list[Poly]:
    """The first terms of the visits v = inflow + A v within one circle.

    With A = A0 + A1 x + ..., term k is (1 - A0)^-1 times the sum of inflow k, A1 v(k-1), A2 v(k-2) and so on.
    """
    size = len(inflow)
    if size == 1:
        stay = sum((weight for _, _, weight in inner), Poly())
        return [poly.expand(inflow[0], 1 - stay, terms) if stay.degree() > 0 else inflow[0] / (1 - stay[0])]
    system = System(size, [(source, to, weight[0]) for source, to, weight in inner], terms)
    later = [(source, to, k, c) for source, to, weight in inner for k, c in enumerate(weight.coeffs()) if k and c]
    found: list[list[fmpq]] = []
    for term in range(terms):
        column = [each[term] for each in inflow]
        for source, to, k, coefficient in later:
            if k <= term:
                column[to] += coefficient * found[term - k][source]
        limits.charge(costs.chain_term(size, len(later) + system.products, max(c.height_bits() for c in column), term))
        found.append(system.solved(column))
    return [Poly(list(each)) for each in zip(*found, strict=True)]


def totals(circles: Circles, moves: Moves, start: Hashable) -> dict[Any, Line]:
    """For each end, the chances of getting there with each total. What a move adds is a Line.

    None of those may be endless downward, and within a circle none may be under 0.
    """
    lowest = _lowest_totals(circles, moves, start)
    chain = _Adding(*_with_polynomials(circles, moves, lowest), start)
    return {end: Line([Ray(1, lowest[end], chain.series(end))]) for end in chain.near_one(2)}


class _Adding:
    """A chain whose moves add an _Amount. One flow along it serves all its ends, so the flows are kept."""

    def __init__(self, circles: Circles, moves: Moves, start: Hashable) -> None:
        self.circles, self.moves, self.start = circles, moves, start
        self.near_one, self._ratio = cache(self._flow_near_one), cache(self._find_ratio)
        self._known: dict[Hashable, Poly] = {}
        self._known_terms = 0
        self._endless = _endless(circles, moves)
        if not self._endless:
            _foresee_visits(circles, moves, start)

    def series(self, end: Hashable) -> Series:
        """The chance of each total at that end."""
        if end not in self._endless:
            _, length = self._denominators[end]
            return Series.of(self._first_terms(end, length))
        return Series(
            fraction(self.near_one(2)[end][0]),
            partial(self._terms, end),
            partial(self._ratio, end),
            lambda: fraction(self.near_one(2)[end][1]),
            bend=lambda: fraction(2 * self.near_one(3)[end][2]),
        )

    def _flow_near_one(self, terms: int) -> dict[Hashable, Poly]:
        """At x = 1 + e, the terms are the mass, the first moment and half the bend."""
        poly_of = cache(lambda added: _near_one(added.chances, terms))
        return _visits(self.circles, self.moves, self.start, terms, poly_of)

    def _first_terms(self, end: Hashable, count: int) -> Poly:
        if count > self._known_terms:
            self._known = _visits(self.circles, self.moves, self.start, count, _ALL_TERMS)
            self._known_terms = count
        return self._known[end].truncate(count)

    @cached_property
    def _denominators(self) -> dict[Hashable, tuple[Poly, int]]:
        return _denominators(self.circles, self.moves, self.start)

    def _find_ratio(self, end: Hashable) -> Ratio:
        return poly.ratio_of(partial(self._first_terms, end), *self._denominators[end])

    def _terms(self, end: Hashable, count: int) -> Poly:
        if ratio := self._ratio_if_quicker(end, count):
            return poly.ratio_power(*ratio, 1, count)
        return self._first_terms(end, count + 1).truncate(count)

    def _ratio_if_quicker(self, end: Hashable, count: int) -> Ratio | None:
        """A circle of several states goes term by term, which is slow far past the degree of the ratio."""
        if all(len(circle) == 1 for circle in self.circles):
            return None
        degree = sum(max(added.chances.degree() for _, _, added, _ in own) for own in self.moves.values())
        if count <= _WELL_PAST * degree:
            return None
        ways = [below for own in self.moves.values() for _, below, _, _ in own]
        with suppress(LimitError):
            return limits.attempted(partial(self._ratio, end), costs.term_by_term(len(ways), count, max(ways)))
        return None


def _near_one(chances: Poly, terms: int) -> Poly:
    """Its first terms at x = 1 + e, by Taylor's theorem."""
    found = []
    for term in range(1, terms + 1):
        found.append(chances(1))
        chances = chances.derivative() / term
    return Poly(found)


def _lowest_totals(circles: Circles, moves: Moves, start: Hashable) -> dict[Hashable, int]:
    """With which each end, and the circle of each state, can be reached. x^0 stands for it, so no power is negative."""
    lowest = {start: 0}
    for circle in circles:
        lowest |= dict.fromkeys(circle, min(lowest[state] for state in circle if state in lowest))
        for state in circle:
            for _, _, line, to in moves[state]:
                total = lowest[state] + line.rays[0].start
                lowest[to] = min(total, lowest.get(to, total))
    return lowest


def _with_polynomials(circles: Circles, moves: Moves, lowest: Mapping[Hashable, int]) -> tuple[Circles, Moves]:
    """The same chain, with an _Amount for each Line.

    A ratio top / bottom becomes a state of its own, which is entered with top and leads back to itself with 1 - bottom.
    """

    @cache
    def amounts(chances: Series, places: int) -> tuple[_Amount, _Amount | None]:
        top, bottom = chances.ratio()
        again = _Amount(1 - bottom / bottom[0]) if bottom.degree() else None
        return _Amount(poly.shifted(top / bottom[0], places)), again

    circle_of = {state: circle for circle in circles for state in circle}
    ordered, found, nothing = list[Sequence[Hashable]](), dict[Hashable, list[Move]](), _Amount(ONE)
    for circle in circles:
        inside, after = list(circle), list[Sequence[Hashable]]()
        for state in circle:
            found[state] = []
            for above, below, line, to in moves[state]:
                first, again = amounts(line.rays[0].chances, lowest[state] + line.rays[0].start - lowest[to])
                if not again:
                    found[state].append((above, below, first, to))
                    continue
                found[state].append((above, below, first, repeating := object()))
                found[repeating] = [(1, 1, again, repeating), (1, 1, nothing, to)]
                if circle_of.get(to) is circle:
                    inside.append(repeating)
                else:
                    after.append([repeating])
        ordered += [inside, *after]
    return ordered, {state: _merged(own) for state, own in found.items()}


def _merged(moves: list[Move]) -> list[Move]:
    """Those that add different amounts on the way to one target need only one product."""
    if len({to for _, _, _, to in moves}) == len(moves):
        return moves
    by_target = defaultdict[Hashable, list[Move]](list)
    for move in moves:
        by_target[move[-1]].append(move)
    found = []
    for to, alike in by_target.items():
        if len({added for _, _, added, _ in alike}) > 1:
            alike = [(1, 1, _Amount(sum((x.chances * above / below for above, below, x, _ in alike), Poly())), to)]
        found += alike
    return found


def _endless(circles: Circles, moves: Moves) -> set[Hashable]:
    """The states and ends that lie beyond a circle in which something is added."""
    found: set[Hashable] = set()
    for circle in circles:
        inner = _inner({state: place for place, state in enumerate(circle)}, moves)
        if not found.isdisjoint(circle) or any(weight.degree() > 0 for _, _, weight in inner):
            found.update(to for state in circle for _, _, _, to in moves[state])
    return found


def _denominators(circles: Circles, moves: Moves, start: Hashable) -> dict[Hashable, tuple[Poly, int]]:
    """For each end, a denominator of its visits, and the index from which their terms follow it.

    By Cramer's rule a circle divides by the determinant of 1 - A, and multiplies by minors whose degree is at most the
    sum of the degrees of its states' moves. Where ways join, each such factor is needed as often as on the way that
    has it most.
    """
    factors: dict[Hashable, Counter[str]] = defaultdict(Counter)
    onset: dict[Hashable, int] = defaultdict(lambda: 1)  # one more than the degree above, less the degree below
    named: dict[str, Poly] = {}
    for circle in circles:
        places = {state: place for place, state in enumerate(circle)}
        own, begins = Counter[str](), max(onset.pop(state, 1) for state in circle)
        for state in circle:
            own |= factors.pop(state, Counter())
        if inner := _inner(places, moves):
            determinant, degree = _determinant(len(circle), inner)
            named[name := str(determinant)] = determinant
            own[name] += 1
            begins += degree - determinant.degree()
        limits.charge(costs.chain_moves(sum(len(moves[state]) for state in circle) * (1 + len(own)), 1, 1, 1))
        for state in circle:
            for _, _, added, to in moves[state]:
                if to not in places:
                    factors[to] |= own
                    onset[to] = max(onset[to], begins + added.chances.degree())
    found = {}
    for end, own in factors.items():
        bottom = ONE
        for name, times in own.items():
            bottom = poly.times(bottom, poly.power(named[name], times))
        found[end] = bottom, onset[end]
    return found


def _determinant(size: int, inner: Inner) -> tuple[Poly, int]:
    """Of 1 - A, with 1 as its constant term; and a bound on its degree. It is fitted to its values at 0, 1, ..."""
    degrees = [0] * size
    for source, _, weight in inner:
        degrees[source] = max(degrees[source], weight.degree())
    degree, bits = sum(degrees), max(poly.bits(weight) for _, _, weight in inner)
    if size == 1:
        found = 1 - sum((weight for _, _, weight in inner), Poly())
        return found / found[0], degree
    limits.charge(costs.determinants(size, bits, degree + 1))
    found, vanishing = Poly(), ONE  # Newton's form: each term puts right one more point, and is 0 at those before
    for x in range(degree + 1):
        value = _matrix(size, inner, x).det()
        found += vanishing * ((value - found(x)) / vanishing(x))
        vanishing = vanishing * Poly([-x, 1])
    return found / found[0], degree
