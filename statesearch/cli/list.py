"""`statesearch list`."""

from __future__ import annotations

import json

import click

from statesearch.cases.failure import Failure
from statesearch.cli import process
from statesearch.cli.messages import show_traceback
from statesearch.cli.options import debug_option
from statesearch.plugin.discovery import load_plugin, plugin_names
from statesearch.support.text import plain


@click.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON array, an object a plugin.")
@debug_option
def command(as_json: bool) -> None:
    """List the installed plugins.

    \b
    Example:
      statesearch list --json
    """
    with process.private_stdout() as out:
        rows = [_row(name) for name in plugin_names()]
        if as_json:
            print(json.dumps(rows), file=out)
            return
        width = max((len(plain(row["name"])) for row in rows), default=0)
        for row in rows:
            summary = f"broken: {row['error']}" if row["error"] else row["summary"]
            print(f"{plain(row['name']):{width}}  {plain(summary)}", file=out)


def _row(name: str) -> dict[str, str | None]:
    try:
        plugin = load_plugin(name)
    except Exception as error:
        failure = Failure.of(error)
        show_traceback(failure)
        return {"name": name, "summary": None, "origin": None, "error": failure.message}
    return {"name": name, "summary": plugin.problem.summary, "origin": plugin.origin, "error": None}
