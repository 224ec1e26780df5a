"""A walk through a town with traffic lights: how long a move takes depends on when it is made.

Input, as in Code Jam 2009's "Crossing the Road": the number of cases; then for each, its rows and
columns, and `S W T` for each crossing. From time T its light is green north-south for S minutes,
then east-west for W. Crossing takes 1 minute and a block 2, from the south-west to the north-east.
"""

from statesearch import Example, Problem, hookimpl


class Town:
    """A state is a corner. Those of the crossing (r, c) have rows 2r, 2r + 1 and columns alike."""

    def __init__(self, lights):
        self.lights, self.rows, self.cols = lights, 2 * len(lights), 2 * len(lights[0])

    def starts(self):
        yield self.rows - 1, 0

    def successors(self, corner, time):
        row, col = corner
        north_south, east_west, offset = self.lights[row // 2][col // 2]
        cycle = north_south + east_west
        phase = (time - offset) % cycle
        yield (row ^ 1, col), 1 + (0 if phase < north_south else cycle - phase)
        yield (row, col ^ 1), 1 + max(north_south - phase, 0)
        for r, c in (row + (1 if row % 2 else -1), col), (row, col + (1 if col % 2 else -1)):
            if 0 <= r < self.rows and 0 <= c < self.cols:
                yield (r, c), 2

    def is_goal(self, corner):
        return corner == (0, self.cols - 1)


def parse(source):
    tokens = source.tokens()
    for _ in range(tokens.int()):
        height, width = tokens.ints(2)
        yield Town([[tuple(tokens.ints(3)) for _ in range(width)] for _ in range(height)])


@hookimpl
def statesearch_problem():
    return Problem(
        summary="The quickest walk past traffic lights",
        parse=parse,
        line="Case #{case}: {answer}",
        examples=[Example("2\n1 1\n1 1 0\n1 1\n5 2 0\n", "Case #1: 2\nCase #2: 6")],
    )
