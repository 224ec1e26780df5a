"""Snake: eat the apples in order, growing with each, without biting yourself."""

import random
from collections import deque, namedtuple

Game = namedtuple("Game", ["body", "eaten"])


class Snake:
    def __init__(self, width, height, apples):
        self.width, self.height, self.apples = width, height, apples

    def starts(self):
        yield Game(body=((2, 0), (1, 0), (0, 0)), eaten=0)

    def successors(self, game):
        if self.is_goal(game):
            return
        x, y = game.body[0]
        for key, head in zip("wasd", [(x, y - 1), (x - 1, y), (x, y + 1), (x + 1, y)]):
            if head[0] < 0 or head[0] >= self.width or head[1] < 0 or head[1] >= self.height:
                continue
            body = deque(game.body)
            eats = head == self.apples[game.eaten]
            if not eats:
                body.pop()
            if head not in body:
                body.appendleft(head)
                yield Game(tuple(body), game.eaten + eats), 1, key

    def is_goal(self, game):
        return game.eaten == len(self.apples)


def make(size):
    n, apples = {"small": (4, 3), "large": (8, 8)}[size]
    cells = [(x, y) for x in range(n) for y in range(1, n)]
    return Snake(n, n, random.Random(97).sample(cells, apples))
