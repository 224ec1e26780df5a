"""GML files, by networkx's parser."""

from __future__ import annotations

import re

from statesearch import Source
from statesearch_plugins._graph.arcs import Arcs
from statesearch_plugins._graph.edge_table import EdgeRecord, arcs_of_records

GRAPH = re.compile(r"(?:^|(?<=[\"\d] ))[ \t]*graph\s*\[", re.MULTILINE)  # as in `graph [`


def read_gml(source: Source) -> Arcs:
    import networkx as nx

    # The parser takes only ASCII, parallel edges only if told of them, and `1e3` only as `1.0e3`.
    text = source.text.encode("ascii", "xmlcharrefreplace").decode()
    text = GRAPH.sub(r"\g<0> multigraph 1 ", text, count=1)
    text = re.sub(r'("[^"]*")|(\s[+-]?\d+)([eE][+-]?\d+)\b', _with_point, text)
    try:
        graph = nx.parse_gml(text, label="id")
    except (nx.NetworkXError, ValueError, TypeError, AttributeError, IndexError) as error:
        # As in `expected ']' at (3, 7)`.
        place = re.fullmatch(r"(.*) at \((\d+), \d+\)", str(error), re.DOTALL)
        cause, line = (place[1], int(place[2])) if place else (str(error), None)
        raise source.error(f"not GML: {cause[:200]}", line) from None
    except RecursionError:
        raise source.error("not GML: it is nested too deeply") from None
    two_way = not graph.is_directed()
    edges = [
        EdgeRecord(str(tail), str(head), attributes, two_way)
        for tail, head, attributes in graph.edges(data=True)
    ]
    arcs = arcs_of_records(source, edges, {str(node): graph.nodes[node] for node in graph})
    arcs.undirected, arcs.labels_first = two_way, True
    return arcs


def _with_point(found: re.Match[str]) -> str:
    return found[1] or f"{found[2]}.0{found[3]}"
