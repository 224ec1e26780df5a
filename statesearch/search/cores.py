"""How many cores this process can keep busy, and how many one search is to use."""

from __future__ import annotations

import math
import os
from numbers import Integral
from pkgutil import resolve_name
from typing import Any, NamedTuple

from statesearch.core.context import OneCore, SearchContext
from statesearch.engines.algorithms import AlgorithmSpec
from statesearch.errors import OptionError
from statesearch.result import EngineUsed
from statesearch.support import cgroups

MAX_THREADS = 1024
CLUSTER = "statesearch.parallel.split:Cluster"  # found by name, as it builds on this package


def available_cores() -> int:
    """The cores that it may run on, or fewer under a CPU quota. A part of a core counts as one."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([allowed or 1, *map(math.ceil, cgroups.cpu_quotas())])


class Cores(NamedTuple):
    """What one search may use. With a cluster, `threads` counts those of its workers."""

    threads: int = 1
    cluster: Any = None

    @classmethod
    def checked(cls, threads: object, cluster: object = None) -> Cores:
        """From the caller's arguments. Raises OptionError."""
        if isinstance(threads, bool) or not isinstance(threads, Integral):
            raise OptionError(
                f"threads must be a whole number, or 0 for all cores, not {threads!r}"
            )
        if not 0 <= int(threads) <= MAX_THREADS:
            raise OptionError(
                f"threads must be 1 to {MAX_THREADS}, or 0 for all cores, not {threads}"
            )
        if cluster is None:
            return cls(int(threads) or available_cores())
        if int(threads) > 1:
            raise OptionError("give threads or cluster, not both; a cluster has its own threads")
        kind = resolve_name(CLUSTER)
        workers = cluster if isinstance(cluster, kind) else kind(cluster)
        return cls(workers.cores, workers)


ONE_CORE = Cores()


def kernel_for(spec: AlgorithmSpec, context: SearchContext) -> str:
    """The algorithm's kernel; where more cores are on offer, one that can share its work."""
    is_shared = (context.threads > 1 or context.cluster) and _can_share(spec, context)
    return f"sharded.{spec.kernel}" if is_shared else str(spec.kernel)


def why_fewer(spec: AlgorithmSpec, context: SearchContext, engine: EngineUsed) -> str:
    """What to add to the reason for the engine, if the search had fewer cores than on offer."""
    if context.threads <= context.cores:
        return ""
    if not _can_share(spec, context):
        reason = OneCore.NO_TABLE if spec.can_share else OneCore.FORM
    elif engine == "interpreted":
        reason = OneCore.INTERPRETED
    else:
        reason = context.one_core or OneCore.SHORT
    cores = context.cores if context.cores > 1 else "one"
    return f"; on {cores} of {context.threads} cores, as {reason}"


def _can_share(spec: AlgorithmSpec, context: SearchContext) -> bool:
    return spec.can_share and (spec.stores_states or not context.cluster)
