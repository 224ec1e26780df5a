"""Dijkstra from the starts and from the goals at once. Both sides share the nodes and the index."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from statesearch.core.context import SearchContext
from statesearch.core.model import Model
from statesearch.engines.compiled.kernels.base import (
    EXHAUSTED,
    GO_ON,
    GOAL,
    MAX_COST,
    MAX_STATES,
    OUTSIDE_BOX,
    KernelState,
)
from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.heap import Heap
from statesearch.engines.compiled.storage.nodes import BACKWARD, DROPPED, FLOAT_COST, ROOT
from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.jit.memory import Array, HalfWords, record, wrapping
from statesearch.space import Cost


@record
class Bidirectional(KernelState):
    TESTS_ON_EXPANSION = False
    MEETS = True

    forward: Heap
    backward: Heap
    lead: int  # how many more states the forward side has reached
    starts_left: int  # the moves out of ROOT that come after these lead to goals
    opposite: HalfWords  # for a place's newest node: the other side's cheapest there, or -1
    best: int  # the cost of the cheapest meeting, which is between these two nodes
    forward_end: int
    backward_end: int

    @wrapping
    def take(self, model: Model, plan: Plan) -> int:
        if not (self._settle(self.forward) and self._settle(self.backward)):
            return self._join()
        bound = plan.costs.add(self.forward.top()[0], self.backward.top()[0], False)
        if bound >= self.best:
            return self._join()
        self.bound = bound
        if bound > self.max_cost:
            return MAX_COST
        if self.lead > 0:
            self.key, self.node = self.backward.top()
            self.backward.remove_top()
            return GO_ON
        self.key, self.node = self.forward.top()
        self.forward.remove_top()
        if model.is_goal(self.nodes.state(plan, self.node)):
            raise ValueError("has a goal that goals() leaves out")
        return GO_ON

    def moves_out(self, model: Any, plan: Plan, state: Any) -> Iterator[Any]:
        if self._is_backward(self.node) and not self.probing:
            yield from model.predecessors(state)
        else:
            yield from model.successors(state)

    @wrapping
    def offer(self, model: Model, plan: Plan, move: Move) -> int:
        slot = self.index.find(model, plan, self.nodes, plan.locate(model, move)[0])
        if slot < 0:
            return OUTSIDE_BOX
        is_backward = (
            self.starts_left <= 0 if move.parent == ROOT else self._is_backward(move.parent)
        )
        own = max(self.index.node_at(slot), -1)
        met = -1 if own < 0 else self.opposite[own]
        if own >= 0 and self._is_backward(own) != is_backward:
            own, met = met, own
        cost, is_float = self.nodes.cost_after(plan, move)
        if own < 0 and self.stored >= self.max_states:
            return MAX_STATES
        self.starts_left -= move.parent == ROOT
        if own < 0:
            self.stored += 1
            self.lead += -1 if is_backward else 1
        elif self.nodes.costs[own] <= cost:
            return GO_ON
        else:
            self.nodes.marks[own] |= DROPPED
        node = self.nodes.add(move)
        self.index.put(slot, node)
        self.nodes.costs[node], self.opposite[node] = cost, met
        self.nodes.marks[node] = FLOAT_COST * is_float | BACKWARD * is_backward
        if is_backward:
            self.backward.push(cost, node)
        else:
            self.forward.push(cost, node)
        if met >= 0 and (total := plan.costs.add(cost, self.nodes.costs[met], False)) < self.best:
            self.best = total
            self.forward_end, self.backward_end = (met, node) if is_backward else (node, met)
        return GO_ON

    def note_if_nearest(self, model: Model, plan: Plan) -> bool:
        if not self._is_backward(self.node):
            self.nearest = self.node
        return True

    @wrapping
    def has_room(self, moves: int) -> bool:
        fits = self.forward.words_needed(moves) <= len(self.forward.words)
        fits &= self.backward.words_needed(moves) <= len(self.backward.words)
        return fits and self.nodes.count + moves <= self.nodes.capacity

    def _is_backward(self, node: int) -> bool:
        return self.nodes.marks[node] & BACKWARD > 0

    @wrapping
    def _settle(self, heap: Heap) -> bool:
        """Drop beaten nodes from its top, and say whether any is left."""
        while heap.size and self.nodes.is_dropped(heap.top()[1]):
            heap.remove_top()
        return heap.size > 0

    @wrapping
    def _join(self) -> int:
        """Turn the backward half of the best path round, so that parents lead from a goal."""
        if self.best == INFINITY:
            return EXHAUSTED
        self.node, following = self.forward_end, self.nodes.parents[self.backward_end]
        while following != ROOT:
            after = self.nodes.parents[following]
            self.nodes.parents[following], self.node = self.node, following
            following = after
        return GOAL

    def columns(self, model: Model, plan: Plan) -> list[Array]:
        return [*super().columns(model, plan), self.opposite]

    def buffers(self, moves: int) -> list[tuple[Array, int]]:
        return [(heap.words, heap.words_needed(moves)) for heap in (self.forward, self.backward)]

    def begin(self, model: Model, plan: Plan, context: SearchContext) -> None:
        super().begin(model, plan, context)
        self.best, self.starts_left = INFINITY, len(model.starts) - model.goal_count

    def goal(self, plan: Plan) -> tuple[int, Cost]:
        ends = self.forward_end, self.backward_end
        is_float = any(self.nodes.is_float(plan, end) for end in ends)
        return self.node, plan.costs.decode(self.best, is_float)


KERNEL = Bidirectional
