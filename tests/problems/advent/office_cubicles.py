"""Cross an office whose walls come from a formula. They are cached, and expansions counted."""


class Office:
    def __init__(self, favourite, target):
        self.favourite, self.target = favourite, target
        self.walls = {}
        self.expanded = 0

    def is_wall(self, x, y):
        if (x, y) not in self.walls:
            number = x * x + 3 * x + 2 * x * y + y + y * y + self.favourite
            self.walls[(x, y)] = bin(number).count("1") % 4 == 1
        return self.walls[(x, y)]

    def starts(self):
        return [(1, 1)]

    def successors(self, state):
        self.expanded += 1
        x, y = state
        for nx, ny in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if nx >= 0 and ny >= 0:
                yield (nx, ny), 9 if self.is_wall(nx, ny) else 1

    def is_goal(self, state):
        return state == self.target


def make(size):
    return Office(1352, {"small": (15, 19), "large": (400, 450)}[size])
