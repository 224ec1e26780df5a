"""Finds the edges among the states that a recorded search has visited."""

from __future__ import annotations

import ctypes
import re
from array import array
from collections import deque
from functools import partial
from typing import Any

from statesearch.core.budget import Budget
from statesearch.core.model import Model
from statesearch.core.visits import Incoming, Linker, Links
from statesearch.engines.compiled.host.workspace import NODES_PER_CALL, point, slots_for
from statesearch.engines.compiled.kernels.base import KernelState
from statesearch.engines.compiled.storage.plan import LESSONS, Move, Plan
from statesearch.jit.binding.call import Call, Program
from statesearch.jit.binding.recipe import Conversions
from statesearch.jit.errors import Fault, Unsupported
from statesearch.jit.frontend.program import compile_call
from statesearch.jit.memory import (
    TICKS_PER_SLICE,
    Bytes,
    HalfWords,
    Words,
    any_order,
    record,
    ticks,
    wrapping,
)

NUMBER, CONNECT = range(2)

_programs: deque[tuple[Plan, Program]] = deque(maxlen=16)


@record
class LinkingState(KernelState):
    """A copy of the search's state, with an index of its own that has only visited nodes."""

    tight: int
    needed: int  # room for the edges of a node, where there was none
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


def linker(plan: Plan, kernel: KernelState, model: Model, memory: object) -> Linker | None:
    """For a search with no dominance. None if the model does not compile.

    memory: whatever keeps the kernel's arrays alive.
    """
    try:
        call = _call_for(plan, model)
    except Unsupported:
        return None
    call.use_numberings(plan.states.numberings)
    return partial(_links, call, plan, kernel, memory)


def _call_for(plan: Plan, model: Model) -> Call:
    """Translating takes longer than linking, so the latest programs are kept."""
    for known, program in list(_programs):
        if known is plan and (call := program.bind([model], Conversions())):
            return call
    call = compile_call(_run, [model], [plan, LinkingState], lessons=LESSONS)
    _programs.appendleft((plan, call.program))
    return call


def linker_of_rows(
    plan: Plan, model: Model, rows: array[int], parents: array[int], costs: array[int]
) -> Linker | None:
    """The same for nodes that were visited in this order, and that have no index yet."""
    kernel = KernelState()
    nodes, index = kernel.nodes, kernel.index
    kernel.visit_count = nodes.count = len(costs)
    for field, column in ((nodes.rows, rows), (nodes.parents, parents), (nodes.costs, costs)):
        point(field, column)
    index.hashed, index.slots.length = True, slots_for(nodes.count)
    index.node_mask = len(index.slots) - 1
    return linker(plan, kernel, model, (rows, parents, costs))


def _links(
    call: Call,
    plan: Plan,
    kernel: KernelState,
    _memory: object,
    tight: bool,
    sources: int,
    budget: Budget,
) -> Links | None:
    """None after a fault, such as a state that A* reopened: Python then does the work."""
    if tight and not plan.costs.is_int:
        return None  # ties between floats need a tolerance
    job, count = LinkingState(), kernel.visit_count
    ctypes.memmove(ctypes.byref(job), ctypes.byref(kernel), ctypes.sizeof(KernelState))
    job.index.base, job.tight = 1, tight
    slots = array("i", [0]) * len(job.index.slots)
    point(job.index.slots, slots)
    arrays = {
        "numbers": array("i", [0]) * job.nodes.count,
        "is_start": array("b", [0]) * count,
        "is_goal": array("b", [0]) * count,
        "newest": array("q", [-1]) * count,
    }
    cost_code = "q" if plan.costs.is_int else "d"  # a float's word is its bits
    by_edge: Any = {"link": array("q"), "source": array("q"), "cost": array(cost_code)}
    zeros = b""  # made once, since reading new pages costs as much as writing them
    for task, end in ((NUMBER, count), (CONNECT, sources)):
        job.task, job.first, job.needed = task, 0, 0
        while job.first < end:
            budget.check()
            if 8 * job.needed > len(zeros):
                zeros = bytes(8 * (job.needed + min(count, NODES_PER_CALL)))
            for column in by_edge.values() if job.needed else ():
                budget.reserve(len(zeros))
                column.frombytes(zeros)
            for name, column in (arrays | by_edge).items():
                point(getattr(job, name), column)
            job.last, job.needed = min(job.first + NODES_PER_CALL, end), 0
            try:
                call(job)
            except Fault:
                return None
    for column in by_edge.values():
        del column[job.edges :]
    starts, goals = (_marked(arrays[name]) for name in ("is_start", "is_goal"))
    return Links(starts, goals, Incoming(arrays["newest"], **by_edge))


def _marked(flags: array[int]) -> list[int]:
    """The positions of the ones, found with no Python object for each zero."""
    return [match.start() for match in re.finditer(b"\x01", flags)]


@wrapping
def _run(model: Model, plan: Plan, job: LinkingState) -> None:
    while job.first < job.last and ticks() <= TICKS_PER_SLICE and not job.needed:
        if job.task == NUMBER:
            _number(model, plan, job, job.visited(job.first))
        else:
            _connect(model, plan, job, job.visited(job.first))
        job.first += not job.needed


@wrapping
def _number(model: Model, plan: Plan, job: LinkingState, node: int) -> None:
    state = job.nodes.state(plan, node)
    slot = job.index.find(model, plan, job.nodes, job.nodes.locate(model, plan, node)[0])
    if job.index.node_at(slot) >= 0:
        raise ValueError("visits a state twice")
    job.index.put(slot, node)
    job.numbers[node] = job.first
    job.is_start[job.first] = job.nodes.parents[node] < 0
    job.is_goal[job.first] = bool(model.is_goal(state))


@any_order
@wrapping
def _connect(model: Model, plan: Plan, job: LinkingState, node: int) -> None:
    """Link the edges from a node; or, if there is no room for them, say how many they are."""
    state = job.nodes.state(plan, node)
    moves = (plan.packed(plan.move(node, edge)) for edge in model.successors(state))
    edges = [(move.row, move.fits, move.step) for move in moves]
    if job.edges + len(edges) > len(job.link):
        job.needed = len(edges)
        return
    for row, fits, step in edges:
        slot = job.index.find(model, plan, job.nodes, plan.locate(model, Move(node, row))[0])
        target = -1 if slot < 0 or not fits else job.index.node_at(slot)
        if target < 0 or (target == node and job.tight):
            continue
        if not job.tight or step <= job.nodes.costs[target] - job.nodes.costs[node]:
            edge, number = job.edges, job.numbers[target]
            job.link[edge], job.source[edge], job.cost[edge] = job.newest[number], job.first, step
            job.newest[number], job.edges = edge, edge + 1
