"""IDA*. The nodes are a stack: the current path, and the siblings that wait beside it.

The table chains the nodes of the path by their hash, which `behind` holds.
"""

from __future__ import annotations

from typing import Any

from statesearch.core.model import Model
from statesearch.engines.compiled.nodes import add_node, added, float_mark, is_nearest, key_for
from statesearch.engines.compiled.table import hash_of
from statesearch.engines.compiled.work import (
    EXHAUSTED,
    GO_ON,
    ON_PATH,
    TOO_DEAR,
    TOO_MANY,
    UNBOUNDED,
    Plan,
    Work,
)
from statesearch.jit.memory import wrapping


@wrapping
def take(model: Model, plan: Plan, work: Work) -> int:
    node = work.count - 1
    while node >= 0 and work.marks[node] & ON_PATH:
        work.slots[work.behind[node] & len(work.slots) - 1] = work.rivals[node]
        node -= 1
    work.node, work.count = node, node + 1
    work.saved_count = min(work.saved_count, work.count)
    if node >= 0:
        work.key = work.keys[node]
        work.marks[node] |= ON_PATH
        _chain(work, node)
        return GO_ON
    if work.next_bound == UNBOUNDED:
        return EXHAUSTED
    work.bound, work.next_bound = work.next_bound, UNBOUNDED
    return TOO_DEAR if work.bound > work.max_cost else GO_ON


@wrapping
def _chain(work: Work, node: int) -> None:
    slot = work.behind[node] & len(work.slots) - 1
    work.rivals[node] = work.slots[slot]
    work.slots[slot] = node + work.base


@wrapping
def visit(model: Model, plan: Plan, work: Work) -> None:
    """The stack moves on, so the way to the nearest node is saved; only its new part is copied."""
    if is_nearest(model, plan, work):
        for node in range(work.saved_count, work.count):
            work.saved_rows.write(node, work.rows.read(node, plan.states.size))
            work.saved_parents[node] = work.parents[node]
        work.nearest, work.saved_count = work.node, work.count


@wrapping
def dispatch(model: Model, plan: Plan, work: Work, state: Any, step: int, is_float: bool) -> bool:
    mark = float_mark(plan, work, is_float)
    cost = added(plan, work.costs[work.node], step, mark)
    return key_for(model, plan, state, cost, mark) >= work.next_bound


@wrapping
def offer(model: Model, plan: Plan, work: Work, state: Any, step: int, is_float: bool) -> int:
    mark = float_mark(plan, work, is_float)
    cost = added(plan, work.costs[work.node] if work.node >= 0 else 0, step, mark)
    key = key_for(model, plan, state, cost, mark)
    if key >= work.next_bound:
        return GO_ON
    words = plan.states.words(state)
    code = hash_of(words)
    rival = work.slots[code & len(work.slots) - 1] - work.base
    while rival >= 0:
        if work.behind[rival] == code and work.rows.read(rival, len(words)) == words:
            return GO_ON
        rival = work.rivals[rival] - work.base
    if key > work.bound:
        work.next_bound = key
        return GO_ON
    if work.count >= work.max_states:
        return TOO_MANY
    node = add_node(plan, work, state)  # the rows have the full width
    work.stored = max(work.stored, work.count)
    work.costs[node], work.keys[node] = cost, key
    work.marks[node], work.behind[node] = mark, code
    return GO_ON


@wrapping
def reindex(model: Model, plan: Plan, work: Work) -> None:
    for node in range(work.first, work.last):
        if work.marks[node] & ON_PATH:
            _chain(work, node)
