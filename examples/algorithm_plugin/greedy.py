"""Greedy best-first search, added to statesearch as a plugin."""

from heapq import heappop, heappush
from itertools import count

from statesearch import Algorithm, hookimpl


def greedy(task):
    """Always expand the state that looks nearest to a goal, whatever it cost to get there."""
    frontier, trails, ticket = [], {}, count()

    def reach(state, trail):
        if state not in trails:
            trails[state] = trail
            # The ticket settles ties, because states cannot be compared.
            heappush(frontier, (task.heuristic(state), next(ticket), state))

    for start in task.starts:
        reach(start, None)
    while frontier:
        _, _, state = heappop(frontier)
        trail = (state, trails[state])
        if task.is_goal(state):
            return unwind(trail)
        edges = yield state  # statesearch expands it, and keeps the counts and the limits
        for child, _cost in edges:
            reach(child, trail)
    return None


def unwind(trail):
    path = []
    while trail:
        state, trail = trail
        path.append(state)
    return path[::-1]


@hookimpl
def statesearch_algorithm():
    return Algorithm(
        summary="Greedy best-first search: quick, and often not optimal", search=greedy
    )
