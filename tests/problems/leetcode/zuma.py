"""LeetCode 488: clear a row of balls with the fewest from the hand."""

import random
from itertools import groupby

from statesearch import Space


def collapse(board):
    at = 0
    for _, group in groupby(board):
        run = len(list(group))
        if run >= 3:
            return collapse(board[:at] + board[at + run :])
        at += run
    return board


def shots(state):
    board, hand = state
    for ball in set(hand):
        rest = hand.replace(ball, "", 1)
        for i in range(len(board) + 1):
            if i > 0 and board[i - 1] == ball:
                continue
            yield (collapse(board[:i] + ball + board[i:]), rest), 1


def make(size):
    pairs, hand, seed = {"small": (3, "BRY", 1), "large": (5, "BGRWY", 3)}[size]
    rng = random.Random(seed)
    board = ""
    for _ in range(pairs):
        board += rng.choice([ball for ball in hand if not board.endswith(ball)]) * 2
    return Space([(board, hand)], shots, lambda state: not state[0])
