"""Large data that many tasks share, such as a map: pickled apart, so that it travels once."""

from __future__ import annotations

import io
import pickle
from collections import OrderedDict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from types import BuiltinFunctionType, FunctionType
from typing import Any, Generic, TypeVar
from uuid import uuid4

from statesearch.grid.grid import Grid
from statesearch.parallel.variables import compares_by_identity
from statesearch.support.ownership import is_user_module

T = TypeVar("T")

LARGE_BYTES = 1024
LARGE_ITEMS = 32
CACHE_BYTES = 64_000_000
CACHE_ITEMS = 4096

_ATOMS = frozenset({int, float, complex, bool, type(None), str, bytes})


@dataclass(frozen=True, eq=False)
class SharedData:
    """The pickle of one large value, under a key that no other has.

    immutable: whether it is certain not to change, so that nobody need check.
    classes: the user's classes in it. They travel with each task, since their variables may change.
    """

    payload: bytes
    immutable: bool
    classes: tuple[type, ...] = ()
    key: str = field(default_factory=lambda: uuid4().hex)


class LruCache(Generic[T]):
    """Keeps the values that were used most recently."""

    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, tuple[T, int]] = OrderedDict()
        self.bytes = 0

    def get(self, key: Hashable) -> T | None:
        if key not in self._entries:
            return None
        self._entries.move_to_end(key)
        return self._entries[key][0]

    def put(self, key: Hashable, value: T, size: int) -> None:
        self.bytes += size - self._entries.pop(key, (None, 0))[1]
        self._entries[key] = value, size

    def trim(self, keep: int) -> None:
        """Make room, but keep that many of the latest entries, whatever their size."""
        entries = self._entries
        while len(entries) > keep and (self.bytes > CACHE_BYTES or len(entries) > CACHE_ITEMS):
            self.bytes -= entries.popitem(last=False)[1][1]


def is_large(value: Any) -> bool:
    """Whether a value may be worth sending apart."""
    if isinstance(value, tuple | frozenset | list | set | dict):
        return len(value) >= LARGE_ITEMS
    if isinstance(value, str):
        return len(value) >= LARGE_BYTES
    if type(value) is Grid:
        return value.rows * value.cols >= LARGE_ITEMS
    try:
        return memoryview(value).nbytes >= LARGE_BYTES
    except (TypeError, ValueError):
        return False


def is_immutable(value: Any) -> bool:
    """Whether nothing in a value can change, not even a cached property."""
    if type(value) in _ATOMS or isinstance(value, Enum):
        return True
    if isinstance(value, tuple | frozenset):
        return _ATOMS.issuperset(map(type, value)) or all(map(is_immutable, value))
    if not getattr(getattr(value, "__dataclass_params__", None), "frozen", False):
        return False
    members = (member for kind in type(value).__mro__ for member in vars(kind).values())
    names = getattr(value, "__dict__", None) or value.__dataclass_fields__
    return not any(isinstance(member, cached_property) for member in members) and all(
        is_immutable(getattr(value, name, None)) for name in names
    )


def pickle_apart(value: object) -> SharedData | None:
    """None for what is small after all, or is not plain data.

    An object that compares by identity would not be found in a dict that was pickled apart from it.
    """
    classes: list[type] = []

    class DataPickler(pickle.Pickler):
        def reducer_override(self, inner: Any) -> Any:
            if isinstance(inner, type):
                if is_user_module(inner.__module__):
                    classes.append(inner)
                    return _class_number, (len(classes) - 1,)
            elif isinstance(inner, FunctionType | BuiltinFunctionType):
                if is_user_module(inner.__module__ or "builtins"):
                    raise pickle.PicklingError
            elif compares_by_identity(inner) and not isinstance(inner, Enum):
                raise pickle.PicklingError
            return NotImplemented

    file = io.BytesIO()
    try:
        DataPickler(file, pickle.HIGHEST_PROTOCOL).dump(value)
        data = SharedData(file.getvalue(), is_immutable(value), tuple(classes))
    except (pickle.PicklingError, TypeError, AttributeError, RecursionError):
        return None
    return data if len(data.payload) >= LARGE_BYTES else None


def unpickle(payload: bytes, classes: Sequence[type]) -> object:
    """The value again, given the worker's copies of `SharedData.classes`."""

    class DataUnpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            found = super().find_class(module, name)
            return classes.__getitem__ if found is _class_number else found

    return DataUnpickler(io.BytesIO(payload)).load()


def _class_number(index: int) -> type:
    """Stands for one of `SharedData.classes` in a pickle; `unpickle` never calls it."""
    raise pickle.UnpicklingError(f"class {index} travels apart from this data")
