"""Warns that a file can be read in two ways."""

from __future__ import annotations

import warnings

from statesearch import Source


def warn(source: Source, message: str, line: int | None = None) -> None:
    """Tell of a second reading of the file. The message names the `--set` that chooses."""
    warnings.warn(str(source.error(message, line)), stacklevel=2)
