"""Which column of a table of edges holds the cost."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from statesearch import Source
from statesearch_plugins._graph.cost_texts import is_number
from statesearch_plugins._graph.direction import is_about_direction
from statesearch_plugins._graph.titles import titled, words_of

Columns: TypeAlias = Mapping[str, Sequence[str]]

WEIGHTS = ("weight", "cost", "length", "distance")
COST_WORDS = {
    *WEIGHTS,
    *("w", "dist", "time", "duration", "price", "fare", "km", "miles", "metres", "meters"),
    *("minutes", "min", "seconds", "hours"),
}
OPPOSITES = {"ab": "ba", "ft": "tf", "forward": "backward"}  # as in `time_ab` and `time_ba`
# As in `edge id` or `unnamed 0`.
SERIAL = re.compile(r"|id|key|index|unnamed 0|(edge|arc|link|row)( ?(id|key|index|no|number))?|gid")
QUANTITY = re.compile(r"\W?\d[\d.,\s]*[^\d\s]{1,7}|\W\d[\d.,]*")  # such as "2.5 km" or "$3"


def is_serial(title: str) -> bool:
    """Whether a column only numbers the rows, as `edge_id` does."""
    return bool(SERIAL.fullmatch(" ".join(words_of(title)) or title))


def sounds_like_cost(title: str) -> bool:
    return not COST_WORDS.isdisjoint(words_of(title))


def reverse_column(columns: Columns, title: str) -> str | None:
    """The column with the costs of the other direction, as `reverse_cost` has for `cost`."""
    signs = ("reverse", "rev", "back", "backward")
    names = [name for sign in signs for name in (f"{sign} {title}", f"{title} {sign}")]
    if OPPOSITES.keys() & set(words := words_of(title)):
        names.append(" ".join(OPPOSITES.get(word, word) for word in words))
    if title.lower() == "cost":
        names.append("rcost")
    return next(filter(None, (titled(columns, name) for name in names)), None)


def cost_column(source: Source, columns: Columns, from_table: bool) -> str | None:
    """The title of the costs; None to count edges. It is refused if there is a choice."""
    wanted = source.options.get("weight")
    choices = ", ".join([*filter(None, columns), "none (to count edges)"])
    remedy = f"Give --set weight=NAME, one of: {choices}"
    if wanted is not None:
        if (title := titled(columns, wanted)) or wanted == "none":
            return title
        raise source.error(f"the edges have no {wanted!r}. {remedy}")

    taken = {reverse_column(columns, title) for title in columns}
    possible = [title for title in columns if title not in taken and _may_be_cost(title, columns)]
    well_named = list(filter(sounds_like_cost, possible))
    for fitting in (
        [title for title in possible if title.lower() == "weight"],
        [title for title in possible if title.lower() == "cost" and reverse_column(columns, title)],
        [title for title in possible if title.lower() in WEIGHTS],
        possible if from_table or possible == well_named else [],
    ):
        if len(fitting) == 1:
            return fitting[0]
    # One bad cell must not hand the choice to another column, so the title has to agree.
    all_numbers = [title for title in possible if all(map(is_number, columns[title]))]
    if not possible or (len(well_named) == 1 and well_named == all_numbers):
        return well_named[0] if possible else None
    raise source.error(f"which is the cost? {remedy}")


def _may_be_cost(title: str, columns: Columns) -> bool:
    cells = columns[title][:1000]
    if is_serial(title) or (not sounds_like_cost(title) and is_about_direction(title, cells)):
        return False
    return sounds_like_cost(title) or any(is_number(c) or QUANTITY.fullmatch(c) for c in cells)
