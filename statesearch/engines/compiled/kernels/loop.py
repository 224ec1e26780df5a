"""The loop that all kernels share. It can stop and go on between any two steps."""

from __future__ import annotations

from statesearch.core.model import Model
from statesearch.engines.compiled.kernels import base
from statesearch.engines.compiled.kernels.base import GO_ON, KernelState
from statesearch.engines.compiled.storage.index import hash_of
from statesearch.engines.compiled.storage.nodes import ROOT
from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.jit.memory import (
    TICKS_PER_SLICE,
    any_order,
    may_skip_item,
    read_words,
    settle,
    ticks,
    wrapping,
    write_words,
)

STARTS_AT_ONCE = 256


def run(model: Model, plan: Plan, kernel: KernelState) -> int:
    """The entry to the machine code."""
    may_skip_item(2, 3)  # the label of `(state, cost, label)`: the search never reads it
    settle(plan.states)
    if kernel.task == base.SEARCH:
        return _search(model, plan, kernel)
    if kernel.task == base.REINDEX:
        kernel.reindex(model, plan)
    elif model.heuristic is not None or model.dominance is not None:
        _describe(model, plan, kernel)
    return GO_ON


@wrapping
def _search(model: Model, plan: Plan, kernel: KernelState) -> int:
    """Take a node, expand it, and offer its moves. They may wait, to be offered in a batch."""
    outcome = kernel.held_outcome
    while True:
        if kernel.pending.count and not kernel.probing and (outcome or not kernel.may_batch(model)):
            refusal = _offer_pending(model, plan, kernel)
            if refusal:
                kernel.held_outcome = outcome
                return refusal
        if outcome:
            kernel.held_outcome = GO_ON
            return outcome
        if kernel.phase == base.TO_TAKE:
            if kernel.receive(model, plan):
                continue
            if outcome := kernel.take(model, plan):
                continue
            kernel.phase = base.TO_TEST
        if kernel.node == ROOT:
            outcome = _generate_starts(plan, kernel)
        else:
            outcome = _expand(model, plan, kernel)
        if kernel.probing:  # the audit wants this one expansion, with its moves still pending
            return outcome


def _generate_starts(plan: Plan, kernel: KernelState) -> int:
    """The starts are the free moves out of ROOT. They are taken in a part at a time."""
    if ticks() > TICKS_PER_SLICE:
        return base.PAUSED
    end, size = min(kernel.next_start + STARTS_AT_ONCE, kernel.start_count), plan.states.size
    for index in range(kernel.next_start, end):
        row, fits = plan.packing.pack(read_words(kernel.starts, index * size, size))
        if not fits:
            return base.TOO_NARROW
        kernel.pending.push(Move(ROOT, row), kernel.generated, 0)
    kernel.next_start = end
    if end == kernel.start_count:
        kernel.next_start, kernel.phase = 0, base.TO_TAKE
    return GO_ON


@any_order
@wrapping
def _expand(model: Model, plan: Plan, kernel: KernelState) -> int:
    """If this stops half-way, it is done again. Moves that were stored are then repeats."""
    state, pending = kernel.nodes.state(plan, kernel.node), kernel.pending
    if kernel.phase == base.TO_TEST:
        if kernel.expanded < kernel.pause_at and ticks() <= TICKS_PER_SLICE:
            kernel.visit(model, plan)
        elif not kernel.probing:
            return base.PAUSED
        kernel.phase = base.TO_EXPAND
        if (kernel.TESTS_ON_EXPANSION or kernel.probing) and model.is_goal(state):
            outcome = base.GOAL if kernel.probing else kernel.reach_goal(model, plan)
            if outcome or kernel.phase == base.TO_TAKE:
                return outcome
    generated, earlier = kernel.generated, pending.count
    for edge in kernel.moves_out(model, plan, state):
        move = plan.move(kernel.node, edge)
        generated += 1
        # No move may overtake one that is pending, or ties would break in another order.
        if not pending.count and kernel.try_fast_path(model, plan, move):
            continue
        move = plan.packed(move)
        if not move.fits or pending.count == pending.capacity:
            pending.count = earlier
            return base.TOO_MANY_MOVES if move.fits else base.TOO_NARROW
        code = 0
        if kernel.index.hashed:
            code = hash_of(plan.key(model, move))
            kernel.index.prefetch_slot(code)
        pending.push(move, generated, code)
    kernel.expanded, kernel.generated, kernel.phase = kernel.expanded + 1, generated, base.TO_TAKE
    return GO_ON


@wrapping
def _offer_pending(model: Model, plan: Plan, kernel: KernelState) -> int:
    pending = kernel.pending
    if not kernel.has_room(pending.count - pending.first):
        return base.FULL
    if kernel.index.hashed:
        for index in range(pending.first, pending.count):
            kernel.fetch_rival(plan, pending.code(plan, index))
    for index in range(pending.first, pending.count):
        if refusal := kernel.offer(model, plan, pending.move(plan, index)):
            pending.first = index
            if refusal == base.MAX_STATES:
                kernel.generated = pending.number(plan, index)
            return refusal
    pending.first = pending.count = 0
    return GO_ON


def _describe(model: Model, plan: Plan, kernel: KernelState) -> None:
    """For the audit: write out the words of the hints at the pending move `first`."""
    move = kernel.pending.move(plan, kernel.first)
    words: tuple[int, ...] = (plan.estimate(model, move)[0],)
    if model.dominance is not None:
        place, resources = plan.dominance(model, plan.state_of(move))
        words = (*words, *plan.places.words(place), *plan.resources.words(resources))
    write_words(kernel.output, 0, words)
