"""What a puzzle's maker wants to know of a whole space, from one search each way."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from statesearch.core.budget import Budget
from statesearch.core.keys import without_key
from statesearch.core.model import HINTS
from statesearch.core.numbering import refuse_negative_edge
from statesearch.core.settings import Settings
from statesearch.questions.path_graph import CycleFound
from statesearch.questions.question import Question
from statesearch.questions.reach import Distances, costs_to_goal, whole_graph
from statesearch.questions.visited import VisitedGraph
from statesearch.result import Stats
from statesearch.search.scope import OnProgress
from statesearch.space import Cost

HARDEST_STATES = 5


@dataclass(frozen=True)
class Survey:
    """All of it concerns the reachable states.

    dead_ends: how many have no way to a goal.
    layers: how many there are at each cost from the starts.
    hardest_cost, hardest_states: the highest cost to a goal, and some states that have it.
    optimal_paths: None where a cycle of free moves lies among them.
    """

    states: int
    goals: int
    dead_ends: int
    layers: dict[Cost, int]
    hardest_cost: Cost | None
    hardest_states: list[Any]
    optimal_paths: int | None
    stats: Stats


def survey(space: Any, settings: Settings, on_progress: OnProgress) -> Survey:
    """Raises LimitError at a limit, and whatever `solve` raises."""
    refuse_negative_edge(space)
    with Question("explore", space, replace(settings, ignore=HINTS), on_progress) as question:
        graph = whole_graph(question.model(), question)
        end, solvable = costs_to_goal(graph, question)
        question.raise_if_limited(end)
        optimal_paths = _optimal_paths(graph, question.budget)
    costs = solvable.costs()
    last = range(len(costs) - 1, -1, -1)
    hardest = [each for each in islice(last, HARDEST_STATES) if costs[each] == costs[-1]]
    return Survey(
        states=len(graph.table),
        goals=len(graph.goals),
        dead_ends=len(graph.table) - len(solvable),
        layers=Distances(graph.table, question.stats).layers(),
        hardest_cost=costs[-1] if hardest else None,
        hardest_states=list(map(without_key, solvable.states(hardest[::-1]))),
        optimal_paths=optimal_paths,
        stats=question.close(),
    )


def _optimal_paths(graph: VisitedGraph, budget: Budget) -> int | None:
    """The count of `optimal_dag`, from the edges that are already at hand."""
    try:
        return graph.cheapest_paths(None, budget).count(budget)
    except CycleFound:
        return None
