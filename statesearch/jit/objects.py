"""Attributes, special methods and constructors of users' classes."""

from __future__ import annotations

import dataclasses
import inspect
from functools import cache, cached_property, lru_cache, partial
from types import FunctionType
from typing import TYPE_CHECKING, Any

from statesearch.jit import native, records, sequences
from statesearch.jit.errors import Unsupported
from statesearch.jit.values import AnyTuple, Fields, Host, Native, Tuple, Value, a_or_an, describe

if TYPE_CHECKING:
    from statesearch.jit.translator import Translator

CACHED = type(cache(len))
_METHODS = (FunctionType, CACHED)


def attribute(t: Translator, owner: Value, name: str) -> Value | None:
    """None where the attribute is one of a built-in type."""
    if isinstance(owner, Fields):
        return native.get_field(t, owner, name) or _class_attribute(t, owner, owner.cls, name)
    if isinstance(owner, Host):
        if isinstance(owner.obj, tuple) and name in ("_replace", "index", "count"):
            return attribute(t, t.data(owner), name)
        if name == "_make" and _makes_plainly(owner.obj):
            return Native(partial(_made, t, owner))
        return t.hosts.attribute(owner, name)
    if not isinstance(owner, Tuple) or owner.cls in (tuple, AnyTuple):
        return None
    if name in owner.names:
        return owner.items[owner.names.index(name)]
    if name == "__class__":
        return t.hosts.given(owner.cls)
    if (
        owner.is_tuple
        and name in ("index", "count")
        and not records.written_method(owner.cls, name)
    ):
        return None
    if name == "_replace" and owner.is_tuple and owner.cls._replace.__module__ == "collections":  # type: ignore[attr-defined]
        return Native(lambda args, changes: replaced(t, owner, *args, **changes))
    return _class_attribute(t, owner, owner.cls, name)


def _makes_plainly(cls: Any) -> bool:
    named = isinstance(cls, type) and records.is_named_tuple(cls)
    return named and cls._make.__module__ == "collections"


def _made(t: Translator, host: Host, args: list[Value], keywords: dict[str, Value]) -> Value:
    if len(args) != 1 or keywords:
        raise Unsupported("calls _make with arguments that do not compile")
    names = host.obj._fields
    return Tuple(sequences.fixed_items(t, args[0], len(names)), host.obj, names)


def _class_attribute(t: Translator, owner: Value, cls: type, name: str) -> Value:
    declared = inspect.getattr_static(cls, name, None)
    home = Host(cls, None) if isinstance(owner, Fields) else t.hosts.given(cls)
    if not isinstance(home, Host) or declared is None:
        raise Unsupported(f"reads the attribute {name} of {describe(owner)}")
    found = t.hosts.attribute(home, name)
    if isinstance(declared, property | cached_property) and isinstance(found, Host):
        getter = t.hosts.attribute(found, "fget" if isinstance(declared, property) else "func")
        return t.call(getter, owner)
    if isinstance(declared, _METHODS):
        return Native(lambda args, keywords: t.call(found, owner, *args, **keywords))
    plain = not hasattr(declared, "__get__") and (records.is_frozen(cls) or name.isupper())
    if plain or isinstance(declared, staticmethod | classmethod):
        return found
    raise Unsupported(f"reads the attribute {name} of {describe(owner)}")


def special(t: Translator, owner: Value, name: str) -> Value | None:
    """A method such as `__getitem__`, bound to `owner`, if its class has one written in Python."""
    if isinstance(owner, Host):
        cls = type(owner.obj)
    elif isinstance(owner, Tuple) and owner.cls is not tuple:
        cls = owner.cls
    else:
        return None
    return attribute(t, owner, name) if records.written_method(cls, name) else None


def construct(t: Translator, host: Host, args: list[Value], keywords: dict[str, Value]) -> Value:
    """An instance of a NamedTuple or a frozen dataclass."""
    cls = host.obj
    names = records.field_names(cls)
    if names is None or not records.built_from_fields(cls):
        what = a_or_an(cls.__name__)
        if cls.__module__ in ("builtins", "collections"):
            raise Unsupported(f"builds {what}")
        raise Unsupported(f"builds {what}, which is no plain NamedTuple or frozen dataclass")
    try:
        bound = _signature(cls).bind(*args, **keywords).arguments
    except TypeError:
        raise t.fail(f"builds a {cls.__name__} from the wrong arguments") from None
    defaults = _signature(cls).parameters
    if len(defaults) != len(names):
        raise Unsupported(f"builds a {cls.__name__} from more than its fields")

    def default(name: str) -> Value:
        field = getattr(cls, "__dataclass_fields__", {}).get(name)
        if field and field.default_factory is not dataclasses.MISSING:
            return t.call(t.hosts.given(field.default_factory))
        return t.hosts.given(defaults[name].default)

    return Tuple(tuple(bound.get(name) or default(name) for name in names), cls, names)


_signature = lru_cache(maxsize=64)(inspect.signature)


def replaced(t: Translator, record: Value, /, **changes: Value) -> Value:
    """`_replace` and `dataclasses.replace`."""
    record = t.data(record)
    if not isinstance(record, Tuple) or not record.names or changes.keys() - record.names:
        raise Unsupported(f"replaces a field that {describe(record)} does not have")
    if not record.is_tuple and not records.built_from_fields(record.cls):
        raise Unsupported(f"copies {describe(record)}, which is no plain frozen dataclass")
    items = map(changes.get, record.names, record.items)
    return dataclasses.replace(record, items=tuple(items))


def superior(t: Translator) -> Value:
    """`super()`, in a method of the space."""
    function = t.scope.function.obj
    owner = t.get(function.__code__.co_varnames[0]) if function.__code__.co_argcount else None
    if "__class__" not in function.__code__.co_freevars or not isinstance(owner, Host):
        raise Unsupported("calls super() outside a method of the space")
    cls = t.get("__class__")
    assert isinstance(cls, Host)
    return t.hosts.read(owner, "super", cls.obj)
