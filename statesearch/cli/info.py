"""`statesearch info`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from inspect import getdoc
from textwrap import indent

import click

from statesearch.cases.values import harmless
from statesearch.cli import process
from statesearch.cli.options import debug_option, plugin_argument
from statesearch.plugin.discovery import load_plugin
from statesearch.plugin.loaded import Plugin


@click.command("info")
@plugin_argument
@debug_option
def command(plugin: str) -> None:
    """Show what a plugin solves, with its examples.

    \b
    Example:
      statesearch info health-walk
    """
    with process.private_stdout() as out:
        print(harmless("\n\n".join(_paragraphs(load_plugin(plugin)))), file=out)


def _paragraphs(plugin: Plugin) -> Iterator[str]:
    problem = plugin.problem
    yield f"{plugin.name}: {problem.summary}"
    if about := getdoc(sys.modules[plugin.module]):
        yield about
    inputs = "yes" if problem.inputs else "no"
    yield f"from: {plugin.origin}\nalgorithm: {problem.algorithm}\ngenerates inputs: {inputs}"
    for number, example in enumerate(problem.examples, 1):
        options = "".join(f" --set {key}={value}" for key, value in example.options.items())
        yield (
            f"Example {number}{options and ', with'}{options}:\n{_block(example.text)}\n"
            f"Answer:\n{_block(example.answer)}"
        )


def _block(text: str) -> str:
    return indent(text.strip("\n"), "  ")
