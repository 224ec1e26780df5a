"""The most value that fits in a bag. Each move takes the next item or leaves it.

Input: the capacity, then a line `weight value` for each item.
"""

from statesearch import Example, Problem, Space, hookimpl


def parse(source):
    (capacity,), *items = [
        tuple(map(int, line.split())) for line in source.text.splitlines() if line
    ]

    def successors(state):
        index, room = state
        if index < len(items):
            weight, value = items[index]
            yield (index + 1, room), 0, "leave"
            if weight <= room:
                yield (index + 1, room - weight), value, "take"

    return Space(
        starts=[(0, capacity)],
        successors=successors,
        is_goal=lambda state: state[0] == len(items),
        dominance=lambda state: state,  # at the same item, more room is better
    )


@hookimpl
def statesearch_problem():
    return Problem(
        summary="The 0/1 knapsack",
        parse=parse,
        maximize=True,
        examples=[Example("10\n5 10\n4 40\n6 30\n3 50\n", "90"), Example("1\n2 7\n", "0")],
    )
