"""Prints messages on standard error, and findings on standard output, with controls escaped."""

from __future__ import annotations

from typing import TextIO

import click

from statesearch.cases.failure import Failure
from statesearch.cli.progress import erase_progress
from statesearch.support.text import clipped, plain

MOST_LINES = 60
DEBUG = "statesearch.debug"
_WARNED = "statesearch.warned"


def say(message: str) -> None:
    """Print one line on standard error, with control characters made visible."""
    erase_progress()
    click.echo(plain(message), err=True)


def show_traceback(failure: Failure) -> None:
    """Print the traceback, under `--debug`."""
    if click.get_current_context().meta.get(DEBUG):
        for line in failure.traceback.splitlines():
            say(line)


def complain(failure: Failure) -> None:
    """Print a failure."""
    show_traceback(failure)
    say(failure.message)


def show_warning(message: Warning | str, *_: object, **__: object) -> None:
    """Stands in for `warnings.showwarning`, whose file and line would be ours, not the user's."""
    context = click.get_current_context(silent=True)  # a library's thread has none
    said = context.meta.setdefault(_WARNED, set()) if context else set()
    if (text := " ".join(str(message).split())) not in said:
        said.add(text)
        say(f"warning: {text}")


def show(out: TextIO, text: str, most: int | None = None) -> None:
    """Print lines with their control characters escaped; with `most`, only so many."""
    erase_progress()
    lines = text.expandtabs().splitlines()
    for line in lines[:most]:
        print(plain(line if most is None else clipped(line, 500)), file=out)
    if most is not None and len(lines) > most:
        print(f"... and {len(lines) - most:,} more lines", file=out)


def show_answer(out: TextIO, title: str, answer: str) -> None:
    """Print an answer after its title, or under it if it has several lines."""
    answer = answer.strip() or "(nothing)"
    margin = "\n" + " " * (len(title) - len(title.lstrip()))
    shown = f"\n{answer}".replace("\n", margin) if "\n" in answer else f" {answer}"
    show(out, title + shown, MOST_LINES)
