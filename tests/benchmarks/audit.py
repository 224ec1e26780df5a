"""The share of a compiled search's time that goes to the audit.

python tests/benchmarks/run.py audit
"""

import gc
import sys
import time
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).parents[1]))  # so that `problems` is not the script here

from whole_spaces import SPACES

import problems
from statesearch import solve
from statesearch.engines.compiled.host.audit import Audit

SHORTEST = 0.1  # seconds; a shorter search may be audited whole, on purpose
spend, audits = Audit._spend, []


def timed_spend(*arguments):
    began = time.perf_counter()
    spend(*arguments)
    audits.append(time.perf_counter() - began)


def spaces():
    yield "pancakes10", SPACES["pancakes10"]
    for name in problems.NAMES:
        yield name, problems.make(name, "large")


Audit._spend, shares = timed_spend, {}
for name, space in spaces():
    gc.collect()  # or a collection of the data just made may fall into the audit
    audits.clear()
    stats = solve(space, engine="compiled").stats
    if stats.engine == "compiled" and (seconds := stats.seconds - stats.compile_seconds) > SHORTEST:
        shares[name] = sum(audits) / seconds
highest = sorted(shares, key=shares.get, reverse=True)[:4]
print(f"{len(shares)} searches, median {median(shares.values()):.1%}; the highest:")
print(", ".join(f"{name} {shares[name]:.1%}" for name in highest))
