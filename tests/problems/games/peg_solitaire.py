"""Peg solitaire on a triangle: jump until few pegs are left. The board is bytes."""

from statesearch import Space


def triangle(rows, empty, leave):
    holes = [(r, c) for r in range(rows) for c in range(r + 1)]
    jumps = [
        (holes.index((r, c)), holes.index((r + dr, c + dc)), holes.index((r + 2 * dr, c + 2 * dc)))
        for r, c in holes
        for dr, dc in [(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, -1)]
        if (r + 2 * dr, c + 2 * dc) in holes
    ]

    def successors(board):
        for src, over, dst in jumps:
            if board[src] and board[over] and not board[dst]:
                after = bytearray(board)
                after[src] = after[over] = 0
                after[dst] = 1
                yield bytes(after), 1

    start = bytes(hole != empty for hole in holes)
    return Space([start], successors, lambda board: board.count(1) <= leave)


def make(size):
    return triangle(*{"small": (5, (2, 1), 1), "large": (6, (0, 0), 8)}[size])
