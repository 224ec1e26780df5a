"""DIMACS files: `c` comments, `p sp NODES ARCS`, `a TAIL HEAD COST`, and `p aux` queries."""

from __future__ import annotations

from collections.abc import Iterator

from statesearch import Source
from statesearch_plugins._graph.arcs import Arcs, NumberedArcs, check_count

BLOCK = 1 << 15


def read_dimacs(source: Source) -> Arcs:
    """Read a block at a time where it holds only plain arcs, and else a line at a time."""
    reader = _DimacsReader(source)
    line = 1
    for block in _blocks(source.text):
        lines = block.count("\n") + 1
        if not reader.take_block(block, lines):
            reader.take_lines(block, line)
        line += lines
    if reader.graph is None:
        raise source.error("the line `p sp NODES ARCS` is missing")
    reader.check_counts()
    if (name := source.options.get("queries")) is not None:
        reader.source = reader.graph.source = source.sibling(name)
        reader.graph.arcs.queries.clear()
        reader.take_lines(reader.source.text, 1)
        reader.check_counts()
    return reader.graph.arcs


def _blocks(text: str) -> Iterator[str]:
    start = 0
    while (end := text.find("\n", start + BLOCK)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


class _DimacsReader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.graph: NumberedArcs | None = None
        self.arc_lines = 0
        self.claims: dict[str, tuple[str, int]] = {}  # the count in each `p` line, and that line

    def take_block(self, block: str, lines: int) -> bool:
        """Whether every line was a valid arc of whole numbers; if not, nothing is taken."""
        words = block.split()
        if not self.graph or not len(words) == 4 * lines == 4 * f"\n{block}".count("\na "):
            return False
        # Every fourth word must be an `a`. An `a` elsewhere fails when read as a number.
        try:
            tails, heads, costs = (list(map(int, words[field::4])) for field in (1, 2, 3))
        except ValueError:
            return False
        if min(tails + heads) < 1 or max(tails + heads) > self.graph.nodes or min(costs) < 0:
            return False
        arcs = self.graph.arcs
        arcs.tails.fromlist(tails)
        arcs.heads.fromlist(heads)
        arcs.costs += [1] * lines if self.graph.counts_edges else costs
        self.arc_lines += lines
        return True

    def take_lines(self, text: str, first: int) -> None:
        for line, content in enumerate(text.split("\n"), first):
            if (words := content.split()) and not words[0].startswith("c"):
                if self.graph:
                    self._take_statement(self.graph, words, line)
                else:
                    self._take_header(words, line)

    def _take_header(self, words: list[str], line: int) -> None:
        match words:
            case ["p", "sp" | "edge" | "col" as kind, nodes, count]:
                self.graph = NumberedArcs(self.source, nodes, line)
                self.graph.arcs.undirected = kind != "sp"
                self.claims["arcs"] = count, line
            case ["p", "aux", *_]:
                cause = "this file has no graph; give the `.gr` file, with --set queries=THIS_FILE"
                raise self.source.error(cause, line)
            case _:
                raise self.source.error("expected the line `p sp NODES ARCS` first", line)

    def _take_statement(self, graph: NumberedArcs, words: list[str], line: int) -> None:
        match words:
            case ["a", tail, head, cost]:
                graph.add(tail, head, cost, line)
                self.arc_lines += 1
            case ["e", tail, head, *cost] if graph.arcs.undirected and len(cost) < 2:
                graph.add(tail, head, cost[0] if cost else "1", line, two_way=True)
                self.arc_lines += 1
            case ["n", node, _] if graph.arcs.undirected:  # a node's weight is no part of a path
                graph.node(node, line)
            case ["p", "aux", "sp", "p2p" | "ss", count] if "queries" not in self.claims:
                self.claims["queries"] = count, line
            case ["q", start, end]:
                graph.arcs.queries.append((graph.node(start, line), graph.node(end, line)))
            case ["s", start]:
                graph.arcs.queries.append((graph.node(start, line), None))
            case _:
                cause = "expected `a TAIL HEAD COST`, `q FROM TO`, or a `c` comment"
                raise self.source.error(cause, line)

    def check_counts(self) -> None:
        queries = self.graph.arcs.queries if self.graph else []
        for what, (count, line) in self.claims.items():
            found = self.arc_lines if what == "arcs" else len(queries)
            check_count(self.source, count, found, what, line)
        self.claims.clear()
