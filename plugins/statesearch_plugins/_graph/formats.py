"""Tells a graph file's format, and reads those whose nodes have names."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from statesearch import Source
from statesearch_plugins._graph.arcs import Arcs, cost_of, named, number
from statesearch_plugins._graph.dimacs import read_dimacs

Rows = Iterator[tuple[int, list[str]]]
Edges = Iterator[tuple[str, str, float]]

TAILS = ("source", "from", "src", "tail", "origin", "start", "1", "u")
HEADS = ("target", "to", "dst", "head", "destination", "dest", "end", "2", "v")
WEIGHTS = ("weight", "cost", "length", "distance")
SERIAL = re.compile(r"|id|key|index|unnamed 0|(edge|arc|link|row)( (id|key|index|no|number))?")
OF_A_NODE = {"id", "index", "no", "number", "name", "node", "vertex"}  # as in FromNodeId


def read_arcs(source: Source) -> Arcs:
    """Read by `--set format`, or else by the file's suffix, or else by how the text begins."""
    readers = {"dimacs": read_dimacs, "edges": _edge_list, "csv": _csv, "graphml": _graphml}
    name = source.options.get("format") or _format(source)
    if name not in readers:
        raise source.error(f"--set format must be one of {', '.join(readers)}, not {name!r}")
    arcs = readers[name](source)
    if not arcs.names:
        raise source.error("the graph has no nodes")
    return arcs


def _format(source: Source) -> str:
    for suffix, name in ((".gr", "dimacs"), (".csv", "csv"), (".graphml", "graphml")):
        if source.name.lower().endswith(suffix):
            return name
    first = re.search(r"^[^\S\n]*([^\s#%].*)", source.text, re.MULTILINE)
    if first and first[1].startswith("<"):
        return "graphml"
    if re.search(r"^[ \t]*p[ \t]+sp[ \t]+\S+[ \t]+\S", source.text, re.MULTILINE):
        return "dimacs"
    return "csv" if first and re.search("[,;]", first[1]) and "{" not in first[1] else "edges"


def _edge_list(source: Source) -> Arcs:
    lines = (
        (line, text.strip())
        for line, text in enumerate(source.text.split("\n"), 1)
        if text.lstrip()[:1] not in ("", "#", "%")
    )
    if re.search(r"^\S+ \S+ \{", source.text, re.MULTILINE):
        return _attributed(source, [_networkx_edge(source, text, line) for line, text in lines])
    return named(_table(source, ((line, _fields(text)) for line, text in lines)))


def _fields(text: str) -> list[str]:
    if "#" in text:
        text = re.split(r"\s#(?:\s|$)", text)[0]
    # Between tabs, a name may have spaces.
    return [field.strip() for field in text.split("\t") if field] if "\t" in text else text.split()


def _networkx_edge(source: Source, text: str, line: int) -> tuple[str, str, dict[str, Any], int]:
    """A line as `networkx.write_edgelist` writes it."""
    from ast import literal_eval

    try:
        tail, head, attributes = text.split(None, 2)
        return tail, head, dict(literal_eval(attributes)), line
    except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
        raise source.error("expected two nodes and a dict: a b {'weight': 2}", line) from None


def _csv(source: Source) -> Arcs:
    delimiter = max(",;\t", key=source.text.lstrip().partition("\n")[0].count)
    reader = csv.reader(io.StringIO(source.text), delimiter=delimiter, skipinitialspace=True)
    rows = ((reader.line_num, [field.strip() for field in row]) for row in reader)
    try:
        return named(_table(source, ((line, row) for line, row in rows if not _is_aside(row))))
    except csv.Error as error:
        raise source.error(f"not CSV: {error}", reader.line_num) from None


def _is_aside(row: list[str]) -> bool:
    return not any(row) or row[0].startswith("# ")


def _table(source: Source, rows: Rows) -> Edges:
    """The edges in rows of `tail head`, of `tail head cost`, or of the columns of a header."""
    top = list(islice(rows, 2))
    if not top:
        return
    first_line, first = top[0]
    if len(first) < 2:
        raise source.error("expected two nodes, and perhaps a cost", first_line)
    ends, doubtful = _titled_ends(first), False
    if ends and len(first) == 2:
        top += rows
        if any(name in first for _, row in top[1:] for name in row):
            ends = None  # no header, but an edge between nodes with names such as u and v
    if ends is None and len(first) > 2 and all(number(title) is None for title in first):
        ends, doubtful = _untitled_ends(source, first, first_line), True
    if ends:
        del top[0]
        weight = _weight_column(source, first, ends, top[0][1] if top else [])
    else:
        if len(first) > 3:
            cause = f"{len(first)} columns need a header, such as `source target weight ...`"
            raise source.error(cause, first_line)
        if (wanted := source.options.get("weight")) not in (None, "none"):
            raise source.error(f"there is no header to name the column {wanted!r}", first_line)
        ends, weight = (0, 1), 2 if len(first) == 3 and wanted is None else None
    kind = next((at for at, title in enumerate(first) if title.lower() == "type"), None)
    for line, row in chain(top, rows):
        if len(row) != len(first):
            cause = f"the line has {len(row)} fields, but line {first_line} has {len(first)}"
            raise source.error(cause, line)
        start, end = row[ends[0]], row[ends[1]]
        if not start or not end:
            raise source.error("a node has no name", line)
        if doubtful and (start in first[:2] or end in first[:2]):
            cost_of(source, first[2], first_line)  # that was no header, but an edge with a bad cost
        cost = 1 if weight is None else cost_of(source, row[weight], line)
        yield start, end, cost
        if kind not in (None, *ends) and row[kind or 0].lower() == "undirected":  # as Gephi writes
            yield end, start, cost


