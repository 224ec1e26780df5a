"""`statesearch run`."""

from __future__ import annotations

import click

from statesearch.cli.options import debug_option, plugin_argument, set_option
from statesearch.plugin.discovery import load_plugin
from statesearch.plugin.source import read_source
from statesearch.search import solve


@click.command("run")
@plugin_argument
@click.argument("inputs", nargs=-1)
@click.option("--engine", default="auto")
@set_option
@debug_option
def command(plugin: str, inputs: tuple[str, ...], engine: str, options: dict[str, str]) -> None:
    """Print the answer to each case of each INPUT."""
    loaded = load_plugin(plugin)
    for path in inputs or ("-",):
        for space in loaded.spaces(read_source(path, options)):
            with loaded.blamed():
                click.echo(loaded.answer(solve(space, loaded.problem.algorithm, engine)))
