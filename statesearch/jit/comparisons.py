"""Truth, equality, order and membership."""

from __future__ import annotations

import ast
from typing import TYPE_CHECKING, TypeGuard

from statesearch.jit import library, numbers, objects, records, sequences, tables
from statesearch.jit.errors import Unsupported
from statesearch.jit.hosts import FIXED
from statesearch.jit.ir import Ref
from statesearch.jit.storage import load_cell, load_item
from statesearch.jit.values import (
    INT,
    NONE,
    Bool,
    Float,
    Host,
    Int,
    Maybe,
    Mixed,
    Native,
    NdArray,
    Number,
    Opaque,
    Seq,
    Stream,
    Table,
    Tuple,
    Value,
    View,
    describe,
)

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

# The symbol, the method, and the method that is tried on the other operand.
_ORDER: dict[type, tuple[str, str, str]] = {
    ast.Lt: ("<", "__lt__", "__gt__"),
    ast.LtE: ("<=", "__le__", "__ge__"),
    ast.Gt: (">", "__gt__", "__lt__"),
    ast.GtE: (">=", "__ge__", "__le__"),
}


def truth(t: Translator, value: Value) -> Ref:
    if isinstance(value, Maybe):
        inner = value.value
        return _flag(t, t.choose(value.present, lambda: Bool(truth(t, inner)), lambda: Bool(0)))
    if value is NONE:
        return 0
    value = _definite(t.usable(value))
    if isinstance(value, Number):
        return numbers.truth(t, value)
    if method := objects.special(t, value, "__bool__") or objects.special(t, value, "__len__"):
        return truth(t, t.call(method))
    if isinstance(value, Native | Stream) or (isinstance(value, Host) and callable(value.obj)):
        return 1
    value = t.data(value)
    if isinstance(value, NdArray):
        raise Unsupported("tests the truth of an array")
    if isinstance(value, Tuple) and not value.is_tuple:
        if hasattr(value.cls, "__len__") or hasattr(value.cls, "__bool__"):
            raise Unsupported(f"tests the truth of {describe(value)}")
        return 1
    return t.compare("ne", sequences.view_of(t, value).length().ref, 0)


def _definite(value: Value) -> Value:
    if isinstance(value, Stream) and value.vague:
        raise Unsupported("tests what is an iterator on some paths")
    return value


def _flag(t: Translator, value: Value) -> Ref:
    return t.number(value).ref


def compare(t: Translator, op: ast.cmpop, left: Value, right: Value) -> Value:
    match op:
        case ast.Is() | ast.IsNot():
            holds = _identical(t, left, right)
        case ast.In() | ast.NotIn():
            holds = contains(t, right, left)
        case ast.Eq() | ast.NotEq():
            for ours, theirs in ((left, right), (right, left)) * isinstance(op, ast.NotEq):
                if method := objects.special(t, ours, "__ne__"):
                    return t.call(method, theirs)
            result = equal(t, left, right)
            return result if isinstance(op, ast.Eq) else Bool(t.negate(result.ref), result.flavor)
        case _:
            return _order(t, op, t.usable(left), t.usable(right))
    return Bool(t.negate(holds) if isinstance(op, ast.IsNot | ast.NotIn) else holds)


def _is_fixed(value: Value) -> TypeGuard[Host]:
    return isinstance(value, Host) and isinstance(value.obj, FIXED)


def _identical(t: Translator, left: Value, right: Value) -> Ref:
    if left is NONE:
        left, right = right, left
    if isinstance(left, Opaque):
        t.usable(left)
    if right is NONE:
        return t.negate(left.present) if isinstance(left, Maybe) else int(_definite(left) is NONE)
    if _is_fixed(left) and _is_fixed(right):
        return int(left.obj is right.obj)
    if (
        isinstance(left, Bool)
        and isinstance(right, Bool)
        and not (left.flavor | right.flavor).numpy
    ):
        return numbers.compare(t, "==", left, right).ref
    raise Unsupported("uses `is` on something other than None or a bool")


