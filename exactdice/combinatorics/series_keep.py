"""Order statistics of dice with no highest face."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate
from math import inf, log, prod, sqrt, tau

from exactdice.combinatorics import costs
from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics.keep import Keep
from exactdice.combinatorics.keep_methods import kept_sum, ways_to_keep
from exactdice.combinatorics.polynomials import Poly
from exactdice.combinatorics.series import Series
from exactdice.combinatorics.series_highest import highest
from exactdice.combinatorics.series_lowest import cost_of_lowest, lowest
from exactdice.combinatorics.series_mean import kept_mean
from exactdice.combinatorics.series_mixed import highest_of_mixed
from exactdice.errors import LimitError
from exactdice.limits import Budget, fits

_WORTH = 2_000_000  # steps, for a guess at the reach
_MANY = 12  # dice, from which a guess at their reach saves more than it costs
_LONG = 1000  # coefficients in a die's ratio, from which it does for fewer
_RARE = 1e-12  # the least share that it is made for


def kept_series(groups: Sequence[tuple[int, Series]], skip: int, keep: int) -> Series:
    """The sum of the `keep` dice that follow the `skip` highest. Each group is a count and one die's chances."""
    endless = sum(count for count, die in groups if not die.finite)
    top = max((die.polynomial.length() for _, die in groups if die.finite), default=0)
    if endless <= skip:  # they can only push others in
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
        if endless == 1:  # past the others it is kept whole, which needs only its own mean
            return kept_mean(groups, skip, keep, top, rates)
        return kept_mean(groups, skip, keep, onset(), rates)

    def terms(n: int) -> Poly:
        (count, die), *others = groups
        if keep > 1 and not skip:
            return highest_of_mixed(groups, keep, n) if others else highest(count, die, keep, n)
        if keep > 1 and _is_quicker_from_below(groups, skip, keep, n):
            return lowest(groups, skip, keep, n)
        return _first_terms(groups, skip, keep, n, n)

    return Series.following(Fraction(1), terms, recurrence, moment, cache(partial(_reach, groups, skip, keep)))


def _reach(groups: Sequence[tuple[int, Series]], skip: int, keep: int, share: float) -> int:
    """Somewhat short of where the sum leaves that share beyond it. Floats will do, since it only guides a search.

    About count * tail dice pass each level, and the mean adds up those that are kept. To first order the sum moves
    with each die as far as that lies among the levels that only some kept dice pass, which gives its variance. It
    gets far out by that spread, as a normal sum would, or by one die that goes on and on; and mostly by some of both.
    """
    longest = max(die.size for _, die in groups)
    is_little = sum(count for count, _ in groups) < _MANY and longest < _LONG
    if is_little or longest >= costs.VAST or not _RARE < share <= 1 / 2:
        return 0
    levels, passing = 8, [inf]
    try:
        with Budget().aside(_WORTH):
            while passing[-1] > (skip or share):
                levels *= 2
                tails = [(count, _rough_tails(die, levels)) for count, die in groups]
                passing = [sum(count * tail[level] for count, tail in tails) for level in range(levels)]
    except LimitError:
        return 0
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
    head = die.listed(levels)
    return [float(1 - so_far) for so_far in accumulate(head[level] for level in range(levels))]


def _is_quicker_from_below(groups: Sequence[tuple[int, Series]], skip: int, keep: int, terms: int) -> bool:
    """It is unless many dice are dropped there, or there are many kinds, since it deals each of them."""
    dropped = sum(count for count, _ in groups) - skip - keep
    if dropped <= keep and len(groups) == 1:
        return True
    below = cost_of_lowest(groups, skip, keep, terms)
    problem = Keep([(count, _cut_off(die, terms)) for count, die in groups], range(terms, -1, -1), skip, keep)
    if skip > dropped:
        problem = problem.mirrored()
    as_finite = [cost.steps for _, cost in ways_to_keep(problem) if fits(cost)]
    return not as_finite or (fits(below) and below.steps < min(as_finite))


def _cut_off(die: Series, top: int) -> list[int]:
    """The weights from the face `top` down, which stands for all those beyond it too."""
    head = die.terms(top)
    weights = [int(weight) for weight in head.numer().coeffs()]
    beyond = int(head.denom()) - sum(weights)
    return [beyond, *[0] * (top - len(weights)), *reversed(weights)]


def _first_terms(groups: Sequence[tuple[int, Series]], skip: int, keep: int, top: int, terms: int) -> Poly:
    """A kept die of `top` or more puts the sum beyond the first `top` terms, so those faces can be one face."""
    dice = [(count, _cut_off(die, top)) for count, die in groups]
    sums = kept_sum(dice, range(top, -1, -1), skip, keep)
    rolls = prod(sum(weights) ** count for count, weights in dice)
    return Poly([sums.get(total, 0) for total in range(terms)], rolls)
