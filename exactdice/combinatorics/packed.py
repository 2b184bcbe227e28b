"""Polynomials packed into one number each, with x = 2^bits.

Adding or shifting one is then one pass over memory. Only the coefficients of the last result need fit in a digit.
"""

from functools import cache
from itertools import starmap
from struct import iter_unpack, unpack
from typing import Any

from flint import ctx, fmpz

from exactdice.combinatorics.sums import Weights, weights_of

_LONG = 400_000  # bits, of which a few numbers outgrow the freed memory that a new process keeps
_MUCH = 200_000_000  # bits, beside which it takes no time to make new stubs


def digits(number: int, bits: int) -> list[int]:
    """The digits of a number in base 2^bits, from the lowest. That must be whole bytes."""
    size = bits // 8
    data = number.to_bytes(size * -(-number.bit_length() // bits))
    return list(starmap(int.from_bytes, iter_unpack(f"{size}s", data)))[::-1]


def moved(number: Any, bits: int) -> Any:
    """Up by so many bits, or down if they are under 0. A shift by none would still copy the number."""
    if bits < 0:
        return number >> -bits
    return number << bits if bits else number


def widened(number: fmpz, bits: int, wider: int) -> fmpz:
    """The same digits in a larger base."""
    count = -(-number.bit_length() // bits)
    each = unpack(f"{bits // 8}s" * count, int(number).to_bytes(count * bits // 8))
    return fmpz(int.from_bytes(bytes((wider - bits) // 8).join(each)))


def make_room(bits: int) -> None:
    """Before work on packed numbers of up to that size, which are made and freed at every step."""
    if bits > _LONG:
        _free_a_large_block()


@cache
def _free_a_large_block() -> None:
    """glibc keeps freed memory only up to twice the largest block yet freed, if that was under 32 MB.

    The rest goes back to the system, and to fetch it again at every step can take ten times as long as the arithmetic.
    This block is never touched, so it takes neither time nor room.
    """
    bytes(30_000_000)


def tidy_up(bits: int) -> None:
    """Between rounds of work on numbers of that size in all, which grow from each round to the next.

    FLINT keeps a stub of each number that it frees. Those part the freed memory into pieces that are too small to use
    again, which can come to ten times what is in use.
    """
    if bits > _MUCH:
        ctx.cleanup()


def unpacked(number: int, bits: int) -> Weights:
    """The weights of 0, 1, 2, ... that are the digits of a number."""
    return weights_of(digits(number, bits), 0, 1)
