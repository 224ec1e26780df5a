"""Runs the benchmarks: all of them, or one with its own arguments, as in `run.py features solve`.

The exit code is 1 if any of them failed.
"""

import os
import subprocess
import sys
from pathlib import Path

BENCHMARKS = {
    "features": "every feature, beside what a user would do instead",
    "peers": "the search and whole processes, against C++ and other libraries",
    "problems": "problems as people write them, against heapq",
    "auto": "workloads that are hard for engine='auto'",
    "networkx_backend": "many calls on one graph, some of them after edits",
    "audit": "the audit's share of the time",
    "whole_spaces": "distances and explore on millions of states",
    "sharing": "threads and a cluster",
    "tsptw": "anytime against didppy",
    "terrain": "the terrain plugin against three libraries",
    "reading": "from a file to a grid",
    "pictures": "each kind of picture",
    "interrupts": "the time from Ctrl-C to the exit",
    "stress_power": "how well stress finds mistakes",
}


def run(name, *arguments):
    folders = [str(Path(__file__).resolve().parent), os.environ.get("PYTHONPATH")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))}
    print(f"\n## {name}: {BENCHMARKS[name]}\n", flush=True)
    return subprocess.call([sys.executable, "-Pm", name, *arguments], env=environment) != 0


def main(arguments):
    if not arguments:
        failures = [run(name) for name in BENCHMARKS]
        return any(failures)
    if arguments[0] in BENCHMARKS:
        return run(*arguments)
    print(__doc__, *(f"  {name:18}{about}" for name, about in BENCHMARKS.items()), sep="\n")
    return 0 if arguments[0] in ("-h", "--help") else 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
