"""Leads IDA* on several threads. They claim subtrees one by one, and meet after each iteration."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from itertools import accumulate, count
from time import perf_counter
from typing import cast

from statesearch.core.budget import LimitReached
from statesearch.core.context import OneCore, SearchContext, Slices
from statesearch.core.model import Model
from statesearch.engines.compiled.host.runner import Runner
from statesearch.engines.compiled.host.workspace import Workspace
from statesearch.engines.compiled.kernels import base
from statesearch.engines.compiled.kernels.sharded.base import NEEDS_TICKET, STEP_OVER
from statesearch.engines.compiled.kernels.sharded.idastar import SharedDeepening
from statesearch.engines.compiled.shards.team import Threads
from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.plan import Plan

SLICE_SECONDS = 0.04
EXPANSIONS_PER_CALL = 1 << 13  # so long may a thread keep the others waiting at the end of a slice
TALLIED_POSITIONS = 1 << 10
# The top, which every thread walks, is this share of the last iteration, up to so many nodes for
# each thread. If that makes fewer than the least, one thread does the whole iteration.
TOP_SHARE, LEAST_TOP, MOST_TOP = 1 / 256, 8, 512


class _Worker:
    """One thread's stack."""

    def __init__(
        self, call: Callable[[base.KernelState], int], plan: Plan, model: Model, own: SearchContext
    ) -> None:
        self.workspace = Workspace(plan, model, recording=False)
        self.runner = Runner(self.workspace, call, model, own)
        self.kernel = cast(SharedDeepening, self.workspace.kernel)
        self.workspace.grow_buffer(self.kernel.tally, TALLIED_POSITIONS)
        self.kernel.is_shared, self.outcome, self.has_searched = True, STEP_OVER, False

    def begin_iteration(self, bound: int, split: int) -> None:
        self.outcome = base.GO_ON
        self.kernel.begin_iteration(bound, split)

    def take_tally(self) -> list[int]:
        tally = self.workspace.view(self.kernel.tally)[:TALLIED_POSITIONS]
        counts: list[int] = tally.tolist()
        tally.cast("B")[:] = bytes(tally.nbytes)
        return counts

    def search(self, claim: Callable[[], int], may_go_on: Callable[[], bool]) -> None:
        """Until the end of the iteration or of the search, or until a pause at which it may not."""
        kernel = self.kernel
        while self.outcome not in (STEP_OVER, base.GOAL):
            if kernel.expanded >= kernel.pause_at:
                kernel.pause_at = kernel.expanded + EXPANSIONS_PER_CALL
            self.outcome = self.runner.run()
            if self.outcome == NEEDS_TICKET:
                kernel.ticket = claim()
                self.has_searched |= kernel.ticket == kernel.subtrees
                kernel.phase = base.TO_TEST if kernel.ticket == kernel.subtrees else base.TO_TAKE
            elif self.outcome == base.PAUSED and not may_go_on():
                self.runner.audit.check_progress()
                return


class Subtrees:
    """One search, as far as its first goal."""

    def __init__(
        self,
        call: Callable[[base.KernelState], int],
        plan: Plan,
        model: Model,
        context: SearchContext,
    ) -> None:
        cores = context.terms.settings.threads
        self._plan, self._context, self._threads = plan, context, Threads(cores)
        shares = [self._threads.share_of(context, cores) for _ in range(cores)]
        self._workers = [_Worker(call, plan, model, own) for own in shares]

    def run(self) -> Slices:
        """Raises what a compiled search on one core does."""
        with closing(self._threads):
            try:
                yield from self._search()
                self._workers[0].runner.audit.check_end()
            finally:
                nearest = min(self._workers, key=lambda worker: worker.kernel.nearest_estimate)
                self._context.closest = nearest.runner.path_to_nearest()

    def _search(self) -> Slices:
        context, first = self._context, self._workers[0]
        bound, split = first.kernel.bound, 0
        while True:
            active = self._workers if split else [first]
            for worker in active:
                worker.begin_iteration(bound, split)
            claim = count(1).__next__
            while any(worker.outcome != STEP_OVER for worker in active):
                self._run_slice(active, claim)
                for worker in active:
                    if worker.outcome == base.GOAL:
                        yield worker.runner.found(*worker.kernel.goal(self._plan))
                        raise RuntimeError("a shared search cannot go on to a second goal")
                yield None
            bound = min(worker.kernel.next_bound for worker in active)
            if bound == INFINITY:
                return
            context.lower_bound = self._plan.costs.decode(bound)
            if bound > first.kernel.max_cost:
                raise LimitReached("max_cost")
            split = self._next_split(active, split)

    def _run_slice(self, active: list[_Worker], claim: Callable[[], int]) -> None:
        until = perf_counter() + SLICE_SECONDS

        def search(worker: _Worker) -> None:
            nonlocal until
            worker.search(claim, lambda: perf_counter() < until)
            if worker.outcome == base.GOAL:
                until = 0

        try:
            self._threads.map(search, active)
        finally:
            self._count()

    def _count(self) -> None:
        context, workers = self._context, self._workers
        context.expanded = sum(worker.kernel.expanded for worker in workers)
        context.generated = sum(worker.kernel.generated for worker in workers)
        context.stored = max(worker.kernel.stored for worker in workers)
        context.memory = sum(worker.workspace.used for worker in workers)
        context.cores = max(sum(worker.has_searched for worker in workers), 1)
        context.one_core = OneCore.NARROW if context.cores < len(workers) else None

    def _next_split(self, active: list[_Worker], split: int) -> int:
        """Where the top is to end, by the tallies of the last iteration; 0 for one thread."""
        tallies = enumerate(zip(*(worker.take_tally() for worker in active), strict=True))
        taken = list(accumulate(each[0] if at < split else sum(each) for at, each in tallies))
        top = min(TOP_SHARE * taken[-1], MOST_TOP * len(self._workers))
        return 0 if top < LEAST_TOP else 1 + sum(nodes < top for nodes in taken)
