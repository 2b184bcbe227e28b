"""Celestial dice, by jewelpit, for the game Hespera: one roll settles both the hit and the damage."""

from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import combinations
from typing import Any, NamedTuple

from exactdice import limits
from exactdice.dice import costs
from exactdice.dice.distribution import Distribution, as_roll, d, finite
from exactdice.dice.expansion import settled
from exactdice.dice.groups import available
from exactdice.dice.outcomes import Number, checked, number, whole_number
from exactdice.dice.roll import Roll
from exactdice.dice.scales import Label, labels
from exactdice.dice.unbounded import clamped
from exactdice.errors import DiceError
from exactdice.games.arguments import choice, dice_count
from exactdice.mechanics import KeptDice, Takes, game

STARS, MOON, SUN, STELLAR, ECLIPSE = labels("stars", "moon", "sun", "stellar", "eclipse")
BOOSTS = ("none", "eclipse", "stellar")


class Celestial(NamedTuple):
    die: Label
    value: int
    damage: Number
    success: bool
    total: Number
    sun: int
    moon: int
    gap: int


class Rule(NamedTuple):
    threshold: Number
    bonus: Number
    damage_bonus: Number
    boost: str
    boost_margin: Number
    crits: bool

    def result(self, moon: int, sun: int, tn: Number) -> Celestial:
        """What a kept pair does against a target number."""
        stars = (moon + 1) // 2
        total = moon + sun + self.bonus
        margin = total - tn
        if self.crits and moon == 6:
            margin = max(margin, 0)
        success = margin >= 0 and not (self.crits and sun == 1)
        if not success:
            die, value = STARS, stars
        elif margin < self.threshold:
            die, value = MOON, moon
        elif self.boost == "none" or margin < self.boost_margin:
            die, value = SUN, sun
        elif self.boost == "eclipse":
            die, value = ECLIPSE, sun + moon
        else:
            die, value = STELLAR, sun + stars
        return Celestial(die, value, max(value + self.damage_bonus, 0), success, total, sun, moon, sun - moon)


# What the player wants least of. The highest and the lowest pair leave nothing to choose.
COSTS: dict[str, Callable[[Celestial], int]] = {
    "highest": lambda result: 0,
    "lowest": lambda result: 0,
    "cheapest": lambda result: result.value,
    "closest": lambda result: result.gap,
}


@limits.remembered
def _choices(dice: int, keep: str) -> Distribution:
    """The dice that the player may choose a pair from."""
    if keep not in ("highest", "lowest"):
        return available(dice, 6, 2)
    limits.charge(costs.best_pairs(dice, 6))
    weights = {}
    for moon in range(1, 7):
        # One die is the sun, and the best of the others the moon. Or none beats the moon, and two or more show it.
        others_up_to, others_under = moon ** (dice - 1), (moon - 1) ** (dice - 1)
        weights[moon, moon] = moon * others_up_to - (moon - 1 + dice) * others_under
        weights |= {(moon, sun): dice * (others_up_to - others_under) for sun in range(moon + 1, 7)}
    if keep == "lowest":
        weights = {(7 - sun, 7 - moon): weight for (moon, sun), weight in weights.items()}
    return Distribution.in_order(dict(sorted(weights.items())), numeric=False)


@lru_cache(maxsize=1024)
def _results(rule: Rule, tn: Number) -> dict[tuple[int, int], Celestial]:
    return {(moon, sun): rule.result(moon, sun, tn) for sun in range(1, 7) for moon in range(1, sun + 1)}


@limits.remembered
def _against(choices: Distribution, keep: str, rule: Rule, tn: Number) -> dict[Celestial, int]:
    """The weight of each result, out of that of the choices."""
    limits.charge(costs.mapping(len(choices.weight_of)))
    results = _results(rule, tn)
    if keep in ("highest", "lowest"):
        return {results[pair]: weight for pair, weight in choices.weight_of.items()}
    rank = {pair: (not r.success, COSTS[keep](r), -r.total, -r.sun) for pair, r in results.items()}
    weights = Counter[Celestial]()
    for rolled, weight in choices.weight_of.items():
        weights[results[min(_pairs_in(rolled), key=rank.__getitem__)]] += weight
    return weights


@cache
def _pairs_in(rolled: tuple[int, ...]) -> list[tuple[int, int]]:
    return sorted(set(combinations(rolled, 2)))


def _kept_pair(argument: Callable[[str], Any]) -> KeptDice | None:
    """With the highest or lowest pair kept, any number of dice acts as the two that were kept."""
    keep = str(argument("keep")).lower()
    if keep not in ("highest", "lowest"):
        return None
    return KeptDice("dice", d(6), 2, keep == "highest", lambda result: (result.moon, result.sun))


@game(
    "celestial dice",
    takes={"tn": Takes.ROLL},
    choices={"keep": tuple(COSTS), "boost": BOOSTS},
    tests=("success",),
    kept=_kept_pair,
)
@limits.budgeted
def celestial(
    dice: int,
    tn: Number | Roll,
    threshold: Number,
    bonus: Number = 0,
    damage_bonus: Number = 0,
    keep: str = "highest",
    boost: str = "none",
    crits: bool = False,
    boost_margin: Number | None = None,
) -> Distribution:
    """Roll `dice` d6 and keep two, against a target number that may itself be a roll. Gives Celestial records.

    `keep` is highest, lowest, cheapest or closest. A `boost` of eclipse or stellar replaces the sun die when the
    total beats the TN by `boost_margin`, which is twice the threshold unless given. `crits` is the doubles rule.

    >>> celestial(2, tn=7, threshold=3).field("value").mean()
    Fraction(91, 36)
    """
    dice, keep = dice_count(dice, "celestial()", 2), choice(keep, "way to keep", COSTS)
    if not isinstance(crits, bool):
        raise DiceError(f"crits must be true or false, not {crits}")
    threshold = whole_number(threshold, "the threshold", 0)
    margin = 2 * threshold if boost_margin is None else whole_number(boost_margin, "boost_margin", threshold)
    boost = choice(boost or "none", "boost", BOOSTS)
    rule = Rule(threshold, _number(bonus), _number(damage_bonus), boost, margin, crits)
    choices = _choices(dice, keep)
    targets = as_roll(tn)
    if type(settled(targets)) is not int:
        # Beyond these ends every TN gives the same results, so an exploding TN can stop there.
        targets = clamped(targets, 2 + rule.bonus - margin, 13 + rule.bonus)
    weights: dict[Celestial, int] = {}
    for target, share in finite(targets).weight_of.items():
        results = _against(choices, keep, rule, target)
        limits.charge(costs.blending(len(results), share.bit_length()))
        for result, weight in results.items():
            weights[result] = weights.get(result, 0) + share * weight
    ascending = sorted(weights, key=lambda result: (result.die.rank, result[1:]))
    return Distribution.in_order({result: weights[result] for result in ascending}, numeric=False)


def _number(value: Any) -> Number:
    return number(checked(value))
