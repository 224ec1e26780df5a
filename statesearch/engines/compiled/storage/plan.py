"""What is fixed when a search is compiled, and how the space's answers become words."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple

from statesearch.core.model import Model
from statesearch.engines.compiled.storage.costs import FLOATS, INTS, IntCosts
from statesearch.jit.layout import Layout
from statesearch.jit.memory import plain
from statesearch.space import Bits


class Move(NamedTuple):
    """An edge out of the node `parent`. `step` is the word of its cost."""

    parent: int
    state: Any
    step: int
    is_float: bool


@dataclass(frozen=True)
class Plan:
    """The class of the kernel, and the layouts, which widen while the space is translated."""

    kernel: Any
    states: Layout
    places: Layout
    resources: Layout
    numbers: Layout  # of the costs and the heuristic

    @property
    def costs(self) -> IntCosts:
        return INTS if self.numbers.whole else FLOATS

    def move(self, parent: int, edge: Any) -> Move:
        """A bad edge is a fault. The interpreter then takes over, and says what is wrong."""
        if not isinstance(edge, (tuple, list)) or not 2 <= len(edge) <= 3:
            raise ValueError("yields something that is not an edge")
        step = plain(edge[1])
        self.numbers.fit(step)
        if not self.costs.allows(step):
            raise ValueError("yields a cost that is negative or not finite")
        state = self.states.fit(edge[0])
        return Move(parent, state, self.costs.encode(step), isinstance(step, float))

    def estimate(self, model: Model, state: Any) -> tuple[int, bool]:
        """The word of the heuristic, which is INFINITY at a dead end; and whether it is a float."""
        if model.heuristic is None:
            return 0, False
        number = plain(model.heuristic(state))
        self.numbers.fit(number)
        if number != number:
            raise ValueError("has a heuristic of NaN")
        return (self.costs.encode(number), isinstance(number, float)) if number >= 0 else (0, False)

    def locate(self, model: Model, state: Any) -> tuple[tuple[int, ...], Any]:
        """The words of a state's place, and its resources. Without dominance, it is the place."""
        if model.dominance is None:
            return self.places.words(state), 0
        pair = model.dominance(state)
        if not isinstance(pair, tuple) or not _comparable(pair[1]):
            raise ValueError("has a dominance that returns no place and resources")
        place, resources = pair
        return self.places.words(place), self.resources.fit(resources)


def _comparable(resources: Any) -> bool:
    if isinstance(resources, tuple):
        return all(_comparable(each) for each in resources)
    return isinstance(resources, Bits) or bool(plain(resources) == plain(resources))


def new_plan(kernel: str, states: Layout, weight_type: type | None) -> Plan:
    """`kernel` names a module in `kernels/`, whose `KERNEL` is the class."""
    module = import_module(f"statesearch.engines.compiled.kernels.{kernel}")
    numbers = Layout("cost", [0.0] if weight_type is float else [], floats=True)
    return Plan(module.KERNEL, states, Layout("place"), Layout("resource", floats=True), numbers)
