"""Turn all the coins of a ring heads up, three at a time. Mirror images count as one."""

import copy
import random

from statesearch import Space


class Ring:
    def __init__(self, coins):
        self.coins = coins
        self.moves = 0

    def children(self):
        found = []
        for i in range(len(self.coins)):
            child = copy.deepcopy(self)
            for j in (i - 2, i - 1, i):
                child.coins[j] = 1 - child.coins[j]
            child.moves += 1
            found.append(child)
        return found

    def key(self):
        return min(tuple(self.coins), tuple(self.coins[::-1]))


def make(size):
    rng = random.Random(3)
    start = Ring([rng.randrange(2) for _ in range({"small": 8, "large": 14}[size])])
    return Space(
        [start], neighbors=Ring.children, is_goal=lambda ring: all(ring.coins), state_key=Ring.key
    )
