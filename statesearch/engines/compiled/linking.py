"""Finds the edges among the states that a recorded search has visited."""

from __future__ import annotations

import ctypes
from array import array
from collections.abc import Callable
from functools import partial
from itertools import compress

from statesearch.core.model import Model
from statesearch.core.run import Incoming, Linker, Links
from statesearch.engines.compiled.loop import TICKS_PER_SLICE, checked_edge
from statesearch.engines.compiled.nodes import state_at
from statesearch.engines.compiled.table import slot_of
from statesearch.engines.compiled.work import Bytes, HalfWords, Plan, Words, Work
from statesearch.engines.compiled.workspace import STRETCH, Workspace
from statesearch.jit.errors import Fault, Unsupported
from statesearch.jit.memory import record, ticks, wrapping
from statesearch.jit.program import Call, compile_call

NUMBER, CONNECT = range(2)


@record
class _Job(Work):
    """A copy of the search's record, with a table of its own that has only visited nodes."""

    tight: int
    numbers: HalfWords  # by node: which visit it was
    # By visit.
    is_start: Bytes
    is_goal: Bytes
    newest: Words
    # By edge.
    edges: int
    link: Words
    source: Words
    cost: Words


def linker(space: Workspace, model: Model) -> Linker | None:
    """For int costs and no dominance. None if the model does not compile."""
    try:
        return partial(_links, compile_call(_run, [model], [space.plan, _Job]), space)
    except Unsupported:
        return None


def _links(call: Call, space: Workspace, tight: bool, check: Callable[[], None]) -> Links | None:
    """None after a fault, such as a state that A* reopened: Python then does the work."""
    job, count = _Job(), space.work.visit_count
    ctypes.memmove(ctypes.byref(job), ctypes.byref(space.work), ctypes.sizeof(Work))
    job.base, job.tight = 1, tight
    arrays = {
        "slots": array("i", [0]) * len(job.slots),
        "numbers": array("i", [0]) * job.count,
        "is_start": array("b", [0]) * count,
        "is_goal": array("b", [0]) * count,
        "newest": array("q", [-1]) * count,
    }
    by_edge = {name: array("q") for name in ("link", "source", "cost")}
    for task in (NUMBER, CONNECT):
        job.task, job.first, job.needed = task, 0, 0
        while job.first < count:
            check()
            for column in by_edge.values() if job.needed else ():
                column.frombytes(bytes(8 * (job.needed + STRETCH)))
            for name, column in (arrays | by_edge).items():
                field = getattr(job, name)
                field.address, field.length = column.buffer_info()
            job.last, job.needed = min(job.first + STRETCH, count), 0
            try:
                call(job)
            except Fault:
                return None
    for column in by_edge.values():
        del column[job.edges :]
    starts, goals = (list(compress(range(count), arrays[name])) for name in ("is_start", "is_goal"))
    return Links(starts, goals, Incoming(arrays["newest"], **by_edge))


@wrapping
def _run(model: Model, plan: Plan, job: _Job) -> None:
    while job.first < job.last and ticks() <= TICKS_PER_SLICE and not job.needed:
        if job.task == NUMBER:
            _number(model, plan, job, job.visits[job.first])
        else:
            _connect(model, plan, job, job.visits[job.first])
        job.first += not job.needed


@wrapping
def _number(model: Model, plan: Plan, job: _Job, node: int) -> None:
    state = state_at(plan, job, node)
    slot = slot_of(model, plan, job, plan.places.words(state))
    if job.slots[slot]:
        raise ValueError("visits a state twice")
    job.slots[slot], job.numbers[node] = node + job.base, job.first
    job.is_start[job.first] = job.parents[node] < 0
    job.is_goal[job.first] = bool(model.is_goal(state))


@wrapping
def _connect(model: Model, plan: Plan, job: _Job, node: int) -> None:
    """Link the edges from a node; or, if there is no room for them, say how many they are."""
    edges = [checked_edge(plan, edge) for edge in model.successors(state_at(plan, job, node))]
    if job.edges + len(edges) > len(job.link):
        job.needed = len(edges)
        return
    for child, step, _ in edges:
        slot = slot_of(model, plan, job, plan.places.words(child))
        target = -1 if slot < 0 else job.slots[slot] - job.base
        if target < 0 or target == node:
            continue
        if not job.tight or step <= job.costs[target] - job.costs[node]:
            edge, number = job.edges, job.numbers[target]
            job.link[edge], job.source[edge], job.cost[edge] = job.newest[number], job.first, step
            job.newest[number], job.edges = edge, edge + 1
