"""AoC 2024 day 18, as everyone feared part 2 would be: the bytes keep falling while you run."""

import random
from collections import defaultdict
from itertools import product

from statesearch import Space

SIZE = 0
lands_at = defaultdict(lambda: float("inf"))


def step(state):
    x, y, t = state
    moves = []
    for dx, dy in product((-1, 0, 1), repeat=2):
        if abs(dx) + abs(dy) != 1:
            continue
        nx, ny = x + dx, y + dy
        if nx in range(SIZE) and ny in range(SIZE) and lands_at[nx, ny] > t + 1:
            moves.append(((nx, ny, t + 1), 1))
    return moves


def at_exit(state):
    return state[:2] == (SIZE - 1, SIZE - 1)


def make(size):
    global SIZE
    SIZE = 10 if size == "small" else 90
    random.seed(18)
    cells = list(product(range(SIZE), range(SIZE)))[1:-1]
    lands_at.clear()
    for i, cell in enumerate(random.sample(cells, len(cells) // 4)):
        lands_at[cell] = i * 8 // SIZE
    return Space([(0, 0, 0)], step, at_exit)
