"""The benchmarks' own inputs, seeded. Each yields lines, so that the harness stays small."""

import random
from string import ascii_lowercase


def random_walls(side, share):
    """Rows of digits. The two corners are kept clear, so that neither end is walled in."""
    chance = random.Random(side)
    for row in range(side):
        yield "".join(
            "1" if chance.random() < share and 4 < row + col < 2 * side - 6 else "0"
            for col in range(side)
        )


def snake(side):
    """Every third row is open, and the walls between are too thick for one break."""
    for row in range(side):
        gap = "1" * (side - 1) + "0"
        yield "0" * side if row % 3 == 0 else gap[::-1] if row // 3 % 2 else gap


def digit_grid(rows, *header):
    yield " ".join(map(str, header))
    yield from rows


def json_grid(rows, number):
    yield "[" + ",".join(f"[{','.join(row)}]" for row in rows) + "]"
    yield str(number)


def costs(side, kind):
    chance = random.Random(side)
    yield f"{side} {side} {kind}"
    for _ in range(side):
        draws = (chance.uniform(1, 10) for _ in range(side))
        yield " ".join(str(int(cost)) if kind == "int" else f"{cost:.6f}" for cost in draws)


def keys(side, count):
    chance = random.Random(side)
    cells = chance.choices(".#", (4, 1), k=side * side)
    letters = ascii_lowercase[:count]
    marks = "@" + letters + letters.upper() * side
    room = [
        cell
        for cell in range(side, side * (side - 1))
        if all(cells[cell + step] == "." for step in (-side, -1, 0, 1, side))
    ]
    chance.shuffle(room)
    for cell, mark in zip(room, marks, strict=False):
        cells[cell] = mark
    for start in range(0, len(cells), side):
        yield "".join(cells[start : start + side])


def roads(side):
    """A DIMACS file of streets in a square, about four arcs for each node."""
    chance = random.Random(side)
    yield f"p sp {side * side} {4 * side * (side - 1)}"
    for row in range(side):
        for col in range(side):
            for r, c in ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)):
                if 0 <= r < side and 0 <= c < side:
                    yield f"a {row * side + col + 1} {r * side + c + 1} {chance.randint(1, 999)}"
