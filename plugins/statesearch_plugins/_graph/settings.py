"""How the readers take a `--set` key, and how they point to one."""

from __future__ import annotations

import warnings

from statesearch import Source


def switch(source: Source, key: str) -> bool | None:
    """A true-or-false key; None if it is not given. A caller of `parse` may pass it as text."""
    value = source.options.get(key)
    if value is not None and str(value).lower() not in ("true", "false"):
        raise source.error(f"--set {key} must be true or false, not {value!r}")
    return None if value is None else str(value).lower() == "true"


def warn(source: Source, message: str, line: int | None = None) -> None:
    """Tell of a second reading of the file. The message names the `--set` that chooses."""
    warnings.warn(str(source.error(message, line)), stacklevel=2)
