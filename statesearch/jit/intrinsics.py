"""The built-in functions: those that the translator carries out, and the table of all of them."""

from __future__ import annotations

import dataclasses
import inspect
import itertools
import math
import operator
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from statesearch.jit import (
    comparisons,
    iteration,
    iterators,
    library,
    lists,
    memory,
    native,
    numbers,
    objects,
    sequences,
)
from statesearch.jit.errors import Unsupported
from statesearch.jit.layout import Layout
from statesearch.jit.storage import as_double, load_cell, ragged_length
from statesearch.jit.values import (
    INT,
    NEVER,
    NONE,
    AnyTuple,
    Bool,
    Float,
    Host,
    Int,
    Maybe,
    Mixed,
    Number,
    Opaque,
    Ragged,
    Seq,
    Stream,
    Tuple,
    Value,
    describe,
)

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

Implementation = Callable[..., Any]

_TYPES: dict[object, type] = {Int: int, Bool: bool, Float: float}
_TYPES |= {"tuple": tuple, "list": list, "str": str, "bytes": bytes}


def lookup(obj: object) -> Implementation | None:
    try:
        return _carried_out().get(obj) or library.BUILT_INS.get(obj)
    except TypeError:  # not hashable
        return None


def apply(
    t: Translator, obj: Any, known: Implementation, args: list[Value], named: dict[str, Value]
) -> Value:
    if obj in library.BUILT_INS:
        return t.call(Host(known, None), *args, **named)
    return carry_out(t, obj.__name__, known, args, named)


def carry_out(
    t: Translator, name: str, function: Implementation, args: list[Value], named: dict[str, Value]
) -> Value:
    try:
        _signature(function).bind(t, *args, **named)
    except TypeError:
        raise Unsupported(f"calls {name} with arguments that do not compile") from None
    result: Value = function(t, *args, **named)
    return result


_signature = cache(inspect.signature)


def _len(t: Translator, value: Value, /) -> Value:
    value = t.usable(value)
    if method := objects.special(t, value, "__len__"):
        return t.call(method)
    if isinstance(value, Tuple) and value.is_tuple:
        return Int(len(value.items))
    if isinstance(value, Ragged):
        return ragged_length(t, value.full)
    return sequences.view_of(t, value).length()


def _int(t: Translator, value: Value, /) -> Value:
    if sequences.kind_of(t.usable(value)) == "str":
        return t.call_library(library.digits_value, value)
    return numbers.to_int(t, t.number(value))


def _float(t: Translator, value: Value, /) -> Value:
    if isinstance(value, Seq) and value.kind == "str":
        for text in ("inf", "-inf", "+inf", "Inf", "INF", "infinity", "Infinity"):
            if value == t.hosts.ours(text):
                return t.hosts.ours(float(text))
    return Float(as_double(t, t.number(value)))


def _bool(t: Translator, value: Value, /) -> Value:
    return Bool(comparisons.truth(t, value))


def _abs(t: Translator, value: Value, /) -> Value:
    def absolute(number: Number) -> Value:
        if isinstance(number, Float):
            size = t.call_external("double", "llvm.fabs.f64", ("double", number.ref))
            return Float(size, number.flavor)
        plain = t.number(numbers.unary(t, "+", number))
        negative = t.compare("slt", plain.ref, 0)
        return t.choose(negative, lambda: numbers.unary(t, "-", plain), lambda: plain)

    return numbers.split(t, t.number(value), absolute)


def _rounded(how: str, t: Translator, value: Value, /) -> Value:
    return numbers.to_int(t, t.number(value), how)


def _pow(t: Translator, base: Value, exponent: Value, /) -> Value:
    return numbers.binary(t, "**", t.number(base), t.number(exponent))


def _sqrt(t: Translator, value: Value, /) -> Value:
    ref = as_double(t, t.number(value))
    t.check(t.emit(f"fcmp uge double {ref}, {numbers.ZERO}"), "takes the root of a negative number")
    return Float(t.call_external("double", "llvm.sqrt.f64", ("double", ref)))


def _fmod(t: Translator, left: Value, right: Value, /) -> Value:
    return Float(numbers.c_function(t, "fmod", *(as_double(t, t.number(x)) for x in (left, right))))


