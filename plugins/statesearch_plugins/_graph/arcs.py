"""The table of arcs that every reader hands over."""

from __future__ import annotations

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

from statesearch import Source
from statesearch_plugins._graph.cost_texts import cost_of

MAX_NODES = 2**31 - 2  # node numbers are held in 32 bits


@dataclass
class Arcs:
    """Parallel arrays with an entry for each open arc. A node is an index into `names`.

    names: what the file calls each node; a range where that is the index itself.
    lowest: where the file numbers its nodes, the first number.
    labels: other names by which nodes may be asked for.
    undirected: whether the format makes every edge two-way. Such an edge is here as two arcs.
    queries: the file's own pairs of source and target.
    first_through: a path may begin or end at a lower node, but not pass through it.
    format, cost, direction: how the file was read, in words.
    """

    names: Sequence[str | int]
    lowest: int = 0
    tails: array[int] = field(default_factory=lambda: array("i"))
    heads: array[int] = field(default_factory=lambda: array("i"))
    costs: list[float] = field(default_factory=list)
    labels: list[tuple[int, str]] = field(default_factory=list)
    undirected: bool = False
    queries: list[tuple[int, int | None]] = field(default_factory=list)
    first_through: int = 0
    format: str = ""
    cost: str = "as listed"
    direction: str = "as listed"

    def add(self, tail: int, head: int, cost: float, two_way: bool = False) -> None:
        """An infinite cost closes the arc, so it is left out."""
        if cost < math.inf:
            self.tails.append(tail)
            self.heads.append(head)
            self.costs.append(cost)
            if two_way:
                self.add(head, tail, cost)

    def extend(self, tails: list[int], heads: list[int], costs: list[float]) -> None:
        """`add` for each cost."""
        is_open = [cost < math.inf for cost in costs]
        self.tails.extend(compress(tails, is_open))
        self.heads.extend(compress(heads, is_open))
        self.costs.extend(compress(costs, is_open))

    def both_ways(self) -> Arcs:
        """These arcs, and the reverse of each."""
        tails, heads = self.tails + self.heads, self.heads + self.tails
        return replace(self, tails=tails, heads=heads, costs=self.costs * 2)

    def usable_from(self, starts: set[int]) -> Arcs:
        """Without the arcs that would pass through a node below `first_through`."""
        if self.first_through <= self.lowest:
            return self
        kept = [tail >= self.first_through or tail in starts for tail in self.tails]
        tails, heads = (array("i", compress(ends, kept)) for ends in (self.tails, self.heads))
        return replace(self, tails=tails, heads=heads, costs=list(compress(self.costs, kept)))

    def compacted(self, asked: list[int]) -> tuple[Arcs, list[int]]:
        """Renumber the arcs and the `asked` nodes, if most nodes are only claimed by a header."""
        if len(self.names) <= 4 * (len(self.tails) + len(asked)) + 1024:
            return self, asked
        used = sorted({*self.tails, *self.heads, *asked})
        new = {old: number for number, old in enumerate(used)}
        compact = Arcs(
            [self.names[old] for old in used],
            tails=array("i", map(new.__getitem__, self.tails)),
            heads=array("i", map(new.__getitem__, self.heads)),
            costs=self.costs,
            labels=[(new[old], label) for old, label in self.labels if old in new],
        )
        return compact, [new[old] for old in asked]


class NumberedArcs:
    """Gathers the arcs of a file whose header gives the number of nodes, which count from 1."""

    def __init__(self, source: Source, nodes: str, line: int) -> None:
        self.source = source
        self.nodes = whole_number(source, nodes, 1, MAX_NODES, "the number of nodes", line)
        self.arcs = Arcs(range(self.nodes + 1), lowest=1)
        self.counts_edges = counts_edges(source)

    def node(self, word: str, line: int) -> int:
        return whole_number(self.source, word, 1, self.nodes, "a node", line)

    def add(self, tail: str, head: str, cost: str, line: int, two_way: bool = False) -> None:
        value = 1 if self.counts_edges else cost_of(self.source, cost, line)
        self.arcs.add(self.node(tail, line), self.node(head, line), value, two_way)


def counts_edges(source: Source) -> bool:
    """Whether `--set weight=none` is given, for a format whose one cost has no name."""
    wanted = source.options.get("weight")
    if wanted not in (None, "none", "weight"):
        cause = f"this format has no column {wanted!r}; leave --set weight out, or give none"
        raise source.error(cause)
    return bool(wanted == "none")


def whole_number(source: Source, word: str, least: int, most: int, what: str, line: int) -> int:
    if word.isdecimal() and len(word) < 20 and least <= int(word) <= most:
        return int(word)
    raise source.error(f"{what} must be {least} to {most}, not {word[:40]!r}", line)


def check_count(source: Source, claimed: str, found: int, what: str, line: int | None) -> None:
    """Refuse a file that was cut short, or has run on."""
    if claimed.lstrip("0") != str(found).lstrip("0"):
        cause = f"the header says {claimed[:40]} {what}, but the file has {found}"
        raise source.error(cause, line)
