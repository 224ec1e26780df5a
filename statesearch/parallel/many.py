"""`solve_many`."""

from __future__ import annotations

import warnings
from collections.abc import Generator, Iterable
from concurrent.futures import Executor
from contextlib import closing
from typing import Any, Literal, overload

from statesearch.core.settings import Settings
from statesearch.errors import OptionError
from statesearch.parallel.job import Job
from statesearch.parallel.lazy_list import LazyList
from statesearch.parallel.runner import run_jobs
from statesearch.parallel.sender import Packer
from statesearch.parallel.worker import stop_if_abandoned
from statesearch.result import Result
from statesearch.search.algorithm import checked, cluster_of
from statesearch.search.solve import FirstResult
from statesearch.space import AnySpace, S


@overload
def solve_many(
    spaces: Iterable[AnySpace[S]],
    jobs: int | None = None,
    executor: Executor | None = None,
    *,
    return_exceptions: Literal[False],
    **settings: Any,
) -> LazyList[Result[S]]: ...


@overload
def solve_many(
    spaces: Iterable[AnySpace[S]],
    jobs: int | None = None,
    executor: Executor | None = None,
    *,
    return_exceptions: bool = True,
    **settings: Any,
) -> LazyList[Result[S] | Exception]: ...


def solve_many(
    spaces: Iterable[AnySpace[S]],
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
    job = _Solve(checked(Settings(cluster=cluster_of(settings.pop("cluster", None)), **settings)))
    return LazyList(_results(job, iter(spaces), jobs, executor, return_exceptions))


def _results(
    job: Job,
    spaces: Iterable[Any],
    jobs: int | None,
    executor: Executor | None,
    return_exceptions: bool,
) -> Generator[Result[Any] | Exception, None, None]:
    if executor is not None and _is_shut_down(executor):
        message = (
            "the executor was shut down before the results were read, so it is not used;"
            " write list(solve_many(...)) inside its `with` block"
        )
        warnings.warn(message, stacklevel=1)
        executor = None
    with closing(run_jobs(job, ((each, each) for each in spaces), jobs, executor)) as outcomes:
        for space, outcome in outcomes:
            if isinstance(outcome, Result):
                outcome.space = space
            elif not return_exceptions:
                raise outcome
            yield outcome


def _is_shut_down(executor: Executor) -> bool:
    """Executors have no public way to tell; these are the standard ones' flags, and Dask's."""
    if any(getattr(executor, flag, None) is True for flag in ("_shutdown", "_shutdown_thread")):
        return not getattr(executor, "_broken", False)
    return getattr(getattr(executor, "_client", executor), "status", None) == "closed"


class _Solve(Job):
    def __call__(self, space: Any) -> Result[Any]:
        return FirstResult(space, self.settings).run()

    def packer(self) -> Packer:
        return Packer(self._on_worker)

    def _on_worker(self, space: Any) -> Result[Any]:
        result = FirstResult(space, self.settings, stop_if_abandoned).run()
        result.closest  # noqa: B018 - the path is traced while the space is still there
        result.space = None  # the caller has it already
        return result
