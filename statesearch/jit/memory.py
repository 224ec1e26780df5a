"""Memory that Python owns and compiled code may change. All of it works when interpreted, too."""

from __future__ import annotations

import ctypes
import mmap
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R", bound="type[Record]")

_HUGE_PAGE = 1 << 21


def wrapping(function: F) -> F:
    """Marks our own code whose ints wrap around unchecked, and whose loops are known to end."""
    function.__wrapping__ = True  # type: ignore[attr-defined]
    return function


class Record(ctypes.Structure):
    """Fields that both Python and compiled code read and write: ints, and other records."""


def record(cls: R) -> R:
    """Lay out a record by its annotations."""
    names = vars(sys.modules[cls.__module__])
    cls._fields_ = [
        (name, ctypes.c_int64 if kind == "int" else names[kind])
        for name, kind in cls.__annotations__.items()
    ]
    return cls


class Region:
    """Zeroed memory that can grow. Pages that are never touched cost nothing."""

    def __init__(self, size: int = 0) -> None:
        self.size = 0
        self.address = 0
        self._map: mmap.mmap | None = None
        self.grow(size)

    def grow(self, size: int) -> None:
        """Keeps the contents, though perhaps at another address."""
        if size <= self.size:
            return
        unit = _HUGE_PAGE if size >= _HUGE_PAGE else mmap.PAGESIZE
        size = -(-size // unit) * unit
        try:
            if self._map is not None and sys.platform == "linux":
                self._map.resize(size)
            else:
                private = {} if sys.platform == "win32" else {"flags": mmap.MAP_PRIVATE}
                old, self._map = self._map, mmap.mmap(-1, size, **private)
                if old is not None:
                    self._map.write(old)
        except (OSError, OverflowError) as error:
            raise MemoryError from error
        self.size = size
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self._map))

    def prefer_huge_pages(self) -> None:
        """Fewer page faults and TLB misses, for memory that will be used densely."""
        if self._map is not None and self.size >= _HUGE_PAGE:
            with suppress(AttributeError, OSError):
                self._map.madvise(mmap.MADV_HUGEPAGE)

    def view(self) -> memoryview:
        """The region cannot grow while this is alive."""
        return memoryview(self._map if self._map is not None else b"")


@record
class Array(Record):
    """Ints at an address. A negative index is out of range."""

    address: int
    length: int

    def __len__(self) -> int:
        return self.length

    def _cell(self, index: int) -> Any:
        if not 0 <= index < self.length:
            raise IndexError(index)
        return self.CELL.from_address(self.address + index * ctypes.sizeof(self.CELL))

    def __getitem__(self, index: int) -> int:
        value: int = self._cell(index).value
        return value

    def __setitem__(self, index: int, value: int) -> None:
        self._cell(index).value = value


class Words(Array):
    CELL: ClassVar[Any] = ctypes.c_int64


class HalfWords(Array):
    CELL: ClassVar[Any] = ctypes.c_int32


class Bytes(Array):
    CELL: ClassVar[Any] = ctypes.c_int8


@record
class Rows(Record):
    """Rows of ints of `width` bytes each, in `length` bytes, of which the last 8 are spare.

    Writing a row may spoil the start of the next one, so rows are added in order.
    """

    address: int
    length: int
    width: int

    def _span(self, index: int, count: int) -> int:
        if not 0 <= index * count * self.width <= self.length - 8 - count * self.width:
            raise IndexError(index)
        return self.address + index * count * self.width

    def read(self, index: int, count: int) -> tuple[int, ...]:
        data = ctypes.string_at(self._span(index, count), count * self.width)
        return struct.unpack(f"{count}{WIDTH_CODES[self.width]}", data)

    def write(self, index: int, words: tuple[int, ...]) -> bool:
        """False if a word is too large for the width; the row is then rubbish."""
        try:
            data = struct.pack(f"{len(words)}{WIDTH_CODES[self.width]}", *words)
        except struct.error:
            return False
        ctypes.memmove(self._span(index, len(words)), data, len(data))
        return True


WIDTH_CODES = {1: "b", 2: "h", 4: "i", 8: "q"}


def float_bits(value: float) -> int:
    """The bits of a float as an int. For floats of 0 or more, they have the same order."""
    bits: int = struct.unpack("q", struct.pack("d", value))[0]
    return bits


def float_from_bits(bits: int) -> float:
    value: float = struct.unpack("d", struct.pack("q", bits))[0]
    return value


def plain(number: Any) -> Any:
    """A bool or a NumPy number as Python's own int or float."""
    return int(number) if hasattr(number, "__index__") else float(number)


def prefetch(array: Array, index: int) -> None:
    """Start to bring an item into the cache. Any index will do."""


def ticks() -> int:
    """How often loops outside `wrapping` code have turned in this call."""
    return 0


def within(index: int, length: int) -> bool:
    """One comparison, for a length that is not negative."""
    return 0 <= index < length


def trailing_zeros(word: int) -> int:
    return (word & -word).bit_length() - 1
