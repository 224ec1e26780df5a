"""A few short walks through a space, to learn the forms and the sizes that its states take.

The starts alone mislead: an empty set says nothing of its elements, nor one word of the others'
lengths. A wrong guess is never a wrong answer, but it costs a second compilation.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from time import thread_time
from typing import Any

from statesearch.core.costs import CostDomain
from statesearch.core.edges import checked_edges
from statesearch.core.model import Model
from statesearch.errors import TupleCostMet
from statesearch.jit.binding.layout import Layout
from statesearch.jit.errors import Unsupported
from statesearch.jit.interrupts import checkpoint
from statesearch.space import Cost

WALKS, STEPS, MOVES = 3, 20, 8
MOST_SECONDS, MOST_MOVES = 0.05, 1000
LONGEST_REPR = 4000  # states may double in size with each move


def walk(model: Model, costs: CostDomain) -> tuple[list[Any], list[Cost]]:
    """Some reachable states and the costs of reaching them, the same ones each time.

    Raises TupleCostMet.
    """
    states: list[Any] = []
    totals: list[Cost] = []
    deadline = thread_time() + MOST_SECONDS
    is_one_int = type(model.starts[0]) is int and type(costs) is CostDomain  # little to learn
    for turn in range(1 if is_one_int else WALKS):
        state, paid, seen = model.starts[turn % len(model.starts)], costs.zero, set()
        try:
            for step in range(1 if is_one_int else STEPS):
                checkpoint()
                is_over = thread_time() > deadline or len(repr(state)) > LONGEST_REPR
                if is_over or (step and not costs.is_signed and model.is_goal(state)):
                    break
                seen.add(state)
                fresh = []
                edges = checked_edges(model.successors, state, costs=costs, paid=paid)
                for child, cost, _ in islice(edges, MOST_MOVES):
                    fresh += [(child, paid + cost)] * (child not in seen)
                    if thread_time() > deadline:
                        break
                states += [child for child, _ in fresh[:: len(fresh) // MOVES + 1]]
                totals += [total for _, total in fresh]
                state, paid = fresh[(7919 * step + 104729 * turn) // 3 % len(fresh)]
        except TupleCostMet:
            raise
        except Exception:
            continue  # the search will report it, if it ever comes this far
    return [] if is_one_int else states, totals


def layout_for(
    what: str, known: Sequence[Any], sample: Sequence[Any], exact: bool = False
) -> Layout:
    """If the sample is refused, translating will find the same fault, and the line that has it."""
    with suppress(Unsupported):
        return Layout(what, [*known, *sample], exact)
    return Layout(what, known, exact)
