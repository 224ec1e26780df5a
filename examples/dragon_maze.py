"""Of the shortest walks through a maze, the one that collects most: two criteria in one cost.

Input, as in Kick Start 2013's "Dragon Maze": the number of cases; then for each, its rows and
columns, the entrance and the exit, and the power in each cell, where -1 is blocked.
"""

from statesearch import Drawing, Example, Grid, Problem, hookimpl


class Maze:
    def __init__(self, powers, entrance, way_out):
        self.powers, self.entrance, self.way_out = powers, entrance, way_out

    def starts(self):
        yield self.entrance

    def successors(self, cell):
        for following in self.powers.neighbors(*cell):
            if self.powers[following] != -1:
                yield following, (1, -self.powers[following])

    def is_goal(self, cell):
        return cell == self.way_out

    def draw(self):
        return Drawing(self.powers, lambda cell: cell, terrain={-1: "wall"})


def parse(source):
    tokens = source.tokens()
    for _ in range(tokens.int()):
        height, width = tokens.ints(2)
        entrance, way_out = tuple(tokens.ints(2)), tuple(tokens.ints(2))
        yield Maze(Grid([tokens.ints(width) for _ in range(height)]), entrance, way_out)


def answer(result):
    if not result.solved:
        return "Mission Impossible."
    return sum(result.space.powers[cell] for cell in result.path)


@hookimpl
def statesearch_problem():
    return Problem(
        summary="The most power on a shortest walk",
        parse=parse,
        answer=answer,
        line="Case #{case}: {answer}",
        examples=[
            Example("1\n2 3\n0 0 1 2\n1 9 1\n2 1 4\n", "Case #1: 15"),
            Example("1\n1 3\n0 0 0 2\n1 -1 1\n", "Case #1: Mission Impossible."),
        ],
    )
