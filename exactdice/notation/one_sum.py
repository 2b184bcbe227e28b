"""A named pool whose reads are all terms of one sum, as in `highest(r, 3) - lowest(r, 3)`.

The body then hangs on that sum alone. So there is a case for each value of it, and not for each set of answers: any
answers that come to the value will do.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from exactdice.dice import joint
from exactdice.dice.outcomes import checked
from exactdice.dice.pool import Pool
from exactdice.dice.queries import Asks
from exactdice.notation.sighting import Answers, looks_of
from exactdice.notation.step import Step
from exactdice.notation.syntax import Arithmetic, Braces, Let, Node, Prefix
from exactdice.notation.values import Look


def factors_of(step: Step, let: Let, reads: Sequence[Node], looks: Sequence[Look]) -> tuple[int, ...]:
    """How often the sum counts the answer to each look. Empty if there is no such sum."""
    if len(looks) < 2 or any(query.asks is not Asks.TOTAL or query.score for _, query in looks):
        return ()
    if not (terms := _sum_with(let.body, set(reads))):
        return ()
    factors = Counter[Look]()
    for read in dict.fromkeys(reads):
        match looks_of(step.evaluator, [read], step.names, let.key):
            case [look]:  # a read that asks for one total is that total
                factors[look] += terms[read]
            case _:
                return ()
    return tuple(factors[look] for look in looks)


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


def answers(pool: Pool, looks: Sequence[Look], factors: Sequence[int]) -> list[tuple[int, Answers]] | None:
    """Answers for each value of the sum, with its weight: all but one are 0. None if the pool is not of that kind."""
    queries = [query._replace(cuts=pool.cuts + view.cuts + query.cuts) for view, query in looks]
    if (total := joint.weighted(pool.part, list(zip(factors, queries, strict=True)))) is None:
        return None
    place = next(place for place, factor in enumerate(factors) if factor)
    before, after = (0,) * place, (0,) * (len(looks) - place - 1)
    return [(weight, (*before, checked(Fraction(x, factors[place])), *after)) for x, weight in total.weight_of.items()]
