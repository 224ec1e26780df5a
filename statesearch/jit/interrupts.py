"""Lets the caller stop a translation, or a conversion, whose time is up."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_checks: ContextVar[tuple[Callable[[], object], ...]] = ContextVar("checks", default=())


@contextmanager
def checking(check: Callable[[], object]) -> Iterator[None]:
    """Call `check` too at each checkpoint. To stop the work, it raises a BaseException."""
    token = _checks.set((*_checks.get(), check))
    try:
        yield
    finally:
        _checks.reset(token)


def checkpoint() -> None:
    """Call this between the steps of any work that can take long."""
    for check in _checks.get():
        check()
