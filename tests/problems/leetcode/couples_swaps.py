"""Sort a row by the fewest swaps. The states are the text of a list, and parsed again."""

import random

from statesearch import Space


class Row:
    def __init__(self, seats):
        self.seats = seats

    def __str__(self):
        return str(self.seats)


def make(size):
    n = {"small": 6, "large": 9}[size]
    seats = random.Random(8).sample(range(n), n)

    def successors(text):
        row = [int(seat) for seat in text[1:-1].split(", ")]
        try:
            wrong = next(i for i, seat in enumerate(row) if seat != i)
        except StopIteration:
            return
        for other in range(wrong + 1, n):
            swapped = row[:]
            swapped[wrong], swapped[other] = swapped[other], swapped[wrong]
            yield str(Row(swapped)), 1

    goal = str(list(range(n)))
    return Space([str(Row(seats))], successors, lambda text: text == goal)
