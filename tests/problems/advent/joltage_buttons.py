"""AoC 2025 day 10, part 2: fewest button presses that bring every counter to its target."""

from random import Random
from statesearch import Space


def solve(l):
    _, *B, T = l.split()
    *B, T = [[*map(int, b[1:-1].split(","))] for b in B + [T]]
    return Space(
        [tuple(T)],
        lambda s: [
            (t, 1) for b in B if min(t := tuple(v - (i in b) for i, v in enumerate(s))) >= 0
        ],
        lambda s: not any(s),
    )


def make(size):
    n, m, k = {"small": (4, 5, 2), "large": (6, 9, 3)}[size]
    r = Random(10)
    B = [sorted(r.sample(range(n), r.randint(2, 3))) for _ in range(m)]
    P = [r.randint(1, k) + (n > 4) for _ in B]
    T = [sum(p for p, b in zip(P, B) if i in b) for i in range(n)]
    j = lambda x: ",".join(map(str, x))
    return solve(" ".join(["[%s]" % ("." * n), *("(%s)" % j(b) for b in B), "{%s}" % j(T)]))
