"""Tries a heuristic near the starts, for the questions that need more of it than one best path."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from math import inf
from time import thread_time

from statesearch.core.budget import LimitReached
from statesearch.core.costs import NUMBERS
from statesearch.core.model import Model
from statesearch.core.settings import Settings
from statesearch.limits import Limits
from statesearch.questions.horizon import Horizon
from statesearch.questions.question import Question
from statesearch.search.doubts import overestimate_at
from statesearch.space import Cost


def doubt_heuristic(model: Model, seconds: float) -> None:
    """Raise SpaceError if it is above the cost of a way to a goal that turns up in this time."""
    if not (model.heuristic and seconds):
        return
    deadline = thread_time() + seconds / 2  # each widening takes as long as all before it
    settings = Settings(engine="interpreted", limits=Limits(max_seconds=10 * seconds))
    question = Question("", None, settings)
    rests: dict[object, Cost] = {}
    # The space may fail at a state that its heuristic rightly keeps the real search away from.
    with suppress(Exception, LimitReached):
        horizon = Horizon(replace(model, heuristic=None), question)
        horizon.widen()
        rests = horizon.costs_to_goal()
        while horizon.radius < inf and thread_time() < deadline:
            horizon.widen()
            rests = horizon.costs_to_goal()
    for state, rest in rests.items():
        if error := overestimate_at(model, NUMBERS, state, 0, rest):
            raise error
