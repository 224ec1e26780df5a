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
from statesearch.result import Reason
from statesearch.search.algorithm import is_signed
from statesearch.search.solve import FirstResult
from statesearch.space import Space

MOVES = ("successors", "neighbors")
TRIAL_STATES = 50


def refusals(space: Any, settings: Settings) -> Iterator[str]:
    """A sentence for each method that runs in Python when it is compiled by itself."""
    algorithm = "acyclic" if is_signed(settings) else "auto"
    settings = replace(settings, algorithm=algorithm, engine="compiled", weight=None, width=None)
    settings = settings.limited(max_states=TRIAL_STATES)
    if not (cause := _refusal(space, settings)):
        return
    bare = {
        "starts": space.starts,
        "neighbors": _no_moves,
        "state_key": getattr(space, "state_key", None),
    }
    causes = {}
    if not _refusal(Space(**bare), settings):  # or else the states or their keys are to blame
        for name in (*MOVES, "is_goal", *HINTS):
            method = getattr(space, name, None)
            is_unused = name in settings.ignore or (
                name == "neighbors" and getattr(space, "successors", None)
            )
            if (
                method
                and not is_unused
                and (why := _refusal(Space(**bare | {name: method}), settings))
            ):
                own = _function_at(why.split()[0], method) or name
                causes[name if own == name else f"{name} (in {own})"] = why
    for name, why in (causes or {"The search": cause}).items():
        yield f"{name} did not compile, and Python is much slower: {why}."


def _refusal(space: Any, settings: Settings) -> str | None:
    try:
        stats = FirstResult(space, settings, doubts=False).run().stats
    except CompileRefused as refusal:
        return str(refusal.args[0])
    return stats.engine_reason.partition(Reason.IN_PYTHON.format(""))[2]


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


def _no_moves(state: object) -> list[object]:
    return [state][:0]
