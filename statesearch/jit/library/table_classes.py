"""The classes of a table that Python has no name for."""

from collections import defaultdict
from typing import Any

KEYS: Any = type({}.keys())
VALUES: Any = type({}.values())
ITEMS: Any = type({}.items())


class DataMapping(dict[Any, Any]):
    """Stands for a mapping of our own that never changes."""


class DataDefaultDict(defaultdict[Any, Any]):
    """The class of a defaultdict that is data. Compiled code adds no key to it."""
