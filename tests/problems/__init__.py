"""Finds the problems in the folders beside this file, and solves them without statesearch."""

import heapq
import importlib
import itertools
import json
import math
from pathlib import Path

HERE = Path(__file__).parent
PATHS = {path.stem: path for path in sorted(HERE.glob("*/*.py"))}
NAMES = list(PATHS)


def make(name, size):
    """The "small" or "large" space of a problem."""
    return importlib.import_module(f"problems.{PATHS[name].parent.name}.{name}").make(size)


def answer(name, size):
    """The cost of a cheapest path in that space."""
    return json.loads(PATHS[name].with_name("answers.json").read_text())[name][size]


def plain_search(space):
    """The least cost, or None, and the number of states reached: A* with heapq and a dict."""
    successors, is_goal = space.successors, space.is_goal
    heuristic = getattr(space, "heuristic", None)
    reached = dict.fromkeys(space.starts(), 0)
    order = itertools.count()  # breaks ties, since states need not be comparable
    frontier = [(0, next(order), 0, state) for state in reached]
    while frontier:
        _, _, cost, state = heapq.heappop(frontier)
        if cost > reached[state]:
            continue
        if is_goal(state):
            return cost, len(reached)
        for edge in successors(state):
            child, total = edge[0], cost + edge[1]
            if total < reached.get(child, math.inf):
                reached[child] = total
                estimate = total + heuristic(child) if heuristic else total
                if estimate < math.inf:
                    heapq.heappush(frontier, (estimate, next(order), total, child))
    return None, len(reached)