def _titled_ends(first: list[str]) -> tuple[int, int] | None:
    """The columns of the two ends, if this is a header that has the usual names for them."""
    if len(first) > 2 and number(first[2]) is not None:  # an edge, such as "start end 5"
        return None
    whole = ["" if title.isdigit() else title.lower() for title in first]
    bare = [
        "" if title.isdigit() else " ".join(word for word in _words(title) if word not in OF_A_NODE)
        for title in first
    ]
    # `source` wins over `source_id`; but `source_id` beside `source_name` settles nothing.
    for titles in whole, [title if bare.count(title) == 1 else "" for title in bare]:
        tails, heads = ([titles.index(t) for t in known if t in titles] for known in (TAILS, HEADS))
        if tails and heads:
            return tails[0], heads[0]
    return None


def _untitled_ends(source: Source, titles: list[str], line: int) -> tuple[int, int]:
    """The first two columns, where nothing else could be meant: the cost follows them at once."""
    used = [at for at, title in enumerate(titles) if not _is_serial(title)]
    free = [at for at in used if titles[at].lower() not in WEIGHTS]
    if len(free) < 2 or (len(free) > 2 and len(used) > 3 and used[2] in free):
        cause = "which columns are the two ends? Name them `source` and `target`"
        raise source.error(cause, line)
    return free[0], free[1]


def _words(title: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+|[^\W_]", title)]


def _is_serial(title: str) -> bool:
    """Whether a column only numbers the rows, as `edge_id` does."""
    return bool(SERIAL.fullmatch(" ".join(_words(title)) or title))


def _weight_column(
    source: Source, titles: list[str], ends: tuple[int, int], sample: list[str]
) -> int | None:
    names = [title for at, title in enumerate(titles) if title and at not in ends]
    values = dict(zip(titles, sample, strict=False))
    others = [name for name in names if not _is_serial(name)]
    # A column of words is no cost; but if all are words, the first row may just be wrong.
    possible = [
        name
        for name in others
        if name.lower() in WEIGHTS or number(values.get(name, "")) is not None
    ] or others
    name = _weight_name(source, names, possible, possible[0] if len(possible) == 1 else None)
    return None if name is None else titles.index(name)


def _weight_name(
    source: Source, names: Collection[str], possible: Collection[str], default: str | None = None
) -> str | None:
    """Which of `names` holds the costs; None to count edges. Guesses only where it is plain."""
    wanted = source.options.get("weight")
    if wanted in names:
        return wanted
    usual = [name for name in possible if name.lower() == "weight"]
    usual = usual or [name for name in possible if name.lower() in WEIGHTS]
    if wanted == "none" or (wanted is None and not possible):
        return None
    if wanted is None and (len(usual) == 1 or default):
        return default or usual[0]
    cause = "which is the cost?" if wanted is None else f"the edges have no {wanted!r}."
    choices = ", ".join([*names, "none (to count edges)"])
    raise source.error(f"{cause} Give --set weight=NAME, one of: {choices}")


def _attributed(
    source: Source,
    edges: list[tuple[str, str, dict[str, Any], Any]],
    nodes: Iterable[str] = (),
) -> Arcs:
    """Arcs from `(tail, head, attributes, line)`."""
    values = {str(key): value for edge in edges for key, value in edge[2].items()}
    possible = [
        name
        for name, value in values.items()
        if name.lower() in WEIGHTS or (not _is_serial(name) and number(str(value)) is not None)
    ]
    name = _weight_name(source, values, possible)

    def costed() -> Edges:
        for tail, head, attributes, line in edges:
            what = f"the {name} of the edge from {tail} to {head}"
            if name is not None and name not in attributes:
                raise source.error(f"{what} is missing", line)
            cost = 1 if name is None else cost_of(source, str(attributes[name]), line, what)
            yield tail, head, cost

    return named(costed(), nodes)


def _graphml(source: Source) -> Arcs:
    from xml.etree.ElementTree import ParseError

    import networkx as nx

    try:
        graph = nx.parse_graphml(source.text.lstrip(), force_multigraph=True)
    except ParseError as error:
        line, column = error.position
        line += source.text[: -len(source.text.lstrip()) or None].count("\n")
        cause = str(error).partition(": line")[0]
        raise source.error(f"not XML: {cause}", line, column + 1) from None
    except (nx.NetworkXError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise source.error(f"not GraphML that networkx can read: {error}") from None
    defaults = graph.graph.get("edge_default", {})
    edges = [(tail, head, defaults | data, None) for tail, head, data in graph.edges(data=True)]
    return replace(_attributed(source, edges, graph), directed=graph.is_directed())
