"""Edge lists as `networkx.write_edgelist` writes them: `a b {'weight': 2}`."""

from __future__ import annotations

import re
from functools import lru_cache

from statesearch import Source
from statesearch_plugins._graph.arcs import Arcs
from statesearch_plugins._graph.edge_table import EdgeRecord, arcs_of_records
from statesearch_plugins._graph.formats.edge_list import UNDIRECTED
from statesearch_plugins._graph.literals import python_value
from statesearch_plugins._graph.rows import split_table

# As in `a b {'weight': 2}`.
ATTRIBUTES = re.compile(r"[ \t,;](\{(?:\}|['\"\d].*:.*\}))[ \t]*(?:#.*)?$", re.MULTILINE)
EXPECTED = "expected two nodes and a dict: a b {'weight': 2}"


def read_dict_edges(source: Source) -> Arcs:
    lines = source.text.split("\n")
    table = split_table(source, ATTRIBUTES.sub("", source.text))
    said_undirected = any(UNDIRECTED.match(" ".join(row.cells)) for row in table.comments)
    two_way = said_undirected and not source.options.get("directed")
    edges = []
    for line, cells in table.rows:
        written = ATTRIBUTES.search(lines[line - 1])
        if not written and cells[0].startswith(("#", "%")):
            continue
        attributes = _attributes(written[1]) if written else None
        if len(cells) != 2 or attributes is None:
            raise source.error(EXPECTED, line)
        edges.append(EdgeRecord(cells[0], cells[1], attributes, two_way, line))
    return arcs_of_records(source, edges, {}, stated=False)


@lru_cache(maxsize=256)
def _attributes(text: str) -> dict[str, object] | None:
    try:
        value = python_value(text)
    except SyntaxError:
        return None
    return value if isinstance(value, dict) else None
