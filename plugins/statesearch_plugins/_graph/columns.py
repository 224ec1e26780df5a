"""What the columns of a table of edges mean: which holds the cost, and which the direction."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from statesearch import Source, parse_bool
from statesearch_plugins._graph.ambiguity import warn
from statesearch_plugins._graph.cost_texts import is_number

Columns: TypeAlias = Mapping[str, Sequence[str]]

WEIGHTS = ("weight", "cost", "length", "distance")
COST_WORDS = {
    *WEIGHTS,
    *("w", "dist", "time", "duration", "price", "fare", "km", "miles", "metres", "meters"),
    *("minutes", "min", "seconds", "hours"),
}
# As in `edge id` or `unnamed 0`.
SERIAL = re.compile(r"|id|key|index|unnamed 0|(edge|arc|link|row)( ?(id|key|index|no|number))?|gid")
# As in `n/a` or `--` or `#DIV/0!`.
NO_VALUE = re.compile(r"|-+|\?|n/?a|nan|null|none|#.*", re.IGNORECASE)
QUANTITY = re.compile(r"\W?\d[\d.,\s]*[^\d\s]{1,7}|\W\d[\d.,]*")  # such as "2.5 km" or "$3"

# Whether an edge is open (forwards, backwards).
ONE_WAY, TWO_WAY, REVERSED = (True, False), (True, True), (False, True)
Meanings = dict[str | bool, tuple[bool, bool]]
NAMED_WAYS: Meanings = {"directed": ONE_WAY, "undirected": TWO_WAY, "mutual": TWO_WAY}
IF_ONE_WAY: Meanings = {True: ONE_WAY, False: TWO_WAY, "-1": REVERSED, **NAMED_WAYS}
IF_TWO_WAY: Meanings = {True: TWO_WAY, False: ONE_WAY}
DIRECTION_COLUMNS = {
    **dict.fromkeys(("directed", "isdirected", "oneway"), IF_ONE_WAY),
    **dict.fromkeys(("undirected", "bidirectional", "twoway"), IF_TWO_WAY),
    "type": NAMED_WAYS,  # as Gephi writes it
}


def words_of(title: str) -> list[str]:
    """`FromNodeId` and `from_node_id` alike have the words from, node and id."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+|[^\W_]", title)]


def titled(columns: Columns | Sequence[str], name: str) -> str | None:
    """The title that is `name`; or else one that has the same words."""
    if name in columns:
        return name
    words = words_of(name)
    return next((title for title in columns if words and words_of(title) == words), None)


def is_serial(title: str) -> bool:
    """Whether a column only numbers the rows, as `edge_id` does."""
    return bool(SERIAL.fullmatch(" ".join(words_of(title)) or title))


def sounds_like_cost(title: str) -> bool:
    return not COST_WORDS.isdisjoint(words_of(title))


def truth_or_word(cell: str) -> bool | str:
    try:
        return parse_bool(cell)
    except ValueError:
        return cell.lower()


def direction_column(columns: Columns) -> tuple[str, Meanings] | None:
    """The title of a column that says which edges are two-way, and what its values mean."""
    for title, cells in columns.items():
        meanings = DIRECTION_COLUMNS.get("".join(words_of(title)), {})
        if meanings and any(truth_or_word(cell) in meanings for cell in set(cells)):
            return title, meanings
    return None


def reverse_column(columns: Columns, title: str) -> str | None:
    """The column with the costs of the other direction, as `reverse_cost` has for `cost`."""
    names = [f"reverse {title}", f"{title} reverse"]
    if title.lower() == "cost":
        names.append("rcost")
    return next(filter(None, (titled(columns, name) for name in names)), None)


def cost_column(source: Source, columns: Columns, from_table: bool) -> str | None:
    """The title of the costs; None to count edges. It is guessed only if one column fits."""
    wanted = source.options.get("weight")
    choices = ", ".join([*filter(None, columns), "none (to count edges)"])
    remedy = f"Give --set weight=NAME, one of: {choices}"
    if wanted is not None:
        if (title := titled(columns, wanted)) or wanted == "none":
            return title
        raise source.error(f"the edges have no {wanted!r}. {remedy}")

    possible = _possible_costs(columns, from_table)
    for usual in (
        [title for title in possible if title.lower() == "weight"],
        [title for title in possible if title.lower() == "cost" and reverse_column(columns, title)],
        [title for title in possible if title.lower() in WEIGHTS],
    ):
        if len(usual) == 1:
            return usual[0]
    if not possible:
        return None
    rivals = (title for title in columns if title not in possible and _is_free(title, columns))
    has_rival = any(any(map(is_number, columns[title][:1000])) for title in rivals)
    if from_table and len(possible) == 1 and not has_rival:
        return possible[0]
    # One bad cell must not hand the choice to another column, so the title has to agree.
    all_numbers = [title for title in possible if all(map(is_number, columns[title]))]
    well_named = list(filter(sounds_like_cost, possible))
    if len(possible) == 1 or (len(well_named) == 1 and well_named == all_numbers):
        (title,) = well_named or possible
        warn(source, f"{title!r} is taken for the cost. {remedy}")
        return title
    raise source.error(f"which is the cost? {remedy}")


def _possible_costs(columns: Columns, from_table: bool) -> list[str]:
    others = [title for title in columns if _is_free(title, columns)]
    possible = [title for title in others if _may_hold_costs(title, columns[title])]
    if possible or not from_table:
        return possible
    # Nothing reads as numbers. Either the edges are unweighted, or their costs are all mistyped.
    return [
        title
        for title in others
        if sounds_like_cost(title) or any(map(QUANTITY.search, columns[title][:100]))
    ]


def _is_free(title: str, columns: Columns) -> bool:
    """Whether a column is not already known to number the rows, or to give the other direction."""
    is_reverse = any(reverse_column(columns, other) == title for other in columns)
    return not (is_serial(title) or is_reverse or direction_column({title: columns[title]}))


def _may_hold_costs(title: str, cells: Sequence[str]) -> bool:
    values = [cell for cell in cells[:1000] if not NO_VALUE.fullmatch(cell)]
    numbers = sum(is_number(cell) or bool(QUANTITY.fullmatch(cell)) for cell in values)
    if title.lower() in WEIGHTS or (
        values and (is_number(values[0]) or 2 * numbers >= len(values))
    ):
        return True
    return len(values) <= 1 and sounds_like_cost(title) and not re.search(r"\d", "".join(values))
