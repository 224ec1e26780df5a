"""`solve` and `Search`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from os import PathLike
from typing import TYPE_CHECKING, Generic

from statesearch.core.edges import plain_number
from statesearch.core.model import model_of
from statesearch.core.numbering import by_number
from statesearch.errors import OptionError
from statesearch.limits import Limits
from statesearch.result import Progress, Result
from statesearch.search.driver import Driver
from statesearch.space import Cost, S, Space, StateSpace

if TYPE_CHECKING:
    from statesearch.plugin.algorithm import Algorithm


class Search(Generic[S]):
    """The search of `solve`, a slice at a time, as for a game loop. The arguments are the same."""

    def __init__(
        self,
        space: StateSpace[S] | Space[S],
        algorithm: str | PathLike[str] | Algorithm = "auto",
        engine: str = "auto",
        limits: Limits | None = None,
        ignore: Iterable[str] = (),
        on_progress: Callable[[Progress], object] | None = None,
        *,
        weight: Cost | None = None,
        width: int | None = None,
    ) -> None:
        self._space = space
        space, self._numbering = by_number(space, signed=algorithm == "acyclic")
        model = model_of(space, ignore)
        self._driver = Driver(
            space, model, algorithm, engine, limits, on_progress, weight=weight, width=width
        )
        self._result: Result[S] | None = None

    def advance(self, expansions: int) -> Result[S] | None:
        """Expand up to that many more states. None until there is a result, then that result."""
        count = plain_number(expansions)
        if count is None or count < 0:
            raise OptionError(f"expansions must be 0 or more, not {expansions!r}")
        if self._result is None:
            self._result = self._driver.advance(count)
            if self._result is not None:
                self._driver.close()
                if self._numbering:
                    self._result._decode(self._space, self._numbering)
        return self._result


def solve(
    space: StateSpace[S] | Space[S],
    algorithm: str | PathLike[str] | Algorithm = "auto",
    engine: str = "auto",
    limits: Limits | None = None,
    ignore: Iterable[str] = (),
    on_progress: Callable[[Progress], object] | None = None,
    *,
    weight: Cost | None = None,
    width: int | None = None,
) -> Result[S]:
    """Find a cheapest path from a start to a goal.

    algorithm: `auto` takes A* where there is a heuristic, else BFS, or Dijkstra if costs differ.
    engine: `auto` interprets a small search and compiles a large one.
    ignore: hints to switch off, of "heuristic" and "dominance".
    on_progress: called with a `Progress` up to 20 times a second.
    weight, width: the settings of `weighted-astar` and of `beam`.

    >>> moves = lambda n: [(n + 1, 1), (n * 2, 1)]
    >>> solve(Space(starts=[1], successors=moves, is_goal=lambda n: n == 10)).path
    [1, 2, 4, 5, 10]
    """
    searched, numbering = by_number(space, signed=algorithm == "acyclic")
    model = model_of(searched, ignore)
    driver = Driver(
        searched, model, algorithm, engine, limits, on_progress, weight=weight, width=width
    )
    try:
        result = driver.next_result()
    finally:
        driver.close()
    if numbering:
        result._decode(space, numbering)
    return result
