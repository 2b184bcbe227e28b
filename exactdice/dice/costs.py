"""What each operation on rolls and pools takes, in steps of about a microsecond and in bytes.

Sums, keeps and folds are costed where they are done, in `combinatorics`. These are the loops in Python around them.
"""

from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from math import prod
from typing import Any

from exactdice.combinatorics.costs import (
    ENDLESS,
    LISTING,
    READ,
    VAST,
    fraction_steps,
    product_steps,
    table_bytes,
    weight_bits,
)
from exactdice.combinatorics.sums import sharings
from exactdice.limits import Cost

COMBINING = "combining these rolls"
CASES = "these cases"
HANDS = "the ways in which this pool can be made up"
KEEPING = "keeping these dice"
EXPANDING = "trying every value of these rolls"
STATES = "following the states of this rule"
_EXTRAS = "keeping among these exploding dice"
_COMPARING = "comparing these rolls"

_SMALL_ROLL = 100  # steps to make a distribution of a few outcomes, and the fractions around it
_FEW_CASES = 5000  # which a rehearsal can afford to list


def table(outcomes: int, bits: int, what: str) -> Cost:
    return Cost(what, memory=table_bytes(outcomes, bits))


def arithmetic(bits: int) -> Cost:
    return Cost("this arithmetic", product_steps(min(bits, 10**18)), bits=bits)


def mapping(outcomes: int) -> Cost:
    """One call of a rule for each outcome."""
    return Cost("this rule", outcomes)


def shifting(outcomes: int) -> Cost:
    return Cost("this sum", outcomes / 4)


def making_records(records: int, fields: int) -> Cost:
    return Cost("these symbol dice", records * (1 + fields / 3), table_bytes(records, 800 + 64 * fields))


def side_by_side(records: int, fields: int, bits: int) -> Cost:
    """Each is made from a product of weights, and they are then put in order."""
    each = 3 + fields * product_steps(bits)
    return Cost(COMBINING, min(records, VAST) * each, table_bytes(records, 2400 + 128 * fields + bits))


def testing(longer: int, shorter: int, bits: int) -> Cost:
    """One pass over the longer roll's weights, and a product for each outcome of the shorter."""
    return Cost("this test", longer / 4 + shorter * product_steps(bits))


def combining(sizes: tuple[int, int], bits: int, fractions: bool) -> Cost:
    """A call of the rule and a product for each pair. A rule on fractions is five times as slow.

    Whole numbers take a tenth of this. Charged for in full, products that would outgrow the memory are refused at once.
    """
    call = 15 if fractions else 3
    return Cost(COMBINING, sizes[0] * sizes[1] * (call + product_steps(bits)), table_bytes(max(sizes), bits))


def blending(outcomes: int, bits: int) -> Cost:
    """Every weight of every case is brought to one denominator."""
    return Cost(CASES, outcomes * product_steps(bits))


def blending_endless(cases: int, bits: int) -> Cost:
    """Each case is kept as a series, times a share of this size."""
    each = 2 * _SMALL_ROLL + 2 * fraction_steps(bits)
    return Cost(ENDLESS, cases * each, table_bytes(cases, 40_000 + 4 * bits))


def reducing(fractions: int, bits: int, what: str) -> Cost:
    return Cost(what, fractions * fraction_steps(bits), bits=bits)


def extremes(rolls: int) -> Cost:
    return Cost(_COMPARING, 20 * rolls)


def endless_targets(targets: int) -> Cost:
    """The chance of reaching each target is a sum of the terms before it."""
    return Cost(_COMPARING, targets**2)


def leads(targets: int, bits: int) -> Cost:
    return Cost(_COMPARING, targets * product_steps(bits))


def best_pairs(dice: int, sides: int) -> Cost:
    """Two powers for each face, and a weight for each pair, which are all reduced."""
    bits = weight_bits(sides, dice)
    return Cost(KEEPING, sides * sides * product_steps(bits) + fraction_steps(bits), bits=bits)


def expanding(cases: int) -> Cost:
    return Cost(EXPANDING, 2 * _SMALL_ROLL * cases, is_loop=True)


def following(states: int, moves: int) -> Cost:
    """To enter one more state in the search. All the states and their moves are kept."""
    return Cost(STATES, 25, 900 * states + 250 * moves)


def calling_python() -> Cost:
    return Cost("this mechanic", _SMALL_ROLL)


def keying(bits: int) -> float:
    """To look up a state with a number of this size. Powers of two share few hashes, so they meet many others."""
    return bits / 8


def modifying() -> Cost:
    return Cost("these modifiers", _SMALL_ROLL)


