"""The work on one node, as its meaning sees it: ask for values, and the step keeps what they rest on."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

from exactdice.dice.distribution import as_roll, needs_cap
from exactdice.dice.expansion import Value, expand
from exactdice.dice.readable import Readable
from exactdice.dice.roll import Roll
from exactdice.dice.unfinished import Unfinished
from exactdice.errors import ImpossibleError, LimitError
from exactdice.notation.results import NOTHING, Result, Trace, as_result, either
from exactdice.notation.syntax import Literal, Node
from exactdice.notation.values import BARE, Conditioned, Failed, Names, is_fixed

T = TypeVar("T")
Ended: TypeAlias = dict[Node, Value] | None

_LARGEST_MET = Fraction(10**6)


class Words(NamedTuple):
    """What an expression spells out, by which a misspelling can be told from something that just did not come up."""

    labels: Collection[str] = ()  # the plain ones that it can give
    fields: Collection[str] = ()  # of the records that it makes
    unread: frozenset[str] = frozenset()  # those of them that can have no bearing on it


NO_WORDS = Words()


class Evaluating(Protocol):
    words: Words
    solvers: dict[Any, Any]  # for each circle of rules
    solving: list[Any]  # those that are at work, the innermost last
    steps: list["Step"]  # likewise
    taken: int  # steps, since they were last charged for

    def evaluate(self, node: Node, names: Names, as_pool: bool = False) -> Result: ...

    def listed(self, key: Hashable, make: Callable[[], list[T]]) -> list[T]: ...


class Suspended(Exception):
    """A step needs the value of a `child` that waits for these states. It will be taken again when they are known.

    With the `unfinished` value itself, the step is linear in the child, and so can be taken for each way that it ends.
    """

    def __init__(
        self, states: tuple[Any, ...], child: Node | None = None, unfinished: Unfinished | None = None
    ) -> None:
        self.states, self.child, self.unfinished = states, child, unfinished


class ReadTwice(LimitError):
    """A refusal that may not stand once an Open roll is unrolled further, since these `steps` have read it twice."""

    steps: Sequence["Step"]

    def trace_after(self, step: "Step") -> Trace:
        return reduce(Trace.then, [inner.trace for inner in self.steps[self.steps.index(step) + 1 :]], NOTHING)


class Step:
    """`as_pool` says whether what surrounds the node wants its dice rather than their total.

    `ended` has the values of children that were unfinished when the step was taken before.
    """

    __slots__ = ("as_pool", "ended", "evaluator", "names", "trace")

    def __init__(self, evaluator: Evaluating, names: Names, as_pool: bool = False, ended: Ended = None) -> None:
        self.evaluator, self.names, self.as_pool, self.ended = evaluator, names, as_pool, ended
        self.trace = NOTHING

    def take(self, result: Result) -> Value:
        """Build on a result. If it failed, so does this step."""
        value, trace = result
        if trace is not NOTHING:
            self.trace = self.trace.then(trace)
        if type(value) is Failed:
            raise value.error
        return value

    def result(self, node: Node, as_pool: bool = False) -> Result:
        if self.ended and node in self.ended:
            return Result(self.ended[node])
        return self.evaluator.evaluate(node, self.names, as_pool)

    def value(self, node: Node, as_pool: bool = False) -> Value:
        """One roll of a child."""
        if type(node) is Literal and type(node.value) is int:
            return node.value
        value = self.take(self.result(node, as_pool))
        if type(value) is Unfinished:
            raise Suspended(value.states(), node, value)
        return value

    def whole(self, node: Node) -> Value:
        """All the odds of a child, for a step that is not linear in it: one that rolls it many times, or sums it up."""
        value = self.take(self.result(node))
        if type(value) is Unfinished:
            raise Suspended(value.states())
        return value

    def reads_again(self, since: int) -> None:
        """What was taken after that many reads will be rolled afresh. An Open roll in it is then read twice."""
        if again := self.trace.reads[since:]:
            self.trace = self.trace.then(Trace(reads=again))

    def check_read_once(self, refusal: str) -> None:
        """For work that has no end: two undecided reads of an Open roll can together give what no roll does."""
        reads = [case for step in self.evaluator.steps for case in step.trace.reads]
        if len(set(reads)) < len(reads):
            twice = ReadTwice(refusal)
            twice.steps = list(self.evaluator.steps)
            raise twice

    def passed(self, node: Node) -> Value:
        """A child whose value is the step's own, finished or not."""
        return self.take(self.evaluator.evaluate(node, self.names, self.as_pool))

    def conditioned(self, node: Node) -> Value:
        """A whole expression, or the inside of a summary: where `given` takes effect."""
        before = len(self.trace.reads)
        value = self.whole(node)
        if len(self.trace.reads) > before:
            raise needs_cap("summing up, or conditioning on, an exploding argument")
        if not isinstance(value, Conditioned):
            return value
        if not value.chance:
            raise ImpossibleError("no roll meets the condition after given, so there are no odds to give")
        return value.value

    def each(self, values: Sequence[Value], rule: Callable[..., Value]) -> Value:
        """Call `rule` on fixed values. Any that is a roll is tried outcome by outcome."""
        if BARE.issuperset(map(type, values)) or all(map(is_fixed, values)):
            if isinstance(value := rule(*values), (Roll, Readable)):
                return value
            return self.take(as_result(value))
        return self.take(expand(lambda *fixed: as_result(rule(*fixed)), values, mix=either))

    def met(self, values: Iterable[Value], scaled: bool = False) -> None:
        """Keep the size of the numbers that an Open roll is added to or compared with, or `scaled` by."""
        if not self.trace.reads:
            return
        rolls = [roll for roll in map(as_roll, values) if not roll.open_ends]
        ends = [end for roll in rolls for end in (roll.quantile(0), roll.quantile(1))]
        sizes = [abs(Fraction(end)) for end in ends if isinstance(end, int | Fraction) and end]
        largest = float(min(max([Fraction(1), *sizes, *[1 / size for size in sizes]]), _LARGEST_MET))
        self.trace = self.trace.then(Trace(scaled=largest) if scaled else Trace(added=largest))
