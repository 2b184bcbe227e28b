"""The most dice alike, as differences of "no face shows more than m times". A fold gives the same, more slowly."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from math import comb, factorial, prod
from operator import mul
from typing import NamedTuple

from flint import fmpq, fmpq_poly, fmpz

from exactdice.combinatorics.keep import Group, Keep
from exactdice.combinatorics.sums import Weights


def _at_most(most: int, faces: int, choices: list[int], powers: Callable[[int], list[int]]) -> list[int]:
    """For each number of dice, their rolls on like faces in which none shows more than `most` times.

    One more die can show any face, which spoils the roll only if that face already had `most`:
    W(n + 1) = faces (W(n) - C(n, most) V(n - most)), where V counts the same on one face fewer. `choices` has those
    C(n, most), for n from `most` to one under the last number of dice.
    """
    dice = most + len(choices)
    fewer = [1] + [0] * dice
    for used in range(max(1, faces - dice // (most + 1)), faces + 1):
        needed = dice - (faces - used) * (most + 1)
        ways = powers(used)[: min(most, needed) + 1]
        rolls = ways[-1]
        for spoilt in map(mul, choices[: max(needed - most, 0)], fewer):
            rolls = used * (rolls - spoilt)
            ways.append(rolls)
        fewer = ways
    return fewer


def of_alike(count: int, weights: Sequence[int]) -> Iterator[Weights]:
    """Among all of `count` like dice."""
    alike, total = {weight: weights.count(weight) for weight in set(weights) if weight}, sum(weights)
    powers = cache(lambda base: list(accumulate([base] * count, mul, initial=1)))
    found: Weights = {}
    before, choices, least = 0, [1] * (count + 1), -(-count // sum(alike.values()))
    for most in range(1, count + 1):
        choices = list(accumulate(choices[:-1]))  # C(n, most) for n from `most` to `count`, by Pascal's rule
        rolls = 0
        if 2 * most > count:  # only one face can show this often, so count its rolls directly
            for weight, faces in alike.items():
                rolls += faces * powers(weight)[most] * powers(total - weight)[count - most] * choices[-1]
        elif most >= least:
            by_weight = {weight: _at_most(most, faces, choices[:-1], powers) for weight, faces in alike.items()}
            rolls = _shared_out(by_weight, powers) - before
            before += rolls
        if rolls:
            found[most] = rolls
        yield found


def _shared_out(by_weight: dict[int, list[int]], powers: Callable[[int], list[int]]) -> int:
    """The rolls of all the dice, from those of each number of dice on the faces of each weight."""
    rolls, *others = [ways if w == 1 else list(map(mul, ways, powers(w))) for w, ways in by_weight.items()]
    for other in others:  # choose which dice show the faces of each weight
        sizes = [len(rolls) - 1] if other is others[-1] else range(len(rolls))
        rolls = [sum(comb(n, i) * rolls[i] * other[n - i] for i in range(n + 1)) for n in sizes]
    return rolls[-1]


def number_of_sets(count: int, sides: int, size: int) -> Weights:
    """How many faces of fair dice show `size` times or more.

    Let a face that shows i times be z^i / i!, so that the rolls are count! times the term in z^count of a product over
    the faces. Those with j sets choose j faces for the terms from `size` up, and give the others the terms before.
    """
    most, too_few = min(sides, count // size), _showing(1, min(size - 1, count))
    enough = _showing(1, count) - too_few
    others = [too_few.pow_trunc(sides - most, count + 1)]
    for _ in range(most):
        others.append(others[-1].mul_low(too_few, count + 1))
    found, chosen = {}, fmpq_poly([factorial(count)])
    for sets in range(most + 1):
        if rolls := chosen.mul_low(others.pop(), count + 1)[count]:
            found[sets] = comb(sides, sets) * int(rolls)
        chosen = chosen.mul_low(enough, count + 1)
    return found


def are_nested(groups: Sequence[Group]) -> bool:
    """Whether each kind of die is the largest one without its best faces, as a d6 is a d8 without the 7 and 8."""
    largest = max((weights for _, weights in groups), key=sum)
    return all(list(weights[_best(weights) :]) == list(largest[_best(weights) :]) for _, weights in groups)


def _best(weights: Sequence[int]) -> int:
    return next(face for face, weight in enumerate(weights) if weight)


class _Face(NamedTuple):
    """`dice` are those that have this face or a better one. The lists go by how many of those have been placed."""

    weight: int
    dice: int
    orders: list[fmpz]  # in which so many can be picked
    endings: list[fmpz]  # the same, times the ways for all other dice to fall on worse faces


def _faces(problem: Keep) -> Iterator[_Face]:
    groups, end = problem.groups, problem.skip + problem.keep
    largest = max((weights for _, weights in groups), key=sum)
    under, bests = sum(largest), [_best(weights) for _, weights in groups]
    for face, weight in enumerate(largest):
        under -= weight
        dice = sum(count for (count, _), best in zip(groups, bests, strict=True) if best <= face)
        smaller = prod(sum(own) ** count for (count, own), best in zip(groups, bests, strict=True) if best > face)
        orders = list(accumulate(range(dice, max(dice - end + 1, 0), -1), mul, initial=fmpz(1)))
        last = smaller * fmpz(under) ** (dice - len(orders) + 1)
        falling = list(accumulate([under] * (len(orders) - 1), mul, initial=last))
        yield _Face(weight, dice, orders, list(map(mul, orders, reversed(falling))))


def of_kept(problem: Keep) -> Iterator[Weights]:
    """Among any run of places in a pool of nested dice. The points play no part."""
    faces, found, before = list(_faces(problem)), Weights(), 0
    for most in range(1, problem.keep + 1):
        if most < problem.keep:
            rolls = _kept_at_most(faces, problem.skip, problem.keep, most)
        else:
            rolls = prod(sum(weights) ** count for count, weights in problem.groups)
        if rolls > before:
            found[most], before = rolls - before, rolls
        yield found


def _kept_at_most(faces: Sequence[_Face], skip: int, keep: int, most: int) -> int:
    """Go down the faces, with y^p for the rolls that have p dice placed, over the orders in which p can be picked.

    Then c more dice on a face of weight w are a factor (w y)^c / c!, whatever p is. Dice in skipped places do not
    count towards the `most`. Once no more than `most` kept places are open, the other dice may fall in any way.
    """
    going, open_until, rolls, last = fmpq_poly([1]), skip + keep - most, fmpq(), faces[0]
    for face in faces:
        if face.dice > last.dice:  # smaller dice join in, so there are more to pick from
            going = fmpq_poly([share * last.orders[p] / face.orders[p] for p, share in enumerate(going.coeffs())])
        showing, skipping = _showing(face.weight, skip + most), going.truncate(skip)
        going = (going - skipping).mul_low(showing.truncate(most + 1), face.dice + 1)
        if skip:
            going += skipping.mul_low(showing, min(skip + most, face.dice) + 1)
        ended = going.numer().right_shift(open_until).coeffs()
        rolls += fmpq(sum(map(mul, ended, face.endings[open_until:])), going.denom())
        going, last = going.truncate(open_until), face
    return int(rolls.p)


@lru_cache(maxsize=16)
def _showing(weight: int, most: int) -> fmpq_poly:
    """e^(w y), up to so many dice."""
    orders = factorial(most)
    terms = accumulate(range(1, most + 1), lambda term, dice: term * weight // dice, initial=orders)
    return fmpq_poly(list(terms), orders)
