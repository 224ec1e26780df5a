"""`str` and `repr` of objects and collections."""

from __future__ import annotations

import dataclasses
import inspect
from typing import Any

from statesearch.jit.errors import Unsupported
from statesearch.jit.ir.context import Context
from statesearch.jit.ir.value import NONE, Opaque, Value
from statesearch.jit.kinds import classes
from statesearch.jit.kinds.enums import Member
from statesearch.jit.kinds.instances import Instance, NewInstance
from statesearch.jit.kinds.numbers import Number
from statesearch.jit.kinds.spans import AnyTuple
from statesearch.jit.kinds.strings import as_text, concatenate
from statesearch.jit.kinds.tuples import Tuple
from statesearch.jit.kinds.wide import WideInt
from statesearch.jit.library import str_methods

# The methods that Python tries for each, in order.
STR, REPR = ("__str__", "__repr__"), ("__repr__",)
FORMAT = ("__format__", *STR)


def shown(t: Context, value: Value, methods: tuple[str, ...]) -> Value:
    """The value as text. What cannot be shown here may still serve as a label."""

    def show(each: Value) -> Value:
        is_text = each.types() == (str,) or isinstance(each, Member)
        is_scalar = each is NONE or isinstance(each, Number | WideInt | Opaque)
        if is_scalar or (is_text and methods != REPR):
            return each.text(t)
        if not t.knows("needed", t.where):  # most such text is a label, which need not be built
            return Opaque("builds text", t.where, frozenset([t.where]))
        return _built(t, each, methods)

    return value.split(t, show)


def _as_record(t: Context, value: Value) -> Value | None:
    """The `repr` that a dataclass or a NamedTuple was given."""
    if not isinstance(value, Instance | NewInstance | Tuple) or value.cls in (tuple, AnyTuple):
        return None
    cls: Any = value.cls
    if not classes.is_generated(inspect.unwrap(classes.look_up(t, cls, "__repr__"))):
        return None
    if isinstance(value, Tuple):
        title, items = cls.__name__, list(zip(cls._fields, value.fields, strict=True))
    else:
        home = next(base for base in cls.__mro__ if "__repr__" in vars(base))
        names = [each.name for each in dataclasses.fields(home) if each.repr]
        title, items = cls.__qualname__, [(name, t.attribute(value, name)) for name in names]
    pieces = [t.objects.constant(f"{title}(")]
    for at, (name, item) in enumerate(items):
        pieces += [t.objects.constant(f"{', ' if at else ''}{name}="), shown(t, item, REPR)]
    return concatenate(t, [as_text(t, x) for x in (*pieces, t.objects.constant(")"))])


def _built(t: Context, value: Value, methods: tuple[str, ...]) -> Value:
    for name in methods:
        if name == "__repr__" and (record := _as_record(t, value)):
            return record
        if method := value.special(t, name):
            spec = [t.objects.constant("")] if name == "__format__" else []
            return as_text(t, t.call(method, *spec))
    if value.types() == (str,):
        return t.run_library(str_methods.quoted, value)
    if value.types() not in ((list,), (tuple,)):
        raise Unsupported(f"turns {value.describe()} into text")
    if not isinstance(value, Tuple):
        return t.run_library(str_methods.listed, value)
    pieces = []
    for item in value.fields:
        pieces += [t.objects.constant(", "), shown(t, item, REPR)]
    end = ",)" if len(value.fields) == 1 else ")"
    pieces = [t.objects.constant("("), *pieces[1:], t.objects.constant(end)]
    return concatenate(t, [as_text(t, piece) for piece in pieces])
