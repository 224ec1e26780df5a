"""The `pathfinding` package's A* on a MovingAI map without water."""

import math
from itertools import pairwise
from pathlib import Path

from common import main
from pathfinding.core.diagonal_movement import DiagonalMovement
from pathfinding.core.grid import Grid
from pathfinding.finder.a_star import AStarFinder


def movingai(map_path, scenario):
    rows = Path(map_path).read_text().split()[7:]
    grid = Grid(matrix=[[int(cell in ".GS") for cell in row] for row in rows])
    finder = AStarFinder(diagonal_movement=DiagonalMovement.only_when_no_obstacle)
    lengths = []
    for line in Path(scenario).read_text().splitlines()[1:]:
        x0, y0, x1, y1 = map(int, line.split()[4:8])
        path, _ = finder.find_path(grid.node(x0, y0), grid.node(x1, y1), grid)
        lengths.append(sum(math.hypot(a.x - b.x, a.y - b.y) for a, b in pairwise(path)))
    return "\n".join(map(str, lengths))


main(movingai)
