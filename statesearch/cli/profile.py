"""`statesearch profile`."""

from __future__ import annotations

from typing import Any

import click

from statesearch.cases.plugin_job import PluginJob, one_space
from statesearch.cli.batch import open_batch
from statesearch.cli.options import debug_option, plugin_argument
from statesearch.cli.search_flags import flag, search_flags, settings_of
from statesearch.verify.profiling.profile import Profile, profile_of


@click.command("profile")
@plugin_argument
@click.argument("inputs", nargs=-1, metavar="[INPUT]...", type=click.Path(readable=False))
@flag("--json", help="Print a JSON object for each case.")
@search_flags
@debug_option
def command(plugin: str, inputs: tuple[str, ...], **flags: Any) -> None:
    """Say why a search is large or slow, and which hint it lacks.

    Each case gets 8 seconds, unless --max-seconds says otherwise.

    \b
    Example:
      statesearch profile my_puzzle.py input.txt
    """
    with open_batch(plugin, flags) as batch:
        job = _Profiler(settings_of(batch.plugin, flags), batch.plugin)
        outcomes = batch.run(job, batch.cases(inputs))
        batch.describe(
            outcomes,
            flags["json"],
            vars,
            lambda found: [f"  {line}" for line in str(found).splitlines()],
        )


class _Profiler(PluginJob):
    def __call__(self, case: Any) -> Profile:
        with self.plugin.blamed():
            return profile_of(one_space(case), self.settings)
