"""Reads of a named pool that the body only compares with fixed numbers, as in `if highest(r) == 20 then 2 * r else r`.

Answers on the same side of each number are all one to the body. So one stands for each kind, and the cases are fewer.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeAlias

from exactdice import limits
from exactdice.dice.outcomes import Number
from exactdice.dice.parts import dice_of, is_finite
from exactdice.dice.pool import Pool
from exactdice.dice.queries import stand_in
from exactdice.notation import costs
from exactdice.notation.answering import Answers, answers
from exactdice.notation.shortcuts import NotWhole, shortcut_to_setting
from exactdice.notation.sighting import looks_of
from exactdice.notation.step import Step
from exactdice.notation.syntax import Compare, Let, Name, Node
from exactdice.notation.uses import chain_of, uses_of
from exactdice.notation.values import Look, Names

Edges: TypeAlias = tuple[int, ...]  # the numbers that an answer is compared with, ascending


def edges_of(step: Step, let: Let, pool: Pool, looks: Sequence[Look]) -> tuple[Edges, ...]:
    """For each look, and none for one whose answer is used in any other way. Empty if no look has any."""
    if len(looks) < 2:
        return ()
    if step.as_pool not in let.compared:
        let.compared[step.as_pool] = _other_sides(let, step.as_pool)
    sides = let.compared[step.as_pool]
    if not any(sides.values()) or not is_finite(pool.part) or not all(die.faces.numeric for die in dice_of(pool.part)):
        return ()
    known = _fixed_names(let, step.names)
    edges, needed = {look: set[int]() for look in looks}, set[Look]()
    for read, others in sides.items():
        asked = looks_of(step.evaluator, [read], step.names, let.key)
        numbers = [_number(other, known) for other in others]
        if len(asked) == 1 and numbers and None not in numbers:  # a read that asks one thing is its answer
            edges[asked[0]].update(numbers)
        else:
            needed.update(asked)
    return tuple(() if look in needed else tuple(sorted(edges[look])) for look in looks)


def _other_sides(let: Let, as_pool: bool) -> dict[Node, list[Node]]:
    """For each read, what it is compared with, if that is all. A later name passes its value on to its own reads."""
    facing: dict[Node, Node] = {}
    for node in let.body.walk(into_rules=False):
        if isinstance(node, Compare):
            facing |= {node.left: node.right, node.right: node.left}
    named = {later.value: uses_of(later, as_pool).reads for later in chain_of(let.body)}
    found = {}
    for read in filter(None, uses_of(let, as_pool).reads):
        uses = named.get(read, [read])
        found[read] = [facing[use] for use in uses if use in facing and (use is read or isinstance(use, Name))]
        if len(found[read]) < len(uses):
            found[read] = []
    return found


def _fixed_names(let: Let, names: Names) -> Names:
    known = {key: names[key] for key in let.body.free() - {let.key}}
    for later in chain_of(let.body):
        known[later.key] = _number(later.value, known)
    return known


def _number(node: Node, known: Names) -> Any:
    """None unless it is a whole number that is known before the pool is rolled."""
    if node.free() <= known.keys() and (quick := shortcut_to_setting(node)):
        with suppress(NotWhole):
            return quick(known)
    return None


class Merger:
    """A fold that is told the edges has fewer states. But a `let` may come round with other numbers each time, so from
    the second on they all share one fold that is told none.
    """

    def __init__(self) -> None:
        self._first: dict[Hashable, Sequence[Edges]] = {}
        self._unmerged = lru_cache(maxsize=64)(lambda key, pool, looks: list(answers({key: pool}, looks, depth=1)))

    def merged(
        self, key: str, pool: Pool, looks: tuple[Look, ...], edges: Sequence[Edges]
    ) -> list[tuple[Number, Answers]]:
        """Each set of stand-ins, with its share."""
        if self._first.setdefault((key, pool, looks), edges) == edges:
            looks = tuple((view, query._replace(edges=own)) for (view, query), own in zip(looks, edges, strict=True))
        cases = self._unmerged(key, pool, looks)
        limits.charge(costs.merging_cases(len(cases)))
        shares: dict[Answers, Number] = defaultdict(int)
        for share, values in cases:
            shares[tuple(map(stand_in, values, edges))] += share
        return [(share, values) for values, share in shares.items()]
