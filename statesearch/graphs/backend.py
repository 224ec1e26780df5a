"""statesearch as a networkx dispatch backend: which calls it takes, and its form of a graph."""

from __future__ import annotations

import inspect
from numbers import Real
from types import SimpleNamespace
from typing import Any

import networkx as nx

from statesearch.graphs import networkx_api
from statesearch.graphs.backend_info import FUNCTIONS
from statesearch.graphs.queries import BackendGraph, is_view

# Below this, networkx has answered in about the time that it takes to start a search here.
FEWEST_NODES = 1000

_FUNCTIONS = {name: getattr(networkx_api, name) for name in FUNCTIONS}
_SIGNATURES = {name: inspect.signature(function) for name, function in _FUNCTIONS.items()}


def can_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """True, or the reason for declining. Bad weights are declined later, once they are copied."""
    if name not in _SIGNATURES:
        return "it is not a search for shortest paths"
    try:
        given = _SIGNATURES[name].bind(*args, **kwargs).arguments
    except TypeError as error:
        return str(error)
    if callable(given.get("weight")):
        return "the weights of a function cannot be cached"
    if given.get("method") == "bellman-ford" and given.get("weight") is not None:
        return "Bellman-Ford is not implemented"
    cutoff = given.get("cutoff")
    if cutoff is not None and not (isinstance(cutoff, Real) and float(cutoff) >= 0):
        return "the cutoff is not a number, 0 or more"
    return True


def should_run(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool | str:
    """True, or the reason why networkx would be faster."""
    graph = args[0] if args else kwargs["G"]
    if is_view(graph):
        return "a view would be copied for each call"
    return len(graph) >= FEWEST_NODES or "the graph is too small to gain from compiling"


def convert_from_nx(graph: Any, *_: object, **__: object) -> BackendGraph:
    return BackendGraph(graph)


def convert_to_nx(value: Any, *, name: str | None = None) -> Any:
    return value.graph if isinstance(value, BackendGraph) else value


def on_start_tests(items: object) -> None:
    """networkx's tests make their graphs with functions that we lack, and would all be skipped."""
    nx.config.fallback_to_nx = True


# networkx takes any attribute for a function that the backend implements, so it gets no others.
interface = SimpleNamespace(
    can_run=can_run,
    should_run=should_run,
    convert_from_nx=convert_from_nx,
    convert_to_nx=convert_to_nx,
    on_start_tests=on_start_tests,
    **_FUNCTIONS,
)
