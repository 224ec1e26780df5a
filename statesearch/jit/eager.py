"""Iterators that must be run to their end at once, where Python takes an item at a time.

That gives the same items only if the iterator changes nothing that was there before it, and
nothing that it read changes until its items are taken. Anything else is refused.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from statesearch.jit import iteration, lists, sequences
from statesearch.jit.errors import Unsupported
from statesearch.jit.values import Int, List, Maybe, Stream, Value, View

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

_INTERLEAVES = "changes what a generator uses, when that is zipped or chosen at run time"


def drain(t: Translator, items: Stream | View, unroll: int = 0) -> List:
    before, since, changes = dict(t.env), len(t.looked), len(t.changed)
    result = lists.collected(t, items, unroll)
    variables = (key for key in before if isinstance(key, tuple))
    if any(t.env.get(key, before[key]) != before[key] for key in variables) or any(
        site is None or site in before for site in t.changed[changes:]
    ):
        raise Unsupported(_INTERLEAVES)
    for key in t.looked[since:]:
        if isinstance(key, int) and key in before:
            t.lists[key].shared = True
    t.rows_shared |= any(lists.holds_rows(each) for each in t.lists.values() if each.site in before)
    return result


def watched(t: Translator, view: View, since: int) -> View:
    """`view`, for as long as the variables that were read since then keep their values."""
    read = {key: t.env[key] for key in t.looked[since:] if isinstance(key, tuple) and key in t.env}

    def get(index: Int) -> Value:
        if any(t.env.get(key, value) != value for key, value in read.items()):
            raise Unsupported(_INTERLEAVES)
        return view.get(index)

    return replace(view, get=get)


def by_position(t: Translator, value: Value) -> View:
    """Anything iterable as a view, for `zip`."""
    items, since = iteration.opened(t, value), len(t.looked)
    if isinstance(items, View):
        return items
    whole = drain(t, iteration.stream(t, items.feed), iteration.BUILDING)
    return watched(t, sequences.view_of(t, whole), since)


def resumed(t: Translator, items: Value, since: int) -> Stream:
    """What several paths gave, to be gone over once."""
    view = sequences.view_of(t, items.value if isinstance(items, Maybe) else items)
    view = watched(t, view, since)

    def feed(each: iteration.Each, unroll: int) -> None:
        t.usable(items)
        iteration.iterate(t, view, each, unroll)

    return replace(iteration.stream(t, feed), vague=True)
