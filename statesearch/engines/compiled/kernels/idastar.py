"""IDA*. The nodes are a stack: the current path, and the siblings that wait beside it.

The index holds only the path, with a chain of nodes for each slot.
"""

from __future__ import annotations

from statesearch.core.context import SearchContext
from statesearch.core.model import Model
from statesearch.engines.compiled.kernels.base import (
    EXHAUSTED,
    FULL,
    GO_ON,
    MAX_COST,
    MAX_STATES,
    TOO_NARROW,
    KernelState,
)
from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.index import hash_of
from statesearch.engines.compiled.storage.nodes import FLOAT_COST, ON_PATH, ROOT, Nodes
from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.jit.memory import (
    TICKS_PER_SLICE,
    Array,
    HalfWords,
    Words,
    any_order,
    record,
    ticks,
    unchecked,
    wrapping,
)


@record
class IterativeDeepening(KernelState):
    ALWAYS_HASHED = REUSES_NODES = True

    next_bound: int  # the lowest key that this round has turned away
    before: int  # the parent of the current node, or that node if it is a start
    keys: Words
    homes: HalfWords  # by node: its slot
    next_in_slot: HalfWords
    saved: Nodes  # the stack as it was at the nearest node; `count` of them are still the same

    @unchecked
    @wrapping
    def take(self, model: Model, plan: Plan) -> int:
        """The stack is in the cache, so most nodes are expanded here, with no move pending."""
        while True:
            outcome = self.pop()
            if outcome or self.node == ROOT or not self._expand_at_once(model, plan):
                return outcome

    @any_order
    @wrapping
    def _expand_at_once(self, model: Model, plan: Plan) -> bool:
        """False for a node that needs the usual loop, which then starts on it afresh."""
        state, generated = self.nodes.state(plan, self.node), self.generated
        if self.expanded >= self.pause_at or ticks() > TICKS_PER_SLICE or model.is_goal(state):
            return False
        for edge in self.moves_out(model, plan, state):
            generated += 1
            if self.offer(model, plan, plan.move(self.node, edge)):
                self.nodes.count = self.node + 1
                return False
        self.visit(model, plan)
        self.expanded, self.generated = self.expanded + 1, generated
        return True

    @wrapping
    def pop(self) -> int:
        """Back up the path to the next node that waits, and make it the current one."""
        nodes = self.nodes
        node = nodes.count - 1
        while node >= 0 and nodes.marks[node] & ON_PATH:
            self.index.slots[self.homes[node]] = self.next_in_slot[node]
            node -= 1
        self.node, nodes.count = node, node + 1
        self.saved.count = min(self.saved.count, nodes.count)
        if node >= 0:
            self.key = self.keys[node]
            self.before = node if nodes.parents[node] == ROOT else nodes.parents[node]
            nodes.marks[node] |= ON_PATH
            self._chain(node)
            return GO_ON
        if self.next_bound == INFINITY:
            return EXHAUSTED
        self.bound, self.next_bound = self.next_bound, INFINITY
        return MAX_COST if self.bound > self.max_cost else GO_ON

    @wrapping
    def visit(self, model: Model, plan: Plan) -> None:
        """The stack moves on, so save the way to the nearest node. Only the new part is copied."""
        if self.note_if_nearest(model, plan):
            for node in range(self.saved.count, self.nodes.count):
                self.saved.write(node, self.nodes.row(plan, node), self.nodes.parents[node])
            self.saved.count = self.nodes.count

    @wrapping
    def offer(self, model: Model, plan: Plan, move: Move) -> int:
        """The parent of the move is the current node."""
        cost, is_float = self.nodes.cost_after(plan, move)
        estimate, float_estimate = plan.estimate(model, move)
        if estimate == INFINITY:
            return GO_ON
        key = plan.costs.add(cost, estimate, is_float | float_estimate)
        if key >= self.next_bound:
            return GO_ON
        move = plan.packed(move)
        if not move.fits:
            return TOO_NARROW
        if move.parent != ROOT and self.nodes.row(plan, self.before) == move.row:
            return GO_ON  # the most common way back to the path
        place = plan.locate(model, move)[0]
        slot = self.index.home(hash_of(place.key))
        rival = self.index.slots[slot] - 1
        while rival >= 0:
            if plan.is_at(model, self.nodes.row(plan, rival), place):
                return GO_ON
            rival = self.next_in_slot[rival] - 1
        if key > self.bound:
            self.next_bound = key
            return GO_ON
        if self.nodes.count >= min(self.max_states, self.nodes.capacity):
            return MAX_STATES if self.nodes.count >= self.max_states else FULL
        node = self.nodes.add(move)
        self.stored = max(self.stored, self.nodes.count)
        self.nodes.costs[node], self.nodes.marks[node] = cost, FLOAT_COST * is_float
        self.keys[node], self.homes[node] = key, slot
        return GO_ON

    @wrapping
    def reindex(self, model: Model, plan: Plan) -> None:
        for node in range(self.first, self.last):
            self.homes[node] = self.index.home(hash_of(self.nodes.key(model, plan, node)))
            if self.nodes.marks[node] & ON_PATH:
                self._chain(node)

    @wrapping
    def _chain(self, node: int) -> None:
        slot = self.homes[node]
        self.next_in_slot[node], self.index.slots[slot] = self.index.slots[slot], node + 1

    def columns(self, model: Model, plan: Plan) -> list[Array]:
        return [*super().columns(model, plan), self.keys, self.homes, self.next_in_slot]

    def trees(self) -> list[Nodes]:
        return [self.nodes, self.saved]

    def begin(self, model: Model, plan: Plan, context: SearchContext) -> None:
        """The first bound comes from a round in which every start is turned away."""
        super().begin(model, plan, context)
        self.bound, self.next_bound = -1, INFINITY


KERNEL = IterativeDeepening
