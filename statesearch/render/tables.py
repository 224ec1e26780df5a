"""A result as a table: the steps of its path, or else the states that it reached."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import accumulate, islice
from typing import Any

from statesearch.render.replay import replay
from statesearch.render.text import clipped, counted, number, plain, state_text
from statesearch.result import Result

MOST_REACHED = 20


@dataclass(frozen=True)
class Table:
    """Rows of harmless text. `numeric` holds the headings of the columns to align right."""

    heading: tuple[str, ...]
    rows: list[tuple[str, ...]]
    numeric: tuple[str, ...] = ("step", "cost", "total")
    note: str | None = None


def table_of(result: Result[Any], most: int) -> Table:
    """The steps, of which a long path shows `most`, from both ends; or what was reached."""
    return _steps(result, most) if result.solved else _reached(result)


def _steps(result: Result[Any], most: int) -> Table:
    steps = result.steps
    totals = list(accumulate(step.cost for step in steps))
    left_out = max(len(steps) - most, 0)

    def row(index: int) -> tuple[str, ...]:
        state, cost, label = steps[index]
        move = "" if label is None else clipped(plain(label), 60)
        return (
            str(index + 1),
            move,
            number(cost),
            number(totals[index]),
            state_text(result.space, state),
        )

    middle = most // 2 if left_out else len(steps)
    rows = [
        ("step", "move", "cost", "total", "state"),
        ("0", "", "", "0", state_text(result.space, result.path[0])),
        *map(row, range(middle)),
        *([("...", "", "", "", "")] if left_out else []),
        *map(row, range(middle + left_out, len(steps))),
    ]
    if not any(row[1] for row in rows[1:]):
        rows = [(row[0], *row[2:]) for row in rows]
    return Table(
        rows[0], rows[1:], note=f"{counted(left_out, 'step')} left out" if left_out else None
    )


def _reached(result: Result[Any]) -> Table:
    again = replay(result, MOST_REACHED + 1)
    if again.visits is None:
        return Table(("cost", "reached"), [], note=again.note)
    pairs = islice(zip(again.visits.costs(), again.visits.states(), strict=True), MOST_REACHED)
    rows: list[tuple[str, ...]] = [
        (number(cost), state_text(result.space, state)) for cost, state in pairs
    ]
    note = f"only the first {MOST_REACHED} states are shown"
    return Table(("cost", "reached"), rows, note=note if len(again.visits) > len(rows) else None)
