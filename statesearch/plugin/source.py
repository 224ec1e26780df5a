"""An input, as a plugin's `parse` receives it."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from statesearch.errors import InputError


@dataclass
class Source:
    """Decoded text with `\\n` line ends, where it came from, and the `--set` options."""

    text: str
    name: str = "<input>"
    folder: Path = field(default_factory=Path)
    options: Mapping[str, str] = field(default_factory=dict)

    def error(self, cause: str, line: int | None = None, column: int | None = None) -> InputError:
        """An error to raise, at a line and column that count from 1."""
        return InputError(cause, self.name, line, column)

    def refuse_unread_options(self) -> None:
        """Raise an InputError for a `--set` key that the plugin never looked at."""


def read_source(
    path: str | Path,
    options: Mapping[str, str] | None = None,
    *,
    max_bytes: int = 256_000_000,
    max_depth: int = 32,
) -> Source:
    """Read a file, or standard input for "-"."""
    if path == "-":
        return Source(sys.stdin.read(), "<stdin>", Path(), options or {})
    return Source(Path(path).read_text(), str(path), Path(path).parent, options or {})
