"""Keeping a fixed number of an unknown number of dice.

The kept dice take finitely many values, each with a chance that is a closed form in the number rolled. So the engine
works out the rest of the expression for each, and the formula is the weighted sum.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import combinations_with_replacement, takewhile
from math import factorial, prod
from typing import Any, NamedTuple

import sympy

from exactdice import limits
from exactdice.dice.distribution import Distribution, as_roll, certain
from exactdice.dice.expansion import Value
from exactdice.dice.pool import subtotals
from exactdice.dice.roll import Roll
from exactdice.formulas import costs
from exactdice.formulas.symbols import Expr, Unknowns, power, unknown
from exactdice.notation import checks
from exactdice.notation.syntax import (
    Call,
    Clamp,
    Cutting,
    Dice,
    Explosion,
    Face,
    Modified,
    Modifier,
    Name,
    Node,
    Reroll,
)
from exactdice.notation.values import Conditioned

KEEPING = ("highest", "lowest")  # the functions that are a keep and then a sum


class KeptPool(NamedTuple):
    """`node` keeps the best `dice` of `rolled` rolls of `die`, and is `given(faces)` when they show those faces."""

    node: Node
    rolled: Node
    die: Distribution
    dice: int
    highest: bool
    given: Callable[[tuple[Any, ...]], Value]

    def faces(self) -> tuple[Any, ...]:
        """From the worst to the best."""
        if self.highest:
            return self.die.outcomes()
        return self.die.outcomes()[::-1]


def one_die(unknowns: Unknowns, dice: Dice, node: Node) -> Value:
    """What `node` is when its pool has just one die."""
    return unknowns.value(node, {dice.count: 1})


def _of_dice(unknowns: Unknowns, node: Node, pool: Node, modifiers: list[Modifier]) -> KeptPool | None:
    """`node` is dice that are each rerolled or clamped, then kept, and then not rolled again."""
    dice = unknowns.meaning(pool)
    before = list(takewhile(lambda modifier: isinstance(modifier, Reroll | Clamp), modifiers))
    cut, *after = modifiers[len(before) :] or [Modifier()]
    if not isinstance(dice, Dice) or not isinstance(cut, Cutting) or not cut.keeps:
        return None
    single = Modified(dice, before).over(node) if before else dice
    settings = set(single.walk()) - {single, dice} - set(dice.count.walk())
    if any(map(unknowns.rolls, [*settings, *cut.settings()])):
        return None
    if any(isinstance(modifier, Explosion | Reroll) for modifier in after):
        return None
    die, number = one_die(unknowns, dice, single), 1
    if cut.amount:
        number = unknowns.value(cut.amount)
    if type(number) is not int or number < 1:
        return None

    def given(faces: tuple[Any, ...]) -> Value:
        kept = subtotals(faces)
        if after:
            return unknowns.value(Modified(dice, after).over(node), {dice: kept}, as_pool=True)
        if isinstance(node, Call):
            return kept.total()
        return kept

    return KeptPool(node, dice.count, certain(die), number, cut.highest, given)


def as_cut(call: Call) -> Cutting:
    """highest(pool, 2) as the kh2 that it amounts to."""
    return Cutting(True, call.function.name == "highest", next(iter(call.arguments[1:]), None))


def _of_game(unknowns: Unknowns, call: Call) -> KeptPool | None:
    """A function may declare that any number of its dice acts as the few that it keeps."""
    arguments = {parameter.name: argument for parameter, argument in call.bound()}
    defaults = {parameter.name: parameter.default for parameter in call.function.parameters}

    def value_of(name: str) -> Value:
        return unknowns.value(arguments[name]) if name in arguments else defaults[name]

    declared = call.function.kept and call.function.kept(value_of)
    if not declared or any(_shared(unknowns, argument, call) for argument in arguments.values()):
        return None
    rolled = arguments[declared.rolled]
    fewest = certain(unknowns.value(call, {rolled: declared.dice}))

    def given(faces: tuple[Any, ...]) -> Value:
        return fewest.given(lambda result: declared.faces(result) == tuple(sorted(faces)))

    return KeptPool(call, rolled, declared.die, declared.dice, declared.highest, given)


def _kept_by(unknowns: Unknowns, node: Node) -> KeptPool | None:
    if isinstance(node, Modified):
        return _of_dice(unknowns, node, node.pool, node.modifiers)
    if isinstance(node, Call) and node.function.name in KEEPING:
        return _of_dice(unknowns, node, node.arguments[0], [as_cut(node)])
    if isinstance(node, Call):
        return _of_game(unknowns, node)
    return None


def _shared(unknowns: Unknowns, argument: Node, call: Call) -> bool:
    """Whether a roll in an argument is read anywhere else too, so that the call cannot be worked out alone."""
    inside = checks.reach(argument, unknowns.bindings)
    others = [node for node in unknowns.expression.tree.walk() if isinstance(node, Name) and node not in inside]
    return any(call not in (rolls := unknowns.rolls(name)) and rolls & inside for name in others)


def find(unknowns: Unknowns, node: Node) -> KeptPool:
    """The one roll in `node` whose number of dice is unset."""
    reached = checks.reach(node, unknowns.bindings)
    if any(unknowns.unset(n) for n in reached if checks.is_summary(n) or isinstance(n, Face)):
        raise unknown(node)
    found = [_kept_by(unknowns, inner) for inner in reached if unknowns.unset(inner)]
    keeps = [keep for keep in found if keep and unknowns.unset(keep.rolled) and not unknowns.rolls(keep.rolled)]
    if len(keeps) != 1:
        raise unknown(node)
    return keeps[0]


def hands(keep: KeptPool) -> Iterable[tuple[Any, ...]]:
    """Every set of faces that the kept dice can show, each from the worst up."""
    limits.charge(costs.kept_hands(len(keep.faces()), keep.dice))
    return combinations_with_replacement(keep.faces(), keep.dice)


def expectation(keep: KeptPool, n: Expr, worth: Callable[[tuple[Any, ...]], Fraction]) -> Expr:
    """The mean of `worth(kept faces)` over rolls of n dice, for n at least the number kept.

    Let the worst kept die show a face of chance `on`, with `under` the chance of a worse one, and let j kept dice
    beat it. They can be any j of the n. The other n - j are on or under the face, and at least k - j are on it:
    (on + under)^(n - j), less the terms C(n - j, i) on^i under^(n - j - i) with i < k - j.
    """
    chances = keep.die.probabilities()
    shares: dict[tuple[Any, int], Fraction] = defaultdict(Fraction)
    for kept in hands(keep):
        better = Counter(face for face in kept if face != kept[0])
        orders = Fraction(factorial(better.total()), prod(map(factorial, better.values())))
        shares[kept[0], better.total()] += (
            worth(kept) * orders * prod(chances[face] ** count for face, count in better.items())
        )
    count = sympy.Dummy()
    powers: dict[Fraction, Expr] = defaultdict(int)  # the polynomial that multiplies each base^n
    under = Fraction()
    for face in keep.faces():
        on = chances[face]
        for j in range(keep.dice):
            share = sympy.Rational(shares[face, j]) * choose(count, j)
            powers[on + under] += share / sympy.Rational(on + under) ** j
            if not under:
                continue
            for i in range(keep.dice - j):
                powers[under] -= share * choose(count - j, i) * sympy.Rational(on**i / under ** (j + i))
        under += on
    terms = []
    for base, polynomial in powers.items():
        constant, factors = sympy.factor_list(sympy.expand(polynomial), count)
        terms.append(
            sympy.Mul(
                constant, *[factor.subs(count, n) ** times for factor, times in factors], power(sympy.Rational(base), n)
            )
        )
    return sympy.Add(*terms)


def choose(n: Expr, k: int) -> Expr:
    return sympy.prod([n - i for i in range(k)]) / sympy.Integer(factorial(k))


def summed(unknowns: Unknowns, node: Node, keep: KeptPool, n: Expr, worth: Callable[[Roll], Fraction]) -> Expr:
    """The `worth` of `node`, under its `given` if it has one. `worth` must be linear in a roll's chances."""
    values: dict[tuple[Any, ...], Value] = {}

    def value(faces: tuple[Any, ...]) -> Conditioned:
        if faces not in values:
            values[faces] = unknowns.value(node, {keep.node: keep.given(faces)})
        if isinstance(found := values[faces], Conditioned):
            return found
        return Conditioned(Fraction(1), found)

    def weighted(faces: tuple[Any, ...]) -> Fraction:
        chance, result = value(faces)
        return chance and chance * worth(as_roll(result))

    total = expectation(keep, n, weighted)
    if not any(isinstance(found, Conditioned) for found in values.values()):
        return total
    unknowns.nonzero.append(held := expectation(keep, n, lambda faces: value(faces).chance))
    return total / held
