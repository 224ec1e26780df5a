"""The sending side: turns each item into a parcel, and a worker's reply into an outcome.

A parcel is the pickle of `(job, item, sender)`, then one for each variable that the item can read.
A persistent id is either `[key, *classes]` for a part, or `(key, holder)` for a small immutable
object around parts, such as a `Grid`. A worker swaps such a holder for the first that it saw under
that key, since the compiled engine knows data that it has converted by identity.
"""

from __future__ import annotations

import io
import linecache
import marshal
import pickle
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple
from uuid import uuid4

import cloudpickle

from statesearch.parallel.parts import (
    ATOMS,
    LARGE_BYTES,
    SPARE_HOLDERS,
    Part,
    Shelf,
    frozen_members,
    is_large,
    pickled_data,
)
from statesearch.parallel.variables import Reach
from statesearch.parallel.worker import Letter, class_name, code_with_source, this_process


@dataclass
class Parcel:
    """An item as it was when it was packed, the parts that it needs, and the classes in it."""

    payload: bytes = b""
    parts: dict[str, Part] = field(default_factory=dict)
    classes: dict[str, set[type]] = field(default_factory=dict)

    def letter(self) -> Letter:
        names = [name for name, classes in self.classes.items() if len(classes) == 1]
        return self.payload, list(self.parts), names

    def open_reply(self, reply: bytes) -> Any:
        """Unpickle an outcome, with the sender's own classes in place of the worker's copies."""
        classes = self.classes

        class Unpickler(pickle.Unpickler):
            def persistent_load(self, name: str) -> type:
                return next(iter(classes[name]))

        return Unpickler(io.BytesIO(reply)).load()


class _Known(NamedTuple):
    value: object  # held, so that no other object takes its id
    part: Part
    immutable: bool


class Packer:
    """Packs the items of one job. `brought` names modules that unpickling the job provides."""

    def __init__(self, job: Callable[[Any], object], brought: Iterable[str] = ()) -> None:
        self._job = job
        self._job_part = Part(cloudpickle.dumps(job))
        self._brought = set(brought)
        self._staying: set[tuple[object, str]] = set()
        self._known: Shelf[_Known] = Shelf()
        self._holders: Shelf[tuple[object, str]] = Shelf()
        self._importable = cache(_importable)
        self.source = cache(lambda file: "".join(linecache.getlines(file)))

    def pack(self, item: object) -> Parcel:
        while (parcel := self._packed(item)) is None:
            pass
        self._known.trim(len(parcel.parts))
        self._holders.trim(SPARE_HOLDERS)
        return parcel

    def _packed(self, item: object) -> Parcel | None:
        """None if a variable, such as a lock, turns out not to travel; workers have their own."""
        parcel, file = Parcel(), io.BytesIO()
        pickler = _Pickler(file, self, parcel)
        try:
            pickler.dump((self._job, item, this_process()))
            for owner, name, value in pickler.reach.variables():
                if (owner, name) not in self._staying and self._is_imported(owner):
                    try:
                        pickler.dump((owner, name, value))
                    except Exception:
                        self._staying.add((owner, name))
                        return None
        finally:
            for module in pickler.by_value:
                cloudpickle.unregister_pickle_by_value(module)
        parcel.payload = file.getvalue()
        return parcel

    def _is_imported(self, owner: ModuleType | type) -> bool:
        """Whether a worker imports it; what it cannot is pickled with its variables."""
        if isinstance(owner, type):
            return "<locals>" not in owner.__qualname__ and self.workers_have(owner.__module__)
        return self.workers_have(owner.__name__)

    def workers_have(self, module: str) -> bool:
        return module in self._brought or self._importable(module)

    def part(self, value: object) -> Part | None:
        """The part for a large value. A mutable one is compared with its last pickle."""
        if value is self._job:
            return self._job_part
        if not is_large(value):
            return None
        known = self._known.get(id(value))
        if known and known.immutable:
            return known.part
        data = pickled_data(value, self.workers_have)
        if data is None or len(data.payload) < LARGE_BYTES:
            return None
        payload, classes, immutable = data
        if known and (known.part.payload, known.part.classes) == (payload, classes):
            return known.part
        self._known.drop(id(value))
        fresh = _Known(value, Part(payload, classes), immutable)
        return self._known.keep(id(value), lambda: fresh, len(payload)).part

    def holder_key(self, value: object) -> str | None:
        """The key of a small immutable object that holds parts."""
        if id(value) in self._holders:
            return self._holders[id(value)][1]
        if size := self._bytes_held(value):
            return self._holders.keep(id(value), lambda: (value, uuid4().hex), size)[1]
        return None

    def _bytes_held(self, value: object, depth: int = 6) -> int | None:
        """The size of the parts in a value; None if anything in it could change."""
        if is_large(value) and (part := self.part(value)):
            return len(part.payload) if self._known[id(value)].immutable else None
        if type(value) in ATOMS:
            return 0
        members = frozen_members(value)
        if members is None or not depth:
            return None
        total = 0
        for member in members:
            if (size := self._bytes_held(member, depth - 1)) is None:
                return None
            total += size
        return total


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, packer: Packer, parcel: Parcel) -> None:
        super().__init__(file)
        self.by_value: list[ModuleType] = []
        self.reach = Reach()
        self._packer, self._parcel = packer, parcel
        self._as_it_is: set[int] = set()

    def persistent_id(self, value: object) -> object:
        if type(value) is int:
            return None
        if id(value) in self._as_it_is:
            self._as_it_is.remove(id(value))
            return None
        if part := self._packer.part(value):
            self._parcel.parts[part.key] = part
            return [part.key, *part.classes]
        if type(value) not in ATOMS and (key := self._packer.holder_key(value)):
            self._as_it_is.add(id(value))
            return key, value
        return None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would drop the name of its file
            return code_with_source, (marshal.dumps(value), self._packer.source(value.co_filename))
        self.reach.meet(value)
        if isinstance(value, type):
            self._parcel.classes.setdefault(class_name(value), set()).add(value)
        if isinstance(value, type | FunctionType):
            name = value.__module__
            if (
                name in sys.modules
                and not self._packer.workers_have(name)
                and name not in cloudpickle.list_registry_pickle_by_value()
            ):
                cloudpickle.register_pickle_by_value(sys.modules[name])
                self.by_value.append(sys.modules[name])
        return super().reducer_override(value)


def _importable(name: str) -> bool:
    """Whether a new process would find the module; not so if it was loaded by its path."""
    top = name.partition(".")[0]
    finders = (finder for finder in sys.meta_path if hasattr(finder, "find_spec"))
    return top != "__main__" and any(finder.find_spec(top, None) for finder in finders)
