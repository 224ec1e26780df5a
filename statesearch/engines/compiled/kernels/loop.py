"""The loop that all kernels share. It can stop and go on between any two steps."""

from __future__ import annotations

from statesearch.core.model import Model
from statesearch.engines.compiled.kernels.base import (
    FULL,
    GO_ON,
    GOAL,
    PAUSED,
    REINDEX,
    TO_EXPAND,
    TO_TAKE,
    TO_TEST,
    TRACE,
    KernelState,
)
from statesearch.engines.compiled.storage.nodes import ROOT
from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.jit.memory import ticks, wrapping

# A slice also ends after this many turns of the space's own loops.
TICKS_PER_SLICE = 1 << 22


def run(model: Model, plan: Plan, kernel: KernelState) -> int:
    """The entry to the machine code."""
    if kernel.task == REINDEX:
        kernel.reindex(model, plan)
    elif kernel.task == TRACE:
        _trace(plan, kernel)
    else:
        return _search(model, plan, kernel)
    return GO_ON


@wrapping
def _search(model: Model, plan: Plan, kernel: KernelState) -> int:
    while True:
        if kernel.phase == TO_TAKE:
            if outcome := kernel.take(model, plan):
                return outcome
            kernel.phase = TO_TEST

        waiting, generated = [], 0
        if kernel.node == ROOT:
            for index in range(kernel.start_count):
                size = plan.states.size
                words = tuple([kernel.starts[index * size + at] for at in range(size)])
                waiting.append((Move(ROOT, plan.states.value(words), 0, False), 0))
        else:
            state = kernel.nodes.state(plan, kernel.node)
            if kernel.phase == TO_TEST:
                if kernel.expanded >= kernel.pause_at or ticks() > TICKS_PER_SLICE:
                    return PAUSED
                kernel.visit(model, plan)
                kernel.phase = TO_EXPAND
                if model.is_goal(state):
                    kernel.reach_goal(model, plan)
                    return GOAL
            for edge in model.successors(state):
                move = plan.move(kernel.node, edge)
                generated += 1
                in_turn = not kernel.FAST_PATH_STORES or not waiting
                if not (in_turn and kernel.try_fast_path(model, plan, move)):
                    waiting.append((move, generated))

        if not kernel.has_room(len(waiting)):
            kernel.needed = len(waiting)
            return FULL
        for move, number in waiting:
            if outcome := kernel.offer(model, plan, move):
                kernel.needed = number
                return outcome
        if kernel.node != ROOT:
            kernel.expanded += 1
            kernel.generated += generated
        kernel.phase = TO_TAKE


@wrapping
def _trace(plan: Plan, kernel: KernelState) -> None:
    """Write the states from node `first` back to a start, if they fit. `last` counts them."""
    node, size = kernel.first, plan.states.size
    kernel.last = 0
    while node != ROOT:
        if (kernel.last + 1) * size <= len(kernel.output):
            for index, word in enumerate(kernel.nodes.rows.read(node, size)):
                kernel.output[kernel.last * size + index] = word
        kernel.last += 1
        node = kernel.nodes.parents[node]
