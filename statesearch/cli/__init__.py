"""The command line. Each command is the `command` of its own module, imported when asked for."""

from __future__ import annotations

from importlib import import_module

import click

from statesearch import __version__

COMMANDS = ("run", "list", "info", "new", "check", "stress", "export", "cache")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command


@click.group(cls=_Commands)
@click.version_option(__version__, prog_name="statesearch")
def main() -> None:
    """Find optimal answers to state-space problems."""
