"""Prints the table; or with `--here`, times one side of one feature in this process."""

import argparse
import json
import os
import resource
import sys
import tempfile
import time
from math import sqrt

from harness import execute

import features
from features import commands, graphs, library  # noqa: F401 (they fill the registry)
from features.registry import FEATURES

SMALL_SIDE = 20
SECONDS = 0.1  # for the repeated calls at each size


def processor_time():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def least_seconds(call):
    """It goes on while the calls get much quicker, as they do when one has compiled."""
    times = []
    while len(times) < 2 or sum(times) < SECONDS or times[-1] < 0.75 * min(times[:-1]):
        began = processor_time()
        call()
        times.append(processor_time() - began)
    return min(times)


def time_here(name, contestant):
    """The large map comes first, so that the code is compiled by the time of the others."""
    feature, rows = FEATURES[name], []
    for side in (feature.side, max(round(feature.side / sqrt(10)), 12), SMALL_SIDE):
        call = feature.make(side)[contestant]
        answer = call()
        rows.append((least_seconds(call), answer))
    print(json.dumps(rows))


def measure(name, cache):
    """The worst ratio as a share of what is allowed, and the cells of the row."""
    sides, peaks, feature = [], [], FEATURES[name]
    for contestant in (0, 1):
        command = [sys.executable, "-m", "features", "--here", contestant, name]
        code, _, megabytes, output, errors = execute(command, cache, 60)
        if code:
            return float("inf"), [name, "FAILED: " + errors.strip().rpartition("\n")[2]]
        sides.append(json.loads(output.splitlines()[-1]))
        peaks.append(f"{megabytes:.0f}")
    if any(None not in (a, b) and a != b for (_, a), (_, b) in zip(*sides, strict=True)):
        return float("inf"), [name, "FAILED: the answers differ"]
    ours, theirs = ([seconds for seconds, _ in side] for side in sides)
    large, _, small = (a / b for a, b in zip(ours, theirs, strict=True))
    share = max(small, large) / feature.most
    cells = [name, feature.alternative, f"{small:.2f}", f"{large:.2f}"]
    cells += [f"{1000 * ours[2]:.2f}", f"{1000 * ours[0]:.1f}", ", ".join(peaks)]
    cells += [f"{ours[0] / ours[1]:.1f}, {theirs[0] / theirs[1]:.1f}"]
    return share, [*cells, f"**over {feature.most}**" if share > 1 else ""]


def main():
    parser = argparse.ArgumentParser(description=features.__doc__, epilog=" ".join(FEATURES))
    parser.add_argument("names", nargs="*", metavar="NAME", help="a feature, or a family")
    parser.add_argument("--here", type=int, help="0 for statesearch, 1 for the alternative")
    settings = parser.parse_args()
    names = [n for n in FEATURES if any(f"{n}-".startswith(f"{x}-") for x in settings.names)]
    if settings.names and not names:
        parser.error("no such feature; --help lists them")
    with tempfile.TemporaryDirectory() as folder:
        if settings.here is not None:
            os.chdir(folder)
            return time_here(settings.names[0], settings.here)
        rows = sorted((measure(name, folder) for name in names or FEATURES), reverse=True)
    titles = "feature|alternative|ratio, small|ratio, large|ms, small|ms, large|peak MB of each"
    titles = [*titles.split("|"), "growth of each", "target"]
    for cells in [titles, ["---"] * len(titles), *(cells for _, cells in rows)]:
        print("| " + " | ".join(cells) + " |")
    return rows[0][0] == float("inf")


if __name__ == "__main__":
    sys.exit(main())
