"""`optimal_dag`: every optimal path at once."""

from __future__ import annotations

import pickle
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import asdict, replace
from functools import cached_property
from math import inf
from typing import Any, Generic

from statesearch.core.budget import LimitReached
from statesearch.core.edges import SAME_MOVES, Moves, blame, checked_edges, walked
from statesearch.core.keys import KeyedSet, without_key
from statesearch.core.model import Model, methods_of
from statesearch.core.numbering import refuse_negative_edge
from statesearch.core.rounding import MOST_ROUNDING, error_of_sum
from statesearch.core.settings import Engine, Settings
from statesearch.engines.algorithms import BUILT_IN
from statesearch.errors import OptionError, SpaceError, brief
from statesearch.limits import Limits
from statesearch.questions.doubts import doubt_heuristic
from statesearch.questions.path_graph import END, CycleFound, PathGraph
from statesearch.questions.question import Question
from statesearch.questions.ties import check_tolerance, margin_for, widest_margin, within
from statesearch.questions.visited import VisitedGraph
from statesearch.result import Progress, Stats, Step
from statesearch.search.driver import Driver
from statesearch.space import AnySpace, Cost, S
from statesearch.stored import Stored, blank


class OptimalDag(Stored, Generic[S]):
    """The moves that lie on an optimal path. Zero-cost edges can close cycles among them.

    cost: that of each path; None when there is none.
    """

    def __init__(
        self,
        cost: Cost | None,
        graph: PathGraph,
        stats: Stats,
        limits: Limits | None,
        successors: Moves | None,
        tolerance: float | None,
    ) -> None:
        self.cost: float | None = cost
        self.stats = stats
        self._graph, self._limits = graph, limits
        self._successors, self._tolerance = successors, tolerance

    @cached_property
    def states(self) -> frozenset[S]:
        """The states through which a goal can be reached at the optimal cost."""
        return frozenset(self._graph.states[1:])

    def count(self) -> int:
        """How many paths `paths` gives, in time that is linear in the graph.

        Raises SpaceError where optimal moves form a cycle, which makes counting intractable.
        """
        try:
            with self._question("count") as question:
                return self._graph.count(question.budget)
        except CycleFound as cycle:
            raise SpaceError(
                "cannot count the optimal paths: a zero-cost cycle through"
                f" {brief(cycle.args[0][0])} lies among them, which makes counting intractable;"
                " they can still be listed"
            ) from None

    def steps(self, state: S) -> list[Step[S]]:
        """The moves out of `state` that stay on an optimal path, in the order of `successors`.

        There are none from a state that is on no such path. Raises OptionError in a graph that was
        pickled without its labels.
        """
        if self._successors is None:
            raise OptionError("this graph was stored without its labels; call optimal_dag again")
        if (number := self._numbers.get(state)) is None:
            return []
        graph = self._graph
        onward = {graph.states[each]: each for each in graph.following[number] if each != END}
        edges = checked_edges(self._successors, state) if onward else ()
        steps = [Step(*edge) for edge in edges if edge[0] in onward]
        least = dict.fromkeys(onward, inf)
        for step in steps:
            least[step.state] = min(step.cost, least[step.state])
        margin = widest_margin(self.cost, self._tolerance)
        for child, cost in least.items() if graph.paid else ():
            total, then = graph.paid[number] + cost, graph.paid[onward[child]]
            if not (within(total, then, margin) and within(then, total, margin)):
                cause = f"no longer yields {brief(child)} at the same cost; {SAME_MOVES}"
                raise blame(self._successors, "successors", state, cause)
        return [step for step in steps if self._ties(step.cost, least[step.state])]

    def _ties(self, cost: Cost, least: Cost) -> bool:
        error = error_of_sum([cost]) + error_of_sum([least])
        return within(cost, least, margin_for(least, self._tolerance, error))

    @cached_property
    def _numbers(self) -> dict[S, int]:
        return {state: number for number, state in enumerate(self._graph.states) if number != END}

    def _to_data(self) -> dict[str, Any]:
        """The space itself may not pickle, so its moves go as a table, if their labels allow."""
        steps = None
        with suppress(Exception):
            table = {state: list(map(tuple, self.steps(state))) for state in self._numbers}
            pickle.dumps([label for moves in table.values() for _, _, label in moves])
            steps = table
        own = {"cost": self.cost, "stats": asdict(self.stats), "limits": self._limits}
        return vars(self._graph) | own | {"steps": steps, "tolerance": self._tolerance}

    def _from_data(self, data: dict[str, Any]) -> None:
        graph, steps = PathGraph(), data["steps"]
        graph.states, graph.following = data["states"], data["following"]
        graph.starts, graph.paid = data["starts"], data.get("paid", ())
        self.cost, self.stats = data["cost"], Stats(**data["stats"])
        self._graph, self._limits = graph, data["limits"]
        self._successors = None if steps is None else steps.get
        self._tolerance = data.get("tolerance", MOST_ROUNDING)

    def paths(self) -> Iterator[list[S]]:
        """Each optimal path that repeats no state, once, as it is asked for."""
        question = self._question("paths")
        yield from question.lazily(self._graph.paths(question.budget))

    def _question(self, method: str) -> Question:
        question = Question(f"optimal_dag().{method}()", None, Settings(limits=self._limits))
        question.lower_bound = self.cost
        question.account(self.stats)
        return question

    def __repr__(self) -> str:
        return f"<OptimalDag: cost={brief(self.cost)}, {len(self._graph.states) - 1:,} states>"


