"""`statesearch new`."""

from __future__ import annotations

import click

from statesearch.cli.options import debug_option
from statesearch.render.text import plain


@click.command("new")
@click.argument("name")
@click.option("--package", is_flag=True, help="Write an installable project, with a test.")
@debug_option
def command(name: str, package: bool) -> None:
    """Write a working plugin to start from.

    It never overwrites a file.

    \b
    Examples:
      statesearch new my-puzzle
      statesearch new my-puzzle --package
    """
    from statesearch.plugin.scaffold import write_file, write_package

    for line in write_package(name) if package else write_file(name):
        click.echo(plain(line))
