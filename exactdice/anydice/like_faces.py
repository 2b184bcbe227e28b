"""A function that only counts the dice of a sequence need not be run for every roll: one face can stand for its like.

`ROLL >= 7` and `[count 1 in ROLL]` leave a d10 three kinds of face. The body may work out what it counts, so the kinds
are found by running it: first with one kind, and then with those that its counts told apart. A round whose counts split
no kind is exact, since any true roll would take the same path as the roll that stands for it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from math import prod
from typing import TypeAlias

from exactdice import limits
from exactdice.anydice import costs
from exactdice.anydice.operators import TESTS
from exactdice.anydice.values import Dice, Value, passing_over, with_weights
from exactdice.combinatorics.sums import sharings

Count: TypeAlias = tuple[str, Value]  # a comparison or AMONG, and what is on the right of it
Counts: TypeAlias = defaultdict[str, set[Count]]  # those that a call has made, by the parameter

AMONG = "among"
MOST_COUNTS = 200  # that are noted for one parameter; past that, every face is taken to matter

_FEW = 50  # rolls, which are sooner run than sorted into kinds
_WASTE = 4  # rounds that may prove useless get one part in so many of the true rolls


def rounds(pools: dict[str, Dice], counts: Counts) -> Iterator[dict[str, Dice]]:
    """The pools for each round, which adds to the `counts`. Only the last round's result holds."""
    spare, tried = (_rolls(pools) - _FEW) // _WASTE, None
    while spare >= 0:
        fewer = {name: _merged(dice, counts[name]) for name, dice in pools.items()}
        if fewer == tried:
            return
        spare, tried = spare - _rolls(fewer), fewer
        if spare >= 0:
            yield fewer
    yield pools


def _rolls(pools: Mapping[str, Dice]) -> int:
    return prod(sharings(dice.count, len(dice.die.weight_of)) for dice in pools.values() if dice.die is not None)


def _merged(dice: Dice, counts: set[Count]) -> Dice:
    if dice.die is None or len(counts) == MOST_COUNTS:
        return dice
    limits.charge(costs.sorting_faces(len(dice.die.weight_of), len(counts)))
    scores = [_score(symbol, target) for symbol, target in counts]
    stand_ins, weights = dict[Hashable, int](), Counter[int]()
    for face, weight in dice.die.weight_of.items():
        kind = tuple(score(face) for score in scores)
        weights[stand_ins.setdefault(kind, face)] += weight
    return Dice(with_weights(weights).die, dice.count, dice.cutoff)


def _score(symbol: str, target: Value) -> Callable[[int], int]:
    """What a face adds to one count. Against dice, or compared with a sequence, every face matters."""
    if isinstance(target, int):
        test = TESTS["=" if symbol == AMONG else symbol]
        return lambda face: test(face, target)
    if symbol == AMONG and type(target) is tuple:
        return Counter[int](passing_over(target)).__getitem__
    return lambda face: face
