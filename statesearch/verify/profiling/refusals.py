"""Which methods of a space do not compile. The engine itself stops at the first."""

from __future__ import annotations

import ast
import linecache
import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from statesearch.core.model import HINTS
from statesearch.core.settings import Settings
from statesearch.errors import CompileRefused
from statesearch.search.solve import FirstResult
from statesearch.space import Space

EXPANSIONS = 20


def refusals(space: Any, settings: Settings) -> Iterator[str]:
    """A sentence for each method that is refused when it is compiled by itself."""
    if not (cause := _refusal(space, settings)):
        return
    alone = replace(settings, algorithm="auto", weight=None, width=None)
    causes = {}
    if not _refusal(Space(space.starts, _stay), alone):  # or else no method is to blame
        for name in ("successors", "is_goal", *HINTS):
            if name not in settings.ignore and (method := getattr(space, name, None)):
                methods: Any = {"successors": _stay, name: method}
                if refusal := _refusal(Space(space.starts, **methods), alone):
                    own = _function_at(refusal.split()[0], method) or name
                    causes[name if own == name else f"{name} (in {own})"] = refusal
    for name, refusal in (causes or {"The search": cause}).items():
        yield f"{name} did not compile, so it runs in Python, which is much slower: {refusal}."


def _refusal(space: Any, settings: Settings) -> str | None:
    search = FirstResult(space, replace(settings, engine="compiled"), doubts=False)
    try:
        search.advance(EXPANSIONS)
    except CompileRefused as refusal:
        return str(refusal.args[0])
    finally:
        search.driver.close()
    return None


def _function_at(place: str, method: object) -> str | None:
    """The innermost function at a place such as `walls.py:18`, in the folder of `method`."""
    file, _, line = place.partition(":")
    code = getattr(method, "__code__", None)
    if not (code and line.isdigit()):
        return None
    source = "".join(linecache.getlines(os.path.join(os.path.dirname(code.co_filename), file)))
    functions = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    names = [x.name for x in functions if x.lineno <= int(line) <= (x.end_lineno or 0)]
    return names[-1] if names else None


def _stay(state: object) -> Iterator[tuple[object, int]]:
    yield state, 1
