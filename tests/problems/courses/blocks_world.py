"""Blocks world: a state is a set of towers, each listed from the table up."""

import random

from statesearch import Space


def moves(towers):
    for tower in towers:
        *below, top = tower
        others = towers - {tower}
        remains = {tuple(below)} if below else set()
        if below:
            yield others | remains | {(top,)}, 1, f"move {top} to the table"
        for target in others:
            yield (
                (others - {target}) | remains | {target + (top,)},
                1,
                f"move {top} onto {target[-1]}",
            )


def random_towers(blocks, rng):
    towers = [[], []]
    for block in rng.sample(blocks, len(blocks)):
        rng.choice(towers).append(block)
    return frozenset(tuple(tower) for tower in towers if tower)


def make(size):
    n, seed = {"small": (5, 1), "large": (8, 3)}[size]
    rng = random.Random(seed)
    start, goal = random_towers("ABCDEFGHIJ"[:n], rng), random_towers("ABCDEFGHIJ"[:n], rng)
    return Space([start], moves, lambda towers: towers == goal)
