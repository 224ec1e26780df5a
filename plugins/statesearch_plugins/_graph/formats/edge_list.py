"""Edge lists and CSV files: a row for each edge, under a header or not."""

from __future__ import annotations

import re
from itertools import dropwhile

from statesearch import Source
from statesearch_plugins._graph.arcs import Arcs
from statesearch_plugins._graph.cost_texts import is_number
from statesearch_plugins._graph.counts import IF_ADJACENCY
from statesearch_plugins._graph.direction import ARROWS
from statesearch_plugins._graph.edge_table import EdgeTable, arcs_of_table
from statesearch_plugins._graph.ends import known_ends
from statesearch_plugins._graph.header import MOST_ROWS_ABOVE, TableLayout, find_layout
from statesearch_plugins._graph.rows import FileRow, TableRows

KONECT = re.compile(r"%\s*(sym|asym|bip)\b\s*(\w*)")  # as in `% sym unweighted`
# As in `# Undirected graph`.
UNDIRECTED = re.compile(r"(?!.*\b(not|no|directed)\b).*\bundirected\b(?![./]\w)", re.IGNORECASE)


def read_edge_list(source: Source, table: TableRows, bipartite: bool = False) -> Arcs:
    """With `bipartite`, the two columns hold different nodes, even under the same name."""
    if not table.rows:
        return Arcs([])
    comments = [" ".join(row.cells) for row in table.comments]
    konect = KONECT.match(comments[0]) if comments else None
    if konect and all(map(is_number, table.rows[0].cells)) and not source.options.get("weight"):
        rows = _without_konect_extras(table.rows, weighted=konect[2] != "unweighted")
        layout = TableLayout(None, (0, 1), rows)
    elif len(last := table.rows[-1].cells) in (3, 4) and (last[1] in ARROWS or last[1] == "--"):
        rows = list(dropwhile(lambda row: not {*ARROWS, "--"} & {*row.cells}, table.rows))
        titles = ("from", "direction", "to", "weight")[: len(last)]
        layout = TableLayout(FileRow(rows[0].line, titles), (0, 2), rows)
    else:
        layout = find_layout(source, _with_commented_header(source, table))
    top = layout.header or (layout.body or table.rows)[0]
    comments += [" ".join(row.cells) for row in table.rows[:MOST_ROWS_ABOVE] if row.line < top.line]
    edges = edge_table(source, layout, table.separator)
    if bipartite:
        edges.tails = [f"left:{name}" for name in edges.tails]
        edges.heads = [f"right:{name}" for name in edges.heads]
    elif konect and konect[1] == "bip" and not source.options.get("format"):
        cause = "the file is bipartite, so equal names in its two columns may be different nodes"
        remedy = "--set format=bipartite for left:NAME and right:NAME, or --set format=edges"
        raise source.error(f"{cause}; give {remedy}", 1)
    two_way = (konect and konect[1] != "asym") or any(map(UNDIRECTED.match, comments))
    if two_way and not source.options.get("directed"):
        edges.two_way = [True] * len(edges.tails)
    return arcs_of_table(source, edges)


def edge_table(source: Source, layout: TableLayout, separator: str) -> EdgeTable:
    """The columns of the rows, once each row is seen to be whole."""
    header, ends, body, node_count = layout
    first = header or (body[0] if body else FileRow(1, ("", "")))
    width = len(first.cells)
    for line, cells in body:
        if len(cells) != width:
            cause = f"the line has {len(cells)} fields, but line {first.line} has {width}"
            advice = "" if header else f"; {IF_ADJACENCY}"
            raise source.error(cause + advice, line)
        if width < 2:
            raise source.error("expected two nodes, and perhaps a cost", line)
        if not cells[ends[0]] or not cells[ends[1]]:
            raise source.error("a node has no name", line)
    columns: dict[str, list[str]] = {}
    for at, title in enumerate(header.cells if header else _positional_titles(source, first, ends)):
        if at not in ends:
            title = f"{title} {at + 1}" if title in columns else title
            columns[title] = [row.cells[at] for row in body]
    tails, heads = ([row.cells[at] for row in body] for at in ends)
    lines = [row.line for row in body]
    return EdgeTable(tails, heads, columns, lines, node_count=node_count, separator=separator)


def _positional_titles(source: Source, first: FileRow, ends: tuple[int, int]) -> list[str]:
    """With no header, `--set weight` gives a position; a lone third column needs none."""
    wanted, width = source.options.get("weight"), len(first.cells)
    titles = [str(at + 1) for at in range(width)]
    if wanted is None and width > 3:
        cause = f"{width} columns need a header, such as `source target weight ...`"
        remedy = "or give --set weight=POSITION, or --set format=matrix or adjacency"
        raise source.error(f"{cause}; {remedy}", first.line)
    if wanted not in (None, "none", *(titles[at] for at in range(width) if at not in ends)):
        raise source.error(f"there is no header to name the column {wanted!r}", first.line)
    return ["weight"] * width if wanted is None else titles


def _without_konect_extras(rows: list[FileRow], weighted: bool) -> list[FileRow]:
    """KONECT's third column counts edges if the graph is unweighted, and its fourth is a time."""
    return [FileRow(line, cells[: 3 if weighted else 2]) for line, cells in rows]


def _with_commented_header(source: Source, table: TableRows) -> list[FileRow]:
    """`# from to cost`, as NumPy and SNAP write it, is the header where one is needed."""
    first = table.rows[0].cells
    is_needed = len(first) > 3 or source.options.get("weight") or source.options.get("ends")
    if table.comments and is_needed and not known_ends(first):
        line, (marked, *rest) = table.comments[-1]
        titles = tuple(filter(None, [marked.lstrip("#% "), *rest]))
        if len(titles) == len(first) and known_ends(titles):
            return [FileRow(line, titles), *table.rows]
    return table.rows
