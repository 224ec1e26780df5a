"""Dataclasses that are quick to define.

`dataclass` compiles source for each method that it adds. For the fifty classes that a warm run
imports, that takes longer than many searches. Here only `__init__` is compiled, on its first call.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import MISSING, Field, dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(eq_default=False, field_specifiers=(field,))
def with_fields(cls: type[T]) -> type[T]:
    """As `dataclass(eq=False)`."""
    made: Any = cls
    made.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would work one out, slowly
    dataclass(init=False, repr=False, eq=False)(made)

    def first_call(self: object, /, *values: object, **named: object) -> None:
        made.__init__ = _initializer(fields(made))
        made.__init__(self, *values, **named)

    made.__init__ = first_call
    made.__repr__ = lambda self: f"{type(self).__name__}({vars(self)})"
    return cls


@dataclass_transform(field_specifiers=(field,))
def compared_by_fields(cls: type[T]) -> type[T]:
    """As `dataclass(unsafe_hash=True)`."""
    made: Any = with_fields(cls)
    key = attrgetter("__class__", *(each.name for each in fields(made) if each.compare))
    made.__eq__ = lambda self, other: type(other) is type(self) and key(self) == key(other)
    made.__hash__ = lambda self: hash(key(self))
    return cls


def _initializer(declared: Sequence[Field[Any]]) -> Any:
    names: dict[str, Any] = {"MISSING": MISSING}
    parameters, body = ["self"], []
    for each in declared:
        name = value = each.name
        names[f"_{name}"] = each
        is_required = each.default is each.default_factory is MISSING
        parameters.append(name if is_required else f"{name}=_{name}.default")
        if each.default_factory is not MISSING:
            value = f"_{name}.default_factory() if {name} is MISSING else {name}"
        body.append(f"self.{name} = {value}")
    exec(f"def __init__({', '.join(parameters)}): {'; '.join(body)}", names)
    return names["__init__"]
