"""How many cores this process can keep busy."""

from __future__ import annotations

import math
import os

from statesearch.search import cgroups


def available_cores() -> int:
    """The cores that it may run on, or fewer under a CPU quota. A part of a core counts as one."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([allowed or 1, *map(math.ceil, cgroups.cpu_quotas())])
