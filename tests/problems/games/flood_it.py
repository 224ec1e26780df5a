"""Flood-It: recolour the top-left region until the whole board is one colour."""

import random
from collections import deque

from statesearch import Space

COLOURS = "RGBYPO"


def flood(board, colour):
    grid = [list(row) for row in board]
    old = grid[0][0]
    grid[0][0] = colour
    queue = deque([(0, 0)])
    while queue:
        r, c = queue.popleft()
        for rr, cc in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
            if 0 <= rr < len(grid) and 0 <= cc < len(grid[0]) and grid[rr][cc] == old:
                grid[rr][cc] = colour
                queue.append((rr, cc))
    return tuple("".join(row) for row in grid)


def colours_left(board):
    return set().union(*board)


def moves(board):
    for colour in sorted(colours_left(board) - {board[0][0]}):
        yield flood(board, colour), 1, colour


def make(size):
    n, k = {"small": (4, 4), "large": (8, 6)}[size]
    rng = random.Random(6)
    board = tuple("".join(rng.choice(COLOURS[:k]) for _ in range(n)) for _ in range(n))
    return Space(
        starts=[board],
        successors=moves,
        is_goal=lambda b: len(colours_left(b)) == 1,
        heuristic=lambda b: len(colours_left(b)) - 1,
    )
