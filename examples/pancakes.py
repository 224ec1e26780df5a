"""Sort a stack of pancakes by flipping the top few over, as few times as possible.

Input: the sizes 1 to N in any order, top first; a line for each stack.
"""

from statesearch import Example, Problem, Space, hookimpl


def flips(stack):
    return [(stack[:top][::-1] + stack[top:], 1, top) for top in range(2, len(stack) + 1)]


def gaps(stack):
    """Neighbors that differ by more than one size, the plate included. A flip mends one at most."""
    below = (*stack[1:], len(stack) + 1)
    return sum(abs(a - b) > 1 for a, b in zip(stack, below, strict=True))


def is_sorted(stack):
    return all(size == place for place, size in enumerate(stack, 1))


def parse(source):
    for number, line in enumerate(source.text.splitlines(), 1):
        if stack := tuple(map(int, line.split())):
            if not is_sorted(sorted(stack)):
                raise source.error(f"the sizes must be 1 to {len(stack)}, each once", number)
            yield Space(starts=[stack], successors=flips, is_goal=is_sorted, heuristic=gaps)


@hookimpl
def statesearch_problem():
    return Problem(
        summary="Sort pancakes by flipping",
        parse=parse,
        examples=[Example("1 3 2\n3 2 1\n1 2 3\n", "3\n1\n0")],
        algorithm="idastar",
    )
