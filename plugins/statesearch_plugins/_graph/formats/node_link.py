"""Graphs in JSON: node-link data, as networkx, D3 and `export` write it, and similar forms."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from statesearch import Source
from statesearch_plugins._graph.ambiguity import warn
from statesearch_plugins._graph.arcs import Arcs
from statesearch_plugins._graph.edge_table import EdgeRecord, arcs_of_records
from statesearch_plugins._graph.ends import known_ends

EXPECTED = 'expected node-link JSON, such as {"nodes": [...], "edges": [...]}'


def read_json(source: Source) -> Arcs:
    try:
        return _graph(source, json.loads(source.text))
    except json.JSONDecodeError as error:
        raise source.error(f"not JSON: {error.msg}", error.lineno, error.colno) from None
    except (ValueError, RecursionError):
        raise source.error("the JSON is nested too deeply, or has too long a number") from None


def _graph(source: Source, data: Any) -> Arcs:
    if isinstance(data, list):
        return _node_link(source, {"edges": data, "directed": True})
    if not isinstance(data, dict):
        raise source.error(EXPECTED)
    if data.get("type") in ("FeatureCollection", "Topology"):
        raise source.error("this is GeoJSON or TopoJSON, which is not read; save it as GraphML")
    for wrapper in ("elements", "graph"):  # of Cytoscape, and of the JSON Graph Format
        if isinstance(data.get(wrapper), dict) and "edges" in data[wrapper]:
            data = {"directed": data.get("directed", wrapper == "graph" or None), **data[wrapper]}
    if any(isinstance(data.get(key), list) for key in ("edges", "links", "adjacency")):
        return _node_link(source, data)
    return arcs_of_records(source, list(_neighbours(source, data)), {name: {} for name in data})


def _node_link(source: Source, data: dict[str, Any]) -> Arcs:
    listed = data.get("nodes", [])
    if isinstance(listed, dict):
        listed = [{**_flat(node), "id": name} for name, node in listed.items()]
    if not isinstance(listed, list):
        raise source.error(EXPECTED)
    records = [_flat(node) if isinstance(node, dict) else {"id": node} for node in listed]
    names = [_name(node.get("id", node.get("key", at))) for at, node in enumerate(records)]
    nodes = dict(zip(names, records, strict=True))
    # D3 refers to a node by its name, or by its position.
    aliases = {_name(node["name"]): name for name, node in nodes.items() if "name" in node}
    positions = {str(at): name for at, name in enumerate(names)}

    links = list(_links(source, data, names))
    ends = {end for tail, head, _ in links for end in (tail, head)}
    meant = next((known for known in (nodes, aliases, positions) if ends <= known.keys()), nodes)
    rename = {} if meant is nodes else aliases if meant is aliases else positions
    directed = _is_directed(source, data)
    edges = [
        EdgeRecord(rename.get(tail, tail), rename.get(head, head), attributes, not directed)
        for tail, head, attributes in links
    ]
    arcs = arcs_of_records(source, edges, nodes)
    arcs.undirected = data.get("directed") is False
    return arcs


def _is_directed(source: Source, data: dict[str, Any]) -> bool:
    said = data.get("directed")
    if said not in (None, True, False):
        raise source.error(f'"directed" must be true or false, not {str(said)[:40]!r}')
    if said is None and (said := source.options.get("directed")) is None:
        doubt = "the file does not say whether it is directed, and is read as undirected"
        warn(source, f"{doubt}; choose with --set directed=true or false")
    return bool(said)


def _links(
    source: Source, data: dict[str, Any], names: list[str]
) -> Iterator[tuple[str, str, dict[str, Any]]]:
    links = data.get("edges", data.get("links"))
    if not isinstance(links, list):  # networkx's adjacency_data has a list for each node
        lists = data.get("adjacency")
        if not isinstance(lists, list) or [type(each) for each in lists] != [list] * len(names):
            raise source.error(EXPECTED)
        links = [
            {**_flat(link), "source": name, "target": _flat(link).get("id")}
            for name, each in zip(names, lists, strict=True)
            for link in each
        ]
    for at, link in enumerate(links, 1):
        if isinstance(link, list) and len(link) in (2, 3):
            yield _name(link[0]), _name(link[1]), _weighed(link[2]) if link[2:] else {}
            continue
        attributes = _flat(link)
        keys = list(attributes)
        if not (ends := known_ends(keys)) or any(attributes[keys[end]] is None for end in ends):
            raise source.error(f'edge {at} needs a "source" and a "target"')
        tail, head = (attributes.pop(keys[end]) for end in ends)
        yield _name(tail), _name(head), attributes


def _neighbours(source: Source, data: dict[str, Any]) -> Iterator[EdgeRecord]:
    """The edges of `{"a": {"b": 2}}`, `{"a": {"b": {"weight": 2}}}` or `{"a": ["b"]}`."""
    for tail, near in data.items():
        if isinstance(near, dict):
            yield from (EdgeRecord(tail, head, _weighed(value)) for head, value in near.items())
        elif not isinstance(near, list):
            raise source.error(f"{EXPECTED}, or the neighbours of each node")
        else:
            for item in near:
                head, *cost = item if isinstance(item, list) and item else [item]
                if isinstance(head, dict) or len(cost) > 1:
                    raise source.error(f"a neighbour of {tail!r} must be NAME or [NAME, COST]")
                yield EdgeRecord(tail, _name(head), _weighed(cost[0]) if cost else {})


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
    return str(tuple(value)) if isinstance(value, list) else str(value)
