"""Writes the graph of a space to a file."""

from __future__ import annotations

import json
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import Any

import networkx as nx

from statesearch.core.keys import without_key
from statesearch.errors import OptionError
from statesearch.limits import Limits
from statesearch.support.files import ProtectedFiles, write_file
from statesearch.verify.oracle import expanded, graph_of


def portable_graph(space: Any, limits: Limits, clean: Callable[[str], str]) -> nx.DiGraph[int]:
    """The graph with numbers for nodes, and only values that a file can hold."""
    expansion = expanded(space, limits)
    graph = graph_of(expansion, list(range(len(expansion.states))))
    describe = getattr(space, "describe", None)
    for number, state in enumerate(map(without_key, expansion.states)):
        text = str(describe(state)) if callable(describe) else repr(state)
        graph.nodes[number]["state"] = clean(text)
    all_ints = expansion.cost_types <= {int}
    for _, _, data in graph.edges(data=True):
        data["weight"] = data["weight"] if all_ints else float(data["weight"])
        if "label" in data:
            data["label"] = clean(str(data["label"]))
    return graph


def check_format(path: Path) -> None:
    """Raise OptionError unless the file's name says which format to write."""
    if path.suffix.lower() not in (".graphml", ".xml", ".json"):
        raise OptionError(f"cannot tell the format of {path}; end its name in .graphml or .json")


def write_graph(graph: nx.DiGraph[int], path: Path, protected: ProtectedFiles) -> None:
    """Write node-link JSON or GraphML, as the file's name asks."""
    content = BytesIO()
    if path.suffix.lower() == ".json":
        content.write(json.dumps(nx.node_link_data(graph, edges="edges")).encode() + b"\n")
    else:
        nx.write_graphml(graph, content, named_key_ids=True)
    try:
        write_file(path, content.getvalue(), protected)
    except OSError as error:
        raise OptionError(f"cannot write {path}: {error.strerror}") from error
