"""What rerolling, clamping and exploding make of one die. New rolls are of the plain die, as it was first rolled."""

from fractions import Fraction

from exactdice import limits
from exactdice.dice import costs
from exactdice.dice.conditions import Condition, Faces, parted
from exactdice.dice.distribution import Distribution, is_of_records, mixture, needs_cap
from exactdice.dice.outcomes import Number
from exactdice.dice.parts import Die, Extras, Part, Together, compounded, either, together, total
from exactdice.dice.roll import Roll
from exactdice.dice.unbounded import clamped
from exactdice.errors import DiceError


def _fresh(die: Die) -> Roll:
    if die.fresh is None:
        raise DiceError(
            "only single dice of a known kind can be rolled again, and cards cannot; reroll or explode dice before "
            "grouping or keeping them, or, if none is kept first, give each kind a name of its own, as in: "
            "let a = d8, b = d10 in {a + b} ro1"
        )
    return die.fresh


def reroll(die: Die, faces: Condition, until_clear: bool) -> Die:
    now, again = parted(die.faces, faces), _fresh(die)
    if True not in now:
        return die
    if until_clear:
        clear = parted(again, faces)
        if False not in clear:
            raise DiceError("this reroll never stops, since it covers every face")
        again = clear[False][1]
    return Die(mixture((chance, again if passes else part) for passes, (chance, part) in now.items()), die.fresh)


def clamp(die: Die, lowest: Number | None, highest: Number | None) -> Die:
    return Die(clamped(die.faces, lowest, highest), die.fresh)


def explode(die: Die, on: Condition | None, compound: bool, penetrate: bool, cap: int | None, apart: bool) -> Part:
    """The die with the extra dice that it earns. At most `cap` of them, if that is given.

    With `apart`, a compounded die is one of two: the die that did not explode, and the one that did.
    """
    fresh = _fresh(die)
    if not isinstance(fresh, Distribution) or not isinstance(die.faces, Distribution):
        raise needs_cap("exploding a die that has already exploded")
    if on is None and is_of_records(fresh):
        raise DiceError("a symbol die has no top face, so say which faces explode, as in !{(hit: 2)}")
    on = on or Faces("==", fresh.outcomes()[-1])
    is_plain = cap is None and not penetrate and die.faces is fresh
    if compound and is_plain and (whole := compounded(fresh, on)) is not None:
        return Die(whole, fresh)
    first = parted(die.faces, on)
    if True not in first or cap == 0:
        return die
    later = {}
    for goes_on, (chance, faces) in parted(fresh, on).items():
        later[goes_on] = chance, Die(faces - 1 if penetrate else faces, fresh)
    if cap is not None:
        extra = _capped(later, cap)
    elif False in later:
        extra = _endless(later)
    else:
        raise DiceError("this explosion never stops, since every face sets it off")
    if cap is None and die.faces == fresh and not penetrate:
        dice = extra  # the first die is then no different from those that follow
    else:
        cases: dict[bool, tuple[Fraction, Part]] = {key: (p, Die(faces, fresh)) for key, (p, faces) in first.items()}
        cases[True] = cases[True][0], together(cases[True][1], extra)
        if compound and apart:
            return either((chance, Die(total(case), fresh)) for chance, case in cases.values())
        dice = either(cases.values())
    if compound:
        return Die(total(dice), fresh)
    return dice


def _endless(rolls: dict[bool, tuple[Fraction, Die]]) -> Part:
    """Any number of dice that explode, and the one that does not."""
    _, last = rolls[False]
    if True not in rolls:
        return last
    again, exploding = rolls[True]
    return together(Extras(exploding, again), last)


def _capped(rolls: dict[bool, tuple[Fraction, Die]], cap: int) -> Part:
    """Fewer than `cap` dice that explode and one that does not, or `cap` that do."""
    if True not in rolls:
        return rolls[False][1]
    again, exploding = rolls[True]
    limits.charge(costs.capping(cap, again))
    cases: list[tuple[Fraction, Part]] = [(again**cap, Together(((cap, exploding),)))]
    if False in rolls:
        stop, last = rolls[False]
        cases += [(again**n * stop, Together(((n, exploding), (1, last)))) for n in range(cap)]
    return either(cases)