def capping(cap: int, again: Fraction) -> Cost:
    """A case for each number of extra dice, whose chance is a power of `again`."""
    return Cost("a cap this deep", _SMALL_ROLL * cap, table_bytes(cap, cap * again.denominator.bit_length()))


def going_through_cases(cases: int) -> Cost:
    """A part and a chance for each."""
    return Cost(HANDS, 5 * cases, is_loop=True)


def numbers_of_dice(cases: int, bits: int) -> Cost:
    """The same, where each chance has first to be reduced."""
    return Cost(HANDS, cases * (3 + fraction_steps(bits)), is_loop=bits < 1000)


def dice_of_rolled_sides(sides: Iterable[Any]) -> Cost:
    """They are all held at once. Their weights are 1, so a face takes half the room of an outcome."""
    return table(sum(size for size in sides if type(size) is int and size > 0) // 2, 0, "dice of these sizes")


def making_hands(hands: int, bits: int = 0) -> Cost:
    """Each from a number of that size."""
    return Cost(HANDS, hands * (5 + bits / 1000), table_bytes(4 * hands, bits // 4), is_loop=True)


def scoring(faces: int) -> Cost:
    return Cost(KEEPING, faces)


def keeping_hands(hands: int) -> Cost:
    return Cost(KEEPING, _SMALL_ROLL * hands, is_loop=True)


def listing_hands(hands: int) -> Cost:
    """About what it takes to list them, and to keep from the dice of each."""
    return Cost(KEEPING, 5 * _SMALL_ROLL * hands)


def following_pools(sizes: Iterable[int]) -> Cost:
    """About the least for one fold. At a face, it parts each pool into the dice above, those on it and those below."""
    return Cost(READ, 10 * prod(sharings(size, 3) for size in sizes))


def more_sizes(sizes: int, last: float) -> Cost:
    """The folds for the sizes still to be assumed, which come to over a third of what the `last` took, on average."""
    return Cost(READ, sizes * last / 3)


def sorted_rolls(dice: int, faces: int) -> Cost:
    """They are the multisets of that many faces, and each is a tuple with a state of the fold around it."""
    return listed_rolls(sharings(dice, faces), dice)


def listed_rolls(rolls: int, dice: int) -> Cost:
    return table(rolls, 64 * dice + 4000, LISTING)


def fixing_rolls(rolls: int) -> Cost:
    return Cost(LISTING, _SMALL_ROLL * rolls)


def reading_suits(hands: int, queries: int) -> Cost:
    return Cost(READ, hands * (_SMALL_ROLL + 20 * queries), table_bytes(4 * hands))


def pairing_answers(pairs: int) -> Cost:
    return Cost(READ, 2 * pairs, table_bytes(pairs))


def runs_of_extras(kinds: Iterable[tuple[int, Collection[object]]], held: int) -> Cost:
    """Each kind has its runs and its faces. A run visits each way to hold up to so many of the faces met so far."""
    met, states, steps = set[object](), 1, 0.0
    for runs, faces in kinds:
        met.update(faces)
        states = min(sharings(held, len(met) + 1), VAST)
        steps += runs * states * next_extra(len(faces)).steps
    memory = table_bytes(states, 64 * held // 2)  # a word for each die, and on average at least half are held
    return Cost(_EXTRAS, memory=memory, ahead=steps)


def next_extra(faces: int) -> Cost:
    """For each face, an addition to a total that may be endless."""
    return Cost(_EXTRAS, 3 * _SMALL_ROLL * faces)


def holding_extras(reach: int, kinds: Sequence[int], runs: Iterable[tuple[int, Fraction]], with_rest: bool) -> Cost:
    """For each face, a case for each way to share the dice before it among the `kinds` of the faces so far.

    Its chance has a power of each run's chance to go on, and is reduced a few times. The rest is an endless roll.
    That chance differs from face to face, so the answer has all of their denominators in it.
    """
    cases, met = 0, set[int]()
    for kind in kinds:
        cases += sharings(reach - 1, len(met) + 1)
        met.add(kind)
    too_few = sharings(reach - 1, len(met) + 1)
    bits = min(sum(weight_bits(again.denominator, count + min(reach, VAST) // 2) for count, again in runs), VAST)
    each = _SMALL_ROLL + len(kinds) + min(reach, VAST) + 5 * fraction_steps(bits)
    if with_rest:
        each += 10 * _SMALL_ROLL
    steps = min(cases, VAST) * each + min(too_few, VAST) * 10 * fraction_steps(bits)
    return Cost(_EXTRAS, steps, bits=bits * len(kinds) // len(met), is_loop=cases < _FEW_CASES)
