"""Conditions on the face of one die: what explodes, what is rerolled, what counts."""

import re
from collections.abc import Callable, Iterator, Set
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from exactdice.dice import unbounded
from exactdice.dice.distribution import Distribution, finite, mixture, needs_cap, tally
from exactdice.dice.outcomes import TESTS, Number, Outcome, checked, number
from exactdice.dice.roll import Roll
from exactdice.errors import DiceError


class Faces(NamedTuple):
    """The faces that pass one comparison, such as `>= 8`; or that are "in" some ranges, each a first and last face."""

    symbol: str
    value: Outcome

    def __call__(self, face: Outcome) -> bool:
        return TESTS[self.symbol](face, self.value)

    def edges(self) -> list[Number]:
        """The faces at which the answer may change, ascending."""
        if self.symbol == "in":
            return sorted({number(end) for ends in self.value for end in ends})
        return [number(self.value)]


Condition: TypeAlias = Faces | Callable[[Any], object]
Spec: TypeAlias = Condition | Number | str | Set[Any] | range


def condition(spec: Spec) -> Condition:
    """From a face (`6`), a set or range of faces, a comparison (`">=8"`) or a function of the face."""
    if callable(spec):
        return spec
    if isinstance(spec, Set | range):
        return Faces("in", tuple((face, face) for face in map(checked, spec)))
    if type(spec) is str and re.match(r"\W*[0-9]", spec):
        if not (found := re.fullmatch(r"\s*(<=?|>=?|==?|!=)?\s*(-?[0-9]{1,100})\s*", spec)):
            raise DiceError(f'a condition is a face such as 6, a comparison such as ">=5", or a function, not "{spec}"')
        if found[1] not in (None, "="):
            return Faces(found[1], int(found[2]))
        spec = int(found[2])
    return Faces("==", checked(spec))


class Score(NamedTuple):
    """What one die adds to a count: 1 for a success, less 1 for a failure."""

    success: Condition
    failure: Condition | None = None

    def __call__(self, face: Outcome) -> int:
        return bool(self.success(face)) - bool(self.failure and self.failure(face))


def _edges(*conditions: Condition | None) -> list[Number]:
    if not all(test is None or isinstance(test, Faces) for test in conditions):
        raise needs_cap('a function of a compounded die (unlike a comparison such as ">=8")')
    return sorted(edge for test in conditions if isinstance(test, Faces) for edge in test.edges()) or [0]


def bounds(*conditions: Condition | None) -> tuple[Number, Number]:
    """A range of faces beyond which the conditions no longer tell faces apart."""
    edges = _edges(*conditions)
    return edges[0] - 1, edges[-1] + 1


def finite_for(die: Roll, *conditions: Condition | None) -> Distribution:
    """A finite die that meets the conditions just as `die` does."""
    if die.open_ends:
        die = unbounded.clamped(die, *bounds(*conditions))
    return finite(die)


def parted(die: Roll, test: Condition) -> dict[bool, tuple[Fraction, Roll]]:
    """The chance that a die passes, and that it fails, each with the die as it is then. Only what can happen."""
    if isinstance(die, Distribution) and len(die.weight_of) == 1:  # as each die of a listed roll has
        return {bool(test(*die.weight_of)): (Fraction(1), die)}
    found: dict[bool, list[tuple[Fraction, Roll]]] = {}
    for passes, chance, part in _pieces(die, test):
        found.setdefault(passes, []).append((chance, part))
    return {passes: (sum((p for p, _ in cases), Fraction()), mixture(cases)) for passes, cases in found.items()}


def _pieces(die: Roll, test: Condition) -> Iterator[tuple[bool, Fraction, Roll]]:
    """The die in parts that each pass or fail as a whole, with their chances."""
    left = Fraction(1)
    if isinstance(die, unbounded.Unbounded):  # beyond the edges nothing changes, and between them it is finite
        edges = _edges(test)
        for beyond, edge in ((-1, edges[0]), (1, edges[-1])):
            if not isinstance(die, unbounded.Unbounded):
                break
            inside = []
            for side, chance, part in unbounded.sides(die, edge):
                if side == beyond:
                    yield bool(test(edge + side)), left * chance, part
                else:
                    inside.append((chance, part))
            if not inside:
                return
            left, die = left * sum(chance for chance, _ in inside), mixture(inside)
    faces: dict[bool, dict[Outcome, int]] = {}
    for face, weight in finite(die).weight_of.items():
        faces.setdefault(bool(test(face)), {})[face] = weight
    for passes, weights in sorted(faces.items()):
        yield passes, left * Fraction(sum(weights.values()), finite(die).total_weight), tally(weights.items())
