"""A result as a table: the steps of its path, or else the states that it reached."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from statesearch.render.phrases import measure, number, state_text, tag, totals_along
from statesearch.render.replay import replay
from statesearch.result import Result
from statesearch.support.text import clipped, counted, plain

MAX_REACHED = 20


@dataclass(frozen=True)
class TextTable:
    """Rows of printable text. `numeric` holds the headings of the columns to align right."""

    heading: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    numeric: tuple[str, ...] = ("step", "cost", "gain", "total")
    note: str | None = None


def table_of(result: Result[Any], most: int) -> TextTable:
    """The steps of the path, at most `most` of them from its two ends; or the states reached."""
    return _steps(result, most) if result.solved else _reached(result)


def _steps(result: Result[Any], most: int) -> TextTable:
    steps = result.steps
    totals = totals_along(result)[1:]
    left_out = max(len(steps) - most, 0)

    def row(index: int) -> tuple[str, ...]:
        state, cost, label = steps[index]
        move = "" if label is None else clipped(plain(label), 60)
        text = state_text(result.space, state)
        return str(index + 1), move, number(cost), number(totals[index]), text

    middle = most // 2 if left_out else len(steps)
    rows = [
        ("step", "move", measure(result), "total", "state"),
        ("0", "", "", "0", state_text(result.space, result.path[0])),
        *map(row, range(middle)),
        *([("...", "", "", "", "")] if left_out else []),
        *map(row, range(middle + left_out, len(steps))),
    ]
    if not any(row[1] for row in rows[1:]):
        rows = [(row[0], *row[2:]) for row in rows]
    note = f"{counted(left_out, 'step')} left out" if left_out else None
    return TextTable(rows[0], rows[1:], note=note)


def _reached(result: Result[Any]) -> TextTable:
    visits, note = replay(result, MAX_REACHED + 1)
    if visits is None:
        has_start = any(True for _ in islice(result.space.starts(), 1))
        cause = "the search expanded no state" if has_start else "the space has no start"
        return TextTable(("cost", "reached"), [], note=note or f"Nothing was reached: {cause}.")
    pairs = islice(zip(visits.costs(), visits.states(), strict=True), MAX_REACHED)
    outward = result._costs.outward
    rows = [(number(outward(cost)), state_text(result.space, state)) for cost, state in pairs]
    note = f"only the first {MAX_REACHED} states are shown" if len(visits) > len(rows) else None
    return TextTable((measure(result), "reached"), rows, note=note)


def table_html(table: TextTable) -> str:
    """A table as HTML, with its note under it."""
    styles = [
        f'style="text-align:{"right" if heading in table.numeric else "left"}"'
        for heading in table.heading
    ]

    def row(name: str, cells: tuple[str, ...]) -> str:
        pairs = zip(cells, styles, strict=True)
        return f"<tr>{''.join(tag(name, cell, style) for cell, style in pairs)}</tr>"

    body = "".join(row("td", cells) for cells in table.rows)
    head = row("th", table.heading)
    html = f"<table><thead>{head}</thead><tbody>{body}</tbody></table>" if table.rows else ""
    return html + (tag("p", table.note, 'class="note"') if table.note else "")
