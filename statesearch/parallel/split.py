"""The client's side of one search whose states are split over the workers of a Dask cluster."""

from __future__ import annotations

import asyncio
import pickle
from collections.abc import Callable, Iterable
from concurrent.futures import wait
from itertools import accumulate, chain
from time import monotonic, sleep
from typing import Any
from uuid import uuid4

from statesearch.core.context import SearchContext, Terms
from statesearch.core.model import Model
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.errors import OptionError
from statesearch.limits import Limits
from statesearch.parallel.cluster import connect
from statesearch.parallel.sender import Packer
from statesearch.parallel.shard_host import HANDLER, Raised, ShardHost

POLL_SECONDS, ROLL_CALL_SECONDS = 0.02, 2
LOST = (
    "a worker of the cluster, or its scheduler, is gone, with its part of the states; search again"
)

_clients: dict[str, Any] = {}  # by address. A table on the workers lasts as long as its client.


class DaskCluster:
    """The workers of a client, or of the scheduler at an address. Raises OptionError.

    packer: for a space that needs more on a worker than its own pickle, as a plugin's file.
    """

    def __init__(self, client: Any, packer: Packer | None = None) -> None:
        if isinstance(client, str):
            if client not in _clients or _clients[client].status != "running":
                _clients[client] = connect(client)
            client = _clients[client]
        if not hasattr(client, "nthreads") and hasattr(client, "get_client"):
            client = client.get_client()
        if not hasattr(client, "nthreads"):
            raise OptionError(f"cluster must be a Dask client or an address, not {client!r}")
        if client.status != "running" or not client.nthreads():
            raise OptionError("the cluster has no worker, or its client is closed")
        self._client, self._packer = client, packer or Packer(bool)
        self.cores: int = sum(client.nthreads().values())

    def team(self, plan: Plan, model: Model, context: SearchContext) -> ClusterTeam:
        terms = context.terms
        team = ClusterTeam(self._client, plan, terms)
        limits = Limits(max_cost=terms.settings.limits.max_cost)
        try:
            try:
                task = self._packer.pack((model, plan, limits, terms.costs, terms.record))
            except Exception as error:
                raise OptionError(f"the space cannot be sent to the workers: {error}") from error
            limit = terms.max_memory() if terms.memory_is_limited else None
            team.start(task.message(), {data.key: data.payload for data in task.shared}, limit)
        except BaseException:
            team.close()
            raise
        return team


class ClusterTeam:
    """A `Team` with a shard for each thread of each worker. Its calls raise ConnectionError."""

    def __init__(self, client: Any, plan: Plan, terms: Terms) -> None:
        self._client, self._plan, self._search = client, plan, uuid4().hex
        self._terms: Terms | None = terms
        threads: dict[str, int] = client.nthreads()
        ends = zip(threads.items(), accumulate(threads.values()), strict=True)
        self._homes = {worker: range(end - count, end) for (worker, count), end in ends}
        self.size = self.cores = sum(threads.values())
        self._actors = [
            client.submit(
                ShardHost, self._search, self._homes, actor=True, workers=[at], pure=False
            )
            for at in self._homes
        ]

    def start(self, *arguments: Any) -> None:
        def are_there(seconds: float) -> bool:
            sleep(seconds)
            return all(actor.done() for actor in self._actors)

        self._wait(are_there)
        for actor in self._actors:
            if actor.status == "error":
                raise OptionError(f"a worker cannot run statesearch: {actor.exception()!r}")
        self._call(self._homes, "start", *arguments)

    def call(self, method: str, *arguments: Any, only: int | None = None) -> list[Any]:
        workers = [at for at, own in self._homes.items() if only is None or only in own]
        return list(chain.from_iterable(self._call(workers, "step", method, arguments, only)))

    def memory(self, used: list[int]) -> int:
        """The limit is for each worker, and the workers keep to it themselves."""
        fullest = max(sum(used[own.start : own.stop]) for own in self._homes.values())
        return int(min(fullest, self._terms.max_memory())) if self._terms else fullest

    def finish(self) -> None:
        self._call(self._homes, "finish")
        self._terms = None

    def close(self) -> None:
        """Dask drops an actor once its future is gone."""
        self._actors = []

    def _call(self, workers: Iterable[str], method: str, *arguments: Any) -> list[Any]:
        client, request = self._client, pickle.dumps((method, arguments))

        async def call(worker: str) -> Any:
            message = {"op": HANDLER, "search": self._search, "to": worker, "request": request}
            return (await client.scheduler.broadcast(msg=message, workers=[worker]))[worker]

        async def call_all() -> list[Any]:
            return await asyncio.gather(*map(call, workers))

        if client.status != "running":
            raise ConnectionError(LOST)
        future = asyncio.run_coroutine_threadsafe(call_all(), client.loop.asyncio_loop)
        try:
            self._wait(lambda seconds: bool(wait([future], seconds).done))
        finally:
            future.cancel()
        if future.cancelled() or future.exception():
            raise ConnectionError(LOST) from (None if future.cancelled() else future.exception())
        replies = list(map(pickle.loads, future.result()))
        for reply in replies:
            if isinstance(reply, Raised):
                if reply.lessons:
                    self._plan.learn(reply.lessons)
                raise ConnectionError(LOST) if type(reply.error) is ConnectionError else reply.error
        return replies

    def _wait(self, is_done: Callable[[float], bool]) -> None:
        """A worker that has died may never answer, so the scheduler is asked who is left."""
        next_roll_call = monotonic() + ROLL_CALL_SECONDS
        while not is_done(POLL_SECONDS):
            if self._terms and not self._terms.record:  # a partial table must be whole
                self._terms.budget.check_time()
            if monotonic() > next_roll_call:
                try:
                    present = self._client.nthreads(callback_timeout=15 * ROLL_CALL_SECONDS)
                except Exception as error:
                    raise ConnectionError(LOST) from error
                if self._homes.keys() - present.keys():
                    raise ConnectionError(LOST)
                next_roll_call = monotonic() + ROLL_CALL_SECONDS
