"""The base of what a command such as `run` does to each of its items."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from statesearch.errors import OptionError
from statesearch.parallel.job import Job
from statesearch.plugin.loaded import Plugin, is_function
from statesearch.result import Result

if TYPE_CHECKING:
    from statesearch.parallel.sender import Packer


@dataclass(frozen=True)
class PluginJob(Job):
    """A job that uses a plugin. The callbacks are for this process, and stay in it."""

    plugin: Plugin
    on_solution: Callable[[Result[Any]], object] | None = field(default=None, kw_only=True)

    def packer(self) -> Packer:
        from statesearch.cases.shipping import ShippedPlugin
        from statesearch.parallel.sender import Packer
        from statesearch.parallel.worker import stop_if_abandoned

        plugin = ShippedPlugin(**vars(self.plugin))
        job = replace(self, plugin=plugin, on_progress=stop_if_abandoned, on_solution=None)
        return Packer(job, [plugin.module], [plugin.problem.answer, plugin.problem.accepts])


def one_space(case: Any) -> Any:
    """The case, for a job that cannot take a function."""
    if is_function(case):
        raise OptionError("this case is a function, so it has no one space")
    return case
