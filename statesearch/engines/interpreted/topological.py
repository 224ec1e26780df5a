"""The order in which a layered search passes on an improvement, in a space with no cycles.

Where a state lies in several layers, a better way to it may come after it was expanded. To expand
it again each time would take quadratic time. So it is *deferred*, and once the layers have run out,
all such states are expanded in topological order, each after every way into it.

A *suspect* is the end of an edge that leads back to an expanded state. Every cycle has such an
edge, so sorting what the suspects lead to also finds any cycle.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from typing import Any

from statesearch.core.context import SearchContext
from statesearch.core.edges import Moves, cycle_met
from statesearch.engines.interpreted.tree import ROOT


class Precedence:
    """The edges that a search has met, by node."""

    def __init__(self, successors: Moves, states: list[Any]) -> None:
        self.suspects: list[int] = []
        self._successors, self._states = successors, states
        self._edges: dict[int, list[int]] = {}  # of the states that have been expanded
        self._newer: dict[int, int] = {}  # the node that has taken each one's place
        self._ahead: set[int] = set()  # sorted, and still to have its turn

    def begin_edges(self, node: int) -> None:
        self._edges[node] = []

    def add_edge(self, parent: int, node: int) -> None:
        if parent != ROOT:
            self._edges[parent].append(node)
            if node in self._edges and node not in self._ahead:
                self.suspects.append(node)

    def replace(self, old: int, new: int) -> bool:
        """Note a better node for the same state, and say whether it is deferred."""
        self._newer[old] = new
        if old in self._edges:
            self._edges[new] = self._edges[old]
        if old in self._ahead:
            self._ahead.add(new)
        return new in self._edges

    def is_deferred(self, node: int) -> bool:
        """For a node that waits: whether its state has been expanded before."""
        return node in self._edges

    def in_order(self, context: SearchContext) -> Iterator[int | None]:
        """The expanded states that the suspects lead to, and None for a pause.

        Raises SpaceError for a cycle.
        """
        finished: list[int] = []
        while self.suspects:
            yield from self._depth_first(self.suspects.pop(), finished, context)
        for node in map(self._newest, reversed(finished)):
            self._ahead.remove(node)
            yield node

    def _depth_first(
        self, root: int, finished: list[int], context: SearchContext
    ) -> Generator[None, None, None]:
        path: dict[int, None] = {}
        stack: list[Iterator[int]] = [iter([root])]
        while stack:
            if context.is_late():
                yield None
            if (node := next(stack[-1], None)) is None:
                stack.pop()
                if path:
                    finished.append(path.popitem()[0])
            elif (node := self._newest(node)) in path:
                cycle = list(path)[list(path).index(node) :]
                raise cycle_met(self._successors, [self._states[each] for each in cycle])
            elif node in self._edges and node not in self._ahead:
                path[node] = None
                self._ahead.add(node)
                stack.append(reversed(self._edges[node]))

    def _newest(self, node: int) -> int:
        while node in self._newer:
            node = self._newer[node]
        return node
