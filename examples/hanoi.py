"""The Tower of Hanoi on any number of pegs. A state is the peg of each disc, smallest first.

Input: `discs pegs`.
"""

from statesearch import Example, Problem, hookimpl


class Hanoi:
    def __init__(self, discs, pegs):
        self.discs = discs
        self.pegs = pegs

    def starts(self):
        yield (0,) * self.discs

    def successors(self, state):
        def top(peg):
            return state.index(peg) if peg in state else self.discs

        for giver in range(self.pegs):
            disc = top(giver)
            for taker in range(self.pegs):
                if disc < top(taker):
                    moved = tuple(taker if d == disc else peg for d, peg in enumerate(state))
                    yield moved, 1, (giver, taker)

    def is_goal(self, state):
        return not any(peg != self.pegs - 1 for peg in state)

    def goals(self):
        yield (self.pegs - 1,) * self.discs

    predecessors = successors  # every move can be undone, so `--algorithm bidirectional` works


@hookimpl
def statesearch_problem():
    return Problem(
        summary="The Tower of Hanoi on any number of pegs",
        parse=lambda source: Hanoi(*map(int, source.text.split())),
        examples=[Example("5 3\n", "31"), Example("5 4\n", "13"), Example("5 2\n", "-1")],
    )
