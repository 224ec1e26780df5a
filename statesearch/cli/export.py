"""`statesearch export`."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from statesearch.cli.messages import say
from statesearch.cli.options import (
    COUNT,
    POSITIVE,
    debug_option,
    encoding_option,
    plugin_argument,
    require_writable,
    set_option,
)
from statesearch.cli.process import private_stdout
from statesearch.errors import LimitError, OptionError
from statesearch.plugin.loaded import is_function
from statesearch.support.files import ProtectedFiles, write_file
from statesearch.support.text import counted


@click.command("export")
@plugin_argument
@click.argument("given", metavar="INPUT", type=click.Path())
@click.argument("file", type=click.Path(dir_okay=False, writable=True, path_type=Path))
@click.option("--case", type=POSITIVE, metavar="N", help="Which case, where INPUT has several.")
@click.option(
    "--max-states", type=COUNT, metavar="N", help="The most to expand.  [default: 200000]"
)
@set_option
@encoding_option
@debug_option
def command(
    plugin: str,
    given: str,
    file: Path,
    case: int | None,
    max_states: int | None,
    options: dict[str, str],
    encoding: str | None,
) -> None:
    """Write every reachable state as GraphML or node-link JSON.

    The name of FILE ends in .graphml or .json.

    \b
    Example:
      statesearch export wall-break-once maze.txt maze.graphml
    """
    from statesearch.inputs.source import read_source
    from statesearch.limits import Limits
    from statesearch.plugin.discovery import load_plugin
    from statesearch.verify.graph_files import check_format, graph_file
    from statesearch.verify.oracle import expanded

    check_format(file)
    protected = ProtectedFiles([given, plugin])
    require_writable(file, protected)
    with private_stdout():
        loaded, source = load_plugin(plugin), read_source(given, options, encoding=encoding)
        space = _chosen(loaded.spaces(source), case, source.name)
        try:
            with loaded.blamed():
                graph = expanded(space, Limits(max_states))
                content = graph_file(space, graph, file)
        except LimitError as error:
            raise LimitError(f"{source.name}: {error}; see --max-states") from None
    protected.add(source.siblings_read)
    try:
        write_file(file, content, protected)
    except OSError as error:
        raise OptionError(f"cannot write {file}: {error.strerror}") from error
    states, edges = len(graph.states), sum(map(len, graph.edges))
    say(f"wrote {counted(states, 'state')} and {counted(edges, 'edge')} to {file}")


def _chosen(spaces: Iterable[Any], case: int | None, name: str) -> Any:
    count, chosen = 0, None
    for count, space in enumerate(spaces, 1):
        if count == (case or 1):
            chosen = space
    if chosen is None or (case is None and count > 1):
        raise OptionError(f"{name} has {counted(count, 'case')}; choose one with --case N")
    if is_function(chosen):
        raise OptionError(f"case {case or 1} of {name} is a function, so it has no one graph")
    return chosen
