"""LeetCode 1263: the fewest pushes that bring a box to its target."""

import random
from collections import deque


class Warehouse:
    def __init__(self, grid):
        self.grid = grid
        self.m, self.n = len(grid), len(grid[0])
        self.where = {grid[i][j]: (i, j) for i in range(self.m) for j in range(self.n)}

    def valid(self, i, j):
        return 0 <= i < self.m and 0 <= j < self.n and self.grid[i][j] != "#"

    def can_walk(self, src, dst, box):
        q = deque([src])
        visited = {src, box}
        while q:
            i, j = q.popleft()
            if (i, j) == dst:
                return True
            for nxt in ((i + 1, j), (i - 1, j), (i, j + 1), (i, j - 1)):
                if nxt not in visited and self.valid(*nxt):
                    visited.add(nxt)
                    q.append(nxt)
        return False

    def starts(self):
        return [(self.where["B"], self.where["S"])]

    def successors(self, state):
        box, player = state
        for di, dj in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            ahead, behind = (box[0] + di, box[1] + dj), (box[0] - di, box[1] - dj)
            if self.valid(*ahead) and self.valid(*behind) and self.can_walk(player, behind, box):
                yield (ahead, box), 1

    def is_goal(self, state):
        return state[0] == self.where["T"]


def make(size):
    n = {"small": 10, "large": 90}[size]
    rng = random.Random(1263)
    grid = [["#" if rng.random() < 0.12 else "." for _ in range(n)] for _ in range(n)]
    grid[1][2], grid[2][2], grid[n - 2][n - 2] = "S", "B", "T"
    return Warehouse(grid)
