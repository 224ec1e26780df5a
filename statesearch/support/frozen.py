"""How a mapping of ours tells the translator that it never changes."""

from collections.abc import Mapping
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class FrozenMapping(Mapping[K, V]):
    """Compiled code reads a direct subclass as it reads a dict."""


def is_frozen_mapping(cls: type) -> bool:
    """A further subclass does not count, since it may override how items are looked up."""
    return FrozenMapping in cls.__bases__
