"""One pass of `anytime` or `acyclic`. `interpreted/layered.py` explains the search."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from statesearch.core.context import SearchContext
from statesearch.core.edges import cycle_met
from statesearch.core.model import Model
from statesearch.engines.compiled.kernels import base
from statesearch.engines.compiled.kernels.base import GO_ON, KernelState
from statesearch.engines.compiled.storage.costs import INFINITY
from statesearch.engines.compiled.storage.fronts import FrontLinks, Point
from statesearch.engines.compiled.storage.heap import Heap
from statesearch.engines.compiled.storage.nodes import DROPPED, EXPANDED, FLOAT_COST, IN_BEAM, ROOT
from statesearch.engines.compiled.storage.plan import Move, Plan
from statesearch.engines.compiled.storage.precedence import Precedence
from statesearch.engines.passes import PATIENCE, refuse_repeats
from statesearch.jit.memory import TICKS_PER_SLICE, Array, Words, record, ticks, wrapping
from statesearch.space import Cost


@record
class LayeredPass(KernelState):
    """A node is marked DROPPED once it no longer waits to be expanded."""

    IS_PASS = True

    admissible: int
    width: int
    keys: Words  # by node, where there is a heuristic
    fronts: FrontLinks
    sorts: int  # whether `order` is in use
    order: Precedence
    next_node: int
    layer_end: int
    depth: int
    stalled_layers: int
    beam_size: int
    worst: Heap  # of the beam, inverted, with stale entries
    best: int  # the cost of the best path, which an earlier pass may have found
    best_goal: int
    next_report: int
    has_news: int
    least_cut: int
    least_beyond: int
    least_waiting: int

    def take(self, model: Model, plan: Plan) -> int:
        marks = self.nodes.marks
        while ticks() <= TICKS_PER_SLICE:
            if self.next_node < self.layer_end:
                node, self.next_node = self.next_node, self.next_node + 1
                if marks[node] & EXPANDED:  # its state has been, so it is deferred
                    continue
            elif _sorts(model, plan) and self.order.due != ROOT:
                node = self.order.next_due(self.nodes)
            elif outcome := self._find_more(model, plan):
                return outcome
            else:
                continue
            if not marks[node] & DROPPED:
                marks[node] |= DROPPED
                self.node, self.key = node, self._key(model, node)
                if self._floor(model, plan, self.nodes.costs[node], self.key) < self.best:
                    return GO_ON
        return base.PAUSED

    def visit(self, model: Model, plan: Plan) -> None:
        before = self.nearest_estimate
        super().visit(model, plan)
        if self.nearest_estimate < before:
            self.stalled_layers = 0
        if _sorts(model, plan):
            self.order.begin_edges(self.nodes, self.node)

    def estimate_of_node(self, plan: Plan) -> int:
        if abs(self.key) == INFINITY:
            return self.key
        return plan.costs.subtract(self.key, self.nodes.costs[self.node])

    def reach_goal(self, model: Model, plan: Plan) -> int:
        cost = self.nodes.costs[self.node]
        if cost > self.max_cost:
            self.least_beyond = min(self.least_beyond, cost)
        elif cost < self.best:
            self.best, self.best_goal, self.has_news = cost, self.node, True
        if not plan.costs.domain.is_signed:
            self.phase = base.TO_TAKE
        return GO_ON

    @wrapping
    def offer(self, model: Model, plan: Plan, move: Move) -> int:
        def point_of(node: int) -> Point:
            return (~self.nodes.costs[node], *self.nodes.resources(model, plan, node))

        nodes, (cost, is_float) = self.nodes, self.nodes.cost_after(plan, move)
        key = cost
        if model.heuristic is not None:
            key, float_estimate = plan.estimate(model, move)
            if abs(key) != INFINITY:
                key = plan.costs.add(cost, key, is_float | float_estimate)
        floor = self._floor(model, plan, cost, key)
        if not self._is_promising(model, key, floor):
            return GO_ON
        place, resources = plan.locate(model, move)
        slot = self.index.find(model, plan, nodes, place)
        if slot < 0:
            return base.OUTSIDE_BOX
        newest, point = self.index.node_at(slot), (~cost, *resources)
        rival = newest if model.dominance is None else ROOT
        if model.dominance is not None and self.fronts.is_beaten(newest, point, point_of):
            return GO_ON
        if rival >= 0 and nodes.costs[rival] <= cost:
            if _sorts(model, plan):
                self.order.add_edge(nodes, move.parent, rival)
            return GO_ON
        if rival < 0 and self.stored >= self.max_states:
            return base.MAX_STATES
        self.stored += rival < 0
        self.least_waiting = min(self.least_waiting, floor)
        node = self._store(model, plan, move, rival)
        self.index.put(slot, node)
        nodes.costs[node] = cost
        nodes.marks[node] = nodes.marks[node] & ~FLOAT_COST | FLOAT_COST * is_float
        if model.heuristic is not None:
            self.keys[node] = key
        if model.dominance is not None:
            self.fronts.join(newest, node, point, point_of, self._drop)
        if nodes.marks[node] & IN_BEAM:
            self._join_beam(model, plan, node, key)
        return GO_ON

    @wrapping
    def has_room(self, moves: int) -> bool:
        return (
            self.nodes.count + moves <= self.nodes.capacity
            and self.worst.words_needed(moves) <= len(self.worst.words)
            and (not self.sorts or self.order.has_room(moves))
        )

    @wrapping
    def _store(self, model: Model, plan: Plan, move: Move, rival: int) -> int:
        """A rival that still waits has no children, so it is overwritten."""
        nodes, node = self.nodes, rival
        if rival >= 0 and not nodes.marks[rival] & DROPPED:
            nodes.write(rival, move.row, move.parent)
        else:
            node = nodes.add(move)
            nodes.marks[node] = 0
            if _sorts(model, plan):
                self.order.newer[node] = 0
                if rival >= 0:
                    self.order.replace(nodes, rival, node)
            if self.width != INFINITY and not nodes.marks[node] & EXPANDED:
                nodes.marks[node] |= IN_BEAM
                self.beam_size += 1
        if _sorts(model, plan):
            self.order.add_edge(nodes, move.parent, node)
        return node

    def _is_promising(self, model: Model, key: int, floor: int) -> bool:
        if floor >= self.best:
            return False
        if floor > self.max_cost:
            self.least_beyond = min(self.least_beyond, floor)
            return False
        if self.beam_size >= self.width and key >= self._key(model, self._worst(model)):
            self.least_cut = min(self.least_cut, floor)
            return False
        return True

    def _join_beam(self, model: Model, plan: Plan, node: int, key: int) -> None:
        self.worst.push(~key, -node)
        if self.beam_size > self.width:
            self._drop(cut := self._worst(model))
            floor = self._floor(model, plan, self.nodes.costs[cut], self._key(model, cut))
            self.least_cut = min(self.least_cut, floor)

    @wrapping
    def _worst(self, model: Model) -> int:
        """The node of the beam with the highest key, and among those the newest."""
        while True:
            key, order = self.worst.top()
            if self.nodes.marks[-order] & IN_BEAM and self._key(model, -order) == ~key:
                return -order
            self.worst.remove_top()

    @wrapping
    def _drop(self, node: int) -> None:
        mark = self.nodes.marks[node]
        self.beam_size -= mark & IN_BEAM > 0
        self.nodes.marks[node] = mark & ~IN_BEAM | DROPPED

    def _key(self, model: Model, node: int) -> int:
        return self.nodes.costs[node] if model.heuristic is None else self.keys[node]

    def _floor(self, model: Model, plan: Plan, cost: int, key: int) -> int:
        if model.heuristic is not None and self.admissible:
            return key
        return -INFINITY if plan.costs.domain.is_signed else cost

    def _find_more(self, model: Model, plan: Plan) -> int:
        """Begin the next layer, or go on sorting the deferred nodes, or end the pass."""
        if self.layer_end < self.nodes.count:
            return self._begin_layer(model, plan)
        if not (_sorts(model, plan) and self.order.is_sorting()):
            return base.EXHAUSTED
        if (repeat := self.order.sort_further(self.nodes)) == ROOT:
            return GO_ON
        self.node = repeat
        return base.CYCLE

    @wrapping
    def _begin_layer(self, model: Model, plan: Plan) -> int:
        self.stalled_layers += 1
        is_narrowed = self.least_cut != INFINITY and not plan.costs.domain.is_signed
        if is_narrowed and self.stalled_layers > PATIENCE * self.width:
            self.least_cut = min(self.least_cut, self.least_waiting)
            return base.EXHAUSTED
        least = min(self.least_cut, self.least_beyond, self.least_waiting, self.best)
        self.bound = max(self.bound, least)
        if not self.order.suspect_count:
            self.least_waiting = INFINITY
        if self.width != INFINITY:
            for node in range(self.layer_end, self.nodes.count):
                self.nodes.marks[node] &= ~IN_BEAM
        self.layer_end, self.beam_size, self.worst.size = self.nodes.count, 0, 0
        self.depth += 1
        if self.has_news and self.depth >= self.next_report:
            self.has_news, self.next_report = False, 2 * self.depth
            return base.IMPROVED
        is_power_of_two = not self.depth & self.depth - 1
        return base.DEEPER if _may_repeat(model, plan) and is_power_of_two else GO_ON

    def columns(self, model: Model, plan: Plan) -> list[Array]:
        return [
            *super().columns(model, plan),
            *[self.keys] * bool(model.heuristic),
            *self.fronts.columns() * bool(model.dominance),
            *self.order.columns() * _sorts(model, plan),
        ]

    def buffers(self, moves: int) -> list[tuple[Array, int]]:
        edges = self.order.buffers(moves) if self.sorts else []
        return [(self.worst.words, self.worst.words_needed(moves)), *edges]

    def begin(self, model: Model, plan: Plan, context: SearchContext) -> None:
        """The counts and the best path go on from the earlier passes."""
        super().begin(model, plan, context)
        self.sorts = _sorts(model, plan)
        self.expanded, self.generated = context.expanded, context.generated
        self.admissible = context.terms.settings.admissible
        self.width = int(min(context.sweep.width, INFINITY))
        self.best = plan.costs.encode(context.best.cost) if context.best else INFINITY
        self.best_goal = self.order.path = self.order.sorted = self.order.due = ROOT
        self.least_cut = self.least_beyond = self.least_waiting = INFINITY
        self.bound = -INFINITY

    def report(self, plan: Plan, context: SearchContext, outcome: int) -> None:
        stored = context.stored
        super().report(plan, context, outcome)
        context.stored = max(stored, self.stored)
        context.sweep.least_cut = plan.costs.decode(self.least_cut)
        context.sweep.least_beyond = plan.costs.decode(self.least_beyond)

    def lower_bound(self, plan: Plan, context: SearchContext) -> Cost:
        return max(context.lower_bound, plan.costs.decode(self.bound))

    def refuse_cycles(
        self, model: Model, plan: Plan, outcome: int, path_to: Callable[[int], list[Any]]
    ) -> None:
        if outcome == base.CYCLE:
            states = [self.nodes.state(plan, node) for node in self.order.cycle_to(self.node)]
            raise cycle_met(model.successors, states)
        if _may_repeat(model, plan):
            refuse_repeats(model, path_to(self.nodes.count - 1))

    def best_node(self) -> int:
        return self.best_goal


def _sorts(model: Model, plan: Plan) -> bool:
    return plan.costs.domain.is_signed and model.dominance is None


def _may_repeat(model: Model, plan: Plan) -> bool:
    """With dominance nothing is sorted, so a cycle shows only as a path that repeats a state."""
    return plan.costs.domain.is_signed and model.dominance is not None


KERNEL = LayeredPass
