"""Sums of the dice kept from a pool, by order statistics. No roll is ever listed.

Faces are numbered from the best down. A group is a number of like dice with the weight of each face, and
`points` says what each face adds to the sum. Every method conditions on the face of the last die kept.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, repeat
from math import comb, gcd, log2
from operator import add, mul
from typing import NamedTuple

from exactdice.combinatorics import big, packed
from exactdice.combinatorics.sums import Given, Weights, for_products

Group = tuple[int, Sequence[int]]
Rounds = Iterator["big.fmpz_poly | list[int] | Weights"]  # one for each face; the last has the weight of each sum


class Keep(NamedTuple):
    """The `keep` dice that follow the `skip` best. The methods in this module take no face with under 0 points."""

    groups: Sequence[Group]
    points: Sequence[int]
    skip: int
    keep: int

    @property
    def sums(self) -> int:
        """How many there are from 0 to the most, possible or not."""
        return self.keep * max(self.points) + 1

    @property
    def dropped(self) -> int:
        """The dice that follow the kept ones."""
        return sum(count for count, _ in self.groups) - self.skip - self.keep

    @property
    def is_in_order(self) -> bool:
        """Whether no face scores more than a better one."""
        return list(self.points) == sorted(self.points, reverse=True)

    def turned(self) -> Keep:
        """The same dice from the worst up."""
        groups = [(count, weights[::-1]) for count, weights in self.groups]
        return Keep(groups, self.points[::-1], self.dropped, self.keep)

    def mirrored(self) -> Keep:
        """Turned, and with each face scoring what it falls short of the most by."""
        top, (groups, points, skip, keep) = max(self.points), self.turned()
        return Keep(groups, [top - point for point in points], skip, keep)

    def from_zero(self, rising: bool = False) -> tuple[Keep, int, int]:
        """From the nearer end, with points that fall to 0 or are `rising` from it. Its sum s is origin + step * s."""
        groups, points, skip, keep = self.turned() if self.skip > self.dropped else self
        origin, step = min(points), gcd(*[point - points[0] for point in points]) or 1
        if (points[0] < points[-1]) != rising:
            origin, step = max(points), -step
        return Keep(groups, [(point - origin) // step for point in points], skip, keep), keep * origin, step


def whole_hand(size: int, cards: Given) -> Keep:
    """From the deck's number of cards with each amount of points."""
    points, numbers = zip(*sorted(cards.items()), strict=True)
    return Keep([(size, numbers)], points, 0, size)


