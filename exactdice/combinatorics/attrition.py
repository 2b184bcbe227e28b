"""How many rolls of a die it takes to reach a total. No face is under 1.

It takes more than k just if k rolls fall short, and only sums that fall short need be carried on to the next roll.
"""

from collections.abc import Iterator
from itertools import pairwise
from math import gcd

from flint import fmpq

from exactdice import limits
from exactdice.combinatorics import costs, methods, sums
from exactdice.combinatorics.polynomials import ONE, Poly
from exactdice.combinatorics.sums import Given, Weights

_SPARSE = 20  # places from one face to the next, on average, at which a polynomial is too nearly all zeros


def rolls_needed(die: Given, total: int) -> Weights:
    small = {face: weight for face, weight in die.items() if face < total}
    most, whole = -(-total // min(die)), sum(die.values())
    if len(die) == 1 or not small:
        return {most: 1}
    step = sums.step_of(small) or total
    limits.foresee(listing := costs.rolls_needed(most, whole // gcd(whole, die[min(die)])))
    if max(small) - min(small) > _SPARSE * step * len(small):
        limits.foresee(costs.falling_short_sparsely(small, total))
        rounds = _by_sums(small, whole, total)
    else:
        limits.charge(costs.falling_short(small, whole, step, total))
        rounds = _by_products(small, whole, step, total)
    limits.charge(listing)
    short = [fmpq(1), *limits.track(rounds, most - 1, costs.REACHING), fmpq(0)]
    return sums.weights_of(Poly([before - after for before, after in pairwise(short)]).numer(), 1, 1)


def _by_products(die: Given, whole: int, step: int, total: int) -> Iterator[fmpq]:
    """The chance of falling short with 1, 2, ... rolls. Term i stands for the lowest sum and i steps."""
    lowest, so_far = min(die), ONE
    one = Poly([die.get(face, 0) for face in range(lowest, max(die) + 1, step)], whole)
    for room in range(total - lowest, 0, -lowest):
        so_far = so_far.mul_low(one, min(-(-room // step), so_far.length() + one.length()))
        yield so_far(1)


def _by_sums(die: Given, whole: int, total: int) -> Iterator[fmpq]:
    """The same, for faces that lie far apart. How many sums they have shows only as those are made."""
    so_far, unit = die, fmpq(1, whole)  # the chance that a weight of 1 stands for
    while so_far:
        yield unit * sum(so_far.values())
        under = {amount: weight for amount, weight in methods.add(so_far, die).items() if amount < total}
        common = gcd(*under.values())
        so_far, unit = {amount: weight // common for amount, weight in under.items()}, unit * common / whole
