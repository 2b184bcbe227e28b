"""Names that are bound out of their place, as `t` is in `let r = 6d10!, t = 7 in count(r, >= t) - count(r, 1)`.

The reads of a finite pool wait for the names that they need. Those of an exploding pool cannot, since it is unrolled
where it is bound. And two names are read by their margin only if they are bound side by side. But names that do not
read each other mean the same in any order.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from exactdice.dice.parts import is_finite
from exactdice.dice.pool import Pool
from exactdice.notation.syntax import Let, Node
from exactdice.notation.uses import Uses, chain_of


class _Moved(Let):
    """It does not move again for a margin, so that names cannot change places for ever."""


class _Early(_Moved):
    """Nor is it passed again for a pool."""


def for_pool(let: Let, uses: Uses, pool: Pool) -> Node | None:
    """The same `let` with one later name bound first, if its pool has need of that."""
    if uses.once or not uses.later or type(let) is _Early or is_finite(pool.part):
        return None
    if not let.reordered:
        needs_later = any(uses.later & read.free() for read in uses.reads if read)
        orders = (_with_first(let, later) for later in chain_of(let.body))
        let.reordered = (next(filter(None, orders), None) if needs_later else None,)
    return let.reordered[0]


def _with_first(let: Let, later: Let) -> Node | None:
    passed = [let, *_between(let, later)]
    if not all(_may_swap(one, later) for one in passed):
        return None
    return _chain([later], _chain(passed, later.body), _Early)


def side_by_side(let: Let, later: Let) -> Node | None:
    """The same chain with nothing between these two. None if the later one hangs on the first."""
    before, after = list[Let](), [let]
    for one in _between(let, later):
        is_free = all(_may_swap(other, one) for other in after)
        (before if is_free else after).append(one)
    if isinstance(let, _Moved) or not all(_may_swap(one, later) for one in after):
        return None
    return _chain([*before, let], _chain([later, *after[1:]], later.body), _Moved)


def _between(let: Let, later: Let) -> Iterator[Let]:
    return takewhile(lambda one: one is not later, chain_of(let.body))


def _chain(lets: Sequence[Let], body: Node, kind: type[Let] = Let) -> Node:
    for one in reversed(lets):
        body = kind(one.name, one.key, one.value, body).over(one)
    return body


def _may_swap(first: Let, later: Let) -> bool:
    return first.key not in later.value.free() and not would_hide(first, later)


def would_hide(first: Let, later: Let) -> bool:
    """Nested calls of one rule bind the same keys. So the later one, if it went first, could hide a name."""
    return later.key == first.key or later.key in first.value.free()
