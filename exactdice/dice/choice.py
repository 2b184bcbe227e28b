"""A pool that is one of several, by chance: the branches of an `if`, or the keeps of `8d10kh(d4)`."""

from functools import cached_property, reduce

from exactdice.dice import parts
from exactdice.dice.hands import most_hands
from exactdice.dice.parts import Part
from exactdice.dice.pool import Cases, Pool, Rolled, ask_each, goes_die_by_die, most_rolls, uncut
from exactdice.dice.queries import Cut, Cuts, Query, Sift
from exactdice.dice.roll import Roll
from exactdice.limits import budgeted


class Chosen(Pool):
    """Its choices have different cuts pending. Each is asked by itself, since `part` has to list their rolls."""

    def __init__(self, choices: Cases, cuts: Cuts = ()) -> None:
        self._choices, self.cuts = choices, cuts

    @cached_property
    def part(self) -> Part:  # type: ignore[override]
        return parts.either((chance, uncut(case)) for chance, case in self._choices)

    @cached_property
    def cases(self) -> Cases:  # type: ignore[override]
        """With the cuts that came after the choice."""
        return [(chance, reduce(lambda dice, cut: dice.cut(cut), self.cuts, case)) for chance, case in self._choices]

    def cut(self, cut: Cut | Sift) -> "Chosen":
        if goes_die_by_die(cut, self):
            return Chosen([(chance, case.cut(cut)) for chance, case in self._choices])
        return Chosen(self._choices, (*self.cuts, cut))

    @budgeted
    def ask(self, query: Query) -> Roll:
        return ask_each(self.cases, query)


def one_of(cases: Cases) -> Pool:
    """One of several pools, by its chance."""
    if not _are_cut_alike(cases):
        cases = [(chance, Pool(uncut(case)) if _is_shorter_listed(case) else case) for chance, case in cases]
    if not _are_cut_alike(cases):
        return Chosen(cases)
    return Pool(parts.either((chance, case.part) for chance, case in cases), cases[0][1].cuts)


def _are_cut_alike(cases: Cases) -> bool:
    return len({case.cuts for _, case in cases}) == 1 and all(type(case) in (Pool, Rolled) for _, case in cases)


def _is_shorter_listed(dice: Pool) -> bool:
    """Every question takes a fold for each make-up of the dice. If they are many, the cuts may leave fewer rolls."""
    if dice.cases or not dice.cuts or not parts.is_finite(dice.part):
        return False
    hands = most_hands(dice.part)
    return hands > 1 and most_rolls(dice) < 2 * hands
