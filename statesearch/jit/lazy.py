"""Modules that are imported at their first use.

A run whose machine code is cached needs few kinds of value, and little of the library. To import
them all would take longer than many searches do.
"""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Any


class _LazyModule:
    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __getattr__(self, attribute: str) -> Any:
        return getattr(import_module(self.__name__), attribute)


def lazy_modules(package: str, names: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, with which `from package import name` loads nothing yet."""

    def find(name: str) -> _LazyModule:
        if name not in names.split():
            raise AttributeError(name)
        return _LazyModule(f"{package}.{name}")

    return find
