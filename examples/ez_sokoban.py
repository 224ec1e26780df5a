"""EZ-Sokoban, from Google Code Jam 2009: the fewest pushes that put every box on a goal.

Input: T, then for each case `R C` and R rows of `.` floor, `#` wall, `x` goal, `o` box and `w` box
on a goal. A box moves one cell if the cells before and behind it are free. After a push that
leaves the boxes apart, the next push must join them again.
"""

from dataclasses import dataclass

from statesearch import Drawing, Example, Grid, Problem, hookimpl

DIRECTIONS = ((-1, 0), (1, 0), (0, -1), (0, 1))


def connected(boxes):
    """Whether the boxes form one piece, edge to edge."""
    reached = [min(boxes)]
    for row, col in reached:
        for down, right in DIRECTIONS:
            cell = (row + down, col + right)
            if cell in boxes and cell not in reached:
                reached.append(cell)
    return len(reached) == len(boxes)


@dataclass(frozen=True)
class Sokoban:
    """A state is the set of the boxes' cells."""

    grid: Grid
    boxes: frozenset
    targets: frozenset

    def is_free(self, cell, boxes):
        return cell in self.grid and self.grid[cell] != "#" and cell not in boxes

    def starts(self):
        yield self.boxes

    def successors(self, boxes):
        together = connected(boxes)
        for row, col in boxes:
            for down, right in DIRECTIONS:
                ahead, behind = (row + down, col + right), (row - down, col - right)
                if self.is_free(ahead, boxes) and self.is_free(behind, boxes):
                    moved = boxes - {(row, col)} | {ahead}
                    if together or connected(moved):
                        yield moved, 1

    def is_goal(self, boxes):
        return boxes == self.targets

    def draw(self):
        floor = [row.replace("o", ".").replace("w", "x") for row in self.grid]
        return Drawing(
            floor,
            None,
            terrain={"#": "wall", "x": "goal"},
            pieces=lambda boxes: dict.fromkeys(boxes, "o"),
        )


def parse(source):
    tokens = source.tokens()
    for _ in range(tokens.int()):
        height, width = tokens.ints(2)
        rows = [tokens.word() for _ in range(height)]
        if not rows or any(len(row) != width for row in rows):
            raise tokens.error(f"the case that ends here is not {height} rows of {width} cells")
        grid = Grid(rows)
        placed = grid.find_all("w")
        boxes, targets = grid.find_all("o") + placed, grid.find_all("x") + placed
        yield Sokoban(grid, frozenset(boxes), frozenset(targets))


@hookimpl
def statesearch_problem():
    return Problem(
        summary="Fewest pushes in a Sokoban whose boxes keep together",
        parse=parse,
        line="Case #{case}: {answer}",
        examples=[
            Example("2\n1 5\n.o.x#\n1 4\no.x.\n", "Case #1: 2\nCase #2: -1"),
            Example("1\n2 5\n.o.x.\n.o.x.\n", "Case #1: 4"),
        ],
    )
