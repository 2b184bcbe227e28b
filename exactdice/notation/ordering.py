"""Names that are bound ahead of their place, as `t` is in `let r = 6d10!, t = 7 in count(r, >= t) - count(r, 1)`.

The reads of a finite pool wait for the names that they need. Those of an exploding pool cannot, since it is unrolled
where it is bound. But names that do not read each other mean the same in any order.
"""

from itertools import takewhile

from exactdice.dice.parts import is_finite
from exactdice.dice.pool import Pool
from exactdice.notation.syntax import Let, Node
from exactdice.notation.uses import Uses, chain_of


class _Early(Let):
    """It is not passed again, so two pools cannot change places for ever."""


def for_pool(let: Let, uses: Uses, pool: Pool) -> Node | None:
    """The same `let` with one later name bound first, if its pool has need of that."""
    if uses.once or not uses.later or type(let) is _Early or is_finite(pool.part):
        return None
    if not let.reordered:
        needs_later = any(uses.later & read.free() for read in uses.reads if read)
        orders = (with_first(let, later) for later in chain_of(let.body))
        let.reordered = (next(filter(None, orders), None) if needs_later else None,)
    return let.reordered[0]


def with_first(let: Let, later: Let) -> Let | None:
    """The same chain with a later name bound first, if that means the same."""
    passed = [let, *takewhile(lambda one: one is not later, chain_of(let.body))]
    if not all(_may_swap(one, later) for one in passed):
        return None
    body = later.body
    for one in reversed(passed):
        body = Let(one.name, one.key, one.value, body).over(one)
    return _Early(later.name, later.key, later.value, body).over(later)


def _may_swap(first: Let, later: Let) -> bool:
    """Nested calls of one rule bind the same keys, so the later one could also hide a name from the first."""
    is_read = first.key in later.value.free()
    would_hide = later.key == first.key or later.key in first.value.free()
    return not is_read and not would_hide
