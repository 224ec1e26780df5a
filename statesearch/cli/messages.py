"""What goes to standard error: one harmless line for each message."""

from __future__ import annotations

import click

from statesearch.failure import Failure

DEBUG = "statesearch.debug"


def say(message: str) -> None:
    """Print one line on standard error, with control characters made visible."""
    from statesearch.render.text import plain

    click.echo(plain(message), err=True)


def complain(failure: Failure, place: str = "") -> None:
    """Print a failure, after its traceback under `--debug`."""
    if click.get_current_context().meta.get(DEBUG):
        for line in failure.traceback.splitlines():
            say(line)
    say(place + failure.message)


def show_warning(message: Warning | str, *_: object, **__: object) -> None:
    """Stands in for `warnings.showwarning`, whose file and line would be ours, not the user's."""
    say(f"warning: {message}")
