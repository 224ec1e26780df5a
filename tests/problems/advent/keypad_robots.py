"""AoC 2024 day 21 by brute force: fewest presses to type a code through a chain of robots."""

import random

from statesearch import Space


def pad(*rows):
    return {complex(c, r): k for r, row in enumerate(rows) for c, k in enumerate(row) if k != " "}


NUM = pad("789", "456", "123", " 0A")
DIR = pad(" ^A", "<v>")
STEP = dict(zip("<>^v", (-1, 1, -1j, 1j)))


def press(key, arms):
    """Returns the new arms and whatever came out at the far end, or None if a robot panics."""
    if not arms:
        return (), key
    arm, *rest = arms
    keys = DIR if rest else NUM
    if key != "A":
        arm += STEP[key]
        return ((arm, *rest), "") if arm in keys else None
    if (result := press(keys[arm], rest)) is None:
        return None
    return (arm, *result[0]), result[1]


def make(size):
    robots = {"small": 2, "large": 5}[size]
    code = "".join(random.Random(21).sample("0123456789", 4)) + "A"

    def successors(state):
        arms, typed = state
        for key in "<>^vA":
            if result := press(key, arms):
                moved, out = result
                if code.startswith(typed + out):
                    yield (moved, typed + out), 1, key

    return Space([((2 + 0j,) * robots + (2 + 3j,), "")], successors, lambda s: s[1] == code)
