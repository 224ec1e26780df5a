"""Searches that go layer by layer, and on past a goal: `anytime` and `acyclic`.

A pass expands one layer after another, keeps the best `width` nodes of each, and prunes what cannot
beat the best path so far. Passes widen until one has cut nothing that matters, which proves that
path optimal. This is complete anytime beam search (Zhang, 1998). With no limit on the width it is
dynamic programming, which is why costs may be negative.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from heapq import heappop, heappush
from math import inf
from typing import Any

from statesearch.core.budget import LimitReached
from statesearch.core.context import Found, SearchContext, Slices
from statesearch.core.edges import checked_estimate, diagnose, read_edge
from statesearch.core.model import Model
from statesearch.engines.interpreted.fronts import Fronts
from statesearch.engines.interpreted.topological import Precedence
from statesearch.engines.interpreted.tree import ROOT, SearchTree
from statesearch.engines.passes import PATIENCE, passes, refuse_repeats
from statesearch.space import Cost


def layered(model: Model, context: SearchContext) -> Slices:
    return passes(model, context, lambda: LayeredPass(model, context).run())


class LayeredPass(SearchTree):
    """The nodes, in the order they were made, are also the queue.

    A node's *key* is its cost plus its heuristic, and orders the beam. Its *floor* is what no path
    through it can cost less than, and is what proofs rest on.
    """

    def __init__(self, model: Model, context: SearchContext) -> None:
        super().__init__()
        self.model, self.context, self.width = model, context, context.sweep.width
        terms, self.sweep = context.terms, context.sweep
        self.domain, self.admissible = terms.costs, terms.settings.admissible
        self.max_states, self.max_cost = terms.max_states, terms.max_cost
        self.costs: list[Cost] = []
        self.keys: list[Cost] = []
        self.reached: dict[Any, int] = {}  # each state's cheapest node; unused with dominance
        self.waiting: set[int] = set()  # the nodes that are still to be expanded
        self.beaten: set[int] = set()
        self.fronts = Fronts(model.dominance, self.beaten) if model.dominance else None
        sorts = self.domain.is_signed and not self.fronts
        self.precedence = Precedence(model.successors, self.states) if sorts else None
        self.layer_end = self.held = 0
        self.beam: set[int] = set()  # the next layer, if the width is limited
        self.worst: list[tuple[Cost, int]] = []  # a heap of it, with stale entries, negated
        self.least_waiting = inf  # the lowest floor that was made since this layer began
        self.nearest, self.nearest_estimate, self.stalled_layers = ROOT, inf, 0
        self.reported = context.best
        context.tables = (self.fronts.by_place if self.fronts else self.reached,)
        context.closest = lambda: self.path_to(self.nearest)

    def run(self) -> Slices:
        model, context = self.model, self.context
        log = context.start_log(self.parents)
        for start in model.starts:
            self.offer(start, self.domain.zero, ROOT)
            if context.is_late():
                yield None
        for node in self.take():
            if not isinstance(node, int):
                yield node
                continue
            self.waiting.remove(node)
            state, cost = self.states[node], self.costs[node]
            if context.best and self._floor(cost, self.keys[node]) >= context.best.cost:
                continue
            if context.should_pause(state):
                yield None
            self.visit(node)
            if log is not None:
                log.add(state, cost, node)
            if model.is_goal(state):
                self.reach_goal(node)
                if not self.domain.is_signed:
                    continue
            context.expanded += 1
            try:
                for edge in self.domain.edges(model.successors, state, cost):
                    context.generated += 1
                    child, step = read_edge(model.successors, state, edge, self.domain)
                    self.offer(child, cost + step, node)
                    if context.is_late():
                        yield None
            except TypeError:
                diagnose(model.successors, state, self.domain, cost)
                raise
        self._copy_best()

    def _copy_best(self) -> None:
        """Its path is copied out, so that this pass can be freed."""
        best = self.context.best
        if best and best is not self.reported:
            self.context.best = self.reported = Found(best.cost, best.trace().copy)

    def offer(self, state: object, cost: Cost, parent: int) -> None:
        """Put a way to `state` in the next layer, unless it is needless."""
        context, key, node = self.context, cost, len(self.states)
        if self.model.heuristic:
            estimate = checked_estimate(self.model.heuristic, state, self.domain)
            if estimate == inf and self.admissible:
                return
            key = cost + estimate
        floor = self._floor(cost, key)
        if not self._is_promising(key, floor):
            return
        rival = self.reached.get(state)
        if rival is not None and self.costs[rival] <= cost:
            if self.precedence:
                self.precedence.add_edge(parent, rival)
            return
        if self.fronts:
            if not self.fronts.admit(state, cost, node):
                return
            self.waiting -= self.beaten
            self.beam -= self.beaten
            self.beaten.clear()
        if rival is None:
            if self.held >= self.max_states:
                raise LimitReached("max_states")
            self.held += 1
            context.stored = max(context.stored, self.held)
        self.least_waiting = min(self.least_waiting, floor)
        self._store(state, cost, key, parent, rival)

    def _is_promising(self, key: Cost, floor: Cost) -> bool:
        context = self.context
        if context.best and floor >= context.best.cost:
            return False
        if floor > self.max_cost:
            self.sweep.least_beyond = min(self.sweep.least_beyond, floor)
            return False
        if len(self.beam) >= self.width and key >= self.keys[self._worst()]:
            self.sweep.least_cut = min(self.sweep.least_cut, floor)
            return False
        return True

    def _store(self, state: object, cost: Cost, key: Cost, parent: int, rival: int | None) -> None:
        """A rival that still waits has no children, so it is overwritten."""
        if rival is not None and rival in self.waiting:
            node, joins_beam = rival, rival in self.beam
            self.costs[node], self.keys[node], self.parents[node] = cost, key, parent
        else:
            node, joins_beam = len(self.states), self.width < inf
            self.states.append(state)
            self.costs.append(cost)
            self.keys.append(key)
            self.parents.append(parent)
            self.waiting.add(node)
            if not self.fronts:
                self.reached[state] = node
            if self.precedence and rival is not None and self.precedence.replace(rival, node):
                joins_beam = False
        if self.precedence:
            self.precedence.add_edge(parent, node)
        if joins_beam:
            self.beam.add(node)
            heappush(self.worst, (-key, -node))
            if len(self.beam) > self.width:
                self.beam.remove(cut := self._worst())
                self.waiting.remove(cut)
                floor = self._floor(self.costs[cut], self.keys[cut])
                self.sweep.least_cut = min(self.sweep.least_cut, floor)

    def _worst(self) -> int:
        """The node of the beam with the highest key, and among those the newest."""
        while (node := -self.worst[0][1]) not in self.beam or -self.worst[0][0] != self.keys[node]:
            heappop(self.worst)
        return node

    def _floor(self, cost: Cost, key: Cost) -> Cost:
        if self.model.heuristic and self.admissible:
            return key
        return -inf if self.domain.is_signed else cost

    def take(self) -> Iterator[int | Found | None]:
        """The nodes to expand, in order. Among them is what the driver is to be given."""
        context, precedence, depth, next_report = self.context, self.precedence, 0, 0
        while True:
            layer = range(self.layer_end, len(self.states))
            if layer:
                if not self._begin_layer():
                    return
                depth += 1
                if self.fronts and self.domain.is_signed and depth.bit_count() == 1:
                    refuse_repeats(self.model, self.path_to(layer[0]))
                if depth >= next_report and context.best is not self.reported:
                    next_report = 2 * depth  # so that copying paths takes linear time
                    self._copy_best()
                    yield context.best
                for node in layer:
                    if node in self.waiting and not (precedence and precedence.is_deferred(node)):
                        yield node
            elif precedence and precedence.suspects:
                for due in precedence.in_order(context):
                    if due is None or due in self.waiting:
                        yield due
            else:
                return

    def _begin_layer(self) -> bool:
        """False if the beam seems lost, as it may be for ever in an endless space."""
        context = self.context
        self.stalled_layers += 1
        is_narrowed = self.sweep.least_cut < inf and not self.domain.is_signed
        if is_narrowed and self.stalled_layers > PATIENCE * self.width:
            self.sweep.least_cut = min(self.sweep.least_cut, self.least_waiting)
            return False
        best = context.best.cost if context.best else inf
        context.lower_bound = max(
            context.lower_bound,
            min(self.sweep.least_cut, self.sweep.least_beyond, self.least_waiting, best),
        )
        if not (self.precedence and self.precedence.suspects):
            self.least_waiting = inf
        self.layer_end = len(self.states)
        self.beam.clear()
        self.worst.clear()
        return True

    def visit(self, node: int) -> None:
        if self.precedence:
            self.precedence.begin_edges(node)
        if not self.model.heuristic:
            self.nearest = node
        elif (estimate := self.keys[node] - self.costs[node]) < self.nearest_estimate:
            self.nearest, self.nearest_estimate, self.stalled_layers = node, estimate, 0

    def reach_goal(self, node: int) -> None:
        context, cost = self.context, self.costs[node]
        if cost > self.max_cost:
            self.sweep.least_beyond = min(self.sweep.least_beyond, cost)
        elif not context.best or cost < context.best.cost:
            context.best = Found(cost, partial(self.path_to, node))
