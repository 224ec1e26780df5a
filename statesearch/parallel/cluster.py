"""The workers of a Dask cluster, for a batch of cases."""

from __future__ import annotations

import logging
import threading
import warnings
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any
from weakref import WeakKeyDictionary

from statesearch.errors import OptionError
from statesearch.parallel.shared import SharedData
from statesearch.parallel.worker import Abandoned, ChunkReply, TaskMessage, is_abandoned, run_chunk
from statesearch.support import memory

CONNECT_SECONDS = 10
RECOUNT_SECONDS = 2


def connect(address: str) -> Any:
    """A client of the scheduler at `address`. Raises OptionError."""
    try:
        from distributed import Client
    except ImportError:
        cause = "a cluster needs Dask; in the checkout, run: pip install '.[cluster]'"
        raise OptionError(cause) from None
    # What goes wrong reaches the user as a line for each case, without Dask's tracebacks.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, RuntimeError) as error:
        raise OptionError(f"cannot reach a Dask scheduler at {address}: {error}") from error


class DaskPool:
    """Shared data is a task of its own, on which chunks depend, so Dask moves it to a worker once.

    Scattered data would be lost with the worker that held it; a task is run again.
    """

    def __init__(self, client: Any, *, owned: bool = False, **restrictions: Any) -> None:
        self._client, self._owned = client, owned
        self._restrictions = {**restrictions, "pure": False}
        self._data_tasks: WeakKeyDictionary[SharedData, Any] = WeakKeyDictionary()
        self._size, self._recount_at = 1, 0.0
        if not client.nthreads():
            warnings.warn("the cluster has no worker yet; waiting for one", stacklevel=1)
            client.wait_for_workers(1)

    def size(self) -> int:
        """Workers come and go, so they are counted again now and then."""
        self._require_connection()
        if monotonic() >= self._recount_at:
            with suppress(Exception):  # the client finds out for itself if the scheduler is gone
                threads = self._client.nthreads(callback_timeout=RECOUNT_SECONDS)
                self._size = max(sum(threads.values()), 1)
            self._recount_at = monotonic() + RECOUNT_SECONDS
        return self._size

    def memory_each(self) -> int | None:
        """Below the limit at which Dask would kill the smallest worker."""
        identity = self._client.sync(self._client.scheduler.identity)
        shares = [
            worker["memory_limit"] / worker["nthreads"]
            for worker in identity["workers"].values()
            if worker["memory_limit"]
        ]
        return int(min(shares) * memory.SAFE_SHARE) if shares else None

    def submit(
        self, messages: list[TaskMessage], shared: Iterable[SharedData], *, resend: bool
    ) -> Future[ChunkReply | None]:
        self._require_connection()
        payloads = {data.key: self._task_of(data) for data in shared}
        task = self._client.submit(_run_chunk, messages, payloads, **self._restrictions)
        # Not through Dask's executor, whose future never ends if a worker dies with the result.
        future: Future[ChunkReply | None] = Future()
        task.add_done_callback(partial(_hand_over, future))
        future.add_done_callback(lambda _: future.cancelled() and task.cancel())
        return future

    def close(self) -> None:
        self._data_tasks.clear()
        if self._owned:
            self._client.close()

    def _require_connection(self) -> None:
        if self._client.status in ("closing", "closed"):
            raise ConnectionError(
                "the Dask scheduler is gone; the cases that are left have no answer"
            )

    def _task_of(self, data: SharedData) -> Any:
        if data not in self._data_tasks:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                key = f"statesearch_part-{data.key}"
                self._data_tasks[data] = self._client.submit(bytes, data.payload, key=key)
        return self._data_tasks[data]


def _run_chunk(messages: list[TaskMessage], payloads: dict[str, bytes]) -> ChunkReply | None:
    """Run a chunk, watching for Dask to mark it as cancelled: Dask cannot stop a running task."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    token = is_abandoned.set(lambda: task.state == "cancelled")
    try:
        return run_chunk(messages, payloads)
    except Abandoned:
        return None
    finally:
        is_abandoned.reset(token)


def _hand_over(future: Future[ChunkReply | None], task: Any) -> None:
    """Fetch the result in a thread of its own, since Dask blocks while it redoes a lost one."""

    def fetch() -> None:
        try:
            future.set_result(task.result())
        except BaseException as error:
            future.set_exception(error)

    if future.set_running_or_notify_cancel():
        threading.Thread(target=fetch, daemon=True).start()
