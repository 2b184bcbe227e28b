"""Chances on the whole line of integers, endless upward, downward or both."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics.long_fractions import fraction
from exactdice.combinatorics.polynomials import ONE, Poly, times
from exactdice.combinatorics.remainders import Remainders
from exactdice.combinatorics.series import Series, total
from exactdice.combinatorics.series_keep import kept_series

_NEAR = 1000  # places, over which a polynomial may be mostly zeros


class Ray(NamedTuple):
    """Term i of `chances` is the chance of sign * (start + i)."""

    sign: int
    start: int
    chances: Series

    def facing(self, sign: int) -> "Ray":
        """The same chances, listed in that direction. Only a finite ray can turn round."""
        if sign == self.sign:
            return self
        terms = self.chances.polynomial
        return Ray(sign, 1 - self.start - terms.length(), Series.of(poly.backwards(terms, terms.length())))

    def negated(self) -> "Ray":
        return self._replace(sign=-self.sign)

    def terms_before(self, value: int) -> int:
        """How many terms come before the ray crosses the edge between value - 1 and `value`."""
        if self.sign > 0:
            return max(0, value - self.start)
        return max(0, 1 - value - self.start)

    def terms_through(self, lowest: int, highest: int) -> int:
        """How many terms it takes to pass all the values from `lowest` to `highest`."""
        return max(self.terms_before(lowest), self.terms_before(highest + 1))


class Line:
    """The sum of at most one ray each way. They may overlap, and their mass need not be 1.

    No term is negative, so a ray with no mass is nothing at all.
    """

    def __init__(self, rays: Iterable[Ray]) -> None:
        rays = [ray for ray in rays if ray.chances.mass]
        self.endless = {ray.sign for ray in rays if not ray.chances.finite}
        home = max(self.endless, default=1)
        rays = [ray.facing(home) if ray.chances.finite else ray for ray in rays]
        self.rays: list[Ray] = []
        for sign in (1, -1):
            if same := [ray for ray in rays if ray.sign == sign]:
                start = min(ray.start for ray in same)
                self.rays.append(Ray(sign, start, total([(ray.start - start, ray.chances) for ray in same])))
        self.mass = sum((ray.chances.mass for ray in self.rays), Fraction())

    @staticmethod
    def of(weights: Mapping[int, int]) -> "Line":
        return Line([Ray(1, min(weights), Series.of(poly.from_weights(weights)))])

    @staticmethod
    def geometric(again: Fraction) -> "Line":
        """How many times in a row something of chance `again` happens."""
        return Line([Ray(1, 0, Series.of(Poly([poly.rational(1 - again)]), Poly([1, poly.rational(-again)])))])

    @staticmethod
    def exploding(stops: Mapping[int, int], goes_on: Mapping[int, int]) -> "Line":
        """A die that is added up until it shows one of `stops`: R = stops + goes_on R. No face is under 1."""
        total = sum(stops.values()) + sum(goes_on.values())
        again = poly.shifted(poly.from_weights(goes_on, total), min(goes_on))
        return Line([Ray(1, min(stops), Series.of(poly.from_weights(stops, total), 1 - again))])

    @staticmethod
    def mixture(parts: Iterable[tuple[Fraction, "Line"]]) -> "Line":
        """Rays that share one Series object, and start near each other, are that series times one polynomial."""
        alike: dict[tuple[int, Series, int], dict[int, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
        for share, line in parts:
            for sign, start, chances in line.rays:
                alike[sign, chances, start // _NEAR][start] += share
        return Line(Ray(sign, min(shares), chances.spread(shares)) for (sign, chances, _), shares in alike.items())

    def weights(self) -> dict[int, int]:
        """All of a line that is not endless."""
        (ray,) = self.rays
        return {ray.start + i: int(w) for i, w in enumerate(ray.chances.polynomial.numer().coeffs()) if w}

    def at_least(self, value: int) -> Fraction:
        found = Fraction()
        for ray in self.rays:
            beyond = ray.chances.mass_from(ray.terms_before(value))
            found += beyond if ray.sign > 0 else ray.chances.mass - beyond
        return found

    def values(self, lowest: int, highest: int) -> list[int]:
        """Those from `lowest` to `highest` that are possible."""
        found = set[int]()
        for ray in self.rays:
            places = ray.chances.possible(ray.terms_through(lowest, highest))
            found.update(ray.sign * (ray.start + place) for place in places)
        return [value for value in range(lowest, highest + 1) if value in found]

    def chances(self, lowest: int, highest: int) -> Iterator[tuple[int, Fraction]]:
        """The possible values from `lowest` to `highest`, with their chances."""
        heads = [(ray.sign, ray.start, ray.chances.listed(ray.terms_through(lowest, highest))) for ray in self.rays]
        for value in range(lowest, highest + 1):
            terms = [head[sign * value - start] for sign, start, head in heads if sign * value >= start]
            if chance := sum(terms, poly.rational(0)):
                yield value, fraction(chance)

    def moment(self) -> Fraction:
        return sum((sign * (start * c.mass + c.moment()) for sign, start, c in self.rays), Fraction())

    def second_moment(self) -> Fraction:
        """(start + i)^2 is start^2 + (2 start + 1) i + i (i - 1)."""
        parts = (s * s * c.mass + (2 * s + 1) * c.moment() + c.bend() for _, s, c in self.rays)
        return sum(parts, Fraction())

    def __neg__(self) -> "Line":
        return Line(map(Ray.negated, self.rays))

    def shifted(self, amount: int) -> "Line":
        return Line(ray._replace(start=ray.start + ray.sign * amount) for ray in self.rays)

    def stretched(self, factor: int) -> "Line":
        if factor == 1:
            return self
        return Line(Ray(sign, start * factor, chances.stretched(factor)) for sign, start, chances in self.rays)

    def floor_divided(self, size: int) -> "Line":
        rays = []
        for sign, start, chances in self.rays:
            first, offset = divmod(start if sign > 0 else start + size - 1, size)  # floor(-v) is -ceil(v)
            rays.append(Ray(sign, first, total([(offset, chances)]).gathered(size)))
        return Line(rays)

    def remainders(self, size: int) -> "Line":
        """Of each value divided by `size`, from 0 up."""
        rays = []
        for sign, start, chances in self.rays:
            top, bottom = chances.ratio()
            first = start if sign > 0 else start - 1  # -v leaves size - 1 less the remainder of v - 1
            terms = Remainders(poly.shifted(top, first % size), bottom, size).chances
            if sign < 0:
                terms = poly.backwards(terms, size)
            rays.append(Ray(1, 0, Series.of(terms)))
        return Line(rays)

    def split(self, value: int) -> tuple["Line", "Line"]:
        """The part under `value`, and the part from it up."""
        under, over = [], []
        for ray in self.rays:
            sign, start, chances = ray
            count = ray.terms_before(value)
            head = Ray(sign, start, Series.of(chances.terms(count)))
            tail = Ray(sign, start + count, chances.after(count))
            if sign < 0:
                head, tail = tail, head
            under.append(head)
            over.append(tail)
        return Line(under), Line(over)

    def same_as(self, other: "Line") -> bool:
        """Cut at zero, each side is one ratio of polynomials, and ratios compare by cross-multiplying."""
        for mine, theirs in zip(self.split(0), other.split(0), strict=True):
            if mine.mass != theirs.mass or mine.endless != theirs.endless:
                return False
            for a, b in zip(mine.rays, theirs.rays, strict=True):
                (p, q), (r, s), start = a.chances.ratio(), b.chances.ratio(), min(a.start, b.start)
                if poly.shifted(times(p, s), a.start - start) != poly.shifted(times(r, q), b.start - start):
                    return False
        return True

    def __add__(self, other: "Line") -> "Line":
        """The sum of two independent rolls."""
        return Line(ray for a in self.rays for b in other.rays for ray in _sum(a, b))

    def repeated(self, count: int) -> "Line":
        if len(self.rays) == 1:
            sign, start, chances = self.rays[0]
            return Line([Ray(sign, start * count, chances**count)])
        if count == 1:
            return self
        half = self.repeated(count // 2)
        return half + half + self if count % 2 else half + half

    def compounded(self, counts: "Line") -> "Line":
        """The sum of a random number of rolls. Neither line may reach below 0."""
        return Line([Ray(1, 0, self.from_origin(0).compounded(counts.from_origin(0)))])

    def from_origin(self, origin: int) -> Series:
        """A line with nothing under `origin`, as a series that starts there."""
        ((_, start, chances),) = self.rays
        if start < origin:
            return chances.after(origin - start)
        return total([(start - origin, chances)])


def kept(groups: Sequence[tuple[int, Line]], skip: int, keep: int) -> Line:
    """The sum of the `keep` dice that follow the `skip` highest. No die may be endless downward."""
    origin = min(line.rays[0].start for _, line in groups)
    return Line([Ray(1, origin * keep, kept_series([(n, line.from_origin(origin)) for n, line in groups], skip, keep))])


def _sum(a: Ray, b: Ray) -> list[Ray]:
    if a.chances.finite:
        a = a.facing(b.sign)
    elif b.chances.finite:
        b = b.facing(a.sign)
    if a.sign == b.sign:
        return [Ray(a.sign, a.start + b.start, a.chances * b.chances)]
    up, down = (a, b) if a.sign > 0 else (b, a)
    if down.chances.ratio()[1].degree() > up.chances.ratio()[1].degree():  # the work is modulo the one that is down
        return [ray.negated() for ray in _sum(a.negated(), b.negated())]
    known = up.chances.differences
    if down.chances not in known:
        known[down.chances] = _difference(up.chances, down.chances)
    (places, rising, falling), start = known[down.chances], up.start - down.start
    return [Ray(1, start + places, rising), Ray(-1, 1 - start - places, falling)]


def _difference(up: Series, down: Series) -> tuple[int, Series, Series]:
    """The place where it parts, and the chances from there up and from just under it down.

    One roll less another is A(x) B(1/x). The poles of the first factor lie outside the unit circle and those of the
    second inside, so partial fractions part the product into a series in x and a series in 1/x.
    """
    (top, bottom), (down_top, down_bottom) = up.ratio(), down.ratio()
    mirror = poly.backwards(down_bottom, down_bottom.length())
    top = times(top, poly.backwards(down_top, down_top.length()))
    falling = poly.quotient_modulo(top, bottom, mirror) if mirror != ONE else Poly()
    rising, _ = poly.divided(top - times(falling, bottom), mirror)
    places = down_bottom.degree() - down_top.degree()
    return places, Series.of(rising, bottom), Series.of(poly.backwards(falling, mirror.degree()), down_bottom)
