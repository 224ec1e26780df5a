"""What goes to standard error: one line for each message, with controls escaped."""

from __future__ import annotations

import click

from statesearch.cases.failure import Failure
from statesearch.render.text import plain

DEBUG = "statesearch.debug"
_WARNED = "statesearch.warned"


def say(message: str) -> None:
    """Print one line on standard error, with control characters made visible."""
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
