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
    successors, is_goal = getattr(space, "successors", None), space.is_goal
    if getattr(space, "neighbors", None):
        successors = lambda state: zip(space.neighbors(state), itertools.repeat(1))  # noqa: E731
    key = getattr(space, "state_key", None)
    heuristic = getattr(space, "heuristic", None)
    starts = {key(state) if key else state: state for state in space.starts()}
    reached = dict.fromkeys(starts, 0)
    order = itertools.count()  # breaks ties, since states need not be comparable
    frontier = [(0, next(order), 0, state) for state in starts.values()]
    while frontier:
        _, _, cost, state = heapq.heappop(frontier)
        if cost > reached[key(state) if key else state]:
            continue
        if is_goal(state):
            return cost, len(reached)
        for edge in successors(state):
            child, total = edge[0], cost + edge[1]
            place = key(child) if key else child
            if total < reached.get(place, math.inf):
                reached[place] = total
                estimate = total + heuristic(child) if heuristic else total
                if estimate < math.inf:
                    heapq.heappush(frontier, (estimate, next(order), total, child))
    return None, len(reached)
