"""Running a whole program: the way into this front end for everything above it."""

import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from exactdice import limits
from exactdice.anydice import costs
from exactdice.anydice.calls import Caller, Function
from exactdice.anydice.cutoffs import Cutoff, in_words
from exactdice.anydice.mistakes import with_advice
from exactdice.anydice.parser import Parser
from exactdice.anydice.state import State
from exactdice.anydice.statements import Origin, Shower, Statements
from exactdice.anydice.syntax import Mistake, is_test
from exactdice.anydice.values import Value, as_dice, with_faces
from exactdice.dice.distribution import Distribution
from exactdice.errors import DiceError, LimitError
from exactdice.files.reading import as_typed
from exactdice.language import ENGLISH, Language

NO_OUTPUT = 'this program gives no output: it never comes to a line such as output 2d6 named "damage"'

_FRAMES = 60_000  # Python's, for the deepest calls allowed
_MOST_CAVEATS = 4  # beyond which one speaks for all


@dataclass(slots=True)
class Output:
    number: int  # from 1
    name: str
    roll: Distribution | None  # None for the empty die
    cutoff: Cutoff | None
    origin: Origin
    is_yes_or_no: bool = False


def caveats(outputs: Sequence[Output], language: Language = ENGLISH) -> list[str]:
    """What the depth limits did to these outputs."""
    names: dict[Cutoff, list[str]] = {}
    for output in outputs:
        if output.cutoff:
            names.setdefault(output.cutoff, []).append(output.name)
    if len(names) <= _MOST_CAVEATS:
        return [
            _caveat(alike, cutoff.settings, in_words(cutoff, language), language) for cutoff, alike in names.items()
        ]
    settings = frozenset[str]().union(*[cutoff.settings for cutoff in names])
    worst = max(names, key=lambda cutoff: cutoff.chance)
    everyone = [name for alike in names.values() for name in alike]
    return [_caveat(everyone, settings, in_words(worst._replace(exact=False), language), language)]


def _caveat(names: list[str], settings: frozenset[str], share: str, language: Language) -> str:
    if len(names) <= 2:
        who = language.listed([f'"{name}"' for name in names])
    else:
        who = language.say("{count} outputs", count=language.how_many(len(names)))
    met = language.listed([language.retold(setting) for setting in sorted(settings)])
    return language.say(
        "As in AnyDice, {limit} cuts off {outputs}. It touches {chance} of the rolls.",
        limit=met,
        outputs=who,
        chance=share,
    )


class Program(NamedTuple):
    """What came of running one."""

    outputs: list[Output]
    notes: list[str]  # on how it ran, besides the caveats on its outputs


def run(text: str) -> Program:
    if not isinstance(text, str):
        raise DiceError(f"a program must be text, not {type(text).__name__}")
    if len(text) > limits.scaled(costs.LONGEST):
        raise LimitError(f"this program is over the limit of {limits.scaled(costs.LONGEST):,} characters")
    state = State(as_typed(text))
    outputs = _Outputs()
    with _deep_calls(), limits.Budget():
        try:
            _run_statements(state, outputs.add)
        except Mistake as mistake:
            raise with_advice(mistake) from None
    _mark_tests(outputs.made)
    accounted = {setting for output in outputs.made if output.cutoff for setting in output.cutoff.settings}
    for setting in sorted(state.limits_met - accounted):
        state.note(f"A value in this program is cut off by {setting}, as in AnyDice, and outputs may rest on it.")
    return Program(outputs.made, list(state.notes))


def _run_statements(state: State, show: Shower) -> None:
    compiler = Statements(Caller(state), Function([]), show)
    statements = Parser(state.text).program()
    for statement in limits.track(statements, len(statements), "running this program"):
        try:
            compiler.statement(statement)()
        except LimitError as error:
            raise LimitError(f"line {state.line(statement.at)}: {error}{_advice(error)}") from None


def run_file(name: str, text: str) -> Program:
    """As `run`, with the name of the file in any error."""
    try:
        return run(text)
    except LimitError as error:
        raise LimitError(f"{name}: {error}") from None
    except DiceError as error:
        raise DiceError(f"{name}: {error}") from None


def _advice(error: LimitError) -> str:
    if "bits in one number" not in str(error):
        return ""
    return (
        ". AnyDice rounds its chances, but these are exact, and a die that is combined with itself again and again "
        "doubles their digits each time. To reroll until clear, give d{} as the result for the rolls to leave out"
    )


def _mark_tests(outputs: list[Output]) -> None:
    """AnyDice writes no and yes as 0 and 1. A statement is a test if it gives nothing else, and looks like one."""
    by_statement: dict[int, list[Output]] = {}
    for output in outputs:
        by_statement.setdefault(output.origin.statement.at, []).append(output)
    for own in by_statement.values():
        rolls = [output.roll for output in own if output.roll is not None]
        if all(len(roll.weight_of) <= 2 for roll in rolls):
            outcomes = {outcome for roll in rolls for outcome in roll.weight_of}
            if outcomes == {0, 1} or (outcomes <= {0, 1} and is_test(own[0].origin.statement.value)):
                for output in own:
                    output.is_yes_or_no = output.roll is not None


class _Outputs:
    def __init__(self) -> None:
        self.made: list[Output] = []
        self._size = 0

    def add(self, value: Value, origin: Origin) -> None:
        dice = with_faces(value) if type(value) is tuple else as_dice(value)
        number = len(self.made) + 1
        name = f"output {number}"
        if origin.name is not None:
            name = "".join(origin.name)
        self.made.append(Output(number, name, dice.total, dice.cutoff, origin))
        self._size += dice.size + 2 * len(name)
        limits.allow(len(self.made), costs.OUTPUTS, "outputs", costs.RUNNING)
        limits.charge(costs.held(self._size, "these outputs"))


_usual_limits: list[int] = []  # on Python's depth, as each run that is under way found it
_changing = threading.Lock()


@contextmanager
def _deep_calls() -> Iterator[None]:
    """Calls in a program are plain calls in Python, which take no room on the C stack, so they may safely go deep."""
    with _changing:
        _usual_limits.append(sys.getrecursionlimit())
        sys.setrecursionlimit(max(_usual_limits[0], _FRAMES))
    try:
        yield
    finally:
        with _changing:
            sys.setrecursionlimit(_usual_limits.pop())


class NamedRoll(tuple[str, Distribution | None]):
    """A `(name, roll)` pair. `cut_off` is the chance that a depth limit touched the roll, or a close bound on it."""

    cut_off = Fraction(0)


def run_anydice(text: str) -> Sequence[NamedRoll]:
    """The outputs of an AnyDice program, as `(name, roll)` pairs. The roll is None for the empty die.

    Where a depth limit cut a roll off there is a warning, and the pair's `cut_off` has the chance that it touched.

    >>> run_anydice('loop N over {1..2} { output Nd2 named "[N] coins" }')
    [('1 coins', Distribution({1: 1, 2: 1})), ('2 coins', Distribution({2: 1, 3: 2, 4: 1}))]
    """
    outputs, notes = run(text)
    pairs = []
    for output in outputs:
        pairs.append(NamedRoll((output.name, output.roll)))
        if output.cutoff:
            pairs[-1].cut_off = output.cutoff.chance
    if not outputs:
        notes.append(NO_OUTPUT)
    for note in [*caveats(outputs), *notes]:
        warnings.warn(note, stacklevel=2)
    return pairs
