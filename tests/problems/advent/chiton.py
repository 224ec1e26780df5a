"""AoC 2021 day 15, part 2: the lowest total risk across a cave tiled five by five."""

import numpy as np

from statesearch import Space


def make(size):
    n = 6 if size == "small" else 110
    tile = np.random.default_rng(15).integers(1, 10, (n, n))
    risk = np.block([[(tile + i + j - 1) % 9 + 1 for j in range(5)] for i in range(5)])
    h, w = risk.shape

    def neighbours(pos):
        y, x = pos
        for p in (y + 1, x), (y, x + 1), (y - 1, x), (y, x - 1):
            if 0 <= p[0] < h and 0 <= p[1] < w:
                yield p, int(risk[p])

    return Space([(0, 0)], neighbours, lambda pos: pos == (h - 1, w - 1))
