"""The moves from a state, checked and counted."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from typing import Any

from statesearch.core.edges import Moves, split_edge
from statesearch.core.run import SearchContext
from statesearch.space import Cost


def expand(successors: Moves, state: object, context: SearchContext) -> Iterator[tuple[Any, Cost]]:
    """Each successor with the cost of the move to it.

    For speed, it is not hashed here. A caller that meets a TypeError calls `diagnose`.
    """
    context.expanded += 1
    for edge in successors(state):
        context.generated += 1
        if type(edge) is tuple and 2 <= (size := len(edge)) <= 3:
            step = edge[1]
            if (type(step) is int and step >= 0) or (type(step) is float and 0.0 <= step < inf):
                yield edge if size == 2 else (edge[0], step)
                continue
        yield split_edge(successors, state, edge)
