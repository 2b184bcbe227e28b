"""The limits on a program, and what running one takes, in steps of about a microsecond and in bytes."""

from exactdice.combinatorics.costs import fraction_steps, product_steps, table_bytes
from exactdice.limits import Cost

LONGEST = 100_000  # characters; AnyDice itself saves no more than 65,535
DEEPEST = 100  # brackets and blocks inside each other
DIGITS = 1000  # in one number, so that arithmetic on any two is about one step
CALLS = 2000  # inside each other, whatever the program sets its maximum function depth to
OUTPUTS = 5000

RUNNING = "this program"
CASES = "trying every roll that this function is given"

NODE = 0.2  # steps to evaluate one node of the tree on fixed values
PREDEFINED = 1  # to call a function of the library on fixed values
CALL = 2.5  # to enter and leave one of the program's own
ROLL = 15  # to make dice, besides what is charged for their outcomes
LOOKING_UP = 1  # to find dice that were made before
LONG = 50  # numbers in a sequence, from which going through it is worth charging for
LONG_WEIGHTS = 5000  # bits, from which reducing them is


def ahead(steps: float) -> Cost:
    return Cost("these loops", ahead=steps)


def foreseeing() -> Cost:
    return Cost("these loops", 3)


def sequence(length: int) -> Cost:
    return Cost("this sequence", min(length, 10**18) / 25, 40 * length)


def faces(count: int) -> Cost:
    return Cost("this set of faces", min(count, 10**18) / 2, table_bytes(count))


def cases(count: int, steps: float, bits: int) -> Cost:
    """`steps` is for one run of a function's body. The weights have so many `bits`, and are reduced at the end."""
    each = steps + 0.2 * product_steps(bits)
    return Cost(CASES, min(count, 10**18) * each + fraction_steps(bits), bits=bits)


def sorting_faces(faces: int, counts: int) -> Cost:
    return Cost(CASES, ROLL + faces * (0.5 + counts / 10))


def mixing(dice: int, bits: int) -> Cost:
    """Each die's share is a fraction. `bits` is a lower bound on those of their common denominator."""
    return Cost(CASES, dice * (10 + fraction_steps(bits)), bits=bits)


def reducing(bits: int) -> Cost:
    """Every new die is brought to its lowest terms."""
    return Cost("these chances", fraction_steps(bits), bits=bits)


def held(size: int, what: str) -> Cost:
    """Results that are all kept until the end."""
    return Cost(what, memory=size)


def size_of(outcomes: int, total: int) -> int:
    """The bytes in a die, with its hash and wrappings."""
    return 400 + table_bytes(outcomes, total.bit_length())


def cutting_off(bits: int, fractions: int = 1) -> Cost:
    return Cost("the chance that a depth limit is met", fractions * 3 * fraction_steps(min(bits, 10**9)), bits=bits)
