"""What a plugin tells statesearch about the search algorithm that it adds."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from inspect import isgeneratorfunction

from statesearch.core.forms import Form
from statesearch.engines.algorithms import BUILT_IN, AlgorithmSpec
from statesearch.engines.interpreted.plugin_runner import Requests, Task, supervise
from statesearch.errors import OptionError, brief, suggest
from statesearch.plugin.blame import blamed, broken_at
from statesearch.plugin.discovery import is_file_plugin, load_hook, plugin_names

__all__ = ["Algorithm", "Task", "algorithm_names", "find_algorithm"]

GROUP = "statesearch.algorithms"


@dataclass(frozen=True)
class Algorithm:
    """A search algorithm.

    summary: one line.
    search: a generator function of a `Task`. `edges = yield state` expands a state, and gives a
        list of `(state, cost)`. It returns the states from a start to a goal, or None for none.

    It claims nothing: statesearch keeps the limits, checks the path, and works out from the states
    that were expanded whether the path is optimal, or the space unsolvable.
    """

    summary: str
    search: Callable[[Task], Requests]


def algorithm_names() -> list[str]:
    """The built-in algorithms, then the installed ones, none of which is imported."""
    return list(dict.fromkeys([*BUILT_IN, *plugin_names(GROUP)]))


def find_algorithm(algorithm: object) -> AlgorithmSpec:
    """A built-in or an installed algorithm, that of a `.py` file, or an `Algorithm` itself."""
    if isinstance(algorithm, Algorithm):
        search = algorithm.search
        name = getattr(search, "__name__", "custom")
        return _spec(algorithm, name, getattr(search, "__module__", ""))
    if not isinstance(algorithm, str | os.PathLike):
        raise OptionError(f"algorithm must be a name or an Algorithm(...), not {brief(algorithm)}")
    name = os.fspath(algorithm)
    return BUILT_IN.get(name) or (_load(name) if is_file_plugin(name) else _installed(name))


@lru_cache
def _installed(name: str) -> AlgorithmSpec:
    """Cached, because listing the entry points costs more than a small search."""
    known = algorithm_names()
    if name not in known:
        advice = suggest(name, ["auto", *known])
        if os.path.isfile(f"{name}.py"):
            advice = f"did you mean the file {name}.py?"
        raise OptionError(f"unknown algorithm {name!r}; {advice}")
    return _load(name)


def _load(name: str) -> AlgorithmSpec:
    found = load_hook(name, GROUP, "statesearch_algorithm", Algorithm)
    return _spec(found.value, found.name, found.module)


def _spec(algorithm: Algorithm, name: str, module: str) -> AlgorithmSpec:
    search = algorithm.search
    fault = partial(broken_at, name, function=search)
    if not isgeneratorfunction(search):
        raise fault("search must be a generator function; expand with `edges = yield state`")
    start = partial(supervise, search, partial(blamed, name, module), fault)
    # A built-in name would bring that algorithm's settings, and mislead in the statistics.
    title = f"{name} (added)" if name in BUILT_IN else name
    return AlgorithmSpec(title, start, hints=("heuristic",), exact=False, forms=(Form.GUESS,))
