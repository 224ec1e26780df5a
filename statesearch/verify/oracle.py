"""A space as a networkx graph, and what networkx's own code says of it."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from functools import cached_property
from math import inf, isclose
from typing import Any

import networkx as nx

from statesearch.core.model import HINTS
from statesearch.graphs.view import GraphView
from statesearch.limits import Limits
from statesearch.space import Cost, S, Space, StateSpace
from statesearch.verify.budget import CheckBudget
from statesearch.verify.expansion import Expansion

# Sums of floats differ by less than this share when they are added in another order.
ROUNDING = 1e-10

_GraphView = GraphView  # the name in pickles of version 0.1.0


class _StandIn(Enum):
    """networkx refuses None as a node."""

    NONE = None


def to_networkx(space: StateSpace[S] | Space[S], limits: Limits | None = None) -> nx.DiGraph[Any]:
    """Every reachable state as a node of a `DiGraph`, whatever the hints say.

    Nodes have the attributes `start` and `goal`; edges have `weight`, and `label` where the move
    has one. Of parallel edges the cheapest is kept. The state None becomes a stand-in whose
    `value` is None.

    Raises LimitError if `space` is past `limits`, by default 200,000 states, and SpaceError if it
    breaks the protocol.
    """
    expansion = expanded(space, limits)
    return graph_of(expansion, [_StandIn.NONE if s is None else s for s in expansion.states])


class Oracle:
    """What networkx says of an expanded space. States go by their numbers."""

    def __init__(self, expansion: Expansion) -> None:
        self.expansion = expansion
        self._backward: nx.DiGraph[int] = nx.DiGraph()
        for number in range(len(expansion.states)):
            expansion.tick()
            self._backward.add_node(number)
        for tail, edges in enumerate(expansion.edges):
            for head, (cost, _) in edges.items():
                expansion.tick()
                self._backward.add_edge(head, tail, weight=cost)
        self._least = min(filter(None, expansion.costs), default=1)
        self.remaining = self._to_goals(lambda head, tail, data: data["weight"])
        starts = (expansion.numbers.get(start, -1) for start in expansion.model.starts)
        self.cost = min((self.remaining[start] for start in starts if start >= 0), default=inf)

    @cached_property
    def moves(self) -> list[float]:
        """The fewest moves to a goal at the remaining cost."""

        def on_best_way(head: int, tail: int, data: dict[str, Any]) -> int | None:
            through = data["weight"] + self.remaining[head]
            return None if self.exceeds(through, self.remaining[tail]) else 1

        return self._to_goals(on_best_way)

    def exceeds(self, first: Cost, second: Cost) -> bool:
        """Whether `first` is the larger by more than the rounding of floats."""
        if first <= second:
            return False
        if first == inf or not (isinstance(first, float) or isinstance(second, float)):
            return True
        return not isclose(first, second, rel_tol=ROUNDING, abs_tol=ROUNDING * float(self._least))

    def _to_goals(self, weigh: Callable[[int, int, dict[str, Any]], Cost | None]) -> list[Cost]:
        def weight(head: int, tail: int, data: dict[str, Any]) -> Cost | None:
            self.expansion.tick()  # so the limits hold inside networkx too
            return weigh(head, tail, data)

        goals = self.expansion.goals
        found: dict[Any, Cost] = {}
        if goals:
            # The user may prefer statesearch as networkx's backend, which would check nothing.
            found = nx.multi_source_dijkstra_path_length(
                self._backward, goals, weight=weight, backend="networkx"
            )
        return [found.get(number, inf) for number in self._backward]


def expanded(space: Any, limits: Limits | None) -> Expansion:
    """The whole space, without its hints."""
    budget = CheckBudget(limits)
    expansion = Expansion(budget.model(space, HINTS), budget)
    expansion.expand()
    return expansion


def graph_of(expansion: Expansion, nodes: list[Any]) -> nx.DiGraph[Any]:
    graph: nx.DiGraph[Any] = nx.DiGraph()
    starts = {expansion.numbers[start] for start in expansion.model.starts}
    for number, node in enumerate(nodes):
        expansion.tick()
        graph.add_node(node, start=number in starts, goal=number in expansion.goals)
    for tail, edges in zip(nodes, expansion.edges, strict=True):
        for head, (cost, label) in edges.items():
            expansion.tick()
            graph.add_edge(tail, nodes[head], weight=cost)
            if label is not None:
                graph[tail][nodes[head]]["label"] = label
    return graph
