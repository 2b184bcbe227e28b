"""The work budget. A costly step is charged here before it runs, since FLINT aborts when memory runs out.

This module keeps the accounts. What each step costs is in the `costs` module of the part that takes it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Reversible, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache, wraps
from math import gcd, inf, log2
from typing import Any, NamedTuple, Self, TypeVar, cast

from exactdice.errors import DiceError, LimitError

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

STEPS = 30_000_000  # for one expression or sheet; a step is about a microsecond
BYTES = 250_000_000  # for one distribution; the working copies of a product take about three times that
DICE = 1_000_000  # in one pool
NUMBER_BITS = 400_000  # in one outcome or weight; Python takes quadratic time to reduce a fraction
LISTED_DIGITS = 50_000_000  # in one full listing of exact fractions
CELLS = 20_000  # in one sheet
PATHS = 400_000  # through a simulator's code
STRAYING = 500_000  # steps in a row of a rule's states that lie beyond any number that it mentions
UNKNOWNS = 1500  # pairs of a state and an outcome, in a circle that changes its results
PAGES = 1000  # in one PDF

_LARGEST_FACTOR = 1e30  # as good as no limit, and still a number
_LONG = 100_000  # steps, beside which a look ahead is short
_DEAR = 3000  # steps in one operation, under which little is gained by skipping it
_STRIDE = 16  # see `dearest_first`
_SAMPLE = 4  # cases, at the least, by which `sampled` judges the rest

Watcher = Callable[[str, int, int | None], None]

_factor: ContextVar[float] = ContextVar("factor", default=1)
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_budget: ContextVar["Budget | None"] = ContextVar("budget", default=None)


class Cost(NamedTuple):
    """What a step will take. `what` names it in a refusal."""

    what: str
    steps: float = 0
    memory: float = 0  # bytes
    bits: int = 0  # in its largest number
    ahead: float = 0  # steps that are sure to be charged in all, so that a refusal need not wait for them
    is_loop: bool = False  # the steps are the upkeep of a loop, whose turns are charged for besides


@contextmanager
def raised_limits(factor: float) -> Iterator[None]:
    """Multiply every limit on work and memory by `factor` inside the block.

    >>> with raised_limits(10):
    ...     evaluate("3d6").mean()
    Fraction(21, 2)
    """
    if not factor >= 0:
        raise DiceError(f"limits are multiplied by a positive number such as 10, not {factor}")
    token = _factor.set(min(_factor.get() * factor, _LARGEST_FACTOR))
    try:
        yield
    finally:
        _factor.reset(token)


class Budget:
    """Inside this block steps add up, and draw on any enclosing budget too."""

    dear = inf  # a charge of so many steps is shown to `on_dear` before it is taken
    backwards = False  # see `dearest_first`

    def __init__(self, steps: float = STEPS) -> None:
        self.outer = _budget.get()
        self.left = self.allowed = min(steps_left(), steps * _factor.get())
        self.paid: dict[object, Any] = self.outer.paid if self.outer else {}  # results that need no second charge

    def __enter__(self) -> Self:
        self.token = _budget.set(self)
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        _budget.reset(self.token)
        if self.outer:
            self.outer.left -= self.spent
        if kind is RecursionError:
            raise too_deep() from None

    @property
    def spent(self) -> float:
        return self.allowed - self.left

    def aside(self, steps: float) -> Self:
        """This budget with so many steps, which no other pays for: looking ahead must not change what is refused."""
        self.outer, self.left, self.allowed = None, steps, steps
        return self

    def when_long(self, look_ahead: Callable[[float, float], bool], usual: float = 0) -> None:
        """If the work is long, and well over what is `usual`, call that with the steps allowed. It can refuse early.

        It says whether it saw to the end. If not, it is called again each time that the work has grown fourfold, and
        is then given the steps so far too: the longer the work, the longer a look is worth.
        """
        self.dear, self._look_ahead, self._looked_at = _DEAR, look_ahead, 0.0
        self._long = max(_LONG, 2 * usual)

    def on_attempt(self) -> None:
        """Called before `attempted` work, which this budget will not see as it goes."""

    def on_dear(self, cost: Cost) -> None:
        so_far = self.spent + cost.steps
        if max(self._long, 4 * self._looked_at) < so_far <= self.allowed:
            self.dear = inf
            if not self._look_ahead(self.allowed, so_far if self._looked_at else 0):
                self.dear, self._looked_at = _DEAR, so_far


def budgeted(function: F) -> F:
    """For a public entry: all of its work draws on one budget, which is its own unless a caller has opened one."""

    @wraps(function)
    def entry(*arguments: Any, **named: Any) -> Any:
        if _budget.get():
            return function(*arguments, **named)
        with Budget():
            return function(*arguments, **named)

    return cast(F, entry)


def remembered(function: F) -> F:
    """A cache that saves time but not steps: each budget pays for a result once, whoever worked it out first.

    So what is refused does not depend on what came before. The function must not call another such function.
    """

    @lru_cache(maxsize=1024)
    def worked_out(factor: float, *arguments: Any) -> tuple[Any, float]:
        with Budget() as own:
            result = function(*arguments)
        own.paid[function, arguments] = True
        return result, own.spent

    @wraps(function)
    def entry(*arguments: Any) -> Any:
        result, steps = worked_out(_factor.get(), *arguments)
        if (budget := _budget.get()) and (function, arguments) not in budget.paid:
            charge(Cost("this roll", steps))
            budget.paid[function, arguments] = True
        return result

    return cast(F, entry)


class Skipped(BaseException):  # so that nothing takes it for a fault
    """An operation that a rehearsal does not carry out. `outlines` has a stand-in for each that is skippable."""

    outlines: Mapping[str, Callable[..., Any]]


def skippable(operation: F) -> F:
    """For an operation that gives an outline of its result when it is skipped, so that a rehearsal can go on."""

    @wraps(operation)
    def entry(*arguments: Any, **named: Any) -> Any:
        try:
            return operation(*arguments, **named)
        except Skipped as skipped:
            return skipped.outlines[operation.__name__](*arguments, **named)

    return cast(F, entry)


def too_deep() -> LimitError:
    return LimitError("this expression, with its definitions, is nested past the limit on depth")


def scaled(limit: int) -> int:
    return max(1, round(limit * _factor.get()))


def allow(amount: float, limit: int, unit: str, what: str) -> None:
    """Refuse `what` if its amount is over one of the limits above."""
    if amount > limit * _factor.get():
        raise _refusal(what, limit, unit)


def charge(cost: Cost) -> None:
    """Refuse a step that would pass a limit, or else take it from the budget."""
    what, steps, memory, bits, ahead, _ = cost
    factor, budget = _factor.get(), _budget.get()
    left = budget.left if budget else STEPS * factor
    if bits > NUMBER_BITS * factor:
        raise _refusal(what, NUMBER_BITS, "bits in one number")
    if memory > BYTES * factor:
        raise _refusal(what, BYTES, "bytes of memory")
    if budget and steps >= budget.dear:
        budget.on_dear(cost)
    if steps > left or ahead > left:
        raise _refusal(what, STEPS, "steps of work")
    if budget:
        budget.left -= steps


def foresee(cost: Cost) -> None:
    """Refuse now what is sure to be charged later."""
    charge(cost._replace(steps=0, ahead=max(cost.steps, cost.ahead)))


def attempted(work: Callable[[], T], most: Cost) -> T:
    """For work that has another way to go: it is refused past the `most` that it is worth, and then costs nothing."""
    if budget := _budget.get():
        budget.on_attempt()
    with Budget().aside(min(most.steps, steps_left())) as own:
        result = work()
    charge(most._replace(steps=own.spent))
    return result


def foresee_growth(work: Callable[[int], object], size: int, what: str) -> None:
    """Refuse `work(size)` by the way that its steps grow from one small size to the next.

    This is for work that is a sum of powers of the size. Each doubling then multiplies it by no less than the one
    before, so to carry that factor on gives too little. Sizes are whole and growth is uneven, so it is halved besides.
    """
    spent: list[float] = []
    tried = 4
    with suppress(LimitError), Budget().aside(2 * _LONG) as budget:
        while 16 * tried <= size:
            before = budget.left
            work(2 * tried)
            tried *= 2
            spent.append(before - budget.left)
    if len(spent) > 2 and min(spent[-3:]) > 0:
        first, second, third = spent[-3:]
        factor, doublings = min(second / first, third / second, 4), 2 + log2(min(size // tried, 10**18))
        charge(Cost(what, ahead=first * factor**doublings / 2))


def dearest_first(cases: Reversible[T]) -> Iterable[T]:
    """Cases that may be taken in any order, of which a rehearsal may not get through all.

    The last tend to be dearest, or else those in the middle. So it goes back through them in long strides.
    """
    budget = _budget.get()
    if budget and budget.backwards:
        from_last = list(reversed(cases))
        return [case for first in range(_STRIDE) for case in from_last[first::_STRIDE]]
    return cases


def sampled(cases: Sequence[T], what: str) -> Iterator[T]:
    """Cases that share no work, in an order that makes the first ones a fair sample, by which the rest are foreseen.

    Strides of the golden section spread evenly and fall in with no pattern. A few cases may be far dearer than all the
    others, so the dearest quarter of a sample counts for nothing. What is left is halved besides.
    """
    stride, spent = round(0.618 * len(cases)), list[float]()
    while gcd(stride, len(cases)) > 1:
        stride += 1
    for done in range(len(cases)):
        if _SAMPLE <= done <= len(cases) / 4 and done.bit_count() == 1:
            each = sum(sorted(spent)[: 3 * done // 4]) / done
            charge(Cost(what, ahead=each * (len(cases) - done) / 2))
        before = steps_left()
        yield cases[done * stride % len(cases)]
        spent.append(before - steps_left())


def quickest(ways: dict[T, Cost]) -> T:
    """Of several ways to one result, the quickest that fits in memory."""
    room = BYTES * _factor.get()
    return min(ways, key=lambda way: (ways[way].memory > room, ways[way].steps))


def cheapest(ways: dict[T, Cost]) -> T:
    """The `quickest` way, once it has been charged for."""
    way = quickest(ways)
    charge(ways[way])
    return way


def fits(cost: Cost) -> bool:
    """Whether it could be charged now."""
    factor = _factor.get()
    return cost.steps <= steps_left() and cost.memory <= BYTES * factor and cost.bits <= NUMBER_BITS * factor


def steps_left() -> float:
    budget = _budget.get()
    return budget.left if budget else STEPS * _factor.get()


def _refusal(what: str, limit: int, unit: str) -> LimitError:
    return LimitError(f"{what} would pass the limit of {scaled(limit):,} {unit}. Ask for less, or {how_to_raise()}")


def next_factor() -> int:
    """One to try when the limits in force are too low."""
    return 10 * max(1, round(_factor.get()))


def how_to_raise() -> str:
    return f"raise the limits with --limit {next_factor()} (in Python, raised_limits({next_factor()}))"


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """Call `watcher(what, done, total)` as long work goes on inside the block."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def track(items: Iterable[T], total: int | None, what: str) -> Iterable[T]:
    """Pass `items` through, telling any watcher how far they have come. Only the outermost loop reports."""
    watcher = _watcher.get()
    if watcher is None or (total is not None and total < 2):
        return items

    def reporting() -> Iterator[T]:
        _watcher.set(None)
        try:
            for done, item in enumerate(items):
                watcher(what, done, total)
                yield item
        finally:
            _watcher.set(watcher)

    return reporting()
