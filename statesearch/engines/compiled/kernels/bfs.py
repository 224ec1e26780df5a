"""Breadth-first search. The nodes, in the order they were made, are also the queue."""

from __future__ import annotations

from itertools import compress
from typing import Any

from statesearch.core.dominance import covers
from statesearch.core.model import Model
from statesearch.core.run import SearchContext
from statesearch.engines.compiled.kernels.base import (
    COSTS_DIFFER,
    EXHAUSTED,
    GO_ON,
    MAX_COST,
    MAX_STATES,
    OUTSIDE_BOX,
    TOO_NARROW,
    KernelState,
)
from statesearch.engines.compiled.storage.index import MAX_AXES
from statesearch.engines.compiled.storage.nodes import FLOAT_COST, ROOT
from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.jit.memory import Array, HalfWords, record, wrapping
from statesearch.space import Cost

_UNKNOWN = -1


@record
class BreadthFirst(KernelState):
    FAST_PATH_STORES = TAKES_IN_ORDER = True

    layer_end: int
    unit: int  # the cost of every move
    next_at_place: HalfWords

    @wrapping
    def take(self, model: Model, plan: Plan) -> int:
        node = self.node + 1
        if node == self.nodes.count:
            return EXHAUSTED
        if node == self.layer_end:
            self.layer_end = self.nodes.count
            self.bound = plan.costs.add(self.bound, max(self.unit, 0), False)
            if self.bound > self.max_cost:
                return MAX_COST
        self.node = node
        if self.recording:
            self.nodes.costs[node] = self.bound
        return GO_ON

    @wrapping
    def try_fast_path(self, model: Model, plan: Plan, move: Move) -> bool:
        """Branch-free insert: always write the row, and advance the count only if it is new."""
        place, resources = plan.locate(model, move.state)
        if len(place) > MAX_AXES or not plan.resources.whole or self.index.hashed:
            self.index.prefetch(place)
            return False
        slot = self.index.slot_in_box(place)
        full = self.nodes.count >= min(self.nodes.capacity, self.max_states)
        if slot is None or full or move.step != self.unit or (node := self._add(plan, move)) < 0:
            return False
        rival = self.index.node_at(slot)
        is_new = rival < 0
        if model.dominance is not None:
            is_new |= resources > self._resources(model, plan, max(rival, 0))
        self.index.put(slot, node if is_new else rival)
        self.nodes.count = node + is_new
        return True

    @wrapping
    def offer(self, model: Model, plan: Plan, move: Move) -> int:
        if move.step != self.unit and move.parent != ROOT:
            if self.unit != _UNKNOWN:
                return COSTS_DIFFER
            self.unit = move.step
        place, resources = plan.locate(model, move.state)
        slot = self.index.find(model, plan, self.nodes, place)
        if slot < 0:
            return OUTSIDE_BOX
        rival = newest = self.index.node_at(slot)
        while rival >= 0:
            if covers(self._resources(model, plan, rival), resources):
                return GO_ON
            # States arrive in order of cost, so with one resource the newest has the most.
            rival = -1 if plan.resources.whole else self.next_at_place[rival]
        if self.nodes.count >= self.max_states:
            return MAX_STATES
        if (node := self._add(plan, move)) < 0:
            return TOO_NARROW
        self.index.put(slot, node)
        if not plan.resources.whole:
            self._unlink_beaten(model, plan, node, newest, resources)
        return GO_ON

    @wrapping
    def _add(self, plan: Plan, move: Move) -> int:
        if not plan.costs.is_int:
            is_float = self.nodes.is_float(plan, move.parent) | move.is_float
            self.nodes.marks[self.nodes.count] = FLOAT_COST * is_float
        return self.nodes.add(plan, move)

    def _resources(self, model: Model, plan: Plan, node: int) -> Any:
        return plan.locate(model, self.nodes.state(plan, node))[1]

    @wrapping
    def _unlink_beaten(
        self, model: Model, plan: Plan, kept: int, rival: int, resources: Any
    ) -> None:
        while rival >= 0:
            if not covers(resources, self._resources(model, plan, rival)):
                self.next_at_place[kept] = rival
                kept = rival
            rival = self.next_at_place[rival]
        self.next_at_place[kept] = -1

    def columns(self, model: Model, plan: Plan) -> list[Array]:
        wanted = (self.recording, not plan.costs.is_int, not plan.resources.whole)
        return list(compress((self.nodes.costs, self.nodes.marks, self.next_at_place), wanted))

    def begin(self, plan: Plan, context: SearchContext) -> None:
        super().begin(plan, context)
        self.unit = _UNKNOWN

    def report(self, plan: Plan, context: SearchContext, outcome: int) -> None:
        self.stored = self.nodes.count
        super().report(plan, context, outcome)

    def cost_of(self, plan: Plan, node: int) -> Cost:
        word = self.nodes.costs[node] if self.recording else self.bound
        return plan.costs.decode(word, self.nodes.is_float(plan, node))


KERNEL = BreadthFirst
