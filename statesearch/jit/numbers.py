"""Arithmetic with Python's meaning. Whatever 64 bits would get wrong is a fault."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from math import inf
from typing import TYPE_CHECKING

from statesearch.jit import library
from statesearch.jit.errors import HUGE_INT, Unsupported
from statesearch.jit.ir import INT_MAX, INT_MIN, Ref, float_ref
from statesearch.jit.storage import as_double, as_int, fits_double
from statesearch.jit.values import (
    PLAIN,
    SINGLE,
    Bool,
    Flavor,
    Float,
    Hint,
    Int,
    Mixed,
    Number,
    Value,
)

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

OVERFLOW = f"makes {HUGE_INT}"
BY_ZERO = "divides by zero"
ZERO = float_ref(0.0)

_FOLD: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
}
_CHECKED = {"+": "add", "-": "sub", "*": "mul"}
_BITWISE = {"&": "and", "|": "or", "^": "xor"}
_FLOAT = {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"}
_PREDICATES = {
    "==": ("eq", "oeq"),
    "!=": ("ne", "une"),
    "<": ("slt", "olt"),
    "<=": ("sle", "ole"),
    ">": ("sgt", "ogt"),
    ">=": ("sge", "oge"),
}


def split(t: Translator, number: Number, use: Callable[[Number], Value]) -> Value:
    """`use` a number that may be an int or a float, as whichever it is."""
    if not isinstance(number, Mixed):
        return use(number)
    return t.choose(
        number.is_float,
        lambda: use(Float(number.ref, number.flavor._replace(boolish=False))),
        lambda: use(Int(t.emit(f"fptosi double {number.ref} to i64"), number.flavor)),
    )


def binary(t: Translator, symbol: str, left: Number, right: Number) -> Value:
    flavor = left.flavor | right.flavor
    if flavor.single:
        return _single_binary(t, symbol, left, right)
    if Float in (type(left), type(right)):
        sure = left.flavor.sure or right.flavor.sure
        return _float_binary(t, symbol, left, right, Flavor(flavor.numpy, sure=sure))
    if isinstance(left, Mixed):
        return split(t, left, lambda each: binary(t, symbol, each, right))
    if isinstance(right, Mixed):
        return split(t, right, lambda each: binary(t, symbol, left, each))
    bools = _boolish(left) and _boolish(right)
    if symbol in _BITWISE and isinstance(left, Bool) and isinstance(right, Bool):
        if symbol == "^":
            return Bool(t.compare("ne", as_int(t, left), as_int(t, right)), flavor)
        return Bool((t.both if symbol == "&" else t.either)(left.ref, right.ref), flavor)
    if bools and flavor.numpy and symbol not in _BITWISE:
        raise Unsupported("does arithmetic on two NumPy bools; apply int() to them first")
    if symbol == "/":
        t.check(t.both(fits_double(t, left), fits_double(t, right)), "divides an int above 2**53")
        return _float_binary(t, symbol, left, right, Flavor(flavor.numpy))
    first, second = as_int(t, left), as_int(t, right)
    if symbol == "**" and not isinstance(second, int) and flavor == PLAIN:
        t.check(t.compare("sge", second, 0), "raises an int to a negative power")
    elif symbol == "**" and isinstance(second, int) and second < 0 and not flavor.numpy:
        return _float_binary(t, symbol, left, right, PLAIN)
    result = _int_binary(t, symbol, first, second)
    if (flavor.low, flavor.high) != (INT_MIN, INT_MAX):
        for ref in (first, second, result):
            inside = t.both(t.compare("sge", ref, flavor.low), t.compare("sle", ref, flavor.high))
            t.check(inside, "leaves the range of a NumPy integer; apply int() to it first")
    if flavor.boolish:
        flavor = flavor._replace(boolish=bools and symbol in _BITWISE)
    return Int(result, flavor, _hint(symbol, left, right))


def _boolish(number: Number) -> bool:
    return isinstance(number, Bool) or number.flavor.boolish


def hint_of(number: Value) -> Hint | None:
    if not isinstance(number, Int | Bool):
        return None
    if isinstance(number.ref, int):
        return Hint(number.ref, frozenset())
    return number.hint if isinstance(number, Int) else None


def _hint(symbol: str, left: Number, right: Number) -> Hint | None:
    if (first := hint_of(left)) and (second := hint_of(right)):
        value = _fold(symbol, first.value, second.value)
        return None if value is None else Hint(value, first.words | second.words)
    return None


def _fold(symbol: str, left: int, right: int) -> int | None:
    """None where only a run can tell what happens."""
    if symbol in ("**", "<<", ">>") and not 0 <= right < 64:
        return None
    if symbol in ("//", "%") and right == 0:
        return None
    value = _FOLD[symbol](left, right)
    return value if INT_MIN <= value <= INT_MAX else None


def _int_binary(t: Translator, symbol: str, left: Ref, right: Ref) -> Ref:
    if isinstance(left, int) and isinstance(right, int):
        value = _fold(symbol, left, right)
        if value is not None:
            return value
    if symbol in _BITWISE:
        return t.emit(f"{_BITWISE[symbol]} i64 {left}, {right}")
    if symbol in _CHECKED:
        if t.scope.wrapping:
            return t.emit(f"{_CHECKED[symbol]} i64 {left}, {right}")
        name = f"llvm.s{_CHECKED[symbol]}.with.overflow.i64"
        pair = t.call_external("{i64, i1}", name, ("i64", left), ("i64", right))
        t.check(t.negate(t.emit(f"extractvalue {{i64, i1}} {pair}, 1")), OVERFLOW)
        return t.emit(f"extractvalue {{i64, i1}} {pair}, 0")
    if symbol in ("//", "%"):
        return _divide(t, symbol, left, right)
    if symbol == "**":
        if right == 2:
            return _int_binary(t, "*", left, left)
        return t.integer(t.call_library(library.int_power, Int(left), Int(right))).ref
    return _shift(t, symbol, left, right)


def _divide(t: Translator, symbol: str, left: Ref, right: Ref) -> Ref:
    """Rounds down, where the processor rounds towards zero."""
    if isinstance(right, int) and right > 0 and right.bit_count() == 1:
        if symbol == "%":
            return t.emit(f"and i64 {left}, {right - 1}")
        return t.emit(f"ashr i64 {left}, {right.bit_length() - 1}")
    t.check(t.compare("ne", right, 0), BY_ZERO)
    t.check(t.either(t.compare("ne", right, -1), t.compare("ne", left, INT_MIN)), OVERFLOW)
    rest = t.emit(f"srem i64 {left}, {right}")
    opposite = t.compare("slt", t.emit(f"xor i64 {rest}, {right}"), 0)
    adjust = t.both(t.compare("ne", rest, 0), opposite)
    if symbol == "%":
        return t.plain("add", rest, t.select(adjust, "i64", right, 0))
    return t.plain("sub", t.emit(f"sdiv i64 {left}, {right}"), as_int(t, Bool(adjust)))


def _shift(t: Translator, symbol: str, left: Ref, right: Ref) -> Ref:
    if t.scope.wrapping:
        count = t.emit(f"and i64 {right}, 63")
        return t.emit(f"{'shl' if symbol == '<<' else 'ashr'} i64 {left}, {count}")
    if symbol == ">>":
        t.check(t.compare("sge", right, 0), "shifts by a negative count")
        return t.emit(f"ashr i64 {left}, {t.select(t.compare('slt', right, 63), 'i64', right, 63)}")
    t.check(t.compare("ult", right, 64), "shifts by a count outside 0 to 63")
    result = t.emit(f"shl i64 {left}, {right}")
    t.check(t.compare("eq", t.emit(f"ashr i64 {result}, {right}"), left), OVERFLOW)
    return result


def _float_binary(t: Translator, symbol: str, left: Number, right: Number, flavor: Flavor) -> Value:
    first, second = as_double(t, left), as_double(t, right)
    if symbol in ("/", "//", "%"):
        t.check(t.emit(f"fcmp une double {second}, {ZERO}"), BY_ZERO)
    if symbol in _FLOAT:
        return Float(t.emit(f"{_FLOAT[symbol]} double {first}, {second}"), flavor)
    if symbol in ("//", "%"):
        function = library.float_floordiv if symbol == "//" else library.float_mod
        result = t.number(t.call_library(function, Float(first), Float(second)))
        return Float(result.ref, flavor)
    if symbol != "**":
        raise t.fail(f"applies {symbol} to a float")
    # Only for a float64 and a plain exponent is NumPy sure to call the C library's pow.
    if right.flavor.numpy or (left.flavor.numpy and not isinstance(left, Float)):
        raise Unsupported("applies ** to a float and a NumPy number; apply float() to it first")
    return Float(c_function(t, "pow", first, second), flavor)


def _single_binary(t: Translator, symbol: str, left: Number, right: Number) -> Value:
    """Since NumPy 2, a float32 and one of Python's numbers give a float32."""
    weak = not sys.modules["numpy"].__version__.startswith("1.")
    sides = (left, right)
    if symbol not in _FLOAT or not all(
        side.flavor == SINGLE or (weak and not side.flavor.numpy) for side in sides
    ):
        raise Unsupported("does arithmetic on a float32; apply float() to it first")
    t.check(t.both(fits_double(t, left), fits_double(t, right)), "rounds an int above 2**53")
    first, second = (Float(_as_single(t, as_double(t, side))) for side in sides)
    # A double has room to spare, so rounding twice gives what rounding once does.
    result = t.number(_float_binary(t, symbol, first, second, PLAIN))
    return Float(_as_single(t, result.ref), SINGLE)


