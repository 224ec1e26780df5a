"""Breadth-first search, for spaces whose edges all cost the same."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import filterfalse
from math import inf
from typing import Any

from statesearch.core.budget import LimitReached
from statesearch.core.context import CostsDiffer, Found, SearchContext, Slices
from statesearch.core.edges import diagnose, path_cost, read_edge
from statesearch.core.model import Model
from statesearch.engines.goal_tests import next_goal_test, tests_early
from statesearch.engines.interpreted.fronts import LayerFronts
from statesearch.engines.interpreted.tree import ROOT, SearchTree
from statesearch.space import Cost

_UNKNOWN = object()


def bfs(model: Model, context: SearchContext) -> Slices:
    """Expand the starts, then all that they lead to, and so on. A `yield None` is a pause."""
    queue = BreadthFirst(model, context)
    successors, domain = model.successors, context.terms.costs
    states, reached, offer, unit = queue.states, queue.reached, queue.offer, queue.unit
    log, is_timed = context.start_log(queue.parents), domain.takes_cost
    for start in model.starts:
        offer(start, ROOT)
        if context.is_late():
            yield None

    for cost, layer in queue.layers():
        yield from queue.goals(cost)  # a goal in this layer saves expanding any of it
        for node in layer:
            if context.expanded >= queue.next_test:
                yield from queue.goals(cost + 1)
            state = states[node]
            is_clock_due = context.generated >= context.clock_at
            if context.expanded >= context.pause_at or (is_clock_due and context.is_late()):
                context.latest = state
                yield None
            queue.nearest = node
            if log is not None:
                log.add(state, cost, node)
            context.expanded += 1
            try:
                edges = domain.edges(successors, state, cost) if is_timed else successors(state)
                for edge in edges:
                    context.generated += 1
                    # An edge with the very cost object of an earlier one needs no further check.
                    if type(edge) is tuple and 1 < len(edge) < 4 and edge[1] is unit:
                        child = edge[0]
                    else:
                        child, unit = queue.read(state, edge)
                    if child not in reached:
                        offer(child, node)
                    if context.generated >= context.clock_at and context.is_late():
                        yield None
            except TypeError:
                diagnose(successors, state, domain, cost)
                raise


class BreadthFirst(SearchTree):
    """The nodes, in the order they were made, are also the queue."""

    def __init__(self, model: Model, context: SearchContext) -> None:
        super().__init__()
        self._successors, self._context = model.successors, context
        self._domain, self._max_states = context.terms.costs, context.terms.max_states
        self.reached: dict[Any, None] = {}  # stays empty with dominance
        self._dropped: set[int] = set()  # nodes that another of their own layer has beaten
        self._fronts = LayerFronts(model.dominance, self._dropped) if model.dominance else None
        self._layer_end = 0  # the first node of the layer that is being filled
        self.unit: Cost = _UNKNOWN  # the cost of every move
        self._has_mixed_types = False  # as when one move costs 1, and another 1.0
        self.nearest = ROOT
        self._is_goal, self._tested = model.is_goal, 0  # the nodes before it have had their test
        self._tests_early = tests_early(model, context.terms)
        self.next_test = inf  # the count of expansions at which to test the next layer's nodes
        context.tables = (self._fronts.by_place if self._fronts else self.reached,)
        context.closest = lambda: self.path_to(self.nearest)

    def offer(self, state: object, parent: int) -> None:
        """Put a state that has not been reached in the next layer, unless another dominates it."""
        context, states = self._context, self.states
        if self._fronts is None:
            self.reached[state] = None
        elif not self._fronts.admit(state, len(states), self._layer_end):
            return
        if context.stored >= self._max_states:
            raise LimitReached("max_states")
        context.stored += 1
        states.append(state)
        self.parents.append(parent)

    def layers(self) -> Iterator[tuple[Cost, Iterable[int]]]:
        """The cost and the nodes of each layer. One is whole once the one before is expanded."""
        cost = self._domain.zero
        while nodes := range(self._layer_end, len(self.states)):
            if self._layer_end:
                cost += self.unit
                self._context.raise_bound(cost)
            self._layer_end = nodes.stop
            if self._dropped:
                self._dropped &= (dropped := self._dropped.intersection(nodes))
                yield cost, filterfalse(dropped.__contains__, nodes)
            else:
                yield cost, nodes

    def goals(self, cost: Cost) -> Slices:
        """Test the nodes that are new since the last call. They all have this cost."""
        context, states, is_goal = self._context, self.states, self._is_goal
        if self._tests_early:
            self.next_test = next_goal_test(context.expanded)
        first, self._tested = self._tested, len(states)
        dropped, clock = self._dropped, context.moves_per_clock or 1
        for node in range(first, len(states)):
            if (
                node not in dropped
                and is_goal(states[node])
                and not context.terms.skips_goal(states[node])
            ):
                yield self._reach_goal(node, cost)
            if not node % clock and context.is_late():
                yield None

    def read(self, state: object, edge: object) -> tuple[Any, Cost]:
        """The state and the cost of an edge. Raises CostsDiffer if that is a second cost."""
        child, step = read_edge(self._successors, state, edge, self._domain)
        if self.unit is not _UNKNOWN:
            if step != self.unit:
                raise CostsDiffer(state)
            self._has_mixed_types |= type(step) is not type(self.unit)
        self.unit = step
        return child, step

    def _reach_goal(self, node: int, cost: Cost) -> Found:
        trace = partial(self.path_to, node)
        if self._has_mixed_types:
            cost = path_cost(self._successors, trace(), self._domain)
        return Found(cost, trace)
