"""`statesearch stress`."""

from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from statesearch.cases.failure import ExitCode
from statesearch.cli import hunting
from statesearch.cli.options import (
    NUMBER,
    POSITIVE,
    debug_option,
    plugin_argument,
    require_writable,
    set_option,
)
from statesearch.cli.process import is_program, private_stdout
from statesearch.core.files import ProtectedFiles
from statesearch.render.text import counted

if TYPE_CHECKING:
    from statesearch.verify.stress import Difference

RUNS = 1000
LAST_ERROR_LINES = 10
MOST_DRAWINGS = 5


@click.command("stress")
@plugin_argument
@click.argument("solution", nargs=-1, required=True, metavar="-- COMMAND...")
@click.option(
    "--runs", type=POSITIVE, default=RUNS, metavar="N", show_default=True, help="Inputs to try."
)
@click.option(
    "--timeout",
    type=NUMBER,
    default=5,
    metavar="S",
    show_default=True,
    help="Seconds that the command may take for one input.",
)
@hunting.seed_option
@hunting.save_option
@set_option
@debug_option
def command(
    plugin: str,
    solution: tuple[str, ...],
    runs: int,
    timeout: float,
    seed: int,
    save: Path | None,
    options: dict[str, str],
) -> None:
    """Find a small input on which your own solution is wrong.

    COMMAND gets each generated input on standard input, and must print the plugin's answer. It
    runs with no shell. The exit code is 1 for a wrong answer, a crash or a time-out.

    \b
    Examples:
      statesearch stress wall-break-once -- ./my_solution
      statesearch stress health-walk --save input.txt -- python solution.py
    """
    from statesearch.plugin.discovery import load_plugin
    from statesearch.verify.child import run_child
    from statesearch.verify.stress import stress

    if not timeout:
        raise click.BadParameter("it must be more than 0", param_hint="--timeout")
    protected = ProtectedFiles([plugin, *solution])
    require_writable(save, protected)
    with private_stdout() as out:
        loaded = load_plugin(plugin)
        run = partial(run_child, solution, timeout=timeout)
        with _unwinding_on_signals(), hunting.hunting(runs) as on_run:
            tried, difference = stress(loaded, run, runs, seed, options, on_run)
        effort = f"{counted(tried, 'input')} (--seed {seed})"
        if difference is None:
            hunting.show(out, f"No difference from {loaded.name} in {effort}.")
            return
        hunting.show(out, f"{difference.kind.capitalize()}, found in {effort}.")
        _show_difference(out, difference)
        if options:
            given = " ".join(f"--set {key}={value}" for key, value in options.items())
            hunting.show(out, f"The right answer is for {given}, which your program was not given.")
        hunting.save_input(out, difference.text, loaded.name, save, protected)
        with loaded.blamed():
            for result in difference.results[:MOST_DRAWINGS]:
                hunting.show_path(out, "A right path" if result.solved else "No path", result)
    click.get_current_context().exit(ExitCode.FAULT_FOUND)


def _show_difference(out: TextIO, difference: Difference) -> None:
    program = difference.program
    hunting.show(out, "\nInput:")
    hunting.show(out, difference.text)
    print(file=out)
    for title, answer in (("Right answer:", difference.answer), ("Your answer: ", program.output)):
        answer = answer.strip() or "(nothing)"
        gap = "\n" if "\n" in answer else " "
        hunting.show(out, title + gap + answer, hunting.MOST_LINES)
    if program.trouble:
        hunting.show(out, f"Your program {program.trouble[1]}.")
    if last := program.errors.strip().splitlines()[-LAST_ERROR_LINES:]:
        hunting.show(out, "\n".join(["Its standard error ends:", *last]), hunting.MOST_LINES)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """The child has a session of its own, so no signal to us reaches it: we must end it."""
    names = ("SIGTERM", "SIGHUP") if is_program() else ()
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    fatal = [number for number in numbers if signal.getsignal(number) is signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
