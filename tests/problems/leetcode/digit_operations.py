"""LeetCode 3377: turn n into m a digit at a time, never prime, paying each value passed."""

import math
import random


class DigitOps(object):
    def __init__(self, n, m):
        self.n, self.m = n, m
        limit = 10 ** len(str(n))
        self.prime = bytearray([1]) * limit
        self.prime[:2] = b"\0\0"
        for i in range(2, math.isqrt(limit) + 1):
            if self.prime[i]:
                self.prime[i * i :: i] = bytes(len(range(i * i, limit, i)))

    def starts(self):
        return [] if self.prime[self.n] else [self.n]

    def successors(self, cur):
        s = list(str(cur))
        res = []
        for i in range(len(s)):
            old = s[i]
            for d in (int(old) - 1, int(old) + 1):
                if d < 0 or d > 9 or (i == 0 and d == 0):
                    continue
                s[i] = str(d)
                num = int("".join(s))
                if not self.prime[num]:
                    res.append((num, num))
            s[i] = old
        return res

    def is_goal(self, cur):
        return cur == self.m


def make(size):
    digits = {"small": 3, "large": 6}[size]
    rng = random.Random(3377)
    unit = 10 ** (digits - 1)
    return DigitOps(
        unit + 2 * rng.randrange(unit // 10), 2 * unit - 2 * rng.randrange(1, unit // 10)
    )
