"""Loops over anything: collections by position, and generators by pasting the loop's body."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Iterable
from enum import EnumType
from typing import TYPE_CHECKING

from statesearch.jit import expressions, objects, sequences
from statesearch.jit.errors import Unsupported
from statesearch.jit.flow import Exit
from statesearch.jit.frontend.source import assigned_names
from statesearch.jit.scope import Scope
from statesearch.jit.storage import as_seq
from statesearch.jit.values import NONE, Host, Int, List, Seq, Stream, Tuple, Value, View

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

Each = Callable[[Value], object]

# How many turns may be unrolled. A tuple that is being built needs its length at compile time, so
# for that alone a length may also be taken from the data.
BUILDING = 256
COPYING = 32
_LONGEST_PINNED = 64
# A loop that is known to be this short need not count its turns.
_SHORT = 4096


def iterate(
    t: Translator, items: Value, each: Each, unroll: int = 0, changing: Iterable[Hashable] = ()
) -> None:
    """Translate `for item in items: each(item)`."""
    items = opened(t, items)
    if isinstance(items, Stream):
        scope = t.scope

        def pasted(item: Value) -> None:
            with t.inside(scope):
                each(item)

        items.feed(pasted, unroll)
        return
    count = _unrolled_length(t, items, unroll)
    if count is None:
        _counted(t, items, each, changing)
        return
    before = items.length()
    for index in range(count):
        each(items.get(Int(index)))
        if isinstance(before.ref, int) and items.length() != before:
            raise Unsupported("changes the length of a list while looping over it")


def opened(t: Translator, items: Value) -> Stream | View:
    """`iter(items)`. An iterator can be opened only once."""
    items = t.usable(items)
    if isinstance(items, Host) and type(items.obj) is EnumType:
        enum = items
        items = Tuple(tuple(t.hosts.attribute(enum, member.name) for member in enum.obj))
    elif method := objects.special(t, items, "__iter__"):
        items = t.usable(t.call(method))
    if not isinstance(items, Stream):
        return sequences.view_of(t, items)
    if t.env.get(items.site) is not NONE:
        raise Unsupported("goes over an iterator more than once")
    t.env[items.site] = Int(0)
    return items.view or items


def stream(t: Translator, feed: Callable[[Each, int], object], view: View | None = None) -> Stream:
    site = t.site("iterator")
    t.env[site] = NONE  # until it is opened
    return Stream(site, feed, view)


def stream_of(t: Translator, view: View) -> Stream:
    return stream(t, lambda each, unroll: iterate(t, view, each, unroll), view)


def expected_count(t: Translator, items: Value) -> Int | None:
    """The number of items, where it can be told without making them."""
    if isinstance(items, Stream):
        return items.view.length() if items.view else items.count
    if isinstance(items, List | Seq):
        return as_seq(t, items).length
    if isinstance(items, Tuple) and items.cls is tuple:
        return Int(len(items.items))
    return items.length() if isinstance(items, View) else None


def _unrolled_length(t: Translator, view: View, unroll: int) -> int | None:
    length = view.length()
    if isinstance(length.ref, int):
        return length.ref if length.ref <= unroll or not view.alike else None
    if view.likely is not None and (unroll == BUILDING or not view.alike):
        t.check(t.compare("eq", length.ref, view.likely), "zips sequences of different lengths")
        return view.likely
    if unroll == BUILDING and length.hint and length.hint.value <= _LONGEST_PINNED:
        return max(t.hosts.pin(length.hint), 0)
    return None


def _counted(t: Translator, view: View, each: Each, changing: Iterable[Hashable]) -> None:
    site, known = t.site("loop"), view.length()
    ends: list[Exit] = []

    def turn() -> None:
        index, length = t.integer(t.env[site]), view.length()
        t.leave_if(t.compare("sge", index.ref, length.ref), ends)
        if not isinstance(length.ref, int) or length.ref > _SHORT:
            t.tick()
        t.env[site] = Int(t.emit(f"add nuw nsw i64 {index.ref}, 1"))
        outer = t.trips
        t.trips = known.ref if isinstance(known.ref, int) else view.likely
        try:
            each(view.get(index))
        finally:
            t.trips = outer

    t.env[site] = Int(0)
    t.repeat(site, turn, [site, *changing])
    t.land(ends)
    del t.env[site]


def comprehension(t: Translator, node: ast.GeneratorExp | ast.ListComp) -> Stream:
    """As in Python, the first iterable is worked out at once, and the rest on demand."""
    outer, first = t.scope, expressions.iterable(t, node.generators[0].iter)
    names = tuple(name for clause in node.generators for name in assigned_names(clause.target))

    def feed(each: Each, unroll: int) -> None:
        scope = Scope(t.site(node), node, names, outer.function, outer, t.scope)
        simple = not any(clause.ifs for clause in node.generators)
        if not simple or (len(node.generators) > 1 and unroll != BUILDING):
            unroll = 0

        def clauses(rest: list[ast.comprehension], items: Value) -> None:
            def turn(item: Value) -> None:
                t.assign(rest[0].target, item)
                conditions(rest[0].ifs)

            def conditions(tests: list[ast.expr]) -> None:
                if tests:
                    t.choose(t.test(tests[0]), lambda: conditions(tests[1:]), lambda: None)
                elif rest[1:]:
                    clauses(rest[1:], expressions.iterable(t, rest[1].iter))
                else:
                    each(t.evaluate(node.elt))

            iterate(t, items, turn, unroll)

        t.open_scope(scope)
        with t.inside(scope):
            clauses(node.generators, first)
        t.close_scope(scope)

    items = stream(t, feed)
    if len(node.generators) == 1 and not node.generators[0].ifs:
        items.count = expected_count(t, first)
    return items
