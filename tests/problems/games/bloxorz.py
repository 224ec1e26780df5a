"""Bloxorz: roll a 1x1x2 block to the hole; orange tiles will not bear it standing up."""

import random
from enum import IntEnum
from typing import NamedTuple


class Pose(IntEnum):
    UPRIGHT = 0
    FLAT_X = 1
    FLAT_Y = 2


class Block(NamedTuple):
    x: int
    y: int
    pose: Pose = Pose.UPRIGHT

    @property
    def cells(self):
        yield self.x, self.y
        if self.pose is not Pose.UPRIGHT:
            yield self.x + (self.pose == Pose.FLAT_X), self.y + (self.pose == Pose.FLAT_Y)

    def roll(self, direction):
        x, y, pose = self
        match pose, direction:
            case Pose.UPRIGHT, "L":
                return Block(x - 2, y, Pose.FLAT_X)
            case Pose.UPRIGHT, "R":
                return Block(x + 1, y, Pose.FLAT_X)
            case Pose.UPRIGHT, "U":
                return Block(x, y - 2, Pose.FLAT_Y)
            case Pose.UPRIGHT, "D":
                return Block(x, y + 1, Pose.FLAT_Y)
            case Pose.FLAT_X, "L" | "R":
                return Block(x + 2 if direction == "R" else x - 1, y)
            case Pose.FLAT_Y, "U" | "D":
                return Block(x, y + 2 if direction == "D" else y - 1)
            case Pose.FLAT_X, _:
                return Block(x, y + (1 if direction == "D" else -1), pose)
            case _:
                return Block(x + (1 if direction == "R" else -1), y, pose)


class Level:
    def __init__(self, text):
        self.rows = text.split("\n")

    def __getitem__(self, xy):
        x, y = xy
        try:
            return self.rows[y][x] if min(x, y) >= 0 else " "
        except IndexError:
            return " "

    def starts(self):
        return [Block(row.index("S"), y) for y, row in enumerate(self.rows) if "S" in row]

    def successors(self, block):
        for direction in "LRUD":
            moved = block.roll(direction)
            under = [self[cell] for cell in moved.cells]
            if " " not in under and under != ["o"]:
                yield moved, 1, direction

    def is_goal(self, block):
        return not block.pose and self[block.x, block.y] == "G"


def make(size):
    n = {"small": 12, "large": 230}[size]
    rng = random.Random(2007)
    tiles = [rng.choices("#o ", weights=[85, 8, 7], k=n) for _ in range(n)]
    tiles[2][2], tiles[-3][-3] = "S", "G"
    return Level("\n".join(map("".join, tiles)))
