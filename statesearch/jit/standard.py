"""Parts of itertools, math and bisect, written in the subset as `library` is."""

from __future__ import annotations

import bisect
import itertools
import math
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

_SPLITTER = 134217729.0  # 2**27 + 1, which cuts a float into halves whose products are exact


def arrangements(pool: Sequence[Any], size: int, ordered: bool) -> Iterator[tuple[Any, ...]]:
    """`permutations` or `combinations`, where only a run can tell how many there are."""
    picks = [0] * size
    depth, pick = 0, 0
    while size <= len(pool):
        if depth == size:
            yield tuple(pool[picks[place]] for place in range(size))
        elif pick < len(pool):
            if ordered and any(picks[place] == pick for place in range(depth)):
                pick += 1
            else:
                picks[depth] = pick
                depth, pick = depth + 1, 0 if ordered else pick + 1
            continue
        if not depth:
            return
        depth -= 1
        pick = picks[depth] + 1


def product(*pools: Sequence[Any]) -> Iterator[tuple[Any, ...]]:
    if not pools:
        yield ()
    else:
        for item in pools[0]:
            for rest in product(*pools[1:]):
                yield item, *rest


def flattened(iterables: Iterable[Iterable[Any]], /) -> Iterator[Any]:
    for items in iterables:
        yield from items


def multiplied(items: Iterable[Any], /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def item_getter(first: Any, /, *more: Any) -> Callable[[Any], Any]:
    return lambda items: tuple(items[at] for at in (first, *more)) if more else items[first]


def _square(number: float) -> tuple[float, float]:
    """The rounded square, and what rounding took from it."""
    cut = number * _SPLITTER
    high = cut - (cut - number)
    low, square = number - high, number * number
    return square, high * high - square + 2.0 * high * low + low * low


def length_of(vector: Iterable[float]) -> float:
    """Rounded correctly, as Python's is; a fault in the rare case that is too close to call."""
    total = lost = 0.0
    for number in vector:
        if number and not 1e-100 < abs(number) < 1e100:
            raise ValueError("measures a distance that is tiny, huge or not finite")
        square, rest = _square(number)
        before, total = total, total + square
        lost += rest + (min(before, square) - (total - max(before, square)))
    if not total:
        return 0.0
    root = math.sqrt(total)
    square, rest = _square(root)
    step, doubt = (total - square - rest + lost) / (2.0 * root), root * 1e-28
    if root + (step + doubt) != root + (step - doubt):
        raise ValueError("measures a distance that lies half-way between two floats")
    return root + step


def real(number: float) -> float:
    """`float` of a number, and not of a str."""
    return math.copysign(number, number)


def distance(start: Sequence[float], end: Sequence[float], /) -> float:
    return length_of(real(a) - real(b) for a, b in zip(start, end, strict=True))


def _bisect(items: Sequence[Any], low: int, high: int | None, right: Callable[[Any], Any]) -> int:
    if operator.index(low) < 0 or (high is not None and high < 0):
        raise ValueError("bisects from a negative position")
    high = len(items) if high is None else high
    while low < high:
        middle = (low + high) // 2
        if right(items[middle]):
            low = middle + 1
        else:
            high = middle
    return low


BUILT_INS: dict[object, Callable[..., Any]] = {
    bisect.bisect_left: lambda a, x, lo=0, hi=None: _bisect(a, lo, hi, lambda item: item < x),
    bisect.bisect_right: lambda a, x, lo=0, hi=None: _bisect(a, lo, hi, lambda item: not x < item),
    itertools.chain.from_iterable: flattened,
    math.dist: distance,
    math.hypot: lambda *sides: length_of(real(side) for side in sides),
    math.prod: multiplied,
    operator.itemgetter: item_getter,
}