def equal(t: Translator, left: Value, right: Value, within: bool = False) -> Bool:
    """`within` a collection, Python takes an object to equal itself, even if it is NaN."""
    if isinstance(right, Maybe):
        left, right = right, left
    if isinstance(left, Maybe):
        inner, other = left.value, right
        result = t.choose(
            left.present,
            lambda: equal(t, inner, other, within),
            lambda: Bool(_identical(t, other, NONE)),
        )
        assert isinstance(result, Bool)
        return result
    if left is NONE or right is NONE:
        return Bool(_identical(t, left, right))
    for ours, theirs in ((left, right), (right, left)):
        if method := objects.special(t, ours, "__eq__"):
            return Bool(truth(t, t.call(method, theirs)))
    if _is_fixed(left) and _is_fixed(right):
        return Bool(_identical(t, left, right))
    left, right = t.data(left), t.data(right)
    if isinstance(left, Number) and isinstance(right, Number):
        if within and isinstance(left, Float | Mixed):
            t.check(t.emit(f"fcmp ord double {left.ref}, {left.ref}"), "looks for NaN")
        return numbers.compare(t, "==", left, right)
    kinds = [_comparable_kind(left), _comparable_kind(right)]
    if kinds[0] != kinds[1]:
        return Bool(0)
    if isinstance(left, Tuple) and isinstance(right, Tuple):
        return Bool(_all_equal(t, left.items, right.items))
    if isinstance(right, Tuple):
        left, right = right, left
    if isinstance(left, Tuple) and isinstance(right, Seq):
        items, seq = left.items, right

        def itemwise() -> Value:
            theirs = tuple(load_item(t, seq, index) for index in range(len(items)))
            return Bool(_all_equal(t, items, theirs))

        same_length = t.compare("eq", seq.length.ref, len(items))
        return Bool(_flag(t, t.choose(same_length, itemwise, lambda: Bool(0))))
    if isinstance(left, Seq) and isinstance(right, Seq) and left.kind == "str":
        if left.length.ref == right.length.ref == 1:
            first, second = (load_cell(t, each.pointer, "w", INT) for each in (left, right))
            return equal(t, first, second)
        return Bool(_flag(t, t.call_library(library.equal_text, left, right)))
    return Bool(_flag(t, t.call_library(library.equal_items, left, right)))


def _comparable_kind(value: Value) -> object:
    if isinstance(value, Number):
        return Number
    if isinstance(value, Tuple) and not value.is_tuple and records.equal_by_fields(value.cls):
        return value.cls
    kind = sequences.kind_of(value)
    if kind not in ("tuple", "list", "str", "bytes"):
        raise Unsupported(f"compares {describe(value)}")
    return kind


def _all_equal(t: Translator, ours: tuple[Value, ...], theirs: tuple[Value, ...]) -> Ref:
    holds: Ref = int(len(ours) == len(theirs))
    for our, their in zip(ours, theirs, strict=True) if holds else ():
        holds = t.both(holds, equal(t, our, their, within=True).ref)
    return holds


def _order(t: Translator, op: ast.cmpop, left: Value, right: Value) -> Value:
    symbol, name, reflected = _ORDER[type(op)]
    if isinstance(left, Number) and isinstance(right, Number):
        return numbers.compare(t, symbol, left, right)
    if method := objects.special(t, left, name):
        return t.call(method, right)
    if method := objects.special(t, right, reflected):
        return t.call(method, left)
    left, right = t.data(left), t.data(right)
    kind = sequences.kind_of(left)
    if kind != sequences.kind_of(right) or kind not in ("tuple", "list", "str", "bytes"):
        raise Unsupported(f"orders {describe(left)} and {describe(right)}")
    if kind == "str":
        left, right = (t.call_library(map, Host(ord, None), each) for each in (left, right))
        left, right = t.call_library(list, left), t.call_library(list, right)
    holds = Native(lambda args, _: compare(t, op, *args))
    return t.call_library(library.in_order, left, right, holds)


def contains(t: Translator, items: Value, value: Value) -> Ref:
    items = t.usable(items)
    if method := objects.special(t, items, "__contains__"):
        return truth(t, t.call(method, value))
    if isinstance(items, Table):
        return tables.contains(t, items, value)
    if isinstance(items, NdArray) and len(items.sizes) > 1:
        raise Unsupported("searches an array of more than one dimension")
    if isinstance(items, Seq) and items.kind == "str":
        if sequences.kind_of(t.data(value)) != "str":
            raise t.fail("looks in a str for something that is not one")
        return _flag(t, t.call_library(library.has_text, items, value))
    if isinstance(items, Seq) and items.kind in ("bytes", "array"):
        return _flag(
            t, t.call_library(library.has_number, items, value, Bool(int(items.code == "B")))
        )
    if isinstance(items, View) and items.kind == "range" and isinstance(value, Int):
        first = t.integer(items.get(Int(0))).ref
        return t.compare("ult", t.plain("sub", value.ref, first), items.length().ref)
    return _flag(t, t.call_library(library.has_item, items, value))
