"""Loops over anything: collections by position, and generators by pasting the loop's body."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from statesearch.jit.errors import Restart, Unreachable, Unsupported
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.exceptions import UNCAUGHT
from statesearch.jit.ir.facts import ListType
from statesearch.jit.ir.flow import OpenPath
from statesearch.jit.ir.value import (
    NONE,
    Each,
    Items,
    Opaque,
    Value,
    View,
    Word,
    ref_of,
)
from statesearch.jit.kinds.numbers import Int, observation_of
from statesearch.jit.kinds.set_order import InSetOrder, loop_in_any_order


class Unroll(NamedTuple):
    """How far a loop may be unrolled.

    turns, instructions: the most of each.
    pin: whether a length that follows from the data will do, at the price of tying the code to it.
    changing: variables that the body sets.
    """

    turns: int = 0
    instructions: int = 1500
    pin: bool = False
    changing: Sequence[Hashable] = ()


ROLLED = Unroll()
FOR_LIST = Unroll(32)
FOR_TUPLE = Unroll(256, 5000, pin=True)  # only a known length lets a tuple stay in registers

_LONGEST_PINNED = 64  # code is tied to a length from the data only up to this
_LONGEST_UNCOUNTED = 16  # a loop of no more turns need not call `Context.tick`
_EXHAUSTED = 1 << 62  # an iterator's position at its end, even if its list grows later
_MOST_COPIES = 24  # of a loop's body, where they let slices stay in registers


class Stream(Value):
    """An iterator, which can be gone over once. The variable `site` says whether it has been.

    maybe_collection: it joins what several paths gave, of which some may be lists or the like.
    """

    site: int
    source: Items
    maybe_collection: bool = False
    __eq__, __hash__ = object.__eq__, object.__hash__

    @classmethod
    def of(cls, t: Context, source: Items, maybe_collection: bool = False) -> Stream:
        site = t.site("iterator")
        t.variables[site] = NONE
        if t.exceptions.are_caught and not isinstance(source, View):
            source = partial(_with_own_handlers, t, source)
        return cls(site, source, maybe_collection)

    def describe(self) -> str:
        return "an iterator"

    def storable(self, t: Context) -> Value:
        return Opaque("keeps an iterator for later; make a list or a tuple of it", t.where)

    def truth(self, t: Context) -> Ref:
        if self.maybe_collection:
            raise Unsupported("tests what is an iterator on some paths")
        return 1

    def identical(self, t: Context, other: Value) -> Ref | None:
        self.truth(t)
        return None

    def items(self, t: Context) -> Items:
        first, view = self._position(t), self.source
        t.variables[self.site] = Int(0)
        if first == 0 or not isinstance(view, View):
            return view

        def length() -> Value:
            return t.run_library(max, t.operate("-", view.length(), Int(first)), Int(0))

        return View(length, lambda index: view.get(t.unchecked("add", index, first)))

    def _position(self, t: Context) -> Ref:
        """The variable is None at first, a Word after `next`, and an Int once it is used up."""
        state = t.variables.get(self.site)
        if state is None or any(isinstance(each, Int) for each in state.alternatives()):
            raise Unsupported("goes over an iterator more than once")
        return ref_of(state.split(t, lambda each: Word(0) if each is NONE else each))

    def next(self, t: Context, view: View, default: Value | None = None) -> Value:
        """Items that have positions can be taken one at a time."""
        at = self._position(t)
        has_item = t.icmp("slt", at, ref_of(view.length()))
        t.note_writes(self.site)
        t.variables[self.site] = Word(t.select(has_item, t.unchecked("add", at, 1), _EXHAUSTED))
        if default is None:
            t.exceptions.raise_unless(has_item, StopIteration, "calls next on an empty iterator")
        return t.choose(has_item if default else 1, lambda: view.get(at), lambda: default)


def _with_own_handlers(
    t: Context, source: Callable[..., object], each: Each, unroll: Unroll
) -> None:
    """The loop's body is pasted into the generator, but neither catches the other's exceptions."""
    outer = t.exceptions.handlers

    def body(item: Value) -> None:
        with t.exceptions.handled_by(outer):
            each(item)

    with t.exceptions.handled_by(UNCAUGHT):
        source(body, unroll)


def iterate(t: Context, items: Value | Items, each: Each, unroll: Unroll = ROLLED) -> None:
    """Translate `for item in items: each(item)`."""
    source = t.items(items) if isinstance(items, Value) else items
    if not isinstance(source, View):
        source(each, unroll)
        return
    site = t.site("loop")
    if isinstance(source.get, InSetOrder):
        view = replace(source, get=source.get.get)
        with t.in_loop(site, None):
            loop = partial(_rolled, t, site, view, changing=unroll.changing)
            loop_in_any_order(t, site, source.get.is_ordered, loop, each)
        return
    length = observation_of(source.length())
    if length and length.words and length.value > _LONGEST_PINNED:
        length = None
    is_asked = t.knows("unrolled", site)  # by `ask_to_unroll`
    forced = is_asked or (not source.alike and (source.most or 0) <= 64)
    most = source.most if forced else None  # the turns to unroll
    if length and (not length.words or unroll.pin or is_asked):
        most = max(t.objects.pin(length), 0) if forced or length.value <= unroll.turns else None
    if most is not None and not t.knows("rolled", site):
        undo = t.savepoint()
        with t.in_loop(site, most, unrolled=True):
            if _unrolled(t, source, each, most, None if forced else unroll.instructions):
                return
        t.note("rolled", site)
        undo()
    with t.in_loop(site, length.value if length else None):
        _rolled(t, site, source, each, unroll.changing)


def _unrolled(t: Context, view: View, each: Each, most: int, budget: int | None) -> bool:
    """False if the first turn shows that all of them would be too much code."""
    ends: list[OpenPath] = []
    before, too_much = t.count, False

    def turns() -> None:
        nonlocal too_much
        for index in range(most):
            t.leave_if(t.icmp("sge", index, ref_of(view.length())), ends)
            each(view.get(index))
            if not index and budget and most > 2 and (t.count - before) * most > budget:
                too_much = True
                raise Unreachable

    t.run(ends, turns)
    if not too_much:
        t.land(ends)
    return not too_much


def _rolled(t: Context, site: int, view: View, each: Each, changing: Sequence[Hashable]) -> None:
    ends: list[OpenPath] = []
    known = ref_of(view.length())
    counted_at_once = isinstance(known, int) and known <= 4096
    rolled = sum(not loop.unrolled for loop in t.loops if loop.turns is not None)
    if counted_at_once and not t.wrapping and (int(known) > _LONGEST_UNCOUNTED or rolled > 1):
        t.tick(max(int(known), 0))

    def turn() -> None:
        index = ref_of(t.variables[site])
        t.leave_if(t.icmp("sge", index, ref_of(view.length())), ends)
        if not (counted_at_once or t.wrapping):
            t.tick()
        t.variables[site] = Word(t.emit(f"add nuw nsw i64 {index}, 1"))
        each(view.get(index))

    t.variables[site] = Word(0)
    t.repeat(site, turn, [site, *changing])
    t.land(ends)
    del t.variables[site]


def count_up(t: Context, count: Ref, each: Callable[[Ref], object]) -> None:
    """Translate `for index in range(count): each(index)`, and keep what the turns allocate."""
    holder = ListType(t.facts, None)  # stands for whatever is being filled
    t.effects.births.append(holder)

    def turn(index: Value) -> None:
        t.effects.growths.append(holder)
        each(ref_of(index))

    iterate(t, View(lambda: Int(count), Word), turn)


def ask_to_unroll(t: Context) -> None:
    """Start again with the innermost loop unrolled, if it is short: its variable is then known."""
    copies = 1
    for loop in t.loops:
        copies *= (loop.turns or 1) if loop.unrolled else 1
    for loop in reversed(t.loops):
        if not loop.unrolled:
            if loop.turns and copies * loop.turns <= _MOST_COPIES and t.note("unrolled", loop.site):
                t.facts.notes.discard(("rolled", loop.site))
                t.facts.forget_shapes()
                raise Restart
            return


class _NotFixed(Exception):
    """The number of items is known only at run time. The argument is the collector's site."""


def fixed_items(t: Context, items: Value, unroll: Unroll) -> tuple[Value, ...] | None:
    """The items, if their number is known now. If not, nothing has been translated."""
    site = t.site("items")
    if t.knows("varies", site):
        return None
    undo, nesting = t.savepoint(), t.nesting
    found: list[Value] = []

    def take(item: Value) -> None:
        count = ref_of(t.variables[site])
        if t.nesting != nesting or not isinstance(count, int) or count >= unroll.turns:
            raise _NotFixed(site)
        found[count:] = [item]
        t.variables[site] = Word(count + 1)

    t.variables[site] = Word(0)
    try:
        iterate(t, items, take, unroll)
        if t.variables.pop(site) == Word(len(found)):
            return tuple(found)
    except _NotFixed as error:
        if error.args[0] != site:
            raise
    t.note("varies", site)
    undo()
    return None
