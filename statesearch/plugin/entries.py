"""Lists entry points without importing them.

Importing `importlib.metadata` takes about a third of a small run, so plain folders on `sys.path`
are read directly, and that module is kept for archives and custom finders.
"""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib.machinery import PathFinder
from typing import NamedTuple, TypeAlias

# Gives the text of one of a distribution's metadata files, or None.
Reader: TypeAlias = Callable[[str], str | None]


class Entry(NamedTuple):
    """An entry point: `target` is `module` or `module:attribute`."""

    name: str
    target: str
    distribution: str


def entries(group: str) -> list[Entry]:
    """Every entry point of a group, equal names included."""
    found, seen = [], set()
    for stem, read in _distributions():
        key = re.sub(r"[-_.]+", "_", stem).lower()
        if key in seen:
            continue  # an earlier copy on sys.path hides this one
        seen.add(key)
        for name, target in _section(read("entry_points.txt") or "", group):
            metadata = read("METADATA") or read("PKG-INFO") or ""
            title = re.search(r"^Name: *(\S+)", metadata, re.MULTILINE)
            found.append(Entry(name, target, title[1] if title else stem))
    return found


def _section(text: str, group: str) -> Iterator[tuple[str, str]]:
    inside = False
    for line in map(str.strip, text.splitlines() if f"[{group}]" in text else ()):
        if line.startswith("["):
            inside = line == f"[{group}]"
        elif inside and "=" in line and not line.startswith(("#", ";")):
            name, _, target = line.partition("=")
            yield name.strip(), target.partition("[")[0].strip()


def _distributions() -> Iterator[tuple[str, Reader]]:
    finders = [finder for finder in sys.meta_path if hasattr(finder, "find_distributions")]
    folders = [os.fspath(folder) for folder in sys.path]
    unusual = any(os.path.isfile(folder) or folder.endswith(".egg") for folder in folders)
    if unusual or finders != [PathFinder]:
        from importlib.metadata import distributions

        for distribution in distributions():
            yield distribution.name or "", distribution.read_text
        return
    for folder in folders:
        try:
            names = os.listdir(folder or ".")
        except OSError:
            continue
        for name in names:
            if name.lower().endswith((".dist-info", ".egg-info")):
                stem = name.rpartition(".")[0].partition("-")[0]
                yield stem, partial(_read, os.path.join(folder, name))


def _read(folder: str, name: str) -> str | None:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return file.read().decode(errors="replace")
    except OSError:
        return None
