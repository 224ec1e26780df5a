"""The shards of one search, and threads to run them on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import chain
from typing import Any, Protocol, TypeVar

from statesearch.core.context import SearchContext
from statesearch.core.model import Model
from statesearch.engines.compiled.kernels.base import KernelState
from statesearch.engines.compiled.shards.shard import Shard, ShardReport
from statesearch.engines.compiled.storage.plan import Plan

T = TypeVar("T")
R = TypeVar("R")


class Team(Protocol):
    """Shards, here or on a cluster. Each step gives a report for each shard that took it."""

    size: int
    cores: int

    def expand(self, key: int, most: int) -> list[ShardReport]:
        """Have all shards expand."""

    def absorb(self, room: int, only: int | None = None) -> list[ShardReport]:
        """Have all shards, or only one, store what the others have for it."""

    def memory(self, used: list[int]) -> int:
        """The bytes that count against `max_memory`, given those of each shard."""

    def audit(self) -> None:
        """Have the shards audited, before a verdict that rests on all their nodes."""

    def finish(self) -> None:
        """Let go of the threads and of the space's data. The shards can still be read."""

    def ask(self, number: int, method: str, *arguments: Any) -> Any:
        """Call one of the methods by which a `Shard` is read."""

    def close(self) -> None:
        """Stop whatever runs, and free the shards."""


class Stopped(Exception):
    """Ends the work of a thread after another has failed."""


class Threads:
    """So many threads, of which the caller's is one. So Ctrl-C is felt as on one core."""

    def __init__(self, count: int) -> None:
        self._pool = ThreadPoolExecutor(max(count - 1, 1), "statesearch")
        self.count, self.is_stopped = count, False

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
            self.is_stopped = True
            wait(futures)
            raise

    def share_of(self, context: SearchContext, parts: int) -> SearchContext:
        """A context for one of so many parts of the work, with its part of the memory."""
        memory = context.max_memory() / parts

        def check_time() -> None:
            if self.is_stopped:
                raise Stopped
            if not context.record:  # or the index of a partial table could be left half built
                context.check_time()

        return replace(context, max_memory=lambda: memory, check_time=check_time)

    def close(self) -> None:
        self.is_stopped = True
        self._pool.shutdown()


class ThreadTeam:
    """The shards with these `numbers`, out of `size`, on so many `cores` of this process."""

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
        shares = {number: self.threads.share_of(context, len(numbers)) for number in numbers}
        self.shards = {n: Shard(call, plan, model, share, n, size) for n, share in shares.items()}

    def expand(self, key: int, most: int) -> list[ShardReport]:
        return self.threads.map(lambda shard: shard.expand(key, most), list(self.shards.values()))

    def parcels(self, owner: int) -> list[tuple[int, Any]]:
        """The moves that the shards here have for one shard, with their senders."""
        shards = self.shards.items()
        return [(sender, parcel) for sender, shard in shards for parcel in shard.parcels(owner)]

    def absorb(
        self,
        room: int,
        only: int | None = None,
        from_elsewhere: Callable[[int], Iterable[tuple[int, Any]]] = lambda owner: (),
    ) -> list[ShardReport]:
        def absorb(owner: int) -> ShardReport:
            parcels = chain(self.parcels(owner), from_elsewhere(owner))
            return self.shards[owner].absorb(parcels, room)

        return self.threads.map(absorb, list(self.shards) if only is None else [only])

    def memory(self, used: list[int]) -> int:
        return sum(used)

    def audit(self) -> None:
        for shard in self.shards.values():
            shard.audit.check_end()

    def finish(self) -> None:
        self.threads.close()
        for shard in self.shards.values():
            shard.finish()

    def ask(self, number: int, method: str, *arguments: Any) -> Any:
        return getattr(self.shards[number], method)(*arguments)

    def close(self) -> None:
        self.threads.close()
        self.shards = {}
