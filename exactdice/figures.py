"""The one place where a fraction becomes text. Rounding happens here, once, with halves away from zero."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import isqrt
from typing import NamedTuple

from exactdice.errors import DiceError, no_such
from exactdice.language import ENGLISH, Language

STYLES = ("percent", "decimal", "fraction", "count", "one-in", "about")
MOST_DIGITS = 100
DASH = "–"  # the figure for a case that cannot happen


def _integer(number: int) -> str:
    if number.bit_length() < 2000:
        return str(number)
    return f"{Decimal(number):f}"  # avoids Python's cap on printing integers


def exact(number: int | Fraction) -> str:
    """`7` or `5/12`, however long."""
    if number.denominator == 1:
        return _integer(number.numerator)
    return f"{_integer(number.numerator)}/{_integer(number.denominator)}"


def plain(outcome: object) -> str:
    """An outcome as people write it: `7`, `1/2`, `true`, `Great`, or a record's fields."""
    if isinstance(outcome, bool):
        return "true" if outcome else "false"
    if isinstance(outcome, int | Fraction):
        return exact(outcome)
    if isinstance(outcome, tuple):
        if names := getattr(outcome, "_fields", ()):
            return ", ".join(f"{name}={plain(value)}" for name, value in zip(names, outcome, strict=True))
        return ", ".join(map(plain, outcome))
    return str(outcome)


def printed(outcome: object, language: Language) -> str:
    """As `plain`, for a sheet in that language. A label is the user's own text, and stays."""
    if isinstance(outcome, bool):
        return language.say("true") if outcome else language.say("false")
    if isinstance(outcome, int | Fraction):
        return language.number(exact(outcome))
    return plain(outcome)


def _units(number: int | Fraction, digits: int) -> int:
    """The size of `number` in units of its last printed digit."""
    over, under = number.as_integer_ratio()
    scale: int = 10**digits
    return (2 * abs(over) * scale + under) // (2 * under)


def _point(units: int, digits: int) -> str:
    text = _integer(units).rjust(digits + 1, "0")
    if not digits:
        return text
    return f"{text[:-digits]}.{text[-digits:]}"


def decimal(number: int | Fraction, digits: int = 2) -> str:
    units = _units(number, digits)
    if units and number.numerator < 0:  # what rounds to zero has no sign
        return "-" + _point(units, digits)
    return _point(units, digits)


