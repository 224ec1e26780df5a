"""Edge lists as `networkx.write_edgelist` writes them: `a b {'weight': 2}`."""

from __future__ import annotations

import ast
import re
from functools import lru_cache

from statesearch import Source
from statesearch_plugins._graph.arcs import Arcs
from statesearch_plugins._graph.edge_table import EdgeRecord, arcs_of_records
from statesearch_plugins._graph.formats.edge_list import UNDIRECTED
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
    return arcs_of_records(source, edges, {})


@lru_cache(maxsize=256)
def _attributes(text: str) -> dict[str, object] | None:
    """Nothing is evaluated. `np.float64(1.5)` and `Decimal('1.5')` stand for their argument."""
    try:
        tree = ast.parse(text, mode="eval").body
        if not isinstance(tree, ast.Dict):
            return None
        pairs = zip(tree.keys, tree.values, strict=True)
        return {str(_value(key)): _value(value) for key, value in pairs if key}
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return None


def _value(node: ast.expr) -> object:
    if isinstance(node, ast.Call) and len(node.args) == 1:
        return _value(node.args[0])
    return node.value if isinstance(node, ast.Constant) else ast.unparse(node)
