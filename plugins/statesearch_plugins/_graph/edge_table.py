"""Edges between named nodes, with their attributes as text, and the arcs that they stand for."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from statesearch import Source
from statesearch_plugins._graph.arcs import MAX_NODES, Arcs
from statesearch_plugins._graph.columns import Columns, cost_column, reverse_column
from statesearch_plugins._graph.cost_texts import cost_of, number, with_decimal_points
from statesearch_plugins._graph.direction import (
    BOTH,
    FORWARD,
    REMEDY,
    Way,
    is_about_direction,
    meanings,
)
from statesearch_plugins._graph.node_names import LABEL_KEYS, number_names
from statesearch_plugins._graph.titles import titled


@dataclass
class EdgeTable:
    """A row for each edge. A cell is empty where an edge lacks that attribute.

    nodes: those that the file declares, which need have no edge.
    node_count: the number of nodes, where a header gives it.
    two_way: for each edge, whether the format makes it so.
    stated: whether the format has said of each edge if it is one-way.
    separator: that of a text table; None where the columns are attributes.
    """

    tails: Sequence[str]
    heads: Sequence[str]
    columns: Columns
    lines: Sequence[int | None]
    nodes: Iterable[str] = ()
    node_count: int | None = None
    two_way: Sequence[bool] = field(default_factory=list)
    separator: str | None = None
    stated: bool = False


class EdgeRecord(NamedTuple):
    """An edge of a format in which each has its own attributes."""

    tail: str
    head: str
    attributes: Mapping[str, Any]
    two_way: bool = False
    line: int | None = None


def arcs_of_records(
    source: Source,
    edges: Sequence[EdgeRecord],
    nodes: Mapping[str, Mapping[str, Any]],
    stated: bool = True,
) -> Arcs:
    """`nodes` has the attributes of each declared node, of which the labels are kept."""

    def cell(value: object) -> str:
        return "inf" if value is None else str(value).strip()  # None closes an edge

    keys = dict.fromkeys(key for edge in edges for key in edge.attributes)
    table = EdgeTable(
        [edge.tail for edge in edges],
        [edge.head for edge in edges],
        {
            str(key): [cell(edge.attributes.get(key, "")) for edge in edges]
            for key in keys
            if any(edge.attributes.get(key) is not None for edge in edges)
            or key in ("weight", source.options.get("weight"))
        },
        [edge.line for edge in edges],
        nodes,
        two_way=[edge.two_way for edge in edges],
        stated=stated,
    )
    arcs = arcs_of_table(source, table)
    numbers = number_names(source, nodes, typed=False)[1]  # the declared nodes come first
    arcs.labels = [
        (numbers[name], str(label))
        for name, attributes in nodes.items()
        for key, label in attributes.items()
        if str(key).lower() in LABEL_KEYS and label not in ("", None)
    ]
    return arcs


def arcs_of_table(source: Source, table: EdgeTable) -> Arcs:
    ends = chain.from_iterable(zip(table.tails, table.heads, strict=True))
    names, numbers = number_names(source, chain(table.nodes, ends), table.separator is not None)
    arcs = Arcs(names)
    count = table.node_count
    if (
        count is not None
        and count <= MAX_NODES
        and all(_is_within(name, count) for name in numbers)
    ):
        # The nodes with no edge exist too. They count from 0 if 0 is used, and from 1 if n is.
        numbers = {name: int(name) for name in numbers}
        from_zero, from_one = "0" in numbers, str(count) in numbers
        arcs = Arcs(range(count + (from_one or not from_zero)), int(from_one and not from_zero))
    if table.tails:
        tails, heads = (list(map(numbers.__getitem__, end)) for end in (table.tails, table.heads))
        forwards, backwards = _costs_each_way(source, table, arcs)
        arcs.extend(tails, heads, forwards)
        arcs.extend(heads, tails, backwards)
    return arcs


def _is_within(name: str, count: int) -> bool:
    return name.isdecimal() and len(name) < 12 and str(int(name)) == name and int(name) <= count


def _costs_each_way(
    source: Source, table: EdgeTable, arcs: Arcs
) -> tuple[list[float], list[float]]:
    """The costs forwards, and backwards if any edge leads back. A closed way is infinite."""
    title = cost_column(source, table.columns, from_table=table.separator is not None)
    arcs.cost = repr(title) if title else "1 for each edge"
    if title and (reverse := reverse_column(table.columns, title)):
        arcs.direction = f"by {reverse!r}"
        there, back = (_costs(source, table, each, signed=True) for each in (title, reverse))
        return there, back
    costs: list[float] = _costs(source, table, title) if title else [1] * len(table.tails)
    arcs.direction, ways = _open_ways(source, table, title)
    if not ways:
        return costs, []
    there, back = (
        [cost if is_open[way] else math.inf for cost, is_open in zip(costs, ways, strict=True)]
        for way in (0, 1)
    )
    return there, back


def _costs(source: Source, table: EdgeTable, title: str, signed: bool = False) -> list[float]:
    """With `signed`, a negative cost closes the edge, as in pgRouting."""
    cells = with_decimal_points(source, table.columns[title], table.lines, table.separator or "")
    numbers = {cell: number(cell) for cell in set(cells)}
    costs: list[Any] = list(map(numbers.__getitem__, cells))
    for row, cost in enumerate(costs):
        if cost is None or not 0 <= cost < math.inf:
            is_closed = signed and cost is not None and cost < 0
            costs[row] = math.inf if is_closed else _unusual_cost(source, table, title, row)
    return costs


def _unusual_cost(source: Source, table: EdgeTable, title: str, row: int) -> float:
    """Infinity, or else an error that names the edge."""
    cell, line = table.columns[title][row], table.lines[row]
    if table.separator is not None:
        return cost_of(source, cell, line)
    what = f"the {title} of the edge from {table.tails[row]} to {table.heads[row]}"
    if not cell:
        raise source.error(f"{what} is missing", line)
    return cost_of(source, cell, line, what)


def _open_ways(source: Source, table: EdgeTable, weight: str | None) -> tuple[str, list[Way]]:
    """What gives the direction, in words; and the way of each edge, unless all lead forwards."""
    cost = titled(table.columns, "cost")
    if cost and (reverse := reverse_column(table.columns, cost)):
        # Another column is the weight, but these two still say which ways are open.
        there, back = (_costs(source, table, each, signed=True) for each in (cost, reverse))
        ways = [(a < math.inf, b < math.inf) for a, b in zip(there, back, strict=True)]
        return f"by {reverse!r}", ways
    if any(table.two_way):
        ways = [BOTH if two_way else FORWARD for two_way in table.two_way]
        return "two-way" if all(table.two_way) else "mixed", ways
    wanted, columns = source.options.get("direction"), table.columns
    titles = [
        each for each in columns if each != weight and is_about_direction(each, columns[each])
    ]
    if wanted and wanted != "none" and ":" not in wanted and wanted not in columns:
        raise source.error(f"--set direction: there is no column {wanted!r}")
    if wanted and wanted in columns:
        titles = [wanted]
    if wanted == "none" or not titles or source.options.get("directed") is False:
        return "one-way", []
    ways, *others = (_ways_in(source, table, title) for title in titles)
    if any(other != ways for other in others):
        cause = f"the columns {' and '.join(map(repr, titles))} give different directions"
        raise source.error(f"{cause}; choose one with --set direction=COLUMN")
    return f"by {titles[0]!r}", ways


def _ways_in(source: Source, table: EdgeTable, title: str) -> list[Way]:
    """A two-way edge implies an arc back only if the file does not list that arc itself."""
    cells, known = table.columns[title], meanings(source, title, table.columns[title])
    is_settled = table.stated and not source.options.get("direction")
    if is_settled:  # the format has given the direction, so only a plain contradiction counts
        known = {cell: known.get(cell, FORWARD) if cell else FORWARD for cell in set(cells)}
    for cell, line in zip(cells, table.lines, strict=True):
        if cell not in known:
            raise source.error(f"which way is an edge whose {title!r} is {cell!r}? {REMEDY}", line)
    edges = list(zip(table.tails, table.heads, map(known.__getitem__, cells), strict=True))
    listed = {(a, b) if way[0] else (b, a) for a, b, way in edges}
    ways = [FORWARD if way == BOTH and (b, a) in listed else way for a, b, way in edges]
    if is_settled and (rows := [row for row, way in enumerate(ways) if way != FORWARD]):
        tail, head, _ = edges[rows[0]]
        cause = (
            f"the edge from {tail} to {head} is one-way, but its {title!r} is {cells[rows[0]]!r}"
        )
        remedy = f"give --set direction={title} to follow that, or --set direction=none"
        raise source.error(f"{cause}; {remedy}", table.lines[rows[0]])
    return ways
