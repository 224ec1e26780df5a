"""Water sort: pour between tubes until each holds one colour."""

import random

CAPACITY = 4
COLOURS = [
    "red",
    "blue",
    "green",
    "yellow",
    "pink",
    "grey",
    "orange",
    "purple",
    "brown",
    "lime",
    "teal",
    "navy",
    "white",
    "black",
]


class WaterSort:
    def __init__(self, tubes):
        self.tubes = tubes

    def freeze(self, tubes):
        return tuple(sorted(tuple(tube) for tube in tubes))  # the order of the tubes is irrelevant

    def starts(self):
        return [self.freeze(self.tubes)]

    def successors(self, state):
        for i, src in enumerate(state):
            for j, dst in enumerate(state):
                if i == j or not src or len(dst) == CAPACITY or (dst and dst[-1] != src[-1]):
                    continue
                tubes = [list(tube) for tube in state]
                while tubes[i] and tubes[i][-1] == src[-1] and len(tubes[j]) < CAPACITY:
                    tubes[j].append(tubes[i].pop())
                yield self.freeze(tubes), 1

    def is_goal(self, state):
        return all(not tube or (len(tube) == CAPACITY and len(set(tube)) == 1) for tube in state)


def make(size):
    colours, spare = {"small": (4, 2), "large": (7, 3)}[size]
    water = COLOURS[:colours] * CAPACITY
    random.Random(7).shuffle(water)
    return WaterSort([water[i::colours] for i in range(colours)] + [[]] * spare)
