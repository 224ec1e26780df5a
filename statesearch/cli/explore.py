"""`statesearch explore`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import click

from statesearch.cases.failure import ExitCode, Failure, most_severe
from statesearch.cases.folders import cases_in, inputs_in
from statesearch.cases.values import json_cost, json_value
from statesearch.cli import process
from statesearch.cli.messages import complain
from statesearch.cli.options import debug_option, plugin_argument
from statesearch.cli.progress import ProgressLine
from statesearch.cli.search_flags import LIMITS, flag, reader_of, whole_space_flags
from statesearch.core.objective import Form
from statesearch.errors import OptionError, StateSearchError, brief
from statesearch.limits import Limits
from statesearch.plugin.discovery import load_plugin
from statesearch.plugin.loaded import is_function
from statesearch.questions.survey import Survey, survey
from statesearch.render.phrases import number
from statesearch.search.cores import Cores
from statesearch.support import gc_pauses
from statesearch.support.files import ProtectedFiles
from statesearch.support.text import long_numbers, plain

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
    code = ExitCode.ANSWERED
    limits = Limits(**{name: flags.get(name) for name in LIMITS})
    cores = Cores.checked(flags["threads"])
    with process.private_stdout() as out, gc_pauses.short_pauses():
        loaded, files = load_plugin(plugin), inputs_in(inputs or ["-"])
        if loaded.problem.maximize:
            raise Form.GAINS.refusal("explore", "run")
        progress = ProgressLine(len(files))
        cases = cases_in(files, loaded, reader_of(loaded, flags), ProtectedFiles())
        with process.abrupt_interrupt(progress.erase), closing(progress):
            for place, case in cases:
                record: dict[str, Any] = {"input": place.name, "case": place.case or None}
                try:
                    if isinstance(case, Exception):
                        raise case
                    if is_function(case):
                        raise OptionError("this case is a function, so it has no one space")
                    with loaded.blamed():
                        found = survey(case, flags["engine"], limits, progress.update, cores)
                except (StateSearchError, MemoryError) as error:
                    failure = Failure.of(error).at(str(place), error)
                    code, lines = most_severe(code, failure.code), []
                    record["error"] = failure.message
                    progress.erase()
                    complain(failure)
                else:
                    with long_numbers():
                        record |= _record(found)
                        lines = [plain(str(place)), *_lines(found)]
                progress.erase()
                with long_numbers():
                    for line in [json.dumps(record)] if flags["json"] else lines:
                        print(line, file=out, flush=True)
                progress.finished(place)
    click.get_current_context().exit(code)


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
        bar = "#" * -(-BAR_WIDTH * count // most)
        yield f"    {costs:>{width}}  {count:>{len(f'{most:,}')},}  {bar}"


def _grouped(layers: list[tuple[Any, int]]) -> list[tuple[str, int]]:
    """Neighbouring layers share a row where there are too many for a screen."""
    size = -(-len(layers) // SHOWN_LAYERS) or 1
    rows = []
    for first in range(0, len(layers), size):
        costs, counts = zip(*layers[first : first + size], strict=True)
        ends = dict.fromkeys([number(costs[0]), number(costs[-1])])
        rows.append((" to ".join(ends), sum(counts)))
    return rows