def digit_bits(groups: Sequence[Group]) -> int:
    """Whole bytes that hold any weight of these dice."""
    return 8 * (int(sum(count * log2(sum(weights) or 1) for count, weights in groups) + 0.001) // 8 + 1)


def best_one(problem: Keep) -> Rounds:
    """The best die is no better than a face when every die is; take differences."""
    groups, points = problem.groups, problem.points
    no_better = [1] * len(points)
    for count, weights in groups:
        no_better = [ways * w**count for ways, w in zip(no_better, accumulate(reversed(weights)), strict=True)]
    total: Weights = {}
    for point, (worse, ways) in zip(reversed(points), pairwise([0, *no_better]), strict=True):
        if ways > worse:
            total[point] = total.get(point, 0) + ways - worse
    yield total


def ways_by_better(count: int, keep: int, on: int, under: int, each: int = 1) -> list[int]:
    """For each j under `keep`: the ways to pick j dice to beat a face that the last die kept shows.

    `each` multiplies them once for each of the j. The other m = count - j dice are on the face or under it, with at
    most d = count - keep under. If T(m) counts those rolls then T(d) = (on + under)^d, and one more die spoils only the
    rolls that had exactly d under: T(m + 1) = (on + under) T(m) - C(m, d) under^(d + 1) on^(m - d).
    """
    dropped = count - keep
    ways, spoilt = (on + under) ** dropped, under ** (dropped + 1)
    choices = comb(count, keep - 1) * each ** (keep - 1)
    found, no_better = [], on + under
    for m in range(dropped + 1, count + 1):
        ways = no_better * ways - spoilt
        found.append(choices * ways)
        spoilt = spoilt * on * m // (m - dropped)
        choices = choices * (count - m) // ((m + 1) * each)
    return found[::-1]


def ways_on_one_face(count: int, skip: int, keep: int, over: int, on: int, under: int) -> big.fmpz:
    """The rolls in which every kept die shows one face, from the weights over it, on it and under it."""
    on, under, each = for_products([on, under, 1], bits=count * (on + under).bit_length())
    by_over = ways_by_better(count, skip + keep, on, under, each)
    return big.fmpz_poly(by_over[: skip + 1])(over)


def last_kept(problem: Keep, group: int = 0) -> Iterator[tuple[int, int, int, big.fmpz_poly]]:
    """Each score of like dice, from the best: the weight on it and under it, and A(x), what a better die adds to it.

    One group among several is given the scores that it lacks too.
    """
    (_, weights), points = problem.groups[group], problem.points
    scores = dict.fromkeys(points, 0)
    for point, weight in zip(points, weights, strict=True):
        scores[point] += weight
    under, better, last = sum(weights), big.fmpz_poly(), points[0]
    for point, weight in scores.items():
        if weight or len(problem.groups) > 1:
            under, better, last = under - weight, better.left_shift(last - point), point
            yield point, weight, under, better
            better += weight


def best_of_alike(problem: Keep) -> Rounds:
    """Every kept die scores the last one's points, and the j better dice add A^j. So a face gives G(A), for a
    polynomial G that has the ways for each j.
    """
    count, keep, total = problem.groups[0][0], problem.keep, big.fmpz_poly()
    for point, weight, under, better in last_kept(problem):
        total += big.fmpz_poly(ways_by_better(count, keep, weight, under))(better).left_shift(keep * point)
        yield total


def shortest(problem: Keep) -> tuple[big.fmpz_poly, int]:
    """Q, which is 1 or x - 1, such that the die times Q has the fewest terms; and how many that is.

    Times x - 1, a run of equally likely faces leaves only its two ends.
    """
    ((_, weights),), points, *_ = problem
    faces, pairs = len(set(points)), pairwise(zip(points, weights, strict=True))
    ends = 2 + sum((high != low + 1) + (high != low + 1 or a != b) for (high, a), (low, b) in pairs)
    if 2 * ends < faces:
        return big.fmpz_poly([-1, 1]), ends
    return big.fmpz_poly([1]), faces


def best_by_shifts(problem: Keep) -> Rounds:
    """As best_of_alike, by Horner's rule on packed numbers, where a product with a few terms is a few shifts.

    With A = c x N / Q, the sum of ways(j) A^j is that of ways(j) c^j x^j Q^(keep - 1 - j) N^j, over a power of Q that
    is the same for every face.
    """
    count, keep, bits = problem.groups[0][0], problem.keep, digit_bits(problem.groups)
    packed.make_room(bits * problem.sums)
    bottom, total, powers = shortest(problem)[0], big.fmpz(), [big.fmpz(1) << bits * (keep - 1)]
    packed_bottom = bottom(big.fmpz(1) << bits)
    for _ in range(keep - 1):
        powers.append((powers[-1] >> bits) * packed_bottom)
    for point, weight, under, better in last_kept(problem):
        common, top = int(better.content()) or 1, (better * bottom).right_shift(1)
        terms = [(bits * power, int(factor) // common) for power, factor in enumerate(top.coeffs()) if factor]
        part = big.fmpz()
        for ways, power in zip(reversed(ways_by_better(count, keep, weight, under, common)), powers, strict=True):
            part = _plus_product(power * ways, part, terms)
        total += part << bits * keep * point
        yield []
    yield packed.digits(int(total // powers[-1]), bits)


def _plus_product(total: big.fmpz, number: big.fmpz, terms: list[tuple[int, int]]) -> big.fmpz:
    """Add the number times each factor, shifted so many bits. Each operation saved is a pass over a long number."""
    for shift, factor in terms:
        term = number if factor in (1, -1) else number * factor
        if shift:
            term <<= shift
        total = total - term if factor == -1 else total + term
    return total


def best_of_plain(problem: Keep) -> Iterator[list[int]]:
    """As best_of_alike, for consecutive faces that are equally likely, but perhaps for the worst.

    With m faces above, A is a multiple of x (1 - x^m) / (1 - x). The power of 1 - x^m has only j + 1 terms, and
    1 / (1 - x) is the same for every face. So Horner's rule in x / (1 - x) leaves sparse additions and running sums.
    """
    ((count, weights),), _, _, keep = problem
    sides, ways = len(weights), []
    for on, under in zip(reversed(weights), accumulate(reversed(weights), initial=0), strict=False):
        ways.append(ways_by_better(count, keep, on, under, each=weights[0]))
    total = [0] * (keep * (sides - 1) + 1)
    signed = [(-1) ** i * comb(keep, i) for i in range(keep + 1)]
    top = sides - 1
    for j in reversed(range(keep)):
        total = [0, *accumulate(total[:-1])]
        signed = list(accumulate(signed[:-1]))  # (1 - x)^j, from the power above it
        by_face = [ways[face][j] for face in range(top)]
        # Term i of face f falls at keep f + i (top - f): evenly spaced in i, and in f too. So go the longer way.
        if j < top:
            for i, factor in enumerate(signed):
                _add_multiple(total, i * top, keep - i, by_face, factor)
        else:
            for face, factor in enumerate(by_face):
                _add_multiple(total, keep * face, top - face, signed, factor)
        yield total
    total[-1] += ways[-1][0]  # nothing beats the top face
    yield total


def _add_multiple(total: list[int], start: int, step: int, terms: list[int], factor: int) -> None:
    place = slice(start, start + step * len(terms), step)
    total[place] = map(add, total[place], map(mul, terms, repeat(factor)))
