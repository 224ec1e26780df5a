"""How much memory there is, and how much a search has taken."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import suppress

# The rest is left for a table that doubles, and for everything else on the machine.
SAFE_SHARE = 0.6
ASSUMED_FREE = 4 << 30


def default_limit() -> int:
    """A safe share of what the machine, the cgroup and `ulimit -v` leave free."""
    free = min((*_machine_room(), *_cgroup_room(), *_address_room()), default=ASSUMED_FREE)
    return int(max(free, 0) * SAFE_SHARE)


def resident() -> int | None:
    """The bytes that this process holds, or None where the system does not tell."""
    with suppress(OSError):
        return _statm(1)
    with suppress(ImportError):
        import resource

        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return peak if sys.platform == "darwin" else peak * 1024
    return None


def deep_size(value: object, depth: int = 4) -> int:
    """Roughly the bytes that a state holds."""
    size = sys.getsizeof(value)
    if depth and isinstance(value, tuple | frozenset):
        size += sum(deep_size(item, depth - 1) for item in value)
    elif depth and hasattr(value, "__dict__"):
        size += deep_size(tuple(vars(value).values()), depth - 1)
    return size


def _read(path: str) -> str:
    with open(path, encoding="utf-8") as file:
        return file.read()


def _statm(column: int) -> int:
    return int(_read("/proc/self/statm").split()[column]) * os.sysconf("SC_PAGE_SIZE")


def _entry(path: str, name: str) -> int:
    words = _read(path).split()
    return int(words[words.index(name) + 1])


def _machine_room() -> Iterator[int]:
    try:
        yield _entry("/proc/meminfo", "MemAvailable:") * 1024
    except (OSError, ValueError):
        with suppress(AttributeError, OSError, ValueError):
            yield os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2


def _cgroup_room(
    membership: str = "/proc/self/cgroup", root: str = "/sys/fs/cgroup"
) -> Iterator[int]:
    """The room under each cgroup above this process. File cache counts as free."""
    with suppress(OSError):
        for line in _read(membership).splitlines():
            _, controllers, group = line.split(":", 2)
            if not controllers:
                base, names = root, ("max", "current", "inactive_file")
            elif "memory" in controllers.split(","):
                base = f"{root}/memory"
                names = ("limit_in_bytes", "usage_in_bytes", "total_inactive_file")
            else:
                continue
            parts = group.rstrip("/").split("/")
            for depth in range(len(parts)):
                stem = f"{base}{'/'.join(parts[: depth + 1])}/memory"
                with suppress(OSError, ValueError):
                    room = int(_read(f"{stem}.{names[0]}")) - int(_read(f"{stem}.{names[1]}"))
                    with suppress(OSError, ValueError):
                        room += _entry(f"{stem}.stat", names[2])
                    yield room


def _address_room() -> Iterator[int]:
    with suppress(ImportError, OSError):
        import resource

        limit = resource.getrlimit(resource.RLIMIT_AS)[0]
        if limit != resource.RLIM_INFINITY:
            yield limit - _statm(0)
