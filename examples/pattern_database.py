"""Sort a stack of pancakes, with a pattern database as the heuristic.

Input: the sizes 0, 1, 2 and so on, from the top down. The pattern is the stack in which all but the
largest few look alike. A search back from the goal gives each pattern its exact number of flips,
and no real stack needs fewer.
"""

from statesearch import Example, Problem, Space, distances, hookimpl

TOLD_APART = 5


def flips(stack):
    for count in range(2, len(stack) + 1):
        yield stack[:count][::-1] + stack[count:], 1


def parse(source):
    start = tuple(map(int, source.text.split()))
    goal, alike = tuple(sorted(start)), len(start) - TOLD_APART - 1

    def pattern(stack):
        return tuple(max(size, alike) for size in stack)

    table = distances(Space([pattern(goal)], flips))  # a flip undoes itself
    return Space([start], flips, lambda stack: stack == goal, lambda stack: table[pattern(stack)])


@hookimpl
def statesearch_problem():
    examples = [Example("2 1 0", "1"), Example("1 3 5 0 2 4 6", "6")]
    return Problem("Pancakes with a pattern database", parse, examples=examples)
