"""TNTP road networks: `<KEY> value` lines, a `~` header, then a link on each line."""

from __future__ import annotations

import re

from statesearch import Source, split_cells
from statesearch_plugins._graph.arcs import MAX_NODES, Arcs, check_count, whole_number
from statesearch_plugins._graph.edge_table import arcs_of_table
from statesearch_plugins._graph.ends import known_ends
from statesearch_plugins._graph.formats.edge_list import edge_table
from statesearch_plugins._graph.header import TableLayout
from statesearch_plugins._graph.rows import FileRow, content_lines, split_words

USUAL_COLUMNS = (
    *("init_node", "term_node", "capacity", "length", "free_flow_time"),
    *("b", "power", "speed", "toll", "link_type"),
)


def read_tntp(source: Source) -> Arcs:
    metadata: dict[str, tuple[str, int]] = {}
    header, links = None, []
    for line, text in content_lines(source.text):
        if entry := re.match(r"<([^<>]+)>\s*(\S*)", text):  # as in `<NUMBER OF NODES> 24`
            metadata[entry[1].upper()] = entry[2], line
        elif not text.startswith("~"):
            fields = text.rstrip("; \t").split()
            if header and len(fields) < len(header.cells):  # between tabs, a field may be empty
                fields = split_cells(text.removesuffix(";").removesuffix("\t"))
            links.append(FileRow(line, tuple(fields)))
        elif not links and known_ends(titles := split_words(text.strip("~; \t"))):
            header = FileRow(line, tuple(titles))
    if "NUMBER OF NODES" not in metadata or "NUMBER OF LINKS" not in metadata or not links:
        cause = "a TNTP network has <NUMBER OF NODES>, <NUMBER OF LINKS> and links"
        raise source.error(f"{cause}; a file of trips or flows is not one")

    def claimed(key: str) -> int:
        word, line = metadata.get(key, ("1", 1))
        return whole_number(source, word, 0, MAX_NODES, f"<{key}>", line)

    count, line = metadata["NUMBER OF LINKS"]
    check_count(source, count, len(links), "links", line)
    nodes = claimed("NUMBER OF NODES")
    for line, cells in links:
        for end in cells[:2]:
            # Some published networks skip numbers, so that the last is above the count.
            nodes = max(nodes, whole_number(source, end, 0, MAX_NODES, "a node", line))
    width = len(links[0].cells)
    if header is None or len(header.cells) != width:
        header = FileRow(links[0].line, USUAL_COLUMNS[: max(width, 2)])
    links = [FileRow(line, (*map(str, map(int, cells[:2])), *cells[2:])) for line, cells in links]
    arcs = arcs_of_table(source, edge_table(source, TableLayout(header, (0, 1), links, nodes), ""))
    arcs.first_through = claimed("FIRST THRU NODE") if claimed("FIRST THRU NODE") > 1 else 0
    return arcs
