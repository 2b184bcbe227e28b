"""The syntax tree. Every node knows where it stands in its text, for messages and for rewrites."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

from exactdice.errors import DiceError, NotationError
from exactdice.mechanics import Function, Parameter


class Source:
    """One expression's text, and what the parser noticed in it."""

    def __init__(self, text: str, name: str | None = None) -> None:
        self.text = text
        self.name = name  # of the definition that this text is
        self.notes: list[str] = []
        self.from_chat = False  # it has a chat tool's /roll or [[ ]]
        self.is_rewrite = False  # it is only being tried, so its own faults need no advice
        self.body = text  # without the /roll
        self.is_head = False  # it is the name and parameters of a definition, whose body is another text
        self.only_dice = True  # it has no name, label, function or given, and so nothing to look up or check

    def error(self, problem: str, position: int) -> NotationError:
        if self.name:
            problem = f"in the definition of {self.name}: {problem}"
        return NotationError(problem, self.text, position)


class Node:
    source: Source
    start: int
    end: int
    _free: frozenset[str] | None = None
    shortcut: Any = NotImplemented  # for `shortcuts` to keep what it makes; None if it can have none
    inputs: Any = None  # and for the memo
    is_costly = False  # the memo should keep its results

    def at(self, source: Source, start: int, end: int) -> Self:
        self.source, self.start, self.end = source, start, end
        return self

    def over(self, other: "Node") -> Self:
        """This node, standing where `other` does."""
        return self.at(other.source, other.start, other.end)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def __str__(self) -> str:
        return self.text

    @property
    def integer(self) -> int | None:
        """The whole number that it is, if it is written as one."""
        return None

    def error(self, problem: str) -> NotationError:
        return self.source.error(problem, self.start)

    def placed(self, error: DiceError) -> DiceError:
        """The error at this place, unless it has a place already or is of a kind of its own."""
        return self.error(str(error)) if type(error) is DiceError else error

    def copied(self) -> Self:
        """A tree that can be linked without changing this one."""
        return self._remade(vars(self), Node.copied)

    def with_children(self, change: Callable[["Node"], "Node"]) -> Self:
        """A linked node with each child changed, and with nothing that was worked out about the old ones."""
        if not self.children():
            return self
        return self._remade({name: own for name, own in vars(self).items() if not hasattr(type(self), name)}, change)

    def _remade(self, attributes: Mapping[str, Any], change: Callable[["Node"], "Node"]) -> Self:
        twin = object.__new__(type(self))
        for name, value in attributes.items():
            if isinstance(value, Node):
                value = change(value)
            elif isinstance(value, list):
                value = list(map(change, value))
            elif isinstance(value, dict):  # what was worked out about the original
                value = {}
            setattr(twin, name, value)
        return twin

    def children(self) -> Sequence["Node"]:
        found = []
        for value in vars(self).values():
            if isinstance(value, Node):
                found.append(value)
            elif type(value) is list:
                found += value
        return found

    def walk(self, into_rules: bool = True) -> Iterator["Node"]:
        """This node and all under it, each once, in reading order; and the rules that they call."""
        waiting, seen = [self], set[Node]()
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                yield node
                if into_rules and isinstance(node, RuleCall) and node.rule:
                    waiting.append(node.rule)
                waiting += reversed(node.children())

    @cached_property
    def size(self) -> int:
        """How many nodes it has once it is linked, as a measure of its cost."""
        return sum(1 for _ in self.walk(into_rules=False))

    def free(self) -> frozenset[str]:
        """The keys of the names that this node reads from outside it."""
        if self._free is None:
            self._free = frozenset().union(*[child.free() for child in self.children()])
        return self._free


class Literal(Node):
    """A number, a label, true or false; or a roll handed in from Python."""

    def __init__(self, value: Any) -> None:
        self.value = value

    @property
    def integer(self) -> int | None:
        return self.value if type(self.value) is int else None


class Name(Node):
    """`key` tells apart names spelt alike: it is the name itself unless a `let` binds it."""

    def __init__(self, name: str, key: str) -> None:
        self.name = name
        self.rekey(key)

    def rekey(self, key: str) -> None:
        self.key, self._free = key, frozenset([key])

    @property
    def is_outside(self) -> bool:
        """Whether it is a definition or an axis, and not a `let` of its own text."""
        return self.key == self.name


class Face(Node):
    """One entry in a list of faces: `3`, `1..4` or `0:4`."""

    def __init__(self, first: Node, last: Node | None, weight: Node | None) -> None:
        self.first, self.last, self.weight = first, last, weight


class Dice(Node):
    """`count` dice of so many `sides`, or with listed `faces`. With neither, they are Fate dice."""

    is_costly = True
    shortcut = None

    def __init__(self, count: Node, sides: Node | None, faces: list[Face]) -> None:
        self.count, self.sides, self.faces = count, sides, faces


class Deck(Node):
    is_costly = True

    def __init__(self, cards: list[Face]) -> None:
        self.cards = cards


