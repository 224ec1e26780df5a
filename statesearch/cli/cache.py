"""`statesearch cache`."""

from __future__ import annotations

import click

from statesearch.errors import OptionError
from statesearch.jit.backend import disk
from statesearch.support.text import plain


@click.command("cache")
@click.option("--clear", is_flag=True, help="Remove every entry.")
def command(clear: bool) -> None:
    """Show or clear the cache of machine code.

    \b
    Example:
      statesearch cache --clear
    """
    if clear:
        try:
            disk.clear()
        except OSError as error:
            raise OptionError(f"cannot remove {error.filename}: {error.strerror}") from None
    sizes = [status.st_size for _, status in disk.entries()]
    click.echo(f"folder:  {plain(str(disk.folder()))}")
    click.echo(f"entries: {len(sizes)}")
    click.echo(f"size:    {sum(sizes) / 1e6:.2f} MB of at most {disk.MAX_BYTES / 1e6:.0f} MB")
