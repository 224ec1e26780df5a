"""`statesearch stress`."""

from __future__ import annotations

import os
import shlex
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, TextIO

import click

from statesearch.cases.failure import ExitCode, Failure
from statesearch.cli import counterexamples
from statesearch.cli.messages import MOST_LINES, complain, show, show_answer
from statesearch.cli.options import (
    NUMBER,
    POSITIVE,
    debug_option,
    plugin_argument,
    require_writable,
    set_option,
    tolerance_option,
)
from statesearch.cli.process import columns, is_program, private_stdout
from statesearch.errors import OptionError
from statesearch.result import Result
from statesearch.support import gc_pauses
from statesearch.support.files import ProtectedFiles
from statesearch.support.text import counted

if TYPE_CHECKING:
    from statesearch.verify.programs.child import ProgramRun
    from statesearch.verify.programs.differences import Difference, Stress

RUNS = 1000
GENERATOR_SECONDS = 30
LAST_ERROR_LINES = 10
MOST_DRAWINGS = 5
FEWEST_OFFSETS = 3  # fewer may be equal by chance


@click.command("stress")
@plugin_argument
@click.argument("words", nargs=-1, metavar="[-- COMMAND...]")
@click.option(
    "--solution",
    metavar="FILE",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A .py, .cpp, .java or .kt file: a whole program, or LeetCode's class Solution.",
)
@click.option("--solvable", is_flag=True, help="Try only inputs that have a way.")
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
    help="A program of yours that prints an input. Its seed replaces {seed}, or comes last.",
)
@tolerance_option
@counterexamples.seed_option
@counterexamples.save_option
@set_option
@debug_option
def command(
    plugin: str,
    words: tuple[str, ...],
    solution: Path | None,
    solvable: bool,
    runs: int,
    timeout: float,
    generator: str | None,
    tolerance: float,
    seed: int,
    save: Path | None,
    options: dict[str, str],
) -> None:
    """Find a small input on which your own solution is wrong.

    The solution, a FILE or a COMMAND with no shell, gets each generated input on standard input,
    and must print the plugin's answer. A class gets the input's lines as its arguments. The exit
    code is 1 for a wrong answer, a crash or a time-out.

    \b
    Examples:
      statesearch stress k-eliminations --solution Solution.java
      statesearch stress health-walk --save input.txt -- python solution.py
      statesearch stress my_puzzle.py --generator "python gen.py" -- ./my_solution
    """
    from statesearch.plugin.discovery import load_plugin
    from statesearch.verify.programs.child import generated_input, run_child
    from statesearch.verify.programs.differences import Stress
    from statesearch.verify.programs.solution import SolutionFile

    if not timeout:
        raise click.BadParameter("it must be more than 0", param_hint="--timeout")
    if bool(solution) == bool(words):
        raise click.UsageError("give either --solution FILE or -- COMMAND")
    maker = [] if generator is None else _words(generator)
    protected = ProtectedFiles([plugin, *(words or [str(solution)]), *maker])
    require_writable(save, protected)
    with private_stdout() as out, _unwinding_on_signals(), ExitStack() as cleanup:
        cleanup.enter_context(_showing_what_failed())
        loaded = load_plugin(plugin)
        run: Callable[[str], ProgramRun] = partial(run_child, words, timeout=timeout)
        if solution:
            folder = Path(cleanup.enter_context(TemporaryDirectory(prefix="statesearch-")))
            run = cleanup.enter_context(closing(SolutionFile(solution, folder, timeout)))
        with counterexamples.trying_inputs(runs) as on_run, gc_pauses.short_pauses():
            stress = Stress(loaded, run, options, tolerance, on_run, solvable)
            if maker:
                generate = partial(generated_input, maker, max(timeout, GENERATOR_SECONDS))
                tried, difference = stress.with_generator(generate, runs, seed)
            else:
                tried, difference = stress.with_strategy(runs, seed)
        if solvable and not tried:
            raise OptionError("no generated input has a way, so --solvable left none to try")
        effort = f"{counted(tried, 'input')} (--seed {seed})"
        if difference is None:
            show(out, f"No difference from {loaded.name} in {effort}.")
            return
        show(out, f"{difference.kind.capitalize()}, found in {effort}.")
        _show_difference(out, difference)
        _show_offset(out, stress)
        if isinstance(run, SolutionFile) and run.is_class and not difference.program.trouble:
            run.close()
            if not stress.compare(difference.text, difference.seed):
                show(
                    out, "In a new process, with no input before it, your answer to this is right."
                )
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
    """Draw the searches of the cases that differ, and explain them."""
    from statesearch.verify.programs.explanation import explanation

    for mismatch in difference.mismatches[:MOST_DRAWINGS]:
        result = difference.answers[mismatch.case - 1].result
        if isinstance(result, Result):
            title = "A right path" if result.solved else "No path"
            which = f" for case {mismatch.case}" if len(difference.answers) > 1 else ""
            counterexamples.show_path(out, title + which, result)
            show(out, "\n".join(explanation(result, columns(out), not difference.program.trouble)))


def _show_offset(out: TextIO, stress: Stress) -> None:
    if (offset := stress.offset) and len(stress.offsets) >= FEWEST_OFFSETS:
        amount = f"{abs(offset)} too {'high' if offset > 0 else 'low'}"
        rest = f", and right on the other {len(stress.right):,}" if stress.right else ""
        wrong = f"{'' if rest else 'all '}{len(stress.offsets):,} inputs"
        show(out, f"Every wrong answer was off by the same amount: {amount} on {wrong}{rest}.")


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
def _showing_what_failed() -> Iterator[None]:
    from statesearch.verify.programs.child import ProgramError

    try:
        yield
    except ProgramError as error:
        complain(Failure.of(error))
        show(sys.stderr, error.said, MOST_LINES)
        click.get_current_context().exit(ExitCode.BAD_INPUT)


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
