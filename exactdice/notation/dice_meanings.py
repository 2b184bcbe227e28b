"""What the nodes that make and modify dice mean."""

import operator
from fractions import Fraction
from functools import reduce
from itertools import product
from math import prod
from typing import Any

from exactdice import limits
from exactdice.dice import costs, decks
from exactdice.dice.conditions import Faces
from exactdice.dice.distribution import Distribution, as_roll, d, finite, mixture, tally
from exactdice.dice.expansion import Value
from exactdice.dice.groups import add_up, repeated
from exactdice.dice.outcomes import Number, describe, number, whole_number
from exactdice.dice.pool import number_of_dice, pool, subtotals
from exactdice.dice.queries import Cut
from exactdice.dice.readable import Readable, cut_size
from exactdice.dice.records import symbols
from exactdice.dice.roll import Roll
from exactdice.errors import DiceError
from exactdice.figures import plain
from exactdice.notation import syntax, unnamed, uses
from exactdice.notation.rewrites import Rewrite, offer
from exactdice.notation.step import Step
from exactdice.notation.syntax import Modifier, Node
from exactdice.notation.values import Sighted, is_fixed


def rolled(step: Step, node: syntax.Dice) -> Value:
    count = step.value(node.count)
    if node.faces:
        before = len(step.trace.reads)
        die = _die(step, node.faces)
        if count not in (0, 1):
            step.reads_again(since=before)
        return pool(count, die)
    if not node.sides:
        return pool(count, (-1, 0, 1))
    sides = step.value(node.sides)
    if type(sides) is type(count) is int:
        if step.as_pool:
            return pool(count, d(sides))
        return repeated(d(sides), number_of_dice(count))  # the commonest roll of all needs no pool
    # The sides are rolled once, for all the dice.
    if isinstance(sides, Distribution):
        limits.charge(costs.dice_of_rolled_sides(sides.weight_of))
    if isinstance(count, Distribution) and isinstance(sides, Distribution):
        if not step.as_pool:
            return step.each([sides], lambda size: pool(count, d(size)).total())
        limits.foresee(costs.keeping_hands(len(count.weight_of) * len(sides.weight_of)))
    return step.each([sides], lambda size: pool(count, d(size)))


def _die(step: Step, faces: list[syntax.Face]) -> Roll:
    listed = [face.first for face in faces if not face.last and not face.weight]
    numbers = [node.value for node in listed if type(node) is syntax.Literal and type(node.value) is int]
    if len(numbers) == len(faces):  # the commonest list needs no roll for each face
        return tally((face, 1) for face in numbers)
    return mixture(_face(step, face) for face in faces)


def _face(step: Step, face: syntax.Face) -> tuple[Number, Roll]:
    """One entry in a list of faces, with the weight of all of it."""
    weight = step.whole(face.weight) if face.weight else 1
    first, last = step.whole(face.first), face.last and step.whole(face.last)
    if not is_fixed(weight) or (face.last and not (is_fixed(first) and is_fixed(last))):
        raise face.error("a weight, and the ends of a range of faces, must be fixed numbers")
    if number(weight) < 0:
        raise face.error(f"a weight must be 0 or more, not {describe(weight)}")
    if not face.last:
        return number(weight), as_roll(first)
    sides = whole_number(last, "the end of a range") - whole_number(first, "the start of a range") + 1
    if sides < 1:
        raise face.error("a range of faces runs upward: " + offer(Rewrite(f"d{{{plain(last)}..{plain(first)}}}")))
    return number(weight) * sides, d(sides) + (first - 1)


def deck(step: Step, node: syntax.Deck) -> Value:
    return decks.stacked([card for face in node.cards for card in _cards(step, face)])


def _cards(step: Step, node: Node) -> list[tuple[Value, Number]]:
    """Each card of an entry in a deck, with how many there are. A die stands for each of its faces in turn.

    No other roll will do, since its odds do not tell how many cards it is: 2 in 4 is 1 in 2.
    """
    match node:
        case syntax.Face(last=None):
            copies = _fixed(step, node.weight) if node.weight else 1
            return [(card, number(copies) * count) for card, count in _cards(step, node.first)]
        case syntax.Face():
            share, faces = _face(step, node)
            return [(card, Fraction(share, finite(faces).total_weight)) for card in finite(faces).outcomes()]
        case syntax.Dice(count=syntax.Literal(value=1), sides=None, faces=[_, *_]):
            return [card for face in node.faces for card in _cards(step, face)]
        case syntax.Dice(count=syntax.Literal(value=1), sides=Node() as sides):
            return [(card, 1) for card in d(_fixed(step, sides)).outcomes()]
        case syntax.NewRecord():
            fields = [_cards(step, value) for value in node.values]
            limits.allow(prod(map(len, fields)), limits.DICE, "cards", "this deck")
            return [
                (symbols(node.fields, [value for value, _ in parts]), prod(count for _, count in parts))
                for parts in product(*fields)
            ]
    return [(_fixed(step, node), 1)]


