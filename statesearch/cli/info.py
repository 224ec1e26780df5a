"""`statesearch info`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from inspect import getdoc
from itertools import starmap
from textwrap import indent

import click

from statesearch.cli import process
from statesearch.cli.options import debug_option, plugin_argument
from statesearch.plugin.discovery import load_plugin
from statesearch.plugin.loaded import Plugin
from statesearch.plugin.option import Option, as_typed, choices_of
from statesearch.support.text import escape_controls


@click.command("info")
@plugin_argument
@debug_option
def command(plugin: str) -> None:
    """Show what a plugin solves, with its options and examples.

    \b
    Example:
      statesearch info health-walk
    """
    with process.private_stdout() as out:
        print(escape_controls("\n\n".join(_paragraphs(load_plugin(plugin)))), file=out)


def _paragraphs(plugin: Plugin) -> Iterator[str]:
    problem = plugin.problem
    yield f"{plugin.name}: {problem.summary}"
    if about := getdoc(sys.modules[plugin.module]):
        yield about
    inputs = "yes" if problem.inputs else "no"
    yield f"from: {plugin.origin}\nalgorithm: {problem.algorithm}\ngenerates inputs: {inputs}"
    if problem.options:
        yield "\n".join(["Options:", *starmap(_option_line, problem.options.items())])
    for number, example in enumerate(problem.examples, 1):
        options = "".join(f" --set {key}={value}" for key, value in example.options.items())
        yield (
            f"Example {number}{options and ', with'}{options}:\n{_block(example.text)}\n"
            f"Answer:\n{_block(example.answer)}"
        )


def _option_line(key: str, option: Option) -> str:
    kinds: dict[object, str] = {int: "INT", float: "NUMBER"}
    form = "|".join(choices_of(option)) or kinds.get(option.convert, "VALUE")
    default = "required" if option.required else f"default: {as_typed(option.default)}"
    about = option.help if option.default is None else f"{option.help} [{default}]".lstrip()
    return f"  --set {key}={form}  {about}".rstrip()


def _block(text: str) -> str:
    return indent(text.strip("\n"), "  ")
