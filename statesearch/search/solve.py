"""`solve` and `Search`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import inf
from os import PathLike
from typing import TYPE_CHECKING, Any, Generic

from statesearch.core.model import model_of
from statesearch.core.numbering import by_number
from statesearch.core.settings import Engine, Settings
from statesearch.errors import OptionError, SpaceError
from statesearch.limits import Limits
from statesearch.result import Progress, Result
from statesearch.search.algorithm import cluster_of, is_signed
from statesearch.search.auto.policy import WAIT
from statesearch.search.doubts import doubt_hints, trial_seconds
from statesearch.search.driver import Driver
from statesearch.search.scope import OnProgress, current_scope
from statesearch.space import AnySpace, Cost, S, TimedSpace
from statesearch.support.numbers import plain_number

if TYPE_CHECKING:
    from statesearch.plugin.algorithm import Algorithm


def solve(
    space: AnySpace[S] | TimedSpace[S],
    algorithm: str | PathLike[str] | Algorithm = "auto",
    engine: Engine = "auto",
    limits: Limits | None = None,
    ignore: Iterable[str] = (),
    on_progress: Callable[[Progress], object] | None = None,
    *,
    weight: Cost | None = None,
    width: int | None = None,
    maximize: bool = False,
    admissible: bool = True,
    on_solution: Callable[[Result[S]], object] | None = None,
    threads: int = 1,
    cluster: Any = None,
) -> Result[S]:
    """Find a cheapest path from a start to a goal, or the one that gains most.

    space: any object with `starts`, `successors` and `is_goal`.
    algorithm: `auto` takes A* where there is a heuristic, else BFS, or Dijkstra if costs differ.
    engine: `auto` interprets a small search and compiles a large one.
    limits: a search that reaches one ends with the status `limit`.
    ignore: hints to switch off, of "heuristic" and "dominance".
    on_progress: called with a `Progress` up to 20 times a second.
    weight, width: the options of `weighted-astar` and of `beam`. A weight of `math.inf` gives
        greedy best-first search.
    maximize: the costs are gains, of any sign, and the space has no cycles. `auto` takes `acyclic`.
    admissible: False if the heuristic is only a guess. It then orders the search, no more.
    on_solution: called with a `Result` for each better path that `anytime` finds, or for the one
        path of any other algorithm.
    threads: share the search among so many cores, where that helps; 0 for all.
    cluster: a Dask client or a scheduler's address, over whose workers the states are split.
        `max_memory` is then for each worker.

    Raises SpaceError for a space that breaks the protocol, or that does not compile where that was
    asked for; OptionError for a bad argument; ConnectionError if a worker of the cluster dies; and
    whatever the space's own methods raise.

    >>> moves = lambda n: [(n + 1, 1), (n * 2, 1)]
    >>> solve(Space(starts=[1], successors=moves, is_goal=lambda n: n == 10)).path
    [1, 2, 4, 5, 10]
    """
    settings = Settings(
        algorithm,
        engine,
        limits,
        ignore,
        weight,
        width,
        maximize,
        admissible,
        threads,
        cluster_of(cluster),
    )
    return FirstResult(space, settings, on_progress, on_solution).run()


class Search(Generic[S]):
    """The search of `solve`, a slice at a time, as for a game loop.

    It takes the arguments of `solve`, and raises what that raises.
    """

    def __init__(
        self,
        space: AnySpace[S] | TimedSpace[S],
        algorithm: str | PathLike[str] | Algorithm = "auto",
        engine: Engine = "auto",
        limits: Limits | None = None,
        ignore: Iterable[str] = (),
        on_progress: Callable[[Progress], object] | None = None,
        *,
        weight: Cost | None = None,
        width: int | None = None,
        maximize: bool = False,
        admissible: bool = True,
        on_solution: Callable[[Result[S]], object] | None = None,
    ) -> None:
        settings = Settings(algorithm, engine, limits, ignore, weight, width, maximize, admissible)
        self._search = FirstResult(space, settings, on_progress, on_solution)
        self._search.driver.data_may_change = True

    def advance(self, expansions: int) -> Result[S] | None:
        """Expand up to `expansions` more states. None until there is a result, then that result.

        Raises what `solve` raises, and SpaceError if data has changed under the compiled engine.
        """
        count = plain_number(expansions)
        if count is None or count < 0:
            raise OptionError(f"expansions must be 0 or more, not {expansions!r}")
        return self._search.advance(count)


def missed_compilation(result: Result[Any]) -> bool:
    """Whether a search deserved the compiled engine, and its space kept it from that."""
    stats = result.stats
    was_refused = stats.engine_reason.startswith(("not compiled", "fell back"))
    return was_refused and stats.seconds - stats.compile_seconds >= WAIT


class FirstResult:
    """A driver that stops for good at its first result, within the current scope.

    doubts: whether to look for a wrong hint, which `check` does more thoroughly by itself.
    """

    def __init__(
        self,
        space: Any,
        settings: Settings,
        on_progress: OnProgress = None,
        on_solution: Callable[[Result[Any]], object] | None = None,
        doubts: bool = True,
    ) -> None:
        self._scope = current_scope.get()
        if self._scope:
            settings, on_progress = self._scope.enter(space, settings, on_progress)
        if on_solution is not None and not callable(on_solution):
            raise OptionError(f"on_solution must be a function of a Result, not {on_solution!r}")
        self._space, self._settings, self._on_solution = space, settings, on_solution
        self._doubts, self._has_told, self._was_left = doubts, False, False
        space, self._numbering = by_number(space, signed=is_signed(settings))
        self.driver = Driver(space, settings)
        self.driver.on_progress = on_progress
        self.driver.on_solution = self._tell if on_solution else None
        self._result: Result[Any] | None = None

    def run(self) -> Result[Any]:
        result = self.advance(inf)
        assert result is not None
        return result

    def advance(self, expansions: float) -> Result[Any] | None:
        if self._result is None and (result := self.driver.advance(expansions)):
            self.driver.close()
            self._review(result, is_final=True)
            self._result = result
            if self._on_solution and result.solved and not self._has_told:
                self._on_solution(result)
            if self._scope:
                self._scope.leave(result.stats, result.limit, missed_compilation(result))
        self._was_left = True
        return self._result

    def _tell(self, result: Result[Any]) -> None:
        assert self._on_solution is not None
        self._review(result, is_final=False)
        self._has_told = True
        self._on_solution(result)

    def _review(self, result: Result[Any], is_final: bool) -> None:
        """Put a result in the space's own states, and doubt the hints that it rests on."""
        model = self.driver.trusted
        if self._numbering:
            result._decode(self._space, self._numbering)
        if not (self._doubts and model.has_hints):
            return
        if self._numbering:
            model = self.driver.spec.view(model_of(self._space))
        try:
            has_time = is_final and result.limit not in ("max_seconds", "max_memory")
            seconds = trial_seconds(model, result.stats) if has_time else 0
            doubt_hints(self.driver, result, model, seconds)
        except SpaceError:
            if not self._was_left:
                raise
            # The caller may have changed the data, so only a new search can tell.
            FirstResult(self._space, self._settings).advance(2 * result.stats.expanded + 1)
