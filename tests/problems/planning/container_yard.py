"""Block relocation: retrieve containers in priority order with the least crane travel."""

import random
from dataclasses import dataclass
from itertools import accumulate


@dataclass(frozen=True, order=True)
class Bay:
    stacks: tuple

    def __len__(self):
        return sum(map(len, self.stacks))

    def __iter__(self):
        for stack in self.stacks:
            yield from stack

    @classmethod
    def of(cls, stacks):
        return cls(tuple(map(tuple, stacks)))

    def move(self, source, target=None):
        stacks = [list(s) for s in self.stacks]
        box = stacks[source].pop()
        if target is not None:
            stacks[target].append(box)
        return Bay.of(stacks)


class Yard:
    LIFT = 4

    def __init__(self, bay, max_height):
        self._bay, self._max_height = bay, max_height

    def starts(self):
        return (self._bay,)

    def is_goal(self, bay):
        return not bay

    def successors(self, bay):
        due = min(bay)
        (source,) = (i for i, s in enumerate(bay.stacks) if due in s)
        if bay.stacks[source][-1] == due:
            return [(bay.move(source), 0, "retrieve")]
        return [
            (bay.move(source, i), self.LIFT + abs(i - source), "relocate")
            for i, stack in enumerate(bay.stacks)
            if i != source and len(stack) < self._max_height
        ]

    def heuristic(self, bay):
        blocking = sum(box > low for s in bay.stacks for box, low in zip(s, accumulate(s, min)))
        return (self.LIFT + 1) * blocking


def make(size):
    width, height = {"small": (3, 3), "large": (5, 5)}[size]
    boxes = list(range(width * height))
    random.Random(2006).shuffle(boxes)
    return Yard(Bay.of(boxes[i::width] for i in range(width)), height + 2)
