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
from collections.abc import Callable
from contextvars import ContextVar
from functools import lru_cache
from queue import SimpleQueue
from time import perf_counter
from traceback import format_exception
from types import CodeType
from typing import Any, NamedTuple, TypeAlias
from uuid import uuid4

from statesearch.errors import StateSearchError
from statesearch.parallel.pickler import FunctionPickler
from statesearch.parallel.shared import LruCache, pickle_apart, unpickle
from statesearch.parallel.variables import Variable, assigned
from statesearch.support import gc_pauses

# After this long a worker hands back the rest of a chunk, for others to share.
HAND_BACK_SECONDS = 0.25

# Whether the sender has given up the chunk. A pool that cannot kill its workers sets this.
is_abandoned: ContextVar[Callable[[], bool]] = ContextVar("is_abandoned", default=bool)

_TOKEN = uuid4().hex
_lock = threading.Lock()
_received: LruCache[_Received] = LruCache()
_warnings: list[str] = []


class TaskMessage(NamedTuple):
    """The pickles of a task, the keys of its shared data, and the classes that the sender has."""

    payload: bytes
    keys: list[str]
    classes: list[str]


class ChunkReply(NamedTuple):
    """The pickled outcomes of the first tasks of a chunk, and the time that they took."""

    outcomes: list[bytes]
    seconds: float
    warnings: list[str]


class Abandoned(BaseException):
    """Unwinds a task as Ctrl-C would, past the handlers of ordinary errors."""


class _Received(NamedTuple):
    """Shared data on a worker: its pickle, and its copies by the classes in them."""

    payload: bytes
    copies: dict[tuple[type, ...], _Copy]


class _Copy(NamedTuple):
    """A value, and if it is mutable its pickle as it arrived, to tell whether a task changes it."""

    value: object
    fingerprint: bytes | None


_Borrowed: TypeAlias = dict[tuple[str, tuple[type, ...]], _Copy]


def stop_if_abandoned(_progress: object = None) -> None:
    """For a job to call now and then, as a search's `on_progress`."""
    if is_abandoned.get()():
        raise Abandoned


def this_process() -> tuple[int, str]:
    """Identifies the process: a worker that is the sender's own thread sets no variables."""
    return os.getpid(), _TOKEN


def class_name(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def code_with_source(marshalled: bytes, source: str) -> CodeType:
    """Code from a script or a notebook, with its source where the compiler will look for it."""
    code: CodeType = marshal.loads(marshalled)
    return _interned_code(code, code.co_filename, source)


@lru_cache(maxsize=4096)
def _interned_code(code: CodeType, file: str, source: str) -> CodeType:
    """The first of equal code objects, since machine code is reused only for the same one."""
    if source and "".join(linecache.getlines(file)) != source:
        linecache.cache[file] = len(source), None, io.StringIO(source).readlines(), file
    return code


def with_empty_cache(function: Callable[..., Any], parameters: dict[str, Any]) -> object:
    """A function under `functools.cache` or `lru_cache` that a worker cannot import."""
    return lru_cache(**parameters)(function)


def run_chunk(messages: list[TaskMessage], payloads: dict[str, bytes]) -> ChunkReply | None:
    """Do each task. None if some shared data is neither in `payloads` nor here already."""
    with _lock:
        for key, payload in payloads.items():
            if _received.get(key) is None:
                _received.put(key, _Received(payload, {}), len(payload))
        needed = {key for message in messages for key in message.keys}
        shared = {key: data for key in needed if (data := _received.get(key))}
        if len(shared) < len(needed):
            return None
        _received.trim(keep=len(shared))
    began = perf_counter()
    outcomes: list[bytes] = []
    for message in messages:
        if outcomes and perf_counter() - began > HAND_BACK_SECONDS:
            break
        gc_pauses.catch_up()
        outcomes.append(_pickled(_outcome(message.payload, shared), message.classes))
    heard, _warnings[:] = _warnings[:], []
    return ChunkReply(outcomes, perf_counter() - began, heard)


def load_task(message: TaskMessage, payloads: dict[str, bytes]) -> tuple[Any, list[Variable]]:
    """The item of a task that outlasts one call, and the variables that it is to see."""
    shared = {key: _Received(payload, {}) for key, payload in payloads.items()}
    return _load(message.payload, shared, {})[1:]


def _load(
    payload: bytes, shared: dict[str, _Received], borrowed: _Borrowed
) -> tuple[Any, Any, list[Variable]]:
    """The job, the item and the variables. Raises StateSearchError."""

    class TaskUnpickler(pickle.Unpickler):
        def persistent_load(self, name: tuple[str, bool, tuple[type, ...]]) -> object:
            key, immutable, classes = name
            copies = shared[key].copies
            if (key, classes) in borrowed:
                return borrowed[key, classes].value
            if classes not in copies:
                value = unpickle(shared[key].payload, classes)
                copies[classes] = _Copy(value, None if immutable else _fingerprint(value))
            if immutable:
                return copies[classes].value
            return borrowed.setdefault((key, classes), copies.pop(classes)).value

    try:
        with _lock:
            unpickler = TaskUnpickler(file := io.BytesIO(payload))
            job, item, sender = unpickler.load()
            variables = []
            while file.tell() < len(payload) and sender != this_process():
                variables.append(unpickler.load())
    except Exception as error:
        raise StateSearchError(f"a worker cannot load this case: {_named(error)}") from None
    return job, item, variables


def _outcome(payload: bytes, shared: dict[str, _Received]) -> object:
    borrowed: _Borrowed = {}
    try:
        job, item, variables = _load(payload, shared, borrowed)
    except StateSearchError as error:
        return error
    try:
        with assigned(variables):
            return job(item)
    except Exception as error:
        error.add_note("In a worker:\n" + "".join(format_exception(error)))
        return portable(error)
    finally:
        # A task may have used mutable data as a cache. The next must not see what it wrote.
        for (key, classes), copy in borrowed.items():
            if copy.fingerprint and copy.fingerprint == _fingerprint(copy.value):
                shared[key].copies[classes] = copy


def _fingerprint(value: object) -> bytes | None:
    data = pickle_apart(value)
    return data.payload if data else None


def portable(error: Exception) -> Exception:
    """The error, or its text if its `args` are not its arguments, so that it would not unpickle."""
    try:
        type(error)(*error.args)
    except Exception:
        return StateSearchError(_named(error))
    return error


def _pickled(outcome: object, classes: list[str]) -> bytes:
    class OutcomePickler(FunctionPickler):
        def persistent_id(self, value: object) -> str | None:
            if isinstance(value, type) and class_name(value) in classes:
                return class_name(value)
            return None

    file = io.BytesIO()
    try:
        OutcomePickler(file).dump(outcome)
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
        """Queue the requests. When the parent has gone, end the process, even in a search."""
        try:
            while True:
                requests.put(pickle.load(inbox))
        finally:
            os._exit(0)

    # Not through `threading`: the memory limit is less exact if that counts a second thread.
    _thread.start_new_thread(listen, ())
    with gc_pauses.short_pauses():
        while True:
            reply = run_chunk(*requests.get())
            try:
                pickle.dump(reply, outbox)
                outbox.flush()
            except OSError:
                os._exit(0)
