"""The cache of machine code. Whatever goes wrong with it costs only a compilation."""

from __future__ import annotations

import hashlib
import os
import re
import time
from contextlib import suppress
from pathlib import Path

MAX_BYTES = 64_000_000

# Such as "<digest>.code", or "<digest>.code.9f3a0c41.part" while it is being written.
_ENTRY = r"[0-9a-f]{32,64}\.code(\.[0-9a-f]+\.part)?"


def folder() -> Path:
    if chosen := os.environ.get("STATESEARCH_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("statesearch", appauthor=False)


def location() -> str:
    """The folder's whole path, for another process; empty if the user has no home."""
    with suppress(OSError, RuntimeError):
        return str(folder().absolute())
    return ""


def digest(data: bytes) -> str:
    """A hash of 32 hex digits."""
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def _checksum(key: str, image: bytes) -> bytes:
    return digest(key.encode() + image).encode()


def _is_private(status: os.stat_result) -> bool:
    """Code that somebody else could have written must not be run."""
    return not hasattr(os, "getuid") or (
        status.st_uid == os.getuid() and not status.st_mode & 0o022
    )


def read(key: str) -> bytes | None:
    with suppress(OSError, RuntimeError):
        path = folder() / f"{key}.code"
        with path.open("rb") as file:
            private = _is_private(os.fstat(file.fileno()))
            checksum, image = file.read(32), file.read(MAX_BYTES)
        if private and checksum == _checksum(key, image):
            with suppress(OSError):
                os.utime(path)  # the entries that were used longest ago go first
            return image
    return None


def write(key: str, image: bytes) -> None:
    """A reader sees the whole entry or none: it is written under another name and then moved."""
    with suppress(OSError, RuntimeError):
        home = folder()
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        part = home / f"{key}.code.{os.urandom(8).hex()}.part"
        try:
            with open(part, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(_checksum(key, image) + image)
            part.replace(home / f"{key}.code")
        finally:
            part.unlink(missing_ok=True)
        _trim()


def entries() -> list[tuple[Path, os.stat_result]]:
    """Our own files, newest first. Any other file in the folder is left alone."""
    found = []
    with suppress(OSError):
        for path in folder().iterdir():
            if re.fullmatch(_ENTRY, path.name):
                with suppress(OSError):
                    found.append((path, path.stat()))
    return sorted(found, key=lambda entry: -entry[1].st_mtime)


def _trim() -> None:
    total = 0
    for path, status in entries():
        total += status.st_size
        abandoned = path.suffix == ".part" and status.st_mtime < time.time() - 3600
        if total > MAX_BYTES or abandoned:
            path.unlink(missing_ok=True)


def clear() -> None:
    """Raises OSError if an entry cannot be removed."""
    for path, _ in entries():
        path.unlink(missing_ok=True)
