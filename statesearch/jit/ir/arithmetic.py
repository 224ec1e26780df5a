"""Instructions for arithmetic with Python's meaning. What 64 bits would get wrong is a fault."""

from __future__ import annotations

import operator
from math import inf
from typing import TYPE_CHECKING

from statesearch.jit.ir.builder import INT_MAX, INT_MIN, Ref, float_ref
from statesearch.jit.ir.value import OPERATORS
from statesearch.jit.lessons import MAX_BITS, Remedy

if TYPE_CHECKING:
    from statesearch.jit.ir.context import Context

OVERFLOW = "makes an int of more than 64 bits"
BY_ZERO = "divides by zero"
ZERO = float_ref(0.0)
# 2**64 divided by the golden ratio, as a signed word.
MULTIPLIER = -0x61C8864680B583EB

CHECKED = {"+": "add", "-": "sub", "*": "mul"}
BITWISE = {"&": "and", "|": "or", "^": "xor"}
FLOATING = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"}
SIGNED = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}
ORDERED = {"==": "oeq", "!=": "une", "<": "olt", "<=": "ole", ">": "ogt", ">=": "oge"}


def fold(symbol: str, left: int, right: int) -> int | None:
    """The result for two constants. None if it must be left to run time."""
    if symbol in ("**", "<<", ">>") and not 0 <= right < MAX_BITS:
        return None
    apply = getattr(operator, f"__{OPERATORS[symbol]}__")
    return None if symbol in ("//", "%") and right == 0 else apply(left, right)


def fits(value: int | None) -> bool:
    return value is not None and INT_MIN <= value <= INT_MAX


def int_binary(t: Context, symbol: str, left: Ref, right: Ref) -> Ref:
    """Any operator but `/` and `**`."""
    if isinstance(left, int) and isinstance(right, int):
        value = fold(symbol, left, right)
        if value is not None and fits(value):
            return value
    if symbol == "&" and 0 in (left, right):
        return 0
    if symbol in BITWISE:
        return t.emit(f"{BITWISE[symbol]} i64 {left}, {right}")
    if symbol in CHECKED:
        if t.wrapping:
            return t.unchecked(CHECKED[symbol], left, right)
        name = f"llvm.s{CHECKED[symbol]}.with.overflow.i64"
        pair = t.call_external("{i64, i1}", name, ("i64", left), ("i64", right))
        t.check(t.negate(t.emit(f"extractvalue {{i64, i1}} {pair}, 1")), OVERFLOW)
        return t.emit(f"extractvalue {{i64, i1}} {pair}, 0")
    return (_divide if symbol in ("//", "%") else _shift)(t, symbol, left, right)


def _divide(t: Context, symbol: str, left: Ref, right: Ref) -> Ref:
    if isinstance(right, int) and right > 0 and right.bit_count() == 1:
        if symbol == "%":
            return t.emit(f"and i64 {left}, {right - 1}")
        return t.emit(f"ashr i64 {left}, {right.bit_length() - 1}")
    t.check(t.icmp("ne", right, 0), BY_ZERO)
    if not isinstance(right, int) or right == -1:
        t.check(t.either(t.icmp("ne", right, -1), t.icmp("ne", left, INT_MIN)), OVERFLOW)
    return floor_divide(t, symbol, left, right, "i64")


def floor_divide(t: Context, symbol: str, left: Ref, right: Ref, kind: str) -> Ref:
    """Rounds down, where the processor rounds towards zero."""
    rest = t.emit(f"srem {kind} {left}, {right}")
    opposite = t.emit(f"icmp slt {kind} {t.emit(f'xor {kind} {rest}, {right}')}, 0")
    adjust = t.both(t.emit(f"icmp ne {kind} {rest}, 0"), opposite)
    if symbol == "%":
        return t.emit(f"add {kind} {rest}, {t.select(adjust, right, 0, kind)}")
    quotient = t.emit(f"sdiv {kind} {left}, {right}")
    return t.emit(f"sub {kind} {quotient}, {t.select(adjust, 1, 0, kind)}")


def _shift(t: Context, symbol: str, left: Ref, right: Ref) -> Ref:
    if t.wrapping:
        count = right & 63 if isinstance(right, int) else t.emit(f"and i64 {right}, 63")
        return t.emit(f"{'shl' if symbol == '<<' else 'ashr'} i64 {left}, {count}")
    t.check(t.icmp("sge", right, 0), "shifts by a negative count")
    if symbol == ">>":
        return t.emit(f"ashr i64 {left}, {t.select(t.icmp('slt', right, 63), right, 63)}")
    remedy = None if t.in_our_code else Remedy(t.lessons.widen_ints, (t.where, 64))
    if isinstance(left, int) and left > 0:
        t.check(t.icmp("slt", right, 64 - left.bit_length()), OVERFLOW, remedy)
        return t.emit(f"shl nuw nsw i64 {left}, {right}")
    t.check(t.icmp("slt", right, 64), OVERFLOW, remedy)
    result = t.emit(f"shl i64 {left}, {right}")
    t.check(t.icmp("eq", t.emit(f"ashr i64 {result}, {right}"), left), OVERFLOW, remedy)
    return result


def float_intrinsic(t: Context, name: str, *arguments: Ref) -> Ref:
    return t.call_external("double", f"llvm.{name}.f64", *(("double", ref) for ref in arguments))


def c_function(t: Context, name: str, *arguments: Ref) -> Ref:
    """Call the C library, as Python does. Its errors all show as a result that is not finite."""
    result = t.call_external("double", name, *(("double", ref) for ref in arguments))
    size = float_intrinsic(t, "fabs", result)
    t.check(t.emit(f"fcmp olt double {size}, {float_ref(inf)}"), f"has no finite {name}()")
    return result


def as_single(t: Context, ref: Ref) -> Ref:
    return t.emit(f"fpext float {t.emit(f'fptrunc double {ref} to float')} to double")


def mix(t: Context, code: Ref, word: Ref) -> Ref:
    """One step of the hash of a sequence, which begins at 0."""
    if code != 0:
        word = t.emit(f"xor i64 {word}, {t.emit(f'ashr i64 {code}, 29')}")
    return t.unchecked("mul", t.unchecked("add", word, code), MULTIPLIER)
