"""`solve_many`."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import Any, Literal, overload

from statesearch import memory
from statesearch.errors import OptionError
from statesearch.parallel.serial import attempt, one_by_one
from statesearch.result import Result
from statesearch.settings import Settings
from statesearch.space import S, Space, StateSpace

_Outcomes = Iterator[tuple[Any, Result[Any] | Exception]]


@overload
def solve_many(
    spaces: Iterable[StateSpace[S] | Space[S]],
    jobs: int | None = None,
    executor: Executor | None = None,
    *,
    return_exceptions: Literal[False],
    **settings: Any,
) -> Iterator[Result[S]]: ...


@overload
def solve_many(
    spaces: Iterable[StateSpace[S] | Space[S]],
    jobs: int | None = None,
    executor: Executor | None = None,
    *,
    return_exceptions: bool = True,
    **settings: Any,
) -> Iterator[Result[S] | Exception]: ...


def solve_many(
    spaces: Iterable[StateSpace[S] | Space[S]],
    jobs: int | None = None,
    executor: Executor | None = None,
    *,
    return_exceptions: bool = True,
    **settings: Any,
) -> Iterator[Result[S] | Exception]:
    """Solve each space. Results come in input order, each as soon as it is known.

    jobs: the number of worker processes; 0 for one on each core. By default there are none.
    executor: a `concurrent.futures` executor or a Dask client, to use instead. It is left open.
    return_exceptions: a search that fails gives its exception in place of a result, so that the
        others are not lost. If False, the exception is raised and the batch ends.
    settings: `algorithm`, `engine`, `limits`, `ignore`, `weight` and `width`, as for `solve`.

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
    outcomes: _Outcomes
    if executor is None and jobs in (None, 1):
        outcomes = one_by_one(chosen.solve, items)
    elif isinstance(executor, ThreadPoolExecutor):
        outcomes = _on_threads(chosen, items, executor, jobs or executor._max_workers)
    else:
        outcomes = _on_workers(chosen, items, jobs, executor)
    return _results(outcomes, return_exceptions)


def _results(outcomes: Any, return_exceptions: bool) -> Iterator[Result[Any] | Exception]:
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
    from statesearch.parallel.workers import workers_for

    with closing(workers_for(jobs, executor)) as workers:
        job = partial(_solve_afar, settings.within(workers.memory_each()))
        yield from in_order(job, items, workers)


def _solve_afar(settings: Settings, space: Any) -> Result[Any]:
    result = settings.solve(space)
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
