"""The most consecutive faces among the best dice of a pool, or among all. A fold gives the same, more slowly.

The rolls that stay within some faces hang only on the weight that those have on each kind of die. Let a power of t
stand for each such set of weights, so that powers add as faces join. A face that may show is then a factor t^w, and one
that must show is t^w - 1.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from math import prod
from operator import add, mul, sub
from typing import Any

from flint import fmpz_poly

from exactdice.combinatorics.keep import Group, Keep
from exactdice.combinatorics.sums import Weights

Within = tuple[int, ...]  # the weight of some faces on each kind of die


def _by_face(groups: Sequence[Group]) -> Iterator[Within]:
    return zip(*[weights for _, weights in groups], strict=True)


def most_terms(groups: Sequence[Group]) -> int:
    """A power tells how many there are of the faces that weigh alike. For like dice it may be just their weight."""
    terms = prod(faces + 1 for faces in Counter(_by_face(groups)).values())
    return min(terms, sum(groups[0][1]) + 1) if len(groups) == 1 else terms


def _powers(groups: Sequence[Group]) -> tuple[Sequence[int], list[Within]]:
    """The power for each face, and what each power stands for."""
    if len(groups) == 1 and most_terms(groups) > sum(weights := groups[0][1]):
        return weights, [(weight,) for weight in range(sum(weights) + 1)]
    power_of, meanings = {}, [(0,) * len(groups)]
    for own, alike in Counter(_by_face(groups)).items():
        power_of[own], fewer = len(meanings), meanings
        for _ in range(alike):
            fewer = [tuple(map(add, within, own)) for within in fewer]
            meanings = meanings + fewer
    return [power_of[own] for own in _by_face(groups)], meanings


def longest_run(problem: Keep, ways: Callable[[int, int], int] = pow) -> Iterator[Weights]:
    """As differences of "no run is longer than m". The points are the faces, and no die is skipped.

    Faces join one at a time, from the best. Each spoils only the rolls where it ends a run of m + 1, which a gap or an
    absent face must precede. If dice are dropped, it spoils them only if one that shows it is kept.

    `ways(weight, dice)` counts the rolls within some faces. For a whole hand of cards it is a binomial.
    """
    groups, faces, _, keep = problem
    powers, meanings = _powers(groups)
    counts, one = [count for count, _ in groups], fmpz_poly([1])
    shows = [one.left_shift(power) - 1 for power in powers]
    follows = [False, *[abs(one - other) == 1 for one, other in pairwise(faces)]]
    rolls = [prod(map(ways, within, counts)) for within in meanings]
    keeping = list(_keeping(problem, powers, meanings)) if keep < sum(counts) else []
    runs = dict(enumerate(shows))  # by last face, each run of m + 1 that the dice allow
    found: Weights = {}
    before = 0
    for most in range(1, min(keep, len(faces)) + 1):
        shorter = runs
        runs = {last: shorter[last - 1] * shows[last] for last in shorter if follows[last] and last - 1 in shorter}
        clear = [one]  # the rolls with no such run, by how many faces have joined
        spoilt = 0  # the rolls in which one is kept
        for last, power in enumerate(powers):
            clear.append(clear[last].left_shift(power))
            if last in runs:
                first = last - most
                free = clear[first - 1 if follows[first] else first]  # the faces that may show what they like
                clear[-1] -= runs[last] * free
                if keeping:
                    spoilt += _weighed(shorter[last - 1] * free, keeping[last])
        no_longer = rolls[-1] - spoilt if keeping else _weighed(clear[-1], rolls)
        if no_longer > before:
            found[most], before = no_longer - before, no_longer
        yield found


def _weighed(terms: fmpz_poly, rolls: Sequence[Any]) -> int:
    return int(sum(map(mul, map(int, terms.coeffs()), rolls)))


def _keeping(problem: Keep, powers: Sequence[int], meanings: list[Within]) -> Iterator[list[Any]]:
    """For each face and power: the rolls in which a kept die shows the face, and those above it stay within the power.

    Too few dice are above it to fill the kept places, and not all of the others are under it.
    """
    highest = accumulate(powers, initial=0)
    too_few = (_too_few_above(problem, face, meanings[: power + 1]) for face, power in enumerate(highest))
    for on_or_under, under in pairwise(too_few):
        yield list(map(sub, on_or_under, under))


def _too_few_above(problem: Keep, face: int, meanings: list[Within]) -> list[Any]:
    """With y for a die that is above, these are the first terms of the product of (low + y high)^count."""
    groups, _, _, keep = problem
    by_number = [fmpz_poly([sum(weights[face:]), 1]).pow_trunc(count, keep) for count, weights in groups]
    found = []
    for within in meanings:
        rolls, *others = [own(fmpz_poly([0, high])) for own, high in zip(by_number, within, strict=True)]
        for other in others:
            rolls = rolls.mul_low(other, keep)
        found.append(rolls(1))
    return found
