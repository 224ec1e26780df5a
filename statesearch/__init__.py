"""Describe a problem in plain Python; get the optimal answer at compiled speed.

The names in `__all__`, and `statesearch.testing`, are the public API. Every other module is
private. Names load on first use, so that a small run pays only for what it needs.
"""

from importlib import import_module

from statesearch import stored  # noqa: F401 - it finds the modules that old pickles name
from statesearch.support import processes  # noqa: F401 - a fork may come during any later import

TYPE_CHECKING = False  # importing `typing` would delay the command line's handling of Ctrl-C
if TYPE_CHECKING:
    from statesearch.core.settings import Engine
    from statesearch.drawing import Drawing
    from statesearch.errors import (
        InputError,
        LimitError,
        OptionError,
        PluginError,
        SpaceError,
        StateSearchError,
    )
    from statesearch.graphs.frozen import FrozenGraph
    from statesearch.graphs.view import from_networkx
    from statesearch.grid.grid import Grid
    from statesearch.inputs.cleaning import cleaned, is_title, split_cells
    from statesearch.inputs.grids.reader import read_grids
    from statesearch.inputs.scalars import parse_bool, parse_number, parse_whole
    from statesearch.inputs.source import Source
    from statesearch.limits import Limits
    from statesearch.parallel.many import solve_many
    from statesearch.plugin.algorithm import Algorithm, Task
    from statesearch.plugin.hooks import hookimpl
    from statesearch.plugin.option import Option
    from statesearch.plugin.problem import Example, Problem
    from statesearch.questions import (
        Distances,
        OptimalDag,
        Tradeoffs,
        count_paths,
        distances,
        optimal_dag,
        shortest_paths,
        tradeoffs,
    )
    from statesearch.render.picture import save_picture
    from statesearch.result import Progress, Result, Stats, Status, Step
    from statesearch.search.solve import Search, solve
    from statesearch.space import Bits, Edge, Space, StateSpace
    from statesearch.verify.checks import cross_check
    from statesearch.verify.oracle import to_networkx
    from statesearch.verify.profiling.profile import Profile, profile
    from statesearch.verify.report import Finding, Report

__version__ = "0.2.0"

__all__ = [
    "Algorithm",
    "Bits",
    "Distances",
    "Drawing",
    "Edge",
    "Engine",
    "Example",
    "Finding",
    "FrozenGraph",
    "Grid",
    "InputError",
    "LimitError",
    "Limits",
    "OptimalDag",
    "Option",
    "OptionError",
    "PluginError",
    "Problem",
    "Profile",
    "Progress",
    "Report",
    "Result",
    "Search",
    "Source",
    "Space",
    "SpaceError",
    "StateSearchError",
    "StateSpace",
    "Stats",
    "Status",
    "Step",
    "Task",
    "Tradeoffs",
    "cleaned",
    "count_paths",
    "cross_check",
    "distances",
    "from_networkx",
    "hookimpl",
    "is_title",
    "optimal_dag",
    "parse_bool",
    "parse_number",
    "parse_whole",
    "profile",
    "read_grids",
    "save_picture",
    "shortest_paths",
    "solve",
    "solve_many",
    "split_cells",
    "to_networkx",
    "tradeoffs",
]

_HOMES = {
    "parallel.many": "solve_many",
    "drawing": "Drawing",
    "errors": "InputError LimitError OptionError PluginError SpaceError StateSearchError",
    "graphs.frozen": "FrozenGraph",
    "graphs.view": "from_networkx",
    "grid.grid": "Grid",
    "inputs.grids.reader": "read_grids",
    "limits": "Limits",
    "plugin.algorithm": "Algorithm Task",
    "plugin.hooks": "hookimpl",
    "plugin.option": "Option",
    "plugin.problem": "Example Problem",
    "inputs.scalars": "parse_bool parse_number parse_whole",
    "inputs.cleaning": "cleaned is_title split_cells",
    "inputs.source": "Source",
    "questions": "count_paths distances optimal_dag shortest_paths tradeoffs",
    "questions.dag": "OptimalDag",
    "questions.pareto": "Tradeoffs",
    "questions.reach": "Distances",
    "verify.report": "Finding Report",
    "render.picture": "save_picture",
    "core.settings": "Engine",
    "result": "Progress Result Stats Status Step",
    "search.solve": "Search solve",
    "space": "Bits Edge Space StateSpace",
    "verify.checks": "cross_check",
    "verify.profiling.profile": "Profile profile",
    "verify.oracle": "to_networkx",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                value = globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
