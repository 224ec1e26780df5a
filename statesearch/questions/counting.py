"""`count_paths`: how many ways there are, whatever they cost."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from statesearch.core.adapters import standing_for
from statesearch.core.edges import Moves
from statesearch.core.model import HINTS
from statesearch.core.settings import Engine, Settings
from statesearch.errors import SpaceError, brief
from statesearch.limits import Limits
from statesearch.questions.path_graph import CycleFound, PathGraph
from statesearch.questions.question import Question
from statesearch.questions.reach import whole_graph
from statesearch.result import Progress
from statesearch.space import AnySpace, S

SHOWN_STATES = 8


def count_paths(
    space: AnySpace[S],
    *,
    engine: Engine = "auto",
    limits: Limits | None = None,
    on_progress: Callable[[Progress], object] | None = None,
) -> int:
    """The exact number of paths from a start to a goal. Costs and hints play no part.

    space, engine, on_progress: as for `solve`.
    limits: for all the work behind the answer; `max_cost` does not apply.

    Raises SpaceError if a cycle lies on such a path, LimitError at a limit, and whatever `solve`
    raises.

    >>> steps = lambda n: [(n + 1, 1), (n + 2, 1)] if n < 10 else []
    >>> count_paths(Space([0], steps, lambda n: n == 10))
    89
    """
    question = Question("count_paths", space, Settings("auto", engine, limits, HINTS), on_progress)
    try:
        with question:
            model, budget = question.model(), question.budget
            moves = _at_equal_costs(model.successors)
            model = replace(model, successors=moves, has_unequal_costs=False)
            visited = whole_graph(model, question)
            sources = visited.incoming.sources
            count = PathGraph().build(visited.starts, visited.goals, sources, budget).count(budget)
    except CycleFound as cycle:
        positions = cycle.args[0]
        shown = [*map(brief, visited.table.states(positions[:SHOWN_STATES]))]
        shown += ["..."] * (len(positions) > SHOWN_STATES)
        raise SpaceError(
            f"cannot count the paths: the cycle {' -> '.join(shown)} lies on the way to a goal,"
            " so there is no end to them; optimal_dag(space).count() counts the cheapest"
        ) from None
    question.close()
    return count


def _at_equal_costs(successors: Moves) -> Moves:
    """The same moves for breadth-first search, even if their costs are negative."""

    def moves(state: object) -> Iterator[Any]:
        for edge in successors(state):
            if isinstance(edge, (tuple, list)) and 2 <= len(edge) <= 3:
                yield edge[0], 1
            else:
                yield edge  # for the search to refuse

    return standing_for(successors, moves)
