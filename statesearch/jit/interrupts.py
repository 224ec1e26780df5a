"""Lets the caller stop a translation whose time is up."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_check: ContextVar[Callable[[], object] | None] = ContextVar("check", default=None)


@contextmanager
def checking(check: Callable[[], object]) -> Iterator[None]:
    """Call `check` at each checkpoint. To stop the work, it raises a BaseException."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def checkpoint() -> None:
    """Call this between the steps of any work that can take long."""
    if check := _check.get():
        check()
