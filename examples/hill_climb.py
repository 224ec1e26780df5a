"""Hike from the top left to the bottom right of a height map, climbing at most one level a step.

Input: rows of letters, from `a` (low) to `z` (high), then a line `row col` for each rockfall.
A step costs 1, and half as much again for each level that it goes up or down.
"""

from statesearch import Example, Problem, Space, hookimpl


def around(row, col):
    return [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]


def parse(source):
    lines = source.text.strip().splitlines()
    hills = [line for line in lines if line.isalpha()]
    rockfalls = {tuple(map(int, line.split())) for line in lines[len(hills) :]}
    rows, cols = len(hills), len(hills[0])

    def height(row, col):
        return ord(hills[row][col]) - ord("a")

    def successors(cell):
        for row, col in around(*cell):
            if row in range(rows) and col in range(cols) and (row, col) not in rockfalls:
                climb = height(row, col) - height(*cell)
                if climb <= 1:
                    yield (row, col), 1 + abs(climb) / 2 if climb else 1

    return Space([(0, 0)], successors, lambda cell: cell == (rows - 1, cols - 1))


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
