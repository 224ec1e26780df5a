"""The time and the size of each kind of picture at 1000 x 1000.

Usage: python tests/benchmarks/run.py pictures [--side N] [--keep FOLDER]

Each time is that of the picture alone, with its repeat of the search, and is also given as a
multiple of a plain search of the same input in the same run. Exits with 1 if a page is over 10 MB.
"""

import argparse
import json
import random
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from statesearch import Source, save_picture, solve
from statesearch.plugin.discovery import load_plugin
from statesearch.render.terminal import draw_text

MOST_PAGE_BYTES = 10_000_000


def scattered(side, walls):
    chance = random.Random(1)
    rows = [[int(chance.random() < walls) for _ in range(side)] for _ in range(side)]
    rows[0][0] = rows[-1][-1] = 0
    return rows


def snake(side):
    def door(row):
        return 0 if row // 3 % 2 else side - 1

    return [[int(row % 3 > 0 and col != door(row)) for col in range(side)] for row in range(side)]


def with_breaks(rows, breaks):
    lines = ["".join(map(str, row)) for row in rows]
    return "\n".join([f"{len(rows)} {len(rows)} {breaks}", *lines])


def inputs(side):
    yield "walls-k10", "wall-break-k", with_breaks(scattered(side, 0.38), 10)
    yield "walls-k1", "wall-break-k", with_breaks(scattered(side, 0.3), 1)
    yield "no-way", "wall-break-k", with_breaks(scattered(side, 0.43), 10)
    yield "snake", "wall-break-k", with_breaks(snake(side), 0)
    yield "health", "health-walk", f"{json.dumps(scattered(side, 0.5))}\n{side}"


def timed(function, *arguments, **keywords):
    began = perf_counter()
    value = function(*arguments, **keywords)
    return value, perf_counter() - began


def measure(name, plugin, text, folder):
    """Print a row for each format, and return the size of the page."""
    (space,) = plugin.spaces(Source(text))
    algorithm = plugin.problem.algorithm or "auto"
    solve(space, algorithm)  # so that compiling is not counted as searching
    result, search = timed(solve, space, algorithm)
    stats = result.stats
    print(f"{name}: {result.status}, {stats.expanded:,} expanded, {stats.engine}, {search:.2f} s")
    for kind in ("text", "svg", "png", "html"):
        if kind == "text":
            drawing, seconds = timed(draw_text, result, width=120)
            size = len(drawing)
        else:
            file = folder / f"{name}.{kind}"
            _, seconds = timed(save_picture, result, file, title=name)
            size = file.stat().st_size
        print(f"  {kind:<5}{seconds:6.2f} s{seconds / search:7.1f} x search{size / 1e6:7.2f} MB")
    return size


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--side", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the pictures")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        pages = [
            measure(name, load_plugin(plugin), text, folder)
            for name, plugin, text in inputs(options.side)
        ]
    return int(max(pages) > MOST_PAGE_BYTES)


if __name__ == "__main__":
    sys.exit(main())
