"""A graph as every reader hands it over."""

from __future__ import annotations

import math
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from statesearch import Source


@dataclass(frozen=True)
class Arcs:
    """Parallel arrays with an entry for each arc. A node is an index into `names`."""

    names: Sequence[str | int]  # a range where a node's name is its index, which begins at 1
    tails: array[int]
    heads: array[int]
    costs: Sequence[float]
    directed: bool = True
    queries: list[tuple[int, int]] = field(default_factory=list)

    def find(self, name: str) -> int | None:
        """The node of that name."""
        if isinstance(self.names, range):
            number = int(name) if name.isdecimal() and len(name) < 20 else 0
            return number if 1 <= number < len(self.names) else None
        return self.names.index(name) if name in self.names else None

    def compacted(self) -> Arcs:
        """Without the nodes that a header claims and nothing uses, if they are most of them."""
        ends = [end for query in self.queries for end in query]
        if len(self.names) <= 4 * (len(self.tails) + len(ends)) + 1024:
            return self
        used = sorted({*self.tails, *self.heads, *ends})
        new = {old: number for number, old in enumerate(used)}
        return replace(
            self,
            names=[self.names[old] for old in used],
            tails=array("i", map(new.__getitem__, self.tails)),
            heads=array("i", map(new.__getitem__, self.heads)),
            queries=[(new[start], new[end]) for start, end in self.queries],
        )

    def both_ways(self) -> Arcs:
        """These arcs, and the reverse of each."""
        tails, heads = self.tails + self.heads, self.heads + self.tails
        return replace(self, tails=tails, heads=heads, costs=packed([*self.costs] * 2))


def named(edges: Iterable[tuple[str, str, float]], nodes: Iterable[str] = ()) -> Arcs:
    """Number the nodes in order of appearance."""
    numbers = {name: number for number, name in enumerate(nodes)}
    tails, heads, costs = array("i"), array("i"), []
    for tail, head, cost in edges:
        tails.append(numbers.setdefault(tail, len(numbers)))
        heads.append(numbers.setdefault(head, len(numbers)))
        costs.append(cost)
    return Arcs(list(numbers), tails, heads, packed(costs))


def packed(costs: list[float]) -> Sequence[float]:
    """The costs as an array, unless that would round one."""
    if max(costs, default=0) > 2**53:
        return tuple(costs)
    return array("d" if float in map(type, costs) else "q", costs)


def number(text: str) -> float | None:
    """An int where the text is one, else a float, else None."""
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        return None


def cost_of(source: Source, text: str, line: int | None, of: str = "the cost") -> float:
    """A cost that a search can use, or an error that says where it is not one."""
    cost = number(text)
    if cost is None or not 0 <= cost < math.inf:
        raise source.error(f"{of} must be a finite number, 0 or more, not {text[:40]!r}", line)
    return cost
