"""A list that is filled as it is read."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from typing import Generic, TypeVar, overload

T_co = TypeVar("T_co", covariant=True)


class _ListNode(Generic[T_co]):
    """A node of a linked list, which is filled when it is first read. Passed ones are freed."""

    __slots__ = ("error", "filled")

    def __init__(self) -> None:
        self.filled: tuple[T_co, _ListNode[T_co]] | None = None
        self.error: BaseException | None = None  # what ended the items here

    def read(self, items: Iterator[T_co]) -> tuple[T_co, _ListNode[T_co]] | None:
        """The item and the next node. An error repeats, so that the list never seems whole."""
        if self.error is not None:
            raise self.error
        if self.filled is None:
            try:
                self.filled = next(items), _ListNode()
            except StopIteration:
                return None
            except BaseException as error:
                self.error = error
                raise
        return self.filled


class LazyList(Sequence[T_co]):
    """Waits only for the items that are asked for. `next` takes the first one off."""

    def __init__(self, items: Generator[T_co, None, None]) -> None:
        self._items = items
        self._first: _ListNode[T_co] = _ListNode()
        self._unindexed = self._first
        self._indexed: list[T_co] = []

    def __iter__(self) -> Iterator[T_co]:
        # With no reference to `self`, so that a bare `for` loop keeps nothing that it has passed.
        return _walk(self._first, self._items)

    def __next__(self) -> T_co:
        self._fill(1)
        if self._first.filled is None:
            raise StopIteration
        self._first = self._first.filled[1]
        return self._indexed.pop(0)

    @overload
    def __getitem__(self, index: int) -> T_co: ...

    @overload
    def __getitem__(self, index: slice) -> list[T_co]: ...

    def __getitem__(self, index: int | slice) -> T_co | list[T_co]:
        self._fill(None if isinstance(index, slice) or index < 0 else index + 1)
        return self._indexed[index]

    def __len__(self) -> int:
        self._fill(None)
        return len(self._indexed)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | LazyList) and self[:] == other[:]

    def __repr__(self) -> str:
        return "<results, each found when it is first read; list() gives them all>"

    def close(self) -> None:
        """Give up the items that have not been read."""
        self._items.close()

    def _fill(self, count: int | None) -> None:
        while count is None or len(self._indexed) < count:
            if (filled := self._unindexed.read(self._items)) is None:
                return
            self._indexed.append(filled[0])
            self._unindexed = filled[1]


def _walk(link: _ListNode[T_co], items: Iterator[T_co]) -> Iterator[T_co]:
    while filled := link.read(items):
        item, link = filled
        yield item
