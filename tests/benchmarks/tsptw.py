"""`anytime` on examples/tsptw.py against didppy's CABS: one model, one bound, one core.

Usage: tsptw.py [SECONDS]. It needs the `bench` extra and STATESEARCH_PUBLIC_DATA. Each run of ours
is a process with an empty cache, so its compilation counts against its time.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import didppy

from statesearch import Source
from statesearch.plugin.discovery import load_plugin

EXAMPLE = Path(__file__).parents[2] / "examples" / "tsptw.py"


def ours(file, seconds):
    command = [sys.executable, "-m", "statesearch", "run", EXAMPLE, file, "--json"]
    with tempfile.TemporaryDirectory() as cache:
        output = subprocess.run(
            [*command, "--max-seconds", str(seconds)],
            env=os.environ | {"STATESEARCH_CACHE_DIR": cache},
            capture_output=True,
            check=False,
        ).stdout
    record = json.loads(output)
    return record["cost"], record["optimal"]


def cabs(file, seconds):
    (tour,) = load_plugin(str(EXAMPLE)).spaces(Source(file.read_text()))
    model, others = didppy.Model(float_cost=True), tour.towns[1:]
    town = model.add_object_type(number=len(tour.towns))
    left = model.add_set_var(object_type=town, target=list(others))
    here = model.add_element_var(object_type=town, target=0)
    time = model.add_float_resource_var(target=0, less_is_better=True)
    travel, quickest = map(model.add_float_table, (tour.travel, tour.quickest))
    for to in tour.towns:
        opens, closes = tour.windows[to]
        arrival = time + travel[here, to]
        is_due = [left.contains(to)] if to else [left.is_empty(), here != 0]
        effects = [(left, left.remove(to)), (here, to), (time, didppy.max(arrival, opens))]
        cost = travel[here, to] + didppy.FloatExpr.state_cost()
        model.add_transition(
            didppy.Transition(str(to), cost, [*is_due, arrival <= closes], effects)
        )
        is_left = left.contains(to) if to else here != 0
        model.add_state_constr(~is_left | (time + quickest[here, to] <= closes))
    model.add_base_case([left.is_empty(), here == 0])
    cheapest = model.add_float_table(tour.cheapest_into)
    model.add_dual_bound(cheapest[left] + (here != 0).if_then_else(tour.cheapest_into[0], 0.0))
    solution = didppy.CABS(model, time_limit=seconds, quiet=True).search()
    return solution.cost, solution.is_optimal


def main(seconds=5):
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    folder = Path(os.environ["STATESEARCH_PUBLIC_DATA"], "tsptw")
    print("| instance | best known | statesearch | didppy |\n| --- | --- | --- | --- |")
    for line in (folder / "answers.tsv").read_text().splitlines()[1:]:
        name, best = line.split()
        found = [solver(folder / name, float(seconds)) for solver in (ours, cabs)]
        cells = ["none" if x is None else f"{x:.2f}{', proved' * proved}" for x, proved in found]
        print("|", " | ".join([Path(name).stem, best, *cells]), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
