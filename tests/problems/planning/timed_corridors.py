"""A robot crosses a hall whose cells are booked at certain times. Each node has its parent."""

import random

import numpy as np

from statesearch import Space


class Cell:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    def __eq__(self, other):
        return self.x == other.x and self.y == other.y


class Node:
    def __init__(self, cell, tick, parent=None):
        self.cell = cell
        self.tick = tick
        self.parent = parent

    def __eq__(self, other):
        return self.cell == other.cell and self.tick == other.tick

    def __hash__(self):
        return hash((self.cell.x, self.cell.y, self.tick))


def make(size):
    n = {"small": 8, "large": 110}[size]
    rng = random.Random(8)
    booked = {
        Node(Cell(rng.randrange(1, n), rng.randrange(n)), rng.randrange(6)) for _ in range(n * n)
    }

    def successors(node):
        for dx, dy in [(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1)]:
            cell = Cell(node.cell.x + dx, node.cell.y + dy)
            child = Node(cell, (node.tick + 1) % 6, node)
            if 0 <= cell.x < n and 0 <= cell.y < n and child not in booked:
                yield child, 0.5 + np.hypot(dx, dy)

    return Space([Node(Cell(0, 0), 0)], successors, lambda node: node.cell == Cell(n - 1, n - 1))
