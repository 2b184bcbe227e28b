"""The first chances of the sum of the highest of several kinds of dice with no highest face.

As in `mixed`, the rolls in which fewer than `keep` dice beat a face count for it, and against the next one up. As in
`series_highest`, what a better die adds is N / Q, where Q is now the product of the dice's short denominators.
The rolls with j better dice are then over Q^j, and so every face gives a short polynomial over Q^(keep - 1).
"""

from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

from flint import fmpz, fmpz_poly

from exactdice import limits
from exactdice.combinatorics import costs, series_costs
from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics.beyond import Kind, by_number_beyond, common_factor
from exactdice.combinatorics.mixed import last_faces
from exactdice.combinatorics.polynomials import ONE, Poly
from exactdice.combinatorics.series import Series
from exactdice.combinatorics.series_highest import downward, rooms, spaced_sum


class _Dice(NamedTuple):
    """So many like dice, as top / Q out of a `whole` weight. The `head` has the weights of their first faces."""

    dice: int
    whole: int
    head: fmpz_poly
    top: fmpz_poly


def highest_of_mixed(groups: Sequence[tuple[int, Series]], keep: int, terms: int) -> Poly:
    faces, kinds = -(-terms // keep), []
    tops, bottom = _over_one_denominator([die for _, die in groups], terms)
    for (count, die), top in zip(groups, tops, strict=True):
        head = die.terms(faces)
        whole = int(head.denom().lcm(top.denom()))
        kinds.append(_Dice(count, whole, (head * whole).numer(), (top * whole).numer()))
    _charge(kinds, bottom, faces, keep, terms)
    powers = [bottom.pow_trunc(exponent, terms) for exponent in range(keep)]
    walks = [_at_each_face(kind, bottom, faces) for kind in kinds]
    parts = (_of_face(list(map(next, walks)), powers, room) for room in rooms(keep, terms))
    total = Poly(spaced_sum(parts, keep), prod(kind.whole**kind.dice for kind in kinds))
    return poly.expand(total, Poly(powers[-1]), terms)


def _charge(kinds: Sequence[_Dice], bottom: fmpz_poly, faces: int, keep: int, terms: int) -> None:
    """A face takes next to no work if `keep` dice are sure to beat it."""
    shown = [(kind.dice, [True, *[bool(kind.head[face]) for face in reversed(range(faces))]]) for kind in kinds]
    possible = last_faces(shown, faces + 1, keep) - 1  # less the one that stands for all the rest
    short = max(bottom.length(), *[kind.top.length() for kind in kinds])
    bits = sum(costs.weight_bits(kind.whole, kind.dice) for kind in kinds)
    few_bits = sum(costs.weight_bits(kind.whole, min(kind.dice, keep - 1)) for kind in kinds)
    few_bits += (keep - 1) * bottom.height_bits()
    limits.foresee(series_costs.series_product(terms, bits))
    limits.charge(series_costs.highest_of_mixed(possible, keep, terms, short, (few_bits, bits), len(kinds)))


def _over_one_denominator(dice: Sequence[Series], terms: int) -> tuple[list[Poly], fmpz_poly]:
    """Each die's numerator, and Q. A die whose ratio is longer than the terms wanted goes by those terms."""
    ratios = [die.ratio() if die.size < terms else (die.terms(terms), ONE) for die in dice]
    common = poly.product([bottom for _, bottom in ratios]).numer()
    return [poly.times(top, Poly(common) // bottom, terms) for top, bottom in ratios], common.truncate(terms)


def _at_each_face(kind: _Dice, bottom: fmpz_poly, faces: int) -> Iterator[Kind]:
    for on, under, better in downward(kind.head, kind.top, bottom, faces):
        yield Kind(kind.dice, (on + under, better))


def _of_face(kinds: Sequence[Kind], powers: Sequence[fmpz_poly], room: int) -> fmpz_poly:
    """The first `room` terms that it gives, from the sum in which every kept die shows it. `powers` are those of Q."""
    found, keep = fmpz_poly(), len(powers)
    for beating, ways in by_number_beyond(kinds, keep, fmpz_poly([1]), room):
        ways = ways.mul_low(powers[keep - 1 - beating], room)
        found += ways - ways.left_shift(keep - beating)  # the next face up adds 1 in each place that is left
    return found.truncate(room) * fmpz(common_factor(kinds, keep))
