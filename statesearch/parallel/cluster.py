"""Workers on a Dask cluster. The only importer of Dask."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Iterable
from concurrent.futures import Future
from time import monotonic
from typing import Any
from weakref import WeakKeyDictionary

from statesearch import memory
from statesearch.errors import OptionError
from statesearch.parallel.parts import Part
from statesearch.parallel.worker import Letter, Reply, work

CONNECT_SECONDS = 10


class Cluster:
    """Each part is a task of its own, on which chunks depend, so Dask moves it to a worker once.

    Scattered data would be lost with the worker that held it; a task is run again.
    """

    def __init__(self, client: Any, executor: Any = None, *, owned: bool = False) -> None:
        self._client, self._owned = client, owned
        self._executor = executor or client.get_executor(pure=False)
        self._parts: WeakKeyDictionary[Part, Any] = WeakKeyDictionary()
        self._size, self._counted = 0, monotonic()
        if not client.nthreads():
            warnings.warn("the cluster has no worker yet; waiting for one", stacklevel=1)
            client.wait_for_workers(1)

    @classmethod
    def behind(cls, executor: Any) -> Cluster:
        """The cluster of a Dask client, or of the executor that it gave."""
        if hasattr(executor, "get_executor"):
            return cls(executor)
        return cls(executor._client, executor)

    @classmethod
    def at(cls, address: str) -> Cluster:
        """Connect to a scheduler."""
        try:
            from distributed import Client
        except ImportError:
            cause = "a cluster needs Dask; in the checkout, run: pip install '.[cluster]'"
            raise OptionError(cause) from None
        # What goes wrong reaches the user as a line for each case, without Dask's tracebacks.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError, RuntimeError) as error:
            raise OptionError(f"cannot reach a Dask scheduler at {address}: {error}") from error
        return cls(client, owned=True)

    def size(self) -> int:
        """Workers come and go, so they are counted again now and then."""
        if self._client.status == "running" and (not self._size or monotonic() > self._counted + 2):
            self._size, self._counted = sum(self._client.nthreads().values()), monotonic()
        return max(self._size, 1)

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
        self, letters: list[Letter], parts: Iterable[Part], *, again: bool
    ) -> Future[Reply | None]:
        payloads = {part.key: self._task_of(part) for part in parts}
        future: Future[Reply | None] = self._executor.submit(work, letters, payloads)
        return future

    def close(self) -> None:
        self._parts.clear()
        if self._owned:
            self._client.close()

    def _task_of(self, part: Part) -> Any:
        if part not in self._parts:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "Sending large graph")
                key = f"statesearch_part-{part.key}"
                self._parts[part] = self._client.submit(bytes, part.payload, key=key)
        return self._parts[part]
