"""Tells a graph file's format by an ordered list of rules, and calls its reader."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import PurePath

from statesearch import InputError, Source, cleaned
from statesearch_plugins._graph.arcs import Arcs
from statesearch_plugins._graph.cost_texts import is_number
from statesearch_plugins._graph.formats import adjacency, by_networkx
from statesearch_plugins._graph.formats.dict_edges import ATTRIBUTES, read_dict_edges
from statesearch_plugins._graph.formats.dimacs import read_dimacs
from statesearch_plugins._graph.formats.edge_list import UNDIRECTED, read_edge_list
from statesearch_plugins._graph.formats.graphml import read_graphml
from statesearch_plugins._graph.formats.matrix import find_matrix, read_matrix
from statesearch_plugins._graph.formats.matrix_market import read_matrix_market
from statesearch_plugins._graph.formats.node_link import read_json
from statesearch_plugins._graph.formats.pajek import read_pajek
from statesearch_plugins._graph.formats.tntp import read_tntp
from statesearch_plugins._graph.rows import (
    ASSIGNMENT,
    SAMPLE_CHARACTERS,
    TableRows,
    is_list_of_rows,
    split_table,
)

READERS: dict[str, Callable[[Source], Arcs]] = {
    "dimacs": read_dimacs,
    "graphml": read_graphml,
    "json": read_json,
    "mtx": read_matrix_market,
    "pajek": read_pajek,
    "tntp": read_tntp,
    "adjacency": adjacency.read_adjacency,
    **{name: partial(by_networkx.read_by_networkx, name) for name in by_networkx.NAMES},
}
FORMATS = ("edges", "csv", "bipartite", "matrix", *READERS)

# The first rule that matches the start of a line decides. A name that is no format is refused.
RULES = {
    "mtx": r"(?i:%+\s*MatrixMarket\b)",  # %%MatrixMarket matrix coordinate real general
    "tntp": r"<(NUMBER OF|FIRST THRU|END OF|ORIGINAL|TOTAL OD)",  # <NUMBER OF NODES> 24
    "gexf": r"(<\?xml.*>)?<gexf\b",  # <gexf version="1.2">
    "graphml": r"<[?!]|<graphml|<[\w:]+(\s+[\w:]+\s*=|/?>(<|$)|$)",  # <?xml version="1.0"?>
    "pajek": r"(?i:\*(network|vertices)\b)",  # *Vertices 3
    "dimacs": r"p[ \t]+(sp|edge|col|aux)[ \t]+\S+[ \t]+[\dps]",  # p sp 4 5
    "gml": r'(\w+ ("[^"\n]*"|\d+) )*graph\s*\[',  # graph [
    "graph6": r">>(graph|sparse)6<<",  # >>graph6<<Bw
    "multiline": r"# GMT .*\n#.*\n(.* 0\n)*.* \d+\n.* \{",  # a 1, above b {'weight': 2}
    "Graphviz DOT": r"(strict )?(di)?graph\b[^,;\t=\n]*\{|(strict )?digraph( \S+)?$",  # graph {
    "Mermaid": r"(flowchart|graph) (TD|TB|LR|RL|BT);? *$",  # graph TD
    "LEDA": r"LEDA\.GRAPH",
    "GDF": r"(?i:nodedef>)",  # nodedef>name VARCHAR
    "UCINET DL": r"(?i:dl,?\s+n\s*=)",  # dl n=5
    "TSPLIB": r"(NODE_COORD|EDGE_WEIGHT)_SECTION",
    "SteinLib": r"(?i:33D32945 )",
    "a DIMACS flow or satisfiability problem": r"p (max|min|asn|cnf) \d+ \d+",  # p max 2 1
    "json": rf"""{ASSIGNMENT}(\{{\s*(["'(\d}}#]|$)|([\w.]+\()?\[\s*([\[{{(#]|$))""",  # g = {'a':
}
EDGE = re.compile(r"(?m)^[^\s#%]+[,\t ]\S+[,\t ]\d+$")  # as in `a b 2`
SUFFIXES = {
    **{".gr": "dimacs", ".graphml": "graphml", ".gml": "gml", ".adjlist": "adjacency"},
    **{".g6": "graph6", ".s6": "graph6", ".metis": "METIS", ".graph": "METIS", ".lgl": "LGL"},
    **{".tgf": "Trivial Graph Format", ".yaml": "YAML", ".yml": "YAML"},
}


def read_arcs(source: Source) -> Arcs:
    """Read by `--set format`, or else by the text, or else by the file's suffix."""
    name = source.options.get("format")
    # XML declares its own encoding, so it must not be decoded before it is parsed.
    if re.match(rb"\s*<\?xml", source.data):
        name = name or ("gexf" if b"<gexf" in source.data[:SAMPLE_CHARACTERS] else "graphml")
    else:
        source = cleaned(source)
        name = name or _format(source)
        if name in ("mtx", "tntp", "pajek", "dimacs", "gml", "json"):
            source = _without_titles(source, name)
    if name is not None and name not in FORMATS:
        cause = f"this is {name}, which is not read; save it as GraphML"
        raise source.error(f"{cause}, or if it is a list of edges, give --set format=edges")
    if name in READERS and not (name == "json" and is_list_of_rows(source.text)):
        arcs = READERS[name](source)
    else:
        name, arcs = _read_table(source, None if name == "json" else name)
    if not arcs.names:
        raise source.error("the graph has no nodes")
    arcs.format = name
    return arcs


def _without_titles(source: Source, name: str) -> Source:
    data = cleaned(source, begins=RULES[name])
    titles = source.text[: len(source.text) - len(data.text.lstrip("\n"))]
    if name == "json" and UNDIRECTED.search(titles) and source.options.get("directed") is None:
        cause = "the words above the data say undirected; give --set directed=false or true"
        raise source.error(cause, titles.count("\n", 0, titles.lower().find("undirected")) + 1)
    return data


def _format(source: Source) -> str | None:
    """None for a plain table, whose shape has to tell what it is."""
    head = "\n".join(line[:500] for line in _opening(source.text))
    for name, rule in RULES.items():
        found = re.search(rf"(?m)^[ \t]*(?:{rule})", head)
        # Under an edge, a line that begins with a bracket is an edge too.
        if found and not (name in ("graphml", "json") and EDGE.search(head, 0, found.start())):
            return name
    suffix = PurePath(source.name.lower().removesuffix(".gz")).suffix
    return SUFFIXES.get(suffix) or ("adjacency" if adjacency.is_marked_adjacency(source) else None)


def _opening(text: str) -> list[str]:
    """The first lines: as many comments as there may be, and then a few of data."""
    lines = text[:SAMPLE_CHARACTERS].split("\n")
    data = (at for at, line in enumerate(lines) if line.strip() and line[0] not in "#%c")
    return lines[: next(islice(data, 30, None), None)]


def _read_table(source: Source, name: str | None) -> tuple[str, Arcs]:
    if name != "matrix" and ATTRIBUTES.search(source.text[:SAMPLE_CHARACTERS]):
        return "edges", read_dict_edges(source)
    table = split_table(source, source.text)
    name = name or _shape(source, table)
    if name == "matrix":
        return name, read_matrix(source, find_matrix(table.rows), table.separator)
    if name == "adjacency":
        return name, adjacency.read_adjacency(source)
    return name, read_edge_list(source, table, bipartite=name == "bipartite")


def _shape(source: Source, table: TableRows) -> str:
    """Whether the rows are edges, a matrix or an adjacency list."""
    rows = table.rows
    if not rows or any(source.options.get(key) is not None for key in ("ends", "header")):
        return "edges"
    widths = {len(row.cells) for row in rows}
    can_be_edges = widths in ({2}, {3}) and all(
        all(cells[:2]) and all(map(is_number, cells[2:])) for _, cells in rows[1:6]
    )
    if (matrix := find_matrix(rows)) and matrix.is_convincing:
        labelled = matrix.has_both_labels and not is_number(matrix.column_names[-1])
        is_counted = len(rows) > len(matrix.written) == len(matrix.entries) == 3
        if (can_be_edges and not labelled and rows[0].cells[0]) or (
            is_counted and rows[0].cells in (("3",), ("3", "3"))
        ):
            raise _two_readings(source, rows[0].line, "matrix", "an adjacency matrix")
        return "matrix"
    if max(widths) > 2 and len(rows) > 2 and table.separator and adjacency.lists_each_once(rows):
        if can_be_edges or (max(widths) == 3 and is_number(rows[0].cells[0])):
            raise _two_readings(source, rows[0].line, "adjacency", "an adjacency list")
        return "adjacency"
    return "edges"


def _two_readings(source: Source, line: int, name: str, words: str) -> InputError:
    cause = f"these rows may be a list of edges, or {words}"
    return source.error(f"{cause}; give --set format=edges or --set format={name}", line)
