"""Keeping and dropping among the endless extra dice of an explosion.

Only the few highest and lowest extras can be near a cut. Each other one is surely dropped, if a cut keeps a fixed
number, and surely kept if the cuts only drop. So hold those few, and let the rest pass into a sum.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from typing import NamedTuple

from exactdice import limits
from exactdice.dice import costs, one_end
from exactdice.dice.conditions import Score
from exactdice.dice.distribution import Distribution, certain, mixture, needs_cap
from exactdice.dice.groups import Groups, add_up
from exactdice.dice.hands import Hand, ends_of
from exactdice.dice.outcomes import Outcome, number, order
from exactdice.dice.parts import Die, Extras, Together, total
from exactdice.dice.queries import Cut, check_keeping
from exactdice.dice.roll import Roll

Kinds = tuple[tuple[int, Extras], ...]  # of runs, each with how many there are
Held = tuple[Outcome, ...]  # faces of extra dice, ascending
Totals = list[tuple[Fraction, Roll]]
Case = tuple[Fraction, Groups, Roll]  # a chance, the dice that the cuts may reach, and what the others add


class Reach(NamedTuple):
    """How many extras the cuts can reach at each end, and whether they keep all the others."""

    low: int
    high: int
    keeps_the_rest: bool


def reach_of(cuts: Sequence[Cut], hand: Hand) -> Reach:
    """The hand's other dice take some of the places, if they are sure to sort beyond every extra."""
    low = sum(cut.dice for cut in cuts if not cut.highest)
    high = sum(cut.dice for cut in cuts if cut.highest)
    keeps = [cut for cut in cuts if cut.keeps]
    if keeps and keeps[0].highest:  # every die that is left then lies at that end, and so may those that are dropped
        low, high = 0, low + high
    elif keeps:
        low, high = low + high, 0
    extras = [_faces_of(run) for _, run in hand.runs]
    if all(die.numeric for die in extras) and all(die.numeric for _, die in hand.dice):
        ends = [end for die in extras for end in ends_of(die)]
        for count, die in hand.dice:
            highest, lowest = ends_of(die)
            if highest <= min(ends):
                low -= count
            elif lowest >= max(ends):
                high -= count
    return Reach(max(low, 0), max(high, 0), keeps_the_rest=not keeps)


def _faces_of(run: Extras) -> Distribution:
    if not isinstance(run.die.faces, Distribution):
        raise needs_cap("keeping among dice that explode twice over")
    return run.die.faces


def near_cuts(runs: Kinds, reach: Reach, score: Score | None) -> list[Case]:
    """Some runs of extras, as finitely many cases."""
    low, high, keeps_the_rest = reach
    if not low and not high:
        return [(Fraction(1), [], total(Together(runs if keeps_the_rest else ()), score))]
    faces = sorted({face for _, run in runs for face in _faces_of(run).weight_of}, key=order, reverse=True)
    check_keeping(faces)
    if low and high and len(faces) > 1:
        return list(_from_both_ends(runs, reach, score))
    # If there is just one face, the dice from either end will do for both.
    cases = one_end.held(runs, low + high, highest=bool(high), with_the_rest=keeps_the_rest)
    return [(chance, dice, total(rest, score)) for chance, dice, rest in cases]


def _from_both_ends(runs: Kinds, reach: Reach, score: Score | None) -> Iterator[Case]:
    """Run after run, with a state for each set of faces that may be held."""
    kinds = [(count, _faces_of(run).weight_of.keys()) for count, run in runs]
    limits.charge(costs.runs_of_extras(kinds, reach.low + reach.high))
    states: dict[Held, Totals] = {(): [(Fraction(1), certain(0))]}
    for count, run in runs:
        for _ in range(count):
            states = dict(_follow(states, run, reach, score))
    for held, cases in states.items():
        dice = [(count, certain(face)) for face, count in Counter(held).items()]
        yield sum((chance for chance, _ in cases), Fraction()), dice, mixture(cases)


def _follow(
    states: dict[Held, Totals], run: Extras, reach: Reach, score: Score | None
) -> Iterator[tuple[Held, Totals]]:
    """Roll one run of extras to its end.

    A new die either leaves the held dice as they were, which may happen any number of times, or pushes them
    outward, which cannot be undone. So taking the states from the inside out visits each once.
    """
    faces, (low, high, _) = _faces_of(run), reach
    points = score or number

    def outwardness(held: Held) -> tuple[int, Fraction]:
        return len(held), Fraction(sum(map(number, held[low:])) - sum(map(number, held[:low])))

    waiting = sorted((outwardness(held), held) for held in states)
    while waiting:
        held = heappop(waiting)[1]
        limits.charge(costs.next_extra(len(faces.weight_of)))
        reached, passed = sum(chance for chance, _ in states[held]), mixture(states[held])
        moves = []
        for face, chance in faces.probabilities().items():
            dice = sorted((*held, face))
            spare = points(dice.pop(low)) if len(dice) > low + high else 0
            moves.append((tuple(dice), chance * run.again, spare))
        idle = [(chance, certain(spare)) for after, chance, spare in moves if after == held]
        staying = sum((chance for chance, _ in idle), Fraction())
        if any(spare for after, _, spare in moves if after == held):
            passed = add_up([passed, total(Extras(Die(mixture(idle), None), staying))])
        reached /= 1 - staying
        yield held, [(reached * (1 - run.again), passed)]
        for after, chance, spare in moves:
            if after != held:
                if after not in states:
                    heappush(waiting, (outwardness(after), after))
                states.setdefault(after, []).append((reached * chance, passed + spare if spare else passed))
