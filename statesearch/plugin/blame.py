"""Turns an exception in a plugin's code into one line that names the place and the cause."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from statesearch.errors import PluginError, StateSearchError
from statesearch.support.ownership import owner_of

_OUR_DEPENDENCIES = ("pluggy", "hypothesis")


def broken(name: str, cause: str, file: str | None = None, line: int | None = None) -> PluginError:
    """An error such as `plugin walls: walls.py:18: ...`."""
    if file is None:
        return PluginError(f"plugin {name}: {cause}")
    if os.path.isabs(file) and file.startswith(os.getcwd() + os.sep):
        file = os.path.relpath(file)
    return PluginError(f"plugin {name}: {file}{f':{line}' if line else ''}: {cause}")


def broken_at(name: str, cause: str, function: object, file: str | None = None) -> PluginError:
    """An error at a function's first line; or if it has none, in `file`."""
    if code := getattr(function, "__code__", None):
        return broken(name, cause, code.co_filename, code.co_firstlineno)
    return broken(name, cause, file)


@contextmanager
def blamed(name: str, module: str = "") -> Iterator[None]:
    """Blame whatever the body raises on the plugin whose code is in `module`'s package."""
    try:
        yield
    except (StateSearchError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        # Python wraps a StopIteration that leaves a generator, and the line is in the inner one.
        inner = error.__cause__ if type(error) is RuntimeError else None
        fault = inner if isinstance(inner, StopIteration) else error
        file, line = _place(fault, module)
        if isinstance(error, BrokenPipeError) and line is None:
            raise  # it is our own output that was closed
        raise broken(name, _cause(fault), file, line) from error


def _place(error: BaseException, module: str) -> tuple[str | None, int | None]:
    """The innermost line of the plugin, or else of any code that is not a library of ours."""
    if isinstance(error, SyntaxError) and error.filename and os.path.isfile(error.filename):
        return error.filename, error.lineno
    own = other = None
    trace = error.__traceback__
    while trace is not None:
        code = trace.tb_frame.f_code
        package = str(trace.tb_frame.f_globals.get("__name__")).partition(".")[0]
        if code.co_filename.startswith("<"):
            pass  # generated code, such as a dataclass's __init__
        elif package == module.partition(".")[0]:
            own = code.co_filename, trace.tb_lineno
        elif owner_of(package) in ("user", "library") and package not in _OUR_DEPENDENCIES:
            other = code.co_filename, trace.tb_lineno
        trace = trace.tb_next
    return own or other or (getattr(sys.modules.get(module), "__file__", None), None)


def _cause(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return (
            f"it called sys.exit({error.code!r}); raise source.error(...) for bad input,"
            ' and keep script code under `if __name__ == "__main__":`'
        )
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    cause = " ".join(f"{type(error).__name__}: {text}".split()).removesuffix(":")
    if isinstance(error, ModuleNotFoundError):
        return f"{cause}; is it spelt right, and installed for {sys.executable}?"
    return cause
