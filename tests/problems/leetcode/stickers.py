"""LeetCode 691: the fewest stickers whose letters spell the target."""

import random
from collections import Counter

from statesearch import Space


def min_stickers(stickers, target):
    counts = [Counter(sticker) for sticker in stickers]

    def use_one(remaining):
        if not remaining:
            return
        need = Counter(remaining)
        for sticker in counts:
            if remaining[0] in sticker:
                yield "".join(sorted((need - sticker).elements())), 1

    return Space(["".join(sorted(target))], use_one, lambda remaining: remaining == "")


def make(size):
    count, length = {"small": (16, 13), "large": (50, 34)}[size]
    rng = random.Random(691)
    letters = "etaoinshrdlucm"
    stickers = ["".join(rng.choices(letters, k=rng.randint(3, 6))) for _ in range(count)]
    return min_stickers(stickers, rng.choices("".join(stickers), k=length))
