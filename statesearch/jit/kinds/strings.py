"""Text: a single character in a register, or any number of them in memory, as UTF-32."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import field
from typing import Any

from statesearch.jit.ir import chunks
from statesearch.jit.ir.arithmetic import SIGNED
from statesearch.jit.ir.builder import Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.rows import Columns, Encoder, RowReader, RowWriter
from statesearch.jit.ir.value import (
    BLANK,
    COMPARISONS,
    I64,
    BoundMethod,
    Opaque,
    Value,
    View,
    ref_of,
)
from statesearch.jit.kinds.indexed import Indexed
from statesearch.jit.kinds.numbers import INT, Bool, Int
from statesearch.jit.kinds.spans import Span
from statesearch.jit.library import primitives, str_methods


class _TextMethods(Indexed):
    """What both forms of text do alike."""

    def library(self) -> Mapping[str, Any]:
        return str_methods.METHODS

    def text(self, t: Context) -> Value:
        return self

    def attribute(self, t: Context, name: str) -> Value:
        if name == "format":
            return BoundMethod(t.objects.ours(primitives.formatted), self)
        return Value.attribute(self, t, name)

    def py_join(self, t: Context, items: Value) -> Value:
        pieces = t.run_library(list, items)
        unknown = next((part for part in pieces.parts() if isinstance(part, Opaque)), None)
        return unknown or t.run_library(str_methods.joined, self, pieces)

    def contains(self, t: Context, item: Value) -> Ref:
        def search(each: Value) -> Value:
            part, known = as_text(t, each), known_text(self)
            if isinstance(part, Character) and known is not None and len(known) <= 16:
                found: Ref = 0
                for character in known:
                    found = t.either(found, t.icmp("eq", part.ref, ord(character)))
                return Bool(found)
            return t.run_library(str_methods.has_text, self, part)

        return ref_of(item.split(t, search))

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        if symbol == "%":
            return t.run_library(primitives.interpolated, self, other)
        if symbol == "*":
            return in_memory(t, self).repeated(t, other)
        if isinstance(other, Opaque) and symbol == "+":
            return other
        if not isinstance(other, Character | Text):
            return None
        if symbol == "+":
            return concatenate(t, [as_text(t, self), other])
        if symbol not in COMPARISONS:
            return None
        if isinstance(self, Character) and isinstance(other, Character):
            return Bool(t.icmp(SIGNED[symbol], self.ref, other.ref))
        if symbol in ("==", "!="):
            same = _equal(t, self, other)
            return Bool(same if symbol == "==" else t.negate(same))
        order = t.run_library(str_methods.difference, in_memory(t, self), in_memory(t, other))
        return t.operate(symbol, order, Int(0))


class Character(_TextMethods):
    """A str of length 1, as its code point."""

    ref: Ref = field(metadata=I64)
    cls = str

    def view(self, t: Context) -> View:
        return View(lambda: Int(1), lambda _: self)

    def get_slice(self, t: Context, bounds: Sequence[Value]) -> Value:
        return in_memory(t, self).get_slice(t, bounds)

    def hash(self, t: Context) -> Ref:
        return chunks.hash_of_character(t, self.ref)

    def write(self, t: Context, row: RowWriter) -> None:
        row.word(self.ref, signed=False)

    def read(self, t: Context, row: RowReader) -> Value:
        return Character(row.word(signed=False))

    def encode(self, obj: Any, row: Encoder) -> None:
        row.word(ord(str.__str__(obj)), signed=False)

    def decode(self, columns: Columns) -> Iterator[Any]:
        return map(chr, columns.column(signed=False))


class Text(_TextMethods, Span):
    """`known` is the text itself, where it is a constant."""

    known: str | None = field(default=None, compare=False)

    def get_slice(self, t: Context, bounds: Sequence[Value]) -> Value:
        piece = Span.get_slice(self, t, bounds)
        assert isinstance(piece, Text)
        piece.known = None
        return piece

    def hash(self, t: Context) -> Ref:
        return chunks.hash_of_characters(t, self.cells, self.count.ref)

    def assuming(self, t: Context, shape: Value, assume: Callable[[Ref], bool]) -> Value:
        if isinstance(shape, Character) and assume(t.icmp("eq", self.count.ref, 1)):
            return self.get(t, 0)
        return self


CHARACTER = Character(BLANK)
TEXT = Text(BLANK, INT, CHARACTER, str, "w")


def literal_text(t: Context, known: str) -> Text:
    pointer = t.constant_data([("i32", ord(character)) for character in known])
    return Text(pointer, Int(len(known)), CHARACTER, str, "w", True, known)


def known_text(value: Value) -> str | None:
    if isinstance(value, Character):
        return chr(value.ref) if isinstance(value.ref, int) else None
    return value.known if isinstance(value, Text) else None


def as_text(t: Context, value: Value) -> Character | Text:
    """`value`, where only text will do."""

    def convert(each: Value) -> Value:
        if not isinstance(converted := each.primitive(t), Character | Text):
            raise t.fail(f"uses {each.describe()} where a str is needed")
        return converted

    result = value.split(t, convert)
    assert isinstance(result, Character | Text)
    return result


def in_memory(t: Context, value: Indexed) -> Span:
    if isinstance(value, Span):
        return value
    known = known_text(value)
    return TEXT.holding(t, [value]) if known is None else literal_text(t, known)


def concatenate(t: Context, pieces: Sequence[Character | Text]) -> Value:
    known = [known_text(piece) for piece in pieces]
    if None not in known:
        return t.objects.constant("".join(filter(None, known)))
    pieces = [piece for piece, each in zip(pieces, known, strict=True) if each != ""]
    return pieces[0] if len(pieces) == 1 else TEXT.concatenated(t, pieces)


def _equal(t: Context, left: Indexed, right: Indexed) -> Ref:
    if None not in (known := (known_text(left), known_text(right))):
        return int(known[0] == known[1])
    lengths = ref_of(left.length(t)), ref_of(right.length(t))

    def same_items() -> Ref:
        if isinstance(left, Span) and isinstance(right, Span):
            return chunks.equal(t, left.cells, right.cells, lengths[isinstance(lengths[1], int)])
        return t.icmp("eq", ref_of(left.view(t).get(0)), ref_of(right.view(t).get(0)))

    return t.choose_flag(t.icmp("eq", *lengths), same_items, lambda: 0)
