"""Built-ins that go over any iterable, `itertools`, `functools.reduce` and `operator`."""

from __future__ import annotations

import functools
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from statesearch.jit.library.primitives import in_set_order, same, set_loops
from statesearch.jit.memory import any_order


@any_order
def extreme(items: Iterable[Any], key: Any, default: tuple[Any, ...], lowest: bool) -> Any:
    best, is_tied, outer = None, False, set_loops()
    for item in items:
        rank = item if key is None else key(item)
        if best is None or (rank < best[0] if lowest else rank > best[0]):
            best = (rank,) if key is None else (rank, item)
            is_tied = is_tied and key is None  # items that tie may have only a partial order
        elif in_set_order(outer) and not (best[0] < rank if lowest else best[0] > rank):
            is_tied = is_tied or not same(item, best[-1])
    if is_tied:
        raise ValueError("depends on the order of a set, in which min or max meets a tie")
    if best is not None:
        return best[-1]
    if not default:
        raise ValueError("takes min or max of nothing")
    return default[0]


def any_true(items: Iterable[object], /) -> bool:
    for item in items:
        if item:
            return True
    return False


def all_true(items: Iterable[object], /) -> bool:
    for item in items:
        if not item:
            return False
    return True


@any_order
def first(items: Iterable[Any], /, *default: Any) -> Any:
    found, outer = None, set_loops()
    for item in items:
        if not in_set_order(outer):
            return item
        if found is not None and not same(found[0], item):
            raise ValueError("depends on the order of a set, of which it takes the first item")
        found = (item,)
    if found is not None:
        return found[0]
    if not default:
        raise StopIteration("calls next on an empty iterator")
    return default[0]


def mapped(function: Callable[..., Any], /, *iterables: Iterable[Any]) -> Iterator[Any]:
    if len(iterables) == 1:
        return (function(item) for item in iterables[0])
    return (function(*items) for items in zip(*iterables, strict=False))


def filtered(keep: Callable[[Any], object] | None, items: Iterable[Any], /) -> Iterator[Any]:
    return (item for item in items if (item if keep is None else keep(item)))


def numbered(items: Iterable[Any], number: int) -> Iterator[tuple[int, Any]]:
    for item in items:
        yield number, item
        number += 1


def flattened(iterables: Iterable[Iterable[Any]], /) -> Iterator[Any]:
    for items in iterables:
        yield from items


def pairs(items: Iterable[Any], /) -> Iterator[tuple[Any, Any]]:
    last = None
    for item in items:
        if last is not None:
            yield last[0], item
        last = (item,)


