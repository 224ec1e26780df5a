"""Adjacency lists: on each line a node, and then its neighbours, with or without their costs."""

from __future__ import annotations

import re
from itertools import islice

from statesearch import Source
from statesearch_plugins._graph.arcs import Arcs, counts_edges
from statesearch_plugins._graph.edge_table import EdgeTable, arcs_of_table
from statesearch_plugins._graph.rows import (
    ARROW_LINE,
    SAMPLE_CHARACTERS,
    SAMPLE_LINES,
    TUPLE,
    FileRow,
    content_lines,
    split_table,
)

NAME = r"[^\s,;:=()\[\]]+"
COST = r"(?:[-+]?[\d.]+(?:[eE][-+]?\d+)?|inf)"
# The ways of writing a neighbour with its cost, each with what may follow it.
IN_TUPLE = re.compile(rf"\(\s*({NAME})[,\s]\s*({COST})\s*\)[\s,;]*")  # (b, 2)
IN_BRACKETS = re.compile(rf"({NAME})\s*\(({COST})\)[\s,;]*")  # b(2)
AFTER_COLON = re.compile(rf"({NAME})\s*[:=]\s*({COST})(?:[\s,;]+|$)")  # b:2
AFTER_COMMA = re.compile(rf"({NAME}),({COST})(?:[\s;]+|$)")  # b,2
AFTER_SPACE = re.compile(rf"({NAME})\s+({COST})(?:\s*[,;]\s*|$)")  # b 2, c 3
ALTERNATING = re.compile(rf"((?!{COST}){NAME})\s+({COST})(?:\s+|$)")  # b 2 c 3

# As in `New York: a b`.
WITH_COLON = re.compile(r"((?!\d+\s)[^\s:,;{]+(?: [^\s:,;{]+)*?)\s*:(?:\s+(.*)|$)")
NEIGHBOUR = re.compile(rf"{TUPLE}|[^\s,;\[\]]+")  # as in `b` or `(0, 1)`


def is_marked_adjacency(source: Source) -> bool:
    """Whether colons, pairs such as `b,2`, or the heading that networkx writes, show the format."""
    text = source.text[:SAMPLE_CHARACTERS]
    if re.match(r"#.*\n# GMT ", text):
        return True
    lines = [line for _, line in islice(content_lines(text), SAMPLE_LINES)]
    if lines and all(map(WITH_COLON.fullmatch, lines)) and not ARROW_LINE.match(lines[0]):
        return not str(source.options.get("source")).endswith(":")  # or it is part of the names
    rests = ["".join(line.split(None, 1)[1:]) for line in lines]
    for form in IN_BRACKETS, AFTER_COLON, AFTER_COMMA:
        if not any(form.sub("", rest) for rest in rests):
            # A lone `b,2` might be half of a CSV row, unless a tab sets it apart.
            after_tab = any(re.match(r"\S+\t[^\s,]+,", line) for line in lines)
            return after_tab or any(len(form.findall(rest)) > 1 for rest in rests)
    return False


def lists_each_once(rows: list[FileRow]) -> bool:
    """Whether each name has exactly one row, as in an adjacency list and seldom an edge list."""
    owners = set()
    for _, cells in rows:
        if cells[0] in owners or len(set(filter(None, cells))) != sum(map(bool, cells)):
            return False
        owners.add(cells[0])
    return all(cell in owners for row in rows for cell in row.cells if cell)


def read_adjacency(source: Source) -> Arcs:
    entries, has_colons = [], False
    for line, text in content_lines(source.text):
        text = re.split(r"\s#(?:\s|$)", text)[0]
        if colon := WITH_COLON.fullmatch(text):
            entries.append((line, colon[1], (colon[2] or "").strip("[] ")))
            has_colons = True
        elif first := NEIGHBOUR.search(text):
            entries.append((line, first[0], text[first.end() :].lstrip(" \t,;")))
    owners = [node for _, node, _ in entries]
    commas_list = has_colons or bool(re.search(r"^[^\s,#%]+,", source.text, re.MULTILINE))
    if form := _pair_form(source, [rest for *_, rest in entries], owners, commas_list):
        edges = [(line, node, *pair) for line, node, rest in entries for pair in form.findall(rest)]
    elif odd := [line for line, _, rest in entries if re.search(r"[{}]|\w\(", rest)]:
        raise source.error("expected a node and its neighbours, all with costs or none", odd[0])
    else:
        rows = [FileRow(line, (node, *NEIGHBOUR.findall(rest))) for line, node, rest in entries]
        if not has_colons:
            rows = split_table(source, source.text).rows  # in which names may have spaces
        owners = [row.cells[0] for row in rows]
        edges = [(line, node, head, "1") for line, (node, *near) in rows for head in near if head]
    lines, tails, heads, costs = zip(*edges, strict=True) if edges else [()] * 4
    columns = {} if counts_edges(source) else {"weight": costs}
    return arcs_of_table(source, EdgeTable(tails, heads, columns, lines, owners, separator=""))


def _pair_form(
    source: Source, rests: list[str], owners: list[str], commas_list: bool
) -> re.Pattern[str] | None:
    """The way in which the whole file pairs neighbours with costs; None if it has no costs.

    commas_list: whether a comma may stand between two neighbours.
    """
    if any(owner.startswith("(") for owner in owners):
        return None  # the tuples are names
    for form in IN_TUPLE, IN_BRACKETS, AFTER_COLON, AFTER_COMMA, AFTER_SPACE, ALTERNATING:
        misfits = [rest for rest in rests if form.sub("", rest)]
        pairs = [form.findall(rest) for rest in rests if not form.sub("", rest)]
        several = any(len(found) > 1 for found in pairs)
        by_spaces = form in (AFTER_SPACE, ALTERNATING)
        if misfits and several and not by_spaces:
            raise source.error(f"every neighbour needs a cost, which fails in {misfits[0][:60]!r}")
        # `1: 2 3` and `1: 2,3` list two neighbours, unless another line shows them to be a pair.
        doubtful = by_spaces or (form is AFTER_COMMA and commas_list)
        named = any(found and not found[0][0].isdecimal() for found in pairs)
        if any(pairs) and not misfits and (several or named or not doubtful):
            return form
    return None
