"""A named pool that is read only in one sum, such as `highest(r) - lowest(r)` or `count(r, >=7) > count(r, 1)`.

The body then hangs on that sum alone. So there is a case for each value of it, and not for each set of answers: any
answers that come to the value will do.
"""

from collections.abc import Sequence
from fractions import Fraction

from exactdice.dice import joint
from exactdice.dice.pool import Pool
from exactdice.dice.queries import ADDED_UP
from exactdice.dice.unbounded import unrolled
from exactdice.notation.answering import Answers, size_as_count
from exactdice.notation.sighting import looks_of
from exactdice.notation.step import Step
from exactdice.notation.sums import sums_in
from exactdice.notation.syntax import Let, Name, Node
from exactdice.notation.uses import chain_of, uses_of
from exactdice.notation.values import Look


def factors_of(step: Step, let: Let, looks: Sequence[Look]) -> tuple[int, ...]:
    """How often the sum counts the answer to each look. Empty unless there is such a sum, with a term for each."""
    if len(looks) < 2 or any(query.asks not in ADDED_UP for _, query in looks):
        return ()
    if step.as_pool not in let.sums:
        let.sums[step.as_pool] = _reads_in_one_sum(let, step.as_pool)
    terms = let.sums[step.as_pool]
    if [looks_of(step.evaluator, [read], step.names, let.key) for read in terms] != [[look] for look in looks]:
        return ()
    return tuple(terms.values())  # a read that asks for one total is that total


def _reads_in_one_sum(let: Let, as_pool: bool) -> dict[Node, int]:
    """Each with its factor. A later name that is used just once stands for its value."""
    reads = [read for read in uses_of(let, as_pool).reads if read]
    named: dict[Node, Node] = {}
    for later in chain_of(let.body):
        if len(uses := uses_of(later, as_pool).reads) == 1 and isinstance(uses[0], Name):
            named[uses[0]] = later.value
    for factors, _ in sums_in(let, named):
        if all(read in factors for read in reads):
            return {read: factors[read] for read in reads}
    return {}


def answers(pool: Pool, looks: Sequence[Look], factors: Sequence[int], depth: int) -> list[tuple[Fraction, Answers]]:
    """Answers for each value of the sum, with its chance: all but one are 0. Empty if the sum needs cases itself."""
    looks = [size_as_count(*look) for look in looks]
    queries = [query._replace(cuts=pool.cuts + view.cuts + query.cuts) for view, query in looks]
    if not any(factors) or (total := joint.weighted(pool.part, list(zip(factors, queries, strict=True)))) is None:
        return []
    place = next(place for place, factor in enumerate(factors) if factor)
    before, after = (0,) * place, (0,) * (len(looks) - place - 1)
    return [(chance, (*before, value, *after)) for chance, value in unrolled(total / factors[place], depth)]
