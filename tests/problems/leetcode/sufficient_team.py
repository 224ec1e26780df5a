"""LeetCode 1125 with salaries: the cheapest team that covers every required skill."""

import random

from statesearch import Space

SKILLS = """java nodejs reactjs csharp aws algorithms math sql rust go docker linux ml css
security testing design spark kafka swift""".split()


def make(size):
    n_skills, n_people = {"small": (8, 12), "large": (18, 44)}[size]
    rng = random.Random(1125)
    required = SKILLS[:n_skills]
    people = [
        {
            "name": "dev%02d" % i,
            "skills": {required[i % n_skills], *rng.sample(required, rng.randint(1, 2))},
            "salary": rng.randrange(60, 140, 5),
        }
        for i in range(n_people)
    ]

    def hire(missing):
        for person in people:
            if not missing.isdisjoint(person["skills"]):
                yield missing - person["skills"], person["salary"], person["name"]

    return Space([frozenset(required)], hire, lambda missing: not missing)
