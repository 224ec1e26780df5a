"""A 2048 puzzle where the new 2 always lands on the last free square: fewest swipes to a tile."""

import random
from itertools import chain, groupby

from statesearch import Space


def squash(row):
    out = []
    for value, run in groupby(filter(None, row)):
        pairs, odd = divmod(len(list(run)), 2)
        out += [2 * value] * pairs + [value] * odd
    return tuple(out + [0] * (len(row) - len(out)))


def rotate(board, times=1):
    for _ in range(times % 4):
        board = tuple(zip(*board[::-1]))
    return board


def spawn(board):
    flat = list(chain.from_iterable(board))
    flat[~flat[::-1].index(0)] = 2
    return tuple(zip(*[iter(flat)] * len(board)))


def swipes(board):
    for turns, name in enumerate(("left", "down", "right", "up")):
        after = rotate(tuple(map(squash, rotate(board, turns))), -turns)
        if after != board:
            yield spawn(after), 1, name


def make(size):
    target = {"small": 16, "large": 32}[size]
    rng = random.Random(2048)
    board = tuple(tuple(rng.choice((0, 0, 2, 4)) for _ in range(3)) for _ in range(3))
    return Space([board], swipes, lambda b: max(map(max, b)) >= target)
