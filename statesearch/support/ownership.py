"""Whose code is this: the user's, an installed library's, Python's or statesearch's own?"""

from __future__ import annotations

import os
import sys
from functools import lru_cache
from types import FrameType
from typing import Literal

_OUR_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep


@lru_cache(maxsize=1024)
def owner_of(module: str) -> Literal["statesearch", "python", "library", "user"]:
    """Who wrote the module of this name. A library is what lies among the installed packages."""
    package = module.partition(".")[0]
    if package == "statesearch":
        return "statesearch"
    if package in sys.stdlib_module_names:
        return "python"
    # Through `__dict__`, so that a module's own `__getattr__` is not run.
    file = getattr(sys.modules.get(module), "__dict__", {}).get("__file__") or ""
    folders = os.path.normpath(file).split(os.sep)
    return "library" if "site-packages" in folders or "dist-packages" in folders else "user"


def is_user_module(module: str) -> bool:
    return owner_of(module) == "user"


def is_our_file(path: str) -> bool:
    """Stricter than `owner_of`: generated code, such as a dataclass's `__init__`, has no file."""
    return path.startswith(_OUR_FOLDER)


def is_our_frame(frame: FrameType) -> bool:
    return owner_of(str(frame.f_globals.get("__name__"))) == "statesearch"
