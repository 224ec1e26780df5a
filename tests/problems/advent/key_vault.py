"""AoC 2019 day 18: collect every key, searching from key to key."""

import random
from collections import deque
from string import ascii_lowercase


class Vault:
    def __init__(self, text):
        self.tiles = {(x, y): ch for y, row in enumerate(text.split()) for x, ch in enumerate(row)}
        places = {ch: pos for pos, ch in self.tiles.items() if ch == "@" or ch.islower()}
        self.routes = {name: dict(self.explore(pos)) for name, pos in places.items()}
        self.count = len(places) - 1

    def explore(self, origin):
        queue, seen = deque([(origin, 0, frozenset())]), {origin}
        while queue:
            (x, y), steps, doors = queue.popleft()
            ch = self.tiles[x, y]
            if ch.islower() and steps:
                yield ch, (steps, doors)
            if ch.isupper():
                doors |= {ch.lower()}
            for pos in (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1):
                if self.tiles.get(pos, "#") != "#" and pos not in seen:
                    seen.add(pos)
                    queue.append((pos, steps + 1, doors))

    def starts(self):
        return [("@", frozenset())]

    def successors(self, state):
        at, keys = state
        return [
            ((key, keys | {key}), steps)
            for key, (steps, doors) in self.routes[at].items()
            if key not in keys and doors <= keys
        ]

    def is_goal(self, state):
        return len(state[1]) == self.count


def make(size):
    n, keys = {"small": (11, 7), "large": (43, 16)}[size]
    rng = random.Random(18)
    grid = [["#"] * n for _ in range(n)]
    dug = [(n // 2, n // 2)]
    grid[n // 2][n // 2] = "@"
    for _ in range(8 * n * n):
        x, y = rng.choice(dug)
        dx, dy = rng.choice([(1, 0), (-1, 0), (0, 1), (0, -1)])
        if 0 <= x + 2 * dx < n and 0 <= y + 2 * dy < n and grid[y + 2 * dy][x + 2 * dx] == "#":
            grid[y + dy][x + dx] = grid[y + 2 * dy][x + 2 * dx] = "."
            dug.append((x + 2 * dx, y + 2 * dy))
    # Each key was dug before its door, so every key can be had.
    letters = "".join(k + k.upper() for k in ascii_lowercase[:keys])
    for ch, i in zip(letters, sorted(rng.sample(range(1, len(dug)), len(letters)))):
        grid[dug[i][1]][dug[i][0]] = ch
    return Vault("\n".join("".join(row) for row in grid))
