"""How well `statesearch stress` finds common mistakes, as whole processes on default settings.

    python tests/benchmarks/run.py stress_power [PLUGIN [MISTAKE]]

Each of ten seeds must give a counterexample of at most 16 cells within a minute.
"""

import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SCRIPT = Path(__file__).parent.parent / "verify" / "solutions.py"
SOLUTIONS = runpy.run_path(str(SCRIPT))
SEEDS, MOST_CELLS, MOST_SECONDS = 10, 16, 60


def hunt(plugin, mistake, seed):
    """The cells of the counterexample, or None, and the seconds that it took."""
    with tempfile.TemporaryDirectory() as folder:
        saved = Path(folder, "input.txt")
        stress = [sys.executable, "-m", "statesearch", "stress", plugin, "--seed", str(seed)]
        command = [*stress, "--save", saved, "--", sys.executable, SCRIPT, plugin, mistake]
        began = time.perf_counter()
        done = subprocess.run(command, capture_output=True, text=True)
        seconds = time.perf_counter() - began
        if done.returncode != 1 or not done.stdout.startswith("Wrong answer"):
            print(done.stdout, done.stderr, file=sys.stderr)
            return None, seconds
        text = saved.read_text()
    assert SOLUTIONS["answer"](plugin, mistake, text) != SOLUTIONS["answer"](plugin, None, text)
    grid, _ = SOLUTIONS["read"](plugin, text)
    return len(grid) * len(grid[0]), seconds


def main(*only):
    print("| plugin | mistake | cells, for each seed | slowest |\n| --- | --- | --- | --- |")
    met = True
    for plugin, mistake in SOLUTIONS["MISTAKES"]:
        if (plugin, mistake)[: len(only)] != only:
            continue
        sizes, times = zip(*(hunt(plugin, mistake, seed) for seed in range(SEEDS)), strict=True)
        shown = " ".join(map(str, sizes))
        print(f"| {plugin} | {mistake} | {shown} | {max(times):.1f} s |", flush=True)
        met &= None not in sizes and max(sizes) <= MOST_CELLS and max(times) <= MOST_SECONDS
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
