"""AoC 2016 day 22: shuffle data between storage nodes until the goal data is at x0-y0."""

import random
from collections import namedtuple

Node = namedtuple("Node", "size used")
State = namedtuple("State", ["hole", "data"])


class Cluster:
    def __init__(self, df):
        self.nodes = {}
        for line in df.splitlines()[1:]:
            name, size, used, *_ = line.split()
            x, y = (int(part[1:]) for part in name.split("-")[1:])
            self.nodes[x, y] = Node(int(size.rstrip("T")), int(used.rstrip("T")))
        self.empty = next(p for p, node in self.nodes.items() if not node.used)

    def starts(self):
        yield State(hole=self.empty, data=max(p for p in self.nodes if p[1] == 0))

    def adjacent(self, x, y):
        return filter(self.nodes.__contains__, [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)])

    def successors(self, state):
        for p in self.adjacent(*state.hole):
            if self.nodes[p].used > self.nodes[self.empty].size:
                continue
            if p == state.data:
                yield State(p, state.hole), 1
            else:
                yield state._replace(hole=p), 1

    def is_goal(self, state):
        return state.data == (0, 0)


def make(size):
    w, h = {"small": (6, 5), "large": (28, 20)}[size]
    rng = random.Random(22)
    lines = ["Filesystem Size Used Avail"]
    for x in range(w):
        for y in range(h):
            total, used = rng.randint(85, 94), rng.randint(64, 73)
            if y == h // 2 and x > 1:
                total, used = 500, 490
            if (x, y) == (w - 2, h - 1):
                used = 0
            lines.append(f"/dev/grid/node-x{x}-y{y} {total}T {used}T {total - used}T")
    return Cluster("\n".join(lines))
