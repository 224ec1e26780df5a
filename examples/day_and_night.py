"""Baekjoon 16933: cross a grid breaking at most K walls, and only by day.

Day and night swap with each move, and staying put is a move. Input: `N M K`, then the rows.
"""

from dataclasses import dataclass

from statesearch import Example, Problem, hookimpl


@dataclass(frozen=True)
class Walker:
    row: int
    col: int
    breaks_left: int
    day: bool = True


@dataclass
class DayAndNight:
    walls: list[list[int]]
    breaks: int

    @property
    def size(self):
        return len(self.walls), len(self.walls[0])

    def starts(self):
        return [Walker(0, 0, self.breaks)]

    def successors(self, state):
        rows, cols = self.size
        yield Walker(state.row, state.col, state.breaks_left, day=not state.day), 1, "wait"
        for down, right in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            row, col = state.row + down, state.col + right
            if not (0 <= row < rows and 0 <= col < cols):
                continue
            if not self.walls[row][col]:
                yield Walker(row, col, state.breaks_left, not state.day), 1, "walk"
            elif state.day and state.breaks_left:
                yield Walker(row, col, state.breaks_left - 1, day=False), 1, "break"

    def is_goal(self, state):
        return (state.row + 1, state.col + 1) == self.size

    def dominance(self, state):
        return (state.row, state.col, state.day), state.breaks_left


def parse(source):
    _, _, breaks, *rows = source.text.split()
    return DayAndNight([[int(cell) for cell in row] for row in rows], int(breaks))


@hookimpl
def statesearch_problem():
    return Problem(
        summary="Break at most K walls, and only by day",
        parse=parse,
        answer=lambda result: result.cost + 1 if result.solved else -1,
        examples=[
            Example("1 4 1\n0010\n", "5"),
            Example("1 4 1\n0100\n", "4"),
            Example("1 4 1\n0110\n", "-1"),
        ],
    )
