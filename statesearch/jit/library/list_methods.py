"""The methods of lists and deques, sorting, and `heapq`."""

from __future__ import annotations

import heapq
import operator
from collections.abc import Callable, Iterable
from typing import Any

from statesearch.jit.library.primitives import (
    as_ordered,
    drop_first,
    is_unordered,
    may_lack_order,
    push_front,
    same,
    set_unordered,
    truncate,
)
from statesearch.jit.library.sequences import METHODS as SEQUENCE_METHODS
from statesearch.jit.library.sequences import index_of
from statesearch.jit.memory import any_order

_RUN = 16  # so many items are sorted by insertion, before runs are merged


def pop(items: list[Any], index: int | None = None, /) -> Any:
    item = items[-1 if index is None else index]
    if index == 0:
        drop_first(items)
        return item
    if index is not None:
        for place in range(index % len(items), len(items) - 1):
            items[place] = items[place + 1]
    truncate(items, len(items) - 1)
    return item


def insert(items: list[Any], index: int, item: Any, /) -> None:
    index = len(range(len(items))[: operator.index(index)])
    items.append(item)
    for place in range(len(items) - 1, index, -1):
        items[place] = items[place - 1]
    items[index] = item


def remove(items: list[Any], item: Any, /) -> None:
    pop(items, index_of(items, item))


