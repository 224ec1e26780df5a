"""Dijkstra and A*. A cheaper way to a state is a new node, and drops the old one."""

from __future__ import annotations

from statesearch.core.context import SearchContext
from statesearch.core.dominance import are_numbers, covers
from statesearch.core.model import Model
from statesearch.engines.compiled.kernels.base import (
    EXHAUSTED,
    GO_ON,
    MAX_COST,
    MAX_STATES,
    OUTSIDE_BOX,
    KernelState,
)
from statesearch.engines.compiled.storage.calendar import DAYS
from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.fronts import NIL, FrontLinks, Point, PointOf
from statesearch.engines.compiled.storage.nodes import DROPPED, FLOAT_COST
from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.engines.compiled.storage.queue import BUCKETS, Queue
from statesearch.jit.memory import Array, record, wrapping


@record
class BestFirst(KernelState):
    """Under dominance with one resource, a place has a staircase of cost against it.

    With more, it has a list that begins at its newest node. Dijkstra's costs only rise, so it
    moves the cheaper nodes from that list to a front in which cost need not be compared.
    """

    queue: Queue
    fronts: FrontLinks

    @wrapping
    def take(self, model: Model, plan: Plan) -> int:
        while True:
            key, node = self.queue.pop(plan, model.heuristic is not None)
            if node < 0:
                return EXHAUSTED
            if not self.nodes.is_dropped(node) and self.accept(key, node):
                self.node, self.key, self.bound = node, key, max(self.bound, key)
                self.nodes.prefetch(plan, self.queue.likely_next())
                return MAX_COST if self.is_beyond_max_cost() else GO_ON

    def may_batch(self, model: Model) -> bool:
        """In Dijkstra's search, no pending move can beat or overtake a node of the current cost."""
        if model.heuristic is not None or model.dominance is not None or not self.has_short_batch():
            return False
        node = self.queue.likely_next()
        return node >= 0 and self.nodes.costs[node] == self.key and not self.nodes.is_dropped(node)

    def accept(self, key: int, node: int) -> bool:
        """Whether to expand a node that has left the queue."""
        return True

    def is_beyond_max_cost(self) -> bool:
        return self.key > self.max_cost

    def is_dead_end(self, estimate: int) -> bool:
        return estimate == INFINITY

    def reopens(self, rival: int, parent: int, cost: int) -> bool:
        """Whether to take a cheaper way to a state that has been reached."""
        return True

    def key_for(self, plan: Plan, node: int, estimate: int, is_float: bool) -> int:
        return plan.costs.add(self.nodes.costs[node], estimate, is_float)

    @wrapping
    def try_fast_path(self, model: Model, plan: Plan, move: Move) -> bool:
        """Turn away a move within the box that the newest node of its place beats."""
        if self.index.hashed:  # or `dominance` would be called for nothing
            return False
        place, resources = plan.locate(model, move)
        slot = self.index.slot_in_box(place)
        if slot is None:
            return False
        rival = self.index.slots[slot] - self.index.base
        if rival < 0 or self.nodes.costs[rival] > self.nodes.cost_after(plan, move)[0]:
            return False
        if model.dominance is None:
            return True
        return covers(self.nodes.resources(model, plan, rival), resources)

    @wrapping
    def offer(self, model: Model, plan: Plan, move: Move) -> int:
        def point_of(node: int) -> Point:
            return (~self.nodes.costs[node], *self.nodes.resources(model, plan, node))

        cost, is_float = self.nodes.cost_after(plan, move)
        place, resources = plan.locate(model, move)
        slot = self.index.find(model, plan, self.nodes, place)
        if slot < 0:
            return OUTSIDE_BOX
        newest, point = self.index.node_at(slot), (~cost, *resources)  # more is better
        if model.dominance is None:
            if newest >= 0 and (
                self.nodes.costs[newest] <= cost or not self.reopens(newest, move.parent, cost)
            ):
                return GO_ON
        elif self._is_beaten(model, newest, point, point_of):
            return GO_ON
        estimate, float_estimate = plan.estimate(model, move)
        if self.is_dead_end(estimate):
            return GO_ON
        is_new = newest < 0 or model.dominance is not None
        if is_new and self.stored >= self.max_states:
            return MAX_STATES
        node = self.nodes.add(move)
        self.stored += is_new
        self.index.put(slot, node)
        self.nodes.costs[node], self.nodes.marks[node] = cost, FLOAT_COST * is_float
        if model.dominance is not None:
            self.fronts.join(newest, node, point, point_of, self._drop)
        elif newest >= 0:
            self._drop(newest)
        key = self.key_for(plan, node, estimate, is_float | float_estimate)
        self.queue.push(plan, key, node, model.heuristic is not None)
        return GO_ON

    @wrapping
    def has_room(self, moves: int) -> bool:
        fits_heap = self._heap_words(moves) <= len(self.queue.heap.words)
        return fits_heap and self.nodes.count + moves <= self.nodes.capacity

    def _heap_words(self, moves: int) -> int:
        return self.queue.heap.words_needed(self.queue.calendar.count + moves)

    def _drop(self, node: int) -> None:
        self.nodes.marks[node] |= DROPPED

    def _is_beaten(self, model: Model, newest: int, point: Point, point_of: PointOf) -> bool:
        if not are_numbers(point, 2) and model.heuristic is None and newest >= 0:
            self._retire(newest, lambda node: point_of(node)[1:])
            if self.fronts.is_covered(newest, point[1:], lambda node: point_of(node)[1:]):
                return True
        return self.fronts.is_beaten(newest, point, point_of)

    def _retire(self, newest: int, point_of: PointOf) -> None:
        """Move the nodes that cost less than any to come from the place's list to its front."""
        fronts, kept = self.fronts, newest
        while (node := fronts.right[kept]) != NIL:
            if self.nodes.costs[node] >= self.bound:
                kept = node
                continue
            fronts.right[kept], point = fronts.right[node], point_of(node)
            if not fronts.is_covered(newest, point, point_of):
                fronts.heads[newest] = fronts.insert(newest, node, point, point_of, self._drop)

    def columns(self, model: Model, plan: Plan) -> list[Array]:
        columns = super().columns(model, plan)
        if plan.costs.is_int:
            columns.append(self.queue.next_in_bucket)
        else:
            columns += [self.queue.calendar.earlier, self.queue.calendar.keys]
        return columns + self.fronts.columns() if model.dominance else columns

    def buffers(self, moves: int) -> list[tuple[Array, int]]:
        queue = self.queue
        rings: list[tuple[Array, int]] = [
            (queue.heads, BUCKETS),
            (queue.tails, BUCKETS),
            (queue.calendar.heads, DAYS),
        ]
        return [*rings, (queue.heap.words, self._heap_words(moves))]

    def begin(self, model: Model, plan: Plan, context: SearchContext) -> None:
        super().begin(model, plan, context)
        if not plan.costs.is_int:
            self.queue.calendar.heads.clear()  # an earlier search may have left nodes there


KERNEL = BestFirst
