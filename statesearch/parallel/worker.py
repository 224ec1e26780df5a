"""The receiving side: what a worker of any kind runs, and the loop of a worker process."""

from __future__ import annotations

import _thread
import io
import linecache
import marshal
import os
import pickle
import signal
import sys
import threading
import warnings
from functools import lru_cache, partial
from queue import SimpleQueue
from time import perf_counter
from traceback import format_exception
from types import CodeType
from typing import Any, NamedTuple, TypeAlias
from uuid import uuid4

import cloudpickle

from statesearch.errors import StateSearchError
from statesearch.parallel.parts import SPARE_HOLDERS, Shelf, unpickled_data
from statesearch.parallel.variables import Variable, in_force
from statesearch.search import gc_pauses

# The pickles of a parcel, the keys of its parts, and the classes that the sender has.
Letter: TypeAlias = tuple[bytes, list[str], list[str]]

# After this long a worker hands back the rest of a chunk, for others to share.
PATIENCE_SECONDS = 0.25

_TOKEN = uuid4().hex
_lock = threading.Lock()
_parts: Shelf[_Part] = Shelf()
_holders: Shelf[object] = Shelf()
_warnings: list[str] = []


class Reply(NamedTuple):
    """The pickled outcomes of the first letters of a chunk, and what they took."""

    outcomes: list[bytes]
    seconds: float
    warnings: list[str]


class _Part:
    """Unpickled on first use, which comes after the job has provided its modules."""

    def __init__(self, payload: bytes) -> None:
        self._payload: bytes | None = payload
        self.size = len(payload)

    def value(self, classes: list[type]) -> object:
        if self._payload is not None:
            self._value, self._payload = unpickled_data(self._payload, classes), None
        return self._value


def this_process() -> tuple[int, str]:
    """A worker that is a thread of the sender must leave the sender's variables alone."""
    return os.getpid(), _TOKEN


def class_name(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def code_with_source(marshalled: bytes, source: str) -> CodeType:
    """Code from a script or a notebook, with its source where the compiler will look for it."""
    code: CodeType = marshal.loads(marshalled)
    return _first_like(code, code.co_filename, source)


@lru_cache(maxsize=4096)
def _first_like(code: CodeType, file: str, source: str) -> CodeType:
    """Machine code is used again only for the very same code object."""
    if source and "".join(linecache.getlines(file)) != source:
        linecache.cache[file] = len(source), None, io.StringIO(source).readlines(), file
    return code


def work(letters: list[Letter], payloads: dict[str, bytes]) -> Reply | None:
    """Do the job of each letter. None if a part is neither in `payloads` nor here already."""
    needed = {key for _, keys, _ in letters for key in keys}
    with _lock:
        for key, payload in payloads.items():
            _parts.keep(key, partial(_Part, payload), len(payload))
        if not all(key in _parts for key in needed):
            return None
        parts = {key: _parts[key] for key in needed}
        _parts.trim(len(parts))
    began = perf_counter()
    outcomes: list[bytes] = []
    for payload, _, classes in letters:
        if outcomes and perf_counter() - began > PATIENCE_SECONDS:
            break
        gc_pauses.catch_up()
        outcomes.append(_sealed(_outcome(payload, parts), classes))
    heard, _warnings[:] = _warnings[:], []
    return Reply(outcomes, perf_counter() - began, heard)


def _outcome(payload: bytes, parts: dict[str, _Part]) -> object:
    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: list[Any] | tuple[str, object]) -> object:
            if isinstance(name, list):
                return parts[name[0]].value(name[1:])
            key, holder = name
            return _holders.keep(key, lambda: holder, sum(part.size for part in parts.values()))

    try:
        with _lock:
            _holders.trim(SPARE_HOLDERS)
            unpickler = Unpickler(file := io.BytesIO(payload))
            job, item, sender = unpickler.load()
            variables = []
            while file.tell() < len(payload) and sender != this_process():
                variables.append(Variable(*unpickler.load()))
    except Exception as error:
        return StateSearchError(f"a worker cannot load this case: {_named(error)}")
    try:
        with in_force(variables):
            return job(item)
    except Exception as error:
        error.add_note("In a worker:\n" + "".join(format_exception(error)))
        return _portable(error)


def _portable(error: Exception) -> Exception:
    """An exception whose arguments are not its `args` would fail as it is unpickled."""
    try:
        type(error)(*error.args)
    except Exception:
        return StateSearchError(_named(error))
    return error


def _sealed(outcome: object, classes: list[str]) -> bytes:
    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, value: object) -> str | None:
            if isinstance(value, type) and class_name(value) in classes:
                return class_name(value)
            return None

    file = io.BytesIO()
    try:
        Pickler(file).dump(outcome)
    except Exception as error:
        cause = _named(outcome if isinstance(outcome, Exception) else error)
        return pickle.dumps(StateSearchError(f"a worker cannot send this outcome back: {cause}"))
    return file.getvalue()


def _named(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def serve() -> None:
    """Answer the requests on standard input, until it closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    warnings.showwarning = lambda message, *_, **__: _warnings.append(str(message))
    requests: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        """Ends the process, in mid-search too, however the parent has gone."""
        try:
            while True:
                requests.put(pickle.load(inbox))
        finally:
            os._exit(0)

    # Unknown to `threading`, since the memory gauge trusts its reading only in a lone thread.
    _thread.start_new_thread(listen, ())
    with gc_pauses.short_pauses():
        while True:
            reply = work(*requests.get())
            try:
                pickle.dump(reply, outbox)
                outbox.flush()
            except OSError:
                os._exit(0)
