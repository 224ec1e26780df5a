"""The rows of `compare`: one search of one case, under one setting."""

from __future__ import annotations

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from statesearch.cases.folders import CaseLocation
from statesearch.cases.plugin_job import PluginJob, one_space
from statesearch.cases.values import json_cost
from statesearch.core.rounding import MOST_ROUNDING, exceeds
from statesearch.result import Stats
from statesearch.search.solve import FirstResult
from statesearch.support.text import plain

MEASURES = ("status", "cost", "optimal", "expanded", "generated", "stored", "seconds")


class Outcome(NamedTuple):
    """What is kept of a result. The optimum lies within `bounds`, if the search is right."""

    status: str = "error"
    cost: Any = None
    optimal: bool = False
    stats: Stats | None = None
    bounds: tuple[Any, Any] | None = None


@dataclass(frozen=True)
class Trial(PluginJob):
    """Its item is a space, and the settings that differ from the job's."""

    def __call__(self, item: tuple[Any, Mapping[str, Any]]) -> Outcome:
        space, changes = item
        # A wrong hint is to show as rows that disagree, so the search does not look for one.
        with self.plugin.blamed():
            settings = replace(self.settings, **changes)
            result = FirstResult(one_space(space), settings, self.on_progress, doubts=False).run()
        bounds = result.lower_bound, result.upper_bound
        return Outcome(str(result.status), result.cost, result.optimal, result.stats, bounds)


class Row(NamedTuple):
    """`varied` has every varied value, and `problem` those that go to the plugin."""

    place: CaseLocation
    algorithm: str
    varied: Mapping[str, str]
    problem: tuple[str, ...]
    outcome: Outcome = Outcome()

    @property
    def setting(self) -> str:
        return " ".join([self.algorithm, *(f"{key}={text}" for key, text in self.varied.items())])

    def cells(self) -> list[Any]:
        status, cost, optimal, stats, _ = self.outcome
        work: list[Any] = [None] * 4
        if stats:
            seconds = round(max(stats.seconds - stats.compile_seconds, 0), 6)
            work = [stats.expanded, stats.generated, stats.stored, seconds]
        named = self.place.name, self.place.case, self.algorithm, *self.varied.values()
        return [*named, status, json_cost(cost), optimal, *work]


def disagreements(rows: Sequence[Row]) -> Iterator[list[Row]]:
    """The rows of each problem on which one search finds what another has ruled out."""
    groups: dict[object, list[Row]] = defaultdict(list)
    for row in rows:
        if row.outcome.status in ("solved", "unsolvable"):
            groups[row.place, row.problem].append(row)
    for group in groups.values():
        lows, highs = zip(*(row.outcome.bounds or () for row in group), strict=True)
        if exceeds(max(lows), min(highs), MOST_ROUNDING):
            yield group


def csv_of(table: Sequence[Sequence[Any]]) -> bytes:
    file = io.StringIO()
    # Quoted, so that a spreadsheet that parts cells at semicolons does not part a text.
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in table)
    return file.getvalue().encode()


def _cell(value: object) -> object:
    """A text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = plain(value)
    # As in `=1+1` or `@sum(a1)`, but not `-2.5`.
    return f"'{text}" if re.match(r"(?!-[\d.]+$) *[-=+@]", text) else text
