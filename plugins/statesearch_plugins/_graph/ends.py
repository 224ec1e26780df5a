"""Which two columns of a table hold the ends of its edges."""

from __future__ import annotations

from collections.abc import Sequence

from statesearch import Source
from statesearch_plugins._graph.columns import COST_WORDS, is_serial
from statesearch_plugins._graph.cost_texts import is_number
from statesearch_plugins._graph.rows import FileRow
from statesearch_plugins._graph.titles import titled, words_of

TAILS = ("source", "from", "src", "tail", "origin", "start", "1", "u", "init")
HEADS = ("target", "to", "dst", "head", "destination", "dest", "end", "2", "v", "term")
OF_A_NODE = {"id", "index", "no", "number", "name", "node", "vertex"}  # as in FromNodeId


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


def names_the_ends(source: Source, titles: Sequence[str]) -> bool:
    """Whether a row has the titles that `--set ends` gives, or else the usual ones."""
    if (wanted := wanted_ends(source)) and not all(map(str.isdecimal, wanted)):
        return all(titled(titles, name) for name in wanted)
    return known_ends(titles) is not None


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
    columns = {title: at for at, title in reversed(list(enumerate(first.cells)))}
    columns |= {str(at + 1): at for at in range(len(first.cells))}
    for name in wanted:
        if titled(columns, name) is None:
            titles = ", ".join(first.cells)[:200]
            raise source.error(f"--set ends: there is no column {name!r} in: {titles}", first.line)
    tail, head = (columns[titled(columns, name) or name] for name in wanted)
    return tail, head


def usual_ends(source: Source, header: FileRow) -> tuple[int, int]:
    """A pair such as `stop1` and `stop2`; or the first two columns, if the cost follows at once."""
    words = {at: words_of(title) for at, title in enumerate(header.cells) if not is_serial(title)}
    free = [at for at in words if not (words[at] and COST_WORDS.issuperset(words[at]))]
    pairs = [(a, b) for a in free for b in free if _differ_only_in_role(words[a], words[b])]
    if len(pairs) == 1:
        return pairs[0]
    used = list(words)
    if len(free) > 1 and free[:2] == used[:2] and (len(used) < 4 or used[2] not in free):
        return free[0], free[1]
    raise source.error("which columns are the two ends? Give --set ends=COLUMN,COLUMN", header.line)


def _differ_only_in_role(first: list[str], second: list[str]) -> bool:
    differences = [pair for pair in zip(first, second, strict=False) if pair[0] != pair[1]]
    if len(first) != len(second) or len(differences) != 1:
        return False
    tail, head = differences[0]
    return (tail in TAILS and head in HEADS) or (tail, head) == ("a", "b")
