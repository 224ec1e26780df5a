"""DIMACS shortest path files: `c` comments, `p sp NODES ARCS`, `a TAIL HEAD COST`, `q FROM TO`."""

from __future__ import annotations

from array import array
from collections.abc import Iterator

from statesearch import Source
from statesearch_plugins._graph.arcs import Arcs, cost_of, packed

BLOCK = 1 << 15
MAX_NODES = 2**31 - 2  # node numbers are held in 32 bits


def read_dimacs(source: Source) -> Arcs:
    """Read a block at a time where it holds only plain arcs, and else a line at a time."""
    reader = _Reader(source)
    line = 1
    for block in _blocks(source.text):
        lines = block.count("\n") + 1
        if not reader.take_block(block, lines):
            for number, text in enumerate(block.split("\n"), line):
                reader.take_line(text.split(), number)
        line += lines
    return reader.finish()


def _blocks(text: str) -> Iterator[str]:
    start = 0
    while (end := text.find("\n", start + BLOCK)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.nodes = self.count = self.header_line = 0
        self.tails, self.heads = array("i"), array("i")
        self.costs: list[float] = []
        self.queries: list[tuple[int, int]] = []

    def take_block(self, block: str, lines: int) -> bool:
        """Whether every line was a valid arc of whole numbers; if not, nothing is taken."""
        words = block.split()
        if not len(words) == 4 * lines == 4 * f"\n{block}".count("\na "):
            return False
        # Each line begins with an `a`. One that is not a fourth word fails as a number.
        try:
            tails, heads, costs = (list(map(int, words[field::4])) for field in (1, 2, 3))
        except ValueError:
            return False
        if min(tails + heads) < 1 or max(tails + heads) > self.nodes or min(costs) < 0:
            return False
        self.tails.fromlist(tails)
        self.heads.fromlist(heads)
        self.costs += costs
        return True

    def take_line(self, words: list[str], line: int) -> None:
        match words:
            case []:
                pass
            case [first, *_] if first.startswith("c"):
                pass
            case ["p", "sp", nodes, count] if not self.header_line:
                self.nodes = self._whole(nodes, 1, MAX_NODES, "the number of nodes", line)
                self.count = self._whole(count, 0, 2**31 - 1, "the number of arcs", line)
                self.header_line = line
            case _ if not self.header_line:
                raise self.source.error("expected the line `p sp NODES ARCS` first", line)
            case ["a", tail, head, cost]:
                self.tails.append(self._node(tail, line))
                self.heads.append(self._node(head, line))
                self.costs.append(cost_of(self.source, cost, line))
            case ["q", start, end]:
                self.queries.append((self._node(start, line), self._node(end, line)))
            case _:
                raise self.source.error("expected `a TAIL HEAD COST`, or a `c` comment", line)

    def finish(self) -> Arcs:
        if not self.header_line:
            raise self.source.error("the line `p sp NODES ARCS` is missing")
        if len(self.costs) != self.count:
            cause = f"the header says {self.count} arcs, but the file has {len(self.costs)}"
            raise self.source.error(cause, self.header_line)
        names = range(self.nodes + 1)
        return Arcs(names, self.tails, self.heads, packed(self.costs), queries=self.queries)

    def _node(self, word: str, line: int) -> int:
        return self._whole(word, 1, self.nodes, "a node", line)

    def _whole(self, word: str, least: int, most: int, what: str, line: int) -> int:
        if word.isdecimal() and len(word) < 20 and least <= int(word) <= most:
            return int(word)
        raise self.source.error(f"{what} must be {least} to {most}, not {word[:40]!r}", line)
