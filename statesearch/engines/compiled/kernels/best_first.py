"""Dijkstra and A*. A cheaper way to a state is a new node, and drops the old one."""

from __future__ import annotations

from itertools import compress
from typing import Any

from statesearch.core.dominance import covers
from statesearch.core.model import Model
from statesearch.engines.compiled.kernels.base import (
    EXHAUSTED,
    GO_ON,
    MAX_COST,
    MAX_STATES,
    OUTSIDE_BOX,
    TOO_NARROW,
    KernelState,
)
from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.index import MAX_AXES
from statesearch.engines.compiled.storage.nodes import DROPPED, FLOAT_COST
from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.engines.compiled.storage.queue import BUCKETS, Queue
from statesearch.jit.memory import Array, HalfWords, record, wrapping


@record
class BestFirst(KernelState):
    queue: Queue
    next_at_place: HalfWords

    @wrapping
    def take(self, model: Model, plan: Plan) -> int:
        while True:
            key, node = self.queue.pop(plan, model.heuristic is not None)
            if node < 0:
                return EXHAUSTED
            if not self.nodes.marks[node] & DROPPED and self.accept(key, node):
                self.node, self.key, self.bound = node, key, max(self.bound, key)
                return MAX_COST if self.is_beyond_max_cost() else GO_ON

    def accept(self, key: int, node: int) -> bool:
        """Whether to expand a node that has left the queue."""
        return True

    def is_beyond_max_cost(self) -> bool:
        return self.key > self.max_cost

    def key_for(self, plan: Plan, node: int, estimate: int, is_float: bool) -> int:
        return plan.costs.add(self.nodes.costs[node], estimate, is_float)

    @wrapping
    def try_fast_path(self, model: Model, plan: Plan, move: Move) -> bool:
        """Turn away a state in the box that has been reached as cheaply."""
        if model.dominance is not None or plan.states.size > MAX_AXES or self.index.hashed:
            return False
        slot = self.index.slot_in_box(plan.places.words(move.state))
        cost, _ = self.nodes.cost_after(plan, move)
        return slot is not None and self._is_beaten(model, plan, self.index.node_at(slot), cost, 0)

    @wrapping
    def offer(self, model: Model, plan: Plan, move: Move) -> int:
        cost, is_float = self.nodes.cost_after(plan, move)
        place, resources = plan.locate(model, move.state)
        slot = self.index.find(model, plan, self.nodes, place)
        if slot < 0:
            return OUTSIDE_BOX
        newest = self.index.node_at(slot)
        if self._is_beaten(model, plan, newest, cost, resources):
            return GO_ON
        estimate, float_estimate = plan.estimate(model, move.state)
        if estimate == INFINITY:
            return GO_ON
        is_new = newest < 0 or model.dominance is not None
        if is_new and self.stored >= self.max_states:
            return MAX_STATES
        if (node := self.nodes.add(plan, move)) < 0:
            return TOO_NARROW
        self.stored += is_new
        self.index.put(slot, node)
        self.nodes.costs[node], self.nodes.marks[node] = cost, FLOAT_COST * is_float
        if model.dominance is not None:
            self._drop_beaten(model, plan, node, newest, resources)
        elif newest >= 0:
            self.nodes.marks[newest] |= DROPPED
        key = self.key_for(plan, node, estimate, is_float | float_estimate)
        self.queue.push(plan, key, node, model.heuristic is not None)
        return GO_ON

    @wrapping
    def has_room(self, moves: int) -> bool:
        fits_heap = 2 * (self.queue.heap_size + moves) + 4 <= len(self.queue.heap)
        return fits_heap and self.nodes.count + moves <= self.nodes.capacity

    def _resources(self, model: Model, plan: Plan, node: int) -> Any:
        return plan.locate(model, self.nodes.state(plan, node))[1]

    @wrapping
    def _is_beaten(self, model: Model, plan: Plan, rival: int, cost: int, resources: Any) -> bool:
        costs = self.nodes.costs
        if model.dominance is None:
            return rival >= 0 and costs[rival] <= cost
        while rival >= 0:
            if costs[rival] <= cost and covers(self._resources(model, plan, rival), resources):
                return True
            rival = self.next_at_place[rival]
        return False

    @wrapping
    def _drop_beaten(self, model: Model, plan: Plan, node: int, rival: int, resources: Any) -> None:
        """Put `node` at the head of its place's Pareto set, and leave out those that it beats."""
        kept, costs = node, self.nodes.costs
        while rival >= 0:
            if costs[node] <= costs[rival] and covers(
                resources, self._resources(model, plan, rival)
            ):
                self.nodes.marks[rival] |= DROPPED
            else:
                self.next_at_place[kept] = rival
                kept = rival
            rival = self.next_at_place[rival]
        self.next_at_place[kept] = -1

    def columns(self, model: Model, plan: Plan) -> list[Array]:
        links = (self.queue.next_in_bucket, self.next_at_place)
        wanted = (plan.costs.is_int, model.dominance)
        return [*super().columns(model, plan), *compress(links, wanted)]

    def buffers(self, moves: int) -> list[tuple[Array, int]]:
        queue = self.queue
        heap_words = 2 * (queue.heap_size + moves) + 4
        return [(queue.heads, BUCKETS), (queue.tails, BUCKETS), (queue.heap, heap_words)]


KERNEL = BestFirst
