"""The shortest round trip through every town. The towns seen so far are a bit mask.

Input: a line `x y` for each town.
"""

import math

from statesearch import Example, Problem, hookimpl


def distance(a, b):
    return math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)


class Tour:
    def __init__(self, towns):
        self.towns = towns
        self.everywhere = (1 << len(towns)) - 1

    def starts(self):
        yield 0, 0  # home counts as seen only on the return

    def successors(self, state):
        here, seen = state
        for town, position in enumerate(self.towns):
            last = seen.bit_count() == len(self.towns) - 1
            if not seen >> town & 1 and (town != 0 or last):
                yield (town, seen | 1 << town), distance(self.towns[here], position)

    def is_goal(self, state):
        return state[1] == self.everywhere

    def heuristic(self, state):
        """The longest way home by one town that is still to be seen."""
        here, seen = state
        detours = (
            distance(self.towns[here], position) + distance(position, self.towns[0])
            for town, position in enumerate(self.towns)
            if not seen & (1 << town)
        )
        return max(detours, default=0)


def parse(source):
    return Tour([tuple(map(float, line.split())) for line in source.text.strip().splitlines()])


@hookimpl
def statesearch_problem():
    return Problem(
        summary="The travelling salesman, by bit mask",
        parse=parse,
        answer=lambda result: f"{result.cost:.3f}",
        examples=[
            Example("0 0\n3 4\n3 0\n0 4\n", "14.000"),
            Example("0 0\n1 0\n0 1\n", "3.414"),
            Example("5 5\n", "0.000"),
        ],
    )
