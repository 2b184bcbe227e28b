"""The first chances of the sum of the highest of several kinds of dice with no highest face.

As in `mixed`, the rolls in which fewer than `keep` dice beat a face count for it, and against the next one up. As in
`series_highest`, what a better die adds is N / Q, where Q is now the product of all the dice's denominators if that is
short. The rolls with j better dice are then over Q^j, and so every face gives a short polynomial over Q^(keep - 1).
"""

from collections.abc import Iterable, Sequence

from flint import fmpq, fmpz, fmpz_poly

from exactdice import limits
from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics import series_costs
from exactdice.combinatorics.beyond import Kind, by_number_beyond, common_factor
from exactdice.combinatorics.polynomials import ONE, Poly
from exactdice.combinatorics.series import Series
from exactdice.combinatorics.series_highest import Face, downward, rooms, spaced_sum


def highest_of_mixed(groups: Sequence[tuple[int, Series]], keep: int, terms: int) -> Poly:
    faces, walks, bits = -(-terms // keep), [], 0
    tops, bottom = _over_one_denominator([die for _, die in groups], terms)
    for (count, die), top in zip(groups, tops, strict=True):
        head = die.terms(faces)
        walks.append(downward(head, top, bottom, faces))
        bits += count * head.denom().lcm(top.denom()).bit_length()
    short = max(part.length() for part in (*tops, bottom))
    bits += max(map(poly.bits, tops)) * min(keep, 1 + terms // short)
    limits.charge(series_costs.highest_of_mixed(faces, keep, terms, short, bits, len(groups)))
    limits.foresee(series_costs.series_product(terms, bits))
    powers = [bottom.pow_trunc(exponent, terms).numer() for exponent in range(keep)]
    counts = [count for count, _ in groups]
    parts = (_of_face(zip(counts, map(next, walks), strict=True), powers, room) for room in rooms(keep, terms))
    return poly.expand(spaced_sum(parts, keep), Poly(powers[-1]), terms)


def _over_one_denominator(dice: Sequence[Series], terms: int) -> tuple[list[Poly], Poly]:
    """Each die's numerator, and Q in whole numbers."""
    if sum(die.size for die in dice) >= terms:
        return [die.terms(terms) for die in dice], ONE
    ratios = [die.ratio() for die in dice]
    common = Poly(poly.product([bottom for _, bottom in ratios]).numer())
    return [poly.times(top, common // bottom) for top, bottom in ratios], common


def _of_face(shown: Iterable[tuple[int, Face]], powers: Sequence[fmpz_poly], room: int) -> Poly:
    """The first `room` terms that it gives, from the sum in which every kept die shows it. `powers` are those of Q."""
    kinds, rolls, keep = [], fmpz(1), len(powers)
    for count, (on, under, better) in shown:
        low, high = on + under, better.truncate(room)
        scale = low.q.lcm(high.denom())
        kinds.append(Kind(count, (low * scale).p, (high * scale).numer()))
        rolls *= scale**count
    found = fmpz_poly()
    for beating, ways in by_number_beyond(kinds, keep, fmpz_poly([1]), room):
        ways = ways.mul_low(powers[keep - 1 - beating], room)
        found += ways - ways.left_shift(keep - beating)  # the next face up adds 1 in each place that is left
    return Poly(found.truncate(room)) * fmpq(common_factor(kinds, keep), rolls)
