"""A quick run through an expression that has turned out to be long work, to refuse it before that work is done.

The evaluator is the usual one, and so are the charges. But a dear operation is skipped once it has been charged for,
and gives an outline of its result. Whatever hangs on more than an outline is left out. So only charges that are sure
to be made are counted, but for one thing: a `let` is taken to come round for every case of the names that it reads
alone.
"""

from collections.abc import Hashable
from contextlib import suppress
from math import prod

from exactdice import limits
from exactdice.combinatorics.costs import ENDLESS
from exactdice.dice.distribution import Distribution
from exactdice.dice.outline import A_NUMBER, UNKNOWN, YES_OR_NO, Skipped, outline
from exactdice.dice.unbounded import Unbounded
from exactdice.limits import Cost
from exactdice.notation import compared, costs, inward, margins, one_die, ranked
from exactdice.notation.evaluator import Evaluator
from exactdice.notation.memo import Memo, read_alone
from exactdice.notation.results import Result
from exactdice.notation.shortcuts import shortcut
from exactdice.notation.step import Step, Words
from exactdice.notation.syntax import Call, Given, If, Let, Logic, Node, RuleCall
from exactdice.notation.uses import Uses, uses_of
from exactdice.notation.values import Names, Sighted

_WORK = 30_000  # steps that are really done, after which all but trifles are skipped
_TRIFLE = 300  # steps, about as long as it takes to skip something
_EFFORT = 50_000  # steps in trifles, skips and nodes, after which the rehearsal is given up
_REWARD = 1 / 15  # of the steps that it skips, which it may take besides


def rehearse(tree: Node, names: Names, real: Evaluator, allowed: float, so_far: float) -> bool:
    """Refuse a tree that the `real` evaluator is at work on, if it is sure to pass a limit with so many steps.

    Gives whether it got to the end. It may take a fifth of the steps `so_far`, if that is more than it usually takes.
    """
    patience = max(1, so_far / 5 / (_WORK + _EFFORT))
    with _Tally(patience).aside(allowed) as tally, suppress(_GivenUp, RecursionError):
        rehearsal = _Rehearsal(real.words, _Draft(real.memo), tally)
        return rehearsal.evaluate(tree, names).value is not UNKNOWN
    return False


class _GivenUp(BaseException):
    pass


class _Tally(limits.Budget):
    """The budget of a rehearsal. It sees every charge, and decides what is skipped."""

    dear, backwards = 0, True

    def __init__(self, patience: float) -> None:
        super().__init__()
        self.work, self.effort = patience * _WORK, patience * _EFFORT  # what is left of each
        self.node: Node | None = None  # that is being worked out
        self._of_lets = set[Cost]()

    def on_dear(self, cost: Cost) -> None:
        """If this returns, the cost is refused or taken as usual, and the work is done."""
        is_sure, fits = self._is_sure(cost), max(cost.steps, cost.ahead) <= self.left
        if is_sure and not fits:
            return
        if not fits or not self._affords(cost):
            self.exert(100)
            if is_sure:
                self.left -= cost.steps
                self.effort += cost.steps * _REWARD
            raise Skipped
        if not is_sure:
            self.left += cost.steps

    def on_attempt(self) -> None:
        raise Skipped

    def _affords(self, cost: Cost) -> bool:
        if cost.is_loop:
            return True
        if cost.steps <= _TRIFLE:
            self.exert(cost.steps + 2)
        elif cost.steps <= self.work:
            self.work -= cost.steps
        else:
            return False
        return True

    def _is_sure(self, cost: Cost) -> bool:
        """Not if a cache may save it: a series keeps its terms, and a `let` what it has asked of a pool."""
        if isinstance(self.node, Let):
            if cost in self._of_lets:
                return False
            self._of_lets.add(cost)
        return cost.what != ENDLESS

    def exert(self, steps: float) -> None:
        self.effort -= steps
        if self.effort < 0:
            raise _GivenUp


class _Draft(Memo):
    """A copy that forgets nothing, so that it charges twice for nothing that the real memo would have kept."""

    def __init__(self, real: Memo | None) -> None:
        super().__init__()
        if real:
            self.results.update(real.results)
            self.lists.update(real.lists)

    def keep(self, key: Hashable, result: Result) -> None:
        self.results[key] = result


