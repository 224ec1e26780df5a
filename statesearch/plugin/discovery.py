"""Finds a plugin by its entry point's name, or by the path of its file."""

from __future__ import annotations

import runpy
from importlib.metadata import entry_points

from statesearch.plugin.hooks import PROJECT
from statesearch.plugin.loaded import Plugin


def plugin_names() -> list[str]:
    """The installed plugins, without importing any."""
    return sorted(entry_points(group=PROJECT).names)


def load_plugin(name: str) -> Plugin:
    """Import one plugin."""
    if name.endswith(".py"):
        return Plugin(name, runpy.run_path(name)["statesearch_problem"](), name)
    return Plugin(name, entry_points(group=PROJECT)[name].load().statesearch_problem(), name)
