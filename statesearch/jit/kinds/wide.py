"""Ints of more than 64 bits, such as the mask of a large board."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from dataclasses import field
from typing import Any

from statesearch.jit.errors import TooLarge
from statesearch.jit.ir import arithmetic
from statesearch.jit.ir.arithmetic import BITWISE, CHECKED, SIGNED
from statesearch.jit.ir.builder import INT_MIN, Leaf, Ref
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.rows import Columns, Encoder
from statesearch.jit.ir.value import BLANK, I64, Opaque, Value
from statesearch.jit.kinds.numbers import Bool, Int, Number, as_index
from statesearch.jit.lessons import MAX_BITS, Remedy
from statesearch.jit.library import str_methods

TOO_WIDE = Opaque(f"uses an int of more than {MAX_BITS} bits", error=TooLarge)
_WORD = (1 << 64) - 1


class WideInt(Value):
    """In two's complement, the lowest word first. LLVM does arithmetic of any fixed width."""

    words: tuple[Ref, ...] = field(metadata=I64)
    cls = int

    @staticmethod
    def words_for(number: int) -> int:
        return number.bit_length() // 64 + 1

    @staticmethod
    def words_of(number: int, count: int) -> list[int]:
        return [((number >> 64 * at) - INT_MIN & _WORD) + INT_MIN for at in range(count)]

    @classmethod
    def blank(cls, count: int) -> WideInt:
        return cls((BLANK,) * count)

    @classmethod
    def extended(cls, t: Context, value: Value, count: int) -> WideInt:
        """An int or a bool in this many words."""
        words = value.words if isinstance(value, WideInt) else (as_index(t, value).ref,)
        sign = arithmetic.int_binary(t, ">>", words[-1], 63) if len(words) < count else 0
        return cls((*words, *[sign] * (count - len(words))))

    def _fits(self, t: Context) -> Ref:
        narrow = WideInt.extended(t, Int(self.words[0]), len(self.words))
        return t.holds("==", self, narrow)

    def primitive(self, t: Context) -> Value:
        t.check(self._fits(t), "needs an int of at most 64 bits")
        return Int(self.words[0])

    def truth(self, t: Context) -> Ref:
        return t.holds("!=", self, Int(0))

    def hash(self, t: Context) -> Ref:
        """Words that only repeat the sign add nothing, so the width does not matter."""
        code, sign = self.words[0], arithmetic.int_binary(t, ">>", self.words[-1], 63)
        for at, word in enumerate(self.words[1:], 1):
            part = t.unchecked(
                "mul", t.unchecked("sub", word, sign), arithmetic.MULTIPLIER + 2 * at
            )
            code = t.unchecked("add", code, part)
        return code

    def text(self, t: Context) -> Value:
        return t.run_library(str_methods.digits, self)

    def unary(self, t: Context, symbol: str) -> Value:
        if symbol == "abs":
            return t.choose(t.holds("<", self, Int(0)), lambda: self.unary(t, "-"), lambda: self)
        return self if symbol == "+" else t.operate("-", Int(-(symbol == "~")), self)

    def binary(self, t: Context, symbol: str, other: Value) -> Value | None:
        return _binary(t, symbol, self, other) if isinstance(other, Number | WideInt) else None

    def reflected(self, t: Context, symbol: str, other: Value) -> Value | None:
        return _binary(t, symbol, other, self) if isinstance(other, Number) else None

    def _count(self, t: Context, name: str, *more: Leaf) -> Ref:
        size = WideInt.extended(t, self.unary(t, "abs"), len(self.words))
        kind = f"i{64 * len(size.words)}"
        count = t.call_external(kind, f"llvm.{name}.{kind}", (kind, _whole(t, size)), *more)
        bits = t.emit(f"trunc {kind} {count} to i64")
        return t.unchecked("sub", 64 * len(size.words), bits) if more else bits

    def py_bit_count(self, t: Context) -> Value:
        return Int(self._count(t, "ctpop"))

    def py_bit_length(self, t: Context) -> Value:
        return Int(self._count(t, "ctlz", ("i1", 0)))

    def encode(self, obj: Any, row: Encoder) -> None:
        if int(obj) != obj or self.words_for(int(obj)) > len(self.words):
            raise ValueError(obj)
        for word in self.words_of(int(obj), len(self.words)):
            row.word(word)

    def decode(self, columns: Columns) -> Iterator[Any]:
        rows = zip(*[columns.column() for _ in self.words], strict=False)
        return (int.from_bytes(array("q", row), "little", signed=True) for row in rows)


