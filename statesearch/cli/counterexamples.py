"""What the commands that look for faults share: the seed, the bar, and showing what they find."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from statesearch.cli.messages import say, show
from statesearch.cli.options import COUNT
from statesearch.cli.process import columns, shared_stdout
from statesearch.cli.progress import ProgressLine, erase_progress
from statesearch.support.files import ProtectedFiles, create_file, write_file

if TYPE_CHECKING:
    from statesearch.result import Result


seed_option = click.option(
    "--seed",
    type=COUNT,
    metavar="N",
    default=lambda: int.from_bytes(os.urandom(2)),
    help="Repeat the inputs of an earlier run.  [default: a new one each time]",
)


save_option = click.option(
    "--save",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    metavar="FILE",
    help="Where to save a failing input.  [default: a new file, PLUGIN-counterexample.txt]",
)


@contextmanager
def trying_inputs(runs: int) -> Iterator[Callable[[int, object], None]]:
    """Keep Hypothesis's files out of the user's folder. Gives an `on_run` that shows progress."""
    from tempfile import TemporaryDirectory

    from hypothesis.configuration import set_hypothesis_home_dir

    line = ProgressLine(runs)

    def on_run(tried: int, fault: object) -> None:
        line.show(f"{'shrinking a failure' if fault else 'trying inputs'} {tried}/{runs}", tried)

    with TemporaryDirectory() as folder:
        set_hypothesis_home_dir(folder)
        try:
            yield on_run
        finally:
            set_hypothesis_home_dir(None)
            erase_progress()


def show_path(out: TextIO, title: str, result: Result[Any]) -> None:
    """Draw a search under a title."""
    from statesearch.render.terminal import color_wanted, draw_text

    drawing = draw_text(result, width=columns(out), color=color_wanted(out))
    print(f"\n{title}:\n{drawing}", file=out)


def save_input(
    out: TextIO, text: str, plugin: str, path: Path | None, protected: ProtectedFiles
) -> None:
    """Write a failing input. Without a path it overwrites nothing; it has been printed anyway."""
    try:
        if path is None:
            path = _write_new(text.encode(), f"{plugin}-counterexample")
        else:
            with shared_stdout(out):
                write_file(path, text.encode(), protected)
    except OSError as error:
        say(f"warning: the input was not saved: {error.filename or path}: {error.strerror}")
    else:
        show(out, f"\nSaved the input as {path}")


def _write_new(data: bytes, stem: str) -> Path:
    for number in count(1):
        path = Path(f"{stem}.txt" if number == 1 else f"{stem}-{number}.txt")
        with suppress(FileExistsError):
            create_file(path, data)
            break
        if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
            break
    return path
