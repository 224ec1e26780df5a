"""A plugin for the tests. Each line is a case: a height to climb to, or a way to go wrong."""

import os
import time
from dataclasses import dataclass

from statesearch import Example, Problem, hookimpl


@dataclass(frozen=True)
class Ladder:
    top: int

    def starts(self):
        return [0]

    def successors(self, rung):
        yield rung + 1, 1, "step"
        yield rung + 2, 2, "jump"

    def is_goal(self, rung):
        return rung == self.top


class Endless:
    """Unlike ints, these states are objects that the garbage collector keeps track of."""

    def starts(self):
        return [Point(0, 0)]

    def successors(self, point):
        yield Point(point.x + 1, point.y), 1
        yield Point(point.x, point.y + 1), 1

    def is_goal(self, point):
        return point.x < 0


@dataclass(frozen=True)
class Point:
    x: int
    y: int


@dataclass(frozen=True)
class Odd(Ladder):
    act: str = ""

    def starts(self):
        if self.act == "raise":
            raise ZeroDivisionError("as asked")
        if self.act == "die":
            os._exit(9)
        if self.act == "die-once" and not os.path.exists("died"):
            open("died", "w").close()
            os._exit(9)
        if self.act == "print":
            print("from print")
        if self.act == "write":
            os.write(1, b"from the descriptor\n")
        if self.act == "nap":
            time.sleep(0.1)
        if self.act == "hang":
            print(f"pid {os.getpid()}", flush=True)
            time.sleep(60)
        return [0]


def parse(source):
    for number, line in enumerate(source.text.split(), 1):
        if line == "bad":
            raise source.error("this line is bad", number)
        yield (
            Ladder(int(line))
            if line.isdigit()
            else Endless()
            if line == "endless"
            else Odd(1, line)
        )


@hookimpl
def statesearch_problem():
    return Problem("Climb a ladder", parse, examples=[Example("3", "3")])
