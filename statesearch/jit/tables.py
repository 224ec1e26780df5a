"""Reading sets and dicts."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from statesearch.jit import library, sequences
from statesearch.jit.errors import Restart, Unsupported
from statesearch.jit.ir import Ref
from statesearch.jit.shapes import shape_of
from statesearch.jit.storage import as_int, load_item
from statesearch.jit.values import (
    NEVER,
    NONE,
    Bool,
    Int,
    Maybe,
    Seq,
    Table,
    Tuple,
    Value,
    View,
    describe,
)

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

# In Python, `d[key]` adds a missing key to a defaultdict. Compiled code adds nothing, which is the
# same unless the keys are looked at too; in that case a missing key is a fault.
_FILLS, _LOOKS = "fills", "looks"


def _seq(value: Value) -> Seq:
    assert isinstance(value, Seq)
    return value


def _looked_at(t: Translator, table: Table) -> None:
    uses, shape = t.lessons.defaults, shape_of(table)
    if table.kind == "defaultdict" and (_LOOKS, shape) not in uses:
        uses.add((_LOOKS, shape))
        if (_FILLS, shape) in uses:
            raise Restart


def keys(t: Translator, table: Table) -> View:
    _looked_at(t, table)
    return sequences.view_of(t, table.keys)


def values(t: Translator, table: Table) -> View:
    return View(keys(t, table).length, sequences.view_of(t, table.values).get)


def items(t: Translator, table: Table) -> View:
    first, second = keys(t, table), values(t, table)
    return View(first.length, lambda index: Tuple((first.get(index), second.get(index))))


def _find(t: Translator, table: Table, key: Value) -> Ref:
    """The position of a key, or -1."""
    code = hash_of(t, key)
    if _seq(table.keys).item is NEVER:
        return -1
    return t.integer(t.call_library(library.position, table.keys, table.index, key, code)).ref


def contains(t: Translator, table: Table, key: Value) -> Ref:
    _looked_at(t, table)
    return t.compare("sge", _find(t, table, key), 0)


def get(t: Translator, table: Table, key: Value, default: Value = NONE) -> Value:
    _looked_at(t, table)
    found = _find(t, table, key)
    return t.choose(
        t.compare("sge", found, 0), lambda: load_item(t, _seq(table.values), found), lambda: default
    )


def get_item(t: Translator, table: Table, key: Value) -> Value:
    if table.kind == "set":
        raise t.fail("indexes a set")
    found, shape = _find(t, table, key), shape_of(table)
    present = t.compare("sge", found, 0)
    if table.kind == "dict":
        t.check(present, "looks up a missing key")
    elif table.kind == "defaultdict" and (_LOOKS, shape) in t.lessons.defaults:
        t.check(present, "adds a key to a defaultdict whose keys it also looks at")
    else:
        t.lessons.defaults.add((_FILLS, shape))
        found = t.select(present, "i64", found, _seq(table.keys).length.ref)
    return load_item(t, _seq(table.values), found)


def hash_of(t: Translator, key: Value) -> Value:
    """Equal to what `hashing` works out for an equal key."""
    if isinstance(key, Maybe):
        return t.choose(key.present, partial(hash_of, t, key.value), lambda: Int(0))
    if key is NONE:
        return Int(0)
    key = t.data(key)
    if isinstance(key, Int | Bool):
        return Int(as_int(t, key))
    if isinstance(key, Tuple):
        return t.call_library(
            library.hash_all, Tuple(tuple(hash_of(t, each) for each in key.items))
        )
    if isinstance(key, Seq) and key.kind in ("str", "tuple"):
        view = sequences.view_of(t, key)
        each = partial(t.call_library, ord) if key.kind == "str" else partial(hash_of, t)
        return t.call_library(library.hash_all, View(view.length, lambda at: each(view.get(at))))
    raise Unsupported(f"uses {describe(key)} as a key")
