"""FreeCell with a short deck: the fewest moves of single cards."""

import random
from typing import NamedTuple

SUITS = "SHCD"


class Card(NamedTuple):
    rank: int
    suit: str

    @property
    def red(self):
        return self.suit in "HD"

    def goes_on(self, other):
        return self.red != other.red and self.rank + 1 == other.rank


class Table(NamedTuple):
    columns: tuple[tuple[Card, ...], ...]
    cells: tuple[Card | None, ...]
    home: tuple[int, ...] = (0, 0, 0, 0)


def swap(items, i, item):
    return items[:i] + (item,) + items[i + 1 :]


class FreeCell:
    def __init__(self, deck, columns, cells):
        self.deal = Table(tuple(tuple(deck[i::columns]) for i in range(columns)), (None,) * cells)
        self.cards = len(deck)

    def starts(self):
        return [self.deal]

    def lift(self, table):
        for i, column in enumerate(table.columns):
            if column:
                yield column[-1], table._replace(columns=swap(table.columns, i, column[:-1]))
        for i, card in enumerate(table.cells):
            if card is not None:
                yield card, table._replace(cells=swap(table.cells, i, None))

    def drop(self, card, table):
        suit = SUITS.index(card.suit)
        if table.home[suit] == card.rank - 1:
            yield table._replace(home=swap(table.home, suit, card.rank))
        for i, column in enumerate(table.columns):
            if not column or card.goes_on(column[-1]):
                yield table._replace(columns=swap(table.columns, i, column + (card,)))
        if None in table.cells:
            yield table._replace(cells=swap(table.cells, table.cells.index(None), card))

    def successors(self, table):
        for card, rest in self.lift(table):
            for after in self.drop(card, rest):
                if after != table:
                    yield after, 1

    def is_goal(self, table):
        return sum(table.home) == self.cards

    def heuristic(self, table):
        return self.cards - sum(table.home)


def make(size):
    ranks, columns, cells, seed = {"small": (2, 2, 2, 1), "large": (6, 5, 2, 2)}[size]
    deck = [Card(rank, suit) for suit in SUITS for rank in range(1, ranks + 1)]
    random.Random(seed).shuffle(deck)
    return FreeCell(deck, columns, cells)
