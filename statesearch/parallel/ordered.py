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
from statesearch.parallel.packing import Packer, Parcel
from statesearch.parallel.serial import attempt
from statesearch.parallel.worker import Reply
from statesearch.parallel.workers import Workers

T = TypeVar("T")
R = TypeVar("R")

# Quick items travel together, so that the cost of a message is small beside the work in it.
CHUNK_SECONDS = 0.1
LARGEST_CHUNK = 64
# How far the workers may get beyond one slow item.
MOST_WAITING = 4096
TICK_SECONDS = 0.1


@dataclass
class _Slot(Generic[T]):
    tag: T
    parcel: Parcel | None = None  # None once there is an outcome
    outcome: Any = None
    suspect: bool = False  # whether it has been lost in a chunk of its own

    def settle(self, outcome: object) -> None:
        self.parcel, self.outcome = None, outcome


def in_order(
    job: Callable[[Any], R],
    items: Iterable[tuple[T, Any]],
    workers: Workers,
    *,
    brought: Iterable[str] = (),
    on_wait: Callable[[], object] = lambda: None,
) -> Iterator[tuple[T, R | Exception]]:
    """Like `one_by_one`, but on workers. `on_wait` is called several times a second."""
    batch: _Batch[T] = _Batch(job, iter(items), workers, Packer(job, brought))
    try:
        while batch.more or batch.slots:
            batch.step()
            while batch.slots and batch.slots[0].parcel is None:
                slot = batch.slots.popleft()
                yield slot.tag, slot.outcome
            on_wait()
    finally:
        for future in batch.running:
            future.cancel()
    if batch.broke:
        raise batch.broke


class _Batch(Generic[T]):
    def __init__(
        self,
        job: Callable[[Any], object],
        items: Iterator[tuple[T, Any]],
        workers: Workers,
        packer: Packer,
    ) -> None:
        self.slots: deque[_Slot[T]] = deque()
        self.running: dict[Future[Reply | None], list[_Slot[T]]] = {}
        self.more = True
        self.broke: Exception | None = None  # what `items` raised; it waits for earlier outcomes
        self._job, self._items, self._workers, self._packer = job, items, workers, packer
        self._chunk_size = 1
        self._suspects: deque[_Slot[T]] = deque()

    def step(self) -> None:
        """Start a chunk if there is room for one, else wait a little; take in the replies."""
        room = len(self.running) < 2 * self._workers.size() and len(self.slots) < MOST_WAITING
        if feed := self.more and room and not self._suspects:
            self._submit(self._next_chunk())
        elif self._suspects and not self.running:
            # The last attempt is made with nothing else at work that could kill the worker.
            if self._suspects[0].parcel:
                self._submit([self._suspects[0]])
            else:
                self._suspects.popleft()
        for future in wait(self.running, 0 if feed else TICK_SECONDS, FIRST_COMPLETED).done:
            self._receive(future, self.running.pop(future))

    def _next_chunk(self) -> list[_Slot[T]]:
        chunk: list[_Slot[T]] = []
        deadline = perf_counter() + CHUNK_SECONDS
        for _ in range(self._chunk_size):
            try:
                tag, item = next(self._items)
            except Exception as error:
                self.more = False
                self.broke = None if isinstance(error, StopIteration) else error
                break
            self.slots.append(slot := self._packed(tag, item))
            if slot.parcel:
                chunk.append(slot)
            if perf_counter() > deadline:
                break
        return chunk

    def _packed(self, tag: T, item: object) -> _Slot[T]:
        """Packed before the next item is asked for, which may change what this one refers to."""
        if not isinstance(item, Exception):
            try:
                return _Slot(tag, self._packer.pack(item))
            except Exception as error:
                message = f"a case cannot be sent to a worker, so it is solved here: {error}"
                warnings.warn(message, stacklevel=1)
        return _Slot(tag, outcome=attempt(self._job, item))

    def _submit(self, chunk: list[_Slot[T]], again: bool = False) -> None:
        if parcels := [slot.parcel for slot in chunk if slot.parcel]:
            letters = [parcel.letter() for parcel in parcels]
            parts = {part for parcel in parcels for part in parcel.parts.values()}
            self.running[self._workers.submit(letters, parts, again=again)] = chunk

    def _receive(self, future: Future[Reply | None], chunk: list[_Slot[T]]) -> None:
        try:
            reply = future.result()
        except (Exception, CancelledError) as error:
            self._lost(chunk, error)
            return
        if reply is None:
            self._submit(chunk, again=True)
            return
        for message in reply.warnings:
            warnings.warn(message, stacklevel=1)
        for slot, outcome in zip(chunk, reply.outcomes, strict=False):
            if slot.parcel:
                slot.settle(attempt(slot.parcel.open_reply, outcome))
        fitting = int(CHUNK_SECONDS * len(reply.outcomes) / max(reply.seconds, 1e-6))
        self._chunk_size = max(min(fitting, 2 * self._chunk_size, LARGEST_CHUNK), 1)
        for slot in chunk[len(reply.outcomes) :]:
            self._submit([slot])

    def _lost(self, chunk: list[_Slot[T]], error: BaseException) -> None:
        """Send each item again by itself, so that only one that is to blame can fail."""
        for slot in chunk:
            if len(chunk) > 1:
                self._submit([slot])
            elif not slot.suspect:
                slot.suspect = True
                self._suspects.append(slot)
            else:
                cause = str(error).partition(". ")[0] or type(error).__name__
                slot.settle(StateSearchError(f"workers were lost twice on this case: {cause}"))
