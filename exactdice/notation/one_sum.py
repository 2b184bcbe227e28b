"""A named pool that is read only in one sum, such as `highest(r) - lowest(r)` or `count(r, >=7) > count(r, 1)`.

The body then hangs on that sum alone. So there is a case for each value of it, and not for each set of answers: any
answers that come to the value will do.
"""

from collections.abc import Sequence
from fractions import Fraction

from exactdice.combinatorics.long_fractions import over_one_denominator
from exactdice.dice import joint
from exactdice.dice.pool import Pool
from exactdice.dice.queries import ADDED_UP
from exactdice.dice.unbounded import unrolled
from exactdice.notation.answering import Answers, size_as_count
from exactdice.notation.sighting import looks_of
from exactdice.notation.step import Step
from exactdice.notation.sums import Unknown, proportions, sums_of
from exactdice.notation.syntax import Let, Node
from exactdice.notation.values import Look


def factors_of(step: Step, let: Let, read_at: Sequence[Node], looks: Sequence[Look]) -> tuple[int, ...]:
    """How often the sum counts the answer to each look. Empty unless there is such a sum, with a term for each."""
    if len(looks) < 2 or any(query.asks not in ADDED_UP for _, query in looks):
        return ()
    reads = set(map(Unknown, read_at))
    sums = [{term: one.factors[term] for term in reads & one.factors.keys()} for one in sums_of(let, step.as_pool)]
    if reads != set().union(*sums) or any(len(one) == 1 for one in sums):  # some read is used by itself
        return ()
    look_of = {}
    for read in reads:
        if len(asked := looks_of(step.evaluator, [read.of], step.names, let.key)) != 1:
            return ()
        look_of[read] = asked[0]
    by_look = []
    for one in sums:
        by_look.append({look_of[read]: factor for read, factor in one.items()})
        if len(by_look[-1]) < len(one):  # it reads one answer twice, which an endless one does not allow
            return ()
    if not (factors := proportions(by_look, looks)):
        return ()
    whole, _ = over_one_denominator(factors)
    return tuple(whole)  # a read that asks for one total is that total


def answers(pool: Pool, looks: Sequence[Look], factors: Sequence[int], depth: int) -> list[tuple[Fraction, Answers]]:
    """Answers for each value of the sum, with its chance: all but one are 0. Empty if the sum needs cases itself."""
    looks = [size_as_count(*look) for look in looks]
    queries = [query._replace(cuts=pool.cuts + view.cuts + query.cuts) for view, query in looks]
    if (total := joint.weighted(pool.part, list(zip(factors, queries, strict=True)))) is None:
        return []
    if 1 in factors:  # a division would take as long as the cases do
        place = factors.index(1)
    else:
        place = next(place for place, factor in enumerate(factors) if factor)
        total /= factors[place]
    before, after = (0,) * place, (0,) * (len(looks) - place - 1)
    return [(chance, (*before, value, *after)) for chance, value in unrolled(total, depth)]
