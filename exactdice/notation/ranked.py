"""Three or more names that are only compared with each other and with fixed numbers, as in `a > b and a > c`.

The body then hangs on how they rank, and any values that rank alike will do. Five d20s can rank in 541 ways, where
they have 3,200,000 rolls. A name may have a bonus, as in `a + 2 > b`, if it has the same one in all its tests.
"""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from exactdice import limits
from exactdice.combinatorics.rankings import rankings
from exactdice.dice.distribution import Distribution, as_roll, certain, finite
from exactdice.dice.expansion import Value
from exactdice.dice.outcomes import Number, checked
from exactdice.dice.roll import Roll
from exactdice.dice.unbounded import common_parts, lines
from exactdice.errors import LimitError
from exactdice.notation import compared, costs
from exactdice.notation.results import Result, either
from exactdice.notation.step import Step
from exactdice.notation.sums import Sum, Unknown, sums_of
from exactdice.notation.syntax import Let, Name, Node
from exactdice.notation.uses import chain_of, uses_of
from exactdice.notation.values import Failed, Names

Cases: TypeAlias = list[tuple[list[Fraction], Fraction]]  # values that stand for a ranking, with its chance

_FEWEST = 3  # names, since two go by their margin
_FAR = 10_000  # places from the lowest number to the highest, beyond which they are dear to rank


class Contest(NamedTuple):
    """The names, in the order that they are bound, with every test that any of them is in."""

    lets: list[Let]
    tests: list[Sum]  # each has the first name, or one that is in an earlier test
    chain: Node  # all the `let`s again, with each of these bound to its stand-in


def contest_of(let: Let, as_pool: bool) -> Contest | None:
    if as_pool not in let.contests:
        let.contests[as_pool] = _contest(let, as_pool)
    kept: Contest | None = let.contests[as_pool]
    return kept


def _contest(let: Let, as_pool: bool) -> Contest | None:
    chain = list(chain_of(let))
    if len(chain) < _FEWEST or uses_of(let, as_pool).pool:
        return None
    names, tests = _compared_with(Unknown(let), sums_of(let, as_pool))
    lets = [one for one in chain if Unknown(one) in names]
    are_bound_together = len(lets) == len(names)
    if len(lets) < _FEWEST or not are_bound_together or not _are_independent(lets, chain):
        return None
    if all(uses_of(one, as_pool).in_place for one in lets):  # they have no cases to save
        return None
    return Contest(lets, tests, _with_stand_ins(chain[: chain.index(lets[-1]) + 1], lets))


def _compared_with(first: Unknown, sums: Sequence[Sum]) -> tuple[list[Unknown], list[Sum]]:
    """That name, its rivals, theirs and so on, with all their tests. Empty if any of them is used in another way."""
    names, tests = [first], list[Sum]()
    for place, name in enumerate(names):  # which grow meanwhile
        for one in sums:
            own = _names_in(one)
            if name not in own or one.is_a_repeat or not set(own).isdisjoint(names[:place]):
                continue
            if not _is_of_ranks(one):
                return [], []
            tests.append(one)
            names += [other for other in own if other not in names]
    return names, tests


def _are_independent(lets: Sequence[Let], chain: Sequence[Let]) -> bool:
    """Whether they can all be rolled before the chain: none reads a name of it, and no name of it hides another."""
    keys = {one.key for one in chain}
    return len(keys) == len(chain) and all(keys.isdisjoint(one.value.free()) for one in lets)


def _names_in(one: Sum) -> list[Unknown]:
    return [term for term, factor in one.factors.items() if factor and isinstance(term, Unknown)]


def _is_of_ranks(one: Sum) -> bool:
    """A test of one name, or of one less another."""
    first, *others = [one.factors[name] for name in _names_in(one)]
    return one.is_test and others in ([], [-first])


def _with_stand_ins(chain: Sequence[Let], ranked: Sequence[Let]) -> Node:
    body = chain[-1].body
    for let in reversed(chain):
        value = Name(let.name, _key_of_stand_in(let)).over(let) if let in ranked else let.value
        body = Let(let.name, let.key, value, body).over(let)
    return body


def _key_of_stand_in(let: Let) -> str:
    return f"{let.key}#ranked"


def by_ranking(step: Step, let: Let) -> Result | None:
    """The value of the `let`, or None if it is to be had in the usual way."""
    if let in step.names or not (contest := contest_of(let, step.as_pool)):
        return None
    if not (bonuses := _bonuses(contest, step.names)) or (edges := _edges(contest, bonuses, step.names)) is None:
        return None
    rolled = [_rolled(step, one) for one in contest.lets]
    if not all(_can_rank(value) and not trace.reads for value, trace in rolled):  # an Open roll may be in several
        return None
    rolls = [as_roll(value) + bonus for (value, _), bonus in zip(rolled, bonuses, strict=True)]
    if not (cases := _cases_if_quicker(contest, rolls, edges, step.as_pool)):
        return None
    limits.charge(costs.trying_cases(len(cases), let.body.size, rounds=1))

    def tried(values: Sequence[Number]) -> Result:
        stand_ins = zip(map(_key_of_stand_in, contest.lets), values, bonuses, strict=True)
        names = step.names | {key: checked(value - bonus) for key, value, bonus in stand_ins}
        return step.evaluator.evaluate(contest.chain, names, step.as_pool)

    value, trace = either((chance, tried(values)) for values, chance in limits.track(cases, len(cases), costs.LETS))
    for result in reversed(rolled):
        trace = result.trace.then(trace)
    return Result(value, trace)


