"""A rule that calls itself, solved exactly. A state is one set of its arguments, and each is worked out once.

The states are searched depth first, by Tarjan's method, which finds each circle of states as soon as all that lies
beyond it is known. The search keeps a stack of its own, so a long chain never meets Python's limit on recursion.
"""

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

from exactdice import limits
from exactdice.combinatorics import chains
from exactdice.dice import costs, flows
from exactdice.dice.agreement import identity
from exactdice.dice.arguments import numbers_in
from exactdice.dice.distribution import Distribution, as_roll, finite
from exactdice.dice.expansion import Value, mixed
from exactdice.dice.flows import State
from exactdice.dice.outcomes import Number, Outcome, size
from exactdice.dice.readable import Readable
from exactdice.dice.unfinished import Change, Unfinished, changed
from exactdice.errors import DiceError, LimitError, NeverEnds, within

_Search: TypeAlias = Generator[State, None, Any]  # yields each new state that must be searched before it goes on

_FARTHEST = 200_000  # from the first call to a number that counts as mentioned: a longer row would not fit in memory
_FINEST = 1000  # denominator of an argument, beyond which it strays
_FEW = 10  # stray states in a row, which are never taken for endless however costly they are


class Chain:
    """By a state's key, `rule` gives its value, which may be Unfinished; `arguments` its values; and `name` its call.

    Whether a rule has endless states cannot be told for sure. But only finitely many stay within the numbers that the
    rule and its first call mention, so only those that stray beyond count toward the limit on that.
    """

    def __init__(
        self, rule: Callable[[Any], Value], arguments: Callable[[Any], Iterable[Value]], name: Callable[[Any], str]
    ) -> None:
        self.rule, self.arguments, self.name = rule, arguments, name
        self.current: State | None = None  # the state being worked out, while a search is on
        self.known: dict[Hashable, State] = {}  # the states whose value has been worked out
        self._states: dict[Hashable, State] = {}
        self._open: list[State] = []  # those whose circle is not complete yet
        self._strays, self._stray_steps = 0, 0.0  # among those
        self._lowest: Number = 0
        self._highest: Number = 0
        self._ends: dict[Hashable, State] = {}
        self._moves, self._circles = 0, 1  # the ends are the first circle
        self._held = 0.0  # bytes in the rolls that the states and ends give
        self._is_marked = False

    def mark(self, marks: Iterable[Any]) -> None:
        """Note something on the state in hand, and so on all that lead to it."""
        assert self.current
        self.current.marks, self._is_marked = self.current.marks.union(marks), True

    def is_complete(self, key: Hashable) -> bool:
        return key in self._states and self._states[key].circle > 0

    def value_of(self, state: State) -> Value:
        """Of a state whose circle is complete."""
        value = flows.value_of(state)
        if state.key not in self.known and flows.key_of(value) not in self._ends:
            self._hold(value)
        self.known[state.key] = state
        return value

    @limits.budgeted
    def solved(self, start: Unfinished, mentioned: Iterable[Value] = ()) -> State:
        """A state whose value is that of `start`. No search may be on."""
        self._lowest, self._highest = self._usual_range(start, mentioned)
        root, first = self._root(start)
        try:
            if not root.circle:
                for _ in limits.track(self._searched(root, first), None, costs.STATES):
                    pass
        finally:
            for state in self._open:
                self._states.pop(state.key, None)
            self.current, self._open, self._strays, self._stray_steps = None, [], 0, 0
        self.value_of(root)
        return root

    def _usual_range(self, start: Unfinished, mentioned: Iterable[Value]) -> tuple[Number, Number]:
        """The lowest and highest number that a state can have without straying."""
        given = list(numbers_in(value for key in start.states() for value in self.arguments(key))) or [0]
        lowest, highest, reach = min(given), max(given), limits.scaled(_FARTHEST)
        numbers = [x for x in numbers_in([0, *given, *mentioned]) if lowest - reach <= x <= highest + reach]
        return min(numbers), max(numbers)

    def _root(self, start: Unfinished) -> tuple[State, Callable[[], Value]]:
        """Where the search begins, and what gives its value. Anything but one bare call gets a state with no key."""
        match start.calls:
            case [(_, key, None)] if not start.ends and not start.waits:
                return self._states.get(key) or self._new(key), partial(self.rule, key)
        return State(None), lambda: start

    def _searched(self, root: State, first: Callable[[], Value]) -> Iterator[State]:
        """Each state as it is found."""
        searches = [self._search(root, first)]
        while searches:
            if state := next(searches[-1], None):
                searches.append(self._search(state, partial(self.rule, state.key)))
                yield state
            else:
                searches.pop()

    def _new(self, key: Hashable) -> State:
        state = self._states[key] = State(key)
        for number in numbers_in(self.arguments(key)):
            if not self._lowest <= number <= self._highest or number.denominator > _FINEST:
                state.strays = True
                state.steps += (steps := costs.keying(size(number)))
                self._stray_steps += steps
        return state

    def _worked_out(self, state: State, work: Callable[..., Value], *arguments: Value) -> Value:
        self.current, before = state, limits.steps_left()
        try:
            limits.charge(costs.following(len(self._states), self._moves))
            value = work(*arguments)
        except LimitError:
            raise
        except DiceError as error:
            raise (error if state.key is None else within(self.name(state.key), error)) from None
        if state.strays:
            state.steps += (spent := before - limits.steps_left())
            self._stray_steps += spent
        return value

    def _reach(self, state: State, key: Hashable) -> _Search:
        """Gives the state that `state` calls, once it has been searched."""
        if not (target := self._states.get(key)):
            yield (target := self._new(key))
        if not target.circle:
            state.low = min(state.low, target.low)
        return target

    def _search(self, state: State, first: Callable[[], Value]) -> _Search:
        place = state.low = len(self._open)
        self._open.append(state)
        self._strays += state.strays
        if self._strays > _FEW and self._stray_steps > limits.scaled(limits.STRAYING):
            raise self._endless(state)
        waiting = [(1, 1, self._worked_out(state, first))]  # each with its chance, as a numerator and denominator
        while waiting:
            above, below, value = waiting.pop()
            if not isinstance(value, Unfinished):
                state.moves.append((above, below, None, self._end(value)))
                continue
            below *= value.total
            self._moves += len(value.ends) + len(value.calls)  # now, since they are held while the search goes deeper
            for weight, end in value.ends:
                state.moves.append((above * weight, below, None, self._end(end)))
            for weight, key, change in value.calls:
                target = self._states.get(key)
                if not target or not target.circle:
                    target = yield from self._reach(state, key)
                if callable(change) and target.circle:
                    waiting.append((above * weight, below, self._worked_out(state, change, self.value_of(target))))
                    state.marks |= target.marks
                else:
                    state.moves.append((above * weight, below, change, target))
            for weight, keys, again in value.waits:
                yield from self._wait(state, keys)
                waiting.append((above * weight, below, self._worked_out(state, again)))
        if state.low == place:
            yield from self._close(place)

    def _end(self, value: Value) -> State:
        if (key := flows.key_of(value)) not in self._ends:
            self._hold(value)
            self._ends[key] = State(None, value)
        return self._ends[key]

    def _hold(self, value: Value) -> None:
        if isinstance(value, Distribution):
            self._held += costs.table(len(value.weight_of), value.total_weight.bit_length(), costs.STATES).memory
            limits.charge(limits.Cost(costs.STATES, memory=self._held))

    def _wait(self, state: State, keys: tuple[Hashable, ...]) -> _Search:
        """Work out those of these states that do not lead back. If all do, there is no linear system to solve."""
        targets = []
        for key in keys:
            targets.append((yield from self._reach(state, key)))
        if not any(target.circle for target in targets):
            raise DiceError(
                f"{self.name(targets[0].key)} comes round again in a way that is not linear, which has no exact "
                "answer. Where a state can come back, its rule may make one call in any branch, with no summary "
                "or given around it"
            )
        for target in targets:
            if target.circle:
                self.value_of(target)

    def _close(self, place: int) -> _Search:
        members = self._open[place:]
        inner = [change for state in members for _, _, change, target in state.moves if not target.circle]
        if inner and len(inner) == sum(len(state.moves) for state in members):
            raise NeverEnds(self._never_ends(members))
        if inner and not flows.can_follow(inner):
            yield from self._by_outcome(members)
        marks = frozenset[Any]()
        if self._is_marked:
            marks = marks.union(*[other.marks for state in members for other in _with_targets(state)])
        self._circles += 1
        for state in members:
            state.circle, state.marks = self._circles, marks
            self._strays -= state.strays
            self._stray_steps -= state.steps
        del self._open[place:]

    def _by_outcome(self, members: list[State]) -> _Search:
        """A circle in which results are changed on the way back, as by `1 - duel(b, a)`.

        The chance that a state gives an outcome is what it gives at once, plus, for each call, the chance of each
        outcome there times the chance that the change turns that into this. So there is an unknown for each state and
        outcome. They are found by following the outcomes back from the ends, and must be finitely many.
        """
        places: dict[tuple[State, Any], int] = {}
        unknowns: list[tuple[State, Outcome]] = []

        def shares(state: State, chance: Fraction, value: Value) -> list[tuple[int, Fraction]]:
            if isinstance(value, Readable):
                raise DiceError(f"{self.name(state.key)} gathers dice without end; add them up, or count them, instead")
            found = []
            for outcome, share in finite(value).probabilities().items():
                if (key := (state, identity(outcome))) not in places:
                    places[key] = len(unknowns)
                    unknowns.append((state, outcome))
                found.append((places[key], chance * share))
            return found

        at_once, callers = list[tuple[int, Fraction]](), dict[State, list[tuple[State, Fraction, Change]]]()
        for state in members:
            for above, below, change, target in state.moves:
                if target.circle:
                    at_once += shares(state, Fraction(above, below), changed(change, self.value_of(target)))
                else:
                    callers.setdefault(target, []).append((state, Fraction(above, below), change))
        moves: list[list[tuple[int, Fraction]]] = []
        before = limits.steps_left()
        for target, outcome in unknowns:  # which grows meanwhile
            spent = before - limits.steps_left()
            is_slow = len(unknowns) > _FEW * len(members) and spent > limits.scaled(limits.STRAYING)
            if is_slow or len(unknowns) > limits.scaled(limits.UNKNOWNS):
                raise self._endless_results(target)
            moves.append([])
            for state, chance, change in callers.get(target, []):
                while isinstance(value := self._worked_out(state, changed, change, outcome), Unfinished):
                    yield from self._wait(state, value.states())
                moves[-1] += shares(state, chance, value)
        cases: dict[State, list[tuple[Fraction, Outcome]]] = {}
        for (state, outcome), chance in zip(unknowns, chains.solved(at_once, moves), strict=True):
            cases.setdefault(state, []).append((chance, outcome))
        for state in members:
            state.value = mixed([(chance, as_roll(outcome)) for chance, outcome in cases[state]])

    def _never_ends(self, members: list[State]) -> str:
        names = [self.name(state.key) for state in members[:3]]
        if len(members) == 1:
            return f"this may never end: {names[0]} only ever leads back to itself"
        others = ", ".join(names[1:]) + (" and so on" if len(members) > len(names) else "")
        return f"this may never end: {names[0]} only ever leads to {others}, and back again"

    def _endless(self, state: State) -> LimitError:
        return LimitError(
            f"this rule goes on to ever new states, such as {self.name(state.key)}, past the limit on those. "
            "Give it a case that ends it, and keep totals out of its arguments, as in 1 + rounds(hp). "
            f"If it does end, {limits.how_to_raise()}"
        )

    def _endless_results(self, state: State) -> LimitError:
        return LimitError(
            f"{self.name(state.key)} gives ever new results as it comes round again, past the limit. Only a number "
            "that is added on each pass, always in one direction, can go on without end. Bound others with min or max, "
            "and of a record add up just the field that is wanted"
        )


def _with_targets(state: State) -> list[State]:
    return [state, *[target for _, _, _, target in state.moves]]
