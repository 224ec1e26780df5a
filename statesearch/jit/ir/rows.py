"""How values are written as a row of words, and read back. Equal values get equal rows.

A part of fixed size takes a word of its own. All parts whose size varies (text, sets, tuples of
any length) share the *tail* of the row: a string of bytes, padded with zeros. There each word,
plus one, is a LEB128 number, so small ones take a byte and no byte is zero.

`RowWriter` and `RowReader` write instructions; `Encoder` and `Columns` do the same in Python.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Protocol

from statesearch.jit.ir.builder import Ref

_WORD = (1 << 64) - 1


class _RowAccess(Protocol):
    exact: bool  # keep 1 apart from 1.0 and 0.0 from -0.0, though they are equal
    in_tail: bool

    def take_bytes(
        self, count: Ref, at_once: Callable[[Ref], Ref], otherwise: Callable[[], None]
    ) -> None:
        """Offer `at_once` a pointer to the next bytes of the tail. It says whether it used them."""


class RowWriter(_RowAccess, Protocol):
    def word(self, ref: Ref, signed: bool = True) -> None: ...

    def position(self) -> Ref:
        """The address of the next byte of the tail."""

    def tail(self) -> RowWriter: ...


class RowReader(_RowAccess, Protocol):
    def word(self, signed: bool = True) -> Ref: ...

    def tail(self) -> RowReader: ...


@dataclass(eq=False, repr=False)
class Encoder:
    """Collects the row of one Python object."""

    exact: bool
    in_tail: bool = False
    words: list[int] = field(default_factory=list)
    data: bytearray = field(default_factory=bytearray)
    roster: Any = None  # of the search's objects

    def word(self, word: int, signed: bool = True) -> None:
        if not -(1 << 63) <= word < 1 << 63:
            raise ValueError(word)
        if not self.in_tail:
            self.words.append(word)
            return
        number = ((word << 1 ^ word >> 63) if signed else word) + 1
        while number > 127:
            self.data.append(number & 127 | 128)
            number >>= 7
        self.data.append(number)

    def tail(self) -> Encoder:
        return (
            self if self.in_tail else Encoder(self.exact, True, self.words, self.data, self.roster)
        )

    def fresh(self, in_tail: bool) -> Encoder:
        return Encoder(self.exact, in_tail, roster=self.roster)


@dataclass(eq=False, repr=False)
class Columns:
    """Hands out the words of many rows lazily: a column for each fixed word, and all the tails."""

    exact: bool
    fixed: Iterator[Iterable[int]]
    tails: Iterator[int]
    in_tail: bool = False
    roster: Any = None

    def column(self, signed: bool = True) -> Iterator[int]:
        if not self.in_tail:
            return iter(next(self.fixed))
        return (n >> 1 ^ -(n & 1) for n in self.tails) if signed else (n for n in self.tails)

    def tail(self) -> Columns:
        return Columns(self.exact, self.fixed, self.tails, True, self.roster)


def numbers_in(tails: Iterable[bytes]) -> Iterator[int]:
    number = shift = 0
    for tail in tails:
        for byte in tail.rstrip(b"\0"):
            number |= (byte & 127) << shift
            if byte < 128:
                yield number - 1 & _WORD
                number = shift = 0
            else:
                shift += 7
