"""How a Python function becomes a function of the notation. All that any command knows of one is declared here."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum, auto
from types import MappingProxyType, ModuleType
from typing import Any, NamedTuple, TypeAlias, TypeVar

from exactdice.dice import queries
from exactdice.dice.distribution import Distribution
from exactdice.dice.outcomes import Outcome

F = TypeVar("F", bound=Callable[..., Any])

REQUIRED = inspect.Parameter.empty
_NONE: Mapping[str, Any] = MappingProxyType({})


class Takes(StrEnum):
    """How an argument arrives."""

    VALUE = auto()  # fixed; if it is written as a roll, the function is called for each outcome
    ROLL = auto()  # whole
    POOL = auto()  # as dice, not yet added up
    CONDITION = auto()  # as a test on one face, written like the `>= 5` of count(r, >= 5)
    OWN_ROLL = auto()  # whole, and independent of all around it: the function is a summary


class Measure(StrEnum):
    """What a fixed number is, which decides how it prints."""

    CHANCE = auto()
    SUMMARY = auto()  # such as a mean
    PLAIN = auto()


class Parameter(NamedTuple):
    name: str
    takes: Takes
    default: Any


class Argument(NamedTuple):
    """An argument as it is written, before anything is worked out."""

    text: str
    dice: str | None  # the dice that it is, if it is nothing else
    is_rolled: bool


class Misuse(NamedTuple):
    """A call that can only be a slip. `rewrites` has each thing that may be meant, with what it is for."""

    parameter: str | None
    problem: str
    rewrites: Mapping[str, str] = _NONE


class Caveat(NamedTuple):
    """What any figure that reads this field of a result rests on. With no field, any figure at all."""

    field: str
    note: str


class KeptDice(NamedTuple):
    """For closed forms: however many dice the parameter `rolled` says, only the highest or lowest few matter."""

    rolled: str
    die: Distribution
    dice: int
    highest: bool
    faces: Callable[[Any], tuple[Outcome, ...]]  # those dice in a result, ascending


class Function(NamedTuple):
    """Made by `@function` or `@game`, whose keyword arguments are the fields from `random` on."""

    name: str
    run: Callable[..., Any]
    parameters: tuple[Parameter, ...]
    repeats: bool  # it takes any number more, like its last parameter
    words: Callable[..., str]  # how a call reads, from the words for its arguments
    by_name: bool = False  # arguments may be named; in other calls `r = 6` is a test

    random: bool = False  # it rolls dice of its own
    measure: Measure | None = None  # of its result, if that is not whatever its arguments are
    rounding: str = ""  # how it rounds, if that is what it does
    one_query: bool = False  # it only reads its pools once, so a `let` need know no more of them than the answer
    on_numbers: Callable[..., Any] | None = None  # what it comes to if all its arguments are fixed numbers
    on_quotient: Callable[[Any, Any], Any] | None = None  # and of one roll over another, without making the fractions
    counts: bool = False  # it is the number of dice in a pool that meet a condition
    by_conditions: bool = False  # it tells the faces of a pool apart only by the conditions that it is given
    one_die: "queries.Cut | None" = None  # with only a pool, it is the face of the one die that this cut leaves
    gives_dice: bool = False  # its result is a pool
    opposite: str = ""  # a function that a simulator may have used by mistake
    choices: Mapping[str, Sequence[str]] = _NONE  # the words that a parameter can be
    slips: Mapping[str, Mapping[int, str]] = _NONE  # for a parameter left out, values that a known slip amounts to
    tests: tuple[str, ...] = ()  # the fields of its result that are yes or no
    misuse: Callable[[str, Mapping[str, Argument]], Misuse | None] | None = None  # from its name and arguments
    caveat: Callable[[Distribution, Mapping[Any, Any]], Caveat | None] | None = None  # from result and arguments
    kept: Callable[[Callable[[str], Any]], KeptDice | None] | None = None  # from a way to get any argument's value

    @property
    def is_summary(self) -> bool:
        return self.parameter(0).takes is Takes.OWN_ROLL

    @property
    def form(self) -> str:
        names = [parameter.name for parameter in self.parameters]
        if self.repeats:
            names.append("...")
        return f"{self.name}({', '.join(names)})"

    def parameter(self, place: int) -> Parameter:
        """The one that takes an argument in that place. Whether there may be so many is for the caller to check."""
        if not self.parameters:
            return Parameter("", Takes.VALUE, None)
        return self.parameters[min(place, len(self.parameters) - 1)]


Functions: TypeAlias = Mapping[str, Function]


def function(
    words: str | Callable[..., str], *, name: str = "", takes: Takes | Mapping[str, Takes] = _NONE, **declared: Any
) -> Callable[[F], F]:
    """Declare a function, which stays as it is for Python.

    `words` is how it reads: a text with {parameter} for each argument, or a function of the arguments' words.
    `takes` says how all its arguments arrive, or some of them by name. The rest are fixed values.
    """

    def declare(run: F) -> F:
        signature = inspect.signature(run).parameters.values()
        named = [one for one in signature if one.kind is not one.VAR_POSITIONAL]
        ways = dict.fromkeys([one.name for one in named], takes) if isinstance(takes, Takes) else takes
        parameters = tuple(Parameter(one.name, ways.get(one.name, Takes.VALUE), one.default) for one in named)
        wording = _filling(words, parameters) if isinstance(words, str) else words
        own_name = name or run.__name__
        vars(run)["declared"] = Function(own_name, run, parameters, len(named) < len(signature), wording, **declared)
        return run

    return declare


def game(words: str, *, random: bool = True, **declared: Any) -> Callable[[F], F]:
    """Declare a function whose arguments may be named. A call reads as `words`, and then each argument by name."""

    def wording(**arguments: str) -> str:
        return f"{words} ({', '.join(f'{name} {value}' for name, value in arguments.items())})"

    return function(wording, by_name=True, random=random, **declared)


def _filling(words: str, parameters: Sequence[Parameter]) -> Callable[..., str]:
    names = [parameter.name for parameter in parameters]
    defaults = {parameter.name: parameter.default for parameter in parameters}
    return lambda *arguments: words.format_map(defaults | dict(zip(names, arguments, strict=False)))


def declared_in(module: ModuleType) -> dict[str, Function]:
    found = [getattr(value, "declared", None) for value in vars(module).values()]
    return {one.name: one for one in found if isinstance(one, Function)}
