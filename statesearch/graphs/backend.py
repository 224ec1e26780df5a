"""statesearch as a networkx dispatch backend: which calls it takes, and where it sends them."""

from __future__ import annotations

from functools import partial
from math import inf
from time import perf_counter
from types import SimpleNamespace
from typing import Any

import networkx as nx
from networkx.algorithms import shortest_paths

from statesearch.graphs.backend_info import FUNCTIONS, SEARCHES
from statesearch.graphs.live import LiveSearch, Transient, view_of

# Below this, networkx has answered in about the time that it takes to start a search here.
FEWEST_NODES = 1000
# networkx takes longer to hand a call over than to answer a near one. So once this many calls have
# followed each other within so many seconds, it keeps them until there is a longer gap.
QUICK_CALLS, QUICK_SECONDS = 16, 0.002

_quick_calls, _last_call = 0, -inf


class _NoConversions(Transient):
    """networkx would cache the graph here as its own conversion, and warn on each use of that."""

    def __setitem__(self, key: object, graph: object) -> None:
        pass


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    """Whether to take a call that did not name this backend. A reason would be slow to log."""
    global _quick_calls, _last_call
    if name not in SEARCHES:
        return False  # if networkx's function calls one of the searches, it asks again
    before, _last_call = _last_call, perf_counter()
    _quick_calls = _quick_calls + 1 if _last_call - before < QUICK_SECONDS else 0
    return _quick_calls < QUICK_CALLS and len(args[0] if args else kwargs["G"]) >= FEWEST_NODES


def _call(function: Any, graph: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Answer in place of `function`, which is networkx's own code without its dispatcher."""
    if type(graph) is SimpleNamespace:  # from the cache of a graph that was stored in format 2
        graph = graph.graph
    if cache := getattr(graph, "__networkx_cache__", None):
        cache.setdefault("backends", {})["statesearch"] = _NoConversions()
    if function.__name__ in SEARCHES:
        return LiveSearch(function, graph, args, kwargs).run()
    if "bellman-ford" not in args:  # which would call functions that the backend lacks
        graph = _marked(graph)
    return function(graph, *args, **kwargs)


def _marked(graph: Any) -> Any:
    """A view for which networkx sends every call to this backend."""
    return view_of(
        graph, __networkx_backend__="statesearch", reverse=lambda copy: _marked(graph.reverse(copy))
    )


def _unconverted(graph: Any, *_: object, **__: object) -> Any:
    return graph


def on_start_tests(items: object) -> None:
    """networkx's tests make their graphs with functions that we lack, and would all be skipped."""
    nx.config.fallback_to_nx = True
    LiveSearch.copies_at_once = True


# networkx takes any attribute for a function that the backend implements, so it gets no others.
interface = SimpleNamespace(
    should_run=should_run,
    convert_from_nx=_unconverted,
    convert_to_nx=_unconverted,
    on_start_tests=on_start_tests,
    **{name: partial(_call, getattr(shortest_paths, name).orig_func) for name in FUNCTIONS},
)