def reverse(items: list[Any], /) -> None:
    for place in range(len(items) // 2):
        items[place], items[-1 - place] = items[-1 - place], items[place]


def copy_rows(rows: list[list[Any]]) -> list[list[Any]]:
    """`copy.deepcopy` of a list of flat lists."""
    for place, row in enumerate(rows):
        if any(row is rows[earlier] for earlier in range(place)):
            raise ValueError("calls deepcopy on a list that holds one list twice")
    return [row.copy() for row in rows]


def extend_in_place(items: list[Any], more: Iterable[Any]) -> list[Any]:
    items.extend(more)
    return items


def repeat_in_place(items: list[Any], times: int) -> list[Any]:
    whole = items * times
    items.clear()
    return extend_in_place(items, whole)


def set_slice(items: list[Any], start: Any, stop: Any, step: Any, values: Iterable[Any]) -> None:
    new, places = list(values), range(len(items))[start:stop:step]
    if len(new) == len(places):
        for place, item in zip(places, new, strict=False):
            items[place] = item
    elif step is None or step == 1:
        new.extend(items[places.start + len(places) :])
        truncate(items, places.start)
        items.extend(new)
    else:
        raise ValueError("assigns the wrong number of items to a slice with a step")


def delete_slice(items: list[Any], start: Any, stop: Any, step: Any) -> None:
    places, kept = range(len(items))[start:stop:step], 0
    for place, item in enumerate(items):
        if place not in places:
            items[kept] = item
            kept += 1
    truncate(items, kept)


def _merge_sort(items: list[Any], before: Callable[[Any, Any], Any]) -> None:
    """Stable. Short lists, which are the usual ones in a state, need no merging."""
    for end in range(1, len(items)):
        item, place = items[end], end
        while place % _RUN and before(item, items[place - 1]):
            items[place] = items[place - 1]
            place -= 1
        items[place] = item
    width = _RUN
    while len(items) > _RUN and width < len(items):
        source = items[:]
        for low in range(0, len(items) - width, 2 * width):
            _merge(source, items, low, width, before)
        width *= 2


def _merge(
    source: list[Any], items: list[Any], low: int, width: int, before: Callable[[Any, Any], Any]
) -> None:
    """Which run goes first is a number and not a branch, since it cannot be predicted."""
    left, right, middle, high = low, low + width, low + width, min(low + 2 * width, len(items))
    while left < middle and right < high:
        first, second = source[left], source[right]
        overtakes = bool(before(second, first))
        items[left + right - middle] = second if overtakes else first
        left, right = left + 1 - overtakes, right + overtakes
    for place in range(left, middle):  # what is left of the right run is in its place already
        items[place + high - middle] = source[place]


def _sort_by(items: list[Any], rank: Callable[[Any], Any], reverse: bool) -> None:
    def before(first: Any, second: Any) -> Any:
        return rank(second) < rank(first) if reverse else rank(first) < rank(second)

    _merge_sort(items, before)
    if may_lack_order(items):  # what is not totally ordered, only CPython's own steps can sort
        for place in range(1, len(items)):
            first, second = items[place - 1], items[place]
            if not (same(rank(first), rank(second)) or before(first, second)):
                raise ValueError("sorts what has no order, such as NaN or sets")


def _has_ties(ranks: list[Any], items: list[Any]) -> bool:
    """Whether sorting has left the order of some unequal items as it found it."""
    for place in range(1, len(items)):
        first, second = ranks[place - 1], ranks[place]
        if not (first < second or second < first or same(items[place - 1], items[place])):
            return True
    return False


@any_order
def sorted_list(items: Iterable[Any], /, *, key: Any = None, reverse: bool = False) -> Any:
    unsorted = list(items)
    if key is None:
        _sort_by(unsorted, lambda item: item, reverse)
        if is_unordered(unsorted) and _has_ties(unsorted, unsorted):
            raise ValueError("depends on the order of a set, whose items tie when it sorts them")
        return as_ordered(unsorted)
    ranked = [(key(unsorted[place]), place) for place in range(len(unsorted))]
    _sort_by(ranked, lambda pair: pair[0], reverse)
    result = [unsorted[place] for _, place in ranked]
    if is_unordered(unsorted):
        set_unordered(result, _has_ties([rank for rank, _ in ranked], result))
    return result


@any_order
def sort(items: list[Any], /, *, key: Any = None, reverse: bool = False) -> None:
    if key is None:
        _sort_by(items, lambda item: item, reverse)
        if is_unordered(items):
            set_unordered(items, _has_ties(items, items))
        return
    unsorted = items.copy()
    items.clear()  # as in CPython, `key` finds the list empty
    result = sorted_list(unsorted, key=key, reverse=reverse)
    if items:
        raise ValueError("changes a list while sorting it")
    set_unordered(items, False)
    items.extend(result)


def rotate(items: list[Any], steps: int = 1, /) -> None:
    for _ in range(steps % len(items) if items else 0):
        push_front(items, pop(items))


def extend_left(items: list[Any], more: Iterable[Any], /) -> None:
    for item in more:
        push_front(items, item)


# A heap is arranged just as `heapq` arranges it, since code may look at the whole list.


def _rise(heap: list[Any], top: int, hole: int, item: Any) -> None:
    while hole > top and item < heap[hole - 1 >> 1]:
        heap[hole] = heap[hole - 1 >> 1]
        hole = hole - 1 >> 1
    heap[hole] = item


def _sink(heap: list[Any], top: int, item: Any) -> None:
    """The hole at `top` sinks to a leaf, and `item` rises from there."""
    hole = top
    while (child := 2 * hole + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[hole] = heap[child]
        hole = child
    _rise(heap, top, hole, item)


def heap_push(heap: list[Any], item: Any, /) -> None:
    heap.append(item)
    _rise(heap, 0, len(heap) - 1, item)


def heap_replace(heap: list[Any], item: Any, /) -> Any:
    least = heap[0]
    _sink(heap, 0, item)
    return least


def heap_pop(heap: list[Any], /) -> Any:
    last = pop(heap)
    return heap_replace(heap, last) if heap else last


def heapify(heap: list[Any], /) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top, heap[top])


_SHARED: dict[str, Callable[..., Any]] = {
    **SEQUENCE_METHODS,
    "__delitem__": pop,
    "__iadd__": extend_in_place,
    "__imul__": repeat_in_place,
    "clear": lambda items, /: truncate(items, 0),
    "insert": insert,
    "remove": remove,
    "reverse": reverse,
}
METHODS = _SHARED | {"pop": pop, "sort": sort}
DEQUE_METHODS = _SHARED | {
    "appendleft": lambda items, item, /: push_front(items, item),
    "extendleft": extend_left,
    "pop": lambda items, /: pop(items),
    "popleft": lambda items, /: pop(items, 0),
    "rotate": rotate,
}

FUNCTIONS: dict[object, Callable[..., Any]] = {
    sorted: sorted_list,
    heapq.heapify: heapify,
    heapq.heappop: heap_pop,
    heapq.heappush: heap_push,
    heapq.heappushpop: lambda h, item, /: heap_replace(h, item) if h and h[0] < item else item,
    heapq.heapreplace: heap_replace,
    heapq.nlargest: lambda n, iterable, key=None: sorted(iterable, key=key, reverse=True)[
        : max(n, 0)
    ],
    heapq.nsmallest: lambda n, iterable, key=None: sorted(iterable, key=key)[: max(n, 0)],
}