def _copysign(t: Translator, size: Value, sign: Value, /) -> Value:
    operands = (("double", as_double(t, t.number(each))) for each in (size, sign))
    return Float(t.call_external("double", "llvm.copysign.f64", *operands))


def _floor_float(t: Translator, value: Value, /) -> Value:
    return Float(t.call_external("double", "llvm.floor.f64", ("double", t.number(value).ref)))


def _magnitude(t: Translator, value: Value) -> tuple[str, Any]:
    # The lowest int stays as it is, which has the bits of its magnitude.
    ref = t.call_external("i64", "llvm.abs.i64", ("i64", t.integer(value).ref), ("i1", 0))
    return "i64", ref


def bit_count(t: Translator, value: Value, /) -> Value:
    return Int(t.call_external("i64", "llvm.ctpop.i64", _magnitude(t, value)))


def bit_length(t: Translator, value: Value, /) -> Value:
    if t.number(value).flavor.numpy:
        raise Unsupported("uses .bit_length of a NumPy integer")
    zeros = t.call_external("i64", "llvm.ctlz.i64", _magnitude(t, value), ("i1", 0))
    return Int(t.plain("sub", 64, zeros))


def _ord(t: Translator, text: Value, /) -> Value:
    text = t.usable(text)
    if not isinstance(text, Seq) or text.kind != "str":
        raise Unsupported(f"takes ord of {describe(text)}")
    t.check(t.compare("eq", text.length.ref, 1), "needs a single character")
    return load_cell(t, text.pointer, "w", INT)


def _chr(t: Translator, code: Value, /) -> Value:
    t.check(t.compare("ult", t.integer(code).ref, 128), "makes a character outside ASCII")
    table = t.constant_array("i32", list(range(128)))
    return Seq(t.offset(table, t.integer(code).ref, "i32"), Int(1), NEVER, "str", "w")


def _isinstance(t: Translator, value: Value, classes: Value, /) -> Value:
    if isinstance(value, Maybe):
        inner = value.value
        yes, no = (partial(_isinstance, t, each, classes) for each in (inner, NONE))
        return t.choose(value.present, yes, no)
    if isinstance(value, Mixed):
        return numbers.split(t, value, lambda each: _isinstance(t, each, classes))
    hosts = classes.items if isinstance(classes, Tuple) else (classes,)
    wanted = tuple(host.obj if isinstance(host, Host) else None for host in hosts)
    if not all(isinstance(cls, type) for cls in wanted):
        raise Unsupported("calls isinstance with something other than classes")
    answers = {issubclass(cls, wanted) for cls in _possible_types(t, value, wanted)}  # type: ignore[arg-type]
    if len(answers) != 1:
        raise Unsupported(f"asks for the type of {describe(value)} that may have several")
    return Bool(int(answers.pop()))


def _possible_types(t: Translator, value: Value, wanted: tuple[Any, ...]) -> list[type]:
    if value is NONE:
        return [type(None)]
    value = t.usable(value)
    if isinstance(value, Host):
        return [type(value.obj)]
    if isinstance(value, Tuple) and value.cls is not AnyTuple:
        return [value.cls]
    if sequences.kind_of(value) == "tuple" and any(hasattr(cls, "_fields") for cls in wanted):
        return []
    if isinstance(value, Number):
        if value.flavor.numpy and any(map(_may_be_number, wanted)):
            return []
        return [_TYPES[type(value)], *[bool] * value.flavor.boolish]
    kind = sequences.kind_of(value)
    return [tuple, list] if kind == "sequence" else [_TYPES[kind]] if kind in _TYPES else []


def _may_be_number(cls: type) -> bool:
    return cls in (int, float, bool) or type(cls) is not type or cls.__module__ == "numpy"


def _type(t: Translator, value: Value, /) -> Value:
    value = t.usable(value)
    if not isinstance(value, Tuple) or value.cls is AnyTuple:
        raise Unsupported(f"asks for the type of {describe(value)}")
    return t.hosts.given(value.cls)


def text_of(t: Translator, *values: Value, **named: Value) -> Value:
    """Text that is put together may serve as a label, which compiled code never looks at."""
    if any(isinstance(value, Stream) for value in values):
        raise Unsupported("builds a str")
    return Opaque("builds a str", t.where)


