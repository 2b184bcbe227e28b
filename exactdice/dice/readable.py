"""Dice as something to ask questions of: which to keep, and what to read off those."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any, Self

from exactdice.dice.conditions import Score, Spec, condition
from exactdice.dice.distribution import Distribution, finite
from exactdice.dice.outcomes import Outcome, whole_number
from exactdice.dice.queries import Asks, Cut, Fold, Query, Sift, Sifts
from exactdice.dice.roll import Roll
from exactdice.errors import DiceError
from exactdice.limits import budgeted


class Readable:
    """Every question comes down to `ask`. A `Pool` works the answer out; other kinds may know it already."""

    __slots__ = ()

    @abstractmethod
    def ask(self, query: Query) -> Roll:
        """The answer to any of the questions below.

        >>> from exactdice.dice.queries import Asks, Query
        >>> pool(3, 6).ask(Query(Asks.SIZE))
        Distribution({3: 1})
        """

    @abstractmethod
    def cut(self, cut: Cut | Sift) -> Self:
        """The dice that any of the keeps, drops and sifts below leaves.

        >>> from exactdice.dice.queries import Cut
        >>> pool(3, 6).cut(Cut(keeps=False, highest=True, dice=1)).size()
        Distribution({2: 1})
        """

    def keep_highest(self, dice: int = 1) -> Self:
        """The highest dice, or all if there are no more than that.

        >>> pool(4, 6).keep_highest(3).total().mean()
        Fraction(15869, 1296)
        """
        return self.cut(Cut(True, True, cut_size(dice)))

    def keep_lowest(self, dice: int = 1) -> Self:
        """The lowest dice, or all if there are no more than that.

        >>> pool(2, 20).keep_lowest().total().at_least(11)
        Fraction(1, 4)
        """
        return self.cut(Cut(True, False, cut_size(dice)))

    def drop_highest(self, dice: int = 1) -> Self:
        """All but the highest dice.

        >>> pool(2, 2).drop_highest().total()
        Distribution({1: 3, 2: 1})
        """
        return self.cut(Cut(False, True, cut_size(dice)))

    def drop_lowest(self, dice: int = 1) -> Self:
        """All but the lowest dice.

        >>> pool(2, 2).drop_lowest().total()
        Distribution({1: 1, 2: 3})
        """
        return self.cut(Cut(False, False, cut_size(dice)))

    def only(self, faces: Spec) -> Self:
        """The dice that meet a condition.

        >>> pool(5, 10).only(">=7").total().mean()
        Fraction(17, 1)
        """
        return self.cut(Sift(Sifts.ONLY, condition(faces)))

    def unique(self) -> Self:
        """One die of each face shown.

        >>> pool(2, 2).unique().total()
        Distribution({1: 1, 2: 1, 3: 2})
        """
        return self.cut(Sift(Sifts.SETS, 1))

    def cancel(self, other: "Readable") -> "Readable":
        """The dice that are left when each die of an independent `other` removes one that matches it.

        >>> pool(2, 2).cancel(pool(1, 2)).size()
        Distribution({1: 3, 2: 1})
        """
        return self.cut(Sift(Sifts.CANCEL, _pool(other).view))

    def wins(self, other: "Readable") -> Roll:
        """In how many pairs this pool is higher, when both are paired from the highest. Spare dice are left out.

        >>> pool(3, 6).wins(pool(2, 6)).probability(2)
        Fraction(1445, 3888)
        """
        return _pool(other).cut(Sift(Sifts.BEATEN, self.view)).size()

    def sets(self, size: int = 2) -> Roll:
        """How many faces show at least that many times.

        >>> pool(4, 2).sets(2)
        Distribution({1: 5, 2: 3})
        """
        return self.cut(Sift(Sifts.SETS, whole_number(size, "the size of a set", 1))).size()

    @property
    def view(self) -> Any:
        """What stands for these dice in a sift of another pool."""
        return self

    def total(self) -> Roll:
        """The sum of the dice.

        >>> pool(3, 6).total().mean()
        Fraction(21, 2)
        """
        return self.ask(Query(Asks.TOTAL))

    def count(self, successes: Spec, failures: Spec | None = None) -> Roll:
        """How many dice meet a condition, less those that meet `failures`.

        >>> pool(5, 10).count(">=8", failures=1).mean()
        Fraction(1, 1)
        """
        score = Score(condition(successes), None if failures is None else condition(failures))
        return self.ask(Query(Asks.TOTAL, score=score))

    def size(self) -> Roll:
        """How many dice there are, after explosions and cuts.

        >>> pool(1, 6).explode().size().mean()
        Fraction(6, 5)
        """
        return self.ask(Query(Asks.SIZE))

    def highest(self, dice: int = 1) -> Roll:
        """The highest die, or the sum of that many. With no dice it is 0.

        >>> pool(2, 20).highest().at_least(11)
        Fraction(3, 4)
        """
        return self.keep_highest(dice).total()

    def lowest(self, dice: int = 1) -> Roll:
        """The lowest die, or the sum of that many. With no dice it is 0.

        >>> pool(2, 6).lowest().probability(6)
        Fraction(1, 36)
        """
        return self.keep_lowest(dice).total()

    def nth(self, place: int) -> Roll:
        """The die in that place from the top, or 0 if there are too few.

        >>> pool(3, 6).nth(2).mean()
        Fraction(7, 2)
        """
        return self.drop_highest(whole_number(place, "a place in a pool", 1) - 1).highest()

    def largest_set(self) -> Roll:
        """The most dice alike.

        >>> pool(5, 6).largest_set().probability(5)
        Fraction(1, 1296)
        """
        return self.ask(Query(Asks.LARGEST_SET))

    def longest_run(self) -> Roll:
        """The most consecutive faces.

        >>> pool(5, 6).longest_run().probability(5)
        Fraction(5, 162)
        """
        return self.ask(Query(Asks.LONGEST_RUN))

    @budgeted
    def apply(self, rule: Callable[[tuple[Any, ...]], Any]) -> Distribution:
        """What `rule` makes of the dice, given as a tuple from lowest to highest. Keep first, if it needs only a few.

        >>> pool(2, 2).apply(lambda dice: dice[-1] - dice[0])
        Distribution({0: 1, 1: 1})
        """
        made: Distribution = finite(self.ask(Query(Asks.DICE))).map(rule)
        return made

    def fold(self, start: Outcome, step: Callable[[Any, Any, int], Outcome]) -> Distribution:
        """The last state of `step(state, face, count)` over the faces rolled, highest first. Suits large pools.

        >>> pool(2, 6).fold(0, lambda pairs, face, count: pairs + count // 2)
        Distribution({0: 5, 1: 1})
        """
        return finite(self.ask(Query(Asks.FOLD, fold=Fold(start, step))))


def _pool(other: object) -> Readable:
    if not isinstance(other, Readable):
        raise DiceError("a pool is read against another pool, such as pool(3, 6), not against a total")
    return other


def cut_size(dice: Outcome) -> int:
    return whole_number(dice, "the number of dice to keep or drop", 0)
