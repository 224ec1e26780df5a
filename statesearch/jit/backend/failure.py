"""The error for trouble that lies with the machine, and not with the code."""

from __future__ import annotations

from statesearch.jit.errors import Unsupported


class BackendFailure(Unsupported):
    """LLVM ran out of memory or was killed. The same code may compile another time."""
