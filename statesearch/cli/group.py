"""The group of commands. Each is the `command` of its own module, imported when asked for."""

from __future__ import annotations

import warnings
from importlib import import_module
from typing import Any, NoReturn

import click

from statesearch import __version__
from statesearch.cases.failure import ExitCode, Failure
from statesearch.cli import process
from statesearch.cli.messages import complain, show_warning
from statesearch.errors import StateSearchError, suggest
from statesearch.support.text import plain

COMMANDS = (
    "run",
    "list",
    "info",
    "new",
    "check",
    "test",
    "stress",
    "explore",
    "profile",
    "compare",
    "export",
    "cache",
)


class _Commands(click.Group):
    """Turns what a command raises into one line and an exit code."""

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        """Run as the program. A caller that shares its process, such as a test, uses `main`."""
        process.run_as_program(lambda: self.main(*args, **kwargs))

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            command: click.Command = import_module(f"{__package__}.{cmd_name}").command
            return command
        if ctx.resilient_parsing:
            return None
        ctx.fail(f"No such command {cmd_name!r}; {suggest(cmd_name, [*COMMANDS])}")

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except KeyboardInterrupt:  # click would say "Aborted!", and exit 1
            process.leave(ExitCode.INTERRUPTED)

    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings():
            warnings.showwarning = show_warning
            try:
                return super().invoke(ctx)
            except click.UsageError as error:
                if error.message.replace("\n", "").isprintable():
                    raise
                ctx.fail(plain(error.format_message()))  # it quotes a name with control characters
            except KeyboardInterrupt:
                process.leave(ExitCode.INTERRUPTED)
            except BrokenPipeError:
                process.leave(ExitCode.PIPE_CLOSED)
            except (StateSearchError, OSError, MemoryError) as error:
                failure = Failure.of(error)
                complain(failure)
                ctx.exit(failure.code)


@click.group("statesearch", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="statesearch")
def main() -> None:
    """Find optimal answers to state-space problems.

    \b
    Examples:
      statesearch list
      statesearch run wall-break-once maze.txt --draw
      statesearch new my-puzzle
    """
