"""`statesearch compare`."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import click

from statesearch.cases.failure import ExitCode, Failure
from statesearch.cases.folders import CaseLocation
from statesearch.cases.trials import MEASURES, Outcome, Row, Trial, csv_of, disagreements
from statesearch.cli.batch import Batch, open_batch
from statesearch.cli.messages import say
from statesearch.cli.options import (
    NUMBER,
    POSITIVE,
    debug_option,
    key_and_value,
    plugin_argument,
    require_writable,
)
from statesearch.cli.process import shared_stdout
from statesearch.cli.search_flags import flag, many_search_flags, settings_of
from statesearch.core.forms import Form
from statesearch.core.settings import Engine
from statesearch.engines.algorithms import BUILT_IN
from statesearch.errors import CompileRefused, OptionError, SpaceError
from statesearch.render.chart import bar_chart
from statesearch.render.phrases import number
from statesearch.render.picture import check_picture_path, figure_content
from statesearch.render.result_table import TextTable
from statesearch.render.terminal import table_lines
from statesearch.search.algorithm import checked, spec_for
from statesearch.support.files import write_file
from statesearch.support.text import long_numbers, plain

# Some of the default algorithms may never end, so each gets this long.
DEFAULT_SECONDS = 10
# The keys of --vary that set the search, unless the plugin has an option of that name.
SEARCH_KEYS: dict[str, Any] = {
    "weight": NUMBER,
    "width": POSITIVE,
    "ignore": lambda text: text.replace(",", " ").split(),
}
FILE = click.Path(readable=False, path_type=Path)


@click.command("compare")
@plugin_argument
@click.argument("inputs", nargs=-1, metavar="INPUT...", type=click.Path(readable=False))
@click.option(
    "--algorithm",
    "algorithms",
    metavar="NAME",
    multiple=True,
    help="An algorithm to run. May be repeated.",
)
@click.option(
    "--vary",
    metavar="KEY=VALUE",
    multiple=True,
    help="A value of a --set key, or of weight, width or ignore. May be repeated.",
)
@click.option("--csv", metavar="FILE", type=FILE, help="Save the rows for a spreadsheet.")
@click.option("--picture", metavar="FILE", type=FILE, help="Plot them as .svg, .png or .html.")
@flag("--json", help="Print a JSON object for each row.")
@many_search_flags
@debug_option
def command(plugin: str, inputs: tuple[str, ...], **flags: Any) -> None:
    """Search each case under each setting, and print a row for each.

    All rows use one engine, and the seconds leave out compiling. The exit code is 1 if rows claim
    different optima.

    \b
    Examples:
      statesearch compare sliding-puzzle boards.txt --algorithm astar --algorithm idastar
      statesearch compare k-eliminations grid.txt --vary k=1 --vary k=5 --csv rows.csv
    """
    varied: dict[str, dict[str, None]] = {}
    for key, value in map(key_and_value, flags["vary"]):
        varied.setdefault(key, {})[value] = None
    with open_batch(plugin, flags) as batch:
        plan = _Plan(batch, inputs, flags, varied)
        batch.protected.add(inputs)
        require_writable(flags["csv"], batch.protected)
        if flags["picture"]:
            check_picture_path(flags["picture"], batch.protected)
        engine: Engine = "compiled" if flags["engine"] == "auto" else flags["engine"]
        if (rows := plan.rows(engine)) is None:
            rows = plan.rows(engine := "interpreted") or []
        with long_numbers():
            _report(batch, rows, [*varied], engine, flags)


@dataclass
class _Plan:
    """The searches to make. Raises OptionError now for a setting that none could take."""

    batch: Batch
    inputs: Sequence[str]
    flags: dict[str, Any]
    varied: dict[str, dict[str, None]]

    def __post_init__(self) -> None:
        plugin, flags = self.batch.plugin, self.flags
        self._settings = settings_of(plugin, flags)
        self._search_keys = (self.varied.keys() & SEARCH_KEYS) - plugin.problem.options.keys()
        self._algorithms = [*dict.fromkeys(flags["algorithms"])]
        self._is_default = not (self._algorithms or self.varied)
        if self._is_default:
            exact = (spec for spec in BUILT_IN.values() if spec.exact and not spec.needs)
            exact = (x for x in exact if self._settings.admissible or Form.GUESS in x.forms)
            gains = self._settings.maximize
            self._algorithms = [each.name for each in exact if (Form.GAINS in each.forms) == gains]
            if flags["max_seconds"] is None:
                self._settings = self._settings.limited(max_seconds=DEFAULT_SECONDS)
        elif not self._algorithms:
            takers = (
                x.name
                for x in BUILT_IN.values()
                for each in x.options
                if each.name in self._search_keys
            )
            self._algorithms = [*takers] or [self._settings.algorithm]
        self._combinations = [
            dict(zip(self.varied, values, strict=True)) for values in product(*self.varied.values())
        ]
        for values, algorithm in product(self._combinations, self._algorithms):
            plugin.options(flags["options"] | self._options(values))
            checked(replace(self._settings, **self._changes(values, algorithm)))

    def rows(self, engine: Engine) -> list[Row] | None:
        """None if the engine was not the user's choice, and cannot run every row."""
        job = Trial(replace(self._settings, engine=engine), self.batch.plugin)
        rows, failures = [], {}
        planned: deque[Row] = deque()
        for _, outcome in self.batch.run(job, self._items(planned)):
            row = planned.popleft()
            stats = getattr(outcome, "stats", None)
            if stats and not self.flags["algorithms"]:
                row = row._replace(algorithm=stats.algorithm)  # not `auto`
            if stats and stats.engine != engine and stats.expanded:
                outcome = CompileRefused(stats.engine_reason)
            if isinstance(outcome, CompileRefused) and self.flags["engine"] == "auto":
                say(f"{row.place}: {row.setting}: {outcome}; so every row is interpreted")
                return None
            if self._is_default and row.algorithm == "bfs" and isinstance(outcome, SpaceError):
                continue  # the costs differ; any other fault shows in the other rows too
            if isinstance(outcome, Exception):
                failure = Failure.of(outcome).at(f"{row.place}: {row.setting}", outcome)
                failures[failure.message], outcome = failure, Outcome()
            if row.place.case:
                rows.append(row._replace(outcome=outcome))
        self.batch.remark(None, [], failures.values())
        return sorted(rows, key=lambda row: (row.place.file, row.place.case))

    def _items(self, planned: deque[Row]) -> Iterator[tuple[CaseLocation, Any]]:
        for values in self._combinations:
            options = self._options(values)
            for place, case in self.batch.cases(self.inputs, options):
                for algorithm in self._algorithms:
                    planned.append(Row(place, algorithm, values, tuple(options.values())))
                    is_bad = isinstance(case, Exception)
                    yield place, case if is_bad else (case, self._changes(values, algorithm))

    def _options(self, values: dict[str, str]) -> dict[str, str]:
        return {key: text for key, text in values.items() if key not in self._search_keys}

    def _changes(self, values: dict[str, str], algorithm: str) -> dict[str, Any]:
        """A weight or a width goes only to an algorithm that takes it."""
        spec = spec_for(replace(self._settings, algorithm=algorithm), has_heuristic=False)
        taken = self._search_keys & {"ignore", *(option.name for option in spec.options)}
        try:
            return {"algorithm": algorithm} | {key: SEARCH_KEYS[key](values[key]) for key in taken}
        except ValueError as error:
            raise OptionError(f"--vary: {error}") from None


