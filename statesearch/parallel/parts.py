"""Large data that many items share, such as a map: pickled apart, so that it travels once."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, is_dataclass
from enum import Enum
from types import BuiltinFunctionType, FunctionType
from typing import Any, Generic, NamedTuple, TypeVar
from uuid import uuid4

T = TypeVar("T")

LARGE_BYTES = 1024
LARGE_ITEMS = 32
SHELF_BYTES = 64_000_000
SHELF_ITEMS = 4096
SPARE_HOLDERS = 16

ATOMS = frozenset({int, float, complex, bool, type(None), str, bytes})
_CONTAINERS = (tuple, frozenset, list, set, dict)


@dataclass(frozen=True, eq=False)
class Part:
    """A pickle, under a key that no other has, in any batch."""

    payload: bytes
    classes: tuple[type, ...] = ()
    key: str = field(default_factory=lambda: uuid4().hex)


class Shelf(Generic[T]):
    """Keeps what was used most recently."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, tuple[T, int]] = {}
        self._bytes = 0

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def __getitem__(self, key: Hashable) -> T:
        entry = self._entries[key] = self._entries.pop(key)
        return entry[0]

    def get(self, key: Hashable) -> T | None:
        return self[key] if key in self._entries else None

    def keep(self, key: Hashable, make: Callable[[], T], size: int = 0) -> T:
        """What is kept under `key`, made now if there is nothing."""
        if key not in self._entries:
            self._entries[key] = make(), size
            self._bytes += size
        return self[key]

    def drop(self, key: Hashable) -> None:
        if key in self._entries:
            self._bytes -= self._entries.pop(key)[1]

    def trim(self, spare: int) -> None:
        """Make room, but spare that many of the latest entries, whatever their size."""
        entries = self._entries
        while len(entries) > spare and (self._bytes > SHELF_BYTES or len(entries) > SHELF_ITEMS):
            self.drop(next(iter(entries)))


def is_large(value: object) -> bool:
    """Whether a value is worth a part of its own."""
    if isinstance(value, _CONTAINERS):
        return len(value) >= LARGE_ITEMS
    if isinstance(value, str):
        return len(value) >= LARGE_BYTES
    if isinstance(value, (int, float, type)):
        return False
    try:
        return memoryview(value).nbytes >= LARGE_BYTES  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return False


def compares_by_identity(value: object) -> bool:
    """Whether a copy of the value would not equal it."""
    return value is not None and type(value).__eq__ is vars(object)["__eq__"]


def frozen_members(value: Any) -> tuple[object, ...] | None:
    """What a tuple or a frozen dataclass holds; None for anything else."""
    if isinstance(value, tuple):
        return value
    if is_dataclass(value) and not isinstance(value, type):
        settings = value.__dataclass_params__  # type: ignore[attr-defined]
        if settings.frozen and settings.eq:
            names = getattr(value, "__dict__", None) or value.__dataclass_fields__
            return tuple(getattr(value, name, None) for name in names)
    return None


class Data(NamedTuple):
    """A pickle of plain data, and the classes in it that a worker could not import."""

    payload: bytes
    classes: tuple[type, ...]
    immutable: bool


def pickled_data(value: object, workers_have: Callable[[str], bool]) -> Data | None:
    """None where identity matters.

    An object that compares by identity would not be found in a dict that was pickled apart from it.
    """
    immutable = True
    classes: list[type] = []

    class DataPickler(pickle.Pickler):
        def reducer_override(self, inner: Any) -> Any:
            nonlocal immutable
            if isinstance(inner, type):
                if not workers_have(inner.__module__):
                    classes.append(inner)
                    return _carried_class, (len(classes) - 1,)
            elif isinstance(inner, FunctionType | BuiltinFunctionType):
                if not workers_have(inner.__module__ or "builtins"):
                    raise pickle.PicklingError
            elif not isinstance(inner, Enum):
                if compares_by_identity(inner):
                    raise pickle.PicklingError
                immutable = immutable and frozen_members(inner) is not None
            return NotImplemented

    file = io.BytesIO()
    try:
        DataPickler(file, pickle.HIGHEST_PROTOCOL).dump(value)
    except (pickle.PicklingError, TypeError, AttributeError):
        return None
    try:
        hash(value)
    except (TypeError, ValueError):
        immutable = False
    return Data(file.getvalue(), tuple(classes), immutable)


def unpickled_data(payload: bytes, classes: list[type]) -> object:
    """The value again, given the worker's copies of `Data.classes`."""

    class DataUnpickler(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            found = super().find_class(module, name)
            return classes.__getitem__ if found is _carried_class else found

    return DataUnpickler(io.BytesIO(payload)).load()


def _carried_class(index: int) -> type:
    """Only a name in a pickle."""
    raise pickle.UnpicklingError(f"class {index} travels apart; use unpickled_data")
