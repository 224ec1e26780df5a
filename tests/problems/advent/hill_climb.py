"""AoC 2022 day 12: from any lowest square to the summit, at most one letter up at a step."""

import random

from statesearch import Space


def parse(lines):
    grid = {x + y * 1j: ch for y, line in enumerate(lines) for x, ch in enumerate(line)}
    height = lambda z: ord(grid[z].replace("E", "z"))

    def climb(z):
        return (
            (z + d, 1) for d in (1, -1, 1j, -1j) if z + d in grid and height(z + d) - height(z) <= 1
        )

    return Space([z for z in grid if grid[z] == "a"], climb, lambda z: grid[z] == "E")


def make(size):
    n = {"small": 30, "large": 650}[size]
    rng = random.Random(12)
    rows = [
        ["z" if rng.random() < 0.2 else chr(97 + 26 * (x + y) // (2 * n)) for x in range(n)]
        for y in range(n)
    ]
    rows[-1][-1] = "E"
    return parse(["".join(row) for row in rows])
