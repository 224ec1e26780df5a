"""Columns of numbers become words."""

import struct

import pytest

from statesearch.jit.binding.buffers import addresses, as_words


def test_long_columns_keep_every_number():
    ints = [-(2**63), *range(-5000, 5000), True, 2**63 - 1]
    assert as_words("q", ints).tolist() == ints
    floats = [-0.0, *range(10_000), float("inf")]
    assert as_words("d", floats).tobytes() == struct.pack(f"{len(floats)}d", *floats)


@pytest.mark.parametrize("number", [2**63, -(2**63) - 1])
def test_an_int_beyond_a_word_overflows(number):
    with pytest.raises(OverflowError):
        as_words("q", [*range(5000), number])


def test_pieces_lie_end_to_end():
    first = 2**47 - 8
    assert addresses(first, [2, 0, 3, 9], 24).tolist() == [first + n for n in (0, 48, 48, 120)]
