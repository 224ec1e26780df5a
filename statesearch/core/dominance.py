"""How the resources of `dominance` compare. Both engines run `covers`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from statesearch.core.costs import plain_number
from statesearch.core.edges import blame, unhashable
from statesearch.errors import brief
from statesearch.space import Bits


def covers(ours: Any, theirs: Any) -> bool:
    """Whether `ours` holds at least as much of every resource as `theirs`."""
    if isinstance(ours, tuple):
        for our, their in zip(ours, theirs, strict=True):  # noqa: SIM110 (faster than all())
            if not covers(our, their):
                return False
        return True
    return bool(ours >= theirs)


def checked_dominance(dominance: Callable[[Any], Any], state: object) -> tuple[Any, Any]:
    """The place and the resources of `state`."""
    pair = dominance(state)
    if not isinstance(pair, tuple) or len(pair) != 2:
        cause = f"returned {brief(pair)}; it must return (place, resources)"
    elif problem := unhashable(pair[0]):
        cause = f"returned the place {problem}"
    elif not _comparable(pair[1]):
        cause = (
            f"returned the resources {brief(pair[1])}; they must be a number, a frozenset,"
            " Bits(mask), or a tuple of these"
        )
    else:
        return pair
    raise blame(dominance, "dominance", state, cause)


def _comparable(resources: object) -> bool:
    if type(resources) is int or isinstance(resources, Bits | frozenset | set):
        return True
    if isinstance(resources, tuple):
        return all(map(_comparable, resources))
    return plain_number(resources) is not None
