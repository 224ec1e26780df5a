"""The travelling salesman with time windows. Early means waiting, and late is forbidden.

Input: `n`, an n x n matrix of travel times, then each town's earliest and latest arrival. The tour
leaves town 0 at time 0. Its cost is the travel time alone.

Give a large one a limit, such as `--max-seconds 5`: the best tour so far is then the answer.
"""

from statesearch import Example, Problem, hookimpl


class Tour:
    """A state is where we are, a bit mask of the towns that are left, and the time."""

    def __init__(self, travel, windows):
        self.travel, self.windows, self.towns = travel, windows, range(len(travel))
        self.quickest = quickest = [row[:] for row in travel]
        for via in self.towns:
            for row in quickest:
                row[:] = [min(row[town], row[via] + quickest[via][town]) for town in self.towns]
        self.cheapest_into = [
            min((row[town] for other, row in enumerate(travel) if other != town), default=0.0)
            for town in self.towns
        ]

    def starts(self):
        yield 0, (1 << len(self.towns)) - 1, 0.0  # home is left until the return

    def successors(self, state):
        here, left, time = state
        for town in self.towns:
            if left >> town & 1 and (town != 0 or left == 1):
                opens, closes = self.windows[town]
                arrival, rest = max(time + self.travel[here][town], opens), left ^ 1 << town
                if arrival <= closes and self.can_reach_all(town, rest, arrival):
                    yield (town, rest, arrival), self.travel[here][town]

    def can_reach_all(self, here, left, time):
        return all(
            time + self.quickest[here][town] <= self.windows[town][1]
            for town in self.towns
            if left >> town & 1
        )

    def is_goal(self, state):
        return state[1] == 0

    def heuristic(self, state):
        return sum(self.cheapest_into[town] for town in self.towns if state[1] >> town & 1)

    def dominance(self, state):
        here, left, time = state
        return (here, left), -time


def parse(source):
    tokens = source.tokens()
    towns = range(tokens.int())
    travel = [[tokens.float() for _ in towns] for _ in towns]
    return Tour(travel, [(tokens.float(), tokens.float()) for _ in towns])


@hookimpl
def statesearch_problem():
    return Problem(
        summary="The travelling salesman with time windows",
        parse=parse,
        answer=lambda result: f"{result.cost:.2f}" if result.solved else "no tour",
        algorithm="anytime",
        examples=[
            Example("3\n0 1 5\n5 0 1\n1 5 0\n0 99\n0 99\n0 99\n", "3.00"),
            Example("3\n0 1 5\n5 0 1\n1 5 0\n0 99\n7 99\n0 5\n", "15.00"),
            Example("2\n0 3\n3 0\n0 99\n0 2\n", "no tour"),
        ],
    )
