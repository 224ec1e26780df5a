"""Drive from S, facing east, to G. A step forward costs 1, and a quarter turn costs 10.

Input: the rows of the maze, with `#` for a wall.
"""

from typing import NamedTuple

from statesearch import Example, Problem, hookimpl

HEADINGS = ((0, 1), (1, 0), (0, -1), (-1, 0))


class Cart(NamedTuple):
    row: int
    col: int
    heading: int = 0


class Maze:
    def __init__(self, rows):
        self.rows = rows
        marks = {mark: (r, c) for r, row in enumerate(rows) for c, mark in enumerate(row)}
        self.start, self.goal = marks["S"], marks["G"]

    def starts(self):
        return [Cart(*self.start)]

    def turns(self, cart, cost=10):
        yield cart._replace(heading=(cart.heading - 1) % 4), cost, "left"
        yield cart._replace(heading=(cart.heading + 1) % 4), cost, "right"

    def successors(self, cart):
        down, right = HEADINGS[cart.heading]
        row, col = cart.row + down, cart.col + right
        inside = 0 <= row < len(self.rows) and 0 <= col < len(self.rows[row])
        if inside and self.rows[row][col] != "#":
            yield cart._replace(row=row, col=col), 1, "forward"
        yield from self.turns(cart)

    def is_goal(self, cart):
        return (cart.row, cart.col) == self.goal

    def heuristic(self, cart):
        *position, _ = cart
        return sum(abs(a - b) for a, b in zip(position, self.goal, strict=True))


@hookimpl
def statesearch_problem():
    return Problem(
        summary="A maze in which turning is dear",
        parse=lambda source: Maze(source.text.split()),
        examples=[
            Example("S..\n...\n..G\n", "14"),
            Example("G.S\n", "22"),
            Example("S#G\n", "-1"),
        ],
    )
