"""The texts that a code object may have been compiled from. `definitions` decides which, if any."""

from __future__ import annotations

import ast
import linecache
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType
from typing import Any

# IPython compiles what %time and %timeit are given under these names, and keeps no text for them.
TIMEIT_FILE = "<magic-timeit>"
_MAGIC_FILES = ("<timed exec>", "<timed eval>", TIMEIT_FILE)
_MAGIC_CALLS = ("run_line_magic", "run_cell_magic")


def candidate_texts(code: CodeType) -> Iterator[str]:
    """The likeliest first. Some may be empty."""
    linecache.checkcache(code.co_filename)
    yield "".join(linecache.getlines(code.co_filename))
    # Python 3.13 and later keep what is typed at the prompt, or given to -c, by its code object.
    if lines_of_code := getattr(linecache, "_getlines_from_code", None):
        yield "".join(lines_of_code(code))
    if code.co_filename in _MAGIC_FILES and "IPython" in sys.modules:
        shell = sys.modules["IPython"].get_ipython()
        for cell in _notebook_cells() if shell else ():
            yield from _timed_code(cell, shell)


def _notebook_cells() -> Iterator[str]:
    """The cells that have run, latest first. They are the cached texts with no time of change."""
    for entry in reversed(list(linecache.cache.values())):
        if len(entry) == 4 and entry[1] is None:
            yield "".join(entry[2])


def _timed_code(cell: str, shell: Any) -> Iterator[str]:
    """What the magics in a cell would run, and the magics within those.

    IPython has by now turned `%time f()` into `get_ipython().run_line_magic('time', 'f()')`.
    """
    if not any(name in cell for name in _MAGIC_CALLS):
        return
    with suppress(SyntaxError, ValueError):
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(cell)
        for node in ast.walk(tree):
            match node:
                case ast.Call(
                    ast.Attribute(attr=method),
                    [ast.Constant("time" | "timeit"), ast.Constant(str(line)), *rest],
                ) if method in _MAGIC_CALLS:
                    for text in (*map(ast.literal_eval, rest), *_without_options(line)):
                        python = shell.transform_cell(text)
                        yield python
                        yield from _timed_code(python, shell)


def _without_options(line: str) -> Iterator[str]:
    """Each way to drop options such as `-n 10`, spaced as typed or as `%time` respaces it."""
    for dropped in range(len(line.split())):
        rest = line.split(maxsplit=dropped)[-1]
        yield from dict.fromkeys((rest, " ".join(rest.split())))
        if not line.lstrip().startswith("-"):
            return
