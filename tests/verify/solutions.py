"""A contestant's solutions to the grid problems, right or with one common mistake.

    python solutions.py PLUGIN [MISTAKE] < input

They share no code with statesearch, and assert what each judge promises of its inputs.
"""

import json
import sys
from collections import deque

MISTAKES = [
    ("wall-break-once", "one-flag"),
    ("wall-break-once", "counts-moves"),
    ("health-walk", "free-start"),
    ("health-walk", "zero-on-arrival"),
    ("health-walk", "one-flag"),
    ("wall-break-k", "one-flag"),
    ("k-eliminations", "one-flag"),
]
DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def read(plugin, text):
    """The grid and the budget."""
    first, *rest = text.splitlines()
    if plugin.startswith("wall-break"):
        rows, cols, budget = [*map(int, first.split()), 1][:3]
        grid = [[int(cell) for cell in row] for row in rest]
        assert (rows, cols) == (len(grid), len(grid[0])) and 1 <= budget <= 10
    else:
        grid, budget = json.loads(first), int(rest[0])
        rows, cols = len(grid), len(grid[0])
    if plugin == "health-walk":
        assert rows * cols >= 2 and 1 <= budget <= rows + cols
    else:
        assert grid[0][0] == grid[-1][-1] == 0
        assert plugin != "k-eliminations" or 1 <= budget <= rows * cols
    return grid, budget


def fewest_moves(grid, budget, mistake):
    one_flag, last_is_free = mistake == "one-flag", mistake == "zero-on-arrival"
    directions = DIRECTIONS[:2] if mistake == "never-back" else DIRECTIONS
    last = len(grid) - 1, len(grid[0]) - 1
    queue, seen = deque([(0, 0, budget, 0)] if budget >= 0 else []), {(0, 0)}
    while queue:
        row, col, left, moves = queue.popleft()
        if (row, col) == last:
            return moves
        for r, c in ((row + down, col + right) for down, right in directions):
            if 0 <= r <= last[0] and 0 <= c <= last[1]:
                after = left - (grid[r][c] and not (last_is_free and (r, c) == last))
                key = (r, c) if one_flag else (r, c, after)
                if after >= 0 and key not in seen:
                    seen.add(key)
                    queue.append((r, c, after, moves + 1))
    return None


def answer(plugin, mistake, text):
    grid, budget = read(plugin, text)
    if plugin == "health-walk":
        budget -= 1 + (mistake != "free-start" and grid[0][0])
    moves = fewest_moves(grid, budget, mistake)
    if plugin == "health-walk":
        return str(moves is not None)
    counts_cells = plugin.startswith("wall-break") and mistake != "counts-moves"
    return str(-1 if moves is None else moves + counts_cells)


if __name__ == "__main__":
    print(answer(*[*sys.argv[1:], None][:2], sys.stdin.read()))
