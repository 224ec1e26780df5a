"""Pac-Man eats all the food. The food is a grid of booleans, copied at each move."""

import random


class Food:
    def __init__(self, data):
        self.data = data

    def __getitem__(self, x):
        return self.data[x]

    def __eq__(self, other):
        return self.data == other.data

    def __hash__(self):
        return hash(tuple(tuple(column) for column in self.data))

    def copy(self):
        return Food([column[:] for column in self.data])

    def as_list(self):
        return [(x, y) for x, column in enumerate(self.data) for y, dot in enumerate(column) if dot]


def manhattan(a, b):
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


class FoodSearch:
    def __init__(self, walls, food, pacman):
        self.walls = walls
        self.start = (pacman, Food(food))
        self.vectors = {"North": (0, 1), "South": (0, -1), "East": (1, 0), "West": (-1, 0)}

    def starts(self):
        return [self.start]

    def is_goal(self, state):
        return state[1].as_list() == []

    def successors(self, state):
        successors = []
        x, y = state[0]
        for direction, (dx, dy) in self.vectors.items():
            if not self.walls[x + dx][y + dy]:
                food = state[1].copy()
                food[x + dx][y + dy] = False
                successors.append((((x + dx, y + dy), food), 1, direction))
        return successors

    def heuristic(self, state):
        position, food = state
        return max((manhattan(position, dot) for dot in food.as_list()), default=0)


def make(size):
    w, h, dots = {"small": (7, 7, 4), "large": (15, 9, 12)}[size]
    walls = [
        [x in (0, w - 1) or y in (0, h - 1) or x % 2 == y % 2 == 0 for y in range(h)]
        for x in range(w)
    ]
    free = [(x, y) for x in range(w) for y in range(h) if not walls[x][y]]
    pacman, *food = random.Random(188).sample(free, dots + 1)
    return FoodSearch(walls, [[(x, y) in food for y in range(h)] for x in range(w)], pacman)
