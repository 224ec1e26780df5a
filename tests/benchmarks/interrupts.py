"""How long a whole process takes to end after Ctrl-C, in an endless search.

    python tests/benchmarks/run.py interrupts [--trials N] [--longest SECONDS]

Every contestant gets the signal after the same seeded delays. The peer is a hand-written search in
Python. Exits with 1 if statesearch gives a code other than 130, or writes anything.
"""

import argparse
import random
import signal
import statistics
import subprocess
import sys
import time
from pathlib import Path

PLUGIN = Path(__file__).parent.parent / "cli" / "ladder.py"
TARGET = 0.2
PEER = "Python by hand"
BY_HAND = """
queue, reached = [(0, 0)], set()
for x, y in queue:
    for point in (x + 1, y), (x, y + 1):
        if point not in reached:
            reached.add(point)
            queue.append(point)
"""


def interrupt(command, delay):
    """The seconds from the signal to the end, the exit code, and all that was written."""
    process = subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    process.stdin.write("endless")
    process.stdin.close()
    time.sleep(delay)
    began = time.perf_counter()
    process.send_signal(signal.SIGINT)
    output = process.stdout.read()
    code = process.wait()
    return time.perf_counter() - began, code, output


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--longest", type=float, default=8, help="of the delays, in seconds")
    options = parser.parse_args()
    run = [sys.executable, "-m", "statesearch", "run", PLUGIN, "--engine"]
    commands = {engine: [*run, engine] for engine in ("compiled", "interpreted")}
    commands[PEER] = [sys.executable, "-c", BY_HAND]
    times, chance, failed = {name: [] for name in commands}, random.Random(1), False
    for _ in range(options.trials):
        delay = chance.uniform(0.2, options.longest)
        for name, command in commands.items():
            seconds, code, output = interrupt(command, delay)
            times[name].append(seconds)
            if name != PEER and (code, output) != (130, ""):
                print(f"{name}, after {delay:.2f} s: exit {code}: {output}", file=sys.stderr)
                failed = True
    print(f"| contestant | median s | against the peer | slowest s | over {TARGET} s |")
    print("| --- | --- | --- | --- | --- |")
    for name, each in times.items():
        median, late = statistics.median(each), sum(seconds > TARGET for seconds in each)
        ratio = median / statistics.median(times[PEER])
        print(f"| {name} | {median:.3f} | {ratio:.2f} | {max(each):.3f} | {late} of {len(each)} |")
    return failed


if __name__ == "__main__":
    sys.exit(main())
