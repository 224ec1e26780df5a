"""Copies of objects, whole, with fields replaced, or as tuples and dicts."""

from __future__ import annotations

import copy
import dataclasses
import enum
from collections.abc import Callable
from functools import partial
from typing import Any

from statesearch.jit.builtins.construction import SPREAD, construct
from statesearch.jit.builtins.introspection import class_of
from statesearch.jit.builtins.unpacking import unpacked
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import UNSET, Keywords, Value
from statesearch.jit.kinds import classes
from statesearch.jit.kinds.dropped import Dropped
from statesearch.jit.kinds.instances import Instance, NewInstance
from statesearch.jit.kinds.lists import List
from statesearch.jit.kinds.numbers import Bool, Int
from statesearch.jit.kinds.references import Reference
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.kinds.unions import Union
from statesearch.jit.library import list_methods, primitives

_COPY_BY_HAND = "calls deepcopy on {}; copy by hand, as in [row[:] for row in rows]"


def _changes(t: Context, old: Keywords, changes: Keywords) -> Keywords:
    """The fields after `**changes`. A dict's value for a field must be of that field's sort."""
    table = changes.pop(SPREAD, None)
    if changes.keys() - old.keys():
        raise t.fail("replaces a field that is not there")
    if table is None:
        return old | changes
    used: Value = Int(0)
    for name in [name for name in old if name not in changes]:
        present = t.contains(table, key := t.objects.constant(name))
        new = partial(lambda key, like: _like(t, t.get_item(table, key), like), key, old[name])
        changes[name] = t.choose(present, new, partial(old.get, name))
        used = t.operate("+", used, Bool(present))
    t.check(t.holds("==", used, t.length(table)), "replaces a field that is not there")
    return old | changes


def _like(t: Context, value: Value, model: Value) -> Value:
    def check(each: Value) -> Value:
        shapes = t.storable(model).shape(), t.storable(each).shape()
        if len(t.join(*shapes).alternatives()) > len(shapes[0].alternatives()) and all(
            s.leaves() for s in shapes
        ):
            raise t.fail("gives a field another kind of value, by a name that comes from data")
        return each

    return value.split(t, check)


def _replaced(t: Context, record: Value, /, **changes: Value) -> Value:
    """A NamedTuple's `_replace`."""
    assert isinstance(record, Tuple)
    if not classes.is_generated(classes.look_up(t, record.cls, "_make")):
        raise record.refusal(t, "copies {}, which has its own _make")
    old = dict(zip(record.cls._fields, record.fields, strict=True))  # type: ignore[attr-defined]
    return Tuple(tuple(_changes(t, old, changes).values()), record.cls)


def _replace(t: Context, obj: Value, /, **changes: Value) -> Value:
    def replace(each: Value) -> Value:
        cls = class_of(t, each)
        if not dataclasses.is_dataclass(cls):
            raise t.fail("calls replace on something other than a dataclass")
        names = [field.name for field in dataclasses.fields(cls) if field.init]
        old = {name: UNSET if name in changes else t.attribute(each, name) for name in names}
        return construct(t, cls, (), _changes(t, old, dict(changes)))

    return obj.split(t, replace)


def _fields_of(t: Context, obj: Value) -> Keywords:
    """Those of a NamedTuple, or of a dataclass whose fields `astuple` would not copy."""
    cls: Any = class_of(t, obj)
    if isinstance(obj, Tuple) and classes.is_named_tuple(cls):
        return dict(zip(cls._fields, obj.fields, strict=True))
    if not dataclasses.is_dataclass(cls):
        raise obj.refusal(t, "takes the fields of {}")
    values = {
        field.name: t.storable(t.attribute(obj, field.name)) for field in dataclasses.fields(cls)
    }
    if not all(map(_is_immutable, values.values())):
        raise obj.refusal(t, "takes the fields of {}, which holds objects or collections")
    return values


def _as_dict(t: Context, obj: Value, /) -> Value:
    return t.run_library(dict, **_fields_of(t, obj))


def _copy(t: Context, obj: Value, /) -> Value:
    hooks = ("__copy__", "__getstate__", "__setstate__", "__reduce__", "__reduce_ex__")
    source = obj.now(t) if isinstance(obj, NewInstance) else t.storable(obj)
    source = source.by_value(t) if isinstance(source, Reference) else source
    if not isinstance(source, Instance):
        return t.call(t.attribute(obj, "copy"))
    if any(getattr(source.cls, name, None) is not getattr(object, name, None) for name in hooks):
        raise obj.refusal(t, "copies {}, which has its own way to be copied")
    return NewInstance.of(t, source)


def _deepcopy(t: Context, obj: Value, /) -> Value:
    """Python copies a list that is held twice only once, so this must see which lists are one."""
    obj = t.storable(obj)
    if _is_immutable(obj):
        return obj
    if isinstance(obj, Instance):
        return _deep_instance(t, obj)
    if obj.types() == (list,) and all(map(_is_immutable, obj.children())):
        return t.run_library(list, obj)
    if obj.types() in ((dict,), (set,)) and all(map(_is_immutable, obj.entries.children())):  # type: ignore[attr-defined]
        return t.call(t.attribute(obj, "copy"))
    if isinstance(obj, List) and obj.cls is list:
        [row] = obj.children()
        if isinstance(row, List) and all(map(_is_immutable, row.children())):
            return t.run_library(list_methods.copy_rows, obj)
    raise obj.refusal(t, _COPY_BY_HAND)


def _deep_instance(t: Context, obj: Instance) -> Value:
    """Two fields that can change might be one list, so there may be only one."""
    stored = [name for name in obj.names if not isinstance(obj.own(name), Dropped)]
    changeable = [name for name in stored if not _is_immutable(obj.own(name))]
    if len(changeable) > 1 or classes.look_up(t, obj.cls, "__deepcopy__") is not classes.ABSENT:
        raise obj.refusal(t, _COPY_BY_HAND)
    for name in changeable:
        obj = obj.with_own(name, t.storable(_deepcopy(t, obj.own(name))))
    return _copy(t, obj)


def _is_immutable(value: Value) -> bool:
    simple = (int, float, complex, str, bytes, tuple, type(None), enum.Enum)
    return all(
        isinstance(part, Union)
        or (part.types() and all(issubclass(c, simple) for c in part.types()))
        for part in value.parts()
    )


INTRINSICS: dict[object, Callable[..., Value]] = {
    copy.copy: _copy,
    copy.deepcopy: _deepcopy,
    dataclasses.asdict: _as_dict,
    dataclasses.astuple: lambda t, obj, /: Tuple(tuple(_fields_of(t, obj).values())),
    dataclasses.replace: _replace,
    primitives.as_dict: _as_dict,
    primitives.made: lambda t, cls, items: Tuple(unpacked(t, items, len(cls.obj._fields)), cls.obj),
    primitives.replaced: _replaced,
}
