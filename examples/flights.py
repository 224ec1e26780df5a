"""LeetCode 787: the cheapest trip with at most so many stops on the way.

Input: `origin destination stops`, then a line `from to price` for each flight.
"""

from collections import defaultdict

from statesearch import Example, Problem, Space, hookimpl


def parse(source):
    rows = [[int(word) for word in line.split()] for line in source.text.strip().splitlines()]
    origin, destination, stops = rows[0]
    departures = defaultdict(list)
    for here, there, price in rows[1:]:
        departures[here].append((there, price))

    def successors(state):
        city, flights_left = state
        if flights_left == 0:
            return []
        return [((there, flights_left - 1), price) for there, price in departures[city]]

    return Space(
        starts=[(origin, stops + 1)],
        successors=successors,
        is_goal=lambda state: state[0] == destination,
        dominance=lambda state: (state[0], state[1]),
    )


FLIGHTS = "0 1 100\n1 2 100\n2 0 100\n1 3 600\n2 3 200\n"


@hookimpl
def statesearch_problem():
    return Problem(
        summary="Cheapest flights, with a limit on stops",
        parse=parse,
        examples=[
            Example("0 3 2\n" + FLIGHTS, "400"),
            Example("0 3 1\n" + FLIGHTS, "700"),
            Example("0 3 0\n" + FLIGHTS, "-1"),
            Example("3 0 5\n" + FLIGHTS, "-1"),
        ],
    )
