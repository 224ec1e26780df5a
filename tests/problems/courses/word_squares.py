"""Spell a dictionary word across a board of letters, paying for each tile. Uses a trie."""

import random

from statesearch import Space


class TrieNode:
    def __init__(self):
        self.children = {}
        self.is_word = False

    def insert(self, word):
        node = self
        for letter in word:
            node = node.children.setdefault(letter, TrieNode())
        node.is_word = True


def make(size):
    side, count, length = {"small": (6, 200, 5), "large": (40, 20000, 14)}[size]
    rng = random.Random(3)
    board = [[rng.choice("abc") for _ in range(side)] for _ in range(side)]
    price = [[rng.randint(1, 9) for _ in range(side)] for _ in range(side)]
    root = TrieNode()
    for _ in range(count):
        root.insert(rng.choices("abc", k=length))

    def successors(state):
        r, c, node = state
        for nr, nc in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
            if 0 <= nr < side and 0 <= nc < side and board[nr][nc] in node.children:
                yield (nr, nc, node.children[board[nr][nc]]), price[nr][nc]

    starts = [(r, 0, root) for r in range(side)]
    return Space(starts, successors, lambda state: state[2].is_word)
