"""Hike from the top left to the bottom right of a height map, climbing at most one level a step.

Input: rows of letters, from `a` (low) to `z` (high), then a line `row col` for each rockfall.
A step costs 1, and half as much again for each level that it goes up or down.
"""

from string import ascii_lowercase

from statesearch import Example, Grid, Problem, Space, hookimpl


def parse(source):
    lines = source.text.strip().splitlines()
    hills = Grid(line for line in lines if line.isalpha())
    rockfalls = {tuple(map(int, line.split())) for line in lines[hills.rows :]}

    def height(cell):
        return ascii_lowercase.index(hills[cell])

    def successors(cell):
        for near in hills.neighbors(*cell):
            climb = height(near) - height(cell)
            if climb <= 1 and near not in rockfalls:
                yield near, 1 + abs(climb) / 2 if climb else 1

    return Space([(0, 0)], successors, lambda cell: cell == hills.last)


@hookimpl
def statesearch_problem():
    return Problem(
        summary="Hike over a height map",
        parse=parse,
        answer=lambda result: f"{result.cost:g}" if result.solved else -1,
        examples=[
            Example("aaa\nbzb\nbcd\n", "5.5"),
            Example("aaa\nbzb\nbcd\n2 1\n", "-1"),
            Example("aa\naa\n", "2"),
        ],
    )