class Braces(Node):
    """One item is a pool of all the dice in it; several are a pool of their subtotals."""

    is_costly = True

    def __init__(self, items: list[Node]) -> None:
        self.items = items

    def terms(self) -> Sequence[Node]:
        """The pools that a single item joins with plus signs."""
        only = self.items[0]
        if isinstance(only, Arithmetic) and set(only.symbols) == {"+"}:
            return only.operands
        return [only]


class FaceSet(Node):
    """`{1, 6}` or `{2..5}`, as the value of a Test."""

    def __init__(self, faces: list[Face]) -> None:
        self.faces = faces


class Test(Node):
    """A condition on one die, such as the `>=8` of `cs>=8`. With a set of faces, the symbol is "in"."""

    def __init__(self, symbol: str, value: Node) -> None:
        self.symbol, self.value = symbol, value


class Modifier(Node):
    """Something written after dice. It may have an `amount` and conditions."""

    def __init__(self, amount: Node | None = None, tests: Sequence[Test] = ()) -> None:
        self.amount, self.tests = amount, list(tests)

    def settings(self) -> list[Node]:
        """The values in it."""
        found = [test.value for test in self.tests]
        if self.amount:
            found.insert(0, self.amount)
        return found


class Cutting(Modifier):
    """kh, kl, dh or dl. The amount is how many dice."""

    def __init__(self, keeps: bool, highest: bool, amount: Node | None) -> None:
        super().__init__(amount)
        self.keeps, self.highest = keeps, highest


class Reroll(Modifier):
    """ro, or rr to reroll `until_clear`."""

    def __init__(self, until_clear: bool, test: Test) -> None:
        super().__init__(tests=[test])
        self.until_clear = until_clear


class Clamp(Modifier):
    """min, which clamps `from_below`, or max."""

    def __init__(self, from_below: bool, amount: Node | None) -> None:
        super().__init__(amount)
        self.from_below = from_below


class Explosion(Modifier):
    """!, !! or xo, perhaps with p. The amount is its cap, and the test its trigger."""

    def __init__(self, compounds: bool, penetrates: bool, once: bool, cap: Node | None, tests: list[Test]) -> None:
        super().__init__(cap, tests)
        self.compounds, self.penetrates, self.once = compounds, penetrates, once


class Count(Modifier):
    """cs. The tests are those of a success and perhaps of a failure."""


class Modified(Node):
    is_costly = True
    apart: tuple[Node | None, ...] = ()  # for `counted_apart` to keep what it makes
    shortcut = None

    def __init__(self, pool: Node, modifiers: list[Modifier]) -> None:
        self.pool, self.modifiers = pool, modifiers


class Arithmetic(Node):
    """Operands of one precedence, with the symbol between each two."""

    def __init__(self, operands: list[Node], symbols: tuple[str, ...]) -> None:
        self.operands, self.symbols = operands, symbols

    @property
    def is_sum(self) -> bool:
        return self.symbols[0] in ("+", "-")


class Prefix(Node):
    """`-` or `not`."""

    def __init__(self, symbol: str, operand: Node) -> None:
        self.symbol, self.operand = symbol, operand


class Compare(Node):
    def __init__(self, symbol: str, left: Node, right: Node) -> None:
        self.symbol, self.left, self.right = symbol, left, right


class Logic(Node):
    """Tests joined by `and`, or by `or`."""

    def __init__(self, symbol: str, tests: list[Node]) -> None:
        self.symbol, self.tests = symbol, tests


class If(Node):
    def __init__(self, test: Node, then: Node, otherwise: Node) -> None:
        self.test, self.then, self.otherwise = test, then, otherwise


class Let(Node):
    is_costly = True
    only_called = False  # it is never read, so its value has gone to the calls
    reordered: tuple[Node | None, ...] = ()  # for `ordering` to keep what it makes, which is no child
    die_by_die: tuple[Any, ...] = ()  # likewise for `one_die`
    like_faces: Any = None  # and `like_faces`
    forks: tuple[Any, ...] | None = None  # and `branches`
    inward: tuple[Node | None, ...] = ()  # and `inward`

    def __init__(self, name: str, key: str, value: Node, body: Node) -> None:
        self.name, self.key, self.value, self.body = name, key, value, body
        self.uses: dict[bool, Any] = {}  # for `uses_of` to keep what it finds
        self.sums: dict[bool, Any] = {}  # likewise for `sums_of`
        self.margins: dict[bool, Any] = {}  # and `margins`
        self.contests: dict[bool, Any] = {}  # and `ranked`
        self.rerolled: dict[Any, Any] = {}  # and `rerolls`

    def free(self) -> frozenset[str]:
        if self._free is None:
            self._free = self.value.free() | (self.body.free() - {self.key})
        return self._free


class Definition(Let):
    """The `let` that binds a parameter or definition around an expression that reads it."""


class Sealed(Node):
    """A definition with a `given` of its own, which conditions nothing outside it."""

    def __init__(self, inside: Node) -> None:
        self.inside = inside


