"""Where chunks of work go: to processes of our own, or to any executor."""

from __future__ import annotations

import pickle
import signal
import subprocess
import sys
import threading
import warnings
from collections.abc import Iterable
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeAlias
from weakref import WeakSet

from statesearch.parallel.cluster import DaskPool, connect
from statesearch.parallel.shared import SharedData
from statesearch.parallel.worker import ChunkReply, TaskMessage, is_abandoned, run_chunk
from statesearch.support import memory
from statesearch.support.cgroups import available_cores
from statesearch.support.processes import IS_FROZEN, python_command

_SERVE = (
    "import sys; sys.path[:] = sys.argv[1:]; from statesearch.parallel.worker import serve; serve()"
)


def pool_for(jobs: int | None, executor: Executor | str | None) -> Pool:
    """The workers behind the arguments of `run_jobs`."""
    if isinstance(executor, str):
        return DaskPool(connect(executor), owned=True)
    if hasattr(executor, "get_executor"):  # a Dask client
        return DaskPool(executor)
    if type(executor).__module__.startswith("distributed."):
        given: Any = executor  # what a client's `get_executor` gave
        return DaskPool(given._client, **given._kwargs)
    size = jobs or getattr(executor, "_max_workers", None) or available_cores()
    return LocalPool(size, executor)


class LocalPool:
    """Runs chunks on the caller's executor, or else on worker processes of its own.

    Each process is tended by a thread, so that its death costs only its own chunk. They are not
    forked, which is unsafe beside threads, and unlike those of `multiprocessing` they do not run
    the caller's script again. loky's pool fails all its tasks when one worker dies, and its workers
    outlive a parent that is killed.
    """

    def __init__(self, size: int, executor: Executor | None = None) -> None:
        self._size, self._executor = size, executor
        self._sent: WeakSet[SharedData] = WeakSet()  # to the executor, whichever worker got it
        self._threads = ThreadPoolExecutor(size, initializer=_leave_interrupts_to_main_thread)
        self._local = threading.local()
        self._started: list[subprocess.Popen[bytes]] = []
        self._closed = False

    def size(self) -> int:
        """How many chunks can be at work at once."""
        return self._size

    def memory_each(self) -> int:
        """The default memory limit of a search."""
        return memory.default_limit() // self._size

    def submit(
        self, messages: list[TaskMessage], shared: Iterable[SharedData], *, resend: bool
    ) -> Future[ChunkReply | None]:
        """Start a chunk. With `resend`, a worker has said that it lacks some shared data."""
        if self._executor is not None:
            try:
                return self._executor.submit(
                    run_chunk, messages, _unsent(shared, self._sent, resend)
                )
            except BrokenExecutor:
                message = "the executor has broken; the batch goes on in processes of its own"
                warnings.warn(message, stacklevel=1)
                self._executor = None
        return self._threads.submit(self._exchange, messages, shared, resend)

    def close(self) -> None:
        """Kill the processes that were started here."""
        self._closed = True
        for process in self._started:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        while self._started:
            _reap(self._started.pop())

    def _exchange(
        self, messages: list[TaskMessage], shared: Iterable[SharedData], resend: bool
    ) -> ChunkReply | None:
        if IS_FROZEN:  # there is no Python to start, so this thread is the worker
            is_abandoned.set(lambda: self._closed)
            return run_chunk(messages, _unsent(shared, self._sent, resend))
        mine = self._local
        if getattr(mine, "process", None) is None or mine.process.poll() is not None:
            mine.process, mine.sent = self._start(), WeakSet()
        process = mine.process
        try:
            pickle.dump((messages, _unsent(shared, mine.sent, resend)), process.stdin)
            process.stdin.flush()
            reply: ChunkReply | None = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)  # its own exit code is more useful than that of being killed
            code = _reap(process)
            ending = signal.strsignal(-code) if code < 0 else f"exit code {code}"
            raise ChildProcessError(ending) from None
        return reply

    def _start(self) -> subprocess.Popen[bytes]:
        command = [*python_command(), "-c", _SERVE, *map(str, sys.path)]
        pipe = subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe)
        self._started.append(process)
        if self._closed:
            process.kill()
        return process


Pool: TypeAlias = LocalPool | DaskPool


def _unsent(
    shared: Iterable[SharedData], sent: WeakSet[SharedData], resend: bool
) -> dict[str, bytes]:
    fresh = [data for data in shared if resend or data not in sent]
    sent.update(fresh)
    return {data.key: data.payload for data in fresh}


def _leave_interrupts_to_main_thread() -> None:
    """Block Ctrl-C. A child inherits that, so it prints no traceback while it starts."""
    if hasattr(signal, "pthread_sigmask"):
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


def _reap(process: subprocess.Popen[bytes]) -> int:
    process.kill()
    for pipe in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            pipe.close()
    return process.wait()
