"""Runs a compiled search as a generator, just as an interpreted one runs."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from time import perf_counter

from statesearch.core.context import (
    CostsDiffer,
    FellBack,
    Found,
    LimitReached,
    Outgrown,
    SearchContext,
    Slices,
)
from statesearch.core.model import Model
from statesearch.engines.compiled.host.audit import Audit
from statesearch.engines.compiled.host.readout import NodeVisits, path_to
from statesearch.engines.compiled.host.workspace import Workspace, point
from statesearch.engines.compiled.kernels import base
from statesearch.engines.compiled.kernels.base import KernelState
from statesearch.engines.compiled.storage.nodes import ROOT
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.jit.errors import Fault

# The last workspace is kept for the next search if it is no larger than this.
SPARE_BYTES = 32 << 20
# The interpreter takes over a state with more moves than this, as they may be endless.
MAX_MOVES = 1 << 21

_spare: list[Workspace] = []


def run_compiled(
    call: Callable[[KernelState], int], plan: Plan, model: Model, context: SearchContext
) -> Slices:
    """`call` is the machine code of `loop.run`. Raises FellBack and Outgrown."""
    workspace = _workspace_for(plan, model, context)
    begin(workspace, call, model, context)
    if context.record:
        context.visits = NodeVisits(workspace)
    try:
        with faults_explained():
            yield from _slices(workspace, model, context)
    finally:
        del workspace.call, workspace.context, workspace.starts  # they hold the space's data
        is_sound = context.limit != "max_memory" and workspace.kernel.task == base.SEARCH
        if is_sound and not workspace.is_shared and workspace.reserved <= SPARE_BYTES:
            _spare[:] = [workspace]


def begin(
    workspace: Workspace, call: Callable[[KernelState], int], model: Model, context: SearchContext
) -> None:
    """Set up a search in an empty workspace. Raises FellBack."""
    kernel, plan = workspace.kernel, workspace.plan
    if context.record and not plan.states.keeps_all:
        raise FellBack("states that are equal may differ, in a class or in a field")
    if not plan.states.holds(model.starts):
        raise FellBack("one of the starts is far longer than the others")
    workspace.call, workspace.context = call, context
    ints = chain.from_iterable(zip(*plan.states.encode(model.starts), strict=True))
    workspace.starts = array("q", ints)
    point(kernel.starts, workspace.starts)
    kernel.start_count = len(model.starts)
    kernel.begin(model, plan, context)


@contextmanager
def faults_explained() -> Iterator[None]:
    """Turn the faults of machine code into the engine's."""
    try:
        yield
    except Fault as fault:
        fault.__traceback__ = None  # or a cycle would keep the tables and the user's buffers
        raise (Outgrown(None) if fault.outgrown else FellBack(str(fault))) from None


def _slices(workspace: Workspace, model: Model, context: SearchContext) -> Slices:
    kernel, plan, audit = workspace.kernel, workspace.plan, Audit(workspace, model)
    outcome = base.PAUSED
    try:
        workspace.set_capacity()
        while outcome != base.EXHAUSTED and not context.limit:
            kernel.pause_at = context.pause_at
            outcome = workspace.call(kernel)
            kernel.report(plan, context, outcome)
            context.memory = workspace.used + getattr(workspace.call, "kept_bytes", 0)
            if outcome == base.PAUSED:
                audit.check_progress()
                yield None
            elif outcome == base.GOAL:
                yield found_at(workspace, model, kernel.node, audit)
            elif outcome == base.IMPROVED:
                make_way(workspace, model, outcome)
                _note_best(workspace, model, audit)
                yield context.best
            else:
                make_way(workspace, model, outcome)
                if outcome >= base.FULL and perf_counter() >= context.pause_by:
                    context.check_time()
        _note_best(workspace, model, audit)
        audit.check_end()
    except MemoryError:
        context.limit = "max_memory"
        _note_best(workspace, model, audit)
    except (GeneratorExit, LimitReached):
        _note_best(workspace, model)
        raise
    finally:
        if outcome != base.GOAL:
            context.closest = path_to(workspace, model, kernel.trees()[-1], kernel.nearest)


def found_at(workspace: Workspace, model: Model, node: int, audit: Audit | None) -> Found:
    """The path to a goal. Raises AuditFailed."""
    cost = workspace.kernel.cost_of(workspace.plan, node)
    if audit:
        audit.check_goal(node, cost)
    return Found(cost, path_to(workspace, model, workspace.kernel.nodes, node))


def _note_best(workspace: Workspace, model: Model, audit: Audit | None = None) -> None:
    kernel, context = workspace.kernel, workspace.context
    if (node := kernel.best_node()) != ROOT and (
        not context.best or kernel.cost_of(workspace.plan, node) < context.best.cost
    ):
        context.best = found_at(workspace, model, node, audit)


def make_way(workspace: Workspace, model: Model, outcome: int) -> None:
    """Let the search go on, or raise the reason why it must begin again in another way."""
    kernel, plan = workspace.kernel, workspace.plan
    if outcome == base.FULL:
        workspace.make_room()
    elif outcome == base.OUTSIDE_BOX:
        workspace.include_stray()
    elif outcome == base.TOO_MANY_MOVES:
        if kernel.pending.capacity >= MAX_MOVES:
            raise FellBack(f"a state has more than {MAX_MOVES:,} moves")
        workspace.grow_pending()
    elif outcome == base.COSTS_DIFFER:
        raise CostsDiffer(kernel.nodes.state(plan, kernel.node))
    elif outcome in (base.IMPROVED, base.DEEPER, base.CYCLE):
        kernel.refuse_cycles(
            model, plan, outcome, lambda node: path_to(workspace, model, kernel.nodes, node)()
        )
    elif outcome == base.TOO_NARROW:
        raise Outgrown(plan.packing.widened(_ints_that_do_not_fit(workspace, model)))


def _ints_that_do_not_fit(workspace: Workspace, model: Model) -> list[Sequence[int]]:
    kernel, plan, states = workspace.kernel, workspace.plan, model.starts
    try:
        if kernel.node != ROOT:
            state = kernel.nodes.state(plan, kernel.node)
            edges = kernel.nodes.edges(model, plan, kernel.node, state)
            states = tuple(edge[0] for edge in islice(edges, MAX_MOVES))
        return plan.states.encode(states)
    except Exception as error:  # the interpreter will meet it too, and report it properly
        raise FellBack(f"successors raises {type(error).__name__}") from None


def _workspace_for(plan: Plan, model: Model, context: SearchContext) -> Workspace:
    try:
        workspace = _spare.pop()
    except IndexError:
        pass
    else:
        is_tight = context.memory_is_limited and context.max_memory() < 4 * SPARE_BYTES
        if workspace.plan is plan and not context.record and not is_tight:
            workspace.empty()
            return workspace
    return Workspace(plan, model, context.record)
