"""The shards of one search, and threads to run them on."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from operator import methodcaller
from typing import Any, Protocol, TypeVar

from statesearch.core.budget import Budget
from statesearch.core.context import SearchContext
from statesearch.core.model import Model
from statesearch.engines.compiled.kernels.base import KernelState
from statesearch.engines.compiled.shards.shard import Shard
from statesearch.engines.compiled.storage.plan import Plan

T = TypeVar("T")
R = TypeVar("R")


class Team(Protocol):
    """Shards, here or on a cluster."""

    size: int
    cores: int

    def call(self, method: str, *arguments: Any, only: int | None = None) -> list[Any]:
        """Call a method of each `Shard`, or of only one, and give the results in their order."""

    def memory(self, used: list[int]) -> int:
        """The bytes that count against `max_memory`, given those of each shard."""

    def finish(self) -> None:
        """Let go of the threads and of the space's data. The shards can still be read."""

    def close(self) -> None:
        """Stop whatever runs, and free the shards."""


class Threads:
    """So many threads, of which the caller's is one. So Ctrl-C is felt as on one core."""

    def __init__(self, count: int) -> None:
        self._pool = ThreadPoolExecutor(max(count - 1, 1), "statesearch")
        self.count = count
        self._budgets: list[Budget] = []

    def map(self, function: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """An exception in one thread is raised here, once none is running."""
        futures, results = [], {}

        def take_turns(thread: int) -> None:
            for number in range(thread, len(items), self.count):
                results[number] = function(items[number])

        try:
            for thread in range(1, min(self.count, len(items))):
                futures.append(self._pool.submit(take_turns, thread))
            take_turns(0)
            for future in futures:
                future.result()
            return [results[number] for number in range(len(items))]
        except BaseException:
            self._cancel()
            wait(futures)
            raise

    def share_of(self, context: SearchContext, parts: int) -> SearchContext:
        """A context for one of so many parts of the work, with its part of the memory."""
        terms = context.terms
        budget = Budget(replace(terms.budget.left(), max_memory=int(terms.max_memory() / parts)))
        budget.start()
        self._budgets.append(budget)
        return SearchContext(terms._replace(budget=budget, held=0))

    def close(self) -> None:
        self._cancel()
        self._pool.shutdown()

    def _cancel(self) -> None:
        for budget in self._budgets:
            budget.cancel()


class ThreadTeam:
    """The shards with these `numbers`, out of `size`, on so many `cores` of this process.

    remote_batches: by shard, the moves that shards in other processes have sent it.
    """

    def __init__(
        self,
        call: Callable[[KernelState], int],
        plan: Plan,
        model: Model,
        context: SearchContext,
        numbers: range,
        size: int,
        cores: int,
    ) -> None:
        self.size, self.cores, self.threads = size, cores, Threads(cores)
        self.remote_batches: dict[int, list[tuple[int, Any]]] = {}
        self.shards: dict[int, Shard] = {}
        for number in numbers:
            share = self.threads.share_of(context, len(numbers))
            self.shards[number] = Shard(call, plan, model, share, number, size, self._inbox)

    def call(self, method: str, *arguments: Any, only: int | None = None) -> list[Any]:
        shards = list(self.shards.values()) if only is None else [self.shards[only]]
        return self.threads.map(methodcaller(method, *arguments), shards)

    def batches(self, owner: int) -> list[tuple[int, Any]]:
        """The moves that the shards here have for one shard, with their senders."""
        shards = self.shards.items()
        return [(sender, batch) for sender, shard in shards for batch in shard.batches(owner)]

    def _inbox(self, owner: int) -> list[tuple[int, Any]]:
        return self.batches(owner) + self.remote_batches.pop(owner, [])

    def memory(self, used: list[int]) -> int:
        return sum(used)

    def finish(self) -> None:
        self.call("finish")
        self.threads.close()

    def close(self) -> None:
        self.threads.close()
        self.shards = {}
