"""Tells a graph file's format, and calls its reader."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import PurePath

from statesearch import InputError, Source
from statesearch_plugins._graph.ambiguity import warn
from statesearch_plugins._graph.arcs import Arcs
from statesearch_plugins._graph.cost_texts import is_number
from statesearch_plugins._graph.formats.adjacency import (
    is_marked_adjacency,
    lists_every_node_once,
    read_adjacency,
)
from statesearch_plugins._graph.formats.dict_edges import ATTRIBUTES, read_dict_edges
from statesearch_plugins._graph.formats.dimacs import read_dimacs
from statesearch_plugins._graph.formats.edge_list import read_edge_list
from statesearch_plugins._graph.formats.gml import GRAPH, read_gml
from statesearch_plugins._graph.formats.graphml import read_graphml
from statesearch_plugins._graph.formats.matrix import find_matrix, read_matrix
from statesearch_plugins._graph.formats.matrix_market import BANNER, read_matrix_market
from statesearch_plugins._graph.formats.node_link import read_json
from statesearch_plugins._graph.formats.pajek import read_pajek
from statesearch_plugins._graph.formats.tntp import read_tntp
from statesearch_plugins._graph.rows import (
    BRACKETED,
    SAMPLE_CHARACTERS,
    TableRows,
    content_lines,
    split_table,
)

READERS: dict[str, Callable[[Source], Arcs]] = {
    "dimacs": read_dimacs,
    "graphml": read_graphml,
    "gml": read_gml,
    "json": read_json,
    "mtx": read_matrix_market,
    "pajek": read_pajek,
    "tntp": read_tntp,
    "adjacency": read_adjacency,
}
FORMATS = ("edges", "csv", "bipartite", "matrix", *READERS)
SUFFIXES = {".gr": "dimacs", ".graphml": "graphml", ".gml": "gml", ".adjlist": "adjacency"}

# How the first line that is no comment begins.
SIGNATURES = {
    "tntp": r"<(NUMBER OF|FIRST THRU|END OF|ORIGINAL|TOTAL OD)",
    "graphml": r"<[?!]|<graphml|<[\w:]+(\s+[\w:]+\s*=|/?>(<|$)|$)",
    "pajek": r"(?i)\*(network|vertices)\b",
    "json": r'\{\s*("|$|\})|\[\s*([\[{]|$)',
}
# The formats that are not read: their suffixes, and how they begin.
UNREAD = {
    "Graphviz DOT": (".dot .gv", r"(strict )?(di)?graph\b[^,;\t]*\{|(strict )?digraph( \S+)?$"),
    "Mermaid": (".mmd", r"(flowchart|graph) (TD|TB|LR|RL|BT)\b"),
    "graph6": (".g6 .s6", r">>(di)?(graph|sparse)6<<"),
    "LEDA": (".gw .lgr .leda", r"LEDA\.GRAPH"),
    "GDF": (".gdf", r"(?i)nodedef>"),
    "UCINET DL": (".dl", r"(?i)dl($|,?\s+n\s*=)"),
    "TSPLIB": (".tsp .atsp", r"NAME\s*: *\S+$"),
    "SteinLib": (".stp", r"(?i)33D32945 "),
    "a DIMACS flow or satisfiability problem": (".max .min .cnf", r"p (max|min|asn|cnf) \d+ \d+"),
    "METIS": (".metis .graph", None),
    "Trivial Graph Format": (".tgf", None),
    "LGL": (".lgl", None),
    "YAML": (".yaml .yml", None),
}


def read_arcs(source: Source) -> Arcs:
    """Read by `--set format`, or else by how the text begins, or else by the file's suffix."""
    source = _without_fence(source)
    name = source.options.get("format") or _format(source)
    if name is not None and name not in FORMATS:
        raise source.error(f"--set format must be one of {', '.join(FORMATS)}, not {name!r}")
    arcs = _read(source, name) if name else _read_unmarked(source)
    if not arcs.names:
        raise source.error("the graph has no nodes")
    return arcs


def _without_fence(source: Source) -> Source:
    """Only what stands in a Markdown code fence, if the text has one, on the same lines."""
    text = source.text
    if "```" not in text and "~~~" not in text:
        return source
    # At lines such as `~~~csv`.
    parts = re.split(r"^[ \t]*(?:```+|~~~+)[\w-]*[ \t]*$", text, flags=re.MULTILINE)
    if len(parts) > 3:
        raise source.error("there are several code fences; keep the one with the graph")
    if len(parts) == 3:
        parts = ["\n" * parts[0].count("\n"), parts[1]]
    return Source("".join(parts), source.name, source.folder, source.options)


