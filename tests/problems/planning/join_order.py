"""Query optimiser prototype: the bushy join tree with the fewest intermediate rows."""

import itertools
import math
import random
from functools import lru_cache

from statesearch import Space

TABLES = (
    "orders lineitem customer part supplier nation region store promo returns dates stock".split()
)


def plan_space(rows, selectivity):
    @lru_cache(maxsize=None)
    def cardinality(tables):
        kept = math.prod(s for edge, s in selectivity.items() if tables.issuperset(edge))
        return math.ceil(kept * math.prod(rows[t] for t in tables))

    def connected(left, right):
        return any((a, b) in selectivity or (b, a) in selectivity for a in left for b in right)

    def joins(forest):
        for left, right in itertools.combinations(forest, 2):
            if connected(left, right):
                joined = left | right
                yield forest.difference([left, right]).union([joined]), cardinality(joined)

    leaves = frozenset(frozenset([t]) for t in rows)
    return Space([leaves], joins, lambda forest: len(forest) == 1)


def make(size):
    n, cycles = {"small": (6, 1), "large": (12, 10)}[size]
    rng = random.Random(1979)
    names = TABLES[:n]
    rows = {t: rng.randint(4000, 5000) for t in names}
    foreign_keys = [(rng.choice(names[:i]), names[i]) for i in range(1, n)]
    selectivity = {(a, b): rng.uniform(1, 1.1) / rows[b] for a, b in foreign_keys}
    for edge in rng.sample(list(itertools.combinations(names, 2)), cycles):
        selectivity.setdefault(edge, rng.uniform(0.95, 1))
    return plan_space(rows, selectivity)
