"""The cases that a `let` tries: as few as its body can tell apart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from exactdice import limits
from exactdice.dice.conditions import Faces
from exactdice.dice.distribution import Distribution
from exactdice.dice.expansion import Value, settled
from exactdice.dice.outcomes import Number
from exactdice.dice.pool import Pool, rolls_of
from exactdice.dice.queries import View
from exactdice.dice.records import fields_of
from exactdice.dice.unbounded import Unbounded, unrolled
from exactdice.errors import LimitError
from exactdice.notation import compared, costs, like_faces, one_sum
from exactdice.notation.answering import Answers, answers
from exactdice.notation.step import Step
from exactdice.notation.sums import Unknown, sums_of
from exactdice.notation.syntax import Field, Let
from exactdice.notation.uses import uses_of
from exactdice.notation.values import BARE, Look, Open, Sighted, is_fixed


class Case(NamedTuple):
    """One way that the named roll can fall. Any Open roll in `bound` is read under `token`."""

    share: Number
    bound: Value
    token: object = None
    is_open: bool = False


def of_outcomes(step: Step, let: Let, roll: Distribution) -> list[Case]:
    """The outcomes with their weights. Numbers in one zone are one case, as are records alike in each field read."""
    if roll.numeric:
        if edges := _edges(step, let):
            return [Case(sum(zone.values()), min(zone)) for zone in compared.by_zone(roll, edges)]
        return [Case(weight, outcome) for outcome, weight in roll.weight_of.items()]
    uses = uses_of(let, step.as_pool)
    fields = {read.name for read in uses.reads if isinstance(read, Field)}
    only_fields = all(isinstance(read, Field) for read in uses.reads)
    if not fields or not only_fields or not all(map(fields.issubset, set(map(fields_of, roll.weight_of)))):
        return [Case(weight, outcome) for outcome, weight in roll.weight_of.items()]
    seen_of, stand_ins, shares = attrgetter(*fields), dict[Value, Value](), defaultdict[Value, int](int)
    for record, weight in roll.weight_of.items():
        stand_ins.setdefault(seen := seen_of(record), record)
        shares[seen] += weight
    return list(map(Case, shares.values(), stand_ins.values()))


def of_zones(step: Step, let: Let, roll: Unbounded) -> list[Case]:
    """For an endless roll that is only compared. Empty if they are dear, since a far test may never be reached."""

    def cases(edges: Sequence[Number]) -> list[Case]:
        return [Case(share, compared.nearest(zone)) for share, zone in compared.zones(roll, edges)]

    if edges := _edges(step, let):
        with suppress(LimitError):
            return limits.attempted(partial(cases, edges), costs.parting_an_endless_roll())
    return []


def _edges(step: Step, let: Let) -> list[Number] | None:
    return compared.ties(Unknown(let), sums_of(let, step.as_pool), step.names)


def of_answers(
    merger: compared.Merger,
    key: str,
    pool: Pool,
    looks: tuple[Look, ...],
    factors: tuple[int, ...],
    edges: tuple[compared.Edges, ...],
    depth: int,
) -> list[Case]:
    found: Iterable[tuple[Number, Answers]]
    if any(edges):
        found = merger.merged(key, pool, looks, edges, depth)
    else:
        found = (factors and one_sum.answers(pool, looks, factors, depth)) or answers({key: pool}, looks, depth)
    cases, view = [], View(key)
    for chance, values in found:
        token, is_open = None, False
        if not BARE.issuperset(map(type, values)):
            token = object()
            values = tuple(_bound(value, token) for value in values)
            is_open = Open in map(type, values)
        known = dict(zip(looks, values, strict=True))
        cases.append(Case(chance, Sighted(known, view), token, is_open))
    return cases


def of_rolls(pool: Pool, conditions: frozenset[Faces] | None) -> list[Case]:
    if conditions is not None:
        pool = like_faces.with_fewer_faces(pool, conditions)
    return [Case(chance, dice) for chance, dice in rolls_of(pool)]


def unrolled_to(roll: Unbounded, depth: int) -> Iterator[Case]:
    for chance, value in unrolled(roll, depth):
        token = object()
        bound = _bound(value, token)
        yield Case(chance, bound, token, isinstance(bound, Open))


def _bound(value: Value, token: object) -> Value:
    value = settled(value)
    return value if is_fixed(value) else Open(value, token)
