"""How much memory there is, and how much a search has taken.

psutil takes 20 ms to import, which is longer than many searches. Linux has what is needed in files.
"""

from __future__ import annotations

import mmap
import sys
from collections.abc import Iterator
from contextlib import suppress

from statesearch.support import cgroups

# The rest is left for a table that doubles, and for everything else on the machine.
SAFE_SHARE = 0.6
MEMINFO = "/proc/meminfo"


def default_limit() -> int:
    """A safe share of what the machine, the cgroup and `ulimit -v` leave free."""
    try:
        free = min([_available(), *cgroups.free_memory(), *_free_address_space()])
    except ModuleNotFoundError:
        raise
    except ImportError:  # `ulimit -v` leaves no room even for a C library
        return 0
    return int(max(free, 0) * SAFE_SHARE)


def _available() -> int:
    with suppress(OSError, KeyError), open(MEMINFO, "rb") as file:
        return 1024 * int(dict(line.split()[:2] for line in file)[b"MemAvailable:"])
    import psutil

    return int(psutil.virtual_memory().available)


def resident() -> int:
    """The bytes that this process holds now."""
    with suppress(OSError), open("/proc/self/statm", "rb", 0) as file:
        return int(file.read(mmap.PAGESIZE).split()[1]) * mmap.PAGESIZE
    import psutil

    return int(psutil.Process().memory_info().rss)


def deep_size(value: object, depth: int = 4) -> int:
    """Roughly the bytes that a state holds."""
    size = sys.getsizeof(value)
    if depth and isinstance(value, tuple | frozenset):
        size += sum(deep_size(item, depth - 1) for item in value)
    elif depth and hasattr(value, "__dict__"):
        size += deep_size(tuple(vars(value).values()), depth - 1)
    return size


def _free_address_space() -> Iterator[int]:
    """What `ulimit -v` leaves, and what a 32-bit process can still address."""
    limits = [1 << 31] if sys.maxsize < 1 << 32 else []
    if sys.platform != "win32":
        import resource

        limits += {resource.getrlimit(resource.RLIMIT_AS)[0]} - {resource.RLIM_INFINITY}
    for limit in limits:
        import psutil

        yield limit - psutil.Process().memory_info().vms