class Given(Node):
    def __init__(self, value: Node, test: Node) -> None:
        self.value, self.test = value, test


class Call(Node):
    """`names` has the name of each argument, or None where it has none."""

    is_costly = True
    apart: tuple[Node | None, ...] = ()  # as for Modified

    def __init__(self, function: Function, arguments: list[Node], names: tuple[str | None, ...]) -> None:
        self.function, self.arguments, self.names = function, arguments, names

    def bound(self) -> list[tuple[Parameter, Node]]:
        """Each argument of a checked call, with the parameter that takes it."""
        return list(zip(self.parameters, self.arguments, strict=True))

    @cached_property
    def parameters(self) -> tuple[Parameter, ...]:
        by_name = {parameter.name: parameter for parameter in self.function.parameters}
        return tuple(by_name.get(name or "") or self.function.parameter(i) for i, name in enumerate(self.names))


class Slot(Node):
    """A parameter of a rule."""

    def __init__(self, name: str, key: str, default: Node | None) -> None:
        self.name, self.key, self.default = name, key, default


class Rule(Node):
    """`check(skill, tn=8) = ...`. What is not given here is filled in when it is linked."""

    captured: frozenset[str] = frozenset()  # the keys that it reads from outside
    is_plain = False  # it is a plain name that is called
    random = False  # it rolls dice of its own
    circle: frozenset["Rule"] = frozenset()  # the rules that it leads to and that lead back to it
    pools: Mapping[bool, frozenset[str]] = MappingProxyType({})  # by `as_pool`, the keys whose single dice it reads

    def __init__(self, name: str, key: str, slots: list[Slot], body: Node) -> None:
        self.name, self.key, self.slots, self.body = name, key, slots, body

    @property
    def form(self) -> str:
        return f"{self.name}({', '.join(slot.name for slot in self.slots)})"

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """Of all the names inside it: those that it reads from outside, then its parameters."""
        return (*self.captured, *[slot.key for slot in self.slots])

    @cached_property
    def literals(self) -> tuple[Any, ...]:
        """The values written in it and in the rules that it calls; a number after a minus sign counts both ways."""
        nodes = list(self.walk())
        negative = [-(node.operand.integer or 0) for node in nodes if isinstance(node, Prefix)]
        return (*[node.value for node in nodes if isinstance(node, Literal)], *negative)

    def reads(self) -> frozenset[str]:
        """What `captured` should be, by what its own calls are now taken to read."""
        return frozenset().union(*[part.free() for part in self.children()]) - {slot.key for slot in self.slots}


class Declared(Node):
    """A whole text that declares rules, or calls a name that it binds. Linking takes this node off."""

    def __init__(self, rules: list[Rule], body: Node) -> None:
        self.rules, self.body = rules, body


class RuleCall(Node):
    """A call of anything but a function. `key` is as for a Name, and `names` as for a Call."""

    is_costly = True
    to_arguments: Any = None  # for `shortcuts` to keep what it makes
    rule: Rule = None  # type: ignore[assignment]  # until it is linked

    def __init__(self, name: str, key: str, arguments: list[Node], names: tuple[str | None, ...]) -> None:
        self.name, self.key, self.arguments, self.names = name, key, arguments, names

    def children(self) -> Sequence[Node]:
        return self.arguments

    def free(self) -> frozenset[str]:
        if self._free is None:
            self._free = super().free() | self.rule.captured
        return self._free

    @cached_property
    def given(self) -> Mapping[str, Node]:
        """The arguments of a checked call, by the keys of the parameters."""
        keys = {slot.name: slot.key for slot in self.rule.slots}
        places = zip(self.names, self.rule.slots, self.arguments, strict=False)
        return MappingProxyType({keys[name or slot.name]: argument for name, slot, argument in places})

    @cached_property
    def as_lets(self) -> Node:
        """What the call means, if the rule never comes back to itself: a `let` for each parameter, and the body."""
        tree: Node = Inside(self, self.rule.body).over(self)
        for slot in reversed(self.rule.slots):
            value = self.given.get(slot.key) or slot.default
            assert value
            tree = Let(slot.name, slot.key, value, tree).over(self)
        return tree


class Inside(Node):
    """The body of a rule in one call of it, which any error in it is to name."""

    def __init__(self, call: RuleCall, body: Node) -> None:
        self.body, self.call = body, call

    def children(self) -> Sequence[Node]:
        return [self.body]


class NewRecord(Node):
    """`(hit: 1, edge: 2)`."""

    def __init__(self, fields: tuple[str, ...], values: list[Node]) -> None:
        self.fields, self.values = fields, values


class Field(Node):
    is_costly = True

    def __init__(self, record: Node, name: str) -> None:
        self.record, self.name = record, name


def spelling(key: str) -> str:
    """The name that a key stands for."""
    return key.partition("#")[0]


def rewritten(source: Source, edits: Sequence[tuple[int, int, str]]) -> str:
    """The text with each span from start to end replaced."""
    text = source.text
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    return text
