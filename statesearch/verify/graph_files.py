"""Writes the graph of a space to a file.

The text is made a few items at a time: a networkx graph and its XML tree take ten times the memory.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from html import escape
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias

from statesearch.core.keys import without_key
from statesearch.errors import OptionError
from statesearch.support.text import plain
from statesearch.verify.expansion import Expansion

Items: TypeAlias = Iterator[dict[str, Any]]

ITEMS_PER_CALL = 1000  # starting the JSON encoder costs more than encoding an item

GRAPHML_HEAD = """\
<?xml version="1.0" encoding="utf-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
  <key id="start" for="node" attr.name="start" attr.type="boolean"/>
  <key id="goal" for="node" attr.name="goal" attr.type="boolean"/>
  <key id="state" for="node" attr.name="state" attr.type="string"/>
  <key id="weight" for="edge" attr.name="weight" attr.type="{weight}"/>
  <key id="label" for="edge" attr.name="label" attr.type="string"/>
  <graph edgedefault="directed">
"""


def check_format(path: Path) -> None:
    """Raise OptionError unless the file's name says which format to write."""
    if path.suffix.lower() not in (".graphml", ".xml", ".json"):
        raise OptionError(f"cannot tell the format of {path}; end its name in .graphml or .json")


def graph_file(space: Any, expansion: Expansion, path: Path) -> bytes:
    """Node-link JSON or GraphML, as the file's name asks. Nodes are numbers."""
    describe = getattr(space, "describe", None)
    nodes = _nodes(expansion, describe if callable(describe) else repr)
    weight = int if expansion.cost_types <= {int} else float
    edges, content = _edges(expansion, weight), BytesIO()
    is_json = path.suffix.lower() == ".json"
    pieces = _node_link(nodes, edges) if is_json else _graphml(nodes, edges, weight)
    content.writelines(map(str.encode, pieces))
    return content.getvalue()


def _nodes(expansion: Expansion, describe: Callable[[Any], object]) -> Items:
    starts = {expansion.numbers[start] for start in expansion.model.starts}
    for number, state in enumerate(map(without_key, expansion.states)):
        expansion.tick()
        marks = {"start": number in starts, "goal": number in expansion.goals}
        yield marks | {"state": plain(describe(state)), "id": number}


def _edges(expansion: Expansion, weight: type) -> Items:
    for tail, edges in enumerate(expansion.edges):
        expansion.tick()
        for head, (cost, label) in edges.items():
            named = {} if label is None else {"label": plain(label)}
            yield {"weight": weight(cost), **named, "source": tail, "target": head}


def _node_link(nodes: Items, edges: Items) -> Iterator[str]:
    yield '{"directed": true, "multigraph": false, "graph": {}'
    for name, items in (("nodes", nodes), ("edges", edges)):
        yield f', "{name}": ['
        separator = ""
        while some := list(islice(items, ITEMS_PER_CALL)):
            yield separator + json.dumps(some)[1:-1]
            separator = ", "
        yield "]"
    yield "}\n"


def _graphml(nodes: Items, edges: Items, weight: type) -> Iterator[str]:
    yield GRAPHML_HEAD.format(weight="long" if weight is int else "double")
    for node in nodes:
        yield f'    <node id="{node.pop("id")}">{_data(node)}</node>\n'
    for edge in edges:
        ends = f'source="{edge.pop("source")}" target="{edge.pop("target")}"'
        yield f"    <edge {ends}>{_data(edge)}</edge>\n"
    yield "  </graph>\n</graphml>\n"


def _data(attributes: dict[str, Any]) -> str:
    return "".join([f'<data key="{key}">{_text(x)}</data>' for key, x in attributes.items()])


def _text(value: object) -> str:
    return escape(value, quote=False) if isinstance(value, str) else str(value).lower()
