"""Searching, comparing and hashing whatever has items by position."""

from __future__ import annotations

import bisect
import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from statesearch.jit.library.primitives import NotThere, hash_of, mixed, same


def range_length(start: int, stop: int, step: int) -> int:
    return max(-((start - stop) // step), 0)


def in_range(numbers: range, number: int) -> bool:
    position, rest = divmod(number - numbers.start, numbers.step)
    return not rest and 0 <= position < len(numbers)


def has_item(items: Iterable[object], value: object) -> bool:
    for item in items:
        if same(item, value):
            return True
    return False


def index_of(
    items: Sequence[object], value: object, start: int | None = None, stop: int | None = None, /
) -> int:
    for index in range(len(items))[start:stop]:
        if same(items[index], value):
            return index
    raise NotThere("asks for the index of something that is not there")


def count_of(items: Iterable[object], value: object, /) -> int:
    count = 0
    for item in items:
        count += same(item, value)
    return count


def equal_items(left: Sequence[object], right: Sequence[object]) -> bool:
    if len(left) != len(right):
        return False
    for ours, theirs in zip(left, right, strict=False):
        if not same(ours, theirs):
            return False
    return True


def in_order(left: Sequence[Any], right: Sequence[Any], holds: Callable[..., bool]) -> bool:
    for ours, theirs in zip(left, right, strict=False):
        if not same(ours, theirs):
            return holds(ours, theirs)
    return holds(len(left), len(right))


def hash_of_items(items: Iterable[object]) -> int:
    code = 0
    for item in items:
        code = mixed(code, hash_of(item))
    return code


def _bisect(items: Any, low: int, high: int | None, key: Any, is_left: Callable[[Any], Any]) -> int:
    if operator.index(low) < 0 or (high is not None and high < 0):
        raise ValueError("bisects from a negative position")
    high = len(items) if high is None else high
    while low < high:
        middle = (low + high) // 2
        if is_left(items[middle] if key is None else key(items[middle])):
            low = middle + 1
        else:
            high = middle
    return low


def bisect_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _bisect(a, lo, hi, key, lambda item: item < x)


def bisect_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _bisect(a, lo, hi, key, lambda item: not x < item)


METHODS: dict[str, Callable[..., Any]] = {"index": index_of, "count": count_of}

FUNCTIONS: dict[object, Callable[..., Any]] = {
    bisect.bisect_left: bisect_left,
    bisect.bisect_right: bisect_right,
    bisect.insort_left: lambda a, x: a.insert(bisect_left(a, x), x),
    bisect.insort_right: lambda a, x: a.insert(bisect_right(a, x), x),
}
