"""What was explored, as a level of heat for each cell."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from statesearch.render.colors import LEVELS
from statesearch.render.replay import Explored
from statesearch.render.text import number


class HeatMap(NamedTuple):
    """`levels` is 0 for a cell that was not explored. `scale` has the levels of the legend."""

    levels: bytes
    name: str
    low: str
    high: str
    scale: list[int]


def heat_of(explored: Explored) -> HeatMap:
    """Heat by the number of visits; or, if cells are not revisited, by the cost to reach them."""
    return _by_visits(explored.counts) if explored.revisits else _by_cost(explored)


def _by_visits(counts: Sequence[int]) -> HeatMap:
    most = max(counts)
    levels = [0, *(1 + (LEVELS - 1) * extra // (most - 1) for extra in range(most))]
    cells = bytes(map(levels.__getitem__, counts))
    return HeatMap(cells, "visits to a cell", "1", f"{most:,}", sorted(set(levels[1:])))


def _by_cost(explored: Explored) -> HeatMap:
    first: list[Any] = [None] * len(explored.counts)
    costs = explored.visits.costs()
    # Backwards, so that the first visit is written last.
    deque(map(first.__setitem__, reversed(explored.cells), reversed(costs)), maxlen=0)
    top = max(cost for cost in first if cost is not None)
    steps, full = LEVELS - 1, top or 1
    cells = bytes(0 if cost is None else 1 + int(cost / full * steps) for cost in first)
    scale = sorted(set(cells) - {0})
    high = f"{top:.6g}" if isinstance(top, float) else number(top)
    return HeatMap(cells, "cost to reach a cell", "0", high, scale)
