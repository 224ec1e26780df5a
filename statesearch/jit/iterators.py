"""`range`, `enumerate`, `zip`, `reversed` and the parts of itertools that compile."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from statesearch.jit import eager, iteration, library, lists, numbers, sequences, standard
from statesearch.jit.errors import Unsupported
from statesearch.jit.storage import load_item, spill
from statesearch.jit.values import (
    INT,
    NONE,
    Bool,
    Int,
    List,
    Seq,
    Stream,
    Table,
    Tuple,
    Value,
    View,
)

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

_MOST_ARRANGEMENTS = 5040


def counted(t: Translator, first: Value, stop: Value | None = None, step: Value = NONE, /) -> View:
    start, end = (Int(0), t.integer(first)) if stop is None else (t.integer(first), t.integer(stop))
    stride = Int(1) if step is NONE else t.integer(step)
    if stride.ref == 1:
        span = end if start.ref == 0 else numbers.binary(t, "-", end, start)
        length = t.integer(t.call_library(max, span, Int(0)))
    else:
        length = t.integer(t.call_library(library.range_length, start, end, stride))

    def get(index: Int) -> Value:
        return Int(t.plain("add", t.plain("mul", index.ref, stride.ref), start.ref))

    return View(lambda: length, get, kind="range" if stride.ref == 1 else "range with a step")


def numbered(t: Translator, iterable: Value, start: Value | None = None) -> Value:
    items, first = iteration.opened(t, iterable), t.integer(start or Int(0))
    if isinstance(items, Stream):
        return t.call_library(library.numbered, iteration.stream(t, items.feed), first)

    def get(index: Int) -> Value:
        number = index if first.ref == 0 else numbers.binary(t, "+", first, index)
        return Tuple((number, items.get(index)))

    return iteration.stream_of(t, View(items.length, get, items.alike, likely=items.likely))


def zipped(t: Translator, *iterables: Value, strict: Value = NONE) -> Value:
    views = [eager.by_position(t, each) for each in iterables]
    if isinstance(strict, Bool) and strict.ref != 0:
        for view in views[1:]:
            same = t.compare("eq", view.length().ref, views[0].length().ref)
            t.check(t.either(same, t.negate(strict.ref)), "zips sequences of different lengths")
    elif strict is not NONE and not isinstance(strict, Bool):
        raise Unsupported("calls zip with a strict that is not a bool")

    def length() -> Int:
        shortest, *rest = [view.length() for view in views] or [Int(0)]
        for each in rest:
            shortest = t.integer(t.call_library(min, shortest, each))
        return shortest

    known = [view.length().ref for view in views] + [view.likely for view in views]
    likely = min((each for each in known if isinstance(each, int)), default=None)
    return iteration.stream_of(
        t,
        View(
            length,
            lambda index: Tuple(tuple(view.get(index) for view in views)),
            all(view.alike for view in views),
            likely=likely if likely is not None and likely <= iteration.BUILDING else None,
        ),
    )


def backwards(t: Translator, items: Value, /) -> Value:
    items = t.data(items)
    if isinstance(items, Table):
        raise Unsupported(f"reverses a {items.kind}")
    view = sequences.view_of(t, items)
    length = view.length()
    last = t.plain("sub", length.ref, 1)

    def get(index: Int) -> Value:
        place = Int(t.plain("sub", last, index.ref))
        return view.get(sequences.position(t, place, view.length().ref, from_end=False))

    return iteration.stream_of(t, View(lambda: length, get, view.alike, likely=view.likely))


def arranged(
    arrange: Callable[[range, int], Iterable[tuple[int, ...]]],
    t: Translator,
    iterable: Value,
    r: Value = NONE,
) -> Value:
    """`permutations` and `combinations`, through a table of positions where they are few."""
    pool = _pool(t, iterable)
    width, ordered = pool.length() if r is NONE else t.integer(r), arrange is itertools.permutations
    t.check(t.compare("sge", width.ref, 0), "asks for arrangements of a negative size")
    have, want = numbers.hint_of(pool.length()), numbers.hint_of(width)
    number = math.perm if ordered else math.comb
    if (
        not (have and want and 0 <= want.value <= iteration.BUILDING)
        or number(have.value, want.value) > _MOST_ARRANGEMENTS
    ):
        pool = replace(pool, kind="list")
        return t.call_library(standard.arrangements, pool, width, Bool(int(ordered)))
    count, size = t.hosts.pin(have), t.hosts.pin(want)
    return _picks(t, [pool] * size, arrange(range(count), size))


def product(t: Translator, *iterables: Value, repeat: Value | None = None) -> Value:
    pools = [_pool(t, each) for each in iterables]
    times = t.constant(repeat or Int(1), "a repeat")
    if not 0 <= times <= iteration.BUILDING:
        raise Unsupported(f"repeats a product {times} times")
    hints = [numbers.hint_of(pool.length()) for pool in pools] * times
    if not all(hints) or math.prod(hint.value for hint in hints if hint) > _MOST_ARRANGEMENTS:
        return t.call_library(standard.product, *(pools * times))
    counts = [t.constant(pool.length(), "a range in a product") for pool in pools] * times
    return _picks(t, pools * times, itertools.product(*map(range, counts)))


def _pool(t: Translator, iterable: Value) -> View:
    """Python copies a pool first, so a later change to a list does not show."""
    iterable = t.usable(iterable)
    if isinstance(iterable, List | Stream) or (
        isinstance(iterable, Seq)
        and iterable.kind in ("row", "sequence", "list")
        and iterable.home == "local"
    ):
        iterable = lists.collected(t, iterable, iteration.BUILDING)
    return sequences.indexed(t, iterable)


def _picks(t: Translator, pools: list[View], choices: Iterable[tuple[int, ...]]) -> Value:
    rows = list(choices)
    picks = tuple(Tuple(tuple(map(Int, row))) for row in rows)
    table = spill(t, picks, Tuple((INT,) * len(pools)))

    def get(index: Int) -> Value:
        row = picks[index.ref] if isinstance(index.ref, int) else load_item(t, table, index.ref)
        pairs = zip(pools, sequences.fixed_items(t, row), strict=True)
        return Tuple(
            tuple(
                pool.get(sequences.position(t, at, pool.length().ref, False)) for pool, at in pairs
            )
        )

    view = View(lambda: Int(len(rows)), get, all(pool.alike for pool in pools))
    return iteration.stream_of(t, view)
