"""A knight rides from S to G in the fewest moves. Landing on a digit costs that many coins.

Input: the coins, then the board. The knight may jump over a `#`, but not land on it.
"""

from statesearch import Example, Problem, hookimpl

JUMPS = [(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]


class Knight:
    def __init__(self, board, coins):
        self.board = board
        self.coins = coins

    def starts(self):
        for row, line in enumerate(self.board):
            if "S" in line:
                yield row, line.index("S"), self.coins

    def toll(self, row, col):
        square = self.board[row][col]
        return int(square) if square in "0123456789" else 0

    def successors(self, state):
        row, col, coins = state
        for down, right in JUMPS:
            r, c = row + down, col + right
            inside = 0 <= r < len(self.board) and 0 <= c < len(self.board[r])
            if inside and self.board[r][c] != "#" and (left := coins - self.toll(r, c)) >= 0:
                yield (r, c, left), 1

    def is_goal(self, state):
        return self.board[state[0]][state[1]] == "G"

    def dominance(self, state):
        return state[:2], state[2]


def parse(source):
    coins, *board = source.text.split()
    return Knight(board, int(coins))


@hookimpl
def statesearch_problem():
    return Problem(
        summary="Fewest knight moves, with a budget for tolls",
        parse=parse,
        examples=[
            Example("0\nS.......\n" + "........\n" * 6 + ".......G\n", "6"),
            Example("3\nS...G\n..3..\n", "2"),
            Example("2\nS...G\n..3..\n", "-1"),
        ],
    )