def _as_single(t: Translator, ref: Ref) -> Ref:
    return t.emit(f"fpext float {t.emit(f'fptrunc double {ref} to float')} to double")


def c_function(t: Translator, name: str, *arguments: Ref) -> Ref:
    """Call the C library, as Python does. Its errors all show as a result that is not finite."""
    result = t.call_external("double", name, *(("double", ref) for ref in arguments))
    size = t.call_external("double", "llvm.fabs.f64", ("double", result))
    t.check(t.emit(f"fcmp olt double {size}, {float_ref(inf)}"), f"has no finite {name}()")
    return result


def unary(t: Translator, symbol: str, number: Number) -> Value:
    """`-`, `+` or `~`."""
    if number.flavor.numpy and _boolish(number):
        raise Unsupported(f"applies {symbol} to a NumPy bool")
    if isinstance(number, Mixed):
        return split(t, number, lambda each: unary(t, symbol, each))
    if isinstance(number, Float):
        if symbol == "~":
            raise t.fail("applies ~ to a float")
        negated = symbol == "-"
        return Float(t.emit(f"fneg double {number.ref}"), number.flavor) if negated else number
    return binary(t, "+" if symbol == "+" else "-", Int(-1 if symbol == "~" else 0), number)


def compare(t: Translator, symbol: str, left: Number, right: Number) -> Bool:
    flavor = left.flavor | right.flavor
    signed, ordered = _PREDICATES[symbol]
    if isinstance(left, Int | Bool) and isinstance(right, Int | Bool):
        return Bool(t.compare(signed, as_int(t, left), as_int(t, right)), Flavor(flavor.numpy))
    first, second = as_double(t, left), as_double(t, right)
    if flavor.single:  # NumPy may round both to float32, which matters only if they then meet
        apart = t.emit(f"fcmp une double {_as_single(t, first)}, {_as_single(t, second)}")
        same = t.emit(f"fcmp oeq double {first}, {second}")
        t.check(t.either(apart, same), "compares a float32 with a number that rounds to it")
    exact = t.both(fits_double(t, left), fits_double(t, right))
    if exact != 1:  # rounding an int can make it equal to the float, but never pass it
        unequal = t.emit(f"fcmp une double {first}, {second}")
        t.check(t.either(exact, unequal), "compares a float with an int above 2**53")
    return Bool(t.emit(f"fcmp {ordered} double {first}, {second}"), Flavor(flavor.numpy))


def truth(t: Translator, number: Number) -> Ref:
    if isinstance(number, Bool):
        return number.ref
    if isinstance(number, Int):
        return t.compare("ne", number.ref, 0)
    return 0 if number.ref == ZERO else t.emit(f"fcmp une double {number.ref}, {ZERO}")


def to_int(t: Translator, number: Number, rounding: str = "trunc") -> Int:
    """`rounding` is "trunc", "floor", "ceil" or "roundeven"."""
    if isinstance(number, Int | Bool):
        return Int(as_int(t, number), PLAIN, hint_of(number))
    size = t.call_external("double", "llvm.fabs.f64", ("double", number.ref))
    t.check(t.emit(f"fcmp olt double {size}, {float_ref(2.0**63)}"), OVERFLOW)
    ref = number.ref
    if rounding != "trunc":
        name = "rint" if rounding == "roundeven" else rounding
        ref = t.call_external("double", f"llvm.{name}.f64", ("double", ref))
    return Int(t.emit(f"fptosi double {ref} to i64"))
