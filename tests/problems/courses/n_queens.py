"""Place n queens, one in each column, on the cheapest squares where none attacks another."""

import random


class Queens:
    def __init__(self, prices):
        self.prices = prices
        self.n = len(prices)

    @staticmethod
    def attacks(row1, col1, row2, col2):
        return row1 == row2 or abs(row1 - row2) == abs(col1 - col2)

    def starts(self):
        return [()]

    def successors(self, queens):
        col = len(queens)
        for row in range(self.n):
            if not any(self.attacks(row, col, r, c) for c, r in enumerate(queens)):
                yield (*queens, row), self.prices[row][col]

    def is_goal(self, queens):
        return len(queens) == self.n


def make(size):
    n, seed = {"small": (7, 8), "large": (12, 4)}[size]
    rng = random.Random(seed)
    return Queens([[rng.randint(1, 20) for _ in range(n)] for _ in range(n)])
