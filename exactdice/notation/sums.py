"""The sums in the body of a `let`, each as terms with their factors. A comparison is one side less the other."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from exactdice.notation.syntax import Arithmetic, Braces, Compare, Let, Name, Node, Prefix


class Sum(NamedTuple):
    factors: dict[Node, int]  # by term
    is_test: bool  # only its sign matters


def sums_in(let: Let, named: Mapping[Node, Node]) -> Iterator[Sum]:
    """Each comes before those inside it. A name in `named` stands for its value."""
    nodes = list(let.body.walk(into_rules=False))
    joining = {node.items[0] for node in nodes if isinstance(node, Braces)}  # where a plus sign may join pools
    for node in nodes:
        if isinstance(node, Compare):
            yield Sum(dict([*_terms(node.left, 1, named), *_terms(node.right, -1, named)]), is_test=True)
        elif isinstance(node, Arithmetic) and node not in joining:
            yield Sum(dict(_terms(node, 1, named)), is_test=False)


def widest_sums(let: Let) -> dict[Node, Sum]:
    """For each term, the widest sum that it is a term of."""
    found: dict[Node, Sum] = {}
    for one in sums_in(let, {}):
        for term in one.factors:
            found.setdefault(term, one)
    return found


def _terms(node: Node, factor: int, named: Mapping[Node, Node]) -> Iterator[tuple[Node, int]]:
    match node:
        case Arithmetic(is_sum=True):
            for sign, term in zip(("+", *node.symbols), node.operands, strict=True):
                yield from _terms(term, factor if sign == "+" else -factor, named)
        case Arithmetic(symbols=("*",), operands=[Node(integer=int(times)), term] | [term, Node(integer=int(times))]):
            yield from _terms(term, factor * times, named)
        case Prefix(symbol="-"):
            yield from _terms(node.operand, -factor, named)
        case Name() if node in named:
            yield from _terms(named[node], factor, named)
        case _:
            yield node, factor
