"""`solve` with default settings on tests/problems, beside a search with heapq and a dict.

    python tests/benchmarks/run.py problems [NAME or FOLDER ...] [--memory] [--why]

Each run is a fresh process, and its cost is checked. Times are wall time, with the import of
statesearch and compiling, but without making the space. "first", "second" and "warm" say how many
times faster than the plain search `solve` is, in three runs that begin with an empty cache.
Memory is the growth of the peak resident size during the search, for each stored state;
"smaller" sets the warm run's against that of engine="interpreted".
"""

import argparse
import statistics
import sys
import tempfile
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))  # so that `problems` is not this file

import problems
from benchmarks.harness import Benchmark, Workshop, measure, script, write_bytecode

RUNS = ("first", "second", "warm")


def contestants_for(name, settings):
    solvers = {"plain": "plain"} | dict.fromkeys(RUNS, "default")
    if settings.memory:
        solvers["interpreted"] = "interpreted"
    return {
        role: script(role, "one_problem", name, settings.size, solver)
        for role, solver in solvers.items()
    }


def bytes_per_state(contestant):
    # A tiny search may fit in pages that the process already had, and a ratio needs more than 0.
    return max(contestant.facts["bytes"], 1) / contestant.facts["stored"]


def ratios_of(runs):
    ratios = {cache: runs["plain"].seconds / runs[cache].seconds for cache in RUNS}
    if "interpreted" in runs:
        ratios["smaller"] = bytes_per_state(runs["interpreted"]) / bytes_per_state(runs["warm"])
    return ratios


def print_row(name, engine, seconds, ratios, sizes=()):
    cells = "".join(f"{cell:>13}" for cell in [seconds, *ratios, *sizes])
    print(f"{name:<20}{engine:<22}{cells}", flush=True)


def print_problem(name, runs):
    engines = dict.fromkeys(runs[cache].facts["engine"] for cache in RUNS)
    sized = ["warm", "interpreted"] if "interpreted" in runs else []
    print_row(
        name,
        "/".join(engines),
        f"{runs['plain'].seconds:.2f}",
        [f"{ratio:.2f}x" for ratio in ratios_of(runs).values()],
        [f"{bytes_per_state(runs[role]):.0f}" for role in sized],
    )


def print_means(label, rows):
    columns = zip(*(ratios_of(runs).values() for runs in rows), strict=True)
    means = [f"{statistics.geometric_mean(column):.2f}x" for column in columns]
    print_row("geometric mean", f"{label} ({len(rows)})", "", means)


def folder_of(name):
    return problems.PATHS[name].parent.name


def read_settings():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", help="problems or their folders; by default, all")
    parser.add_argument("--memory", action="store_true", help="also compare memory")
    parser.add_argument("--why", action="store_true", help="say why each engine ran")
    parser.add_argument("--size", choices=["small", "large"], default="large")
    parser.set_defaults(skip_slow=False, repeat=1)
    settings = parser.parse_args()
    known = {*problems.NAMES, *map(folder_of, problems.NAMES)}
    if unknown := set(settings.names) - known:
        parser.error(f"tests/problems has no problem or folder named {', '.join(sorted(unknown))}")
    wanted = set(settings.names or known)
    settings.names = [name for name in problems.NAMES if wanted & {name, folder_of(name)}]
    return settings


def main():
    settings = read_settings()
    write_bytecode()
    memory = ["smaller", "bytes/state", "interpreted"] if settings.memory else []
    print_row("problem", "engine", "plain, s", [*RUNS, *memory])
    finished = {}
    for name in settings.names:
        runs = contestants_for(name, settings)
        expected = [problems.answer(name, settings.size)]
        benchmark = Benchmark(name, list(runs.values()), timed="search", expected=expected)
        with tempfile.TemporaryDirectory() as folder:
            measure(benchmark, Workshop(Path(folder), settings))
        if failures := [f"{role}: {run.failure}" for role, run in runs.items() if run.failure]:
            print(f"{name:<20}FAILED {'; '.join(failures)}", flush=True)
            continue
        finished[name] = runs
        print_problem(name, runs)
        if settings.why:
            print(f"    {runs['warm'].facts['reason']}")
    if finished:
        print()
        for folder in dict.fromkeys(map(folder_of, finished)):
            print_means(folder, [finished[name] for name in finished if folder_of(name) == folder])
        print_means("all", list(finished.values()))
        engines = Counter(runs["warm"].facts["engine"] for runs in finished.values())
        print("warm runs:", ", ".join(f"{count} {engine}" for engine, count in engines.items()))
    if failed := len(settings.names) - len(finished):
        sys.exit(f"{failed} failed, and are left out of the means")


if __name__ == "__main__":
    main()
