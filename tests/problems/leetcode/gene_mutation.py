"""LeetCode 433: the fewest mutations between two genes, through a bank of valid ones."""

import random
from collections import defaultdict

from statesearch import Space


def min_mutation(start, end, bank):
    buckets = defaultdict(list)
    for gene in bank:
        for i in range(len(gene)):
            buckets[gene[:i] + "*" + gene[i + 1 :]].append(gene)

    def mutations(gene):
        result = []
        for i in range(len(gene)):
            pattern = "*".join([gene[:i], gene[i + 1 :]])
            result += [(other, 1) for other in buckets.get(pattern, []) if other != gene]
        return result

    return Space(starts=[start], successors=mutations, is_goal=lambda gene: gene == end)


def make(size):
    length, count = {"small": (5, 350), "large": (9, 85_000)}[size]
    rng = random.Random(433)
    start, end = "A" * length, "T" * length
    bank = {"".join(rng.choices("ACGT", k=length)) for _ in range(count)}
    return min_mutation(start, end, sorted(bank | {end}))
