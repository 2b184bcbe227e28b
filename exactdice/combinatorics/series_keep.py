"""Order statistics of dice with no highest face."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate
from math import inf, log, prod, sqrt, tau

from exactdice import limits
from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics import series_costs
from exactdice.combinatorics.keep import ways_by_better
from exactdice.combinatorics.methods import kept_sum
from exactdice.combinatorics.polynomials import Poly
from exactdice.combinatorics.series import Series
from exactdice.combinatorics.series_highest import highest
from exactdice.combinatorics.series_mean import kept_mean

_MANY = 12  # dice, from which a guess at their reach saves more than it costs
_RARE = 1e-12  # the least share that it is made for


def kept_series(groups: Sequence[tuple[int, Series]], skip: int, keep: int) -> Series:
    """The sum of the `keep` dice that follow the `skip` highest. Each group is a count and one die's chances."""
    if sum(count for count, die in groups if not die.finite) <= skip:  # the endless dice can only push others in
        top = max(die.polynomial.length() for _, die in groups if die.finite)
        return Series.of(_first_terms(groups, skip, keep, top, keep * top + 1))

    @cache
    def rates() -> list[Poly]:
        return poly.rates_by_count((count, die.ratio()) for count, die in groups if not die.finite)

    def onset() -> int:
        return max(die.onset() for _, die in groups) + 1

    def recurrence() -> tuple[Poly, int]:
        # Raising the r highest dice by one multiplies the chance of a roll by a product of r rates, and adds
        # to the sum as many of them as are kept. Each r therefore gives one factor of the denominator.
        # With nothing skipped, r < keep lifts kept dice only: their own denominators serve, and are shorter.
        factors, fewest_lifted = [], skip + 1
        if not skip:
            factors = [poly.power(die.ratio()[1], min(count, keep - 1)) for count, die in groups]
            fewest_lifted = keep
        factors += [poly.stretched(rates()[r], min(r - skip, keep)) for r in range(fewest_lifted, len(rates()))]
        return poly.product(factors), keep * onset() + 1

    def moment() -> Fraction:
        return kept_mean(groups, skip, keep, onset(), rates)

    def terms(n: int) -> Poly:
        count, die = groups[0]
        if len(groups) == 1 and keep > 1:
            if not skip:
                return highest(count, die, keep, n)
            if skip + keep == count:
                return _lowest(count, die, keep, n)
        return _first_terms(groups, skip, keep, n, n)

    return Series.following(Fraction(1), terms, recurrence, moment, cache(partial(_reach, groups, skip, keep)))


def _reach(groups: Sequence[tuple[int, Series]], skip: int, keep: int, share: float) -> int:
    """Somewhat short of where the sum leaves that share beyond it. Floats will do, since it only guides a search.

    About count * tail dice pass each level, and the mean adds up those that are kept. To first order the sum moves
    with each die as far as that lies among the levels that only some kept dice pass, which gives its variance. It
    gets far out by that spread, as a normal sum would, or by one die that goes on and on; and mostly by some of both.
    """
    if (
        sum(count for count, _ in groups) < _MANY
        or not _RARE < share <= 1 / 2
        or any(die.size == inf for _, die in groups)
    ):
        return 0
    levels, passing = 8, [inf]
    while passing[-1] > (skip or share):
        levels *= 2
        tails = [(count, _rough_tails(die, levels)) for count, die in groups]
        passing = [sum(count * tail[level] for count, tail in tails) for level in range(levels)]
    mean = sum(min(dice - skip, keep) for dice in passing if dice >= skip + 1)
    open_levels, variance = [level for level, dice in enumerate(passing) if 1 <= dice - skip < keep], 0.0
    for count, tail in tails:
        square = sum((2 * place + 1) * tail[level] for place, level in enumerate(open_levels))
        variance += count * max(square - sum(tail[level] for level in open_levels) ** 2, 0)
    rarity = -2 * log(share)
    by_spread = sqrt(variance * max(rarity - log(tau * rarity), 0))  # the normal tail, by its first term
    by_one_die = 0 if skip else sum(2 * share < dice < 1 for dice in passing)
    return int(0.97 * (mean + max(by_spread, by_one_die) + min(by_spread, by_one_die) / 3))


def _rough_tails(die: Series, levels: int) -> list[float]:
    """The chance that it is over 0, 1, 2 and so on."""
    head = die.terms(levels)
    return [float(1 - so_far) for so_far in accumulate(head[level] for level in range(levels))]


def _lowest(count: int, die: Series, keep: int, terms: int) -> Poly:
    """The last die kept shows a face, as do all those kept but the j under it. Only so many fit in a wanted sum."""
    head = die.terms(terms)
    limits.charge(series_costs.lowest_of_endless(keep, terms, poly.bits(head), count))
    over, total = poly.rational(1), Poly()
    for face in range(terms):
        on = head[face]
        over -= on
        if on:
            scale = on.q.lcm(over.q)
            ways = ways_by_better(count, keep, int(on * scale), int(over * scale))
            room, fewest = terms - face, max(keep - (terms - 1) // face, 0) if face else 0
            lower = head.truncate(min(face, room)) * scale
            part, power = Poly(), lower.pow_trunc(fewest, room)
            for j in range(fewest, keep):
                if j > fewest:
                    power = power.mul_low(lower, room)
                shift = face * (keep - 1 - j)
                part += (power.truncate(room - shift) * ways[j]).left_shift(shift)
            total += (part / scale**count).left_shift(face)
    return total


def _first_terms(groups: Sequence[tuple[int, Series]], skip: int, keep: int, top: int, terms: int) -> Poly:
    """A kept die of `top` or more puts the sum beyond the first `top` terms, so those faces can be one face."""
    dice = []
    for count, die in groups:
        head = die.terms(top)
        weights = [int(weight) for weight in head.numer().coeffs()]
        beyond = int(head.denom()) - sum(weights)
        dice.append((count, [beyond, *[0] * (top - len(weights)), *reversed(weights)]))
    sums = kept_sum(dice, range(top, -1, -1), skip, keep, below=terms)
    rolls = prod(sum(weights) ** count for count, weights in dice)
    return Poly([sums.get(total, 0) for total in range(terms)], rolls)
