"""LeetCode 854: the fewest swaps that turn one anagram into another."""

import random


class Solution:
    def __init__(self, s1, s2):
        self.s1 = s1
        self.s2 = s2

    def starts(self):
        return [self.s1]

    def is_goal(self, s):
        return s == self.s2

    def successors(self, s):
        i = 0
        while i < len(s) and s[i] == self.s2[i]:
            i += 1
        chars = list(s)
        for j in range(i + 1, len(s)):
            if chars[j] == self.s2[i] and chars[j] != self.s2[j]:
                chars[i], chars[j] = chars[j], chars[i]
                yield "".join(chars), 1
                chars[i], chars[j] = chars[j], chars[i]

    def heuristic(self, s):
        return (sum(1 for a, b in zip(s, self.s2) if a != b) + 1) // 2


def make(size):
    n = {"small": 18, "large": 35}[size]
    rng = random.Random(854)
    letters = rng.choices("abcdef", k=n)
    return Solution("".join(letters), "".join(rng.sample(letters, n)))
