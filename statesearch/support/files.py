"""The one way in which statesearch writes a user's file: whole or not at all."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_BINARY = getattr(os, "O_BINARY", 0)  # Windows would change the line ends


class ProtectedFiles:
    """The files that a command reads, under whatever name. "-" is standard input."""

    def __init__(self, paths: Iterable[str | Path] = ()) -> None:
        self._identities: set[tuple[int, int] | None] = set()
        self.add(paths)

    def add(self, paths: Iterable[str | Path]) -> None:
        self._identities.update(_identity(0 if path == "-" else path) for path in paths)
        self._identities.discard(None)

    def __contains__(self, path: Path) -> bool:
        return _identity(path) in self._identities


def check_writable(path: Path, protected: ProtectedFiles | None = None) -> None:
    """Raise the OSError that `write_file` would, so that it comes before the work and not after."""
    if protected and path in protected:
        cause = "it is the input; name another file"
    elif not os.path.isdir(path.parent):
        cause = f"there is no folder {path.parent}"
    elif os.path.isdir(path):
        cause = "it is a folder"
    elif not os.access(path if os.path.exists(path) else path.parent, os.W_OK):
        cause = "permission denied"
    else:
        return
    raise OSError(errno.EINVAL, cause, str(path))


def write_file(path: Path, data: bytes, protected: ProtectedFiles | None = None) -> None:
    """Write a file. One that exists keeps its mode, and its content too if the write fails.

    A link is followed. Raises OSError, with `path` as the file name.
    """
    check_writable(path, protected)
    try:
        if (target := _stream(path)) is not None:
            with open(target, "wb") as stream:
                stream.write(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def create_file(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Write a new file, or leave none. Raises OSError; FileExistsError if the name is taken."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL | _BINARY, mode)
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)  # a full disk may not show before this
    except BaseException:
        path.unlink()
        raise


def _replace(target: Path, data: bytes) -> None:
    try:
        old = target.stat()
    except FileNotFoundError:
        old = None
    draft = target.with_name(f".statesearch-{os.urandom(6).hex()}.tmp")
    create_file(draft, data, 0o600 if old else 0o666)
    try:
        if old:
            if hasattr(os, "chown"):
                with suppress(OSError):  # only root may give a file away
                    os.chown(draft, -1, old.st_gid)
                    os.chown(draft, old.st_uid, -1)
            draft.chmod(stat.S_IMODE(old.st_mode))
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _stream(path: Path) -> Path | int | None:
    """What to open for a device, a pipe, or the file that our own output is redirected to."""
    if not os.path.isfile(path):
        return path if os.path.exists(path) else None
    for descriptor in (1, 2):
        if _identity(path) == _identity(descriptor) is not None:
            return os.dup(descriptor)  # to write at the same position as the rest of the output
    return None


def _identity(file: str | Path | int) -> tuple[int, int] | None:
    """The device and the inode of a regular file."""
    with suppress(OSError, ValueError):
        status = os.stat(file)
        if stat.S_ISREG(status.st_mode) and status.st_ino:
            return status.st_dev, status.st_ino
    return None
