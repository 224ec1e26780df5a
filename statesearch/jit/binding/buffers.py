"""Addresses of Python's buffers, with no need for NumPy."""

from __future__ import annotations

import ctypes
import struct
import sys
from array import array
from collections.abc import Sequence
from itertools import accumulate, islice
from typing import Any

_STRIDED_READ_ONLY = 0x11C  # PyBUF_FULL_RO
_PACKED_AT_ONCE = 4096
_NATIVE = "@=" + ("<" if sys.byteorder == "little" else ">")

_get = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_void_p, ctypes.c_int)(
    ("PyObject_GetBuffer", ctypes.pythonapi)
)
_release = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyBuffer_Release", ctypes.pythonapi))


def address(view: memoryview) -> int:
    """Where the first item is, for as long as `view` lives."""
    buffer = (ctypes.c_size_t * 16)()  # room for a Py_buffer, whose first field is the address
    _get(view, buffer, _STRIDED_READ_ONLY)
    _release(buffer)
    first: int = buffer[0]
    return first


def number_code(view: memoryview) -> str | None:
    """The `struct` code of a buffer of native numbers; "w" for NumPy's single characters."""
    if view.format == "1w":
        return "w"
    code = view.format.lstrip(_NATIVE)
    known = len(code) == 1 and code in "bBhHiIlLqQnNfd?"
    return code if known and struct.calcsize(code) == view.itemsize else None


def is_numpy(cls: type) -> bool:
    return cls.__module__ == "numpy"


def is_buffer(cls: type) -> bool:
    return cls in (bytes, bytearray, array, memoryview) or (
        is_numpy(cls) and cls.__name__ in ("ndarray", "memmap")
    )


def as_words(code: str, numbers: Sequence[Any]) -> array[int]:
    """Ints (code "q") or the bits of floats ("d"). Raises OverflowError.

    `struct` reads a number in less than half the time that `array` takes.
    """
    words = array("q")
    try:
        for first in range(0, len(numbers), _PACKED_AT_ONCE):
            part = numbers[first : first + _PACKED_AT_ONCE]
            words.frombytes(struct.pack(f"{len(part)}{code}", *part))
    except struct.error as error:
        raise OverflowError(error) from None
    return words


def addresses(first: int, counts: Sequence[int], size: int) -> array[int]:
    """Where pieces begin that lie end to end from `first`, each with so many items of `size` bytes.

    The words are scaled and shifted all at once, as the digits of one long int.
    """
    positions = array("Q", accumulate(islice(counts, len(counts) - 1), initial=0))
    firsts = array("Q", [first]) * len(counts)
    digits = int.from_bytes(positions, "little") * size + int.from_bytes(firsts, "little")
    return array("q", digits.to_bytes(8 * len(counts), "little"))
