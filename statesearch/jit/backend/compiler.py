"""Runs LLVM in a child process.

LLVM cannot be interrupted, and it aborts when memory runs out. A child can be killed at a time
limit or on Ctrl-C, and its abort costs only the compilation.
"""

from __future__ import annotations

import atexit
import marshal
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import IO, cast

from statesearch.jit.backend import codegen, disk
from statesearch.jit.errors import BackendFailure, Unsupported
from statesearch.support.processes import no_fork, process_lock, python_command


class _Child:
    """A process that runs `codegen.serve`."""

    def __init__(self) -> None:
        import llvmlite

        # In a program that embeds Python, the executable is that program.
        folder, name = os.path.split(sys.executable or "")
        if "python" not in name.lower():
            raise OSError(f"sys.executable is {sys.executable!r}, and not Python")
        # -S skips the site packages, which saves time, and -P keeps this folder off the path.
        command = [*python_command(), "-S", "-P", codegen.__file__]
        self.process = subprocess.Popen(
            [*command, os.path.dirname(llvmlite.__path__[0])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=folder,  # Windows cannot remove a folder that a process is in
            env={**os.environ, "PYTHONPATH": ""},  # or a user's queue.py would hide Python's
        )
        self.requests = cast("IO[bytes]", self.process.stdin)
        self.replies = cast("IO[bytes]", self.process.stdout)
        self.last_used = time.monotonic()
        self.has_request = threading.Event()
        self.has_request.set()
        _children.add(self)

    def compile(self, request: tuple[str, bool, str, str]) -> bytes | str:
        """The object file, or LLVM's complaint. Raises OSError or EOFError if the child dies."""
        marshal.dump(request, self.requests)
        self.requests.flush()
        self.has_request.set()
        reply: bytes | str = marshal.load(self.replies)
        self.last_used = time.monotonic()
        return reply

    def is_usable(self) -> bool:
        """Whether it is alive, and in no danger of leaving for lack of work."""
        fresh = time.monotonic() - self.last_used < codegen.IDLE_SECONDS / 2
        return fresh and self.process.poll() is None

    def close(self) -> int:
        """End the process, and return its exit code."""
        _children.discard(self)
        self.process.kill()
        self.replies.close()
        with suppress(OSError):
            self.requests.close()
        return self.process.wait()


_children: set[_Child] = set()
_idle: list[_Child] = []  # kept for the next compilation, which then need not load LLVM


def _take_child() -> _Child:
    with suppress(IndexError):
        while not (child := _idle.pop()).is_usable():
            child.close()
        return child
    with no_fork:  # a fork would inherit a pipe, whose closing Popen waits for
        return _Child()


def warm_up() -> None:
    """Have a child load LLVM now."""
    with suppress(OSError):
        _idle.append(_take_child())


class Compilation(threading.Thread):
    """Waits for a child to compile `ir`, and keeps the object file in the cache under `key`."""

    def __init__(self, ir: str, is_draft: bool, key: str) -> None:
        """Starts at once. Raises BackendFailure."""
        super().__init__(name="statesearch compiler", daemon=True)
        self._request, self._key = (ir, is_draft, disk.location(), key), key
        self._outcome: bytes | Unsupported = BackendFailure("could not be compiled")
        self._child: _Child | None = None  # until it has answered
        self._cancelled, self._pid = False, os.getpid()
        try:
            self._child = _take_child()
            self._child.has_request.clear()
            self.start()
        except (OSError, RuntimeError) as error:
            self.cancel()
            raise BackendFailure(f"needs LLVM, which could not be started ({error})") from error

    @property
    def cancelled(self) -> bool:
        """A fork cancels it for the child, which lacks this thread."""
        return self._cancelled or self._pid != os.getpid()

    def run(self) -> None:
        if sys.platform != "win32":  # writing to a dead child must not end a script that pipes
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGPIPE})
        child = cast(_Child, self._child)
        try:
            reply = child.compile(self._request)
        except (OSError, EOFError, ValueError, MemoryError):
            code = child.close()
            fate = "ran out of memory or was killed"
            fate = "could not be loaded" if code == codegen.NO_LLVM else fate
            self._outcome = BackendFailure(f"needs LLVM, which {fate} (exit code {code})")
            return
        with process_lock("compilations"):
            self._child = None
            if self.cancelled:
                child.close()
            else:
                _idle.append(child)
        if isinstance(reply, str):
            complaint = ": ".join(reply.strip().splitlines()[:2])
            self._outcome = Unsupported(f"gave code that LLVM refused ({complaint})")
        else:
            self._outcome = reply
            disk.write(self._key, reply)

    def image(self) -> bytes:
        """The object file, once the thread has ended. Raises Unsupported."""
        if isinstance(self._outcome, Unsupported):
            raise self._outcome
        return self._outcome

    def cancel(self) -> None:
        with process_lock("compilations"):
            if self._child is not None:
                self._cancelled = True
                self._child.process.kill()


@atexit.register
def _leave_children() -> None:
    """One that is at work goes on, and fills the cache itself."""
    for child in list(_children):
        if child in _idle:
            child.close()
        else:
            child.has_request.wait(1)
            child.process.returncode = 0  # or Popen would warn that it still runs


def _disown_children() -> None:
    """A forked process must not talk to its parent's children, nor hold their pipes open."""
    for child in _children:
        with open(os.devnull, "r+b") as nothing:
            for pipe in (child.requests, child.replies):
                os.dup2(nothing.fileno(), pipe.fileno(), inheritable=False)
        child.process.returncode = 0
    _children.clear()
    _idle.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_children)
