"""What the bidirectional searches of both engines share."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from math import isclose
from typing import Any, cast

from statesearch.core.context import FellBack
from statesearch.core.edges import MoveMissing, Moves, blame, path_cost, unhashable
from statesearch.core.model import Model
from statesearch.errors import SpaceError, brief
from statesearch.space import Cost, states_of

MOST_GOALS = 1 << 16  # the interpreter takes more, since it reads them under the limits


def with_goals_as_starts(model: Model) -> Model:
    """As the compiled engine takes it. Raises FellBack."""
    goals = tuple(islice(way_back(model)[0], MOST_GOALS))
    if len(goals) == MOST_GOALS:
        raise FellBack(f"there are {MOST_GOALS:,} goals or more")
    return replace(model, starts=model.starts + goals, goal_count=len(goals))


def way_back(model: Model) -> tuple[Iterator[Any], Moves]:
    """The goals and the moves towards the starts, checked against the rest of the space."""
    if model.goals is None or model.predecessors is None:
        absent = (f"{name}()" for name in ("goals", "predecessors") if not getattr(model, name))
        cause = f"the space has no {' and no '.join(absent)}"
        raise SpaceError(f"bidirectional needs goals() and predecessors(); {cause}")
    return _checked_goals(model, states_of("goals", model.goals())), model.predecessors


def _checked_goals(model: Model, goals: Iterable[Any]) -> Iterator[Any]:
    """One at a time, so that the limits hold where there is no end to them."""
    for goal in goals:
        if problem := unhashable(goal):
            raise SpaceError(f"goals() gave the state {problem}")
        if not model.is_goal(goal):
            raise SpaceError(f"goals() gave {brief(goal)}, but is_goal({brief(goal)}) is false")
        yield goal


def mirrored_cost(model: Model, path: list[Any], claimed: Cost) -> Cost:
    """The cost of `path` by `successors` alone, added up in the order of the other algorithms."""
    try:
        cost = path_cost(model.successors, path)
    except MoveMissing as missing:
        cause = f"yielded {brief(missing.state)}, from which successors has no edge to it"
        raise blame(
            cast(Moves, model.predecessors), "predecessors", missing.following, cause
        ) from None
    if cost != claimed and not (float in (type(cost), type(claimed)) and isclose(cost, claimed)):
        raise SpaceError(
            f"predecessors does not mirror successors: the path {brief(path)} costs"
            f" {brief(claimed)} with it, and {brief(cost)} without"
        )
    return cost
