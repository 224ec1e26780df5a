"""Tools for plugin authors: input strategies, and `statesearch check` as one line of pytest."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import TYPE_CHECKING, Any

from hypothesis import strategies as st

from statesearch.errors import OptionError, brief
from statesearch.limits import Limits
from statesearch.plugin.problem import Problem
from statesearch.space import AnySpace, S, TimedSpace

if TYPE_CHECKING:
    import networkx as nx

__all__ = ["check_plugin", "check_space", "grids"]

# Whether a row or a column is kept. This shrinks to False, which deletes the whole line.
_KEPT = st.sampled_from([False, *[True] * 7])


def grids(
    cells: Sequence[Any] = (0, 1),
    max_side: int = 6,
    *,
    min_side: int = 1,
) -> st.SearchStrategy[list[list[Any]]]:
    """A Hypothesis strategy of rectangles, as lists of rows. It shrinks by whole rows and columns.

    cells: what a cell may hold, the plainest first; repeat a value to make it more common.
    max_side, min_side: bounds on the number of rows and of columns.

    Raises OptionError if there are no cells, or the bounds allow no grid.
    """
    if not cells or not 1 <= min_side <= max_side:
        raise OptionError("grids needs at least one kind of cell, and 1 <= min_side <= max_side")
    side, cell = st.integers(min_side, max_side), st.sampled_from(cells)

    def kept_lines(draw: st.DrawFn, count: int) -> list[bool]:
        kept = [draw(_KEPT) for _ in range(count)]
        while sum(kept) < min_side:
            kept[kept.index(False)] = True
        return kept

    @st.composite
    def rectangles(draw: st.DrawFn) -> list[list[Any]]:
        height, width = draw(side), draw(side)
        rows, cols = kept_lines(draw, height), kept_lines(draw, width)
        whole = [[draw(cell) for _ in cols] for _ in rows]
        return [list(compress(row, cols)) for row in compress(whole, rows)]

    return rectangles()


def check_plugin(
    plugin: str | os.PathLike[str] | Problem,
    *,
    runs: int = 200,
    seed: int = 0,
    limits: Limits | None = None,
    options: Mapping[str, object] | None = None,
) -> None:
    """Raise AssertionError unless `statesearch check` would pass.

    plugin: the name of an installed one, the path of a file, or a `Problem`.
    runs, seed: how many inputs to generate, and which.
    limits: how much of each space to expand.
    options: the `--set` values for the generated inputs; examples have their own.

    Raises OptionError for a bad argument, and PluginError for a plugin that does not load.
    """
    __tracebackhide__ = True
    from statesearch.plugin.discovery import load_plugin
    from statesearch.plugin.loaded import Plugin
    from statesearch.verify.plugin_check import PluginCheck

    if not isinstance(runs, int) or runs < 1:
        raise OptionError(f"runs must be a whole number, 1 or more, not {runs!r}")
    if isinstance(plugin, Problem):
        module = getattr(plugin.parse, "__module__", None) or ""
        checks = PluginCheck(Plugin(module or "problem", plugin, module, module), limits)
    else:
        checks = PluginCheck(load_plugin(plugin), limits)
    checks.check_examples()
    checks.check_generated(runs, seed, {key: str(value) for key, value in (options or {}).items()})
    case = checks.counterexample
    if case is not None and case.error is not None:
        raise AssertionError(f"{case.error}\nIt fails on {brief(case.text)}") from case.error
    if not checks.report.ok:
        raise AssertionError(f"{checks}\nIt fails on:\n{case.text}" if case else str(checks))


def check_space(
    space: AnySpace[S] | TimedSpace[S],
    limits: Limits | None = None,
    *,
    maximize: bool = False,
    admissible: bool = True,
    algorithm: str = "auto",
    reference: nx.Graph[Any] | None = None,
) -> None:
    """Raise AssertionError, with the report, unless `cross_check` is `ok`.

    space, limits, maximize, admissible, algorithm, reference: as for `cross_check`.
    """
    __tracebackhide__ = True
    from statesearch.verify.checks import cross_check

    report = cross_check(
        space,
        limits,
        maximize=maximize,
        admissible=admissible,
        algorithm=algorithm,
        reference=reference,
    )
    if not report.ok:
        raise AssertionError(f"the space does not pass\n{report}")
