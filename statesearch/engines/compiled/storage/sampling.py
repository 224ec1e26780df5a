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

from statesearch.core.model import Model
from statesearch.jit.binding.layout import Layout
from statesearch.jit.errors import Unsupported
from statesearch.jit.interrupts import checkpoint

WALKS, STEPS, MOVES = 3, 20, 8
MOST_SECONDS = 0.05
LONGEST_REPR = 4000  # states may double in size with each move


def sample_states(model: Model) -> list[Any]:
    """Some reachable states, the same ones each time. None are needed where a state is one int."""
    states: list[Any] = []
    if type(model.starts[0]) is int:
        return states
    deadline = thread_time() + MOST_SECONDS
    for walk in range(WALKS):
        state, seen = model.starts[walk % len(model.starts)], set()
        with suppress(Exception):  # the search will report it, if it ever comes this far
            for step in range(STEPS):
                checkpoint()
                if (
                    thread_time() > deadline
                    or len(repr(state)) > LONGEST_REPR
                    or model.is_goal(state)
                ):
                    break
                seen.add(state)
                children = [edge[0] for edge in islice(model.successors(state), 1000)]
                fresh = [child for child in children if child not in seen]
                states += fresh[:: len(fresh) // MOVES + 1]
                state = fresh[(7919 * step + 104729 * walk) // 3 % len(fresh)]
    return states


def layout_for(
    what: str, known: Sequence[Any], sample: Sequence[Any], exact: bool = False
) -> Layout:
    """If the sample is refused, translating will find the same fault, and the line that has it."""
    with suppress(Unsupported):
        return Layout(what, [*known, *sample], exact)
    return Layout(what, known, exact)
