"""How long `read_grids` takes, and how much it allocates, beside json.loads or a plain split.

    python tests/benchmarks/run.py reading [--quick]

Times are the median CPU time from a file to its grid, decoding included. Memory is the peak that
Python allocates meanwhile. The second table has hostile inputs at two sizes: where reading is
linear, ten times the size takes about ten times as long.
"""

import json
import random
import statistics
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

from statesearch import InputError, read_grids
from statesearch.inputs.source import read_source


def split_rows(path):
    return [list(map(int, row)) for row in path.read_text().splitlines()[1:]]


def split_cells(path):
    return [list(map(int, row.split(","))) for row in path.read_text().splitlines()]


def load_json(path):
    return json.loads(path.read_text())


# Each form: how rows of digits are written in it, and the peer that reads it.
FORMS = {
    "digit rows": (lambda rows: "\n".join([f"{len(rows)} {len(rows)}", *rows]), split_rows),
    "JSON": (lambda rows: "[[" + "],[".join(map(",".join, rows)) + "]]", load_json),
    "JSON, a row a line": (
        lambda rows: "[[" + "],\n[".join(map(", ".join, rows)) + "]]",
        load_json,
    ),
    "CSV": (lambda rows: "\n".join(map(",".join, rows)), split_cells),
}
RUNS = {
    "opening brackets": lambda n: "[" * n,
    "closing brackets": lambda n: "[[0]]" + "]" * n,
    "pairs of brackets": lambda n: "[]" * (n // 2),
    "one row of digits": lambda n: "0" * n,
    "one long number": lambda n: "[[0]]\nn = " + "9" * n,
    "spaces in a list": lambda n: "[[0," + " " * n + "1]]",
    "spaces in a title": lambda n: "a" + " " * n + "b\n0",
    "blank lines": lambda n: "1 1" + "\n" * n + "0",
    "comment marks": lambda n: "/*" * (n // 2),
    "one column": lambda n: "0\n" * (n // 2),
    "a header of 10^18 cells": lambda n: "1000000000 1000000000\n" + "0" * n,
}


def read(path):
    try:
        return next(read_grids(read_source(path), header=True))[0]
    except InputError:
        return None


def measure(reader, path, repeats):
    """The result, milliseconds and megabytes."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        reader(path)
        times.append(time.process_time() - began)
    tracemalloc.start()
    result = reader(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return result, statistics.median(times) * 1e3, peak / 1e6


def print_grids(path, sides, repeats):
    print("| form | grid | ms | MB | peer ms | peer MB | time / peer's |\n" + "| --- " * 7 + "|")
    chance = random.Random(0)
    for side in sides:
        rows = [f"{chance.getrandbits(side):0{side}b}" for _ in range(side)]
        for form, (write, peer) in FORMS.items():
            path.write_text(write(rows) + "\n")
            grid, ms, megabytes = measure(read, path, repeats)
            expected, peer_ms, peer_megabytes = measure(peer, path, repeats)
            assert list(grid) == list(map(bytes, expected))
            print(
                f"| {form} | {side} x {side} | {ms:.1f} | {megabytes:.0f} | {peer_ms:.0f}"
                f" | {peer_megabytes:.0f} | {ms / peer_ms:.2f} |"
            )


def print_runs(path, size, repeats):
    print(
        f"\n| run of {size:,} bytes | outcome | ms | MB | time / a tenth's |\n" + "| --- " * 5 + "|"
    )
    for name, make in RUNS.items():
        path.write_text(make(size // 10))
        _, small_ms, _ = measure(read, path, repeats)
        path.write_text(make(size))
        grid, ms, megabytes = measure(read, path, repeats)
        outcome = "refused" if grid is None else "read"
        print(f"| {name} | {outcome} | {ms:.1f} | {megabytes:.0f} | {ms / small_ms:.1f} |")


def main():
    quick = "--quick" in sys.argv
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "input.txt"
        print_grids(path, [1000] if quick else [1000, 3163], 3)
        print_runs(path, 200_000 if quick else 2_000_000, 3)


if __name__ == "__main__":
    main()
