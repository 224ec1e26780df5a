"""The formats that networkx parses for us: GML, GEXF, graph6 and its multiline adjacency lists."""

from __future__ import annotations

import re
from io import BytesIO, StringIO
from typing import Any

from statesearch import Source
from statesearch_plugins._graph.arcs import Arcs
from statesearch_plugins._graph.edge_table import EdgeRecord, arcs_of_records

GRAPH = r'(?:^|(?<=["\d] ))[ \t]*graph\s*\['  # as in `graph [`
NAMES = {"gml": "GML", "gexf": "GEXF", "graph6": "graph6", "multiline": "a multiline list"}


def read_by_networkx(name: str, source: Source) -> Arcs:
    import networkx as nx

    try:
        graph = _parse(name, source, nx)
    except (nx.NetworkXError, ValueError, TypeError, AttributeError, LookupError) as error:
        # As in `expected ']' at (3, 7)`.
        place = re.fullmatch(r"(.*) at \((\d+), \d+\)", str(error), re.DOTALL)
        cause, line = (place[1], int(place[2])) if place else (str(error), None)
        raise source.error(f"not {NAMES[name]}: {cause[:200]}", line) from None
    except (SyntaxError, RecursionError) as error:
        raise source.error(f"not {NAMES[name]}: {error}") from None
    two_way = not graph.is_directed()
    edges = [EdgeRecord(str(a), str(b), data, two_way) for a, b, data in graph.edges(data=True)]
    arcs = arcs_of_records(source, edges, {str(node): graph.nodes[node] for node in graph})
    arcs.undirected = two_way
    return arcs


def _parse(name: str, source: Source, nx: Any) -> Any:
    if name == "gexf":
        is_text = isinstance(source.content, str) or source.encoding
        return nx.read_gexf(StringIO(source.text.lstrip()) if is_text else BytesIO(source.data))
    if name == "multiline":
        return nx.parse_multiline_adjlist(
            iter(source.text.split("\n")), create_using=nx.MultiDiGraph
        )
    if name == "graph6":
        data = source.text.strip().encode()
        is_sparse = data.startswith((b">>sparse6", b":"))
        return nx.from_sparse6_bytes(data) if is_sparse else nx.from_graph6_bytes(data)
    # The parser takes only ASCII, and parallel edges only if it is told of them.
    text = source.text.encode("ascii", "xmlcharrefreplace").decode()
    text = re.sub(r'("[^"]*")|#.*|(\s[+-]?\d+)([eE][+-]?\d+)\b', _plain_gml, text)
    return nx.parse_gml(re.sub(f"(?m){GRAPH}", r"\g<0> multigraph 1 ", text, count=1), label="id")


def _plain_gml(found: re.Match[str]) -> str:
    """A string on one line, nothing for a comment, and `1.0e3` for `1e3`, as the parser needs."""
    if found[1]:
        return found[1].replace("\n", " ") + "\n" * found[1].count("\n")
    return f"{found[2]}.0{found[3]}" if found[2] else ""
