"""Which two columns of a table hold the ends of its edges."""

from __future__ import annotations

from collections.abc import Sequence

from statesearch import Source
from statesearch_plugins._graph.ambiguity import warn
from statesearch_plugins._graph.columns import COST_WORDS, is_serial, titled, words_of
from statesearch_plugins._graph.cost_texts import is_number
from statesearch_plugins._graph.rows import FileRow

TAILS = ("source", "from", "src", "tail", "origin", "start", "1", "u", "init")
HEADS = ("target", "to", "dst", "head", "destination", "dest", "end", "2", "v", "term")
OF_A_NODE = {"id", "index", "no", "number", "name", "node", "vertex"}  # as in FromNodeId
NAME_THE_ENDS = "--set ends=COLUMN,COLUMN"


def known_ends(titles: Sequence[str]) -> tuple[int, int] | None:
    """The columns of the two ends, if this is a header that has the usual names for them."""
    if len(titles) > 2 and is_number(titles[2]):  # an edge, such as "start end 5"
        return None
    whole = ["" if title.isdigit() else title.lower() for title in titles]
    bare = [
        "" if title.isdigit() else " ".join(w for w in words_of(title) if w not in OF_A_NODE)
        for title in titles
    ]
    # `source` wins over `source_id`; but `source_id` beside `source_name` settles nothing.
    for names in whole, [title if bare.count(title) == 1 else "" for title in bare]:
        tails, heads = ([names.index(n) for n in known if n in names] for known in (TAILS, HEADS))
        if tails and heads:
            return tails[0], heads[0]
    return None


def wanted_ends(source: Source) -> list[str] | None:
    if (wanted := source.options.get("ends")) is None:
        return None
    names = [name.strip() for name in wanted.split(",")]
    if len(set(names)) != 2 or len(names) != 2 or not all(names):
        raise source.error(f"--set ends must be two columns, as in ends=from,to, not {wanted!r}")
    return names


def chosen_ends(source: Source, first: FileRow) -> tuple[int, int] | None:
    """The columns that `--set ends` gives, by position from 1 or by title."""
    if (wanted := wanted_ends(source)) is None:
        return None
    positions = [str(at + 1) for at in range(len(first.cells))]
    for name in wanted:
        if name not in positions and titled(first.cells, name) is None:
            columns = ", ".join(first.cells)[:200]
            raise source.error(f"--set ends: there is no column {name!r} in: {columns}", first.line)
    tail, head = (
        positions.index(name)
        if name in positions
        else first.cells.index(titled(first.cells, name) or name)
        for name in wanted
    )
    return tail, head


def guessed_ends(source: Source, header: FileRow) -> tuple[int, int]:
    """The first two columns, if the cost follows at once; or a pair such as `stop1` and `stop2`."""
    titles = header.cells
    used = [at for at, title in enumerate(titles) if not is_serial(title)]
    free = [at for at in used if not _names_a_cost(titles[at])]
    pairs = [
        (tail, head)
        for tail in free
        for head in free
        if _differ_only_in_role(words_of(titles[tail]), words_of(titles[head]))
    ]
    if len(free) < 2 or (len(free) > 2 and len(used) > 3 and used[2] in free):
        if len(pairs) == 1:
            return pairs[0]
        raise source.error(f"which columns are the two ends? Give {NAME_THE_ENDS}", header.line)
    if (free[1], free[0]) in pairs:
        return free[1], free[0]
    if free[0] != used[0] and (free[0], free[1]) not in pairs:
        doubt = f"edges are read as leading from {titles[free[0]]!r} to {titles[free[1]]!r}"
        warn(source, f"{doubt}; choose with {NAME_THE_ENDS}", header.line)
    return free[0], free[1]


def _names_a_cost(title: str) -> bool:
    """As `Distance (km)` does, and `start_time` does not."""
    words = words_of(title)
    return bool(words) and COST_WORDS.issuperset(words)


def _differ_only_in_role(first: list[str], second: list[str]) -> bool:
    differences = [pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]]
    if len(first) != len(second) or len(differences) != 1:
        return False
    tail, head = differences[0]
    return (tail in TAILS and head in HEADS) or (tail, head) == ("a", "b")
