"""After LeetCode 1197: the fewest moves of a knight to a square, on a board with holes."""

import random

from statesearch import Space

JUMPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]


def make(size):
    n = {"small": 20, "large": 700}[size]
    rng = random.Random(1197)
    holes = {(rng.randrange(3, n - 3), rng.randrange(3, n - 3)) for _ in range(n * n // 4)}
    stats = {"expanded": 0}

    def neighbors(square):
        stats["expanded"] += 1
        for dx, dy in JUMPS:
            x, y = square[0] + dx, square[1] + dy
            if 0 <= x < n and 0 <= y < n and (x, y) not in holes:
                yield x, y

    return Space([(0, 0)], neighbors=neighbors, is_goal=lambda square: square == (n - 1, n - 1))
