"""LeetCode 1284: flip a cell and its neighbours until the matrix is all zeros."""

import random


def flip(mat, r, c):
    rows = [list(row) for row in mat]
    for i, j in [(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]:
        if 0 <= i < len(rows) and 0 <= j < len(rows[0]):
            rows[i][j] ^= 1
    return tuple(map(tuple, rows))


class FlipMatrix:
    def __init__(self, mat):
        self.mat = mat

    def starts(self):
        yield self.mat

    def successors(self, mat):
        for r in range(len(mat)):
            for c in range(len(mat[r])):
                yield flip(mat, r, c), 1

    def is_goal(self, mat):
        return sum(map(sum, mat)) == 0


def make(size):
    m, n, flips = {"small": (3, 3, 4), "large": (3, 6, 7)}[size]
    mat = ((0,) * n,) * m
    for cell in random.Random(1284).sample(range(m * n), flips):
        mat = flip(mat, *divmod(cell, n))
    return FlipMatrix(mat)
