"""The total that cuts leave of a pool whose size is left to chance.

It can be kept hand by hand, but the hands of many dice multiply. One cut at an end needs no list of them.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from math import prod
from typing import Any, NamedTuple

from exactdice import limits
from exactdice.combinatorics import keep_costs, keep_methods, mixed
from exactdice.combinatorics.costs import weight_bits
from exactdice.combinatorics.long_fractions import over_one_denominator
from exactdice.dice import costs, layers, parts
from exactdice.dice.conditions import Score
from exactdice.dice.distribution import Distribution, finite, from_integers, needs_cap
from exactdice.dice.hands import hands_of
from exactdice.dice.parts import ONLY_ADDED_UP, Countless, Die, Either, Extras, Part
from exactdice.dice.queries import Cut, Cuts
from exactdice.dice.roll import Roll
from exactdice.dice.weighing import by_face, common_denominator
from exactdice.errors import LimitError

_QUICK = 3000  # steps, in which few hands could be kept from
_MOST_FACES = 100_000  # on all the dice of all the cases, beyond which even to cost one cut takes long


class _Plan(NamedTuple):
    cost: limits.Cost
    work: Callable[[], Roll]


def kept_total(part: Part, cuts: Cuts, score: Score | None) -> Roll:
    """What the hands take shows only as they are listed, so they are given as long as the one cut would take."""

    def by_hands() -> Roll:
        return layers.kept_from(hands_of(part, [cuts]), cuts, score)

    plan = None
    if len(cuts) == 1 and cuts[0].dice and not _has_a_hand_for_each_case(part):
        with suppress(LimitError):
            plan = _in_one_cut(part, cuts[0], score)
    if plan is None or not limits.fits(plan.cost):
        return by_hands()
    if plan.cost.steps > _QUICK:
        with suppress(LimitError):
            return limits.attempted(by_hands, plan.cost)
    return plan.work()


def _has_a_hand_for_each_case(part: Part) -> bool:
    if isinstance(part, Either):
        return all(_has_a_hand_for_each_case(case) for _, case in part.cases)
    return parts.fixed_dice(part) is not None


def _in_one_cut(part: Part, cut: Cut, score: Score | None) -> _Plan | None:
    """None unless the dice are finite and show numbers. What a drop leaves must be finite too, and never negative."""
    every_die = [die.faces for die in parts.dice_of(part)]
    if not every_die or not all(isinstance(die, Distribution) and die.numeric for die in every_die):
        return None
    dice = list(map(finite, dict.fromkeys(every_die)))
    if len(every_die) * len({face for die in dice for face in die.weight_of}) > _MOST_FACES:
        return None
    faces, groups = by_face([(1, die.weight_of) for die in dice])
    from_the_cut = slice(None, None, 1 if cut.highest else -1)
    points: list[Any] = [score(face) if score else face for face in faces[from_the_cut]]
    if not cut.keeps and (min(points) < 0 or not parts.is_finite(part)):
        return None
    unit = common_denominator(points)
    # One more face comes last, and scores nothing. It fills the places for which there are no dice.
    weights_of = {die: [*weights[from_the_cut], 0] for die, (_, weights) in zip(dice, groups, strict=True)}
    lots = _lots(part, weights_of)
    problem = lots, [*[int(point * unit) for point in points], 0], cut.dice, cut.keeps
    cost = keep_costs.one_cut(*problem)
    if cost.steps > _QUICK and _has_one_run(lots):
        return None
    return _Plan(cost, lambda: from_integers(keep_methods.one_cut(*problem), unit))


def _has_one_run(lots: mixed.Lots) -> bool:
    """Whether only the extra dice of one face are left to chance. There is then just a hand for each place."""
    faces = 0
    for _, lot in lots:
        if isinstance(lot, mixed.Choice):
            return False
        faces += sum(weight < 0 for weight in lot)
    return faces == 1


def _lots(part: Part, weights_of: Mapping[Any, list[int]]) -> mixed.Lots:
    """Endless extras have the rolls 1 + a D + (a D)^2 + ..., for a die D and the chance a of one more.

    That is the power -1 of 1 - a D, which is like a die whose last face has the 1.
    """
    if isinstance(part, Countless):
        raise needs_cap(ONLY_ADDED_UP)
    if isinstance(part, Die):
        return [(1, weights_of[part.faces])]
    if isinstance(part, Extras):
        (again, out_of), (*weights, _) = part.again.as_integer_ratio(), weights_of[part.die.faces]
        return [(-1, [*[-again * weight for weight in weights], out_of * sum(weights)])]
    if isinstance(part, Either):
        cases = [_lots(case, weights_of) for _, case in part.cases]
        shares = [chance / _whole(lots) for (chance, _), lots in zip(part.cases, cases, strict=True)]
        factors, whole = over_one_denominator(shares)
        return [(1, mixed.Choice(list(zip(factors, cases, strict=True)), whole))]
    return [(count * copies, lot) for count, inner in part.parts if count for copies, lot in _lots(inner, weights_of)]


def _whole(lots: mixed.Lots) -> Fraction:
    """The weight of all their rolls."""
    each = [(count, lot.whole if isinstance(lot, mixed.Choice) else sum(lot)) for count, lot in lots]
    limits.charge(costs.arithmetic(sum(weight_bits(whole, abs(count)) for count, whole in each)))
    return prod((Fraction(whole) ** count for count, whole in each), start=Fraction(1))
