"""Labels: words with a place on a scale."""

from functools import lru_cache
from itertools import pairwise
from typing import NoReturn, Self, TypeAlias

from exactdice.errors import DiceError, no_such

Scale: TypeAlias = tuple[str, ...]  # from the lowest to the highest


class Label(str):
    """A word with a place on a scale. It equals its string, and orders by its place.

    >>> miss, hit = labels("miss", "hit")
    >>> hit == "hit", hit > miss, hit.rank, hit.scale
    (True, True, 1, ('miss', 'hit'))
    """

    scale: Scale
    rank: int

    def __new__(cls, scale: Scale, rank: int) -> Self:
        label = super().__new__(cls, scale[rank])
        label.scale, label.rank = scale, rank
        return label

    def __getnewargs__(self) -> tuple[Scale, int]:  # type: ignore[override]
        return self.scale, self.rank

    def named(self, word: object) -> "Label":
        """The label on this scale that `word` names, in any letter case.

        >>> labels("miss", "hit")[0].named("HIT").rank
        1
        """
        if isinstance(word, str):
            if word in self.scale:
                return Label(self.scale, self.scale.index(word))
            for rank, name in enumerate(self.scale):
                if name.casefold() == word.casefold():
                    return Label(self.scale, rank)
        elif word == 0:
            raise no_die(self)
        raise DiceError(no_such("label", word, self.scale))

    def _rank_of(self, other: object) -> int:
        if type(other) is Label:
            if other.scale is self.scale:
                return other.rank
            joint_scale((self.scale, other.scale))
        return self.named(other).rank

    def __lt__(self, other: object) -> bool:
        return self.rank < self._rank_of(other)

    def __le__(self, other: object) -> bool:
        return self.rank <= self._rank_of(other)

    def __gt__(self, other: object) -> bool:
        return self.rank > self._rank_of(other)

    def __ge__(self, other: object) -> bool:
        return self.rank >= self._rank_of(other)


class Word(Label):
    """A label whose place says only where to list it. It is not more or less than another."""

    def _unordered(self, other: object) -> NoReturn:
        raise no_order(self, other)

    __lt__ = __le__ = __gt__ = __ge__ = _unordered


def no_order(a: object, b: object) -> DiceError:
    return DiceError(f'"{a}" and "{b}" have no order; bands(...) makes labels that do (in Python, labels(...))')


def no_die(label: str) -> DiceError:
    return DiceError(
        f'0 cannot be compared with the label "{label}". If that 0 stands for a die that a pool may not have, '
        "test its size(...) first, or count(...) the dice that pass"
    )


def labels(*names: str) -> tuple[Label, ...]:
    """A scale of labels, from the lowest to the highest.

    >>> miss, hit, crit = labels("miss", "hit", "crit")
    >>> max(hit, crit, miss)
    'crit'
    """
    if len(set(names)) < len(names):
        raise DiceError(f"the labels of a scale must differ: {', '.join(names)}")
    return tuple(Label(names, rank) for rank in range(len(names)))


@lru_cache(maxsize=1024)
def joint_scale(scales: tuple[Scale, ...]) -> Scale | None:
    """The one order that all the scales are parts of, or None if they leave it open. Refuses scales that clash."""
    _ordered(tuple(tuple(dict.fromkeys(name.casefold() for name in scale)) for scale in scales))
    joint = _ordered(scales)
    neighbours = {pair for scale in scales for pair in pairwise(scale)}
    return joint if neighbours.issuperset(pairwise(joint)) else None


def _ordered(scales: tuple[Scale, ...]) -> Scale:
    from graphlib import CycleError, TopologicalSorter  # seldom needed

    sorter = TopologicalSorter[str]()
    for scale in scales:
        for place, name in enumerate(scale):
            sorter.add(str(name), *map(str, scale[max(place - 1, 0) : place]))
    try:
        return tuple(sorter.static_order())
    except CycleError:
        orders = " and ".join(" < ".join(scale) for scale in scales)
        raise DiceError(f"these orders of the same labels clash: {orders}; give the labels one order") from None
