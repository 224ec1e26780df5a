"""`range`, `enumerate`, `zip`, `reversed`, and the combinatorics of itertools."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from statesearch.jit.builtins.buffering import Buffering
from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.flow import OpenPath
from statesearch.jit.ir.value import NONE, Each, Items, Value, View, Word, ref_of
from statesearch.jit.kinds.bit_sets import BitSet
from statesearch.jit.kinds.hosts import Host
from statesearch.jit.kinds.indexed import Indexed, Range, checked
from statesearch.jit.kinds.iteration import FOR_TUPLE, Stream, Unroll, iterate
from statesearch.jit.kinds.lists import List
from statesearch.jit.kinds.numbers import INT, Bool, Int, as_index, observation_of
from statesearch.jit.kinds.set_order import InSetOrder, Unsorted, loop_in_any_order
from statesearch.jit.kinds.spans import Span
from statesearch.jit.kinds.tables import Table
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.library import iterables, set_methods

_MOST_LISTED = 720  # arrangements, in a table of constants
_UNEVEN = "zips sequences of different lengths"


def _range(
    t: Context, first: Value, stop: Value | None = None, step: Value | None = None, /
) -> Value:
    bounds = (Int(0), first) if stop is None else (first, stop)
    start, end = (as_index(t, bound) for bound in bounds)
    return Range.between(t, start, end, as_index(t, step or Int(1)).ref)


def _iter(t: Context, items: Value, /) -> Value:
    return (
        items
        if isinstance(items, Stream) and not items.maybe_collection
        else Stream.of(t, t.items(items))
    )


def _next(t: Context, items: Value, /, *default: Value) -> Value:
    if not isinstance(items, Stream) or items.maybe_collection or len(default) > 1:
        raise items.refusal(t, "calls next on {}")
    if isinstance(items.source, View) and not isinstance(items.source.get, InSetOrder):
        return items.next(t, items.source, *default)
    return t.run_library(iterables.first, items, *default)


def _enumerate(t: Context, iterable: Value, start: Value | None = None) -> Value:
    items, first = t.items(iterable), as_index(t, start or Int(0))
    if not isinstance(items, View):
        return t.run_library(iterables.numbered, Stream.of(t, items), first)

    def get(index: Ref) -> Value:
        number = Int(index) if first.ref == 0 else t.operate("+", first, Int(index))
        return Tuple((number, items.get(index)))

    return Stream.of(t, replace(items, get=get))


def _zip(t: Context, *iterables: Value, strict: Value = NONE) -> Value:
    sources, is_strict = [t.items(each) for each in iterables], t.truth(strict)
    if not isinstance(is_strict, int):
        raise Unsupported("calls zip with a strict that is not a constant")
    if all(isinstance(source, View) for source in sources):
        return Stream.of(t, _zipped_views(t, sources, is_strict))
    return Stream.of(t, partial(_feed_zipped, t, sources, is_strict))


def _zipped_views(t: Context, views: Sequence[Any], is_strict: int) -> View:
    def length() -> Value:
        lengths: list[Value] = [view.length() for view in views]
        shortest, *rest = lengths or [Int(0)]
        for each in rest:
            if is_strict:
                t.check(t.icmp("eq", ref_of(each), ref_of(shortest)), _UNEVEN)
                shortest = each if isinstance(ref_of(each), int) else shortest
            else:
                shortest = t.run_library(min, shortest, each)
        return shortest

    most = min((view.most for view in views if view.most is not None), default=None)
    get = lambda index: Tuple(tuple([view.get(index) for view in views]))  # noqa: E731
    return View(length, get, all(view.alike for view in views), most)


def _feed_zipped(
    t: Context, sources: list[Items], is_strict: int, each: Each, unroll: Unroll
) -> None:
    """The first generator drives the loop. Any other is run beforehand."""
    buffering = Buffering(t)
    driver = (
        None if is_strict else next(at for at, s in enumerate(sources) if not isinstance(s, View))
    )
    views: list[Any] = [
        source
        if at == driver or isinstance(source, View)
        else buffering.drain(Stream.of(t, source)).view(t)
        for at, source in enumerate(sources)
    ]
    with buffering.items_in_use():
        if driver is None:
            iterate(t, _zipped_views(t, views, is_strict), each, unroll)
        else:
            _driven(t, views[:driver], views[driver], views[driver + 1 :], each, unroll)


def _driven(
    t: Context, before: list[View], feed: Items, after: list[View], each: Each, unroll: Unroll
) -> None:
    site = t.site("zip")
    ends: list[OpenPath] = []

    def items_of(views: list[View], index: Ref) -> tuple[Value, ...]:
        for view in views:
            t.leave_if(t.icmp("sge", index, ref_of(view.length())), ends)
        return tuple([view.get(index) for view in views])

    def prepare(index: Ref) -> None:
        t.variables[site] = Tuple((Word(index), *items_of(before, index)))

    def turn(item: Value) -> None:
        index, *earlier = t.variables[site].children()
        each(Tuple((*earlier, item, *items_of(after, ref_of(index)))))
        prepare(t.unchecked("add", ref_of(index), 1))

    def loop() -> None:
        prepare(0)
        iterate(t, feed, turn, unroll)

    t.run(ends, loop)
    t.land(ends)
    t.variables.pop(site, None)


def _reversed(t: Context, items: Value, /) -> Value:
    def backwards(each: Value) -> Value:
        if method := each.special(t, "__reversed__"):
            return t.call(method)
        if isinstance(each, Table) and not issubclass(each.cls, set | frozenset):
            each = List.collect(t, each)
        if isinstance(each, Host):
            each = t.storable(each)
        if (
            not isinstance(each, Indexed)
            or each.special(t, "__getitem__")
            or each.special(t, "__len__")
        ):
            raise each.refusal(t, "reverses {}")
        view = each.view(t)
        length = view.length()
        last = t.unchecked("sub", ref_of(length), 1)

        def get(index: Ref) -> Value:
            at = t.unchecked("sub", last, index)
            return view.get(checked(t, at, ref_of(view.length())) if isinstance(each, List) else at)

        return Stream.of(t, replace(view, length=lambda: length, get=get))

    return items.split(t, backwards)


def _pool(t: Context, iterable: Value) -> Indexed:
    """Python copies a pool first, so a later change to a list does not show."""
    is_fixed = isinstance(iterable, Range | Span) or (
        isinstance(iterable, Tuple) and not iterable.named
    )
    pool = iterable if is_fixed else t.run_library(tuple, iterable)
    if not isinstance(pool, Indexed):
        pool = List.collect(t, pool)
    return pool


def _of_pools(
    t: Context, sources: Sequence[Value], arrange: Callable[..., Value], are_unsorted: bool = False
) -> Value:
    """`arrange(*pools)`, whose tuples come in a set's order if a pool does.

    are_unsorted: whether the items within each tuple do so too.
    """
    is_ordered: Ref = 1
    pools = []
    for source in sources:
        is_known = isinstance(source, Table | BitSet | List)
        is_ordered = t.both(is_ordered, source.is_ordered(t) if is_known else 1)  # type: ignore[attr-defined]
        with t.commuting_as(_pool if is_known else None):
            pools.append(_pool(t, source))
    arranged, site = arrange(*pools), t.site("arrangements")
    if is_ordered == 1:
        return arranged

    def feed(each: Each, unroll: Unroll) -> None:
        def turn(item: Value) -> None:
            is_plain = not are_unsorted or t.knows("needed", site) or item.length(t) == Int(1)
            each(item if is_plain else Unsorted(item, site))

        loop = partial(iterate, t, arranged, unroll=Unroll(changing=unroll.changing))
        loop_in_any_order(t, site, is_ordered, loop, turn)

    return Stream.of(t, feed)


def _arranged(arrange: Any, t: Context, iterable: Value, r: Value = NONE) -> Value:
    are_unsorted = arrange is not itertools.permutations
    return _of_pools(t, [iterable], partial(_arranged_pool, arrange, t, r), are_unsorted)


def _arranged_pool(arrange: Any, t: Context, r: Value, pool: Indexed) -> Value:
    """Arrange the items by a constant table of positions, if those are few and known now."""
    width = pool.length(t) if r is NONE else as_index(t, r)
    have, want = observation_of(pool.length(t)), observation_of(width)
    if have and want and 0 <= want.value <= 16 and have.value <= FOR_TUPLE.turns:
        rows = list(itertools.islice(arrange(range(have.value), want.value), _MOST_LISTED + 1))
        if len(rows) <= _MOST_LISTED:
            t.objects.pin(have)
            return _picks(t, [pool] * t.objects.pin(want), rows)
    ordered = arrange is itertools.permutations
    repeats = arrange is itertools.combinations_with_replacement
    return t.run_library(
        iterables.arrangements, pool, width, Bool(int(ordered)), Bool(int(repeats))
    )


def _product(t: Context, *sources: Value, repeat: Value | None = None) -> Value:
    return _of_pools(t, sources, lambda *pools: _product_of_pools(t, list(pools), repeat))


def _product_of_pools(t: Context, pools: list[Indexed], repeat: Value | None) -> Value:
    times = observation_of(as_index(t, repeat or Int(1)))
    if times is None or not 0 <= times.value * len(pools) <= 8:
        many = t.operate("*", Tuple(tuple(pools)), repeat or Int(1))
        return t.run_library(iterables.product_of_many, many)
    pools *= t.objects.pin(times)
    lengths = [observation_of(pool.length(t)) for pool in pools]
    if not all(lengths) or math.prod(each.value for each in lengths if each) > _MOST_LISTED:
        return t.run_library(iterables.product, *pools)
    counts = [t.objects.pin(each) for each in lengths if each]
    return _picks(t, pools, itertools.product(*map(range, counts)))


def _picks(t: Context, pools: list[Indexed], choices: Iterable[tuple[int, ...]]) -> Value:
    rows = [Tuple(tuple(map(Int, row))) for row in choices]
    table = Span.blank(Tuple((INT,) * len(pools)), tuple).holding(t, rows)
    views = [pool.view(t) for pool in pools]

    def get(index: Ref) -> Value:
        row = rows[index] if isinstance(index, int) else table.get(t, index)
        return Tuple(
            tuple([view.get(at) for view, (_, at) in zip(views, row.leaves(), strict=True)])
        )

    return Stream.of(t, View(lambda: Int(len(rows)), get, all(v.alike for v in views), len(rows)))


INTRINSICS: dict[object, Callable[..., Value]] = {
    enumerate: _enumerate,
    iter: _iter,
    next: _next,
    range: _range,
    reversed: _reversed,
    zip: _zip,
    itertools.product: _product,
    **{
        arrange: partial(_arranged, arrange)
        for arrange in (
            itertools.combinations,
            itertools.combinations_with_replacement,
            itertools.permutations,
        )
    },
}

# What a call `function(*items)` means where the number of items is known only at run time.
OF_ANY_NUMBER: dict[object, Callable[..., Any]] = {
    zip: iterables.transposed,
    itertools.chain: iterables.flattened,
    itertools.product: lambda pools: iterables.product_of_many([tuple(pool) for pool in pools]),
    math.gcd: lambda numbers: functools.reduce(math.gcd, numbers, 0),
    math.lcm: lambda numbers: functools.reduce(math.lcm, numbers, 1),
    **set_methods.OF_ANY_NUMBER,
    max: lambda items, **named: max(items if len(items) != 1 else items[0], **named),
    min: lambda items, **named: min(items if len(items) != 1 else items[0], **named),
}
