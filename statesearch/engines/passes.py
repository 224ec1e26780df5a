"""What the layered searches of both engines must agree on."""

from __future__ import annotations

from math import inf
from typing import Any

from statesearch.core.edges import cycle_met
from statesearch.core.model import Model
from statesearch.core.run import SearchContext

# A narrowed pass gives up after this many layers, for each node of its width, that come no nearer.
PATIENCE = 32


def first_width(model: Model, context: SearchContext) -> float:
    """Narrow passes serve `acyclic` only to find a path that a bound can prune against."""
    can_prune = model.heuristic and context.admissible
    return 1 if can_prune or context.wants_early_paths else inf


def widening(context: SearchContext) -> int:
    """The factor between the widths of two passes."""
    return 2 if context.wants_early_paths else 16


def refuse_repeats(model: Model, path: list[Any]) -> None:
    """Raise SpaceError if a path has a cycle.

    Dominance turns edges away unseen, so they cannot be sorted. But a cycle that is worth going
    round makes ever longer paths, which are looked at each time that their length has doubled.
    """
    positions: dict[Any, int] = {}
    for position, state in enumerate(path):
        if (first := positions.setdefault(state, position)) != position:
            raise cycle_met(model.successors, path[first:position])
