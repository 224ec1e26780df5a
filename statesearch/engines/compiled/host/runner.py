"""Runs a compiled search as a generator, just as an interpreted one runs."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from statesearch.core.budget import LimitReached
from statesearch.core.context import (
    CostsDiffer,
    FellBack,
    Found,
    Outgrown,
    SearchContext,
    Slices,
    Terms,
)
from statesearch.core.model import Model
from statesearch.engines.compiled.host.audit import Audit
from statesearch.engines.compiled.host.readout import NodeVisits, path_to, rows_of, states_in
from statesearch.engines.compiled.host.workspace import Workspace, point
from statesearch.engines.compiled.kernels import base
from statesearch.engines.compiled.kernels.base import KernelState
from statesearch.engines.compiled.storage.nodes import ROOT
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.engines.meeting import mirrored_cost
from statesearch.jit.errors import Fault
from statesearch.space import Cost, never

# The last workspace is kept for the next search if it is no larger than this.
SPARE_BYTES = 32 << 20
# The interpreter takes over a state with more moves than this, as they may be endless.
MAX_MOVES = 1 << 21

ROOM_WANTED = {
    base.FULL: Workspace.make_room,
    base.OUTSIDE_BOX: Workspace.widen_box,
    base.TOO_MANY_MOVES: Workspace.grow_pending,
}

_spare: list[Workspace] = []


def run_compiled(
    call: Callable[[KernelState], int], plan: Plan, model: Model, context: SearchContext
) -> Slices:
    """`call` is the machine code of `loop.run`. Raises FellBack and Outgrown."""
    workspace = _workspace_for(plan, model, context.terms)
    runner = Runner(workspace, call, model, context)
    if context.terms.record:
        context.visits = NodeVisits(workspace)
    try:
        with faults_explained():
            yield from _slices(runner, context)
    finally:
        del workspace.call, workspace.terms, workspace.starts  # they hold the space's data
        is_sound = workspace.is_reusable and workspace.kernel.task == base.SEARCH
        if is_sound and workspace.reserved <= SPARE_BYTES:
            _spare[:] = [workspace]


def _slices(runner: Runner, context: SearchContext) -> Slices:
    kernel, audit, outcome = runner.kernel, runner.audit, base.PAUSED
    try:
        while outcome != base.EXHAUSTED:
            kernel.pause_at, outcome = context.pause_at, base.PAUSED
            outcome = runner.run()
            if outcome == base.PAUSED:
                audit.check_progress()
                yield None
            elif outcome == base.GOAL:
                node, cost = kernel.goal(runner.plan)
                yield None if runner.skips(node) else runner.found(node, cost)
                kernel.max_cost = runner.plan.costs.highest_within(context.terms.max_cost)
            elif outcome == base.IMPROVED:
                runner.note_best()
                yield context.best
        runner.note_best()
        audit.check_end()
    except LimitReached as reached:
        # The audit needs a whole index, which a limit on time or memory may have left half built.
        is_whole = reached.limit not in ("max_seconds", "max_memory")
        runner.note_best(audited=is_whole)
        if is_whole:
            audit.check_end()
        raise
    except GeneratorExit:
        runner.note_best(audited=False)
        raise
    finally:
        if outcome != base.GOAL or kernel.MEETS:  # a meeting may cost more than `max_cost`
            context.closest = runner.path_to_nearest()


class Runner:
    """Calls the machine code on one workspace, and makes room whenever that asks for it."""

    def __init__(
        self,
        workspace: Workspace,
        call: Callable[[KernelState], int],
        model: Model,
        context: SearchContext,
    ) -> None:
        """Set up a search in an empty workspace. Raises FellBack."""
        kernel, plan = workspace.kernel, workspace.plan
        if context.terms.record and not plan.states.keeps_all:
            raise FellBack("states that are equal may differ, in a class or in a field")
        if not plan.states.holds(model.starts):
            raise FellBack("one of the starts is far longer than the others")
        self.workspace, self.kernel, self.plan = workspace, kernel, plan
        self.model, self.context, self.audit = model, context, Audit(workspace, model)
        workspace.call, workspace.terms = call, context.terms
        ints = chain.from_iterable(zip(*plan.states.encode(model.starts), strict=True))
        workspace.starts = array("q", ints)
        point(kernel.starts, workspace.starts)
        kernel.start_count = len(model.starts)
        kernel.begin(model, plan, context)
        workspace.set_capacity()

    def run(self) -> int:
        """Go on to an outcome that is the caller's to handle, and bring the context up to date.

        Raises LimitReached, or the reason why the search must begin again in another way.
        """
        workspace, kernel, context = self.workspace, self.kernel, self.context
        while True:
            outcome = workspace.call(kernel)
            kernel.report(self.plan, context, outcome)
            context.memory = workspace.used + getattr(workspace.call, "kept_bytes", 0)
            if limit := kernel.limit_at(outcome):
                raise LimitReached(limit)
            self._refuse(outcome)
            if outcome not in ROOM_WANTED:
                return outcome
            self._make_room(outcome)

    def skips(self, goal: int) -> bool:
        """Whether the caller has no use for the path to this node."""
        skips_goal, plan = self.context.terms.skips_goal, self.plan
        if skips_goal is never or not plan.states.faithful:
            return False
        return skips_goal(*states_in(plan, rows_of(self.workspace, self.kernel.nodes, [goal]), 1))

    def found(self, node: int, cost: Cost, audited: bool = True) -> Found:
        """The path to a goal. Raises AuditFailed."""
        if self.kernel.MEETS:
            cost = mirrored_cost(self.model, self._path_to(node)(), cost)
            self.context.raise_bound(cost)
        if audited:
            self.audit.check_goal(node, cost)
        return Found(cost, self._path_to(node))

    def note_best(self, audited: bool = True) -> None:
        """Put the best goal so far in the context, in a search that goes on past goals."""
        node, best = self.kernel.best_node(), self.context.best
        if node != ROOT:
            cost = self.kernel.cost_of(self.plan, node)
            if not best or cost < best.cost:
                self.context.best = self.found(node, cost, audited)

    def path_to_nearest(self) -> Callable[[], list[Any]]:
        return path_to(self.workspace, self.model, self.kernel.trees()[-1], self.kernel.nearest)

    def _path_to(self, node: int) -> Callable[[], list[Any]]:
        return path_to(self.workspace, self.model, self.kernel.nodes, node)

    def _refuse(self, outcome: int) -> None:
        kernel, plan, model = self.kernel, self.plan, self.model
        if outcome == base.COSTS_DIFFER:
            raise CostsDiffer(kernel.nodes.state(plan, kernel.node))
        if outcome == base.TOO_NARROW:
            raise Outgrown(plan.packing.widened(_ints_that_do_not_fit(self.workspace, model)))
        if outcome == base.TOO_MANY_MOVES and kernel.pending.capacity >= MAX_MOVES:
            raise FellBack(f"a state has more than {MAX_MOVES:,} moves")
        if outcome in (base.IMPROVED, base.DEEPER, base.CYCLE):
            kernel.refuse_cycles(model, plan, outcome, lambda node: self._path_to(node)())

    def _make_room(self, outcome: int) -> None:
        try:
            ROOM_WANTED[outcome](self.workspace)
        except MemoryError:
            self.workspace.is_reusable = False
            raise LimitReached("max_memory") from None
        self.workspace.check_time()


@contextmanager
def faults_explained() -> Iterator[None]:
    """Turn the faults of machine code into the engine's."""
    try:
        yield
    except Fault as fault:
        fault.__traceback__ = None  # or a cycle would keep the tables and the user's buffers
        raise (Outgrown(None) if fault.outgrown else FellBack(str(fault))) from None


def _ints_that_do_not_fit(workspace: Workspace, model: Model) -> list[Sequence[int]]:
    kernel, plan, states = workspace.kernel, workspace.plan, model.starts
    try:
        if kernel.node != ROOT:
            state = kernel.nodes.state(plan, kernel.node)
            edges = kernel.moves_out(model, plan, state)
            states = tuple(edge[0] for edge in islice(edges, MAX_MOVES))
        return plan.states.encode(states)
    except Exception as error:  # the interpreter will meet it too, and report it properly
        raise FellBack(f"successors raises {type(error).__name__}") from None


def _workspace_for(plan: Plan, model: Model, terms: Terms) -> Workspace:
    try:
        workspace = _spare.pop()
    except IndexError:
        pass
    else:
        is_tight = terms.memory_is_limited and terms.max_memory() < 4 * SPARE_BYTES
        if workspace.plan.origin is plan.origin and not terms.record and not is_tight:
            workspace.plan = plan
            workspace.empty()
            return workspace
    return Workspace(plan, model, terms.record)
