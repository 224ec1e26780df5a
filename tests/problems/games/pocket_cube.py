"""The 2 x 2 x 2 cube as a string of 24 stickers, in quarter turns of three faces."""

import random
from operator import itemgetter

from statesearch import Space

SOLVED = "".join(colour * 4 for colour in "WRGYOB")  # up, right, front, down, left, back
CYCLES = {
    "U": [(0, 1, 3, 2), (8, 16, 20, 4), (9, 17, 21, 5)],
    "R": [(4, 5, 7, 6), (9, 1, 22, 13), (11, 3, 20, 15)],
    "F": [(8, 9, 11, 10), (2, 4, 13, 19), (3, 6, 12, 17)],
}


def permutation(cycles, shift):
    source = list(range(24))
    for cycle in cycles:
        for i, sticker in enumerate(cycle):
            source[sticker] = cycle[(i - shift) % 4]
    return itemgetter(*source)


TURNS = {
    face + mark: permutation(CYCLES[face], shift)
    for face in CYCLES
    for mark, shift in [("", 1), ("'", -1)]
}


def twists(cube):
    for name, turn in TURNS.items():
        yield "".join(turn(cube)), 1, name


def make(size):
    length, seed = {"small": (4, 1), "large": (9, 6)}[size]
    rng = random.Random(seed)
    cube, face = SOLVED, None
    for _ in range(length):
        face = rng.choice([other for other in CYCLES if other != face])
        cube = "".join(TURNS[face + rng.choice(["", "'"])](cube))
    return Space([cube], twists, SOLVED.__eq__)
