"""`statesearch explore`."""

from __future__ import annotations

from collections.abc import Iterator
from math import ceil
from typing import Any

import click

from statesearch.cases.plugin_job import PluginJob, one_space
from statesearch.cases.values import json_cost, json_value
from statesearch.cli.batch import open_batch
from statesearch.cli.options import debug_option, plugin_argument
from statesearch.cli.search_flags import flag, limits_of, whole_space_flags
from statesearch.core.forms import Form
from statesearch.core.settings import Settings
from statesearch.errors import brief
from statesearch.questions.survey import Survey, survey
from statesearch.render.phrases import number
from statesearch.support.text import plain

SHOWN_LAYERS = 30
BAR_WIDTH = 30


@click.command("explore")
@plugin_argument
@click.argument("inputs", nargs=-1, metavar="[INPUT]...", type=click.Path())
@flag("--json", help="Print a JSON object for each case.")
@whole_space_flags
@debug_option
def command(plugin: str, inputs: tuple[str, ...], **flags: Any) -> None:
    """Count the states, goals and dead ends of each case, and find its hardest states.

    An INPUT is a file or a folder; with none, or with "-", standard input is read.

    \b
    Example:
      statesearch explore sliding-puzzle board.txt
    """
    settings = Settings("auto", flags["engine"], limits_of(flags), threads=flags["threads"])
    with open_batch(plugin, flags) as batch:
        if batch.plugin.problem.maximize:
            raise Form.GAINS.refusal("explore", "run")
        job = _Surveyor(settings, batch.plugin)
        batch.describe(batch.run(job, batch.cases(inputs)), flags["json"], _record, _lines)


class _Surveyor(PluginJob):
    def __call__(self, case: Any) -> Survey:
        with self.plugin.blamed():
            return survey(one_space(case), self.settings, self.on_progress)


def _record(found: Survey) -> dict[str, Any]:
    states = list(map(json_value, found.hardest_states))
    return {
        "states": found.states,
        "goals": found.goals,
        "dead_ends": found.dead_ends,
        "layers": {str(json_cost(cost)): count for cost, count in found.layers.items()},
        "hardest": {"cost": json_cost(found.hardest_cost), "states": states} if states else None,
        "optimal_paths": found.optimal_paths,
    }


def _lines(found: Survey) -> Iterator[str]:
    yield f"  states         {found.states:,}"
    yield f"  goals          {found.goals:,}"
    yield f"  dead ends      {found.dead_ends:,}"
    if found.optimal_paths is None:
        yield "  optimal paths  not counted: a cycle of free moves lies among them"
    else:
        yield f"  optimal paths  {found.optimal_paths:,}"
    if found.hardest_states:
        yield f"  hardest        {number(found.hardest_cost)} from a goal, such as"
        yield from (f"    {plain(brief(state))}" for state in found.hardest_states)
    yield "  layers         the states at each cost from the start"
    rows = _grouped(list(found.layers.items()))
    most = max((count for _, count in rows), default=1)
    width = max((len(costs) for costs, _ in rows), default=0)
    for costs, count in rows:
        bar = "#" * ceil(BAR_WIDTH * count / most)
        yield f"    {costs:>{width}}  {count:>{len(f'{most:,}')},}  {bar}"


def _grouped(layers: list[tuple[Any, int]]) -> list[tuple[str, int]]:
    """Neighbouring layers share a row where there are too many for a screen."""
    size = ceil(len(layers) / SHOWN_LAYERS) or 1
    rows = []
    for first in range(0, len(layers), size):
        costs, counts = zip(*layers[first : first + size], strict=True)
        ends = dict.fromkeys([number(costs[0]), number(costs[-1])])
        rows.append((" to ".join(ends), sum(counts)))
    return rows
