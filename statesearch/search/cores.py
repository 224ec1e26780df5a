"""How many cores this process can keep busy, and how many one search is to use."""

from __future__ import annotations

import math
import os
from numbers import Integral
from typing import NamedTuple

from statesearch.core.run import OneCore, SearchContext
from statesearch.engines.algorithms import AlgorithmSpec
from statesearch.errors import OptionError
from statesearch.result import EngineUsed
from statesearch.search import cgroups

MAX_THREADS = 1024
SHARED_KERNELS = ("bfs", "best_first", "idastar")


def available_cores() -> int:
    """The cores that it may run on, or fewer under a CPU quota. A part of a core counts as one."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([allowed or 1, *map(math.ceil, cgroups.cpu_quotas())])


class Cores(NamedTuple):
    """What one search may use."""

    threads: int = 1

    @classmethod
    def checked(cls, threads: object) -> Cores:
        """From the caller's arguments. Raises OptionError."""
        if isinstance(threads, bool) or not isinstance(threads, Integral):
            raise OptionError(
                f"threads must be a whole number, or 0 for all cores, not {threads!r}"
            )
        if not 0 <= int(threads) <= MAX_THREADS:
            raise OptionError(
                f"threads must be 1 to {MAX_THREADS}, or 0 for all cores, not {threads}"
            )
        return cls(int(threads) or available_cores())


ONE_CORE = Cores()


def kernel_for(spec: AlgorithmSpec, context: SearchContext) -> str:
    """The algorithm's kernel; where more cores are on offer, one that can share its work."""
    is_shared = context.threads > 1 and _can_share(spec, context)
    return f"sharded.{spec.kernel}" if is_shared else str(spec.kernel)


def why_fewer(spec: AlgorithmSpec, context: SearchContext, engine: EngineUsed) -> str:
    """What to add to the reason for the engine, if the search had fewer cores than on offer."""
    if context.threads <= context.cores:
        return ""
    if not _can_share(spec, context):
        reason = OneCore.FORM
    elif engine == "interpreted":
        reason = OneCore.INTERPRETED
    else:
        reason = context.one_core or OneCore.SHORT
    cores = context.cores if context.cores > 1 else "one"
    return f"; on {cores} of {context.threads} cores, as {reason}"


def _can_share(spec: AlgorithmSpec, context: SearchContext) -> bool:
    return spec.kernel in SHARED_KERNELS
