"""`statesearch stress`."""

from __future__ import annotations

import os
import shlex
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from statesearch.cases.failure import ExitCode
from statesearch.cli import counterexamples
from statesearch.cli.messages import MOST_LINES, show, show_answer
from statesearch.cli.options import (
    NUMBER,
    POSITIVE,
    debug_option,
    plugin_argument,
    require_writable,
    set_option,
    tolerance_option,
)
from statesearch.cli.process import is_program, private_stdout
from statesearch.result import Result
from statesearch.support.files import ProtectedFiles
from statesearch.support.text import counted

if TYPE_CHECKING:
    from statesearch.verify.programs.differences import Difference

RUNS = 1000
GENERATOR_SECONDS = 30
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
@click.option(
    "--generator",
    metavar="COMMAND",
    help="A program of yours that prints an input. Its last argument is a seed.",
)
@tolerance_option
@counterexamples.seed_option
@counterexamples.save_option
@set_option
@debug_option
def command(
    plugin: str,
    solution: tuple[str, ...],
    runs: int,
    timeout: float,
    generator: str | None,
    tolerance: float,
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
      statesearch stress my_puzzle.py --generator "python gen.py" -- ./my_solution
    """
    from statesearch.plugin.discovery import load_plugin
    from statesearch.verify.programs.child import generated_input, run_child
    from statesearch.verify.programs.differences import Stress

    if not timeout:
        raise click.BadParameter("it must be more than 0", param_hint="--timeout")
    maker = [] if generator is None else _words(generator)
    protected = ProtectedFiles([plugin, *solution, *maker])
    require_writable(save, protected)
    with private_stdout() as out:
        loaded = load_plugin(plugin)
        run = partial(run_child, solution, timeout=timeout)
        with _unwinding_on_signals(), counterexamples.trying_inputs(runs) as on_run:
            stress = Stress(loaded, run, options, tolerance, on_run)
            if maker:
                generate = partial(generated_input, maker, max(timeout, GENERATOR_SECONDS))
                tried, difference = stress.with_generator(generate, runs, seed)
            else:
                tried, difference = stress.with_strategy(runs, seed)
        effort = f"{counted(tried, 'input')} (--seed {seed})"
        if difference is None:
            show(out, f"No difference from {loaded.name} in {effort}.")
            return
        show(out, f"{difference.kind.capitalize()}, found in {effort}.")
        _show_difference(out, difference)
        if options:
            given = " ".join(f"--set {key}={value}" for key, value in options.items())
            show(out, f"The right answer is for {given}, which your program was not given.")
        counterexamples.save_input(out, difference.text, loaded.name, save, protected)
        with loaded.blamed():
            _show_paths(out, difference)
    click.get_current_context().exit(ExitCode.FAULT_FOUND)


def _words(command: str) -> list[str]:
    """A command's words, with quotes as in a shell. On Windows a backslash is part of a path."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise click.BadParameter(str(error).lower(), param_hint="--generator") from None
    if not words:
        raise click.BadParameter("it is empty", param_hint="--generator")
    return words


def _show_paths(out: TextIO, difference: Difference) -> None:
    """Draw the searches of the cases that differ."""
    for mismatch in difference.mismatches[:MOST_DRAWINGS]:
        result = difference.answers[mismatch.case - 1].result
        if isinstance(result, Result):
            title = "A right path" if result.solved else "No path"
            which = f" for case {mismatch.case}" if len(difference.answers) > 1 else ""
            counterexamples.show_path(out, title + which, result)


def _show_difference(out: TextIO, difference: Difference) -> None:
    program = difference.program
    origin = "" if difference.seed is None else f", from the generator's seed {difference.seed}"
    show(out, f"\nInput{origin}:")
    show(out, difference.text, None if difference.seed is None else MOST_LINES)
    print(file=out)
    show_answer(out, "Right answer:", difference.answer)
    show_answer(out, "Your answer: ", program.output)
    for first in difference.mismatches[:1]:
        if first.note or len(difference.answers) > 1:
            note = first.note and f" ({first.note})"
            show(out, f"The first difference is in case {first.case}{note}.")
    if program.trouble:
        show(out, f"Your program {program.trouble[1]}.")
    if last := program.errors.strip().splitlines()[-LAST_ERROR_LINES:]:
        show(out, "\n".join(["Its standard error ends:", *last]), MOST_LINES)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Unwind on SIGTERM and SIGHUP, to end the child: it is in its own process group."""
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