def _whole(t: Context, value: WideInt) -> Ref:
    """The words as one operand."""
    count = len(value.words)
    vector = "poison"
    for at, word in enumerate(value.words):
        vector = t.emit(f"insertelement <{count} x i64> {vector}, i64 {word}, i32 {at}")
    return t.emit(f"bitcast <{count} x i64> {vector} to i{64 * count}")


def _cut(t: Context, whole: Ref, count: int) -> WideInt:
    kind = f"i{64 * count}"
    shifted = [t.emit(f"lshr {kind} {whole}, {64 * at}") for at in range(count)]
    return WideInt(tuple([t.emit(f"trunc {kind} {each} to i64") for each in shifted]))


def _binary(t: Context, symbol: str, left: Value, right: Value) -> Value | None:
    if symbol in ("/", "**") or not all(isinstance(x, WideInt | Int | Bool) for x in (left, right)):
        return t.operate(symbol, left.primitive(t), right.primitive(t))
    if symbol == "@" or any(isinstance(x, Number) and x.flavor.numpy for x in (left, right)):
        return None if symbol == "@" else t.operate(symbol, left.primitive(t), right.primitive(t))
    learnt = t.int_bits() // 64
    count = max(len(left.leaves()), len(right.leaves()), learnt)
    if (symbol in BITWISE or symbol == "<<") and 64 * count > t.facts.int_bits:
        t.facts.int_bits, t.facts.stale = 64 * count, True  # other shifts make masks like this one
    first, second = (WideInt.extended(t, each, count) for each in (left, right))
    if symbol in BITWISE:
        pairs = zip(first.words, second.words, strict=True)
        words = tuple([arithmetic.int_binary(t, symbol, *pair) for pair in pairs])
        return Int(words[0]) if not any(words[1:]) and _is_small(left, right) else WideInt(words)
    if symbol in ("==", "!="):
        same: Ref = 1
        for pair in zip(first.words, second.words, strict=True):
            same = t.both(same, t.icmp("eq", *pair))
        return Bool(same if symbol == "==" else t.negate(same))
    if symbol in SIGNED:
        operands = f"{_whole(t, first)}, {_whole(t, second)}"
        return Bool(t.emit(f"icmp {SIGNED[symbol]} i{64 * count} {operands}"))
    if symbol in ("<<", ">>"):
        return _shift(t, symbol, first, as_index(t, right).ref)
    return _arithmetic(t, symbol, first, second, narrow=symbol == "%" and isinstance(right, Number))


def _is_small(*operands: Value) -> bool:
    return any(isinstance(each, Int) and isinstance(each.ref, int) for each in operands)


def _overflow(t: Context, fits: Ref, bits: int) -> None:
    remedy = Remedy(t.lessons.widen_ints, (t.where, bits))
    t.check(fits, f"makes an int of more than {bits} bits", remedy)


def _shift(t: Context, symbol: str, value: WideInt, count: Ref) -> Value:
    bits = 64 * len(value.words)
    kind, whole = f"i{bits}", _whole(t, value)
    t.check(t.icmp("sge", count, 0), "shifts by a negative count")
    inside = t.icmp("slt", count, bits)
    by = t.emit(f"zext i64 {t.select(inside, count, bits - 1)} to {kind}")
    result = t.emit(f"{'shl' if symbol == '<<' else 'ashr'} {kind} {whole}, {by}")
    if symbol == "<<":
        back = t.emit(f"ashr {kind} {result}, {by}")
        _overflow(t, t.both(inside, t.emit(f"icmp eq {kind} {back}, {whole}")), bits)
    return _cut(t, result, len(value.words))


def _arithmetic(t: Context, symbol: str, left: WideInt, right: WideInt, narrow: bool) -> Value:
    """Works in a width that cannot overflow. That also avoids i128, which needs a C library."""
    count = len(left.words)
    roomy = 2 * count if symbol == "*" else count + 1
    first, second = (_whole(t, WideInt.extended(t, each, roomy)) for each in (left, right))
    if symbol in CHECKED:
        whole: Ref = t.emit(f"{CHECKED[symbol]} i{64 * roomy} {first}, {second}")
    else:
        t.check(right.truth(t), arithmetic.BY_ZERO)
        whole = arithmetic.floor_divide(t, symbol, first, second, f"i{64 * roomy}")
    full = _cut(t, whole, roomy)
    result = WideInt(full.words[:count])
    _overflow(t, t.holds("==", full, result), 64 * count)
    return Int(result.words[0]) if narrow else result
