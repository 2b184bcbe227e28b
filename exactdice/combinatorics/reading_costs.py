"""What it takes to read a pool: sets, runs, listed rolls, hands of cards and folds. As in `costs`, it is measured."""

from collections.abc import Sequence
from itertools import accumulate
from math import comb, log2

from exactdice.combinatorics import fold, keep_costs, runs, showing
from exactdice.combinatorics.costs import (
    KEEP,
    LISTING,
    READ,
    SUM,
    VAST,
    flint_steps,
    fraction_steps,
    gcd_steps,
    polynomial,
    pool_bits,
    product_steps,
    table_bytes,
    weight_bits,
)
from exactdice.combinatorics.keep import Group, Keep
from exactdice.combinatorics.sums import sharings
from exactdice.limits import Cost


def largest_set(count: int, weights: Sequence[int]) -> Cost:
    """For each size of set and each weight of face: a recurrence over the dice, and a convolution past the second."""
    possible = [weight for weight in weights if weight]
    kinds, bits = len(set(possible)), weight_bits(sum(weights) + 1, count)
    terms = count * count * (min(len(possible), 10) / 8 + count * max(kinds - 2, 0) / 4)
    return Cost(READ, terms * kinds * product_steps(bits), bits=bits)


def number_of_sets(count: int, sides: int, size: int) -> Cost:
    """For each number of sets, three products of series that have a factorial in their coefficients."""
    most, bits = min(sides, count // size), int(count * log2(count + 1)) + weight_bits(sides, count)
    steps = (most + 1 + log2(sides)) * (10 + flint_steps(count + 1, bits))
    held = most * min(count, sides * (size - 1)) // 2 + 8 * (count + 1)
    return Cost(READ, steps, table_bytes(held, bits), bits)


def points_of_sets(problem: Keep, enough: int, packed: "showing.Packing") -> Cost:
    """Each far point that has been passed doubles the states."""
    passed = accumulate([point in packed.far for point in problem.points], initial=0)
    return _showing(problem, enough, packed.length, [2**far for far in passed])


def longest_run_shown(problem: Keep) -> Cost:
    """A state for each length of the run in hand, and a digit for each length of the longest."""
    lengths = showing.runs_in_hand(problem)
    return _showing(problem, 1, max(lengths) + 1, [1 + length for length in [0, *lengths]])


def _showing(problem: Keep, enough: int, digits: int, states: Sequence[int]) -> Cost:
    """Each of the `states` before a face has a table by the dice left. For each kind of die that has the face, an entry
    takes a few passes, one more for each die short of `enough`, and an addition for half of the others in its row.
    """
    bits, end = pool_bits(problem.groups), problem.skip + problem.keep
    size, steps, memory = min(digits * (bits + 4), VAST), 0.0, 0
    for start, stop, entries, kinds, dealt in keep_costs.like_faces(problem):
        faces, passes = stop - start, 1 + len(dealt)
        steps += faces * (15 + bool(problem.skip) * entries * passes / 3)
        if problem.skip:  # only those in the kept places have digits
            entries = min(entries, entries * problem.keep * kinds // end + 1)
        each = passes * (0.6 + size / 30_000) + sum(dealt) * (0.01 + size / 800_000)
        each += len(dealt) * (enough - 1) * (0.5 + size / 5000)
        steps += sum(states[start:stop]) * (18 + entries * each)
        memory = max(memory, table_bytes(3 * max(states[start : stop + 1]) * entries, size))
    return Cost(READ, steps, max(memory, table_bytes(states[-1] * digits, bits)), bits)


def largest_kept_set(problem: Keep) -> Cost:
    """For each size of set and each face, a product of series that have a factorial in their coefficients."""
    groups, faces, skip, keep = problem
    end, bits = skip + keep, pool_bits(groups)
    size = int(end * log2(end + 1) + bits * end / sum(count for count, _ in groups))
    each = 10 + flint_steps(keep + 8 * skip, size) / 8 + keep * product_steps(bits) / 100
    joining = (len(groups) - 1) * end * (1 + gcd_steps(size) / 2)
    memory = table_bytes((len(faces) + 20) * end, bits + size)
    return Cost(READ, keep * (len(faces) * each + joining), memory, bits)


def folded_set(problem: Keep) -> Cost:
    """Roughly. At a face, each kind's dice in reach lie before it, on it or after it, for each largest set so far.

    With very few faces there are not so many sorted rolls.
    """
    groups, faces, skip, keep = problem
    moves = len(faces) * sharings(skip + keep, 2 * len(groups) + 1) * (1 + keep // 4)
    moves = min(moves, sharings(skip + keep, len(faces)), VAST)
    return Cost(READ, 50 * len(faces) + moves * product_steps(pool_bits(groups)))


def longest_run(problem: Keep) -> Cost:
    """For each length of run and each face, a product of short polynomials. Their terms are weighed once for each
    length, or for each face too if dice are dropped, and then the rolls for each term are a sum over the kept places.
    """
    groups, faces, _, keep = problem
    lengths, terms, bits = min(keep, len(faces)), runs.most_terms(groups), pool_bits(groups)
    steps = len(faces) * lengths * (3 + terms * min(terms, lengths) / 3000 + terms / 100)
    weighed, held = lengths * terms, terms
    if keep < sum(count for count, _ in groups):
        weighed, held = len(faces) * weighed // 6, len(faces) * (terms + keep)
        reached = len(faces) * terms / (2 * len(groups) ** 2)  # the faces of small dice come late
        steps += reached * (5 * len(groups) + (len(groups) - 0.9) * flint_steps(keep, bits))
    return Cost(READ, steps + (weighed + 10 * terms) * product_steps(bits), table_bytes(held, bits), bits)


def capped_counts(count: int, sides: int, cap: int) -> Cost:
    """A product of `sides` series for each sorted list of counts, with count! in their coefficients."""
    bits = int(count * max(log2(count) - 1.4, 1))  # of count!, by Stirling
    return polynomial(count + 1, 3 * bits, READ, comb(sides + cap, cap) * sides)


def sorted_rolls(count: int, weights: Sequence[int]) -> Cost:
    """A tuple and a weight for each. On the way come the rolls of fewer dice on one face fewer, which are as many."""
    faces, bits = len(weights), weight_bits(sum(weights), count)
    rolls = min(sharings(count, faces), VAST)
    each = (product_steps(bits) / 5 + count / 200) * (1 + count / faces)
    return Cost(LISTING, rolls * each + faces * count**2 / 10, table_bytes(rolls, bits + 64 * count), bits)


def kept_cases(count: int, faces: int, skip: int, keep: int) -> int:
    """A face and a number of dice on it, for each end at which some are lost."""
    if skip and skip + keep < count:
        return comb(faces, 2) * comb(keep, 2) + faces
    return faces * keep


def kept_dice(count: int, weights: Sequence[int], skip: int, keep: int) -> Cost:
    """A few products for each case. Its dice are then to be read: on average they have a twelfth of the kept sums."""
    faces, bits = len(weights), weight_bits(sum(weights), count)
    cases = kept_cases(count, faces, skip, keep)
    steps, sums = cases * (20 + 5 * product_steps(bits) + fraction_steps(bits)), cases * (5 + keep * faces // 12)
    return Cost(KEEP, steps, table_bytes(sums, bits), bits, ahead=sums * product_steps(bits))


def wins(first: Group, second: Group, bits: int) -> Cost:
    """For each face, two shifts of every entry of a table, and a sum with about half of its row and its column."""
    (mine, weights), (theirs, _) = first, second
    entries, size = (mine + 1) * (theirs + 1), bits * (min(mine, theirs) + 1)
    each = 3 + size / 2500 + (mine + theirs) * size / 100_000
    return Cost(READ, len(weights) * entries * each, 2 * table_bytes(entries, size), bits)


def hand_bits(cards: int, size: int) -> int:
    """Enough for the number of hands: C(n, m) is under 2^n, and under (e n / m)^m."""
    return min(cards, int(size * log2(3 * cards / max(size, 1) + 1)) + 1)


def hand_total(problem: Keep, bits: int) -> Cost:
    """For each face, each number held and each number taken, a product and a shift; and some binomials.

    Before the first face none is held, and the last has to fill the kept places.
    """
    ((size, cards),), points, skip, keep = problem
    end, length = skip + keep, problem.sums
    choices = [min(number + 1, end) for number in cards]
    moves = choices[0] + end + sum(taken * (end + 1 - taken / 2) for taken in choices[1:-1])
    each = 0.6 + length * bits * (1 + min(bits, max(cards)) / 400) / 50_000
    binomials = len(cards) * (min(max(cards), size) + size - end) * (0.2 + bits / 3000)
    if end < size:
        binomials += sum(min(number, end) * min(number, size - end) for number in cards) * product_steps(bits) / 4
    held = (end + 1) * (keep * max(points[:-1], default=0) + 1) * bits // 8
    return Cost(SUM, moves * each + binomials + length / 4, held + table_bytes(length, 2 * bits), bits)


def hand_sets(cards: Sequence[int], size: int) -> Cost:
    """For each size of set and each number of like cards, a power and a product."""
    products = 4 * (min(max(cards), size) + 1) * len(set(cards))
    return polynomial(size + 1, weight_bits(sum(cards), size), READ, products)


def _fold_move(bits: int, carried: float = 0) -> float:
    """A weight with a sum `carried` in it is multiplied by a short number and shifted, which is linear in its bits."""
    return product_steps(bits) / 2 + carried / 8000


def gain_by_carrying(dice: int, shown: int, span: int, faces: int, bits: int) -> float:
    """How many times quicker a fold is if it carries a sum of dice, whose points lie so far apart, in its weights.

    A state then stands for all the sums that the other answers leave open, which have `shown` some of the dice. There
    is just one until two faces are dealt, and the last two are dealt at once.
    """
    sums = 1 + max(dice - shown, 0) * span / 4 * max(faces - 3, 0) / faces
    return sums * _fold_move(bits) / _fold_move(bits, dice * span * bits / 4)


def fold_face(folding: "fold.Folding", face: int, bits: int) -> Cost:
    """A product for each move of each roll so far. States seldom become fewer, so the faces to come will cost no less.

    With several pools or hands there are more deals to make, and few share a step of the readers.
    """
    ((_, weights), *others), carried = folding.dice.groups, folding.bits_carried()
    shares = folding.moves(face)
    moves = min(sum(rolls * deals for rolls, deals in shares), VAST)
    each = _fold_move(bits, carried)
    upkeep = 5 * folding.states_going()  # to charge one hand more would refuse folds that a release answers
    if any(folding.dice.owners) or len(folding.dice.hands) > 1:
        each += 0.5 + len(others) / 10
        upkeep += 10 * len(shares)
    rolls_held = table_bytes(len(folding.ended) + sum(rolls for rolls, _ in shares), bits + carried)
    states_held = table_bytes(7 * max(map(len, folding.states), default=1))
    longest_deal = table_bytes(max((deals for _, deals in shares), default=0), bits)
    memory = max(rolls_held + states_held, longest_deal, folding.bits_due // 8)
    faces_left = len(weights) - face
    return Cost(READ, moves * each + upkeep, memory, bits, ahead=moves * each * faces_left)


def fold_sums(new: int, held: int, bits: int) -> Cost:
    """To take the values of a sum out of the weights, each with the other answers. A case takes four entries' room."""
    return Cost(READ, 2 * new, table_bytes(4 * held, bits // 4))
