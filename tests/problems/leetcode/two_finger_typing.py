"""LeetCode 1320: type a word with two fingers, moving them as little as possible."""

import random
import string
from functools import cache

from statesearch import Space


@cache
def distance(a, b):
    if a is None:  # this finger has not touched the keyboard yet
        return 0
    (r1, c1), (r2, c2) = (divmod(string.ascii_uppercase.index(ch), 6) for ch in (a, b))
    return abs(r1 - r2) + abs(c1 - c2)


def make(size):
    length = {"small": 25, "large": 14_000}[size]
    word = "".join(random.Random(1320).choices(string.ascii_uppercase, k=length))

    def successors(state):
        i, left, right = state
        ch = word[i]
        return [
            ((i + 1, ch, right), distance(left, ch), f"L:{ch}"),
            ((i + 1, left, ch), distance(right, ch), f"R:{ch}"),
        ]

    return Space([(0, None, None)], successors, lambda state: state[0] == len(word))
