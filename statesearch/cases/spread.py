"""Answers cases on worker processes or on a cluster."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import replace
from typing import Any

from statesearch.cases.inputs import Place
from statesearch.cases.report import Report, Request
from statesearch.cases.shipping import PluginJob, with_globals
from statesearch.cases.solver import Solver
from statesearch.parallel.ordered import in_order
from statesearch.parallel.workers import Workers, workers_for
from statesearch.plugin.loaded import Plugin


def spread(
    plugin: Plugin,
    request: Request,
    cases: Iterable[tuple[Place, Any]],
    where: int | str,
    on_wait: Callable[[], object],
) -> Generator[tuple[Place, Report | Exception], None, None]:
    """A report for each case, in order. `where` is a number of jobs, or a scheduler's address."""
    with closing(_workers(where)) as workers:
        request = replace(request, settings=request.settings.within(workers.memory_each()))
        job, items = PluginJob(Solver, plugin, request), with_globals(plugin, cases)
        yield from in_order(job, items, workers, brought=[plugin.module], on_wait=on_wait)


def _workers(where: int | str) -> Workers:
    if isinstance(where, int):
        return workers_for(where, None)
    from statesearch.parallel.cluster import Cluster

    return Cluster.at(where)
