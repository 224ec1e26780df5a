"""Does a job to items in this process. It is apart so that a plain run imports no pool."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

from statesearch.support import gc_pauses

T = TypeVar("T")
R = TypeVar("R")


def attempt(job: Callable[[Any], R], item: object) -> R | Exception:
    """What the job returns or raises. An item that is an exception is its own outcome."""
    if isinstance(item, Exception):
        return item
    try:
        return job(item)
    except Exception as error:
        return error


def one_by_one(
    job: Callable[[Any], R], items: Iterable[tuple[T, Any]]
) -> Generator[tuple[T, R | Exception], None, None]:
    """For each `(tag, item)`, give `(tag, outcome)`."""
    for number, (tag, item) in enumerate(items):
        if number:
            gc_pauses.catch_up()
        yield tag, attempt(job, item)
