"""Minecraft-style crafting planner: the quickest way to an inventory, from JSON-like recipes."""

import random
from collections import Counter

from statesearch import Space

RECIPES = {
    "punch for wood": {"Produces": {"wood": 1}, "Time": 4},
    "craft plank": {"Produces": {"plank": 4}, "Consumes": {"wood": 1}, "Time": 1},
    "craft stick": {"Produces": {"stick": 4}, "Consumes": {"plank": 2}, "Time": 1},
    "craft bench": {"Produces": {"bench": 1}, "Consumes": {"plank": 4}, "Time": 1},
    "craft wooden pick": {
        "Produces": {"wooden_pick": 1},
        "Requires": ["bench"],
        "Consumes": {"plank": 3, "stick": 2},
        "Time": 1,
    },
    "craft stone pick": {
        "Produces": {"stone_pick": 1},
        "Requires": ["bench"],
        "Consumes": {"cobble": 3, "stick": 2},
        "Time": 1,
    },
    "craft furnace": {
        "Produces": {"furnace": 1},
        "Requires": ["bench"],
        "Consumes": {"cobble": 8},
        "Time": 1,
    },
    "mine cobble slowly": {"Produces": {"cobble": 1}, "Requires": ["wooden_pick"], "Time": 4},
    "mine cobble": {"Produces": {"cobble": 1}, "Requires": ["stone_pick"], "Time": 2},
    "mine coal": {"Produces": {"coal": 1}, "Requires": ["wooden_pick"], "Time": 4},
    "mine ore": {"Produces": {"ore": 1}, "Requires": ["stone_pick"], "Time": 4},
    "smelt ore": {
        "Produces": {"ingot": 1},
        "Requires": ["furnace"],
        "Consumes": {"ore": 1, "coal": 1},
        "Time": 5,
    },
    "craft rail": {
        "Produces": {"rail": 16},
        "Requires": ["bench"],
        "Consumes": {"ingot": 6, "stick": 1},
        "Time": 1,
    },
}
LIMITS = {
    "wood": 3,
    "plank": 8,
    "stick": 6,
    "cobble": 8,
    "coal": 3,
    "ore": 3,
    "ingot": 6,
    "rail": 16,
}


def freeze(inventory):
    return tuple(sorted(inventory.items()))


def make(size):
    goal = Counter({"small": {"stone_pick": 1}, "large": {"rail": 16}}[size])
    rng = random.Random(146)
    minutes = {name: rule["Time"] + rng.randint(0, 1) for name, rule in RECIPES.items()}

    def graph(state):
        have = Counter(dict(state))
        for name, rule in RECIPES.items():
            if not all(tool in have for tool in rule.get("Requires", [])):
                continue
            consumes = rule.get("Consumes", {})
            if any(have[item] < n for item, n in consumes.items()):
                continue
            after = have - Counter(consumes)
            after.update(rule["Produces"])
            if all(after[item] <= LIMITS.get(item, 1) for item in rule["Produces"]):
                yield freeze(after), minutes[name], name

    return Space([()], graph, lambda state: Counter(dict(state)) >= goal)
