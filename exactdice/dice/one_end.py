"""The few highest, or lowest, of the endless extra dice of an explosion.

This conditions on the face of the last die held. Let n runs have j dice beyond that face. Those dice and the ends of
the runs part what is left into n + j stretches. Each goes on for as long as the other faces come, whatever the other
stretches do, and so is a run itself. Where kinds of runs share a face, it is taken kind by kind.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from exactdice import limits
from exactdice.combinatorics.long_fractions import quotient
from exactdice.dice import costs, parts
from exactdice.dice.conditions import Faces, parted
from exactdice.dice.distribution import certain, finite, tally
from exactdice.dice.groups import Groups
from exactdice.dice.outcomes import Outcome, order
from exactdice.dice.parts import Countless, Die, Extras, Part, Together


class _Runs(NamedTuple):
    """So many like runs, by the weight with which one goes on with each face, and that with which it stops."""

    many: int
    faces: dict[Outcome, int]
    stop: int

    @staticmethod
    def of(many: int, run: Extras) -> "_Runs":
        die, (on, out_of) = finite(run.die.faces), run.again.as_integer_ratio()
        faces = {face: on * weight for face, weight in die.weight_of.items()}
        return _Runs(many, faces, stop=(out_of - on) * die.total_weight)

    @property
    def again(self) -> Fraction:
        return 1 - Fraction(self.stop, self.stop + sum(self.faces.values()))

    def chance_of_at_least(self, dice: int) -> Fraction:
        """Then so many of the first `many + dice - 1` throws go on. Otherwise the runs have all stopped by then."""
        (on, out_of), throws = self.again.as_integer_ratio(), self.many + dice - 1
        fewer, ways = 0, 1
        for going_on in range(dice):  # by Horner's rule in the ways to stop
            fewer = fewer * (out_of - on) + ways
            ways = ways * on * (throws - going_on) // (going_on + 1)
        return 1 - quotient(fewer * (out_of - on) ** self.many, out_of**throws)

    def only(self, face: Outcome) -> "_Runs":
        return self._replace(faces={face: self.faces[face]})

    def stretches(self, beyond: "_Runs", dice: int) -> "_Runs":
        """What is left around so many dice with the faces of those `beyond`."""
        faces = {face: weight for face, weight in self.faces.items() if face not in beyond.faces}
        return _Runs(self.many + dice, faces, self.stop + sum(beyond.faces.values()))

    def extras(self) -> Extras:
        return Extras(Die(tally(self.faces.items()), None), self.again)

    def part(self) -> Part:
        if not self.faces:
            return parts.together()
        return Together(((self.many, self.extras()),))


def held(
    extras: Sequence[tuple[int, Extras]], reach: int, highest: bool, with_the_rest: bool
) -> Iterator[tuple[Fraction, Groups, Part]]:
    """Each case: its chance, up to `reach` dice from that end, and the other dice if they are wanted."""
    runs = [_Runs.of(*kind) for kind in extras]
    in_turn = [(face, place) for place, kind in enumerate(runs) for face in kind.faces]
    in_turn.sort(key=lambda turn: order(turn[0]), reverse=highest)
    kinds = [(kind.many, kind.again) for kind in runs]
    limits.charge(costs.holding_extras(reach, [place for _, place in in_turn], kinds, with_the_rest))
    beyond = [kind._replace(faces={}) for kind in runs]
    for face, place in in_turn:
        for chance, counts, dice in _fewer_than(reach, beyond):
            on_the_face = reach - sum(counts)
            stretches = list(map(_Runs.stretches, runs, beyond, counts))
            this_kind = stretches.pop(place)
            rest = []
            if with_the_rest:
                rest = [_after(this_kind, face, on_the_face), *[other.part() for other in stretches]]
            enough = this_kind.only(face).chance_of_at_least(on_the_face)
            yield chance * enough, [*dice, (on_the_face, certain(face))], parts.together(*rest)
        beyond[place].faces[face] = runs[place].faces[face]
    for chance, _, dice in _fewer_than(reach, runs):
        yield chance, dice, parts.together()


def _fewer_than(reach: int, runs: list[_Runs]) -> list[tuple[Fraction, list[int], Groups]]:
    """Each way to have fewer dice than that: its chance, how many are of each kind, and those dice."""
    found: list[tuple[Fraction, list[int], Groups]] = [(Fraction(1), [], [])]
    for kind in runs:
        if not kind.faces:
            found = [(chance, [*counts, 0], dice) for chance, counts, dice in found]
            continue
        die, chances = tally(kind.faces.items()), parts.chances_of_few(kind.many, kind.again, under=reach)
        found = [
            (chance * chances[count], [*counts, count], [*dice, (count, die)])
            for chance, counts, dice in found
            for count in range(reach - sum(counts))
        ]
    return found


def _after(runs: _Runs, face: Outcome, taken: int) -> Part:
    """The dice of runs that have at least so many on a face, without those. Each spare one starts one more stretch."""
    showing = runs.only(face)
    _, enough = parted(parts.how_many([(showing.many, showing.extras())]), Faces(">=", taken))[True]
    behind = runs.stretches(showing, taken)
    spare = parts.together(Die(certain(face), None), behind._replace(many=1).part())
    return parts.together(behind.part(), Countless(enough - taken, spare))
