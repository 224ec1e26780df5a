"""Solves one of tests/problems: `one_problem.py NAME SIZE plain|default|interpreted`.

The clock covers importing statesearch and the search, but not making the space.
"""

import json
import re
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

import problems


def peak_bytes():
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])


name, size, solver = sys.argv[1:]
began = time.perf_counter()
if solver != "plain":
    from statesearch import solve
importing = time.perf_counter() - began
space = problems.make(name, size)
Path("/proc/self/clear_refs").write_text("5")  # forgets the peak of making the space
before = peak_bytes()
began = time.perf_counter() - importing
if solver == "plain":
    cost, stored = problems.plain_search(space)
    facts = {"stored": stored}
else:
    result = solve(space) if solver == "default" else solve(space, engine=solver)
    cost, stats = result.cost, result.stats
    facts = {"stored": stats.stored, "engine": stats.engine, "reason": stats.engine_reason}
facts |= {"seconds": time.perf_counter() - began, "bytes": peak_bytes() - before}
print(cost)
print(json.dumps(facts), file=sys.stderr)
