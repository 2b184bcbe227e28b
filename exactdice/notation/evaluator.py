"""Syntax tree to distribution: each node is given its meaning, and comes back as a Result."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Any, TypeVar

from exactdice.dice.expansion import Value, settled
from exactdice.dice.readable import Readable
from exactdice.dice.unfinished import Unfinished
from exactdice.errors import DiceError, LimitError
from exactdice.notation import binding, ranked
from exactdice.notation.meanings import MEANINGS
from exactdice.notation.results import Result, as_result
from exactdice.notation.shortcuts import NotWhole, shortcut
from exactdice.notation.step import Step, Suspended, Words
from exactdice.notation.syntax import If, Let, Literal, Name, Node
from exactdice.notation.values import BARE, Failed, Names, Pending, is_fixed

if TYPE_CHECKING:
    from exactdice.notation.memo import Memo

T = TypeVar("T")


class Evaluator:
    """For one run of one expression."""

    def __init__(self, words: Words, memo: "Memo | None" = None) -> None:
        self.words, self.memo = words, memo
        self.solvers: dict[Any, Any] = memo.solvers if memo else {}
        self.solving: list[Any] = []
        self.steps: list[Step] = []
        self.taken = 0
        self._binder: binding.Binder | None = None

    @property
    def binder(self) -> "binding.Binder":
        if self._binder is None:
            self._binder = binding.Binder()
        return self._binder

    def listed(self, key: Hashable, make: Callable[[], list[T]]) -> list[T]:
        return self.memo.listed(key, make) if self.memo else make()

    def evaluate(self, node: Node, names: Names, as_pool: bool = False) -> Result:
        """Whatever only leads on to another node is passed over, with no step."""
        is_costly = False
        while True:
            if type(node) is Literal and type(node.value) in BARE:
                return Result(node.value)
            if type(node) is Name:
                if type(value := names[node.key]) in BARE:
                    return Result(value)
                if type(value) is not Pending:
                    break
                node, names, is_costly = value.node, value.names, False
            elif isinstance(node, Let):
                if node in names or (bound := binding.at_once(node, names, as_pool)) is None:
                    break
                if type(bound) is Pending and ranked.contest_of(node, as_pool):
                    break
                names = {**names, node.key: bound}
                node, is_costly = node.body, True  # it is kept in place of the `let`
            elif node.shortcut is None and type(node) is not If:
                break
            else:
                try:
                    if quick := shortcut(node):
                        return Result(quick(names))
                    if type(node) is not If or not (test := shortcut(node.test)):
                        break
                    if type(passes := test(names)) is not bool:
                        break
                except NotWhole:
                    break
                node = node.then if passes else node.otherwise
        memo, key = self.memo, None
        if memo and (is_costly or node.is_costly or not node.free()):
            key = memo.key(node, names, as_pool)
            if kept := memo.results.get(key):
                return kept
        result = self._taken(node, Step(self, names, as_pool))
        if type(result.value) is Unfinished:
            node.is_costly = False  # it calls the rule that it is in, whose states are kept anyway
        elif memo and key:
            memo.keep(key, result)
        return result

    def _taken(self, node: Node, step: Step) -> Result:
        self.taken += 1
        self.steps.append(step)
        try:
            try:
                value = self.binder.let(step, node) if isinstance(node, Let) else MEANINGS[type(node)](step, node)
            except Suspended as suspended:
                value = self._put_off(node, step, suspended)
            if isinstance(value, Readable) and not step.as_pool:
                value = step.take(as_result(value.total()))
        except LimitError:
            raise
        except DiceError as error:
            return Result(Failed(node.placed(error)), step.trace)
        finally:
            self.steps.pop()
        value, trace = settled(value), step.trace
        if trace.reads and is_fixed(value):  # decided, whatever the open rolls show
            trace = trace._replace(reads=())
        return Result(value, trace)

    def _put_off(self, node: Node, step: Step, suspended: Suspended) -> Unfinished:
        """The value of a step that is to be taken again. Its result then belongs to the state that is in hand."""
        child, unfinished, is_later = suspended.child, suspended.unfinished, False

        def again(*ended: Value) -> Value:
            known = dict(step.ended or {})
            if child:
                (known[child],) = ended
            result = self._taken(node, Step(self, step.names, step.as_pool, known))
            if is_later:
                return self.solving[-1].taken(result)
            step.trace = step.trace.otherwise(result.trace)
            return step.take(Result(result.value))

        value = unfinished.then(again) if unfinished is not None else Unfinished(waits=[(1, suspended.states, again)])
        is_later = True
        return value
