"""`statesearch check`."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from statesearch.cases.failure import ExitCode
from statesearch.cli import counterexamples
from statesearch.cli.messages import MOST_LINES, show
from statesearch.cli.options import (
    COUNT,
    NUMBER,
    POSITIVE,
    SIZE,
    debug_option,
    encoding_option,
    plugin_argument,
    require_writable,
    set_option,
)
from statesearch.cli.process import private_stdout
from statesearch.support import gc_pauses
from statesearch.support.files import ProtectedFiles

if TYPE_CHECKING:
    from statesearch.verify.plugin_check import CheckedInput

DRAWING_SECONDS = 5


@click.command("check")
@plugin_argument
@click.argument("inputs", nargs=-1, metavar="[INPUT]...", type=click.Path())
@click.option(
    "--runs", type=POSITIVE, default=200, metavar="N", show_default=True, help="Inputs to generate."
)
@counterexamples.seed_option
@counterexamples.save_option
@click.option(
    "--max-states", type=COUNT, metavar="N", help="The most to expand.  [default: 200000]"
)
@click.option("--max-seconds", type=NUMBER, metavar="S", help="The most time to check one space.")
@click.option("--max-memory", type=SIZE, metavar="SIZE", help="The most memory, such as 300MB.")
@set_option
@encoding_option
@debug_option
def command(
    plugin: str,
    inputs: tuple[str, ...],
    runs: int,
    seed: int,
    save: Path | None,
    max_states: int | None,
    max_seconds: float | None,
    max_memory: int | None,
    options: dict[str, str],
    encoding: str | None,
) -> None:
    """Check a plugin's hints and the engines against networkx.

    With no INPUT it tries the plugin's examples and many generated inputs, and shrinks a failure.
    Only the examples check the rules. The exit code is 1 for a fault, and 3 for a space that is
    too large to check.

    \b
    Examples:
      statesearch check my_puzzle.py
      statesearch check wall-break-once maze.txt
    """
    from statesearch.inputs.source import read_source
    from statesearch.limits import Limits
    from statesearch.plugin.discovery import load_plugin
    from statesearch.verify.plugin_check import PluginCheck

    protected = ProtectedFiles([plugin, *inputs])
    require_writable(save, protected)
    with private_stdout() as out:
        checks = PluginCheck(load_plugin(plugin), Limits(max_states, max_seconds, max_memory))
        sources = [read_source(path, options, encoding=encoding) for path in inputs]
        checks.check_examples(expand=not inputs)
        if inputs:
            with gc_pauses.short_pauses():
                checks.check_files(sources)
        else:
            with counterexamples.trying_inputs(runs) as on_run:
                checks.check_generated(runs, seed, options, on_run)
        case = checks.counterexample
        if case is None or case.error is None:
            show(out, str(checks))
        if case is not None:
            _show_case(out, case)
            if case.text is not None:
                counterexamples.save_input(out, case.text, checks.plugin.name, save, protected)
    if case is not None and case.error is not None:
        raise case.error
    if not checks.report.ok:
        click.get_current_context().exit(ExitCode.FAULT_FOUND if case else ExitCode.LIMIT)


def _show_case(out: TextIO, case: CheckedInput) -> None:
    from statesearch.core.model import HINTS
    from statesearch.limits import Limits
    from statesearch.search.algorithm import is_signed
    from statesearch.search.solve import solve

    if case.text is not None:
        flags = "".join(f" --set {key}={value}" for key, value in case.source.options.items())
        show(out, f"\nIt fails on {case.source.name}{flags and ', with'}{flags}:")
        show(out, case.text, MOST_LINES)
    if case.space is not None and case.kind not in ("states", "costs", "repeatable"):
        with suppress(Exception):  # a second fault, as in draw(), must not hide the first
            limits, maximize = Limits(max_seconds=DRAWING_SECONDS), case.settings.maximize
            algorithm = "acyclic" if is_signed(case.settings) else "auto"
            result = solve(case.space, algorithm, ignore=HINTS, limits=limits, maximize=maximize)
            counterexamples.show_path(out, "The search with no hints", result)
