"""The space that the three wall-breaking plugins share."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from statesearch import Drawing, Edge, Grid, Result

# BFS may visit a cell once for each break left. Past this many, A* is the quicker search.
FEW_BREAKS = 16


class Walker(NamedTuple):
    row: int
    col: int
    breaks_left: int


@dataclass(frozen=True)
class WallBreaking:
    """From the top left cell to the bottom right one, entering at most `breaks` walls."""

    grid: Grid
    breaks: int

    def starts(self) -> Iterator[Walker]:
        yield Walker(0, 0, self.breaks)

    def successors(self, state: Walker) -> Iterator[Edge[Walker]]:
        for row, col in self.grid.neighbors(state.row, state.col):
            left = state.breaks_left - self.grid[row, col]
            if left >= 0:
                yield Walker(row, col, left), 1

    def is_goal(self, state: Walker) -> bool:
        return (state.row, state.col) == self.grid.last

    def dominance(self, state: Walker) -> tuple[tuple[int, int], int]:
        return (state.row, state.col), state.breaks_left

    @property
    def heuristic(self) -> Callable[[Walker], int] | None:
        return self.manhattan_distance if self.breaks > FEW_BREAKS else None

    def manhattan_distance(self, state: Walker) -> int:
        row, col = self.grid.last
        return row - state.row + col - state.col

    def draw(self) -> Drawing:
        return Drawing(
            self.grid,
            locate=lambda state: (state.row, state.col),
            layer=lambda state: state.breaks_left,
            layer_name="breaks left",
            goal=self.grid.last,
        )


def cells_on_path(result: Result[Walker]) -> object:
    """Baekjoon counts both ends of the path."""
    return -1 if result.cost is None else result.cost + 1
