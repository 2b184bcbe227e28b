"""Forms that other tools read in different ways. Each is refused, with how to write every reading of it."""

from typing import NamedTuple

from exactdice.notation.rewrites import Rewrite

_INCLUSIVE = {"<": "<=", ">": ">="}  # as Roll20 reads them


class Form(NamedTuple):
    """What came before the foreign word, and the comparison and number after it. Any but `dice` may be empty."""

    dice: str  # with its modifiers, less a closing count
    counting: str  # such as cs>=8, which must stay the last modifier
    sign: str
    number: str

    def with_modifier(self, modifier: str) -> str:
        return self.dice + modifier + self.counting

    def exploding(self, sign: str) -> str:
        return self.with_modifier(f"!({sign or '='}{self.number})" if self.number else "!")


def readings(word: str, form: Form) -> list[Rewrite]:
    """Of one of the modifiers r, x, e, p, cf, mi and ma."""
    sign, number = form.sign, form.number or "1"
    match word:
        case "r":
            return [
                Rewrite(form.with_modifier(f"ro{sign}{number}"), "to reroll once (as Foundry does)"),
                Rewrite(
                    form.with_modifier(f"rr{_INCLUSIVE.get(sign, sign)}{number}"), "to reroll until clear (Roll20)"
                ),
            ]
        case "x" if form.number and not sign:
            multiplied = Rewrite(f"{form.dice}{form.counting} * {number}", "to multiply")
            return [multiplied, Rewrite(form.exploding(sign), "to explode")]
        case "x" | "e":
            return [Rewrite(form.exploding(sign), "to explode")]
        case "p":
            return [
                Rewrite(form.with_modifier("dl1"), "to drop the lowest die"),
                Rewrite(form.with_modifier("dh1"), "to drop the highest"),
                Rewrite(form.with_modifier("!p"), "to penetrate"),
            ]
        case "cf":
            return _critical_failures(form, sign + number)
    return [Rewrite(form.with_modifier({"mi": "min", "ma": "max"}[word] + number))]


def _critical_failures(form: Form, condition: str) -> list[Rewrite]:
    unmarked = Rewrite(form.dice, "if it only marks fumbles (as in Roll20)")
    if form.counting:
        return [unmarked, Rewrite(f"{form.dice}{form.counting}f{condition}", "to take those dice from the successes")]
    return [unmarked, Rewrite(f"{form.dice}cs{condition}", "to count those dice")]


def trigger_readings(form: Form) -> list[Rewrite]:
    """Of a comparison that touches an explosion, with which `form.dice` ends. The first is to explode on it."""
    dice, sign, number = form.dice, form.sign or "=", form.number or "5"
    purpose = f"to explode on that (Roll20's {sign} means {sign}=)" if sign in _INCLUSIVE else "to explode on that"
    found = [Rewrite(f"{dice}({_INCLUSIVE.get(sign, sign)}{number})", purpose)]
    if form.sign:
        found.append(Rewrite(f"{dice} {'==' if sign == '=' else sign} {number}", "to test the total"))
    if form.sign == "=" and dice.endswith("!") and not dice.endswith("!!"):
        found.append(Rewrite(f"{dice[:-1]} != {number}", "for not equal"))
    return found
