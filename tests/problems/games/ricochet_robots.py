"""Ricochet Robots: robots slide until they hit something; park them all on their targets."""

import random

from statesearch import Space


def make(size):
    n, helpers, walk = {"small": (7, 1, 40), "large": (14, 2, 300)}[size]
    rng = random.Random(1999)
    W = n + 2
    board = [
        "#" if i // W in (0, W - 1) or i % W in (0, W - 1) or rng.random() < 0.09 else "."
        for i in range(W * W)
    ]
    red, *others = rng.sample([i for i, c in enumerate(board) if c == "."], helpers + 1)
    compass = {"N": -W, "E": 1, "S": W, "W": -1}

    def slide(pos, step, robots):
        while board[pos + step] != "#" and pos + step not in robots:
            pos += step
        return pos

    def moves(robots):
        for i, pos in enumerate(robots):
            for name, step in compass.items():
                stop = slide(pos, step, robots)
                if stop != pos:
                    new = list(robots)
                    new[i] = stop
                    new[1:] = sorted(new[1:])  # the helpers are interchangeable
                    yield tuple(new), 1, (pos, name)

    start = target = (red, *sorted(others))
    for _ in range(walk):  # play at random, so that the puzzle can be solved
        target = rng.choice(list(moves(target)))[0]
    return Space([start], moves, lambda robots: robots == target)
