"""Data that the interpreter adds to, in its turns, is converted as it was at one moment."""

import ctypes
from collections import defaultdict
from itertools import count

import pytest

from statesearch.jit.binding.converter import Converter
from statesearch.jit.interrupts import checking


@pytest.mark.parametrize(
    ("data", "grow", "entry"),
    [
        (defaultdict(int), lambda data, n: data[n], lambda n: [n, 0]),
        ({}, lambda data, n: data.setdefault(n), lambda n: [n]),
        ([], list.append, lambda n: [n]),
        (set(), set.add, lambda n: [n]),
    ],
)
def test_a_length_is_that_of_the_items_in_memory(data, grow, entry):
    numbers, converter = count(), Converter()
    with checking(lambda: grow(data, next(numbers))):
        _, ([address], [length], *_) = converter.convert([data])
    assert 0 < length < len(data)
    expected = [word for n in range(length) for word in entry(n)]
    assert list((ctypes.c_int64 * len(expected)).from_address(address)) == expected
