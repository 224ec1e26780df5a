"""`solve` and `Search`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import inf
from os import PathLike
from typing import TYPE_CHECKING, Any, Generic

from statesearch.core.costs import plain_number
from statesearch.core.numbering import by_number
from statesearch.errors import OptionError
from statesearch.limits import Limits
from statesearch.result import Engine, Progress, Result
from statesearch.search.driver import Driver
from statesearch.search.engine_choice import missed_compilation
from statesearch.search.scope import OnProgress, current_scope
from statesearch.space import Cost, S, Space, StateSpace

if TYPE_CHECKING:
    from statesearch.plugin.algorithm import Algorithm


def solve(
    space: StateSpace[S] | Space[S],
    algorithm: str | PathLike[str] | Algorithm = "auto",
    engine: Engine = "auto",
    limits: Limits | None = None,
    ignore: Iterable[str] = (),
    on_progress: Callable[[Progress], object] | None = None,
    *,
    weight: Cost | None = None,
    width: int | None = None,
) -> Result[S]:
    """Find a cheapest path from a start to a goal.

    space: any object with `starts`, `successors` and `is_goal`.
    algorithm: `auto` takes A* where there is a heuristic, else BFS, or Dijkstra if costs differ.
    engine: `auto` interprets a small search and compiles a large one.
    limits: a search that reaches one ends with the status `limit`.
    ignore: hints to switch off, of "heuristic" and "dominance".
    on_progress: called with a `Progress` up to 20 times a second.
    weight, width: the options of `weighted-astar` and of `beam`.

    Raises SpaceError for a space that breaks the protocol, or that does not compile where that was
    asked for; OptionError for a bad argument; and whatever the space's own methods raise.

    >>> moves = lambda n: [(n + 1, 1), (n * 2, 1)]
    >>> solve(Space(starts=[1], successors=moves, is_goal=lambda n: n == 10)).path
    [1, 2, 4, 5, 10]
    """
    options = {"ignore": ignore, "weight": weight, "width": width}
    result = _FirstResult(space, algorithm, engine, limits, on_progress, **options).advance(inf)
    assert result is not None
    return result


class Search(Generic[S]):
    """The search of `solve`, a slice at a time, as for a game loop.

    It takes the arguments of `solve`, and raises what that raises.
    """

    def __init__(
        self,
        space: StateSpace[S] | Space[S],
        algorithm: str | PathLike[str] | Algorithm = "auto",
        engine: Engine = "auto",
        limits: Limits | None = None,
        ignore: Iterable[str] = (),
        on_progress: Callable[[Progress], object] | None = None,
        *,
        weight: Cost | None = None,
        width: int | None = None,
    ) -> None:
        options = {"ignore": ignore, "weight": weight, "width": width, "data_may_change": True}
        self._search = _FirstResult(space, algorithm, engine, limits, on_progress, **options)

    def advance(self, expansions: int) -> Result[S] | None:
        """Expand up to `expansions` more states. None until there is a result, then that result.

        Raises what `solve` raises, and SpaceError if data has changed under the compiled engine.
        """
        count = plain_number(expansions)
        if count is None or count < 0:
            raise OptionError(f"expansions must be 0 or more, not {expansions!r}")
        return self._search.advance(count)


class _FirstResult:
    """A driver that stops for good at its first result, within the current scope."""

    def __init__(
        self,
        space: Any,
        algorithm: str | PathLike[str] | Algorithm,
        engine: Engine,
        limits: Limits | None,
        on_progress: OnProgress,
        **options: Any,
    ) -> None:
        self._scope = current_scope.get()
        if self._scope:
            engine, limits, on_progress = self._scope.enter(space, engine, limits, on_progress)
        self._space = space
        space, self._numbering = by_number(space, signed=algorithm == "acyclic")
        self._driver = Driver(space, None, algorithm, engine, limits, on_progress, **options)
        self._result: Result[Any] | None = None

    def advance(self, expansions: float) -> Result[Any] | None:
        if self._result is None and (result := self._driver.advance(expansions)):
            self._result = result
            self._driver.close()
            if self._numbering:
                result._decode(self._space, self._numbering)
            if self._scope:
                self._scope.leave(result.stats, result.limit, missed_compilation(result))
        return self._result
