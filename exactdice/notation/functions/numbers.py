"""Functions of whole rolls: rounding, remainders, extremes and bands."""

from collections.abc import Callable, Mapping
from math import ceil, floor, trunc
from typing import Any

from exactdice.dice import rules
from exactdice.dice.expansion import settled
from exactdice.dice.groups import maximum, minimum
from exactdice.dice.outcomes import describe, modulo
from exactdice.dice.roll import Roll
from exactdice.errors import DiceError, listed
from exactdice.mechanics import Argument, Measure, Misuse, Takes, function


def _rounding(name: str, how: str, detail: str = "", **more: Any) -> Callable[[Any], Any]:
    return function(f"{{x}}, {how}{detail}", name=name, takes=Takes.ROLL, measure=Measure.PLAIN, rounding=how, **more)


@_rounding("floor", "rounded down", on_numbers=floor, on_quotient=lambda a, b: a // b)
def rounded_down(x: Roll) -> Roll:
    return floor(x)


@_rounding("ceil", "rounded up", on_numbers=ceil, on_quotient=lambda a, b: -(a // -b))
def rounded_up(x: Roll) -> Roll:
    return ceil(x)


@_rounding("round", "rounded to the nearest", " with halves going up", on_numbers=lambda x: (2 * x + 1) // 2)
def rounded(x: Roll) -> Roll:
    return round(x)


@_rounding("trunc", "rounded toward zero", on_numbers=trunc)
def truncated(x: Roll) -> Roll:
    return trunc(x)


@function("{x}, without its sign", name="abs", takes=Takes.ROLL, on_numbers=abs)
def unsigned(x: Roll) -> Roll:
    return abs(x)


@function("the remainder of {x} divided by {divisor}", takes=Takes.ROLL, on_numbers=modulo)
def mod(x: Roll, divisor: Roll) -> Roll:
    return x % divisor


def _of_a_pool(name: str, arguments: Mapping[str, Argument]) -> Misuse | None:
    if arguments.keys() != {"x"}:
        return None
    meant = {"min": "lowest", "max": "highest"}[name]
    rewrites = {f"{meant}({arguments['x'].text})": "for one die of a pool"}
    return Misuse(None, f"{name} compares two or more values", rewrites)


def _extreme(end: str, plain: Callable[..., int], opposite: str) -> Callable[[Any], Any]:
    def words(*values: str) -> str:
        return f"the {end} of {listed(values)}"

    return function(
        words, name=plain.__name__, takes=Takes.ROLL, opposite=opposite, misuse=_of_a_pool, on_numbers=plain
    )


@_extreme("lowest", min, opposite="max")
def least(x: Roll, y: Roll, *more: Roll) -> Roll:
    return minimum(x, y, *more)


@_extreme("highest", max, opposite="min")
def most(x: Roll, y: Roll, *more: Roll) -> Roll:
    return maximum(x, y, *more)


def _bands_in_words(roll: str, lowest: str, *rest: str) -> str:
    starts = [f"{label} from {start}" for start, label in zip(rest[::2], rest[1::2], strict=False)]
    return f"the band of {roll}: {', '.join([lowest, *starts])}"


@function(_bands_in_words, takes=Takes.ROLL)
def bands(x: Roll, lowest: Roll, start: Roll, label: Roll, *more: Roll) -> Roll:
    values = list(map(settled, (lowest, start, label, *more)))
    names, starts = values[::2], values[1::2]
    all_fixed = not any(isinstance(value, Roll) for value in values)
    if not all_fixed or len(names) == len(starts) or not all(isinstance(name, str) for name in names):
        raise DiceError(
            'bands takes a roll, then labels with a fixed number between each two: bands(2d6, "Miss", 7, "Hit")'
        )
    if repeated := [name for name in names if names.count(name) > 1]:
        raise DiceError(f"two bands have {describe(repeated[0])}")
    return rules.bands(x, names[0], dict(zip(names[1:], starts, strict=True)))
