"""The hooks that a plugin may implement."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from statesearch.plugin.algorithm import Algorithm
    from statesearch.plugin.problem import Problem

PROJECT = "statesearch"

hookspec = pluggy.HookspecMarker(PROJECT)
hookimpl = pluggy.HookimplMarker(PROJECT)


@hookspec(firstresult=True)
def statesearch_problem() -> Problem | None:
    """Describe the problem that this plugin solves."""


@hookspec(firstresult=True)
def statesearch_algorithm() -> Algorithm | None:
    """Describe the search algorithm that this plugin adds."""
