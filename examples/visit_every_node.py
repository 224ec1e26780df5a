"""LeetCode 847: the shortest walk that visits every node of a graph, from any node to any.

Input: a JSON list of each node's neighbors.
"""

import json

from statesearch import Bits, Example, Problem, Space, hookimpl


def parse(source):
    graph = json.loads(source.text)

    def successors(state):
        node, seen = state
        return (((other, seen | 1 << other), 1) for other in graph[node])

    return Space(
        starts=[(node, 1 << node) for node in range(len(graph))],
        successors=successors,
        is_goal=lambda state: state[1].bit_count() == len(graph),
        dominance=lambda state: (state[0], Bits(state[1])),
    )


@hookimpl
def statesearch_problem():
    return Problem(
        summary="The shortest walk through every node of a graph",
        parse=parse,
        examples=[
            Example("[[1, 2, 3], [0], [0], [0]]", "4"),
            Example("[[1], [0, 2, 4], [1, 3, 4], [2], [1, 2]]", "4"),
            Example("[[1], [0], []]", "-1"),
        ],
    )