def _is_float(t: Translator, value: Value, or_numpy: Value | None = None, /) -> Value:
    if isinstance(value, Float | Mixed) and value.flavor.numpy and not or_numpy:
        if value.flavor.sure:
            return Bool(0)
        raise Unsupported("sums NumPy floats; apply float() to them first")
    return Bool(value.is_float if isinstance(value, Mixed) else int(isinstance(value, Float)))


def _same(t: Translator, left: Value, right: Value, /) -> Value:
    return Bool(comparisons.equal(t, left, right, within=True).ref)


def _list(t: Translator, items: Value | None = None, /) -> Value:
    if items is None:
        return lists.new(t)
    return lists.collected(t, items, iteration.COPYING if isinstance(items, Stream) else 255)


def _iter(t: Translator, items: Value, /) -> Value:
    opened = iteration.opened(t, items)
    if isinstance(opened, Stream):
        return iteration.stream(t, opened.feed)
    return iteration.stream_of(t, opened)


def _next(t: Translator, items: Value, /, *default: Value) -> Value:
    if not isinstance(items, Stream) or len(default) > 1:
        raise Unsupported(f"calls next on {describe(items)}")
    return t.call_library(library.first, items, *default)


def _extreme(symbol: str, t: Translator, *args: Value, **named: Value) -> Value:
    if len(args) == 2 and not named:
        first, second = args
        if isinstance(first, Int) and isinstance(second, Int) and first.flavor == second.flavor:
            better = numbers.compare(t, symbol, second, first).ref
            hints = numbers.hint_of(first), numbers.hint_of(second)
            hint = None
            if hints[0] and hints[1]:
                value = (min if symbol == "<" else max)(hints[0].value, hints[1].value)
                hint = hints[0]._replace(value=value, words=hints[0].words | hints[1].words)
            return Int(t.select(better, "i64", second.ref, first.ref), first.flavor, hint)
    if not args or named.keys() - {"key", "default"} or (len(args) > 1 and "default" in named):
        raise t.fail("calls min or max with the wrong arguments")
    items = args[0] if len(args) == 1 else Tuple(args)
    default = Tuple((named["default"],) if "default" in named else ())
    lowest = Bool(int(symbol == "<"))
    return t.call_library(library.extreme, items, named.get("key", NONE), default, lowest)


@cache
def _carried_out() -> dict[object, Implementation]:
    return {
        abs: _abs,
        bool: _bool,
        chr: _chr,
        enumerate: iterators.numbered,
        float: _float,
        int: _int,
        int.bit_count: bit_count,
        isinstance: _isinstance,
        iter: _iter,
        len: _len,
        list: _list,
        max: partial(_extreme, ">"),
        min: partial(_extreme, "<"),
        next: _next,
        ord: _ord,
        pow: _pow,
        range: iterators.counted,
        reversed: iterators.backwards,
        round: partial(_rounded, "roundeven"),
        str: text_of,
        type: _type,
        super: objects.superior,
        tuple: sequences.to_tuple,
        zip: iterators.zipped,
        dataclasses.replace: objects.replaced,
        itertools.combinations: partial(iterators.arranged, itertools.combinations),
        itertools.permutations: partial(iterators.arranged, itertools.permutations),
        itertools.product: iterators.product,
        math.ceil: partial(_rounded, "ceil"),
        math.copysign: _copysign,
        math.floor: partial(_rounded, "floor"),
        math.fmod: _fmod,
        math.sqrt: _sqrt,
        operator.index: lambda t, value: t.integer(value),
        library.floor_float: _floor_float,
        library.is_float: _is_float,
        library.may_be_numpy: lambda t, x: Bool(int(isinstance(x, Number) and x.flavor.numpy)),
        library.same: _same,
        memory.BitFields.pack: native.pack,
        memory.BitFields.unpack: native.unpack,
        memory.read_words: native.read_words,
        memory.write_words: native.write_words,
        memory.float_bits: native.float_bits,
        memory.float_from_bits: native.float_from_bits,
        memory.plain: native.plain,
        memory.prefetch: native.prefetch,
        memory.ticks: native.ticks,
        memory.trailing_zeros: native.trailing_zeros,
        memory.within: native.within,
        Layout.fit: native.fit,
        Layout.value: native.value_of,
        Layout.words: native.words_of,
    }
