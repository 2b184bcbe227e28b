"""A named pool that is read only in one sum, such as `highest(r) - lowest(r)` or `count(r, >=7) + count(r, ==10)`.

The body then hangs on that sum alone. So there is a case for each value of it, and not for each set of answers: any
answers that come to the value will do.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from exactdice.dice import joint
from exactdice.dice.pool import Pool
from exactdice.dice.queries import Asks
from exactdice.dice.unbounded import unrolled
from exactdice.notation.sighting import Answers, looks_of
from exactdice.notation.step import Step
from exactdice.notation.syntax import Arithmetic, Braces, Let, Node, Prefix
from exactdice.notation.values import Look


def factors_of(step: Step, let: Let, reads: Sequence[Node], looks: Sequence[Look]) -> tuple[int, ...]:
    """How often the sum counts the answer to each look. Empty unless there is such a sum, with a term for each."""
    if len(looks) < 2 or any(query.asks is not Asks.TOTAL for _, query in looks):
        return ()
    reads = list(dict.fromkeys(reads))
    if not (terms := _sum_with(let.body, set(reads))):
        return ()
    if [looks_of(step.evaluator, [read], step.names, let.key) for read in reads] != [[look] for look in looks]:
        return ()
    return tuple(terms[read] for read in reads)  # a read that asks for one total is that total


def _sum_with(node: Node, reads: set[Node]) -> dict[Node, int] | None:
    if isinstance(node, Braces):  # where a plus sign may join pools
        return None
    if isinstance(node, Arithmetic) and (terms := dict(_terms(node, 1))).keys() >= reads:
        return terms
    needed = next(iter(reads)).free()
    inside = (_sum_with(child, reads) for child in node.children() if needed <= child.free())
    return next(filter(None, inside), None)


def _terms(node: Node, factor: int) -> Iterator[tuple[Node, int]]:
    match node:
        case Arithmetic(is_sum=True):
            for sign, term in zip(("+", *node.symbols), node.operands, strict=True):
                yield from _terms(term, factor if sign == "+" else -factor)
        case Arithmetic(symbols=("*",), operands=[Node(integer=int(times)), term] | [term, Node(integer=int(times))]):
            yield from _terms(term, factor * times)
        case Prefix(symbol="-"):
            yield from _terms(node.operand, -factor)
        case _:
            yield node, factor


def answers(pool: Pool, looks: Sequence[Look], factors: Sequence[int], depth: int) -> list[tuple[Fraction, Answers]]:
    """Answers for each value of the sum, with its chance: all but one are 0. Empty if the sum needs cases itself."""
    queries = [query._replace(cuts=pool.cuts + view.cuts + query.cuts) for view, query in looks]
    if not any(factors) or (total := joint.weighted(pool.part, list(zip(factors, queries, strict=True)))) is None:
        return []
    place = next(place for place, factor in enumerate(factors) if factor)
    before, after = (0,) * place, (0,) * (len(looks) - place - 1)
    return [(chance, (*before, value, *after)) for chance, value in unrolled(total / factors[place], depth)]
