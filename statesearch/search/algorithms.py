"""The algorithms by name, and what each needs of a space."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from importlib import import_module

from statesearch.core.model import Model
from statesearch.core.run import Run, Slices

GROUP = "statesearch.algorithms"


@dataclass(frozen=True)
class Method:
    """An algorithm as the driver runs it.

    interpreted: the generator function, or "module:function" under `statesearch.engines.interpreted`.
    kernel: the compiled loop that does the same, if there is one.
    hints: those that it uses; the rest are taken from the model.
    exact: whether its paths are always the cheapest.
    """

    name: str
    interpreted: str | Callable[[Model, Run], Slices]
    kernel: str | None = None
    hints: tuple[str, ...] = ("heuristic", "dominance")
    exact: bool = True

    def start(self, model: Model, run: Run) -> Slices:
        """Begin in the interpreted engine."""
        search = self.interpreted
        if isinstance(search, str):
            module, _, name = search.partition(":")
            function: Callable[[Model, Run], Slices] = getattr(
                import_module(f"statesearch.engines.interpreted.{module}"), name
            )
            return function(model, run)
        return search(model, run)

    def view(self, model: Model) -> Model:
        """The model without the hints that this algorithm leaves alone."""
        if model.heuristic and "heuristic" not in self.hints:
            model = replace(model, heuristic=None)
        if model.dominance and "dominance" not in self.hints:
            model = replace(model, dominance=None)
        return model


BUILT_IN = {
    method.name: method
    for method in (
        Method("bfs", "bfs:bfs", "bfs", ("dominance",)),
        Method("dijkstra", "best_first:best_first", "best_first", ("dominance",)),
        Method("astar", "best_first:best_first", "best_first"),
        Method("idastar", "idastar:idastar", "idastar", ("heuristic",)),
        Method("bidirectional", "bidirectional:bidirectional", None, ()),
        Method("weighted-astar", "best_first:best_first", "best_first", exact=False),
        Method("beam", "best_first:best_first", exact=False),
    )
}


def algorithm_names() -> list[str]:
    """The built-in algorithms, then the installed ones, none of which is imported."""
    from statesearch.plugin.entries import entries

    return [*BUILT_IN, *sorted({entry.name for entry in entries(GROUP)}.difference(BUILT_IN))]


def method_for(algorithm: object, model: Model) -> Method:
    """The algorithm to begin with. Under `auto`, BFS gives way to Dijkstra if costs differ."""
    if algorithm == "auto":
        return BUILT_IN["astar" if model.heuristic else "bfs"]
    return method_named(algorithm)


def method_named(algorithm: object) -> Method:
    """A built-in or an installed algorithm, that of a `.py` file, or an `Algorithm` itself."""
    if isinstance(algorithm, str) and algorithm in BUILT_IN:
        return BUILT_IN[algorithm]
    # The one import that points up to the plugins, made only when one of them is asked for.
    from statesearch.plugin.algorithm import added_method

    return added_method(algorithm)
