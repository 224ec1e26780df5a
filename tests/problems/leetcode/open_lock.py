"""LeetCode 752: turn the wheels of a lock to the target, avoiding the dead ends."""

import random


class Lock:
    def __init__(self, deadends: list[str], target: str):
        self.dead = set(deadends)
        self.target = target

    def starts(self):
        return ["0" * len(self.target)]

    def successors(self, code: str):
        for i, digit in enumerate(code):
            for turn in (-1, 1):
                nxt = code[:i] + str((int(digit) + turn) % 10) + code[i + 1 :]
                if nxt not in self.dead:
                    yield nxt, 1

    def is_goal(self, code: str) -> bool:
        return code == self.target


def make(size):
    target, dead = {"small": ("647", 200), "large": ("64557", 5000)}[size]
    rng = random.Random(752)
    wheels = len(target)
    codes = [str(rng.randrange(1, 10**wheels)).zfill(wheels) for _ in range(dead)]
    return Lock([code for code in codes if code != target], target)
