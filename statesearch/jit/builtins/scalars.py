"""Built-ins on numbers and characters that are a few instructions each."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from statesearch.jit.ir import arithmetic
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import COMPARISONS, NONE, OPERATORS, Value, ref_of
from statesearch.jit.kinds.complexes import Complex
from statesearch.jit.kinds.numbers import (
    READS_SIGN,
    Bool,
    Float,
    Int,
    as_index,
    as_number,
    joint_observation,
)
from statesearch.jit.kinds.strings import Character, as_text, known_text
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.kinds.wide import WideInt
from statesearch.jit.library import iterables, numeric, primitives, str_methods

# CPython hands these straight to the C library, with so many arguments.
_FROM_C = {
    **dict.fromkeys(("acos", "acosh", "asin", "asinh", "atan", "atanh"), 1),
    **dict.fromkeys(("cos", "cosh", "sin", "sinh", "tan", "tanh", "erf", "erfc"), 1),
    **dict.fromkeys(("cbrt", "exp", "exp2", "expm1", "log10", "log1p", "log2"), 1),
    **dict.fromkeys(("atan2", "fmod", "nextafter", "pow", "remainder"), 2),
}


def _doubles(t: Context, *values: Value) -> list[Any]:
    return [as_number(t, value).as_double(t) for value in values]


def _rounded(how: str, hook: str, t: Context, value: Value, /) -> Value:
    def native(each: Value) -> Value:
        return each if isinstance(each, WideInt) else as_number(t, each).rounded(t, how)

    return t.dispatch(value, hook, native)


def _int(t: Context, value: Value = Int(0), /, base: Value | None = None) -> Value:  # noqa: B008
    def convert(each: Value) -> Value:
        if base or all(issubclass(cls, str) for cls in each.types() or [object]):
            return t.run_library(str_methods.digits_value, as_text(t, each), base or Int(10))
        return _rounded("trunc", "__int__", t, each)

    return value.split(t, convert)


def _float(t: Context, value: Value = Int(0), /) -> Value:  # noqa: B008
    if (known := known_text(value)) is not None:
        try:
            return t.objects.constant(float(known))
        except ValueError:
            raise t.fail("calls float on something other than a number") from None
    return t.dispatch(value, "__float__", lambda each: Float(*_doubles(t, each)))


def _round(t: Context, number: Value, ndigits: Value = NONE) -> Value:
    if ndigits is NONE:
        return _rounded("rint", "__round__", t, number)
    places = as_index(t, ndigits)
    return as_number(t, number).cases(t, lambda each: t.run_library(numeric.round_to, each, places))


def _complex(t: Context, real: Value = Int(0), imag: Value = Int(0)) -> Value:  # noqa: B008
    if isinstance(real, Complex) and imag == Int(0):
        return Complex(real.real, real.imag)
    x, y = _doubles(t, real, imag)
    return Complex(Float(x), Float(y))


def _index(t: Context, value: Value, /) -> Value:
    return value if isinstance(value, WideInt) else as_index(t, value)


def _sqrt(t: Context, value: Value, /) -> Value:
    [ref] = _doubles(t, value)
    t.check(t.emit(f"fcmp uge double {ref}, {arithmetic.ZERO}"), "takes a negative number's root")
    return Float(arithmetic.float_intrinsic(t, "sqrt", ref))


def _from_c(name: str, t: Context, /, *values: Value) -> Value:
    if len(values) != _FROM_C.get(name, 1):
        raise t.fail(f"calls {name} with the wrong number of arguments")
    return Float(arithmetic.c_function(t, name, *_doubles(t, *values)))


def _reading_sign(function: Callable[..., Value]) -> Callable[..., Value]:
    """Marks the few functions that can tell -0.0 from 0.0, which a row holds alike."""

    def intrinsic(t: Context, /, *values: Value) -> Value:
        t.facts.stale |= t.note(READS_SIGN)
        return function(t, *values)

    return intrinsic


def _log(t: Context, value: Value, base: Value | None = None, /) -> Value:
    logarithm = _from_c("log", t, value)
    return logarithm if base is None else t.operate("/", logarithm, _from_c("log", t, base))


def _copysign(t: Context, size: Value, sign: Value, /) -> Value:
    return Float(arithmetic.float_intrinsic(t, "copysign", *_doubles(t, size, sign)))


def _ldexp(t: Context, number: Value, exponent: Value, /) -> Value:
    power = as_index(t, exponent)
    t.check(t.icmp("ult", t.unchecked("add", power.ref, 1000), 2000), "has too large an exponent")
    return t.operate("*", Float(*_doubles(t, number)), _from_c("pow", t, Int(2), power))


def _ord(t: Context, value: Value, /) -> Value:
    view = as_text(t, value).view(t)
    t.check(t.icmp("eq", ref_of(view.length()), 1), "needs a single character")
    return Int(ref_of(view.get(0)))


def _chr(t: Context, code: Value, /) -> Value:
    ref = as_index(t, code).ref
    t.check(t.icmp("ult", ref, 0x110000), "calls chr on a number that is no character")
    return Character(ref)


def _extreme(symbol: str, t: Context, *args: Value, **named: Value) -> Value:
    if len(args) == 2 and not named:
        first, second = args
        if isinstance(first, Int) and isinstance(second, Int) and first.flavor == second.flavor:
            ref = t.select(t.holds(symbol, second, first), second.ref, first.ref)
            return Int(
                ref, first.flavor, joint_observation(min if symbol == "<" else max, first, second)
            )
        return t.choose(t.holds(symbol, second, first), lambda: second, lambda: first)
    if not args or named.keys() - {"key", "default"} or (len(args) > 1 and "default" in named):
        raise t.fail("calls min or max with the wrong arguments")
    items = args[0] if len(args) == 1 else Tuple(args)
    default = Tuple((named["default"],) if "default" in named else ())
    lowest = Bool(int(symbol == "<"))
    return t.run_library(iterables.extreme, items, named.get("key", NONE), default, lowest)


def _operator(symbol: str, t: Context, left: Value, right: Value, /) -> Value:
    return t.operate(symbol, left, right)


INTRINSICS: dict[object, Callable[..., Value]] = {
    abs: lambda t, value, /: t.unary("abs", value),
    bool: lambda t, value=NONE, /: Bool(t.truth(value)),
    chr: _chr,
    complex: _complex,
    float: _float,
    int: _int,
    max: partial(_extreme, ">"),
    min: partial(_extreme, "<"),
    ord: _ord,
    round: _round,
    math.ceil: partial(_rounded, "ceil", "__ceil__"),
    math.copysign: _reading_sign(_copysign),
    primitives.with_sign: _copysign,
    math.floor: partial(_rounded, "floor", "__floor__"),
    math.ldexp: _ldexp,
    math.log: _log,
    math.sqrt: _sqrt,
    math.trunc: partial(_rounded, "trunc", "__trunc__"),
    operator.index: _index,
    **{getattr(math, name): partial(_from_c, name) for name in _FROM_C},
    math.atan2: _reading_sign(partial(_from_c, "atan2")),
    **{
        getattr(operator, f"__{name}__"): partial(_operator, symbol)
        for symbol, name in (OPERATORS | COMPARISONS).items()
    },
}
