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
from statesearch.engines.compiled.storage.nodes import DROPPED, FLOAT_COST, ROOT
from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.engines.goal_tests import next_goal_test, tests_early
from statesearch.jit.memory import (
    TICKS_PER_SLICE,
    Array,
    any_order,
    record,
    ticks,
    within,
    wrapping,
)
from statesearch.space import Cost

_UNKNOWN = -1
_RANKS = 1 << 30  # resources beyond this, either way, are compared in their rows


@record
class BreadthFirst(KernelState):
    """States arrive in order of cost, so dominance need compare only their resources.

    With one number, a place's newest node has the most, and a better one of the same layer takes
    its position. With more, there is a front, and a node that its own layer beats is dropped.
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
        if self.tested >= self.to_test and not self.pending.count:
            self.sweep(model, plan)
        node = self.node + 1
        if not plan.resources.is_int and len(self.fronts.heads):
            while node < self.nodes.count and self.nodes.is_dropped(node):
                node += 1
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
        self.node = node
        self.note_cost(plan, node)
        return GO_ON

    @wrapping
    def test_goals(self, model: Model, plan: Plan) -> int:
        """Stops after a goal, and goes on from there when it is called again."""
        while self.tested < self.to_test:
            if ticks() > TICKS_PER_SLICE:
                return PAUSED
            node, self.tested = self.tested, self.tested + 1
            is_dropped = len(self.fronts.heads) > 0 and self.nodes.is_dropped(node)
            if not is_dropped and model.is_goal(self.nodes.state(plan, node)):
                return GOAL
        return GO_ON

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

    @wrapping
    def sweep(self, model: Model, plan: Plan) -> None:
        """Expand nodes of this layer in a tight loop, for as long as their moves stay in the box.

        At a move that needs more, it stops. The usual loop then expands that node again.
        """
        if not plan.fits_box(model) or self.index.hashed or len(self.fronts.heads):
            return
        first = self.node + 1
        last_expansion = min(self.pause_at, self.next_test) if self.tests_early else self.pause_at
        end = min(self.layer_end, first + last_expansion - self.expanded)
        most_stored = min(self.max_states, self.stored + self.nodes.capacity - self.nodes.count)
        node = first
        while node < end and ticks() <= TICKS_PER_SLICE:
            self.note_cost(plan, node)
            if not self._expand_in_box(model, plan, node, most_stored):
                break
            node += 1
        if node > first:
            self.node = self.nearest = node - 1
            self.expanded += node - first
            self.visit_count += self.recording * (node - first)

    @any_order
    @wrapping
    def _expand_in_box(self, model: Model, plan: Plan, node: int, most_stored: int) -> bool:
        generated = self.generated
        for edge in self.nodes.edges(model, plan, node, self.nodes.state(plan, node)):
            generated += 1
            if not self._store_in_box(model, plan, plan.move(node, edge), most_stored):
                return False
        self.generated = generated
        return True

    @wrapping
    def _store_in_box(self, model: Model, plan: Plan, move: Move, most_stored: int) -> bool:
        """Store the move or turn it away. False if that takes more than the box and a free node."""
        place, resources = plan.locate(model, move)
        slot, index = self.index.slot_in_box(place), self.index
        if slot is None or move.step != self.unit:
            return False
        slot *= self.box_width(model, plan)
        newest = index.slots[slot] - index.base
        rank = 0 if model.dominance is None else int(resources[0])
        if not within(rank + _RANKS, 2 * _RANKS):
            return False
        if newest >= 0 and (model.dominance is None or rank <= index.slots[slot + 1]):
            return True
        move = plan.packed(move)
        if self.stored >= most_stored or not move.fits:
            return False
        if model.dominance is not None:
            index.slots[slot + 1] = rank
        if newest < self.layer_end:  # or else the move takes the place of that node
            newest, self.nodes.count = self.nodes.count, self.nodes.count + 1
            index.slots[slot] = newest + index.base
        self._write(plan, newest, move, False)
        self.stored += 1
        return True

    @wrapping
    def file(self, model: Model, plan: Plan, slot: int, node: int, resources: Any) -> None:
        self.index.put(slot, node)
        if self.box_width(model, plan) == 2 and not self.index.hashed:
            self.index.slots[slot + 1] = max(-_RANKS - 1, min(int(resources[0]), _RANKS))

    def box_width(self, model: Model, plan: Plan) -> int:
        """One int resource is kept beside the node, so that the fast path need fetch no row."""
        return 2 if model.dominance is not None and plan.resources.is_int else 1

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
        newest, node = self.index.node_at(slot), self.nodes.count
        if _needs_fronts(resources):
            if self.fronts.is_covered(newest, resources, point_of):
                return GO_ON
        elif newest >= 0:
            if model.dominance is None or covers(point_of(newest), resources):
                return GO_ON
            node = newest if newest >= self.layer_end else node
        if self.stored >= self.max_states:
            return MAX_STATES
        self.stored += 1
        self._write(plan, node, move, _needs_fronts(resources))
        self.nodes.count = max(self.nodes.count, node + 1)
        self.file(model, plan, slot, node, resources)
        if _needs_fronts(resources):
            head = self.fronts.insert(newest, node, resources, point_of, self._drop_if_in_layer)
            self.fronts.heads[node] = head
        return GO_ON

    def _write(self, plan: Plan, node: int, move: Move, may_be_dropped: bool) -> None:
        self.nodes.write(node, move.row, move.parent)
        if may_be_dropped or not plan.costs.is_int:
            is_float = self.nodes.is_float(plan, move.parent) | move.is_float
            self.nodes.marks[node] = FLOAT_COST * is_float

    def _drop_if_in_layer(self, node: int) -> None:
        if node >= self.layer_end:
            self.nodes.marks[node] |= DROPPED

    def columns(self, model: Model, plan: Plan) -> list[Array]:
        keeps_costs = plan.costs.domain.takes_cost or self.recording
        columns: list[Array] = [self.nodes.costs] if keeps_costs else []
        if _needs_fronts(_first_resources(model)):
            visits = [self.visits] if self.recording else []
            return [*columns, self.nodes.marks, *visits, *self.fronts.columns()]
        return columns if plan.costs.is_int else [*columns, self.nodes.marks]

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
