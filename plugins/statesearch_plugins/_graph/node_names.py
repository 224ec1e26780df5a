"""Node names: those that look alike, and the node that `--set source` or `target` means."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from statesearch import Source
from statesearch_plugins._graph.arcs import Arcs

LABEL_KEYS = ("label", "name", "title", "state", "maintext")
FLOAT = re.compile(r"-?\d{1,15}\.\d+(e[+-]?\d\d?)?")  # as in `1.0` or `1.0e+00`


def number_names(
    source: Source, names: Iterable[str], typed: bool = True
) -> tuple[list[str], dict[str, int]]:
    """The nodes in order of appearance, and the node for each name as it is written.

    typed: whether people may have typed the names, so that two which look alike may be one.
    """
    choice = source.options.get("names") or (None if typed else "exact")
    nodes: dict[str, int] = {}
    numbers: dict[str, int] = {}
    first_spelling: dict[str, str] = {}
    for written in dict.fromkeys(names):
        name = unicodedata.normalize("NFC", written)  # the same letters, however they are stored
        twin = name if choice == "exact" else first_spelling.setdefault(_loosely(name), name)
        if twin != name and not choice:
            cause = f"{twin!r} and {name!r} may be one node or two"
            raise source.error(f"{cause}; give --set names=loose or --set names=exact")
        numbers[written] = nodes.setdefault(twin, len(nodes))
    return list(nodes), numbers


def _as_typed(name: str) -> str:
    """A name as a user would type it: `1` for `1.0e+00`, and a tuple with any spacing."""
    if FLOAT.fullmatch(name) and float(name).is_integer():
        return str(int(float(name)))
    name = unicodedata.normalize("NFC", name).strip('"')
    return name.replace(", ", ",") if name.startswith("(") else name


def _loosely(name: str) -> str:
    """A name without its case, width, spacing, invisible characters and final period."""
    if name.isascii() and name.isalnum():
        return name.lower()
    words = _as_typed(unicodedata.normalize("NFKC", name)).casefold().split()
    return "".join(filter(str.isprintable, " ".join(words))).removesuffix(".")


def find_node(source: Source, arcs: Arcs, end: str) -> tuple[int, bool]:
    """The node that `--set source` or `--set target` means, and whether by its label."""
    if source.options.get(end) is None:
        raise source.error(f"which node is the {end}? Give --set source=NODE --set target=NODE")
    name, by = str(source.options[end]), source.options.get("by")
    named = [] if by == "label" else _named(source, name, arcs)
    labelled = [] if by == "id" else _matches(source, name, arcs.labels)
    found = named or labelled
    if not found:
        raise source.error(f"the {end} {name!r} is not a node of this graph{_hint(name, arcs)}")
    if len(found) > 1:
        ids = ", ".join(str(arcs.names[node]) for node in found[:5])
        cause = f"the {end} {name!r} could be any of the nodes {ids}"
        raise source.error(f"{cause}; give one of those, with --set by=id")
    if named and labelled and named != labelled:
        cause = f"{name!r} is the id of one node and the label of another"
        raise source.error(f"{cause}; give --set by=id or --set by=label")
    return found[0], not named


def _named(source: Source, name: str, arcs: Arcs) -> list[int]:
    if isinstance(arcs.names, range):
        is_node = name.isdecimal() and len(name) < 20 and arcs.lowest <= int(name) < len(arcs.names)
        return [int(name)] if is_node else []
    if name in arcs.names:
        return [arcs.names.index(name)]
    return _matches(source, name, list(enumerate(map(str, arcs.names))))


def _matches(source: Source, name: str, known: list[tuple[int, str]]) -> list[int]:
    spelling = _loosely if source.options.get("names") == "loose" else _as_typed
    wanted = spelling(name)
    exact = {node for node, text in known if text == name}
    return sorted(exact or {node for node, text in known if spelling(text) == wanted})


def _hint(name: str, arcs: Arcs) -> str:
    known = [label for _, label in arcs.labels]
    if not isinstance(arcs.names, range):
        known += map(str, arcs.names)
    elif not known:
        return f", whose nodes are {arcs.lowest} to {len(arcs.names) - 1}"
    near = [text for text in known if _loosely(text) == _loosely(name)]
    near = near or get_close_matches(name, known[:10_000], n=1)
    if near:
        return f"; did you mean {near[0][:60]!r}?"
    return f", which has nodes such as {', '.join(repr(text[:40]) for text in known[:3])}"
