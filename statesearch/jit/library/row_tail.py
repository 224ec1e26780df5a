"""The bytes of a row's tail; see `ir.rows`. Addresses are ints."""

from __future__ import annotations

from statesearch.jit.library.primitives import (
    allocate,
    move_bytes,
    peek,
    peek_byte,
    poke,
    poke_byte,
)
from statesearch.jit.memory import outlined, wrapping

LONGEST_NUMBER = 10  # in bytes
_LOW_BITS = (1 << 57) - 1


@outlined
@wrapping
def put_long_number(at: int, number: int) -> int:
    """Write an unsigned number plus one, seven bits to a byte. Gives the address after it."""
    low = (number & 127) + 1
    rest = (number >> 7 & _LOW_BITS) + (low >> 7)
    while rest:
        poke_byte(at, low & 127 | 128)
        at, low, rest = at + 1, rest & 127, rest >> 7
    poke_byte(at, low)
    return at + 1


@outlined
@wrapping
def take_long_number(at: int) -> tuple[int, int]:
    """The number at this address, and the address after it."""
    number = shift = 0
    while (byte := peek_byte(at)) > 127:
        number |= (byte & 127) << shift
        at, shift = at + 1, shift + 7
    return (number | byte << shift) - 1, at + 1


@outlined
@wrapping
def sort_in(starts: int, count: int, start: int, end: int) -> None:
    """Move the element from `start` to `end` to its place among the sorted ones before it.

    Sets mostly come in order, as they were read from a row, so little is moved.
    """
    place, target = count, start
    while place and _comes_before(start, earlier := peek(starts, place - 1)):
        poke(starts, place, earlier + end - start)
        place, target = place - 1, earlier
    poke(starts, place, target)
    if place < count:
        spare = allocate((end - start >> 3) + 1)
        move_bytes(spare, start, end - start)
        move_bytes(target + end - start, target, start - target)
        move_bytes(target, spare, end - start)


@wrapping
def _comes_before(first: int, second: int) -> bool:
    """Distinct elements differ within the shorter one, since each shows where it ends."""
    while peek_byte(first) == peek_byte(second):
        first, second = first + 1, second + 1
    return bool(peek_byte(first) < peek_byte(second))
