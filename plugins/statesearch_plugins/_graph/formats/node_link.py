"""Graphs as JSON or Python values: node-link data, lists of edges, and dicts of neighbours."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from statesearch import Source
from statesearch_plugins._graph.arcs import Arcs
from statesearch_plugins._graph.edge_table import EdgeRecord, arcs_of_records
from statesearch_plugins._graph.ends import known_ends
from statesearch_plugins._graph.literals import python_value
from statesearch_plugins._graph.rows import ASSIGNMENT

EXPECTED = 'expected node-link JSON, such as {"nodes": [...], "edges": [...]}'


def read_json(source: Source) -> Arcs:
    text = re.sub(rf"\A(\s*){ASSIGNMENT}", lambda found: "\n" * found[1].count("\n"), source.text)
    try:
        try:
            data = json.loads(text)
        except json.JSONDecodeError as error:
            failure = source.error(
                f"not JSON or a Python value: {error.msg}", error.lineno, error.colno
            )
            data = python_value(text.rstrip("; \n"))
        return _graph(source, data)
    except SyntaxError as error:
        if "'" in text:  # JSON would have stopped at the first of Python's quotes
            failure = source.error(f"not one Python value: {error.msg}", error.lineno)
        raise failure from None
    except (ValueError, RecursionError):
        raise source.error("the JSON is nested too deeply, or has too long a number") from None


def _graph(source: Source, data: Any) -> Arcs:
    if isinstance(data, list):
        links = [EdgeRecord(_name(a), _name(b), rest) for a, b, rest in _links(source, data)]
        return arcs_of_records(source, links, {}, stated=False)
    if not isinstance(data, dict):
        raise source.error(EXPECTED)
    if data.get("type") in ("FeatureCollection", "Topology"):
        raise source.error("this is GeoJSON or TopoJSON, which is not read; save it as GraphML")
    for wrapper in ("elements", "graph"):  # of Cytoscape, and of the JSON Graph Format
        if isinstance(data.get(wrapper), dict) and "edges" in data[wrapper] and "nodes" not in data:
            data = {"directed": data.get("directed", wrapper == "graph" or None), **data[wrapper]}
    if any(isinstance(data.get(key), list) for key in ("edges", "links", "adjacency")):
        return _node_link(source, data)
    nodes: dict[str, Any] = {
        _name(key): {} for key, near in data.items() if isinstance(near, dict | list)
    }
    return arcs_of_records(source, list(_neighbours(source, data)), nodes, stated=False)


def _node_link(source: Source, data: dict[str, Any]) -> Arcs:
    listed = data.get("nodes", [])
    if isinstance(listed, dict):
        listed = [{**_flat(node), "id": name} for name, node in listed.items()]
    if not isinstance(listed, list):
        raise source.error(EXPECTED)
    records = [_flat(node) if isinstance(node, dict) else {"id": node} for node in listed]
    ids = [node.get("id", node.get("key", at)) for at, node in enumerate(records)]
    # If both 1 and "1" are ids, the text keeps its quotes.
    numerals = {str(each) for each in ids if isinstance(each, int | float)}
    quoted = {each: f'"{each}"' for each in ids if isinstance(each, str) and each in numerals}

    def name_of(value: Any) -> str:
        return quoted.get(value, value) if isinstance(value, str) else _name(value)

    names = list(map(name_of, ids))
    nodes = dict(zip(names, records, strict=True))
    # D3 refers to a node by its name, or by its position.
    aliases = {_name(node["name"]): name for name, node in nodes.items() if "name" in node}
    positions = {str(at): name for at, name in enumerate(names)}

    links = [
        (name_of(a), name_of(b), rest) for a, b, rest in _links(source, _listed(source, data, ids))
    ]
    ends = {end for tail, head, _ in links for end in (tail, head)}
    meant = next((known for known in (nodes, aliases, positions) if ends <= known.keys()), nodes)
    rename = {} if meant is nodes else aliases if meant is aliases else positions
    directed = _is_directed(source, data)
    edges = [
        EdgeRecord(rename.get(tail, tail), rename.get(head, head), attributes, not directed)
        for tail, head, attributes in links
    ]
    arcs = arcs_of_records(source, edges, nodes, stated=data.get("directed") is not None)
    arcs.undirected = data.get("directed") is False
    return arcs


def _is_directed(source: Source, data: dict[str, Any]) -> bool:
    said = data.get("directed")
    if said not in (None, True, False):
        raise source.error(f'"directed" must be true or false, not {str(said)[:40]!r}')
    if said is None and (said := source.options.get("directed")) is None:
        cause = "the file does not say whether its edges are one-way"
        raise source.error(f"{cause}; give --set directed=true or false")
    return bool(said)


def _listed(source: Source, data: dict[str, Any], ids: list[Any]) -> list[Any]:
    if isinstance(links := data.get("edges", data.get("links")), list):
        return links
    lists = data.get("adjacency")  # networkx's adjacency_data has a list for each node
    if not isinstance(lists, list) or [type(each) for each in lists] != [list] * len(ids):
        raise source.error(EXPECTED)
    return [
        {**_flat(link), "source": tail, "target": _flat(link).get("id")}
        for tail, each in zip(ids, lists, strict=True)
        for link in each
    ]


def _links(source: Source, links: list[Any]) -> Iterator[tuple[Any, Any, dict[str, Any]]]:
    ends_among = cache(known_ends)
    for at, link in enumerate(links, 1):
        if isinstance(link, list) and len(link) in (2, 3):
            yield link[0], link[1], _weighed(link[2]) if link[2:] else {}
            continue
        attributes = _flat(link)
        keys = list(attributes)
        if not (ends := ends_among(tuple(map(str, keys)))) or any(
            attributes[keys[end]] is None for end in ends
        ):
            raise source.error(f'edge {at} needs a "source" and a "target"')
        tail, head = (attributes.pop(keys[end]) for end in ends)
        yield tail, head, attributes


def _neighbours(source: Source, data: dict[Any, Any]) -> Iterator[EdgeRecord]:
    """The edges of `{"a": {"b": 2}}`, `{"a": ["b"]}`, `{"a": [("b", 2)]}` or `{("a", "b"): 2}`."""
    for tail, near in data.items():
        if isinstance(near, dict):
            near = [[head, value] for head, value in near.items()]
        elif isinstance(tail, tuple) and isinstance(near, list):  # a pair of numbers is a node
            near = [item if str(item).startswith("[[") else [item] for item in near]
        elif isinstance(tail, tuple) and len(tail) == 2:
            tail, near = tail[0], [[tail[1], near]]
        elif not isinstance(near, list):
            raise source.error(f"{EXPECTED}, or the neighbours of each node")
        for item in near:
            head, *cost = item if isinstance(item, list) and item else [item]
            if isinstance(head, dict) or len(cost) > 1:
                raise source.error(f"a neighbour of {tail!r} must be NAME or [NAME, COST]")
            yield EdgeRecord(_name(tail), _name(head), _weighed(cost[0]) if cost else {})


def _weighed(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {"weight": value}


def _flat(record: Any) -> dict[str, Any]:
    """A node or an edge, with the attributes that some programs nest brought to the top."""
    flat = dict(record) if isinstance(record, dict) else {}
    for key in ("data", "attributes", "metadata"):
        if isinstance(flat.get(key), dict):
            flat = flat.pop(key) | flat
    return flat


def _name(value: Any) -> str:
    """networkx writes a tuple as a list; D3 puts the node itself at the end of a link."""
    if isinstance(value, dict):
        return _name(value.get("id", value.get("index")))
    return str(_tupled(value))


def _tupled(value: Any) -> Any:
    return tuple(map(_tupled, value)) if isinstance(value, list) else value
