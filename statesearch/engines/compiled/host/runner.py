"""Runs a compiled search as a generator, just as an interpreted one runs."""

from __future__ import annotations

from array import array
from collections.abc import Callable
from itertools import chain

from statesearch.core.model import Model
from statesearch.core.run import CostsDiffer, FellBack, Found, SearchContext, Slices
from statesearch.engines.compiled.host.readout import NodeVisits, path_to
from statesearch.engines.compiled.host.workspace import Workspace, point
from statesearch.engines.compiled.kernels import base
from statesearch.engines.compiled.kernels.base import KernelState
from statesearch.engines.compiled.storage.plan import Plan
from statesearch.jit.errors import Fault

# The last workspace is kept for the next search if it is no larger than this.
SPARE_BYTES = 32 << 20

_spare: list[Workspace] = []


def run_compiled(
    call: Callable[[KernelState], int], plan: Plan, model: Model, context: SearchContext
) -> Slices:
    """`call` is the machine code of `loop.run`. Raises FellBack at a fault."""
    if context.record and not plan.states.keeps_classes:
        raise FellBack("some states are NamedTuples and some are plain tuples")
    workspace = _workspace_for(plan, model, context)
    workspace.call, workspace.limit = call, context.max_memory
    kernel, outcome = workspace.kernel, base.PAUSED
    starts = array("q", chain.from_iterable(zip(*plan.states.encode(model.starts), strict=True)))
    point(kernel.starts, starts)
    kernel.start_count = len(model.starts)
    kernel.begin(plan, context)
    if context.record:
        context.visits = NodeVisits(workspace)
    try:
        try:
            while outcome != base.EXHAUSTED and not context.limit:
                kernel.pause_at = context.pause_at
                outcome = call(kernel)
                kernel.report(plan, context, outcome)
                context.memory = workspace.used
                if outcome == base.PAUSED:
                    yield None
                elif outcome == base.GOAL:
                    path = path_to(workspace, model, kernel.nodes, kernel.node)
                    yield Found(kernel.cost_of(plan, kernel.node), path)
                elif outcome == base.COSTS_DIFFER:
                    raise CostsDiffer(kernel.nodes.state(plan, kernel.node))
                elif outcome == base.FULL:
                    workspace.make_room(kernel.needed)
                elif outcome == base.OUTSIDE_BOX:
                    workspace.include_stray()
                elif outcome == base.TOO_NARROW:
                    workspace.widen()
        except MemoryError:
            context.limit = "max_memory"
        except GeneratorExit:
            pass
        if outcome != base.GOAL:
            context.closest = path_to(workspace, model, kernel.trees()[-1], kernel.nearest)
    except Fault as fault:
        raise FellBack(str(fault)) from None
    finally:
        del workspace.call, workspace.limit  # they hold the space's data
    if context.limit != "max_memory" and not context.record and workspace.reserved <= SPARE_BYTES:
        _spare[:] = [workspace]


def _workspace_for(plan: Plan, model: Model, context: SearchContext) -> Workspace:
    try:
        workspace = _spare.pop()
    except IndexError:
        pass
    else:
        if workspace.plan is plan and not context.record and context.max_memory() > 4 * SPARE_BYTES:
            workspace.empty()
            return workspace
    return Workspace(plan, model, context.record)