class KeyedDag(OptimalDag[S]):
    """That of a space with a `state_key`. It has one state for each key."""

    def __init__(self, dag: OptimalDag[Any], space: Any) -> None:
        self.cost, self.stats, self._dag = dag.cost, dag.stats, dag
        self._space, self._model = space, methods_of(space)

    @cached_property
    def states(self) -> Any:
        """A read-only set, in which any state with one of the keys is found."""
        return KeyedSet(self._dag.states, self._model.held)

    def count(self) -> int:
        return self._dag.count()

    def steps(self, state: S) -> list[Step[S]]:
        steps = self._dag.steps(self._model.held(state))
        return [step._replace(state=without_key(step.state)) for step in steps]

    def paths(self) -> Iterator[list[S]]:
        for path in self._dag.paths():
            yield list(map(without_key, walked(self._model.successors, path)))

    def _to_data(self) -> dict[str, Any]:
        states = list(map(without_key, self._dag._graph.states))
        return self._dag._to_data() | {"states": states, "steps": None, "space": self._space}

    def _from_data(self, data: dict[str, Any]) -> None:
        model, dag = methods_of(data["space"]), blank("OptimalDag")
        assert isinstance(dag, OptimalDag)
        dag._from_data(data | {"states": [None, *map(model.held, data["states"][1:])]})
        dag._successors = model.successors
        KeyedDag.__init__(self, dag, data["space"])

    def __repr__(self) -> str:
        return repr(self._dag)


def optimal_dag(
    space: AnySpace[S],
    *,
    engine: Engine = "auto",
    limits: Limits | None = None,
    ignore: Iterable[str] = (),
    on_progress: Callable[[Progress], object] | None = None,
    tolerance: float | None = None,
) -> OptimalDag[S]:
    """Every cheapest path from a start to a goal.

    space, engine, on_progress: as for `solve`.
    limits: for all the work behind the answer.
    ignore: "heuristic" switches that hint off. Dominance, which drops ties, is never used.
    tolerance: two float ways to a state tie when they differ by this share of the optimal cost;
        by default, when they differ by their rounding error.

    Raises LimitError at a limit, and whatever `solve` raises.

    >>> moves = lambda n: [(n + 1, 1), (n + 2, 2)]
    >>> optimal_dag(Space([0], moves, lambda n: n == 100)).count()
    573147844013817084101
    """
    check_tolerance(tolerance)
    refuse_negative_edge(space)
    settings = Settings(engine=engine, limits=limits, ignore=ignore)
    with Question("optimal_dag", space, settings, on_progress) as question:
        model = replace(question.model(), dominance=None)
        with closing(question.driver(model, record=True)) as driver:
            first, seconds = question.best_path(driver)
            doubt_heuristic(model, seconds)
            best, graph = first.cost, PathGraph()
            del first  # it holds the search tree
            if best is not None:
                graph = _paths_of_cost(best, driver, model, question, tolerance)
    dag: OptimalDag[S]
    dag = OptimalDag(best, graph, question.close(), limits, model.successors, tolerance)
    return KeyedDag(dag, space) if model.state_key else dag


def _paths_of_cost(
    best: Cost, driver: Driver, model: Model, question: Question, tolerance: float | None
) -> PathGraph:
    question.lower_bound, budget = best, question.budget
    margin = widest_margin(best, tolerance)
    # Rounding in cost + heuristic must not hide a state, however low the tolerance.
    reach = _above(best, margin + (widest_margin(best, None) if model.heuristic else 0))
    end, visits = driver.run_up_to(reach), driver.visits
    question.account(end.stats)
    if end.limit not in (None, "max_cost"):
        raise LimitReached(end.limit)
    # Where all moves cost the same, and more than 0, none leads from the last layer to a goal.
    has_layers = best > 0 and BUILT_IN[end.stats.algorithm].if_costs_differ
    sources = bisect_left(visits.costs(), best) if has_layers else None
    visited = VisitedGraph(model, visits, question, margin, sources)
    graph = visited.cheapest_paths(tolerance, budget)
    graph.paid = paid = [0]
    for number, state in enumerate(visited.table.states(graph.states[1:]), 1):
        budget.check()
        paid.append(visited.costs[graph.states[number]])
        graph.states[number] = state
    return graph


def _above(cost: Cost, margin: float) -> Cost:
    """A limit that lets in `cost` and the floats that tie with it."""
    kind = float if isinstance(cost, int) and cost < 2**53 else type(cost)
    return cost + kind(margin)