def square_root(number: Fraction, digits: int = 2) -> str:
    """The root, correctly rounded: floor(r + 1/2) is (floor(2r) + 1) // 2, and floor(2r) is an integer root."""
    return _point((isqrt(4 * 100**digits * number.numerator // number.denominator) + 1) // 2, digits)


def _share(chance: int | Fraction, whole: int, digits: int) -> str:
    """`chance` of `whole`, never rounded to none of it or to all of it."""
    over, under = chance.as_integer_ratio()
    if not 0 < over < under:
        return decimal(chance * whole, digits)
    top = whole * 10**digits
    units = (2 * over * top + under) // (2 * under)
    if units == 0:
        return "<" + _point(1, digits)
    if units == top:
        return ">" + _point(top - 1, digits)
    return _point(units, digits)


def percent(chance: int | Fraction, digits: int = 1, language: Language = ENGLISH) -> str:
    over, under = chance.as_integer_ratio()
    if under == 1 and over in (0, 1):
        return language.percent("100" if over else "0")  # bare, so that never and always stand out from nearly
    return language.percent(_share(chance, 100, digits))


def _count(chance: int | Fraction, out_of: int, digits: int, language: Language) -> str:
    if (chance * out_of).denominator == 1:
        share = exact(chance * out_of)
    else:
        share = _share(chance, out_of, digits)
        if not share.startswith(("<", ">")):
            share = "≈" + share
    return language.say("{count} of {total}", count=language.number(share), total=language.number(exact(out_of)))


def _in(count: str, total: str, language: Language) -> str:
    return language.say("{count} in {total}", count=language.number(count), total=language.number(total))


def _one_in_digits(rolls: Fraction) -> int:
    """The rarer the event, the fewer digits after the point: 1 in 1.25, 1 in 12.5, 1 in 125."""
    if rolls < 2:
        return 2
    if rolls < 100:
        return 1
    return 0


def _one_in(chance: int | Fraction, digits: int | None, language: Language) -> str:
    if chance == 0:
        return language.say("never")
    rolls = 1 / Fraction(chance)
    if rolls.denominator == 1:
        return _in("1", exact(rolls), language)
    if digits is None:
        digits = _one_in_digits(rolls)
    if _units(rolls, digits) == 10**digits:  # "1 in 1.0" would claim a certainty
        return _in("1", "<" + _point(10**digits + 1, digits), language)
    return _in("1", decimal(rolls, digits), language)


def _simple_fraction(chance: Fraction) -> Fraction:
    """The simplest fraction within 5% of `chance`. If that takes more than 20 rolls, the nearest that is simple."""
    for rolls in range(2, 21):
        near = Fraction(_units(chance * rolls, 0), rolls)
        if abs(near - chance) <= chance / 20:
            return near
    if chance > Fraction(1, 10):
        return chance.limit_denominator(20)
    return Fraction(1, _units(1 / chance, 0))


def _about(chance: int | Fraction, language: Language) -> str:
    """The simplest "2 in 5" within 5% of both the chance and its opposite, with "about" unless it is exact."""
    if chance == 0:
        return language.say("never")
    if chance == 1:
        return language.say("always")
    if chance <= Fraction(1, 2):
        near = _simple_fraction(Fraction(chance))
    else:
        near = 1 - _simple_fraction(Fraction(1 - chance))
    odds = _in(exact(near.numerator), exact(near.denominator), language)
    if near == chance:
        return odds
    return language.say("about {odds}", odds=odds)


class Style(NamedTuple):
    """How figures print. `name` is one of STYLES; `out_of` is the N of the count style's "n of N"."""

    name: str | None = None
    digits: int | None = None
    out_of: int | None = None
    language: Language = ENGLISH

    def checked(self) -> "Style":
        if self.name is not None and self.name not in STYLES:
            raise DiceError(no_such("style", self.name, STYLES))
        if self.digits is not None and not 0 <= self.digits <= MOST_DIGITS:
            raise DiceError(f"digits must be from 0 to {MOST_DIGITS}, not {self.digits}")
        if self.out_of is not None and self.out_of < 1:
            raise DiceError(f'the N of "n of N" must be 1 or more, not {self.out_of}')
        return self

    def _digits(self, usual: int) -> int:
        return usual if self.digits is None else self.digits

    def chance(self, chance: int | Fraction) -> str:
        """A probability in this style: a percentage unless it says otherwise."""
        match self.checked().name:
            case None | "percent":
                pass
            case "decimal":
                return self.language.number(_share(chance, 1, self._digits(3) or 1))
            case "fraction":
                return self.exactly(chance)
            case _ if not 0 <= chance <= 1:  # a difference or ratio of chances
                pass
            case "count":
                return _count(chance, self.out_of or chance.denominator, self._digits(1), self.language)
            case "one-in":
                return _one_in(chance, self.digits, self.language)
            case "about":
                return _about(chance, self.language)
        return percent(chance, self._digits(1), self.language)

    def number(self, number: int | Fraction) -> str:
        """A mean or other plain number: a decimal, unless the style is `fraction`."""
        if self.checked().name == "fraction":
            return self.exactly(number)
        return self.language.number(decimal(number, self._digits(2)))

    def exactly(self, number: int | Fraction) -> str:
        return self.language.number(exact(number))


def chosen(styles: Sequence[Style], for_chance: bool) -> Style:
    """The style that wins, from the most particular to the most general. Digits stay with the style they came with."""
    return _chosen(for_chance, *styles)


@lru_cache
def _chosen(for_chance: bool, *styles: Style) -> Style:
    usable = [style for style in styles if for_chance or style.name in (None, "decimal", "fraction")]
    name = next((style.name for style in usable if style.name), None)
    digits = next((style.digits for style in usable if style.digits is not None and style.name in (None, name)), None)
    out_of = next((style.out_of for style in usable if style.out_of), None)
    return Style(name, digits, out_of, styles[0].language if styles else ENGLISH)
