"""What a pool is made of. Dice that add dice make its size a roll too, so a pool is a small tree of parts."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from exactdice import limits
from exactdice.combinatorics import line
from exactdice.dice import costs, unbounded
from exactdice.dice.conditions import Condition, Score, parted
from exactdice.dice.distribution import Distribution, certain, is_of_records, mixture, needs_cap
from exactdice.dice.groups import add_up, repeated, repeated_at_random, scored
from exactdice.dice.roll import Roll


class Die(NamedTuple):
    """One die as it now stands, and as it is when rolled afresh. A subtotal cannot be rolled afresh."""

    faces: Roll
    fresh: Roll | None


class Extras(NamedTuple):
    """Any number of dice, from none up: there is always one more with chance `again`."""

    die: Die
    again: Fraction


class Countless(NamedTuple):
    """As many copies of a part as an exploding roll says. They can be added up, but have no hands to list."""

    number: Roll
    part: "Part"


class Together(NamedTuple):
    """So many independent copies of each part."""

    parts: tuple[tuple[int, "Part"], ...]


class Either(NamedTuple):
    """One of the parts, by its chance."""

    cases: tuple[tuple[Fraction, "Part"], ...]


Part: TypeAlias = Die | Extras | Countless | Together | Either

ONLY_ADDED_UP = "an exploding number of dice, other than in one total or count,"

_FEW = 4  # numbers of dice, which are quickest tried one by one
_GAP = 3  # from one to the next, on average, beyond which they are too


def together(*parts: Part) -> Part:
    return Together(tuple((1, part) for part in parts))


def either(cases: Iterable[tuple[Fraction, Part]]) -> Part:
    possible = tuple((chance, part) for chance, part in cases if chance)
    if len(possible) == 1:
        return possible[0][1]
    return Either(possible)


def each_die(part: Part, change: Callable[[Die], Part]) -> Part:
    """The pool with every die replaced by what `change` makes of it. A die that is in many cases is changed once."""
    made: dict[int, Part] = {}

    def changed(part: Part) -> Part:
        if id(part) not in made:
            made[id(part)] = afresh(part)
        return made[id(part)]

    def afresh(part: Part) -> Part:
        if isinstance(part, Die):
            limits.charge(costs.modifying())
            return change(part)
        if isinstance(part, Extras):
            if not isinstance(die := changed(part.die), Die):
                raise needs_cap("exploding the dice of an explosion again")
            return Extras(die, part.again)
        if isinstance(part, Countless):
            return Countless(part.number, changed(part.part))
        if isinstance(part, Together):
            return Together(tuple((count, changed(inner)) for count, inner in part.parts))
        limits.charge(costs.going_through_cases(len(part.cases)))
        return Either(tuple((chance, changed(inner)) for chance, inner in part.cases))

    return changed(part)


def dice_of(part: Part) -> Iterator[Die]:
    match part:
        case Die():
            yield part
        case Extras():
            yield part.die
        case Countless():
            yield from dice_of(part.part)
        case Together(inside) | Either(inside):
            for _, inner in inside:
                yield from dice_of(inner)


def is_finite(part: Part) -> bool:
    match part:
        case Together(inside) | Either(inside):
            return all(is_finite(inner) for _, inner in inside)
    return isinstance(part, Die) and not part.faces.open_ends


def is_numeric(part: Part) -> bool:
    return all(die.faces.numeric for die in dice_of(part))


def only(part: Part, test: Condition) -> Part:
    """The pool without the dice that fail. Each die passes or not by itself, so it is still made of parts."""
    if isinstance(part, Together):
        return Together(tuple((count, only(inner, test)) for count, inner in part.parts))
    if isinstance(part, Either):
        return Either(tuple((chance, only(inner, test)) for chance, inner in part.cases))
    if isinstance(part, Countless):
        return Countless(part.number, only(part.part, test))
    die = part if isinstance(part, Die) else part.die
    found = parted(die.faces, test)
    if True not in found:
        return together()
    passes, faces = found[True]
    if isinstance(part, Die):
        return either([(passes, Die(faces, die.fresh)), (1 - passes, together())])
    # Whatever fails on the way, the run next either ends or gives a die that passes.
    more = part.again * passes
    return Extras(Die(faces, die.fresh), more / (more + 1 - part.again))


def total(part: Part, score: Score | None = None) -> Roll:
    """The sum of every die, or of their scores. This needs no list of hands."""
    if isinstance(part, Die):
        return scored(part.faces, score)
    if isinstance(part, Together):
        # No symbol dice still total a record, so a kind of die counts even if there is none of it.
        present = [(count, inner) for count, inner in part.parts if count or (isinstance(inner, Die) and not score)]
        return add_up([repeated(total(inner, score), count) for count, inner in present])
    if isinstance(part, Either):
        if (found := _of_rolled_number(part, score)) is not None:
            return found
        limits.charge(costs.going_through_cases(len(part.cases)))
        # The largest case comes last, so going backwards meets any limit at once.
        cases = limits.track(reversed(part.cases), len(part.cases), costs.CASES)
        return mixture((chance, total(case, score)) for chance, case in cases)
    if isinstance(part, Countless):
        return random_sum(total(part.part, score), part.number)
    return random_sum(total(part.die, score), unbounded.from_line(line.Line.geometric(part.again), 1))


def _of_rolled_number(part: Either, score: Score | None) -> Roll | None:
    """The total at one go, if the cases are many, and differ only in the number of one die."""
    counts: dict[int, Fraction] = {}
    dice: list[Part] = []
    for chance, case in part.cases:
        match case:
            case Together([(count, die)]) if count not in counts:
                counts[count] = chance
                dice.append(die)
            case _:
                return None
    if len(dice) <= _FEW or dice.count(dice[0]) < len(dice):
        return None
    each, fewest = total(dice[0], score), min(counts)
    if not each.open_ends:
        return repeated_at_random(each, Distribution(counts))
    if each.at_least(0) < 1 or max(counts) - fewest > _GAP * len(counts):
        return None
    return repeated(each, fewest) + random_sum(each, Distribution(counts) - fewest)


def how_many(runs: Iterable[tuple[int, Extras]]) -> Roll:
    """The number of dice in so many of each run."""
    return total(Together(tuple((count, Extras(Die(certain(1), None), run.again)) for count, run in runs)))


def chances_of_few(runs: int, again: Fraction, under: int) -> list[Fraction]:
    """Of 0, 1, 2, ... dice in so many runs. For j dice in n runs it is C(n + j - 1, j) again^j (1 - again)^n."""
    found, chance = [], (1 - again) ** runs
    for dice in range(under):
        found.append(chance)
        chance *= again * (runs + dice) / (dice + 1)
    return found


def random_sum(roll: Roll, count: Roll) -> Roll:
    """The sum of a random number of independent rolls."""
    if is_of_records(roll):
        raise needs_cap("a total of endlessly many symbol dice")
    if not roll.numeric:
        roll += 0  # yes and no become numbers, and a label is refused
    if roll.at_most(0) == 1 > roll.at_least(0):
        return -random_sum(-roll, count)
    if roll.at_least(0) < 1:
        raise needs_cap("an endless number of dice that can both add and subtract")
    if roll.at_most(0) == 1:
        return roll
    (each,), parts = unbounded.lines([roll])
    (counts,), _ = unbounded.lines([count])
    return unbounded.from_line(each.compounded(counts), parts)


def compounded(die: Distribution, on: Condition) -> Roll | None:
    """The `total` of an exploding die, made at one go. None unless its faces are whole and over 0, and some explode."""
    if set(map(type, die.weight_of)) != {int} or min(die.weight_of) < 1:
        return None
    goes_on = {face: weight for face, weight in die.weight_of.items() if on(face)}
    stops = {face: weight for face, weight in die.weight_of.items() if face not in goes_on}
    if not goes_on or not stops:
        return None
    return unbounded.from_line(line.Line.exploding(stops, goes_on), 1)


def fixed_dice(part: Part) -> list[tuple[int, Die]] | None:
    """How many there are of each die, or None if that is left to chance."""
    if isinstance(part, Die):
        return [(1, part)]
    if not isinstance(part, Together):
        return None
    found = []
    for count, inner in part.parts:
        if (dice := fixed_dice(inner) if count else []) is None:
            return None
        found += [(count * copies, die) for copies, die in dice]
    return found


def by_faces(dice: list[tuple[int, Die]]) -> list[tuple[int, Roll]]:
    """How many there are of each roll."""
    if len(dice) == 1:  # to look up an endless roll takes some of its terms
        return [(dice[0][0], dice[0][1].faces)]
    found: dict[Roll, int] = {}
    for count, die in dice:
        found[die.faces] = found.get(die.faces, 0) + count
    return [(count, faces) for faces, count in found.items()]
