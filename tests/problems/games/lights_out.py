"""Lights Out on a board of more than 64 lights, held in one integer."""

import random


class LightsOut:
    def __init__(self, n, presses):
        self.masks = []
        for r in range(n):
            for c in range(n):
                cross = [(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]
                self.masks.append(
                    sum(1 << (y * n + x) for y, x in cross if 0 <= y < n and 0 <= x < n)
                )
        self.lights = 0
        for press in presses:
            self.lights ^= self.masks[press]

    def starts(self):
        return [self.lights]

    def successors(self, lights):
        lowest = lights & -lights  # some press must put this light out, so make that one now
        return [(lights ^ mask, 1) for mask in self.masks if mask & lowest]

    def is_goal(self, lights):
        return lights == 0

    def heuristic(self, lights):
        return -(-bin(lights).count("1") // 5)


def make(size):
    n, presses = {"small": (9, 8), "large": (10, 21)}[size]
    return LightsOut(n, random.Random(5).sample(range(n * n), presses))
