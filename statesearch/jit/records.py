"""The classes whose instances compiled code may treat as a fixed list of fields."""

from __future__ import annotations

import dataclasses
from types import FunctionType
from typing import Any

_TUPLE_PROTOCOL = ("__getitem__", "__iter__", "__len__", "__contains__", "__eq__", "__hash__")
_TUPLE_OPERATORS = (
    *("__add__", "__radd__", "__iadd__", "__mul__", "__rmul__", "__imul__", "__bool__", "__ne__"),
    *("__lt__", "__le__", "__gt__", "__ge__", "__reversed__", "index", "count"),
)


def written_method(cls: type, name: str) -> FunctionType | None:
    """The method of this name, if somebody wrote it: not a built-in or a generated one."""
    for base in cls.__mro__:
        if name in vars(base):
            method = vars(base)[name]
            method = getattr(method, "__func__", method)
            if not isinstance(method, FunctionType):
                return None
            generated = dataclasses.is_dataclass(base) or hasattr(base, "_fields")
            from_text = method.__code__.co_filename == "<string>"
            return None if generated and from_text else method
    return None


def is_named_tuple(cls: type) -> bool:
    return (
        issubclass(cls, tuple)
        and hasattr(cls, "_fields")
        and not any(written_method(cls, name) for name in _TUPLE_PROTOCOL)
    )


def acts_as_tuple(cls: type) -> bool:
    """Whether code that takes this NamedTuple for a plain tuple still does the right thing."""
    return not any(written_method(cls, name) for name in _TUPLE_OPERATORS)


def is_frozen(cls: type) -> bool:
    params: Any = vars(cls).get("__dataclass_params__")
    return is_named_tuple(cls) or bool(params and params.frozen)


def field_names(cls: type) -> tuple[str, ...] | None:
    """The fields of a NamedTuple or a dataclass."""
    if is_named_tuple(cls):
        return tuple(cls._fields)  # type: ignore[attr-defined]
    if "__dataclass_fields__" in vars(cls):
        return tuple(field.name for field in dataclasses.fields(cls))
    return None


def equal_by_fields(cls: type) -> bool:
    """Whether `==` and `hash` look at every field, and at nothing else."""
    if issubclass(cls, tuple):
        return True
    params: Any = vars(cls).get("__dataclass_params__")
    return bool(
        params
        and params.eq
        and not written_method(cls, "__eq__")
        and all(field.compare for field in vars(cls)["__dataclass_fields__"].values())
    )


def built_from_fields(cls: type) -> bool:
    """Whether calling the class with its fields does no more than set them."""
    if not is_frozen(cls) or any(
        written_method(cls, name) for name in ("__new__", "__init__", "__post_init__")
    ):
        return False
    if issubclass(cls, tuple):
        return True
    declared = vars(cls)["__dataclass_fields__"].values()
    return vars(cls)["__dataclass_params__"].init and all(field.init for field in declared)
