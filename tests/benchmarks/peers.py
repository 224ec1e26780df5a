"""Run statesearch and its peers in turn on the same inputs, and print Markdown tables.

It needs g++ and the `bench` extra, and for the published benchmarks STATESEARCH_PUBLIC_DATA.
The exit code is 1 if a contestant failed or gave another answer; a missed target only shows.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import suite_engine
import suite_graphs
import suite_judges
import suite_plugins
from harness import Skip, Workshop, measure, write_bytecode

BENCHMARKS = suite_judges.BENCHMARKS | suite_engine.BENCHMARKS | suite_plugins.BENCHMARKS
BENCHMARKS |= suite_graphs.BENCHMARKS


def read_settings():
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"Names: {' '.join(BENCHMARKS)}")
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="a benchmark, or a family such as rcsp")
    add("--repeat", type=int, default=3, help="runs to take the median of (3)")
    add("--skip-slow", action="store_true", help="leave out the slow peers, which no target needs")
    add("--timeout", type=float, default=45, help="seconds for a slow peer's single run (45)")
    add("--korf", type=int, default=10, metavar="N", help="how many of Korf's 100 boards (10)")
    add("--scale", type=float, default=1, help="shrink the inputs, to try the harness itself (1)")
    settings = parser.parse_args()
    if min(settings.repeat, settings.timeout, settings.korf, settings.scale) <= 0:
        parser.error("--repeat, --timeout, --korf and --scale must be above 0")
    chosen = []
    for wanted in settings.names:
        family = [name for name in BENCHMARKS if f"{name}-".startswith(f"{wanted}-")]
        chosen += family or parser.error(f"no benchmark {wanted!r}; --help lists them")
    settings.names = list(dict.fromkeys(chosen or BENCHMARKS))
    return settings


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def head(*titles):
    row(*titles)
    row(*["---"] * len(titles))


def show(name, benchmark):
    first = benchmark.contestants[0]
    for one in benchmark.contestants:
        title = f"`{name}`: {benchmark.work} ({benchmark.timed})" if one is first else ""
        if one.failure:
            row(title, one.name, "", "", f"{one.megabytes:,.0f}", one.failure)
            continue
        ratio = "" if first.failure else f"{one.seconds / first.seconds:.2f}"
        notes = "; ".join(
            f"{key.replace('_', ' ')} {value if isinstance(value, str) else format(value, ',')}"
            for key, value in one.facts.items()
        )
        row(title, one.name, f"{one.seconds:.3f}", ratio, f"{one.megabytes:,.0f}", notes)


def verdicts(name, benchmark):
    for target in benchmark.targets:
        if any(one.failure for one in target.needs):
            yield f"`{name}`", target.text, "", "**not measured**"
        else:
            measured, met = target.judge()
            yield f"`{name}`", target.text, measured, "met" if met else "**missed**"


def main():
    settings = read_settings()
    write_bytecode()
    outcomes, failed = [], False
    head("benchmark (what is timed)", "contestant", "median s", "ratio", "peak MB", "notes")
    with tempfile.TemporaryDirectory() as folder:
        workshop = Workshop(Path(folder), settings)
        for name in settings.names:
            try:
                benchmark = BENCHMARKS[name](workshop)
            except Skip as reason:
                row(f"`{name}`", "", "", "", "", f"skipped: {reason}")
                continue
            measure(benchmark, workshop)
            show(name, benchmark)
            outcomes += verdicts(name, benchmark)
            failed |= any(one.failure and not one.timed_out for one in benchmark.contestants)
    print()
    head("benchmark", "target", "measured", "outcome")
    for outcome in outcomes:
        row(*outcome)
    print("\nA ratio is the time against the benchmark's first row. Slow peers run once.")
    print("Linux counts this script's own memory as the least peak of each process that it starts.")
    if settings.scale != 1:
        print(f"The inputs were scaled by {settings.scale}, so the outcomes prove nothing.")
    return failed


if __name__ == "__main__":
    sys.exit(main())
