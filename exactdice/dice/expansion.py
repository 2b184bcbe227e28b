"""A rule for fixed values, spread over rolls: it is tried on every outcome, and its results are mixed."""

from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, TypeAlias

from exactdice import limits
from exactdice.combinatorics.long_fractions import over_one_denominator
from exactdice.dice import costs
from exactdice.dice.agreement import identity
from exactdice.dice.choice import one_of
from exactdice.dice.distribution import Distribution, certain, finite, mixture, tally
from exactdice.dice.outcomes import Number, checked
from exactdice.dice.pool import Pool
from exactdice.dice.roll import Roll

Value: TypeAlias = Any  # a fixed outcome, which travels bare; a Roll; or a Pool
Cases: TypeAlias = Iterable[tuple[Number, Value]]  # each with its share


def settled(value: Value) -> Value:
    """A roll with only one outcome is that outcome."""
    if isinstance(value, Distribution) and len(value.weight_of) == 1:
        return value.outcomes()[0]
    if type(value) is Fraction:
        return checked(value)
    return value


def gathered(cases: Cases) -> list[tuple[Number, Value]]:
    """The cases as they are worked out, for as long as they fit in memory."""
    found, held = [], 0
    for share, value in cases:
        found.append((share, value))
        if isinstance(value, Distribution):
            held += len(value.weight_of)
            limits.charge(costs.table(held, value.total_weight.bit_length(), costs.CASES))
    return found


def mixed(cases: Cases) -> Value:
    """One of several values, each in proportion to its share. Pools stay pools if all of them are."""
    cases = gathered(cases)
    if len(cases) == 1:
        return cases[0][1]
    if all(isinstance(value, Pool) for _, value in cases):
        total = sum(share for share, _ in cases)
        return one_of([(Fraction(share, total), value) for share, value in cases])
    fixed: dict[Any, list[Any]] = {}  # added up first, since most of many cases are fixed and alike
    rolls = []
    for share, value in cases:
        if isinstance(value, Pool):
            rolls.append((share, value.total()))
        elif isinstance(value, Roll):
            rolls.append((share, value))
        else:
            fixed.setdefault(identity(value), [0, value])[0] += share
    if not rolls:
        shares, values = zip(*fixed.values(), strict=True)
        weights, scale = over_one_denominator(shares)
        if scale > 1:
            limits.charge(costs.blending(len(shares), scale.bit_length()))
        return settled(tally(zip(map(checked, values), weights, strict=True)))
    return settled(mixture([*rolls, *_as_rolls(fixed.values())]))


def _as_rolls(fixed: Collection[list[Any]]) -> list[tuple[Number, Roll]]:
    """From shares and values. Whole numbers need not be brought to agree with other outcomes, so they make one roll."""
    kinds = {(type(share), type(value)) for share, value in fixed}
    if kinds in ({(int, int)}, {(int, bool)}) and (total := sum(share for share, _ in fixed)):
        return [(total, tally((value, share) for share, value in fixed))]
    return [(share, certain(value)) for share, value in fixed]


def expand(rule: Callable[..., Value], values: Sequence[Value], mix: Callable[[Cases], Value] = mixed) -> Value:
    """What `rule` makes of these values, with each that is a roll tried outcome by outcome."""
    if not any(isinstance(value, Roll) for value in values):
        return mix([(1, rule(*values))])
    options = [list(limits.dearest_first([*finite(value).weight_of.items()])) for value in values]
    count = prod(map(len, options))
    limits.charge(costs.expanding(count))
    cases = limits.track(product(*options), count, "trying every value")
    return mix((prod(weight for _, weight in case), rule(*[outcome for outcome, _ in case])) for case in cases)