def running(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    combine, last = operator.add if func is None else func, None
    for item in iterable if initial is None else flattened(((initial,), iterable)):
        last = (item if last is None else combine(last[0], item),)
        yield last[0]


def reduced(function: Callable[[Any, Any], Any], items: Iterable[Any], /, *start: Any) -> Any:
    last = start or None
    for item in items:
        last = (item if last is None else function(last[0], item),)
    if last is None:
        raise TypeError("reduces nothing")
    return last[0]


def counting(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start += step


def repeating(item: Any, times: int | None = None) -> Iterator[Any]:
    for _ in counting() if times is None else range(times):
        yield item


def cycling(items: Iterable[Any], /) -> Iterator[Any]:
    saved = list(items)
    while saved:
        yield from saved


def sliced(items: Iterable[Any], /, *bounds: Any) -> Iterator[Any]:
    start, stop, step = (None, *bounds, None) if len(bounds) == 1 else (*bounds, None)[:3]
    start, step = start or 0, 1 if step is None else step
    if start < 0 or step < 1 or (stop is not None and stop < 0):
        raise ValueError("calls islice with a negative number")
    if stop == 0 and not start:
        return
    for place, item in numbered(items, 0):
        if start <= place and (stop is None or place < stop) and not (place - start) % step:
            yield item
        if stop is not None and place + 1 >= max(start, stop):
            return


def taken_while(keep: Callable[[Any], object], items: Iterable[Any], /) -> Iterator[Any]:
    for item in items:
        if not keep(item):
            return
        yield item


def dropped_while(drop: Callable[[Any], object], items: Iterable[Any], /) -> Iterator[Any]:
    dropping = True
    for item in items:
        dropping = dropping and bool(drop(item))
        if not dropping:
            yield item


def grouped(iterable: Iterable[Any], key: Any = None) -> Iterator[tuple[Any, Iterator[Any]]]:
    items = tuple(list(iterable))  # noqa: C414 - one in memory, whose slices need no copy
    ranks = items if key is None else [key(item) for item in items]
    start = 0
    for end in range(1, len(items) + 1):
        if end == len(items) or not same(ranks[start], ranks[end]):
            yield ranks[start], iter(items[start:end])
            start = end


def full_batches(items: Iterable[Any], size: int) -> Iterator[tuple[Any, ...]]:
    if size > 0:
        batch = []
        for item in items:
            batch.append(item)
            if len(batch) == size:
                yield tuple(batch)
                batch = []


def zipped_longest(*iterables: Iterable[Any], fillvalue: Any = None) -> Iterator[Any]:
    pools = tuple(tuple(items) for items in iterables)
    for place in range(max([len(pool) for pool in pools], default=0)):
        yield tuple(pool[place] if place < len(pool) else fillvalue for pool in pools)


def arrangements(pool: Sequence[Any], size: int, ordered: bool, repeats: bool) -> Iterator[Any]:
    """Permutations, combinations, or the product of one pool, as positions that count up."""
    if size < 0:
        raise ValueError("asks for arrangements of a negative size")
    picks = [0] * size
    depth = pick = 0
    while repeats or size <= len(pool):
        if depth == size:
            yield tuple(pool[picks[place]] for place in range(size))
        elif pick < len(pool):
            if ordered and not repeats and pick in picks[:depth]:
                pick += 1
            else:
                picks[depth] = pick
                depth, pick = depth + 1, 0 if ordered else pick + (not repeats)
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


def product_of_many(pools: Sequence[Sequence[Any]]) -> Iterator[tuple[Any, ...]]:
    """Where only a run can tell how many pools there are."""
    picks = [0] * len(pools)
    while all(pools):
        yield tuple(pool[pick] for pool, pick in zip(pools, picks, strict=False))
        place = len(pools) - 1
        while place >= 0 and picks[place] == len(pools[place]) - 1:
            picks[place] = 0
            place -= 1
        if place < 0:
            return
        picks[place] += 1


def transposed(rows: Sequence[Sequence[Any]], strict: bool = False) -> Iterator[tuple[Any, ...]]:
    """`zip(*rows)`, where only a run can tell how many rows there are."""
    shortest = min([len(row) for row in rows], default=0)
    if strict and any(len(row) != shortest for row in rows):
        raise ValueError("zips sequences of different lengths")
    for place in range(shortest):
        yield tuple(row[place] for row in rows)


def item_getter(first: Any, /, *more: Any) -> Callable[[Any], Any]:
    return lambda items: tuple(items[at] for at in (first, *more)) if more else items[first]


def attribute_getter(first: str, /, *more: str) -> Callable[[Any], Any]:
    return lambda obj: (
        tuple(getattr(obj, n) for n in (first, *more)) if more else getattr(obj, first)
    )


def partial(function: Callable[..., Any], /, *given: Any, **named: Any) -> Callable[..., Any]:
    return lambda *args, **keywords: function(*given, *args, **named, **keywords)


FUNCTIONS: dict[object, Callable[..., Any]] = {
    all: all_true,
    any: any_true,
    filter: filtered,
    map: mapped,
    functools.partial: partial,
    functools.reduce: reduced,
    itertools.accumulate: running,
    itertools.chain: lambda *iterables: flattened(iterables),
    itertools.chain.from_iterable: flattened,
    itertools.compress: lambda data, selectors: (
        x for x, s in zip(data, selectors, strict=False) if s
    ),
    itertools.count: counting,
    itertools.cycle: cycling,
    itertools.dropwhile: dropped_while,
    itertools.filterfalse: lambda test, items, /: (
        x for x in items if not (x if test is None else test(x))
    ),
    itertools.groupby: grouped,
    itertools.islice: sliced,
    itertools.pairwise: pairs,
    itertools.repeat: repeating,
    itertools.starmap: lambda function, items, /: (function(*args) for args in items),
    itertools.takewhile: taken_while,
    itertools.zip_longest: zipped_longest,
    operator.abs: lambda value, /: abs(value),
    operator.attrgetter: attribute_getter,
    operator.concat: lambda left, right, /: left + right,
    operator.contains: lambda items, item, /: item in items,
    operator.countOf: lambda items, item, /: sum(same(each, item) for each in items),
    operator.getitem: lambda items, index, /: items[index],
    operator.indexOf: lambda items, item, /: list(items).index(item),
    operator.inv: lambda value, /: ~value,
    operator.invert: lambda value, /: ~value,
    operator.is_: lambda left, right, /: left is right,
    operator.is_not: lambda left, right, /: left is not right,
    operator.itemgetter: item_getter,
    operator.methodcaller: lambda name, /, *args: lambda obj: getattr(obj, name)(*args),
    operator.neg: lambda value, /: -value,
    operator.not_: lambda value, /: not value,
    operator.pos: lambda value, /: +value,
    operator.truth: lambda value, /: bool(value),
}