def _fixed(step: Step, node: Node) -> Value:
    if not is_fixed(value := step.whole(node)):
        raise node.error(
            "a card is a fixed value or a record, in which a single die stands for each of its faces, "
            'as in (rank: d13, suit: d{"red": 2, "black": 2}); no other roll tells how many cards there are'
        )
    return value


def face_set(step: Step, node: syntax.FaceSet) -> Value:
    """The first and last face of each range."""

    def ends(face: syntax.Face) -> Value:
        if not face.last:
            return step.each([step.value(face.first)], lambda only: (only, only))
        return step.each([step.value(face.first), step.value(face.last)], lambda first, last: (first, last))

    return step.each([ends(face) for face in node.faces], lambda *ranges: ranges)


def pool_of(step: Step, node: Node, user: str) -> Any:
    value = step.value(node, as_pool=True)
    if isinstance(value, Readable):
        return value
    advice = "to choose among totals, list them: {2d6 + 1, d12}"
    terms = node.operands if isinstance(node, syntax.Arithmetic) and set(node.symbols) == {"+"} else []
    if terms and all(isinstance(step.result(term, as_pool=True).value, Readable) for term in terms):
        joined, listed = ("{" + between.join(term.text for term in terms) + "}" for between in (" + ", ", "))
        advice = offer(Rewrite(joined, "for all their dice"), Rewrite(listed, "to choose among their totals"))
    raise node.error(
        f"{user} needs a pool of dice, such as 4d6 or {{2d6 + d8}}, but {node.text} is one value; {advice}"
    )


def braces(step: Step, node: syntax.Braces) -> Value:
    if len(node.items) > 1:
        values = [step.value(item) for item in node.items]
        return subtotals(values) if step.as_pool else add_up(list(map(as_roll, values)))
    if step.as_pool:
        pools = [pool_of(step, term, "a sum in braces") for term in node.terms()]
        if Sighted in map(type, pools):
            pools = unnamed.with_rivals_sighted(node.terms(), pools)
        return reduce(operator.add, pools)
    return add_up([as_roll(step.value(term)) for term in node.terms()])


def modified(step: Step, node: syntax.Modified) -> Value:
    if type(node.pool) is syntax.Braces and (counts := uses.counted_apart(node)):
        return step.value(counts)
    dice = pool_of(step, node.pool, node.modifiers[0].text)
    if step.trace.reads and _rolls_faces_again(node):
        step.reads_again(since=0)
    settings = [setting for modifier in node.modifiers for setting in modifier.settings()]

    def modify(*fixed: Value) -> Value:
        found, values = dice, dict(zip(settings, fixed, strict=True))
        for place, modifier in enumerate(node.modifiers):
            try:
                found = _modify(found, modifier, node.modifiers[:place], values)
            except DiceError as error:
                raise modifier.placed(error) from None
        if isinstance(found, Readable) and not step.as_pool:
            return found.total()
        return found

    return step.each([step.value(setting) for setting in settings], modify)


def _rolls_faces_again(node: syntax.Modified) -> bool:
    """Those that may be made from a name. The number of plain dice is rolled just once."""
    if isinstance(node.pool, syntax.Dice) and not node.pool.faces:
        return False
    return any(isinstance(one, syntax.Reroll | syntax.Explosion) for one in node.modifiers)


def _modify(dice: Any, modifier: Modifier, earlier: list[Modifier], values: dict[Node, Value]) -> Value:
    def faces(of: Modifier) -> list[Faces]:
        return [Faces(test.symbol, values[test.value]) for test in of.tests]

    amount = modifier.amount and values[modifier.amount]
    match modifier:
        case syntax.Cutting(keeps=keeps, highest=highest):
            return dice.cut(Cut(keeps, highest, cut_size(amount) if modifier.amount else 1))
        case syntax.Reroll(until_clear=True):  # no later reroll may land on a face that an earlier one ruled out
            before = [one for one in earlier if isinstance(one, syntax.Reroll) and one.until_clear]
            return dice.reroll(*[face for one in (*before, modifier) for face in faces(one)], until_clear=True)
        case syntax.Reroll():
            return dice.reroll(*faces(modifier))
        case syntax.Clamp(from_below=True):
            return dice.clamp(lowest=amount)
        case syntax.Clamp():
            return dice.clamp(highest=amount)
        case syntax.Explosion(compounds=compounds, penetrates=penetrates, once=once):
            return dice.explode(*faces(modifier), compound=compounds, penetrate=penetrates, cap=1 if once else amount)
    return dice.count(*faces(modifier))
