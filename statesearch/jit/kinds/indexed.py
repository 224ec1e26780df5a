"""What tuples, lists, text and ranges have in common, and ranges themselves."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import field
from typing import Any

from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import (
    CHILD,
    I64,
    NONE,
    Items,
    Value,
    View,
    Word,
    ref_of,
)
from statesearch.jit.kinds.numbers import Int, as_index
from statesearch.jit.library import bytes_methods, sequences

OUT_OF_RANGE = "has an index out of range"


class Indexed(Value):
    """A value whose items can be had by position."""

    def view(self, t: Context) -> View:
        raise NotImplementedError

    def library(self) -> Mapping[str, Any]:
        cls = self.types()[0]
        if cls in (bytes, bytearray):
            return bytes_methods.METHODS if cls is bytes else bytes_methods.QUESTIONS
        return sequences.METHODS

    def length(self, t: Context) -> Value:
        return self.view(t).length()

    def items(self, t: Context) -> Items:
        return self.view(t)

    def get_item(self, t: Context, index: Value) -> Value:
        view = self.view(t)
        return view.get(position(t, index, ref_of(view.length())))

    def reflected(self, t: Context, symbol: str, other: Value) -> Value | None:
        return self.binary(t, symbol, other) if symbol == "*" else None

    def py___getitem__(self, t: Context, index: Value) -> Value:
        return self.get_item(t, index)

    def py___contains__(self, t: Context, item: Value) -> Value:
        return t.flag(t.contains(self, item))


def position(t: Context, index: Value, length: Ref) -> Ref:
    """An index that is checked, and counted from the start."""
    ref = as_index(t, index).ref

    def from_end() -> Value:
        return Word(checked(t, t.unchecked("add", length, ref), length))

    if isinstance(ref, int):
        return ref_of(from_end()) if ref < 0 else checked(t, ref, length)
    return ref_of(t.choose(t.icmp("ult", ref, length), lambda: Word(ref), from_end, likely=True))


def checked(t: Context, index: Ref, length: Ref) -> Ref:
    t.user_error_unless(t.icmp("ult", index, length), IndexError, OUT_OF_RANGE)
    return index


class Range(Indexed):
    """`count` ints from `start` on."""

    start: Ref = field(metadata=I64)
    step: Ref = field(metadata=I64)
    count: Int = field(metadata=CHILD)
    cls = range

    @classmethod
    def between(cls, t: Context, start: Int, stop: Int, step: Ref) -> Range:
        t.check(t.icmp("ne", step, 0), "makes a range with a step of 0")
        if step in (1, -1):
            high, low = (stop, start) if step == 1 else (start, stop)
            count = t.run_library(max, high if low.ref == 0 else t.operate("-", high, low), Int(0))
        else:
            count = t.run_library(sequences.range_length, start, stop, Int(step))
        return cls(start.ref, step, as_index(t, count))

    @classmethod
    def of_slice(cls, t: Context, length: Ref, bounds: Sequence[Value]) -> Range:
        """The positions that a slice picks."""
        start, stop, stride = bounds
        step = ref_of(stride.split(t, lambda each: Int(1) if each is NONE else as_index(t, each)))
        backwards = t.icmp("slt", step, 0)
        low, high = t.select(backwards, -1, 0), t.unchecked("sub", length, t.widen_flag(backwards))

        def clip(bound: Value, default: Ref) -> Value:
            if bound is NONE:
                return Int(default)
            at = as_index(t, bound).ref
            negative = t.icmp("slt", at, 0)
            at = t.select(negative, t.unchecked("add", length, at), at) if negative != 0 else at
            at = t.select(t.icmp("slt", at, low), low, at) if negative != 0 else at
            return Int(t.select(t.icmp("sgt", at, high), high, at))

        first = start.split(t, lambda each: clip(each, t.select(backwards, high, low)))
        last = stop.split(t, lambda each: clip(each, t.select(backwards, low, high)))
        return cls.between(t, as_index(t, first), as_index(t, last), step)

    def at(self, t: Context, index: Ref) -> Ref:
        return t.unchecked("add", t.unchecked("mul", index, self.step), self.start)

    def view(self, t: Context) -> View:
        return View(lambda: self.count, lambda index: Int(self.at(t, index)))

    def attribute(self, t: Context, name: str) -> Value:
        if name in ("start", "step"):
            return Int(getattr(self, name))
        return Value.attribute(self, t, name)

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        if isinstance(other, Range) and symbol in ("==", "!="):
            raise self.refusal(t, "compares {} with another")
        return None

    def contains(self, t: Context, item: Value) -> Ref | None:
        if not isinstance(item, Int):
            return None
        if self.step == 1:
            return t.icmp("ult", t.unchecked("sub", item.ref, self.start), self.count.ref)
        return t.truth(t.run_library(sequences.in_range, self, Int(item.ref)))

    def get_slice(self, t: Context, bounds: Sequence[Value]) -> Value:
        places = Range.of_slice(t, self.count.ref, bounds)
        step = t.operate("*", Int(self.step), Int(places.step))
        return Range(self.at(t, places.start), ref_of(step), places.count)
