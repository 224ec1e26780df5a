"""A space as a networkx graph, and what networkx's own code says of it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from functools import cached_property
from math import inf, isclose
from typing import Any, cast

import networkx as nx

from statesearch.core.costs import NUMBERS
from statesearch.core.edges import cycle_met
from statesearch.core.forms import Form, takes_cost
from statesearch.core.model import HINTS, Model
from statesearch.limits import Limits
from statesearch.space import AnySpace, Cost, S
from statesearch.stored import moved_from
from statesearch.verify.budget import CheckBudget
from statesearch.verify.expansion import Expansion

# Sums of floats differ by less than this share when they are added in another order.
ROUNDING = 1e-10

__getattr__ = moved_from(__name__)  # old pickles name a class that was here


class Oracle:
    """What networkx says of an expanded space. States go by their numbers."""

    def __init__(self, expansion: Expansion) -> None:
        self.expansion = expansion
        self._backward: nx.DiGraph[int] = nx.DiGraph()
        self._backward.add_nodes_from(range(len(expansion.states)))
        for tail, edges in enumerate(expansion.edges):
            expansion.tick()
            for head in edges:
                self._backward.add_edge(head, tail)
        sizes = [abs(item) for cost in expansion.costs for item in _items(cost)]
        self._least, self._largest = min(filter(None, sizes), default=1), max(sizes, default=1)
        if expansion.domain.is_signed:
            self.remaining = self._in_topological_order()
        else:
            self.remaining = self.costs_to(expansion.goals)
        starts = (expansion.numbers.get(start, -1) for start in expansion.model.starts)
        self.cost = min((self.remaining[start] for start in starts if start >= 0), default=inf)

    @cached_property
    def moves(self) -> list[float]:
        """The fewest moves to a goal at the remaining cost."""

        def on_best_way(head: int, tail: int, data: object) -> int | None:
            through = self._weight(head, tail, data) + self.remaining[head]
            return None if self.exceeds(through, self.remaining[tail]) else 1

        return self.costs_to(self.expansion.goals, on_best_way)

    def costs_to(self, goals: set[int], weight: Callable[..., Any] | None = None) -> list[Cost]:
        """The least cost from each state to one of these: Dijkstra over the reversed edges."""
        found: dict[Any, Cost] = {}
        if goals:
            # The user may prefer statesearch as networkx's backend, which would check nothing.
            found = nx.multi_source_dijkstra_path_length(
                self._backward, goals, weight=weight or self._weight, backend="networkx"
            )
        return [found.get(number, inf) for number in self._backward]

    def exceeds(self, first: Cost, second: Cost) -> bool:
        """Whether `first` is the larger by more than the rounding of floats."""
        if first <= second:
            return False
        if isinstance(first, tuple) and isinstance(second, tuple):
            apart = (pair for pair in zip(first, second, strict=True) if not self._is_close(*pair))
            ours, theirs = next(apart, (0, 0))
            return bool(ours > theirs)
        if isinstance(first, tuple) or isinstance(second, tuple):
            return True
        return not self._is_close(first, second)

    def _is_close(self, first: Cost, second: Cost) -> bool:
        if inf in (first, second) or not (isinstance(first, float) or isinstance(second, float)):
            return bool(first == second)
        # Where costs may cancel, a small sum can carry the rounding of large terms.
        may_cancel = self.expansion.domain != NUMBERS
        scale = float(self._largest if may_cancel else self._least)
        return isclose(first, second, rel_tol=ROUNDING, abs_tol=ROUNDING * scale)

    def _in_topological_order(self) -> list[Cost]:
        """Costs may be negative, and a path may go on through a goal. Raises SpaceError."""
        expansion = self.expansion
        refuse_cycles(expansion.model, self._backward.reverse(copy=False), expansion.states)
        remaining: list[Cost] = [inf] * len(expansion.states)
        for tail in nx.topological_sort(self._backward):
            expansion.tick()
            edges = expansion.edges[tail].items() if tail < len(expansion.edges) else ()
            ways = [cost + remaining[head] for head, (cost, _) in edges if remaining[head] != inf]
            if tail in expansion.goals:
                ways.insert(0, 0)
            remaining[tail] = min(ways, default=inf)
        return remaining

    def _weight(self, head: int, tail: int, data: object) -> Cost:
        self.expansion.tick()  # so the limits hold inside networkx too
        return self.expansion.edges[tail][head][0]


def refuse_cycles(model: Model, graph: nx.DiGraph[int], states: Sequence[Any]) -> None:
    """Raise SpaceError if `graph`, whose nodes are positions in `states`, has a cycle."""
    if not nx.is_directed_acyclic_graph(graph):
        raise cycle_met(model.successors, [states[edge[0]] for edge in nx.find_cycle(graph)])


def _items(cost: Cost) -> tuple[Cost, ...]:
    return cost if isinstance(cost, tuple) else (cost,)


class _StandIn(Enum):
    """networkx refuses None as a node."""

    NONE = None


def to_networkx(space: AnySpace[S], limits: Limits | None = None) -> nx.DiGraph[Any]:
    """Every reachable state as a node of a `DiGraph`, whatever the hints say.

    Nodes have the attributes `start` and `goal`; edges have `weight`, and `label` where the move
    has one. Of parallel edges the cheapest is kept. The state None becomes a stand-in whose
    `value` is None. With a `state_key`, the nodes are the keys.

    Raises LimitError if `space` is past `limits`, by default 200,000 states, and SpaceError if it
    breaks the protocol.
    """
    expansion = expanded(space, limits)
    nodes = (
        [state.key for state in expansion.states] if expansion.model.state_key else expansion.states
    )
    return _graph_of(expansion, [_StandIn.NONE if node is None else node for node in nodes])


def expanded(space: Any, limits: Limits | None) -> Expansion:
    """The whole space, without its hints."""
    budget = CheckBudget(limits)
    model = budget.model(space, HINTS)
    if takes_cost(model.successors):
        raise Form.COST_SO_FAR.refusal("a graph of fixed weights", "solve or cross_check")
    expansion = Expansion(model, budget)
    expansion.expand()
    return expansion


def _graph_of(expansion: Expansion, nodes: list[Any]) -> nx.DiGraph[Any]:
    graph: Any = nx.DiGraph()
    starts = {expansion.numbers[start] for start in expansion.model.starts}
    for number, node in enumerate(nodes):
        expansion.tick()
        graph.add_node(node, start=number in starts, goal=number in expansion.goals)
    # `add_edge` takes four times as long as filling its two tables.
    incoming = list(graph._pred.values())
    for (tail, outgoing), edges in zip(graph._succ.items(), expansion.edges, strict=True):
        for head, (cost, label) in edges.items():
            expansion.tick()
            data = {"weight": cost} if label is None else {"weight": cost, "label": label}
            outgoing[nodes[head]] = incoming[head][tail] = data
    return cast("nx.DiGraph[Any]", graph)
