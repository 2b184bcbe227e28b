"""Keeping and dropping among the endless extra dice of an explosion."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from heapq import heappop, heappush

from exactdice import limits
from exactdice.dice import costs
from exactdice.dice.conditions import Faces, Score, parted
from exactdice.dice.distribution import Distribution, certain, finite, mixture, needs_cap
from exactdice.dice.groups import Groups, add_up
from exactdice.dice.outcomes import Outcome, number
from exactdice.dice.parts import Die, Extras, how_many, total
from exactdice.dice.queries import Cut
from exactdice.dice.roll import Roll

Held = tuple[Outcome, ...]  # faces of extra dice, ascending
Totals = list[tuple[Fraction, Roll]]
Case = tuple[Fraction, Groups, Roll]  # a chance, the dice that the cuts may reach, and what the others add
Points = Callable[[Outcome], Outcome]  # what an extra die adds, once it is out of reach of the cuts


def near_cuts(runs: Sequence[tuple[int, Extras]], cuts: Sequence[Cut], score: Score | None) -> list[Case]:
    """Some runs of extras, as finitely many cases.

    Only the few highest and lowest extras can be near a cut. Each other one is surely dropped, if a cut keeps a fixed
    number, and surely kept if the cuts only drop. So hold those few, and let the rest pass into a running sum.
    """
    reach = sum(cut.dice for cut in cuts)
    keeps = [cut for cut in cuts if cut.keeps]
    if not keeps:
        high = sum(cut.dice for cut in cuts if cut.highest)
    elif keeps[0].highest:
        high = reach
    else:
        high = 0

    def points(face: Outcome) -> Outcome:
        if keeps:
            return 0
        return score(face) if score else face

    faces = {face for _, run in runs for face in _faces_of(run).weight_of}
    if len(faces) == 1:
        return list(_of_one_face(runs, reach, faces.pop(), points))
    states: dict[Held, Totals] = {(): [(Fraction(1), certain(0))]}
    for count, run in runs:
        for left in range(count, 0, -1):
            limits.charge(costs.runs_of_extras(left, len(states)))
            states = dict(_follow(states, run, reach - high, high, points))
    found: list[Case] = []
    for held, cases in states.items():
        dice = [(count, certain(face)) for face, count in Counter(held).items()]
        found.append((sum((chance for chance, _ in cases), Fraction()), dice, mixture(cases)))
    return found


def _faces_of(run: Extras) -> Distribution:
    if not isinstance(run.die.faces, Distribution):
        raise needs_cap("keeping among dice that explode twice over")
    return run.die.faces


def _of_one_face(runs: Sequence[tuple[int, Extras]], reach: int, face: Outcome, points: Points) -> Iterator[Case]:
    """Then all that matters is how many there are."""
    limits.charge(costs.counting_extras(reach, [(count, run.again) for count, run in runs]))
    for has_more, (chance, extras) in parted(how_many(runs), Faces(">=", reach)).items():
        if has_more:
            each = number(points(face))
            yield chance, [(reach, certain(face))], (extras - reach) * each if each else certain(0)
        else:
            for count, share in finite(extras).probabilities().items():
                yield chance * share, [(count, certain(face))], certain(0)


def _follow(
    states: dict[Held, Totals], run: Extras, low: int, high: int, points: Points
) -> Iterator[tuple[Held, Totals]]:
    """Roll one run of extras to its end.

    A new die either leaves the held dice as they were, which may happen any number of times, or pushes them
    outward, which cannot be undone. So taking the states from the inside out visits each once.
    """
    faces = _faces_of(run)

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