def _format(source: Source) -> str | None:
    """None for a plain table, whose shape has to tell what it is."""
    head = source.text[:SAMPLE_CHARACTERS]
    first = next((text for _, text in content_lines(head) if not text.startswith(("~", "//"))), "")
    if BANNER.match(head):
        return "mtx"
    for name, signature in SIGNATURES.items():
        if re.match(signature, first):
            return name
    # As in `p sp 4 5`.
    if re.search(r"^[ \t]*p[ \t]+(sp|edge|col|aux)[ \t]+\S+[ \t]+[\dps]", head, re.MULTILINE):
        return "dimacs"
    if GRAPH.search(head) and re.search(r"\bnode\s*\[", head):
        return "gml"
    statement = next(
        (text for _, text in content_lines(head) if not re.match(r"c\b|/[/*]", text)), ""
    )
    for name, (_, opening) in UNREAD.items():
        if opening and re.match(opening, statement):
            raise _unread(source, name)
    return SUFFIXES.get(PurePath(source.name).suffix.lower()) or (
        "adjacency" if is_marked_adjacency(source) else None
    )


def _unread(source: Source, name: str) -> InputError:
    return source.error(f"this is {name}, which is not read; save it as GraphML or an edge list")


def _read(source: Source, name: str | None) -> Arcs:
    if name == "json" and BRACKETED.match(source.text) and "{" not in source.text:
        name = None  # a list of rows may be a matrix or a list of edges
    if name in READERS:
        return READERS[name](source)
    if name != "matrix" and ATTRIBUTES.search(source.text[:SAMPLE_CHARACTERS]):
        return read_dict_edges(source)
    table = split_table(source, source.text)
    if name == "matrix":
        return read_matrix(source, find_matrix(table.rows), table.separator)
    if name is None:
        return _read_by_shape(source, table)
    return read_edge_list(source, table, bipartite=name == "bipartite")


def _read_unmarked(source: Source) -> Arcs:
    """A plain table, though the file's suffix may claim a format that is not read."""
    suffix = PurePath(source.name).suffix.lower()
    claimed = next((name for name, (ends, _) in UNREAD.items() if suffix in ends.split()), None)
    if claimed:
        doubt = f"{suffix} stands for {claimed}, which is not read, so this is taken for a table"
        warn(source, f"{doubt}; if it is one, give --set format=edges")
    return _read(source, None)


def _read_by_shape(source: Source, table: TableRows) -> Arcs:
    """Rows that can be an edge list are one, with a warning if they have a second reading."""
    rows = table.rows
    if not rows or any(source.options.get(key) is not None for key in ("ends", "header")):
        return read_edge_list(source, table)
    widths = {len(row.cells) for row in rows}
    can_be_edges = widths in ({2}, {3}) and all(
        all(cells[:2]) and all(map(is_number, cells[2:])) for _, cells in rows[1:6]
    )
    matrix = find_matrix(rows)
    if matrix and matrix.is_convincing:
        labelled = matrix.has_both_labels and not is_number(matrix.column_names[-1])
        if labelled or not can_be_edges or not rows[0].cells[0]:
            if len(rows) > len(matrix.written) == len(matrix.entries) == 3:  # under a count line
                _warn_of_reading(source, "an adjacency matrix", "matrix", "an edge list", "edges")
            return read_matrix(source, matrix, table.separator)
        _warn_of_reading(source, "an edge list", "edges", "an adjacency matrix", "matrix")
    elif max(widths) > 2 and len(rows) > 2 and table.separator and lists_every_node_once(rows):
        if can_be_edges:
            _warn_of_reading(source, "an edge list", "edges", "an adjacency list", "adjacency")
        else:
            if max(widths) == 3 and is_number(rows[0].cells[0]):
                _warn_of_reading(source, "an adjacency list", "adjacency", "faulty edges", "edges")
            return read_adjacency(source)
    return read_edge_list(source, table)


def _warn_of_reading(
    source: Source, taken: str, its_name: str, other: str, others_name: str
) -> None:
    choice = f"--set format={others_name} or --set format={its_name}"
    warn(source, f"this is read as {taken}, but it may be {other}; choose with {choice}")
