"""The columns that say which way an edge may be travelled."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from statesearch import Source, parse_bool
from statesearch_plugins._graph.titles import words_of

# Whether an edge is open (forwards, backwards).
Way = tuple[bool, bool]
FORWARD, BACKWARD, BOTH, CLOSED = (True, False), (False, True), (True, True), (False, False)
WAYS = {"forward": FORWARD, "backward": BACKWARD, "both": BOTH, "closed": CLOSED}
ARROWS = {
    **dict.fromkeys(("->", "-->", "=>", "\u2192"), FORWARD),
    **dict.fromkeys(("<-", "<--", "\u2190"), BACKWARD),
    **dict.fromkeys(("<->", "<-->", "<=>", "\u2194"), BOTH),
}
# The values that are about direction under any title.
PLAIN_VALUES = {
    **ARROWS,
    **dict.fromkeys(("directed", "oneway", "unidirectional", "forward"), FORWARD),
    **dict.fromkeys(("undirected", "twoway", "bidirectional", "bothways", "mutual"), BOTH),
}
VALUES = {
    **PLAIN_VALUES,
    **WAYS,
    **{"ft": FORWARD, "tf": BACKWARD, "reverse": BACKWARD, "--": BOTH},
}
# Titles, in lower case and with no spaces: of a flag for two-way edges, and for one-way edges.
TWO_WAY_FLAG = re.compile(r"undirect|bidi|(two|2|both)(way|dir)|symmetric|reversible|mutual")
ONE_WAY_FLAG = re.compile(r"(one|1)way|unidir|directed")
OTHER_WORDS = {"direction", "directions", "directional", "directionality", "dir", "both", "ways"}
OTHER_WORDS |= {"reverse", "return", "back", "backward", "ba", "tf"}
REMEDY = (
    "Say what each value means, as in --set direction=0:both,1:forward,-1:backward;"
    " or give --set direction=none for one-way edges, or --set directed=false for two-way"
)


def _squashed(text: str) -> str:
    return re.sub(r"(?<=\w)[ _-](?=\w)", "", text).lower()


def is_about_direction(title: str, cells: Sequence[str]) -> bool:
    flag = TWO_WAY_FLAG.search(_squashed(title)) or ONE_WAY_FLAG.search(_squashed(title))
    if flag or OTHER_WORDS.intersection(words_of(title)):
        return True
    return any(_squashed(cell) in (*PLAIN_VALUES, "both") for cell in set(cells[:1000]))


def meanings(source: Source, title: str, cells: Sequence[str]) -> dict[str, Way]:
    """The way for each value of a column that has one meaning, or that `--set direction` gives."""
    values = set(cells)
    found = {cell: VALUES[_squashed(cell)] for cell in values if _squashed(cell) in VALUES}
    if set(map(_squashed, found)) == {"both"} and not is_about_direction(title, []):
        found = {}  # it may be the sides of the road that have a pavement
    if TWO_WAY_FLAG.search(_squashed(title)):
        found.update(_flags(values, BOTH, FORWARD), **{"": FORWARD})
    elif "directed" in _squashed(title):
        found.update(_flags(values, FORWARD, BOTH))
    elif ONE_WAY_FLAG.search(_squashed(title)):
        # In GIS data F and T may stand for "from" and "to", and beside FT, N for "no entry".
        letters = {"F", "T", "N"} if values & {"FT", "TF"} else {"F", "T"}
        found.update(_flags(values - letters, FORWARD, BOTH))
        found.update({"": BOTH, "-1": BACKWARD, "-1.0": BACKWARD})  # as in OpenStreetMap
    for pair in filter(None, str(source.options.get("direction") or "").split(",")):
        value, colon, way = pair.rpartition(":")
        if colon and way not in WAYS:
            raise source.error(f"--set direction: {way!r} is not one of {', '.join(WAYS)}")
        if colon:
            found[value.strip()] = WAYS[way]
    return found


def _flags(values: set[str], if_true: Way, if_false: Way) -> Iterator[tuple[str, Way]]:
    for value in values:
        try:
            yield value, if_true if parse_bool(value) else if_false
        except ValueError:
            continue
