"""The loops over tables of outcome and weight that a distribution is made with."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain, pairwise
from math import lcm
from operator import itemgetter
from typing import Any, TypeAlias, TypeVar

from exactdice import limits
from exactdice.combinatorics.keep import Group
from exactdice.combinatorics.sums import for_products
from exactdice.dice import costs, outcomes
from exactdice.dice.agreement import agreed
from exactdice.dice.outcomes import Outcome, number, order
from exactdice.errors import DiceError

T = TypeVar("T")
Weighted: TypeAlias = Mapping[Outcome, int]  # ascending

_NUMBERS = frozenset([int, Fraction])


def tallied(pairs: Iterable[tuple[Outcome, int]]) -> tuple[dict[Outcome, int], bool]:
    """The weights given for each outcome, added up and in order; and whether the outcomes are all numbers."""
    possible = list(filter(itemgetter(1), pairs))
    if not possible:
        raise DiceError("a die needs at least one face with some weight")
    faces: Sequence[Outcome]
    faces, amounts = zip(*possible, strict=True)
    kinds = set(map(type, faces))
    if bool in kinds and kinds & _NUMBERS:  # beside numbers, yes is 1 and no is 0
        faces = [int(face) if isinstance(face, bool) else face for face in faces]
        kinds.remove(bool)
    numeric = kinds <= _NUMBERS
    is_plain = kinds in ({int}, {bool}) or (kinds == {tuple} and _hold_only_integers(faces))
    if not numeric and not is_plain:
        faces = agreed(faces)
    weights: dict[Outcome, int] = {}
    for face, weight in zip(faces, amounts, strict=True):
        weights[face] = weights.get(face, 0) + weight
    in_order = sorted(weights) if is_plain else _ascending(list(weights), kinds)
    return {face: weights[face] for face in in_order}, numeric


def _hold_only_integers(tuples: Iterable[tuple[Any, ...]]) -> bool:
    """As listed rolls do, perhaps one level down. Python can then be left to compare and sort them."""
    inside = list(chain.from_iterable(tuples))
    kinds = set(map(type, inside))
    return kinds <= {int} or (kinds == {tuple} and _hold_only_integers(inside))


def _ascending(faces: list[Outcome], kinds: set[type]) -> list[Outcome]:
    """As `outcomes.order` sorts them. Numbers need no such key, whether alone or as one place in like tuples."""
    if kinds <= _NUMBERS:
        return sorted(faces, key=outcomes.number_order)
    are_tuples = len(kinds) == 1 and isinstance(faces[0], tuple)
    if not are_tuples or len(faces) == 1 or len(set(map(len, faces))) > 1:
        return sorted(faces, key=outcomes.order)
    columns: list[Iterable[Any]] = []
    for column in zip(*faces, strict=True):
        if set(map(type, column)) - {bool} <= _NUMBERS:
            columns.append(column)
        else:
            columns.append(map(outcomes.order, column))
    keyed = zip(zip(*columns, strict=True), faces, strict=True)
    return [face for _, face in sorted(keyed, key=itemgetter(0))]


def under_level_over(first: Weighted, second: Weighted) -> tuple[int, int, int]:
    """The weights of the first roll being less than, equal to and more than the second. Both are of numbers.

    Both are sorted, so each outcome of the shorter cuts the longer in three.
    """
    if len(first) < len(second):
        return under_level_over(second, first)[::-1]
    values, weights, total = list(first), list(first.values()), sum(first.values())
    limits.charge(costs.testing(len(first), len(second), total.bit_length()))
    under = level = passed = start = 0
    other_total = sum(second.values())
    for value, weight in zip(second, for_products(second.values(), other_total.bit_length()), strict=True):
        stop = bisect_left(values, value, start)
        passed, start = passed + sum(weights[start:stop]), stop
        under += weight * passed
        level += weight * sum(weights[stop : bisect_right(values, value, stop)])
    return int(under), int(level), total * other_total - int(under + level)


def weighted_sum(table: Weighted, power: int) -> Fraction:
    """Of each outcome to that power, times its weight."""
    over: dict[int, int] = {}  # adding fractions is slow, so numerators over one denominator are added first
    for x, weight in zip(map(number, table), table.values(), strict=True):
        over[x.denominator] = over.get(x.denominator, 0) + x.numerator**power * weight
    terms = [Fraction(above, under**power) for under, above in over.items()]
    while len(terms) > 1:  # in pairs, so that few sums meet the long common denominator
        bits = 2 * max(term.denominator for term in terms).bit_length()
        limits.charge(costs.reducing(len(terms), bits, "this mean"))
        terms = [sum(terms[i + 1 : i + 2], terms[i]) for i in range(0, len(terms), 2)]
    return terms[0]


def common_denominator(values: Collection[Outcome]) -> int:
    """The least number that makes every value whole."""
    if set(map(type, values)) == {int}:
        return 1
    parts = 1
    for under in {number(value).denominator for value in values}:
        parts = lcm(parts, under)
        limits.charge(costs.table(len(values), parts.bit_length(), "these fractions"))  # each becomes that large
    return parts


def by_face(groups: Sequence[tuple[int, Weighted]]) -> tuple[list[Outcome], list[Group]]:
    """Every face from the highest down, and each group's weight for it."""
    if len(groups) == 1:
        count, die = groups[0]
        return list(die)[::-1], [(count, list(die.values())[::-1])]
    every_face = agreed([face for _, die in groups for face in die])
    if set(map(type, every_face)) == {int}:
        faces = sorted(set(every_face), reverse=True)
        return faces, [(count, [die.get(face, 0) for face in faces]) for count, die in groups]
    faces, remaining = sorted(set(every_face), key=order, reverse=True), iter(every_face)
    dice = [(count, {next(remaining): weight for weight in die.values()}) for count, die in groups]
    return faces, [(count, [weights.get(face, 0) for face in faces]) for count, weights in dice]


def by_points(points: Sequence[T], groups: Sequence[Group]) -> tuple[list[T], list[Group]]:
    """Faces in a row that score alike become one face, since it cannot matter which of them is kept.

    Among mixed dice they must weigh alike too. That preserves the face at which a d8 becomes a d6: see `homes_by_face`.
    """
    faces: Sequence[object] = points
    if len(groups) > 1:
        faces = list(zip(points, *[weights for _, weights in groups], strict=True))
    starts = [0, *[place for place in range(1, len(faces)) if faces[place] != faces[place - 1]]]
    runs = [slice(start, stop) for start, stop in pairwise([*starts, len(faces)])]
    merged: list[Group] = [(count, [sum(weights[run]) for run in runs]) for count, weights in groups]
    return [points[start] for start in starts], merged
