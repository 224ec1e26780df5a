"""Measure an amount of water with unmarked jugs, by filling, emptying and pouring.

Input: the amount, then the size of each jug. Try `--path` to see the labels of the moves.
"""

from dataclasses import dataclass
from itertools import permutations

from statesearch import Example, Problem, hookimpl


@dataclass(frozen=True)
class Jugs:
    amount: int
    sizes: tuple[int, ...]

    def starts(self):
        yield (0,) * len(self.sizes)

    def successors(self, levels):
        for jug, size in enumerate(self.sizes):
            yield (*levels[:jug], size, *levels[jug + 1 :]), 1, f"fill {jug}"
            yield (*levels[:jug], 0, *levels[jug + 1 :]), 1, f"empty {jug}"
        for giver, taker in permutations(range(len(levels)), 2):
            poured = min(levels[giver], self.sizes[taker] - levels[taker])
            after = list(levels)
            after[giver] -= poured
            after[taker] += poured
            yield tuple(after), 1, f"pour {giver} into {taker}"

    def is_goal(self, levels):
        return self.amount in levels


def parse(source):
    amount, *sizes = map(int, source.text.split())
    return Jugs(amount, tuple(sizes))


@hookimpl
def statesearch_problem():
    return Problem(
        summary="Measure water with unmarked jugs",
        parse=parse,
        examples=[Example("4\n3 5\n", "6"), Example("5\n2 6\n", "-1"), Example("3\n3 5\n", "1")],
    )