def _bonuses(contest: Contest, names: Names) -> list[Number]:
    """What to add to each name so that two are level where their test is a tie. Empty if nothing does that."""
    found: dict[Unknown, Number] = {Unknown(contest.lets[0]): 0}
    for one in contest.tests:
        match sorted(_names_in(one), key=found.__contains__):
            case [name, known]:
                without_name = {term: factor for term, factor in one.factors.items() if term != name}
                if not (leads := compared.ties(known, [Sum(without_name, is_test=True)], names)):
                    return []
                bonus = found[known] + leads[0]
                if found.setdefault(name, bonus) != bonus:
                    return []
    return [found[Unknown(let)] for let in contest.lets]


def _edges(contest: Contest, bonuses: Sequence[Number], names: Names) -> list[Number] | None:
    """The fixed numbers that any name is compared with, once it has its bonus. None if some are not known."""
    found = set[Number]()
    for name, bonus in zip(map(Unknown, contest.lets), bonuses, strict=True):
        alone = [one for one in contest.tests if _names_in(one) == [name]]
        if (own := compared.ties(name, alone, names)) is None:
            return None
        found.update(edge + bonus for edge in own)
    return sorted(found)


def _rolled(step: Step, let: Let) -> Result:
    """A name that is read once may be read in no branch that is taken, so it is not worth much work."""
    if not uses_of(let, step.as_pool).in_place:
        return step.result(let.value)
    try:
        return limits.attempted(lambda: step.result(let.value), costs.rolling_in_advance())
    except LimitError as error:
        return Result(Failed(error))


def _can_rank(roll: Value) -> bool:
    if isinstance(roll, Roll):
        return bool(roll.numeric) and "lowest" not in roll.open_ends
    return type(roll) in (int, Fraction)


def _cases_if_quicker(contest: Contest, rolls: Sequence[Roll], edges: Sequence[Number], as_pool: bool) -> Cases:
    """Endless rolls are dear to rank, so that is tried only where nothing else will serve."""
    if (places := _places(rolls, edges)) > _FAR:
        return []
    if endless := {Unknown(let) for let, roll in zip(contest.lets, rolls, strict=True) if roll.open_ends}:
        if any(len(_rivals_of(name, contest) & endless) > 1 for name in endless):  # a margin allows just one
            with suppress(LimitError):
                return limits.attempted(lambda: _cases(rolls, edges), costs.ranking_endless_rolls())
        return []
    dice = list(map(finite, rolls))
    cost = costs.ranking(len(dice), len(edges), places, sum(die.total_weight.bit_length() for die in dice))
    if cost.steps > costs.named_cases(_usual_cases(contest, dice, as_pool)).steps or not limits.fits(cost):
        return []
    return _cases(rolls, edges)


def _rivals_of(name: Unknown, contest: Contest) -> set[Unknown]:
    return {other for own in map(_names_in, contest.tests) if name in own for other in own} - {name}


def _usual_cases(contest: Contest, dice: Sequence[Distribution], as_pool: bool) -> int:
    """A name that is read once has just one, and a name whose rivals are all fixed by then has its zones."""
    cases, fixed = 1, set[Unknown]()
    for let, die in zip(contest.lets, dice, strict=True):
        if not uses_of(let, as_pool).in_place:
            fixed.add(name := Unknown(let))
            own = [one for one in contest.tests if name in one.factors]
            has_zones = all(fixed.issuperset(_names_in(one)) for one in own)
            cases *= min(len(die.weight_of), 2 * len(own) + 1) if has_zones else len(die.weight_of)
    return cases


def _cases(rolls: Sequence[Roll], edges: Sequence[Number]) -> Cases:
    found, parts = lines([*rolls, *map(certain, edges)])
    origin = min(line.rays[0].start for line in found)
    series = [line.from_origin(origin) for line in found[: len(rolls)]]
    ranked = rankings(series, [int(edge * parts) - origin for edge in edges])
    return [([Fraction(origin + value, parts) for value in values], chance) for values, chance in ranked]


def _places(rolls: Sequence[Roll], edges: Sequence[Number]) -> int:
    """From the lowest to the highest of their ends and the edges, in steps that meet every outcome."""
    rolls = [*rolls, *map(certain, edges)]
    ends = [roll.quantile(0) for roll in rolls] + [roll.quantile(1) for roll in rolls if not roll.open_ends]
    return int((max(ends) - min(ends)) * common_parts(rolls))
