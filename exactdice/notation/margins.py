"""Two names that are read by their margin, as in `let a = d8!, b = d6! in if a > b then a - b else 0`.

Say that every sum with both in it has them in one proportion, j a + k b. Any pair that comes to the same will then do.
So one name is pinned to a fixed value and the other makes up the margin: one roll, with far fewer cases than the pair.

Each may be compared with fixed numbers too. They are then taken zone by zone, and the pair must stay in its zones. From
the lowest of both, a margin above theirs is reached by raising one name, and a margin below by raising the other.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from exactdice.dice.distribution import Distribution, denominator
from exactdice.dice.outcomes import Number
from exactdice.dice.roll import Roll
from exactdice.errors import UnboundedError
from exactdice.notation import compared, ordering
from exactdice.notation.results import Result, either
from exactdice.notation.step import Step
from exactdice.notation.sums import Sum, Unknown, proportions, sums_of
from exactdice.notation.syntax import Let, Literal, Name, Node
from exactdice.notation.uses import chain_of, uses_of
from exactdice.notation.values import Failed, Names, Pending

_WORTH = 4  # outcomes of the first name for each pair of zones, from which that is quicker than to try them all
_SPARSE = 20  # places from one outcome to the next, on average, or times one factor is the other
_FAR = 1000  # an edge beyond which an endless roll is dear to part


class Side(NamedTuple):
    """One of the two names, as it is in one case of the names outside."""

    let: Let
    rolling: Let  # binds just this name, around all that follows the two
    factor: Number
    edges: tuple[Number, ...] = ()
    roll: Any = None


class Margin(NamedTuple):
    sides: list[Side]
    tests: list[list[Sum]]  # of each name without the other
    reordered: Node | None  # to be worked out instead, if other names are bound between them


Pinning: TypeAlias = tuple[Number, Let, Names]  # a share, the `let` to go on with, and the names that it needs


def margin_of(let: Let, as_pool: bool) -> Margin | None:
    """With the first later name that will do."""
    if as_pool not in let.margins:
        found = (_margin(let, later, as_pool) for later in chain_of(let.body))
        let.margins[as_pool] = next(filter(None, found), None)
    kept: Margin | None = let.margins[as_pool]
    return kept


def _margin(let: Let, later: Let, as_pool: bool) -> Margin | None:
    if uses_of(let, as_pool).pool or uses_of(later, as_pool).pool:
        return None
    if uses_of(later, as_pool).once:  # it has no cases to save
        return None
    sums, pair = sums_of(let, as_pool), (Unknown(let), Unknown(later))
    factors = proportions([one.factors for one in sums if all(name in one.factors for name in pair)], pair)
    if not factors or not all(factors) or not 1 / _SPARSE <= abs(Fraction(*factors)) <= _SPARSE:
        return None
    alone = [one for one in sums if sum(name in one.factors for name in pair) == 1]
    if not all(one.is_test for one in alone):
        return None
    tests = [[one for one in alone if name in one.factors] for name in pair]
    sides = [Side(own, _rolling(own, later.body), factor) for own, factor in zip((let, later), factors, strict=True)]
    if later is let.body and let.key not in later.value.free():
        return Margin(sides, tests, reordered=None)
    if together := ordering.side_by_side(let, later):
        return Margin(sides, tests, together)
    return None


def _rolling(let: Let, body: Node) -> Let:
    return Let(let.name, let.key, Name(let.name, _key_of_rest(let)).over(let), body).over(let)


def _key_of_rest(let: Let) -> str:
    """Of the roll with which this name makes up the margin."""
    return f"{let.key}#margin"


def reordered(let: Let, as_pool: bool) -> Node | None:
    margin = margin_of(let, as_pool)
    return margin and margin.reordered


def by_margin(step: Step, let: Let, roll: Roll, cases_of: Callable[[Side, Side], list[Pinning]]) -> Result | None:
    """The value of the `let`, or None if it is to be had in the usual way. `cases_of` is `pinnings`, with a cache."""
    if not isinstance(let.body, Let) or let in step.names:
        return None
    if not (margin := margin_of(let, step.as_pool)) or margin.reordered:
        return None
    later_roll, trace = step.result(let.body.value)
    if not (sides := _as_rolled(margin, (roll, later_roll), step.names)):
        return None
    if roll.open_ends or later_roll.open_ends:  # it takes long to tell whether two of these are the same
        cases_of = pinnings
    if not (cases := cases_of(*sides)):
        return None
    evaluate = step.evaluator.evaluate
    result = either((share, evaluate(rolling, step.names | names, step.as_pool)) for share, rolling, names in cases)
    if type(result.value) is Failed and isinstance(result.value.error, UnboundedError):
        return None  # the name that was made endless may be finite in the usual way
    return Result(result.value, trace.then(result.trace))


def _as_rolled(margin: Margin, rolls: Sequence[Any], names: Names) -> list[Side]:
    """The two names with their rolls and edges. Empty unless both are rolled numbers whose edges are known."""
    sides = []
    for side, tests, roll in zip(margin.sides, margin.tests, rolls, strict=True):
        edges = compared.ties(Unknown(side.let), tests, names)
        if edges is None or not isinstance(roll, Roll) or not roll.numeric:
            return []
        sides.append(side._replace(edges=tuple(edges), roll=roll))
    return sides


def pinnings(first: Side, second: Side) -> list[Pinning]:
    """The cases of the two names. Empty if they cannot stay in their zones, or have few outcomes to merge."""
    has_corner = first.factor * second.factor < 0 and "lowest" not in first.roll.open_ends + second.roll.open_ends
    if first.edges and second.edges and not has_corner:
        return []
    if any(_has_far_edge(side) or _is_sparse(side.roll) for side in (first, second)):
        return []
    pairs = list(product(compared.zones(first.roll, first.edges), compared.zones(second.roll, second.edges)))
    if not first.roll.open_ends and len(first.roll.weight_of) <= _WORTH * len(pairs):
        return []
    found = []
    for (p, a), (q, b) in pairs:
        in_zones = _in_zones(first._replace(roll=a), second._replace(roll=b))
        found += [(p * q * share, rolling, names) for share, rolling, names in in_zones]
    return found


def _has_far_edge(side: Side) -> bool:
    """An endless roll would be listed up to it, though its test may never be reached."""
    return bool(side.roll.open_ends) and not all(-_FAR <= edge <= _FAR for edge in side.edges)


def _is_sparse(roll: Roll) -> bool:
    """Few pairs would then share a margin."""
    if not isinstance(roll, Distribution):
        return False
    outcomes = roll.outcomes()
    return bool((outcomes[-1] - outcomes[0]) * denominator(roll) > _SPARSE * len(outcomes))


def _in_zones(first: Side, second: Side) -> Iterator[Pinning]:
    margin = _times(first.roll, first.factor) + _times(second.roll, second.factor)
    if not second.edges:
        yield _pinning(1, first, second, margin)
    elif not first.edges:
        yield _pinning(1, second, first, margin)
    else:
        corner = compared.nearest(first.roll) * first.factor + compared.nearest(second.roll) * second.factor
        for share, part in compared.zones(margin, [corner]):
            if (compared.nearest(part) - corner) * second.factor >= 0:
                yield _pinning(share, first, second, part)
            else:
                yield _pinning(share, second, first, part)


def _pinning(share: Number, pinned: Side, other: Side, margin: Roll) -> Pinning:
    at = compared.nearest(pinned.roll)
    rest = Literal(_times(margin - at * pinned.factor, Fraction(1, other.factor))).over(other.let)
    return share, other.rolling, {pinned.let.key: at, _key_of_rest(other.let): Pending(rest, {})}


def _times(roll: Roll, factor: Number) -> Roll:
    """A product is dear, and most factors are signs."""
    if abs(factor) != 1:
        return roll * factor
    return roll if factor > 0 else -roll
