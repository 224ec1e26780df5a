"""`solve_many`."""

from __future__ import annotations

import warnings
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import Any, Literal, overload

from statesearch.errors import OptionError
from statesearch.parallel.lazy import LazyList
from statesearch.parallel.serial import attempt, one_by_one
from statesearch.result import Result
from statesearch.search.settings import Settings
from statesearch.space import S, Space, StateSpace
from statesearch.support import memory

_Outcomes = Iterator[tuple[Any, Result[Any] | Exception]]


@overload
def solve_many(
    spaces: Iterable[StateSpace[S] | Space[S]],
    jobs: int | None = None,
    executor: Executor | None = None,
    *,
    return_exceptions: Literal[False],
    **settings: Any,
) -> LazyList[Result[S]]: ...


@overload
def solve_many(
    spaces: Iterable[StateSpace[S] | Space[S]],
    jobs: int | None = None,
    executor: Executor | None = None,
    *,
    return_exceptions: bool = True,
    **settings: Any,
) -> LazyList[Result[S] | Exception]: ...


def solve_many(
    spaces: Iterable[StateSpace[S] | Space[S]],
    jobs: int | None = None,
    executor: Executor | None = None,
    *,
    return_exceptions: bool = True,
    **settings: Any,
) -> LazyList[Result[S] | Exception]:
    """Solve each space. Results come in input order, each as soon as it is known.

    They read like a list, but the searches run only while it is being read.

    spaces: any iterable of spaces; it may be endless.
    jobs: the number of worker processes; 0 for one on each core. By default there are none.
    executor: a `concurrent.futures` executor or a Dask client, to use instead. It is left open.
    return_exceptions: a search that fails gives its exception in place of a result, so that the
        others are not lost. If False, the exception is raised and the batch ends.
    settings: `algorithm`, `engine`, `limits`, `ignore`, `weight`, `width`, `maximize` and
        `admissible`, as for `solve`.

    Raises OptionError at once for a bad argument. What `spaces` raises comes after the results of
    the spaces before it.

    >>> moves = lambda n: [(n + 1, 1), (n * 2, 1)]
    >>> spaces = (Space([start], moves, lambda n: n == 10) for start in (1, 5, 10))
    >>> [result.cost for result in solve_many(spaces)]
    [4, 1, 0]
    """
    if jobs is not None and not (isinstance(jobs, int) and jobs >= 0):
        raise OptionError(f"jobs must be a whole number, 0 or more, not {jobs!r}")
    if executor is not None and not hasattr(executor, "submit"):
        raise OptionError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
    chosen = Settings(**settings).checked()
    items = ((space, space) for space in spaces)
    return LazyList(_results(_outcomes(chosen, items, jobs, executor), return_exceptions))


def _outcomes(
    settings: Settings, items: Iterable[Any], jobs: int | None, executor: Executor | None
) -> _Outcomes:
    if executor is not None and _is_shut_down(executor):
        message = (
            "the executor was shut down before the results were read, so it is not used;"
            " write list(solve_many(...)) inside its `with` block"
        )
        warnings.warn(message, stacklevel=1)
        executor = None
    if executor is None and jobs in (None, 1):
        yield from one_by_one(settings.solve, items)
    elif isinstance(executor, ThreadPoolExecutor):
        yield from _on_threads(settings, items, executor, jobs or executor._max_workers)
    else:
        yield from _on_workers(settings, items, jobs, executor)


def _is_shut_down(executor: Executor) -> bool:
    """Executors have no public way to tell; these are the standard ones' flags, and Dask's."""
    if any(getattr(executor, flag, None) is True for flag in ("_shutdown", "_shutdown_thread")):
        return not getattr(executor, "_broken", False)
    return getattr(getattr(executor, "_client", executor), "status", None) == "closed"


def _results(
    outcomes: Any, return_exceptions: bool
) -> Generator[Result[Any] | Exception, None, None]:
    with closing(outcomes):
        for space, outcome in outcomes:
            if isinstance(outcome, Result):
                outcome.space = space
            elif not return_exceptions:
                raise outcome
            yield outcome


def _on_workers(
    settings: Settings, items: Iterable[Any], jobs: int | None, executor: Executor | None
) -> _Outcomes:
    from statesearch.parallel.ordered import in_order
    from statesearch.parallel.pools import pool_for
    from statesearch.parallel.sender import Packer

    with closing(pool_for(jobs, executor)) as workers:
        job = partial(_solve_on_worker, settings.within(workers.memory_each()))
        yield from in_order(Packer(job), items, workers)


def _solve_on_worker(settings: Settings, space: Any) -> Result[Any]:
    from statesearch.parallel.worker import stop_if_abandoned

    result = settings.solve(space, stop_if_abandoned)
    result.closest  # noqa: B018 - the path is traced while the space is still there
    result.space = None  # the caller has it already
    return result


def _on_threads(
    settings: Settings, items: Iterable[Any], executor: Executor, size: int
) -> _Outcomes:
    """Threads share the spaces themselves, so nothing is pickled."""
    job = settings.within(memory.default_limit() // size).solve
    started: deque[tuple[Any, Future[Result[Any] | Exception]]] = deque()

    def collect(leave: int) -> _Outcomes:
        while started and (len(started) > leave or started[0][1].done()):
            space, future = started.popleft()
            yield space, future.result()

    try:
        for space, _ in items:
            started.append((space, executor.submit(attempt, job, space)))
            yield from collect(4 * size)
        yield from collect(0)
    except Exception:
        yield from collect(0)  # what `spaces` raised waits for the results before it
        raise
    finally:
        for _, future in started:
            future.cancel()
