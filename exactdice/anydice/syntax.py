"""The syntax tree of a program. `at` is where in the text a node stands, for messages."""

import re
from typing import NamedTuple, TypeAlias

from exactdice.errors import NotationError

Shape: TypeAlias = tuple[str, ...]  # what a function is known by: its words, with SLOT for each parameter
SLOT = "?"
COUNT, CONTAINS = ("count", SLOT, "in", SLOT), (SLOT, "contains", SLOT)


class Mistake(NotationError):
    """A fault at one place in a program."""

    def place(self, line: int, column: int) -> str:
        return f"line {line}, column {column}"


class Number(NamedTuple):
    value: int


class Variable(NamedTuple):
    name: str
    at: int


class Text(NamedTuple):
    text: str
    at: int

    def pieces(self) -> list[str]:
        """Plain text and the name in each [VARIABLE] by turns, with plain text first."""
        return re.split(r"\[([A-Z_]+)\]", self.text)


class Legacy(NamedTuple):
    source: Text


class Prefixed(NamedTuple):
    symbol: str
    operand: "Expression"


class Link(NamedTuple):
    symbol: str
    operand: "Expression"
    at: int


class Chain(NamedTuple):
    """Operators of one precedence, which apply from left to right."""

    first: "Expression"
    links: list[Link]


class Part(NamedTuple):
    """Of a sequence: `first..last:times`."""

    first: "Expression"
    last: "Expression | None"
    times: "Expression | None"
    at: int


class Braces(NamedTuple):
    parts: list[Part]


class Call(NamedTuple):
    shape: Shape
    arguments: list["Expression"]
    at: int


class Assignment(NamedTuple):
    name: str
    value: "Expression"
    at: int


class Branch(NamedTuple):
    test: "Expression"
    block: "Block"
    at: int


class If(NamedTuple):
    branches: list[Branch]
    otherwise: "Block"
    at: int


class Loop(NamedTuple):
    name: str
    over: "Expression"
    block: "Block"
    at: int


class Parameter(NamedTuple):
    name: str
    kind: str  # n, s, d, or ? for any


class Definition(NamedTuple):
    shape: Shape
    parameters: list[Parameter]
    block: "Block"
    at: int


class Result(NamedTuple):
    value: "Expression"
    at: int


class Show(NamedTuple):
    """An `output` statement."""

    value: "Expression"
    source: str  # the value as it is written
    name: Text | None
    at: int


class Setting(NamedTuple):
    name: Text
    value: "Expression | Text"
    at: int


Expression: TypeAlias = Number | Variable | Legacy | Prefixed | Chain | Braces | Call
Statement: TypeAlias = Assignment | If | Loop | Definition | Result | Show | Setting
Block: TypeAlias = list[Statement]


def spelled(shape: Shape) -> str:
    return f"[{' '.join(shape)}]"


def is_test(node: Expression) -> bool:
    if isinstance(node, Call):
        return node.shape == CONTAINS
    if isinstance(node, Prefixed):
        return node.symbol == "!"
    return isinstance(node, Chain) and node.links[0].symbol in ("<", ">", "<=", ">=", "=", "!=", "&", "|")
