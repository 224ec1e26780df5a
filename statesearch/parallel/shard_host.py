"""The shards of a split search that lie on one Dask worker.

A host is an actor, so it lives as long as the client holds its future. Calls reach it through a
handler on the worker, from the client by way of the scheduler, and straight from the other workers.
"""

from __future__ import annotations

import asyncio
import pickle
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from statesearch.core.budget import Budget
from statesearch.core.context import CostsDiffer, FellBack, SearchContext, Terms
from statesearch.core.settings import Settings
from statesearch.engines.compiled.kernels import loop
from statesearch.engines.compiled.shards.team import ThreadTeam
from statesearch.engines.compiled.storage.plan import LESSONS
from statesearch.errors import brief
from statesearch.jit.errors import Unsupported
from statesearch.jit.frontend.program import compile_call
from statesearch.limits import Limits
from statesearch.parallel.variables import Variable, assigned
from statesearch.parallel.worker import TaskMessage, load_task, portable
from statesearch.support import memory

HANDLER = "statesearch_shards"

_hosts: WeakValueDictionary[tuple[str, str], ShardHost] = WeakValueDictionary()


class Raised(NamedTuple):
    """What a call raised, and what the worker's plan has learnt from it."""

    error: Exception
    lessons: Any = None


class ShardHost:
    """homes: the numbers of the shards on each worker, by its address."""

    def __init__(self, search: str, homes: dict[str, range]) -> None:
        from distributed import get_worker

        self._worker, self._search, self._homes = get_worker(), search, homes
        self._variables: list[Variable] = []
        self._plan: Any = None
        self._team: Any = None
        self._worker.handlers[HANDLER] = _handle
        _hosts[search, self._worker.address] = self

    async def call(self, method: str, arguments: tuple[Any, ...]) -> object:
        """Work is done on a thread, so that the worker can serve its peers meanwhile."""
        if method == "batches":
            return [self._batches(owner) for owner in arguments]
        if method == "step" and arguments[0] == "absorb":
            self._team.remote_batches = await self._fetch(only=arguments[2])
        return await asyncio.to_thread(self._run, method, arguments)

    def _run(self, method: str, arguments: tuple[Any, ...]) -> object:
        try:
            with assigned(self._variables):
                return getattr(self, method)(*arguments)
        except CostsDiffer as differ:
            return Raised(CostsDiffer(_Shown(brief(differ.args[0]))))
        except Exception as error:
            return Raised(portable(error), self._plan and self._plan.lessons())

    def start(self, message: TaskMessage, payloads: dict[str, bytes], limit: int | None) -> None:
        """Compile the space here, for rows that mean the same as on every other worker."""
        (model, plan, limits, costs, record), variables = load_task(message, payloads)
        if limit is None and (allowed := self._worker.memory_manager.memory_limit):
            limit = int(max(allowed * memory.SAFE_SHARE - memory.resident(), allowed / 8))
        budget = Budget(Limits(max_memory=memory.default_limit() if limit is None else limit))
        context = SearchContext(Terms(Settings(limits=limits), costs, budget, record))
        form = plan.form()
        with assigned(variables):
            try:
                call = compile_call(loop.run, [model], [plan, plan.kernel], lessons=LESSONS)
            except Unsupported as refusal:
                raise FellBack(f"on a worker, {refusal}") from None
        if plan.form() != form:
            raise FellBack("on a worker, the states take another form")
        own, size = self._homes[self._worker.address], sum(map(len, self._homes.values()))
        self._team = ThreadTeam(call, plan, model, context, own, size, len(own))
        self._plan, self._variables = plan, variables

    def step(self, method: str, arguments: tuple[Any, ...], only: int | None) -> object:
        return self._team.call(method, *arguments, only=only)

    def finish(self) -> None:
        self._team.finish()

    def _batches(self, owner: int) -> list[tuple[int, bytearray]]:
        return [(sender, bytearray(batch)) for sender, batch in self._team.batches(owner)]

    async def _fetch(self, only: int | None) -> dict[int, list[Any]]:
        """What the other workers have for each shard here."""
        here = self._worker.address
        owners = tuple(self._homes[here]) if only is None else (only,)
        request = pickle.dumps(("batches", owners))
        calls = (
            getattr(self._worker.rpc(peer), HANDLER)(search=self._search, to=peer, request=request)
            for peer in self._homes
            if peer != here
        )
        inbox: dict[int, list[Any]] = {owner: [] for owner in owners}
        for reply in map(pickle.loads, await asyncio.gather(*calls)):
            if isinstance(reply, Raised):
                raise reply.error
            for owner, batches in zip(owners, reply, strict=True):
                inbox[owner] += batches
        return inbox


class _Shown(str):
    """Stands for a state in a message, as its class may not travel back."""

    __slots__ = ()
    __repr__ = str.__str__


async def _handle(search: str, to: str, request: bytes) -> bytes:
    try:
        return pickle.dumps(await _hosts[search, to].call(*pickle.loads(request)))
    except (KeyError, OSError):  # this worker has been restarted, or another has gone
        return pickle.dumps(Raised(ConnectionError()))
