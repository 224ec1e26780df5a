"""`statesearch new`."""

from __future__ import annotations

import click

from statesearch import __version__
from statesearch.cli.options import debug_option
from statesearch.cli.scaffold import TEMPLATES, new_file, new_package
from statesearch.support.text import plain


@click.command("new")
@click.argument("name")
@click.option(
    "--template",
    type=click.Choice(list(TEMPLATES)),
    default="grid",
    help="A walk on a grid (the default), a contest problem with T cases, or a board with no grid.",
)
@click.option("--package", is_flag=True, help="Write an installable project, with a test.")
@debug_option
def command(name: str, template: str, package: bool) -> None:
    """Write a working plugin to start from.

    It never overwrites a file.

    \b
    Examples:
      statesearch new my-puzzle
      statesearch new my-puzzle --template cases --package
    """
    for line in new_package(name, template, __version__) if package else new_file(name, template):
        click.echo(plain(line))
