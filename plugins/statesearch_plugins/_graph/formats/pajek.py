"""Pajek networks. networkx's reader needs a line for each vertex, and cannot mix arcs and edges."""

from __future__ import annotations

import re

from statesearch import Source
from statesearch_plugins._graph.arcs import Arcs, NumberedArcs, check_count
from statesearch_plugins._graph.cost_texts import number
from statesearch_plugins._graph.rows import FileRow, content_lines

WORD = re.compile(r'"([^"]*)"|(\S+)')  # as in `"New York"` or `Rome`


def read_pajek(source: Source) -> Arcs:
    graph, first_mode = None, 0
    for heading, rows in _sections(source):
        kind = heading.cells[0].lower()
        if kind in ("*partition", "*vector", "*permutation", "*cluster", "*hierarchy"):
            break  # the rest of a project file describes the vertices
        if kind == "*network" and not graph:
            continue
        if kind == "*vertices" and not graph:
            graph = NumberedArcs(source, "".join(heading.cells[1:2]), heading.line)
            first_mode = graph.node(heading.cells[2], heading.line) if heading.cells[2:] else 0
            graph.arcs.labels = [
                (graph.node(cells[0], line), cells[1]) for line, cells in rows if len(cells) > 1
            ]
        elif not graph:
            raise source.error("expected `*Vertices N` first", heading.line)
        elif kind in ("*arcs", "*edges"):
            for line, cells in rows:
                graph.add(*_link(source, cells, line), line, two_way=kind == "*edges")
        elif kind in ("*arcslist", "*edgeslist"):
            for line, (tail, *heads) in rows:
                for head in heads:
                    graph.add(tail, head, "1", line, two_way=kind == "*edgeslist")
        elif kind == "*matrix":
            _add_matrix(graph, first_mode, heading, rows)
        else:
            cause = "expected *Arcs, *Edges, *Arcslist, *Edgeslist or *Matrix, of one network"
            raise source.error(cause, heading.line)
    if not graph:
        raise source.error("the line `*Vertices N` is missing")
    return graph.arcs


def _add_matrix(
    graph: NumberedArcs, first_mode: int, heading: FileRow, rows: list[FileRow]
) -> None:
    """In a two-mode network, `first_mode` vertices have a row, and the others a column."""
    if first_mode and graph.source.options.get("directed") is None:
        cause = "the links of a two-mode matrix may lead from rows to columns, or both ways"
        raise graph.source.error(f"{cause}; give --set directed=true or false", heading.line)
    values, width = (
        [(line, cell) for line, cells in rows for cell in cells],
        graph.nodes - first_mode,
    )
    size = (first_mode or width) * width
    check_count(graph.source, str(size), len(values), "entries", heading.line)
    for at, (line, value) in enumerate(values):
        if number(value) != 0:
            graph.add(str(at // width + 1), str(at % width + first_mode + 1), value, line)


def _sections(source: Source) -> list[tuple[FileRow, list[FileRow]]]:
    """Each line that begins with `*`, with the rows under it."""
    sections: list[tuple[FileRow, list[FileRow]]] = []
    for line, text in content_lines(source.text):
        text = re.sub(r"^\d+:\s*", "", text)  # the number of a relation, as in `2: 1 3`
        row = FileRow(line, tuple(quoted or bare for quoted, bare in WORD.findall(text)))
        if text.startswith("*"):
            sections.append((row, []))
        elif sections:
            sections[-1][1].append(row)
        else:
            raise source.error("expected `*Vertices N` first", line)
    return sections


def _link(source: Source, cells: tuple[str, ...], line: int) -> tuple[str, str, str]:
    """Tail, head and cost. The cost is 1 if drawing options, such as `c Blue`, take its place."""
    if len(cells) < 2:
        raise source.error("expected two vertices, and perhaps a cost", line)
    options = cells[2:]
    has_cost = options and (len(options) % 2 or not options[0].isalpha())
    return cells[0], cells[1], options[0] if has_cost else "1"
