"""LeetCode 638: the lowest price for exactly the items needed, given bundle offers."""

import operator
import random
from typing import List


class Solution:
    def __init__(self, price: List[int], special: List[List[int]], needs: List[int]):
        self.price = price
        self.special = [s for s in special if s[-1] < sum(map(operator.mul, s, price))]
        self.needs = needs

    def starts(self):
        return [tuple(self.needs)]

    def successors(self, needs):
        for *items, cost in self.special:
            if all(have <= want for have, want in zip(items, needs)):
                yield tuple(map(operator.sub, needs, items)), cost
        # buy whatever is left at list price
        yield (0,) * len(needs), sum(n * p for n, p in zip(needs, self.price))

    def is_goal(self, needs):
        return sum(needs) == 0


def make(size):
    n, most, offers = {"small": (3, 6, 6), "large": (6, 7, 20)}[size]
    rng = random.Random(638)
    price = [rng.randint(4, 10) for _ in range(n)]
    special = []
    for _ in range(offers):
        items = [rng.choice([0, 0, 1, 1, 2]) for _ in range(n)]
        full = sum(a * b for a, b in zip(items, price))
        special.append(items + [int(full * rng.uniform(0.6, 0.95))])
    return Solution(price, special, [most - i % 2 for i in range(n)])
