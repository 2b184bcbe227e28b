"""Sums of symbol dice, whose faces are records. Their fields are digits of one number, so they add like plain dice."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from exactdice import limits
from exactdice.combinatorics import methods
from exactdice.combinatorics.keep import whole_hand
from exactdice.dice import costs
from exactdice.dice.outcomes import Outcome, alike, checked, number
from exactdice.dice.records import fields_of, symbols
from exactdice.dice.weighing import Weighted, common_denominator


class _Digit(NamedTuple):
    """One field, counted in `parts` to the unit. `lows` has its lowest value on each kind of die."""

    parts: int
    lows: list[int]
    lowest: int  # of the total
    base: int  # wide enough that the total never carries


def total(groups: Sequence[tuple[int, Weighted]]) -> dict[Outcome, int]:
    """The weights, ascending, of the sum of so many of each kind of die."""
    packing, found = _Packing(groups), {0: 1}
    for kind, (count, _) in enumerate(groups):
        packed = packing.die(kind) if count == 1 else methods.repeat(packing.die(kind), count)
        found = methods.add(found, packed) if kind else dict(sorted(packed.items()))
    return packing.records(found)


def hand_total(cards: Weighted, size: int) -> dict[Outcome, int] | None:
    """The same for a hand from so many of each card. None if a fold would do better."""
    packing = _Packing([(size, cards)])
    found = methods.hand_total(whole_hand(size, packing.die(0)))
    return found and packing.records(found)


class _Packing:
    def __init__(self, groups: Sequence[tuple[int, Weighted]]) -> None:
        faces = alike([face for _, die in groups for face in die])
        self.fields, remaining = fields_of(faces[0]), iter(faces)
        self.dice = [[(next(remaining), weight) for weight in die.values()] for _, die in groups]
        by_field = [[[face[i] for face, _ in die] for die in self.dice] for i in range(len(self.fields))]
        self.digits = [_digit(amounts, [count for count, _ in groups]) for amounts in by_field]

    def die(self, kind: int) -> dict[int, int]:
        packed: dict[int, int] = {}
        for face, weight in self.dice[kind]:
            value = 0
            for amount, digit in zip(face, self.digits, strict=True):
                value = value * digit.base + int(amount * digit.parts) - digit.lows[kind]
            packed[value] = packed.get(value, 0) + weight
        return packed

    def records(self, totals: dict[int, int]) -> dict[Outcome, int]:
        limits.charge(costs.making_records(len(totals), len(self.fields)))
        records = [symbols(self.fields, amounts) for amounts in zip(*_columns(list(totals), self.digits), strict=True)]
        return dict(zip(records, totals.values(), strict=True))


def _digit(by_kind: list[list[Outcome]], counts: list[int]) -> _Digit:
    parts = common_denominator([number(amount) for amounts in by_kind for amount in amounts])
    lows = [int(min(amounts) * parts) for amounts in by_kind]
    highs = [int(max(amounts) * parts) for amounts in by_kind]
    lowest, highest = (sum(count * end for count, end in zip(counts, ends, strict=True)) for ends in (lows, highs))
    return _Digit(parts, lows, lowest, highest - lowest + 1)


def _columns(values: list[int], digits: list[_Digit]) -> list[list[Outcome]]:
    """The amounts in each field of the packed totals."""
    columns = []
    for digit in reversed(digits):
        column: list[Outcome] = [value % digit.base + digit.lowest for value in values]
        if digit.parts > 1:
            column = [checked(Fraction(amount, digit.parts)) for amount in column]
        columns.append(column)
        values = [value // digit.base for value in values]
    return columns[::-1]
