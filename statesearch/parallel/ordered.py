"""Feeds workers with chunks of items, tries again what is lost, and keeps the order."""

from __future__ import annotations

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from dataclasses import dataclass
from time import perf_counter
from typing import Any, Generic, TypeVar

from statesearch.errors import StateSearchError
from statesearch.parallel.job import outcome_of
from statesearch.parallel.pools import Pool
from statesearch.parallel.sender import PackedTask, Packer
from statesearch.parallel.worker import ChunkReply

T = TypeVar("T")

# Quick items travel together, so that the cost of a message is small beside the work in it.
CHUNK_SECONDS = 0.1
LARGEST_CHUNK = 64
# The most finished items that may wait behind a slow one.
MOST_WAITING = 4096
TICK_SECONDS = 0.1


@dataclass
class _Pending(Generic[T]):
    tag: T
    task: PackedTask | None = None  # None once there is an outcome
    outcome: Any = None
    lost_alone: bool = False  # whether a worker has died while it ran only this item

    def finish(self, outcome: object) -> None:
        self.task, self.outcome = None, outcome


def in_order(
    packer: Packer, items: Iterable[tuple[T, Any]], pool: Pool, on_wait: Callable[[], object]
) -> Iterator[tuple[T, Any]]:
    """Each tag with the outcome of the packer's job on a worker. `on_wait` is called often."""
    batch: _Batch[T] = _Batch(packer, iter(items), pool)
    try:
        while batch.more or batch.cases:
            batch.step()
            while batch.cases and batch.cases[0].task is None:
                case = batch.cases.popleft()
                yield case.tag, case.outcome
            on_wait()
    finally:
        for future in batch.running:
            future.cancel()
    if batch.supply_error:
        raise batch.supply_error


class _Batch(Generic[T]):
    def __init__(self, packer: Packer, items: Iterator[tuple[T, Any]], pool: Pool) -> None:
        self.cases: deque[_Pending[T]] = deque()
        self.running: dict[Future[ChunkReply | None], list[_Pending[T]]] = {}
        self.more = True
        self.supply_error: Exception | None = None  # raised after the outcomes before it
        self._packer, self._items, self._pool = packer, items, pool
        self._chunk_size = 1
        self._last_tries: deque[_Pending[T]] = deque()

    def step(self) -> None:
        """Start a chunk if there is room for one, else wait a little; take in the replies."""
        room = len(self.running) < 2 * self._pool.size() and len(self.cases) < MOST_WAITING
        if feed := self.more and room and not self._last_tries:
            self._submit(self._next_chunk())
        elif self._last_tries and not self.running:
            # The last attempt runs alone, so that no other item can be what kills the worker.
            if self._last_tries[0].task:
                self._submit([self._last_tries[0]])
            else:
                self._last_tries.popleft()
        for future in wait(self.running, 0 if feed else TICK_SECONDS, FIRST_COMPLETED).done:
            self._receive(future, self.running.pop(future))

    def _next_chunk(self) -> list[_Pending[T]]:
        chunk: list[_Pending[T]] = []
        deadline = perf_counter() + CHUNK_SECONDS
        for _ in range(self._chunk_size):
            try:
                tag, item = next(self._items)
            except Exception as error:
                self.more = False
                self.supply_error = None if isinstance(error, StopIteration) else error
                break
            self.cases.append(case := self._packed(tag, item))
            if case.task:
                chunk.append(case)
            if perf_counter() > deadline:
                break
        return chunk

    def _packed(self, tag: T, item: object) -> _Pending[T]:
        """Packed before the next item is asked for, which may change what this one refers to."""
        if not isinstance(item, Exception):
            try:
                return _Pending(tag, self._packer.pack(item))
            except Exception as error:
                message = f"a case cannot be sent to a worker, so it is solved here: {error}"
                warnings.warn(message, stacklevel=1)
        return _Pending(tag, outcome=outcome_of(self._packer.job, item))

    def _submit(self, chunk: list[_Pending[T]], resend: bool = False) -> None:
        if tasks := [case.task for case in chunk if case.task]:
            messages = [task.message() for task in tasks]
            shared = {data for task in tasks for data in task.shared}
            self.running[self._pool.submit(messages, shared, resend=resend)] = chunk

    def _receive(self, future: Future[ChunkReply | None], chunk: list[_Pending[T]]) -> None:
        try:
            reply = future.result()
        except (Exception, CancelledError) as error:
            self._lost(chunk, error)
            return
        if reply is None:
            self._submit(chunk, resend=True)
            return
        for message in reply.warnings:
            warnings.warn(message, stacklevel=1)
        for case, outcome in zip(chunk, reply.outcomes, strict=False):
            if case.task:
                case.finish(outcome_of(case.task.unpickle_outcome, outcome))
        fitting = int(CHUNK_SECONDS * len(reply.outcomes) / max(reply.seconds, 1e-6))
        self._chunk_size = max(min(fitting, 2 * self._chunk_size, LARGEST_CHUNK), 1)
        for case in chunk[len(reply.outcomes) :]:
            self._submit([case])

    def _lost(self, chunk: list[_Pending[T]], error: BaseException) -> None:
        """Send each item again by itself, so that only one that kills workers can fail."""
        for case in chunk:
            if len(chunk) > 1:
                self._submit([case])
            elif not case.lost_alone:
                case.lost_alone = True
                self._last_tries.append(case)
            else:
                cause = str(error).partition(". ")[0] or type(error).__name__
                case.finish(StateSearchError(f"workers were lost twice on this case: {cause}"))