class _Rehearsal(Evaluator):
    def __init__(self, words: Words, memo: Memo, tally: _Tally) -> None:
        super().__init__(words, memo)
        self.tally = tally
        self._cases_of: dict[str, int] = {}  # for each name that is now bound to A_NUMBER
        self._foreseen = set[Let]()
        self._tossed = set[Node | None]()  # where a coin has stood in for a test, to lead on to all that may follow it

    def evaluate(self, node: Node, names: Names, as_pool: bool = False) -> Result:
        is_read = any(isinstance(names.get(key), Sighted) for key in node.free())
        if is_read or (isinstance(node, Let) and _is_sighted(uses_of(node, as_pool))):
            self.tally.backwards = False  # a named pool is split by its questions in the order that they come
        self.tally.exert(5 + node.size / 3 if shortcut(node) else 5)  # the cases of a `let` may all go by shortcuts
        result = super().evaluate(node, names, as_pool)
        # An unknown pool would pass for a number. An unknown read of a named pool may have left questions unasked.
        if result.value is UNKNOWN and (as_pool or is_read):
            raise Skipped
        return result

    def _taken(self, node: Node, step: Step) -> Result:
        self.tally.exert(20)
        if _keeps_results(node) or _lists_by_a_number(node, step):
            return Result(UNKNOWN)
        if isinstance(node, Let) and self._foresee(node, step) and self._cases_of:
            return Result(UNKNOWN)
        outer, self.tally.node = self.tally.node, node
        try:
            result = super()._taken(node, step)
        except Skipped:
            result = Result(UNKNOWN)
        finally:
            self.tally.node = outer
        if isinstance(node, Given):  # no roll may meet it, and a table then shows a dash and goes no further
            raise _GivenUp
        if result.value is YES_OR_NO and node in _tests_of(outer):
            self._tossed.add(outer)
            return Result(Distribution([False, True]))
        # An endless roll keeps its terms, so a second use of it may cost nothing.
        if node in self._tossed or isinstance(result.value, Unbounded):
            return Result(UNKNOWN)
        return result

    def _foresee(self, let: Let, step: Step) -> bool:
        """Cost all the cases of a `let` at once, if it is of a number: there may be too many to go through.

        The body is taken twice with no more than A_NUMBER to go on. What the second time takes, no memo can save, and
        every case will take. The `let` itself comes round for each case of the outer names that it reads.
        """
        uses = uses_of(let, step.as_pool)
        if let in self._foreseen or uses.in_place or uses.pool or let in step.names or _keeps_results(let.body):
            return False
        if _has_zones(let, step):
            return False
        self._foreseen.add(let)
        memo, left = self.memo, self.tally.left
        self.memo = _Draft(memo)
        if cases := outline(step.result(let.value).value).count:
            rounds = prod(self._cases_of.get(key, 1) for key in read_alone(let))
            names, self._cases_of[let.key] = {**step.names, let.key: A_NUMBER}, cases
            for _ in range(2):
                before = self.tally.left
                super().evaluate(let.body, names, step.as_pool)
            each, self.tally.left = before - self.tally.left, left
            limits.foresee(costs.trying_cases(cases, let.body.size, rounds))
            limits.foresee(Cost(costs.LETS, rounds * cases * each))
            del self._cases_of[let.key]
        self.memo, self.tally.left = memo, left
        return True


def _is_sighted(uses: Uses) -> bool:
    return uses.pool and not uses.in_place and None not in uses.reads


def _keeps_results(node: Node) -> bool:
    """Games and rules that repeat have caches of their own, and a user's Python must not be run for nothing."""
    if isinstance(node, Call):
        return node.function.by_name
    return isinstance(node, RuleCall) and bool(node.rule.circle)


def _lists_by_a_number(node: Node, step: Step) -> bool:
    """How many cases a named pool has hangs on the numbers in its conditions, and likewise a total with zones."""
    if not isinstance(node, Let) or not any(step.names[key] is A_NUMBER for key in node.free()):
        return False
    return uses_of(node, step.as_pool).pool or _has_zones(node, step)


def _has_zones(let: Let, step: Step) -> bool:
    """Whether it may take a case for each zone, ranking or face of one die, and not for each outcome."""
    if ranked.contest_of(let, step.as_pool) or one_die.die_by_die(let) or inward.moved(step, let):
        return True
    return bool(margins.margin_of(let, step.as_pool)) or compared.is_only_tested(let, step.as_pool)


def _tests_of(node: Node | None) -> list[Node]:
    if isinstance(node, If):
        return [node.test]
    return node.tests if isinstance(node, Logic) else []
