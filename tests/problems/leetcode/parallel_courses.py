"""LeetCode 1494: fewest semesters to take every course, at most k at a time."""

import random
from functools import reduce
from itertools import combinations
from operator import or_

from statesearch import Space


def min_semesters(n, relations, k):
    pre = [0] * n
    for a, b in relations:
        pre[b - 1] |= 1 << a - 1

    def nxt(mask):
        ready = [1 << i for i, p in enumerate(pre) if ~mask >> i & 1 and mask & p == p]
        for take in combinations(ready, min(k, len(ready))):
            yield reduce(or_, take, mask), 1

    return Space([0], nxt, lambda mask: mask.bit_count() == n)


def make(size):
    n, m, k = (9, 5, 2) if size == "small" else (20, 8, 3)
    rng = random.Random(1494)
    return min_semesters(n, rng.sample(list(combinations(range(1, n + 1), 2)), m), k)
