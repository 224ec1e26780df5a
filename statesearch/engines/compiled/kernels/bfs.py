"""Breadth-first search. The nodes, in the order they were made, are also the queue."""

from __future__ import annotations

from typing import Any

from statesearch.core.context import SearchContext
from statesearch.core.dominance import are_numbers, checked_pair, covers, flatten
from statesearch.core.model import Model
from statesearch.engines.compiled.kernels.base import (
    COSTS_DIFFER,
    EXHAUSTED,
    GO_ON,
    GOAL,
    MAX_COST,
    MAX_STATES,
    OUTSIDE_BOX,
    PAUSED,
    KernelState,
)
from statesearch.engines.compiled.storage.fronts import FrontLinks
from statesearch.engines.compiled.storage.index import rank_of
from statesearch.engines.compiled.storage.nodes import DROPPED, FLOAT_COST, ROOT
from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.engines.goal_tests import next_goal_test, tests_early
from statesearch.jit.memory import (
    TICKS_PER_SLICE,
    Array,
    any_order,
    record,
    ticks,
    unchecked,
    wrapping,
)
from statesearch.space import Cost

_UNKNOWN = -1


@record
class BreadthFirst(KernelState):
    """States arrive in order of cost, so dominance need compare only their resources.

    With one number, a place's newest node has the most; with more, there is a front. A node that
    its own layer beats is dropped.
    """

    COMPARES_COSTS = TESTS_ON_EXPANSION = False

    layer_end: int
    unit: int  # the cost of every move
    fronts: FrontLinks
    tested: int  # the nodes before this one have had their goal test
    to_test: int  # those before this one are to have it now
    tests_early: int
    next_test: int  # the count of expansions at which to test the next layer's nodes

    @wrapping
    def take(self, model: Model, plan: Plan) -> int:
        while True:
            if self.tested >= self.to_test and not self.pending.count:
                self.sweep(model, plan)
            node = self.node + 1
            if model.dominance is None or node >= self.layer_end or not self.nodes.is_dropped(node):
                break
            self.node = node
        if is_new_layer := node >= self.layer_end:
            if node == self.nodes.count:
                return EXHAUSTED
            self.layer_end = self.to_test = self.nodes.count
            self.bound = plan.costs.add(self.bound, max(self.unit, 0), False)
            if self.bound > self.max_cost:
                return MAX_COST
        if self._is_early_test_due(model, is_new_layer):
            self.to_test, self.next_test = self.nodes.count, next_goal_test(self.expanded)
        if outcome := self.test_goals(model, plan):
            return outcome
        while model.dominance is not None and self.nodes.is_dropped(node):
            node += 1  # the node that beats it is later in the layer
        self.node = node
        self.note_cost(plan, node)
        return GO_ON

    @unchecked
    @wrapping
    def test_goals(self, model: Model, plan: Plan) -> int:
        """Stops after a goal, and goes on from there when it is called again."""
        while self.tested < self.to_test:
            if ticks() > TICKS_PER_SLICE:
                return PAUSED
            node, self.tested = self.tested, self.tested + 1
            is_beaten = self._is_beaten(model, plan, node)
            if not is_beaten and model.is_goal(self.nodes.state(plan, node)):
                return GOAL
        return GO_ON

    def _is_beaten(self, model: Model, plan: Plan, node: int) -> bool:
        """For a layer that is whole. A ranked box knows no nodes, so only now can it drop them."""
        if self._has_ranks(model, plan):
            place, resources = self.nodes.locate(model, plan, node)
            slot, rank = self.index.slot_in_box(place), rank_of(resources)
            if slot is not None and rank is not None and self.index.slots[slot] > rank:
                self.nodes.marks[node] |= DROPPED
                return True
            return False
        return model.dominance is not None and self.nodes.is_dropped(node)

    def _is_early_test_due(self, model: Model, is_new_layer: bool) -> bool:
        is_due = is_new_layer or self.expanded >= self.next_test
        return model.has_unit_costs and self.tests_early > 0 and is_due

    def note_cost(self, plan: Plan, node: int) -> None:
        """A node has the cost of its layer, which is kept only where it will be read."""
        if plan.costs.domain.takes_cost or self.recording:
            self.nodes.costs[node] = self.bound

    @wrapping
    def may_batch(self, model: Model) -> bool:
        in_layer = self.node + 1 < self.layer_end
        if self._is_early_test_due(model, False):
            return False
        return self.has_short_batch() and not len(self.fronts.heads) and in_layer

    @unchecked
    @wrapping
    def sweep(self, model: Model, plan: Plan) -> None:
        """Expand nodes of this layer in a tight loop, for as long as their moves stay in the box.

        At a move that needs more, it stops. The usual loop then expands that node again.
        """
        if not plan.fits_box(model):
            return
        if self.index.hashed or (model.dominance is not None and not self.index.is_ranked):
            return
        nodes, node, count = self.nodes, self.node + 1, self.nodes.count
        last_expansion = min(self.pause_at, self.next_test) if self.tests_early else self.pause_at
        end = min(self.layer_end, node + last_expansion - self.expanded)
        most_nodes = min(nodes.capacity, count + self.max_states - self.stored)
        while node < end and ticks() <= TICKS_PER_SLICE:
            if model.dominance is not None and nodes.is_dropped(node):
                break
            if not self._expand_in_box(model, plan, node, most_nodes):
                break
            node += 1
        for visited in range(self.node + 1, node):
            self.node = visited
            self.visit(model, plan)
            self.expanded += 1
        self.stored += nodes.count - count

    @any_order
    @wrapping
    def _expand_in_box(self, model: Model, plan: Plan, node: int, most_nodes: int) -> bool:
        generated = self.generated
        self.note_cost(plan, node)
        for edge in self.nodes.edges(model, plan, node, self.nodes.state(plan, node)):
            generated += 1
            if not self._store_in_box(model, plan, plan.move(node, edge), most_nodes):
                return False
        self.generated = generated
        return True

    @wrapping
    def _store_in_box(self, model: Model, plan: Plan, move: Move, most_nodes: int) -> bool:
        """Store the move or turn it away. False if that takes more than the box and a free node.

        Whether a rank is better is hard for the processor to guess. So a move with one is always
        written, and only the count of nodes depends on the answer.
        """
        place, resources = plan.locate(model, move)
        index, node = self.index, self.nodes.count
        slot = index.slot_in_box(place)
        if slot is None or move.step != self.unit:
            return False
        if model.dominance is None and index.slots[slot] >= index.base:
            return True
        entry = node + index.base if model.dominance is None else rank_of(resources)
        move = plan.packed(move)
        if entry is None or not move.fits or node >= most_nodes:
            return False
        is_new = model.dominance is None or entry > index.slots[slot]
        index.slots[slot] = max(index.slots[slot], entry)
        self._write(plan, node, move)
        self.nodes.count = node + is_new
        return True

    @wrapping
    def file(self, model: Model, plan: Plan, slot: int, node: int, resources: Any) -> None:
        if self._has_ranks(model, plan):
            self.index.slots[slot] = rank_of(resources) or 0
            return
        if are_numbers(resources, 1):
            self._drop_if_in_layer(self.index.node_at(slot))
        self.index.put(slot, node)

    def ranks_places(self, model: Model, plan: Plan) -> bool:
        return model.dominance is not None and plan.fits_box(model)

    def _has_ranks(self, model: Model, plan: Plan) -> bool:
        """The first test is settled while translating, so other searches get no code for ranks."""
        return self.ranks_places(model, plan) and self.index.is_ranked > 0

    @wrapping
    def offer(self, model: Model, plan: Plan, move: Move) -> int:
        def point_of(node: int) -> Any:
            return self.nodes.resources(model, plan, node)

        if move.step != self.unit and move.parent != ROOT:
            if self.unit != _UNKNOWN:
                self.node = move.parent
                return COSTS_DIFFER
            self.unit = move.step
        place, resources = plan.locate(model, move)
        slot = self.index.find(model, plan, self.nodes, place)
        if slot < 0:
            return OUTSIDE_BOX
        if self._has_ranks(model, plan):
            if (rank := rank_of(resources)) is None:
                self.index.is_ranked = False  # see `Workspace.widen_box`
                return OUTSIDE_BOX
            newest, is_covered = -1, rank <= self.index.slots[slot]
        elif _needs_fronts(resources):
            newest = self.index.node_at(slot)
            is_covered = self.fronts.is_covered(newest, resources, point_of)
        else:
            newest = self.index.node_at(slot)
            is_covered = newest >= 0 and (not len(resources) or covers(point_of(newest), resources))
        if is_covered:
            return GO_ON
        if self.stored >= self.max_states:
            return MAX_STATES
        node = self.nodes.count
        self._write(plan, node, move)
        if plan.costs.domain.takes_cost and move.parent == ROOT:
            self.nodes.costs[node] = 0  # the audit may expand a start that the search never takes
        self.stored, self.nodes.count = self.stored + 1, node + 1
        self.file(model, plan, slot, node, resources)
        if _needs_fronts(resources):
            head = self.fronts.insert(newest, node, resources, point_of, self._drop_if_in_layer)
            self.fronts.heads[node] = head
        return GO_ON

    def _write(self, plan: Plan, node: int, move: Move) -> None:
        """With int costs its mark is left at 0, so most pages of marks are never touched."""
        self.nodes.write(node, move.row, move.parent)
        if not plan.costs.is_int:
            is_float = self.nodes.is_float(plan, move.parent) | move.is_float
            self.nodes.marks[node] = FLOAT_COST * is_float

    def _drop_if_in_layer(self, node: int) -> None:
        if node >= self.layer_end:
            self.nodes.marks[node] |= DROPPED

    def columns(self, model: Model, plan: Plan) -> list[Array]:
        keeps_costs = plan.costs.domain.takes_cost or self.recording
        columns: list[Array] = [self.nodes.costs] if keeps_costs else []
        if model.dominance or not plan.costs.is_int:
            columns.append(self.nodes.marks)
        if model.dominance and self.recording:
            columns.append(self.visits)
        return columns + self.fronts.columns() * _needs_fronts(_first_resources(model))

    def begin(self, model: Model, plan: Plan, context: SearchContext) -> None:
        super().begin(model, plan, context)
        self.unit, self.tests_early = _UNKNOWN, tests_early(model, context.terms)

    def goal(self, plan: Plan) -> tuple[int, Cost]:
        node = self.tested - 1
        if self.nodes.parents[node] == ROOT:
            return node, plan.costs.domain.zero
        word = self.bound if node < self.layer_end else plan.costs.add(self.bound, self.unit, False)
        return node, plan.costs.decode(word, self.nodes.is_float(plan, node))


def _first_resources(model: Model) -> tuple[Any, ...]:
    """Those of a start, flat. All states' resources have the same form."""
    if model.dominance is None:
        return ()
    start = model.starts[0]
    return flatten(checked_pair(model.dominance, start, model.dominance(start))[1])


def _needs_fronts(resources: tuple[Any, ...]) -> bool:
    return len(resources) > 0 and not are_numbers(resources, 1)


KERNEL = BreadthFirst
