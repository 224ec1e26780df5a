"""What the layered searches of both engines share."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import Any

from statesearch.core.budget import LimitReached
from statesearch.core.context import Pass, SearchContext, Slices
from statesearch.core.edges import cycle_met
from statesearch.core.model import Model

# A narrowed pass gives up after this many layers, for each node of its width, that come no nearer.
PATIENCE = 32


def passes(model: Model, context: SearchContext, run_pass: Callable[[], Slices]) -> Slices:
    """Run ever wider passes, until one has cut nothing that matters.

    A pass keeps `context.best` up to date, and may yield it now and then.
    """
    is_anytime = context.terms.is_anytime
    # Narrow passes serve `acyclic` only to find a path that a bound can prune against.
    can_prune = model.heuristic and context.terms.settings.admissible
    width = 1 if can_prune or is_anytime else inf
    while True:
        context.sweep = sweep = Pass(width)
        yield from run_pass()
        best = context.best.cost if context.best else inf
        least = min(sweep.least_cut, sweep.least_beyond, best)
        context.lower_bound = max(context.lower_bound, least)
        yield context.best
        if sweep.least_cut >= best:
            if sweep.least_beyond < best:
                raise LimitReached("max_cost")
            return
        width *= 2 if is_anytime else 16


def refuse_repeats(model: Model, path: list[Any]) -> None:
    """Raise SpaceError if a path has a cycle.

    Dominance turns edges away unseen, so they cannot be sorted. But a cycle that is worth going
    round makes ever longer paths, which are looked at each time that their length has doubled.
    """
    positions: dict[Any, int] = {}
    for position, state in enumerate(path):
        if (first := positions.setdefault(state, position)) != position:
            raise cycle_met(model.successors, path[first:position])
