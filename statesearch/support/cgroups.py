"""The limits that Linux's control groups put on this process, as in a container.

A limit may be set on the process's own group or on any above it. Elsewhere there are none.
"""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from contextlib import suppress

MEMBERSHIP = "/proc/self/cgroup"
ROOT = "/sys/fs/cgroup"

# For each kind of memory limit: its file, the file of the present use, and the prefix in
# memory.stat. Above memory.high a process is not killed, but it is slowed to a crawl.
_MEMORY_FILES = (
    ("memory.max", "memory.current", ""),
    ("memory.high", "memory.current", ""),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),  # version 1
)


def free_memory() -> Iterator[int]:
    """The bytes left under each limit. File cache counts as free, since the kernel gives it up."""
    for group in _groups("memory"):
        for limit, usage, prefix in _MEMORY_FILES:
            with suppress(OSError, ValueError):  # no such file, or "max"
                free = int(_read(f"{group}/{limit}")) - int(_read(f"{group}/{usage}"))
                yield free + _file_cache(group, prefix)


def available_cores() -> int:
    """The cores that it may run on, or fewer under a CPU quota. A part of a core counts as one."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min([allowed or 1, *map(math.ceil, cpu_quotas())])


def cpu_quotas() -> Iterator[float]:
    """How many cores' worth of time each quota allows."""
    for group in _groups("cpu"):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):  # no such file, or "max"
                text = " ".join(_read(f"{group}/{name}") for name in files)
                quota, period = map(int, text.split())
                if quota > 0:
                    yield quota / period


def _groups(controller: str) -> Iterator[str]:
    """The folders of this process's group and of all those above it."""
    with suppress(OSError):
        for line in _read(MEMBERSHIP).splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                # Version 1 has a tree for each controller, and version 2 has one for all.
                root = f"{ROOT}/{controller}" if controllers else ROOT
                names = path.rstrip("/").split("/")
                yield from (root + "/".join(names[: depth + 1]) for depth in range(len(names)))


def _file_cache(group: str, prefix: str) -> int:
    with suppress(OSError):
        counters = dict(map(str.split, _read(f"{group}/memory.stat").splitlines()))
        return sum(int(counters.get(prefix + name, 0)) for name in ("active_file", "inactive_file"))
    return 0


def _read(path: str) -> str:
    with open(path, "rb") as file:
        return os.fsdecode(file.read())
