"""Ferry sheep and wolves over a river. Wolves may never outnumber sheep, on a bank or afloat.

Input: `sheep wolves seats`. The boat does not cross empty.
"""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from statesearch import Example, Problem, hookimpl


class Herd(NamedTuple):
    sheep: int
    wolves: int

    @property
    def safe(self):
        return self.sheep == 0 or self.sheep >= self.wolves


@dataclass
class River:
    herd: Herd
    seats: int

    def starts(self):
        yield self.herd, True  # who is on the near bank, and whether the boat is

    def successors(self, state):
        (sheep, wolves), boat_is_near = state
        sign = -1 if boat_is_near else 1
        moves = []
        for s, w in product(range(self.seats + 1), repeat=2):
            near = Herd(sheep + sign * s, wolves + sign * w)
            far = Herd(self.herd.sheep - near.sheep, self.herd.wolves - near.wolves)
            possible = 1 <= s + w <= self.seats and min(near) >= 0 and min(far) >= 0
            if possible and near.safe and far.safe and Herd(s, w).safe:
                moves.append(((near, not boat_is_near), 1, Herd(s, w)))
        return moves

    def is_goal(self, state):
        return state[0] == (0, 0)


def parse(source):
    sheep, wolves, seats = map(int, source.text.split())
    return River(Herd(sheep, wolves), seats)


@hookimpl
def statesearch_problem():
    return Problem(
        summary="Ferry sheep and wolves over a river",
        parse=parse,
        examples=[Example("3 3 2\n", "11"), Example("4 4 2\n", "-1"), Example("1 1 2\n", "1")],
    )
