"""Memory that Python owns and compiled code may change. All of it works when interpreted, too."""

from __future__ import annotations

import ctypes
import mmap
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
R = TypeVar("R", bound="type[Record]")

EXACT_IN_DOUBLE = 1 << 53  # up to here, a float holds every int
GROUP = 8  # the items in one vector
KEPT_START = 512  # in the arena for cached results, the words before the first allocation
TICKS_PER_SLICE = 1 << 22  # a search pauses after this many turns of the space's own loops
_HUGE_PAGE = 1 << 21


def wrapping(function: F) -> F:
    """Marks our own code whose ints wrap around unchecked, and whose loops are known to end."""
    function.__wrapping__ = True  # type: ignore[attr-defined]
    return function


def unchecked(function: F) -> F:
    """Marks our own code that keeps within each `Array` by itself, as does all that it calls."""
    function.__unchecked__ = True  # type: ignore[attr-defined]
    return function


def outlined(function: F) -> F:
    """Marks our own code that becomes an outlined function, for all calls with the same shapes."""
    function.__outlined__ = True  # type: ignore[attr-defined]
    return function


def any_order(function: F) -> F:
    """Marks our own code whose result does not depend on the order of a set that it reads."""
    function.__any_order__ = True  # type: ignore[attr-defined]
    return function


def takes_any_order(function: Any) -> bool:
    """Whether a function is marked so, or is in a module whose functions all are."""
    return hasattr(function, "__any_order__") or "ANY_ORDER" in function.__globals__


def may_skip_item(index: int, length: int) -> None:
    """Says that this item, of tuples of this length, is often unused. It then need not compile."""


def settle(layout: Any) -> None:
    """Lets a `Layout` take back the dropped parts that an earlier pass has found to be read."""


def assume(holds: bool, cause: str, learner: Any, number: int) -> None:
    """Fail unless `holds`. When compiled, `learner.learn(number)` says if new code would help."""
    if not holds:
        raise OverflowError(cause)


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

    def grow(self, size: int, is_dense: bool = False) -> None:
        """Keeps the contents, though perhaps at another address.

        is_dense: most of it will be used, so huge pages would save page faults and TLB misses.
        """
        if size <= self.size:
            return
        is_huge, was_huge = size >= _HUGE_PAGE // 2, self.size >= _HUGE_PAGE // 2
        unit = _HUGE_PAGE if is_huge else mmap.PAGESIZE
        size = -(-size // unit) * unit
        try:
            # Small pages would stay small if they were moved, so they are copied.
            if self._map is not None and sys.platform == "linux" and is_huge == was_huge:
                self._map.resize(size)
            else:
                private = {} if sys.platform == "win32" else {"flags": mmap.MAP_PRIVATE}
                old, self._map = self._map, mmap.mmap(-1, size, **private)
                if is_huge and is_dense:
                    with suppress(AttributeError, OSError):
                        self._map.madvise(mmap.MADV_HUGEPAGE)
                if old is not None:
                    self._map.write(old)
        except (OSError, OverflowError) as error:
            raise MemoryError from error
        self.size = size
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self._map))

    def view(self) -> memoryview:
        """The region cannot grow while this is alive."""
        return memoryview(self._map if self._map is not None else b"")


@record
class Array(Record):
    """Ints at an address. A negative index is out of range."""

    address: int
    length: int

    def clear(self, count: int = sys.maxsize) -> None:
        """Set the first items to 0. Only Python calls this."""
        ctypes.memset(self.address, 0, min(count, len(self)) * ctypes.sizeof(self.CELL))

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


@dataclass(unsafe_hash=True, repr=False)
class BitFields:
    """Ints packed into words. Each field is its word, its shift, its bits and a bias to add.

    The fields of a word follow one another, down to shift 0. A field of 64 bits has no bias.
    """

    fields: tuple[tuple[int, int, int, int], ...]

    def pack(self, ints: tuple[int, ...]) -> tuple[tuple[int, ...], bool]:
        """The words, and whether the ints fit. If they do not, the words are rubbish."""
        words: dict[int, int] = {}
        fits = True
        for (word, shift, bits, bias), value in zip(self.fields, ints, strict=True):
            words[word] = words.get(word, 0) | value + bias << shift
            fits &= bits == 64 or not value + bias >> bits
        return tuple(words.values()), fits

    def unpack(self, words: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(
            words[word] if bits == 64 else (words[word] >> shift & (1 << bits) - 1) - bias
            for word, shift, bits, bias in self.fields
        )


def read_words(words: Words, first: int, count: int) -> tuple[int, ...]:
    """A constant number of items, with one check of the bounds."""
    return tuple(words[first + offset] for offset in range(count))


def write_words(words: Words, first: int, items: tuple[int, ...]) -> None:
    for offset, item in enumerate(items):
        words[first + offset] = item


def matching(items: HalfWords, first: int, mask: int, value: int) -> int:
    """A bit for each of GROUP items from `first` on, set where `item & mask == value`."""
    return sum((items[first + offset] & mask == value) << offset for offset in range(GROUP))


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
