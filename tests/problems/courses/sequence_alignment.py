"""Sum-of-pairs alignment of three DNA sequences as a shortest path through a lattice."""

import itertools as it
import random

GAP = "-"
PENALTY = {
    "A": {"A": 0, "C": 3, "G": 1, "T": 3, GAP: 4},
    "C": {"A": 3, "C": 0, "G": 3, "T": 1, GAP: 4},
    "G": {"A": 1, "C": 3, "G": 0, "T": 3, GAP: 4},
    "T": {"A": 3, "C": 1, "G": 3, "T": 0, GAP: 4},
    GAP: {**dict.fromkeys("ACGT", 4), GAP: 0},
}


class Alignment:
    def __init__(self, *seqs):
        self.seqs = seqs

    def starts(self):
        return [(0,) * len(self.seqs)]

    def successors(self, offsets):
        choices = [
            [(i, GAP), (i + 1, seq[i])] if i < len(seq) else [(i, GAP)]
            for i, seq in zip(offsets, self.seqs)
        ]
        for pick in it.islice(it.product(*choices), 1, None):  # the first is all gaps
            after, column = zip(*pick)
            yield after, sum(PENALTY[a][b] for a, b in it.combinations(column, 2)), "".join(column)

    def is_goal(self, offsets):
        return list(offsets) == [len(s) for s in self.seqs]

    def heuristic(self, offsets):
        left = [len(s) - i for s, i in zip(self.seqs, offsets)]
        return 4 * sum(abs(a - b) for a, b in it.combinations(left, 2))


def make(size):
    n = {"small": 10, "large": 105}[size]
    rng = random.Random(3)
    return Alignment(*("".join(rng.choices("ACGT", k=n + d)) for d in (0, -2, 3)))
