"""Hydro-thermal scheduling: daily reservoir releases that minimise the fuel bill."""

import math
import random
from functools import partial

from statesearch import Space

V_MIN, V_MAX, V_START = 10.0, 40.0, 25.0  # hm3
RELEASES = [0.0, 0.5, 1.0, 1.5, 2.0, 3.0]  # hm3 a day


def fuel_cost(mw, a=0.002, b=1.4):
    return a * mw**2 + b * mw


def transitions(inflow, demand, state, *, efficiency=0.9):
    day, volume = state
    if day == len(inflow):
        return
    for q in RELEASES:
        v = round(min(volume + inflow[day] - q, V_MAX), 1)  # the rest is spilled
        if v < V_MIN:
            break
        head = 12.0 * math.sqrt((volume + v) / 2)
        thermal = max(0.0, demand[day] - efficiency * head * q)
        yield (day + 1, v), fuel_cost(thermal), q


def make(size):
    days = {"small": 6, "large": 730}[size]
    rng = random.Random(1955)
    season = [math.sin(math.tau * d / 365) for d in range(days)]
    inflow = [round(max(0, rng.gauss(1.2 + 0.6 * s, 0.3)), 1) for s in season]
    demand = [rng.gauss(220 - 40 * s, 15) for s in season]

    def finished(state):
        return state[0] == days and state[1] >= V_START

    return Space([(0, V_START)], partial(transitions, inflow, demand), finished)
