"""`let`: one roll, read more than once. The body is worked out for each case of just what it reads."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from math import prod

from exactdice import limits
from exactdice.dice import parts
from exactdice.dice.distribution import Distribution, needs_cap
from exactdice.dice.expansion import Value
from exactdice.dice.pool import Pool, Rolled
from exactdice.dice.queries import Asks, Query, View
from exactdice.dice.roll import Roll
from exactdice.dice.unbounded import Unbounded
from exactdice.dice.unfinished import Unfinished
from exactdice.errors import DiceError, LimitError
from exactdice.notation import (
    branches,
    compared,
    costs,
    inward,
    like_faces,
    margins,
    one_die,
    one_sum,
    ordering,
    ranked,
    rerolls,
)
from exactdice.notation.cases import Case, of_answers, of_outcomes, of_rolls, of_zones, unrolled_to
from exactdice.notation.memo import told_apart
from exactdice.notation.results import Result, Trace, either
from exactdice.notation.shortcuts import NotWhole, shortcut
from exactdice.notation.sighting import NO_SIGHT, Sight, Splitter, looks_of, may_ask_more, next_looks, outermost
from exactdice.notation.step import ReadTwice, Step, Suspended
from exactdice.notation.syntax import Let, Literal, Name, Node, RuleCall
from exactdice.notation.uses import uses_of
from exactdice.notation.values import BARE, Failed, Names, NeedsEveryDie, Open, Pending, Sighted, is_fixed


def at_once(let: Let, names: Names, as_pool: bool) -> Value:
    """What the name stands for, if that takes no work: a plain value, or one to work out in place. Or else None."""
    value = let.value
    if type(value) is Literal and type(value.value) in BARE:
        return value.value
    if type(value) is Name and type(names[value.key]) in BARE:
        return names[value.key]
    if quick := shortcut(value):
        try:
            return quick(names)
        except NotWhole:
            pass
    if not uses_of(let, as_pool).in_place or any(let.key in read.free() for read in names.get(let, NO_SIGHT).waiting):
        return None
    return Pending(value, {key: names[key] for key in value.free()})


class Binder:
    """An exploding roll has endless cases, so it is unrolled to some depth and the rest is bound as one Open roll.

    Reading that roll afresh at each use is right if at most one use in any branch is left undecided: a test such as
    `r >= 8` is decided once the depth passes 8. The trace of the body has the undecided uses, and two of one roll call
    for a greater depth.
    """

    def __init__(self) -> None:
        self._cases_of: dict[str, Sequence[Case]] = {}  # for each `let` now being tried
        self._foreseen: set[str] = set()  # the `let`s whose every round has been estimated

    @cached_property
    def _splitter(self) -> Splitter:
        return Splitter()

    @cached_property
    def _merger(self) -> compared.Merger:
        return compared.Merger()

    @cached_property
    def _pinnings(self) -> Callable[..., list[margins.Pinning]]:
        """The states of a rule ask the same of two opposed rolls again and again."""
        return lru_cache(maxsize=64)(margins.pinnings)

    def let(self, step: Step, let: Let) -> Value:
        """One that can be bound at once comes here only if it has been handed a sight, or is in a contest."""
        if result := ranked.by_ranking(step, let):
            return step.take(result)
        uses = uses_of(let, step.as_pool)
        if (uses.in_place or let in step.names) and (bound := at_once(let, step.names, step.as_pool)) is not None:
            return step.take(self._body(step, let, bound))
        if by_die := one_die.rewritten(step, let):
            return step.passed(by_die)
        value, trace = step.result(let.value, uses.pool)
        if type(value) is Failed and uses.has_fields and not uses.pool:  # its records may add up only field by field
            value, trace = step.result(let.value, as_pool=True)
        if type(value) is Unfinished:  # a call that this branch has no use for must not be followed
            unread = self._body(step, let, Failed(DiceError()))
            if type(unread.value) not in (Failed, Unfinished):
                return step.take(unread)
            step.value(let.value, uses.pool)
        if (moved := inward.moved(step, let)) and _has_only_numbers(value):
            return step.passed(moved)
        if let not in step.names and (reordered := _reordered(let, value, step.as_pool)):
            return step.passed(reordered)
        if isinstance(value, Unbounded) and len(trace.reads) == 1:
            return step.take(self._following(step, let, value, trace))
        step.take(Result(None, trace))
        if isinstance(value, Distribution) and (called := _calls_at_once(step, let, value)) is not None:
            return called
        return step.take(self._with(step, let, value))

    def _following(self, step: Step, let: Let, roll: Unbounded, trace: Trace) -> Result:
        """For a roll that is made from an Open one, as in `let a = d6!, total = a + 2 in if total > 8 then a else 0`.

        To unroll it reads that case once. If the body reads the case too, this name is left Open with it instead.
        One outcome will often show that, and so spare the unrolling.
        """
        (case,) = trace.reads
        *_, fixed = unrolled_to(roll, depth=1)
        result = self._body(step, let, fixed.bound)
        if case not in result.trace.reads:
            result = self._with(step, let, roll)
        if case in result.trace.reads:
            result, trace = self._body(step, let, Open(roll, case)), trace._replace(reads=())
        return Result(result.value, trace.then(result.trace))

    def _with(self, step: Step, let: Let, value: Value) -> Result:
        """The body, for each case of the value."""
        uses = uses_of(let, step.as_pool)
        if is_fixed(value) or isinstance(value, Rolled | Sighted):  # Failed matters only to a branch that reads it
            return self._body(step, let, value)
        if isinstance(value, Roll) and (result := margins.by_margin(step, let, value, self._pinnings)):
            return result
        if isinstance(value, Distribution):
            return self._try_each(step, let, of_outcomes(step, let, value))
        if isinstance(value, Unbounded):
            if cases := of_zones(step, let, value):
                return self._try_each(step, let, cases)
            return self._unroll(step, let, lambda depth: unrolled_to(value, depth))
        if value.cases:
            return either((chance, self._with(step, let, case)) for chance, case in value.cases)
        try:
            return self._sight(step, let, value, step.names.get(let, NO_SIGHT))
        except NeedsEveryDie as need:
            if need.args and let.key not in need.args:
                raise
        except DiceError as error:
            if isinstance(error, LimitError) or not uses.has_fields:
                raise
        return self._list(step, let, value)

    def _list(self, step: Step, let: Let, pool: Pool) -> Result:
        """The body, for each roll. A pool that is read just once was bound only to be sighted, and needs no list."""
        if uses_of(let, step.as_pool).once:
            return self._body(step, let, pool)
        if twin := rerolls.added_up(step, let, pool):
            try:
                return self._with(step, twin, pool)
            except LimitError:
                raise
            except DiceError:  # in a read that a listed roll may never reach
                pass
        asked = pool, like_faces.conditions_on(pool, let, step.names)
        return self._try_each(step, let, step.evaluator.listed(asked, partial(of_rolls, *asked)))

    def _sight(self, step: Step, let: Let, pool: Pool, sight: Sight) -> Result:
        """The body, for each way that its questions about the pool can be answered."""
        uses = uses_of(let, step.as_pool)
        reads = [read for read in uses.reads if read]
        if len(reads) < len(uses.reads):
            raise NeedsEveryDie
        reads = branches.in_reach(let, reads, step.names)
        is_finite = parts.is_finite(pool.part)
        is_awaited = is_finite and any(let.key in read.free() for read in sight.waiting)
        if not uses.others and not is_awaited and uses.hung_on.isdisjoint([let.key, *uses.later, *sight.pools]):
            looks = looks_of(step.evaluator, reads, step.names, let.key) or [(View(let.key), Query(Asks.SIZE))]
            factors = one_sum.factors_of(step, let, reads, looks)
            edges = compared.edges_of(step, let, pool, reads, looks)
            asked = let.key, pool, tuple(looks), factors, edges
            make = partial(of_answers, self._merger, *asked)
            return self._unroll(step, let, lambda depth: step.evaluator.listed((asked, depth), partial(make, depth)))
        outside = uses.others - uses.later - sight.pools.keys()
        if not is_finite or not all(isinstance(step.names[key], Rolled) for key in outside):
            raise NeedsEveryDie
        once = sight.once | {let.key} if uses.once else sight.once
        sight = Sight({**sight.pools, let.key: pool}, sight.known, tuple(dict.fromkeys([*sight.waiting, *reads])), once)
        return self._looking(step, let, sight.shown_to(step.names), sight)

    def _body(self, step: Step, let: Let, bound: Value) -> Result:
        names = {**step.names, let.key: bound}
        if let in names:
            return self._looking(step, let, names, names[let])
        return step.evaluator.evaluate(let.body, names, step.as_pool)

    def _looking(self, step: Step, let: Let, names: Names, sight: Sight) -> Result:
        """Go on to the body, once the reads that it needs at once can be answered. The next `let` gets the sight."""
        due, later = list[Node](), uses_of(let, step.as_pool).later
        if not isinstance(let.body, Let) or not let.body.value.free().isdisjoint(sight.pools):
            due = [read for read in sight.waiting if later.isdisjoint(read.free())]
        sight = sight._replace(waiting=tuple(read for read in sight.waiting if read not in due))
        return self._answering(step, let, names, sight, outermost(due))

    def _answering(self, step: Step, let: Let, names: Names, sight: Sight, reads: list[Node]) -> Result:
        if not (asked := next_looks(step.evaluator, reads, names, sight)):
            if sight.waiting:
                names = {**names, let.body: sight}
            return step.evaluator.evaluate(let.body, names, step.as_pool)
        cases = self._splitter.split(sight, list(dict.fromkeys(asked.values())))
        limits.charge(costs.trying_cases(len(cases), 3 * let.body.size, rounds=1))
        reads = list(filter(may_ask_more, asked))
        return either((share, self._answering(step, let, case.shown_to(names), case, reads)) for share, case in cases)

    def _try_each(self, step: Step, let: Let, cases: Sequence[Case]) -> Result:
        if let.key not in self._foreseen:
            self._foreseen.add(let.key)
            self._foresee(step, let, len(cases))
        limits.charge(costs.trying_cases(len(cases), let.body.size, rounds=1))
        self._cases_of[let.key] = cases
        tried = limits.track(limits.dearest_first(cases), len(cases), costs.LETS)
        result = either((case.share, self._read_once(step, let, case)) for case in tried)
        self._cases_of.pop(let.key, None)
        return result

    def _read_once(self, step: Step, let: Let, case: Case) -> Result:
        """One undecided read of this case is accounted for here. A second is a fault, which keeps its reads."""
        try:
            result = self._body(step, let, case.bound)
        except ReadTwice as twice:
            result = Result(None, twice.trace_after(step))
            if result.trace.reads.count(case.token) < 2:
                raise
        value, trace = result
        if case.token not in trace.reads or isinstance(value, Failed):
            return result
        if trace.reads.count(case.token) > 1:
            use = f"using the exploding roll {let.name} twice, other than to compare it with fixed numbers,"
            return Result(Failed(needs_cap(use)), trace)
        return Result(value, trace._replace(reads=tuple(read for read in trace.reads if read is not case.token)))

    def _foresee(self, step: Step, let: Let, cases: int) -> None:
        """A `let` comes round for every case of each outer name that it reads, but for those that the memo finds alike.

        To tell how many those are takes time, so it is done only where they may stand in the way.
        """
        outer = {key: self._cases_of[key] for key in let.free() & self._cases_of.keys()}
        if limits.steps_left() < costs.trying_cases(cases, let.body.size, prod(map(len, outer.values()))).ahead:
            values = {key: [case.bound for case in its_cases] for key, its_cases in outer.items()}
            rounds = told_apart(let, step.names, step.as_pool, values)
            limits.foresee(costs.trying_cases(cases, let.body.size, rounds))

    def _unroll(self, step: Step, let: Let, cases_at: Callable[[int], Iterable[Case]]) -> Result:
        """Ever deeper, until the body is decided or the depth is well past every number that it has met."""
        depth, met, reaches = 1, Trace(), list[float]()
        while True:
            cases = list(cases_at(depth))
            result = self._try_each(step, let, cases)
            if type(result.value) is Unfinished and any(case.is_open for case in cases):
                _check_settled(result.value)
            # A fault that an undecided read led to may lie in a branch that a deeper case rules out.
            undecided = any(case.token in result.trace.reads for case in cases)
            met = met.otherwise(result.trace._replace(reads=()))
            reaches.append(4 * met.added * met.scaled)
            if not undecided or depth > _deepest(reaches):
                return result
            depth *= 2


def _deepest(reaches: Sequence[float]) -> float:
    """The depth worth trying, from what each round so far has called for.

    The cases of a name made from the unrolled one grow with the depth, so to follow those would never end. A fixed
    number comes up in two rounds running, and one round more is allowed for it to do so.
    """
    repeated = [reach for before, reach in pairwise(reaches) if reach == before]
    return min(reaches[-1], 2 * max([reaches[0], *repeated]))


def _has_only_numbers(value: Value) -> bool:
    """And finitely many."""
    if type(value) is Pool:
        return parts.is_finite(value.part) and parts.is_numeric(value.part)
    return isinstance(value, Distribution) and value.numeric


def _reordered(let: Let, value: Value, as_pool: bool) -> Node | None:
    if type(value) is Pool:
        return ordering.for_pool(let, uses_of(let, as_pool), value)
    if isinstance(value, Roll) and isinstance(let.body, Let):
        return margins.reordered(let, as_pool)
    return None


def _calls_at_once(step: Step, let: Let, roll: Distribution) -> Value:
    """The value of a `let` whose body is just a call of a rule that repeats, if that can be had quickly."""
    call = let.body
    if type(call) is RuleCall and (solver := step.evaluator.solvers.get(call.rule.circle)) and let not in step.names:
        return solver.call_for_each(step, call, let.key, roll)
    return None


def _check_settled(value: Unfinished) -> None:
    """What is put off could read an Open roll where no `let` would count it, so the whole `let` waits instead."""
    if put_off := value.put_off():
        raise Suspended(put_off)
