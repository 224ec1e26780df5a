"""cloudpickle, made to cope with the deferred annotations of Python 3.14.

Those may name what is imported only for a type checker, and cloudpickle evaluates them.
"""

from __future__ import annotations

import sys
from types import FunctionType
from typing import Any

import cloudpickle


class FunctionPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A function whose annotations cannot be evaluated travels without them."""

    if sys.version_info >= (3, 14):

        def reducer_override(self, value: Any) -> Any:
            from annotationlib import ForwardRef

            if isinstance(value, ForwardRef):  # the type of a dataclass's field
                return str, (value.__forward_arg__,)
            try:
                return super().reducer_override(value)
            except Exception:
                if not isinstance(value, FunctionType) or value.__annotate__ is None:
                    raise
            return super().reducer_override(_without_annotations(value))


def _without_annotations(function: FunctionType) -> FunctionType:
    twin = FunctionType(function.__code__, function.__globals__, closure=function.__closure__)
    for name in ("name", "qualname", "module", "doc", "defaults", "kwdefaults", "dict"):
        setattr(twin, f"__{name}__", getattr(function, f"__{name}__"))
    return twin
