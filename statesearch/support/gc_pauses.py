"""Keeps the garbage collector from walking over millions of live states in one long pause."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_NEVER = 1 << 30
_YOUNG = 5000  # a search makes little garbage, so looking for it less often saves time
_DUE_AFTER = 10  # collections of the middle generation, as in Python itself


@contextmanager
def short_pauses() -> Iterator[None]:
    """Put off full collections until `catch_up`. Young garbage is still collected."""
    young, middle, old = gc.get_threshold()
    if old == _NEVER:  # whoever put them off, perhaps on another thread, will restore them
        yield
        return
    gc.set_threshold(young and max(young, _YOUNG), middle, _NEVER)
    try:
        yield
    finally:
        gc.set_threshold(young, middle, old)


def catch_up() -> None:
    """Between two searches, make a full collection if one has been put off."""
    if gc.get_threshold()[2] == _NEVER and gc.get_count()[2] > _DUE_AFTER:
        gc.collect()
