"""Single-vehicle dial-a-ride after Psaraftis (1980): the shortest tour with limited seats."""

import numpy as np

WAITING, RIDING, DONE = "w", "r", "d"


class DialARide:
    def __init__(self, xy, party, seats=4):
        self.n = len(party)
        self.party = party
        self.seats = seats
        # node 0 is the depot, 1..n the pickups, n+1..2n the drop-offs
        self.D = np.linalg.norm(xy[:, None, :] - xy[None, :, :], axis=-1)

    def starts(self):
        return [(0, WAITING * self.n)]

    def successors(self, state):
        node, status = state
        if status.count(DONE) == self.n:
            yield (0, status), self.D[node, 0]
            return
        load = sum(self.party[i] for i, s in enumerate(status) if s == RIDING)
        for i, s in enumerate(status):
            if s == WAITING and load + self.party[i] <= self.seats:
                to, new = 1 + i, RIDING
            elif s == RIDING:
                to, new = 1 + self.n + i, DONE
            else:
                continue
            yield (to, status[:i] + new + status[i + 1 :]), self.D[node, to]

    def is_goal(self, state):
        return state == (0, DONE * self.n)

    def heuristic(self, state):
        return self.D[state[0]][0]


def make(size):
    n = {"small": 4, "large": 11}[size]
    rng = np.random.default_rng(1980)
    return DialARide(rng.uniform(0, 10, size=(2 * n + 1, 2)), rng.integers(1, 4, n))
