"""Leads IDA* on several threads. They claim subtrees one by one, and meet after each iteration."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import closing
from itertools import accumulate, count
from time import perf_counter
from typing import cast

from statesearch.core.context import Found, OneCore, SearchContext, Slices
from statesearch.core.model import Model
from statesearch.engines.compiled.host.audit import Audit
from statesearch.engines.compiled.host.readout import path_to
from statesearch.engines.compiled.host.runner import begin, found_at, make_way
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


class _Climber:
    """One thread's stack."""

    def __init__(
        self, call: Callable[[base.KernelState], int], plan: Plan, model: Model, own: SearchContext
    ) -> None:
        self.workspace, self.context = Workspace(plan, model, recording=False), own
        self.kernel = cast(SharedDeepening, self.workspace.kernel)
        begin(self.workspace, call, model, own)
        self.workspace.grow_buffer(self.kernel.tally, TALLIED_POSITIONS)
        self.workspace.set_capacity()
        self.kernel.is_shared, self.outcome, self.has_searched = True, STEP_OVER, False
        self.audit, self._model = Audit(self.workspace, model), model

    def begin_iteration(self, bound: int, split: int) -> None:
        self.outcome = base.GO_ON
        self.kernel.begin_iteration(bound, split)

    def take_tally(self) -> list[int]:
        tally = self.workspace.view(self.kernel.tally)[:TALLIED_POSITIONS]
        counts: list[int] = tally.tolist()
        tally.cast("B")[:] = bytes(tally.nbytes)
        return counts

    def climb(self, claim: Callable[[], int], may_go_on: Callable[[], bool]) -> None:
        """Until the end of the iteration or of the search, or until a pause at which it may not."""
        kernel, workspace = self.kernel, self.workspace
        while self.outcome not in (STEP_OVER, base.GOAL) and not self.context.limit:
            if kernel.expanded >= kernel.pause_at:
                kernel.pause_at = kernel.expanded + EXPANSIONS_PER_CALL
            self.outcome = workspace.call(kernel)
            if self.outcome == NEEDS_TICKET:
                kernel.ticket = claim()
                self.has_searched |= kernel.ticket == kernel.subtrees
                kernel.phase = base.TO_TEST if kernel.ticket == kernel.subtrees else base.TO_TAKE
                continue
            kernel.report(workspace.plan, self.context, self.outcome)
            if self.outcome == base.PAUSED and not may_go_on():
                self.audit.check_progress()
                return
            try:
                make_way(workspace, self._model, self.outcome)
            except MemoryError:
                self.context.limit = "max_memory"


class Subtrees:
    """One search, as far as its first goal."""

    def __init__(
        self,
        call: Callable[[base.KernelState], int],
        plan: Plan,
        model: Model,
        context: SearchContext,
    ) -> None:
        self._plan, self._model, self._context = plan, model, context
        self._threads = Threads(context.threads)
        shares = [self._threads.share_of(context, context.threads) for _ in range(context.threads)]
        self._climbers = [_Climber(call, plan, model, own) for own in shares]

    def run(self) -> Slices:
        """Raises what a compiled search on one core does."""
        with closing(self._threads):
            try:
                yield from self._search()
                self._climbers[0].audit.check_end()
            finally:
                nearest = min(self._climbers, key=lambda climber: climber.kernel.nearest_estimate)
                tree, node = nearest.kernel.trees()[-1], nearest.kernel.nearest
                self._context.closest = path_to(nearest.workspace, self._model, tree, node)

    def _search(self) -> Slices:
        context, first = self._context, self._climbers[0]
        bound, split = first.kernel.bound, 0
        while True:
            active = self._climbers if split else [first]
            for climber in active:
                climber.begin_iteration(bound, split)
            claim = count(1).__next__
            while any(climber.outcome != STEP_OVER for climber in active):
                self._run_slice(active, claim)
                for climber in active:
                    if climber.outcome == base.GOAL:
                        yield self._goal_of(climber)
                        raise RuntimeError("a shared search cannot go on to a second goal")
                if context.limit:
                    return
                yield None
            bound = min(climber.kernel.next_bound for climber in active)
            if bound == INFINITY:
                return
            context.lower_bound = self._plan.costs.decode(bound)
            if bound > first.kernel.max_cost:
                context.limit = "max_cost"
                return
            split = self._next_split(active, split)

    def _run_slice(self, active: list[_Climber], claim: Callable[[], int]) -> None:
        context, climbers, until = self._context, self._climbers, perf_counter() + SLICE_SECONDS

        def climb(climber: _Climber) -> None:
            nonlocal until
            climber.climb(claim, lambda: perf_counter() < until and not self._threads.is_stopped)
            if climber.outcome == base.GOAL:
                until = 0

        self._threads.map(climb, active)
        context.expanded = sum(climber.kernel.expanded for climber in climbers)
        context.generated = sum(climber.kernel.generated for climber in climbers)
        context.stored = max(climber.kernel.stored for climber in climbers)
        context.memory = sum(climber.workspace.used for climber in climbers)
        context.limit = next(filter(None, (climber.context.limit for climber in climbers)), None)
        context.cores = max(sum(climber.has_searched for climber in climbers), 1)
        context.one_core = OneCore.NARROW if context.cores < len(climbers) else None

    def _next_split(self, active: list[_Climber], split: int) -> int:
        """Where the top is to end, by the tallies of the last iteration; 0 for one thread."""
        tallies = enumerate(zip(*(climber.take_tally() for climber in active), strict=True))
        taken = list(accumulate(each[0] if at < split else sum(each) for at, each in tallies))
        top = min(TOP_SHARE * taken[-1], MOST_TOP * len(self._climbers))
        return 0 if top < LEAST_TOP else 1 + sum(nodes < top for nodes in taken)

    def _goal_of(self, climber: _Climber) -> Found:
        return found_at(climber.workspace, self._model, climber.kernel.node, climber.audit)