def _report(
    batch: Batch, rows: list[Row], keys: list[str], engine: str, flags: dict[str, Any]
) -> None:
    heading = ("input", "case", "algorithm", *keys, *MEASURES)
    table = [row.cells() for row in rows]
    if flags["json"]:
        batch.write(json.dumps(dict(zip(heading, cells, strict=True))) for cells in table)
    elif rows:
        texts = [(*map(_text, cells[:-1]), f"{cells[-1] or 0:.4f}") for cells in table]
        note = f"engine: {engine}; the seconds leave out compiling"
        shown = TextTable(tuple(map(plain, heading)), texts, ("case", *MEASURES[1:]), note)
        batch.write(table_lines(shown, 0))
    for group in disagreements(rows):
        claims = (f"{row.setting} {_claim(row.outcome)}" for row in group)
        cause = f"{group[0].place}: the rows disagree on the optimum: {'; '.join(claims)}"
        batch.fail(Failure(ExitCode.FAULT_FOUND, cause))
    if stopped := sum(row.outcome.status == "limit" for row in rows):
        batch.fail(Failure(ExitCode.LIMIT, f"{stopped:,} of {len(rows):,} rows met a limit"))
    with shared_stdout(batch.out):
        if flags["csv"]:
            write_file(flags["csv"], csv_of([heading, *table]), batch.protected)
        if picture := flags["picture"]:
            labels = [f"{row.place}: {row.setting} {_claim(row.outcome)}" for row in rows]
            panels = {
                "expanded": [x[-4] or 0 for x in table],
                "seconds": [x[-1] or 0 for x in table],
            }
            chart = bar_chart(f"{batch.plugin.name}, {engine}", labels, panels)
            write_file(picture, figure_content(chart, picture.suffix.lower()), batch.protected)


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    return "-" if cell is None else plain(cell) if isinstance(cell, str) else number(cell)


def _claim(outcome: Outcome) -> str:
    if outcome.cost is None:
        return {"unsolvable": "finds no path", "limit": "meets a limit"}.get(
            outcome.status, "fails"
        )
    return f"{'claims' if outcome.optimal else 'finds'} {number(outcome.cost)}"
