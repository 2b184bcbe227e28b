"""The first chances of the sum of the lowest or the middle of dice with no highest face.

The faces are dealt from the lowest up, as in `places`: a state has the dice of each group that are left, and counts
each kept place that is still open as if it showed the face in hand. So turning to the next face is a shift, and a
state ends once its open places alone pass the sums that are wanted. Only a few outlast the first few faces.

A state is held by how far its sums fall short of the highest so far, so that the shift drops those that pass the last.
"""

from collections.abc import Iterator, Sequence
from math import gcd, log2, prod
from operator import add, mul, sub

from flint import fmpz, fmpz_poly

from exactdice import limits
from exactdice.combinatorics import packed, series_costs
from exactdice.combinatorics import polynomials as poly
from exactdice.combinatorics.dealing import Left
from exactdice.combinatorics.places import States, choice_bits, dealt, packed_sum, unpacked_sum
from exactdice.combinatorics.polynomials import Poly
from exactdice.combinatorics.series import Series

Groups = Sequence[tuple[int, Series]]

_WORTH_PACKING = 3  # times the digits that a state needs
_HEADROOM = 1.3  # so that the states are seldom packed again


def cost_of_lowest(groups: Groups, skip: int, keep: int, terms: int) -> limits.Cost:
    kinds = []
    for count, die in groups:
        head = die.terms(terms)
        first, faces = poly.bits(head.truncate(1)), head.length() if die.finite else terms
        kinds.append(series_costs.Endless(count, faces, first, (poly.bits(head) - first) / max(terms, 1)))
    return series_costs.lowest_of_endless(kinds, skip, keep, terms)


def lowest(groups: Groups, skip: int, keep: int, terms: int) -> Poly:
    """The `keep` dice that follow the `skip` highest."""
    limits.charge(cost_of_lowest(groups, skip, keep, terms))
    pool = _Dealing(tuple(count for count, _ in groups), skip, keep, terms)
    for face in zip(*[_faces(die, terms) for _, die in groups], strict=True):
        finers, ons, overs = zip(*face, strict=True)
        if max(finers) > 1:
            pool.refine(finers)
        pool.deal(ons, overs)
        pool.turn()
        if not pool.states:
            break
    return poly.backwards(Poly(pool.total(), pool.rolls), terms)


class _Dealing:
    """A die's weights are out of a whole that grows with the face, so the digits that they are packed in grow too."""

    def __init__(self, counts: Left, skip: int, keep: int, terms: int) -> None:
        self.skip, self.keep, self.terms = skip, keep, terms
        self.states: States = {counts: fmpz(1)}
        self.rolls, self._wholes = 1, [1] * len(counts)  # the weight of all the dice together, and of one of each
        self._choices = choice_bits(sum(counts), sum(counts) - skip - 1)
        self._bits = 8 * (int(self._choices) // 8 + 1)
        self._short = terms - 1  # of the last sum wanted, the highest so far
        self._unpacked, self._packed = fmpz_poly(), fmpz()  # the rolls that have filled every kept place

    def total(self) -> fmpz_poly:
        return self._unpacked + fmpz_poly(packed.digits(int(self._packed), self._bits))

    def refine(self, finers: Sequence[int]) -> None:
        """Dice that every state has placed keep their old weights, so the numbers stay short."""
        most_left = list(map(max, zip(*self.states, strict=True)))
        for_the_rest = prod(map(pow, finers, most_left))
        self.rolls *= for_the_rest
        self._wholes = list(map(mul, self._wholes, finers))
        self._widen()
        self._unpacked *= for_the_rest
        self._packed *= for_the_rest
        for left in self.states:
            self.states[left] *= prod(map(pow, finers, map(sub, most_left, left)))

    def _widen(self) -> None:
        """A state does not weigh the skipped dice, nor one more. Digits that hold those too save unpacking each row."""
        whole = self.rolls.bit_length()
        needed = whole - (self.skip + 1) * log2(min(self._wholes)) + self._choices
        if whole < _WORTH_PACKING * needed:
            needed = max(needed, whole)
        if max(needed, whole) > self._bits:
            self._unpacked, self._packed = self.total(), fmpz()
        if needed > self._bits:
            wider = 8 * (int(_HEADROOM * needed) // 8 + 4)
            packed.make_room(wider * self.terms)
            for left, sums in self.states.items():
                self.states[left] = packed.widened(sums, self._bits, wider)
            self._bits = wider
        packed.tidy_up(self._bits * self.terms * len(self.states))

    def deal(self, ons: Sequence[int], overs: Sequence[int]) -> None:
        later = list(map(add, ons, overs))
        for group, on in enumerate(ons):
            if on:
                later[group] -= on
                self.states, filled = dealt(self.states, group, on, later, self.skip)
                if self.rolls.bit_length() <= self._bits:
                    self._packed += packed_sum(filled) << self._bits * self._short
                else:
                    self._unpacked += unpacked_sum(filled, self._bits).left_shift(self._short)

    def turn(self) -> None:
        """To the next face, which adds 1 in each open place."""
        rise, turned = min(self.keep, self._short), {}
        for left, sums in self.states.items():
            shift = self._bits * (rise - min(sum(left) - self.skip, self.keep))
            if shifted := (sums << shift if shift > 0 else sums >> -shift):
                turned[left] = shifted
        self.states, self._short = turned, self._short - rise


def _faces(die: Series, terms: int) -> Iterator[tuple[int, int, int]]:
    """For each face from the lowest: by what factor it makes the die's weights finer, and those on it and over it."""
    head, scale, over = die.terms(terms), 1, 1
    for face in range(terms):
        chance = head[face]
        above, below = int(chance.p), int(chance.q)
        finer = below // gcd(below, scale)
        scale *= finer
        on = above * scale // below
        over = over * finer - on
        yield finer, on, over
