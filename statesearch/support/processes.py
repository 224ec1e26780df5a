"""Child processes: how to start another Python, and what a forked one must not inherit.

A fork copies one thread only. What the others held or had half done stays so in the child for ever.
"""

import _thread  # `threading` would slow the start of every program
import os
import sys

# In a frozen program, `sys.executable` is that program.
IS_FROZEN = bool(getattr(sys, "frozen", False))

# A fork waits for this. It is for short work that takes the locks or pipes of other libraries.
no_fork = _thread.RLock()

_locks: dict[tuple[str, int], _thread.RLock] = {}


def python_command() -> list[str]:
    """The start of a command for a Python that ignores the PYTHON* variables if this one does."""
    return [sys.executable, "-E"] if sys.flags.ignore_environment else [sys.executable]


def process_lock(name: str) -> _thread.RLock:
    """The lock of this name. A forked child has its own, which no thread of its parent holds."""
    return _locks.setdefault((name, os.getpid()), _thread.RLock())


def _forget_unfinished_imports() -> None:
    """Python leaves other threads' imports locked, and has no public way to undo them."""
    locks = getattr(sys.modules.get("_frozen_importlib"), "_module_locks", {})
    for name, reference in list(locks.items()):
        if getattr(reference(), "owner", None) != _thread.get_ident():
            locks.pop(name, None)
            spec = getattr(sys.modules.get(name), "__spec__", None)
            if getattr(spec, "_initializing", False):
                for module in [each for each in sys.modules if f"{each}.".startswith(f"{name}.")]:
                    del sys.modules[module]


def _unlock_cached_properties() -> None:
    """In Python 3.11, each has one lock for all instances."""
    from functools import cached_property

    modules = [module for name, module in sys.modules.items() if name.startswith("statesearch.")]
    values = (value for module in filter(None, modules) for value in vars(module).values())
    classes = {value for value in values if isinstance(value, type)}
    for member in (member for cls in classes for member in vars(cls).values()):
        if isinstance(member, cached_property):
            vars(member)["lock"] = _thread.RLock()


if sys.platform != "win32":
    os.register_at_fork(
        before=no_fork.acquire, after_in_parent=no_fork.release, after_in_child=no_fork.release
    )
    os.register_at_fork(after_in_child=_forget_unfinished_imports)
    if sys.version_info < (3, 12):
        os.register_at_fork(after_in_child=_unlock_cached_properties)
