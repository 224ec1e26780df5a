"""The sending side: pickles each item as a task, and unpickles a worker's outcome.

A task is the pickle of `(job, item, sender)`, followed by one for each variable that it can read.
In them, a persistent id `(key, immutable, classes)` stands for shared data.
"""

from __future__ import annotations

import io
import marshal
import pickle
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from statesearch.jit.definitions import text_of
from statesearch.parallel.pickler import FunctionPickler
from statesearch.parallel.shared import LruCache, SharedData, is_large, pickle_apart
from statesearch.parallel.variables import AttributePath, VariableFinder
from statesearch.parallel.worker import (
    TaskMessage,
    class_name,
    code_with_source,
    this_process,
    with_empty_cache,
)

_CACHED_FUNCTION = type(cache(len))


@dataclass
class PackedTask:
    """An item as it was when it was packed, the shared data that it needs, and its classes."""

    payload: bytes = b""
    shared: set[SharedData] = field(default_factory=set)
    classes: dict[str, set[type]] = field(default_factory=dict)

    def message(self) -> TaskMessage:
        names = [name for name, classes in self.classes.items() if len(classes) == 1]
        return TaskMessage(self.payload, [data.key for data in self.shared], names)

    def unpickle_outcome(self, outcome: bytes) -> Any:
        """The outcome, with the sender's own classes in place of the worker's copies."""
        classes = self.classes

        class OutcomeUnpickler(pickle.Unpickler):
            def persistent_load(self, name: str) -> type:
                return next(iter(classes[name]))

        return OutcomeUnpickler(io.BytesIO(outcome)).load()


class Packer:
    """Packs the items of one job.

    plugins: modules that a worker gets by unpickling the job, and whose variables always travel.
    functions: those that the job calls, and that no item leads to.
    """

    def __init__(
        self,
        job: Callable[[Any], object],
        plugins: Iterable[str] = (),
        functions: Iterable[object] = (),
    ) -> None:
        self.job = job
        self._functions = list(functions)
        self._job_data = SharedData(cloudpickle.dumps(job), immutable=True)
        self.packages = {module.partition(".")[0] for module in plugins}
        self._unpicklable: set[tuple[object, AttributePath]] = set()
        # By id. Each value is held too, so that no other object takes its id.
        self._seen: LruCache[tuple[object, SharedData]] = LruCache()
        self._importable = cache(_importable)

    def pack(self, item: object) -> PackedTask:
        """Raises whatever pickling the item raises."""
        while (task := self._try_to_pack(item)) is None:
            pass
        self._seen.trim(keep=len(task.shared))
        return task

    def _try_to_pack(self, item: object) -> PackedTask | None:
        """None if a variable, such as a lock, turns out not to travel; workers have their own."""
        task, file = PackedTask(), io.BytesIO()
        pickler = _TaskPickler(file, self, task)
        for function in self._functions:
            pickler.finder.visit(function)
        try:
            pickler.dump((self.job, item, this_process()))
            for variable in pickler.finder.variables():
                if variable[:2] not in self._unpicklable and self._is_imported(variable.owner):
                    try:
                        pickler.dump(variable)
                    except Exception:
                        self._unpicklable.add(variable[:2])
                        return None
        finally:
            for module in pickler.by_value:
                cloudpickle.unregister_pickle_by_value(module)
        task.payload = file.getvalue()
        return task

    def _is_imported(self, owner: ModuleType | type) -> bool:
        """Whether a worker imports it; what it cannot is pickled with its variables."""
        if isinstance(owner, type):
            return "<locals>" not in owner.__qualname__ and self.workers_have(owner.__module__)
        return self.workers_have(owner.__name__)

    def workers_have(self, module: str) -> bool:
        top = module.partition(".")[0]
        return top in self.packages or self._importable(top)

    def shared(self, value: object) -> SharedData | None:
        """The pickle of a large value. A mutable one is compared with its last pickle."""
        if value is self.job:
            return self._job_data
        if not is_large(value):
            return None
        _, last = self._seen.get(id(value)) or (None, None)
        data = last if last and last.immutable else pickle_apart(value)
        if last and data and (last.payload, last.classes) == (data.payload, data.classes):
            return last
        if data:
            self._seen.put(id(value), (value, data), len(data.payload))
        return data


class _TaskPickler(FunctionPickler):
    def __init__(self, file: io.BytesIO, packer: Packer, task: PackedTask) -> None:
        super().__init__(file)
        self.by_value: list[ModuleType] = []
        self.finder = VariableFinder(packer.packages)
        self._packer, self._task = packer, task

    def persistent_id(self, value: object) -> object:
        if type(value) is int or (data := self._packer.shared(value)) is None:
            return None
        self._task.shared.add(data)
        return data.key, data.immutable, data.classes

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):  # cloudpickle would drop the name of its file
            return code_with_source, (marshal.dumps(value), text_of(value))
        self.finder.visit(value)
        if isinstance(value, type):
            self._task.classes.setdefault(class_name(value), set()).add(value)
        if isinstance(value, _CACHED_FUNCTION) and not self._has_global_name(value):
            return with_empty_cache, (value.__wrapped__, value.cache_parameters())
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

    def _has_global_name(self, function: Any) -> bool:
        """Whether a worker finds a function under its name, which is all that pickle sends."""
        module, name = str(function.__module__), getattr(function, "__qualname__", "")
        found = getattr(sys.modules.get(module), name, None)
        return found is function and self._packer.workers_have(module)


def _importable(package: str) -> bool:
    """Whether a new process would find it; not so if it was loaded by its path."""
    finders = (finder for finder in sys.meta_path if hasattr(finder, "find_spec"))
    return package != "__main__" and any(finder.find_spec(package, None) for finder in finders)
