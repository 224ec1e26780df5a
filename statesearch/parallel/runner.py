"""The one runner of jobs: in this thread, on a pool of threads, or on other processes."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from typing import TYPE_CHECKING, Any, TypeVar

from statesearch.parallel.job import Job, outcome_of
from statesearch.support import gc_pauses, memory

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future


T = TypeVar("T")


def run_jobs(
    job: Job,
    items: Iterable[tuple[T, Any]],
    jobs: int | None = None,
    executor: Executor | str | None = None,
    on_wait: Callable[[], object] = lambda: None,
) -> Generator[tuple[T, Any], None, None]:
    """For each `(tag, item)` in order, give the tag and what the job returned or raised.

    jobs: the number of worker processes; 0 for one on each core.
    executor: an executor, a Dask client or a scheduler's address, to use instead.
    on_wait: called often while other processes work.
    """
    if executor is None and jobs in (None, 1):
        for number, (tag, item) in enumerate(items):
            if number:
                gc_pauses.catch_up()
            yield tag, outcome_of(job, item)
        return

    # These are slow to import, and a plain run needs none of them.
    from concurrent.futures import ThreadPoolExecutor

    from statesearch.parallel.ordered import in_order
    from statesearch.parallel.pools import pool_for

    if isinstance(executor, ThreadPoolExecutor):
        size = jobs or executor._max_workers
        yield from _on_threads(job.within(memory.default_limit() // size), items, executor, size)
    else:
        with closing(pool_for(jobs, executor)) as pool:
            yield from in_order(job.within(pool.memory_each()).packer(), items, pool, on_wait)


def _on_threads(
    job: Job, items: Iterable[tuple[T, Any]], executor: Executor, size: int
) -> Iterator[tuple[T, Any]]:
    """Threads share the items themselves, so nothing is pickled."""
    started: deque[tuple[T, Future[Any]]] = deque()

    def collect(leave: int) -> Iterator[tuple[T, Any]]:
        while started and (len(started) > leave or started[0][1].done()):
            tag, future = started.popleft()
            yield tag, future.result()

    try:
        for tag, item in items:
            started.append((tag, executor.submit(outcome_of, job, item)))
            yield from collect(4 * size)
        yield from collect(0)
    except Exception:
        yield from collect(0)  # what `items` raised waits for the outcomes before it
        raise
    finally:
        for _, future in started:
            future.cancel()
