"""The methods and attributes of built-in types."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from typing import TYPE_CHECKING

from statesearch.jit import intrinsics, library, lists, sequences, tables
from statesearch.jit.errors import Unsupported
from statesearch.jit.values import (
    NONE,
    Bool,
    Flavor,
    Host,
    Int,
    List,
    Native,
    NdArray,
    Number,
    Table,
    Tuple,
    Value,
    describe,
)

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

Implementation = Callable[..., object]


def _append(t: Translator, target: List, item: Value, /) -> Value:
    lists.append(t, target, item)
    return NONE


def _extend(t: Translator, target: List, items: Value, /) -> Value:
    lists.extend(t, target, items)
    return NONE


def _pop(t: Translator, target: List, index: Value | None = None, /) -> Value:
    if index is None:
        return lists.pop_last(t, target)
    return t.call_library(library.pop_at, target, index)


def _copy(t: Translator, items: Value, /) -> Value:
    return lists.collected(t, items, 32)


def _contains(t: Translator, table: Table, key: Value, /) -> Value:
    return Bool(tables.contains(t, table, key))


def _keys(t: Translator, table: Table, /) -> Value:
    tables.keys(t, table)  # notes that they are looked at
    return Table(table.keys, table.values, table.index, "set")


_SEARCHES: dict[str, Implementation] = {"index": library.index_of, "count": library.count_of}
# By the kind of the owner: those that the translator carries out, and those written in the subset.
_NATIVE: dict[str, dict[str, Implementation]] = {
    "own list": {"append": _append, "extend": _extend, "pop": _pop, "copy": _copy},
    "list": {"copy": _copy, "__getitem__": sequences.get_item},
    "str": {"format": intrinsics.text_of, "join": intrinsics.text_of},
    "set": {"__contains__": _contains},
    "dict": {
        "__contains__": _contains,
        "__getitem__": sequences.get_item,
        "get": tables.get,
        "keys": _keys,
        "values": tables.values,
        "items": tables.items,
    },
    "int": {"bit_count": intrinsics.bit_count, "bit_length": intrinsics.bit_length},
}
_WRITTEN: dict[str, dict[str, Implementation]] = {
    "own list": {
        **_SEARCHES,
        "insert": library.insert,
        "remove": library.remove,
        "reverse": library.reverse,
        "sort": library.sort,
    },
    "list": {**_SEARCHES},
    "tuple": {**_SEARCHES},
    "sequence": {**_SEARCHES},
    "str": {
        "index": library.index_of_character,
        "count": library.count_character,
        "find": library.find_character,
        "isalpha": library.is_alpha,
        "isdigit": library.is_digit,
        "islower": library.is_lower,
        "isupper": library.is_upper,
        "lower": library.lower,
        "upper": library.upper,
    },
}


def _kind(owner: Value) -> str:
    if isinstance(owner, List):
        return "own list"
    if isinstance(owner, Table):
        return "set" if owner.kind == "set" else "dict"
    return "int" if isinstance(owner, Int | Bool) else sequences.kind_of(owner) or ""


def attribute(t: Translator, owner: Value, name: str) -> Value:
    owner = t.data(owner)
    if isinstance(owner, NdArray) and name == "shape":
        return Tuple(tuple(map(Int, owner.sizes)))
    if isinstance(owner, NdArray) and name == "size":
        return Int(reduce(partial(t.plain, "mul"), owner.sizes))
    if isinstance(owner, Number) and owner.flavor.numpy and name == "item":
        number = owner.rebuilt(ref for _, ref in owner.leaves())
        assert isinstance(number, Number)
        number.flavor = Flavor(boolish=owner.flavor.boolish)
        return Native(
            lambda args, named: intrinsics.carry_out(t, name, lambda _: number, args, named)
        )
    if native := _NATIVE.get(_kind(owner), {}).get(name):
        return Native(
            lambda args, named: intrinsics.carry_out(t, name, native, [owner, *args], named)
        )
    if written := _WRITTEN.get(_kind(owner), {}).get(name):
        return Native(lambda args, named: t.call(Host(written, None), owner, *args, **named))
    lists.wants_to_change(t, owner)
    raise Unsupported(f"uses .{name} of {describe(owner)}")
