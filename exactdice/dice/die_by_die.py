"""Several totals and counts of one pool that has nothing cut, so that each die adds its own share to all of them.

A count goes by its score, and a total has None for that. Where a function gives None, the pool's cases must serve:
they may do without extra dice that both add and subtract, or without a die that is not rolled.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, TypeAlias

from exactdice.dice.conditions import Score, finite_for
from exactdice.dice.distribution import Distribution, certain, finite, mapped, mixture, tally
from exactdice.dice.groups import shares_of
from exactdice.dice.hands import hands_of
from exactdice.dice.outcomes import Number, Outcome
from exactdice.dice.parts import Die, Extras, Part, Together, dice_of, each_die, is_finite, total
from exactdice.dice.roll import Roll
from exactdice.dice.unbounded import unrolled
from exactdice.errors import DiceError, LimitError

Scores: TypeAlias = Sequence[Score | None]
Cases: TypeAlias = list[tuple[Number, tuple[Any, ...]]]  # each share with the answers, which may be endless rolls


@contextmanager
def _trying() -> Iterator[None]:
    try:
        yield
    except LimitError:
        raise
    except DiceError:
        pass


def weighted(part: Part, factors: Sequence[int], scores: Scores) -> Roll | None:
    """Their sum, each times a factor."""

    def points(face: Outcome) -> Number:
        return sum(factor * share for factor, share in zip(factors, shares_of(face, scores), strict=True))

    with _trying():
        if _has_finite_shares(part, scores):
            return total(_showing(part, scores, points))
    return None


def cases(part: Part, scores: Scores, depth: int) -> Cases | None:
    """As `joint.cases`. The shares of a die are the fields of a symbol die, so the answers are a total of those."""
    with _trying():
        if _has_finite_shares(part, scores):
            part = _showing(part, scores, lambda face: shares_of(face, scores))
            if is_finite(part):
                return [(weight, answers) for answers, weight in _added(part, len(scores)).weight_of.items()]
            return _with_extras(part, len(scores), depth)
    return None


def _has_finite_shares(part: Part, scores: Scores) -> bool:
    return None not in scores or all(die.faces.numeric and not die.faces.open_ends for die in dice_of(part))


def _showing(part: Part, scores: Scores, share: Callable[[Outcome], Outcome]) -> Part:
    conditions = [test for score in scores for test in score or ()]
    return each_die(part, lambda die: Die(mapped(finite_for(die.faces, *conditions), share), None))


def _added(part: Part, fields: int) -> Distribution:
    """With no dice at all, that is still a record."""
    found = finite(total(part))
    return certain(shares_of(0, [None] * fields)) if found.numeric else found


def _with_extras(part: Part, fields: int, depth: int) -> Cases | None:
    """Extra dice often add to one answer alone, as 6s do to hits but not to 1s.

    Given the other answers, that one is then an endless roll like any other, and is unrolled.
    """
    by_hand = hands_of(part)
    extra_faces = {face for *_, runs in by_hand for _, run in runs for face in finite(run.die.faces).outcomes()}
    endless = {place for face in extra_faces for place, share in enumerate(face) if share}
    if len(endless) > 1:
        return None
    place = min(endless, default=0)
    given: dict[tuple[Number, ...], list[tuple[Fraction, Roll]]] = defaultdict(list)
    for weight, dice, runs in by_hand:
        more = total(Together(tuple((count, _one_share(run, place)) for count, run in runs)))
        added = _added(Together(tuple((count, Die(die, None)) for count, die in dice)), fields)
        for others, weights in _by_others(added, place).items():
            share = Fraction(weight * sum(weights.values()), added.total_weight)
            given[others].append((share, more + tally(weights.items())))
    found: Cases = []
    for others, rolls in given.items():
        share = sum((share for share, _ in rolls), Fraction())
        for chance, value in unrolled(mixture(rolls), depth):
            found.append((share * chance, (*others[:place], value, *others[place:])))
    return found


def _one_share(run: Extras, place: int) -> Extras:
    return Extras(Die(mapped(run.die.faces, lambda shares: shares[place]), None), run.again)


def _by_others(added: Distribution, place: int) -> dict[tuple[Number, ...], dict[Number, int]]:
    """For each way that the other answers can fall, the weights of the one in that place."""
    found: dict[tuple[Number, ...], dict[Number, int]] = defaultdict(dict)
    for answers, weight in added.weight_of.items():
        found[answers[:place] + answers[place + 1 :]][answers[place]] = weight
    return found
