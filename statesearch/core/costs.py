"""The cost domain: which values are costs, and how they add and compare.

Inside a search, costs add with `+` and compare with `<`, and the lowest is best. A domain turns
what the space gives into such values, and back: a gain is negated, and a tuple becomes a
`CostVector`. The compiled engine also encodes each one as a machine word.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from typing import Any, ClassVar

from statesearch.core.vector import CostVector
from statesearch.space import Cost
from statesearch.support.numbers import plain_number


@dataclass(frozen=True)
class CostDomain:
    """Costs that are numbers.

    is_signed: whether a move may cost less than nothing, as it may where the space is acyclic.
    is_gain: whether the space gives gains, of which the highest sum is best.
    takes_cost: whether `successors` is given the cost so far.
    """

    is_signed: bool = False
    is_gain: bool = False
    takes_cost: bool = False

    zero: ClassVar[Cost] = 0

    @cached_property
    def is_plain(self) -> bool:
        """Whether an int or a finite float, of 0 or more, is a cost just as it stands."""
        return type(self) is CostDomain and not self.is_gain

    @property
    def lowest(self) -> Cost:
        """What is known of the cost of a path before any search."""
        return -inf if self.is_signed else 0

    def step(self, value: object) -> Cost | None:
        """The cost that `successors` gave, ready to add; None if it is not a cost."""
        number = plain_number(value)
        if number is None or not -inf < number < inf or (number < 0 and not self.is_signed):
            return None
        return -number if self.is_gain else number

    def estimate(self, value: object) -> Cost | None:
        """The same for `heuristic`. It is raised to `lowest`, or a goal would end A* early."""
        number = plain_number(value)
        return None if number is None else max(-number if self.is_gain else number, self.lowest)

    def outward(self, cost: Cost) -> Cost:
        """A cost as the space would write it."""
        return 0 - cost if self.is_gain else cost  # unlike negation, this makes no -0.0

    def inward(self, cost: Cost) -> Cost:
        """The reverse of `outward`."""
        cost = CostVector(cost) if isinstance(cost, tuple) else cost
        return 0 - cost if self.is_gain else cost

    def bound(self, cost: Cost) -> Cost:
        """As `outward`, for a bound, which must compare with costs even when it is infinite."""
        return self.outward(cost)

    def highest(self, max_cost: Cost | None) -> Cost:
        """The highest cost within a limit."""
        return inf if max_cost is None else max_cost

    def edges(self, successors: Callable[..., Any], state: object, cost: Cost) -> Any:
        """Call `successors` at a state that was reached at `cost`."""
        return successors(state, self.outward(cost)) if self.takes_cost else successors(state)

    def step_rule(self, value: object) -> str:
        """What to say of a `value` that `step` has refused."""
        if self.is_signed:
            return f"{'gains' if self.is_gain else 'costs'} must be finite numbers"
        return "costs must be finite numbers, 0 or more" + self._if_negative(value)

    def estimate_rule(self) -> str:
        """What to say of a value that `estimate` has refused."""
        return f"it must be a number, or {self._dead_end}"

    def of_tuples(self, length: int, origin: str) -> TupleCosts:
        """This domain, for a space whose costs have turned out to be tuples."""
        return TupleCosts(self.is_signed, self.is_gain, self.takes_cost, length, origin)

    @property
    def _dead_end(self) -> str:
        return f"{'-' * self.is_gain}math.inf for a dead end"

    def _if_negative(self, value: object) -> str:
        if self.is_signed or replace(self, is_signed=True).step(value) is None:
            return ""
        return (
            '. In a space with no cycles, algorithm="acyclic" takes negative costs,'
            " and maximize=True finds the highest gain"
        )


@dataclass(frozen=True)
class TupleCosts(CostDomain):
    """Tuples of `length` numbers. A path of no moves still costs 0.

    origin: where the first tuple was seen, for messages.
    """

    length: int = 2
    origin: str = field(default="", compare=False)

    def step(self, value: object) -> Cost | None:
        vector = self._vector(value)
        if vector is None or inf in vector or -inf in vector:
            return None
        return vector if self.is_signed or vector >= 0 else None

    def estimate(self, value: object) -> Cost | None:
        if (vector := self._vector(value)) is not None:
            return inf if vector[0] == inf else max(vector, self.lowest)
        return super().estimate(value) if plain_number(value) in (0, inf, -inf) else None

    def outward(self, cost: Cost) -> Cost:
        cost = super().outward(cost)
        return tuple(cost) if isinstance(cost, tuple) else cost

    def bound(self, cost: Cost) -> Cost:
        return self.outward(cost if isinstance(cost, tuple) else CostVector([cost] * self.length))

    def highest(self, max_cost: Cost | None) -> Cost:
        """A number limits the first item alone."""
        if max_cost is None or max_cost == inf:
            return inf
        items = max_cost if isinstance(max_cost, tuple) else (max_cost,)
        return CostVector((*items, *[inf] * (self.length - len(items))))

    def step_rule(self, value: object) -> str:
        if not isinstance(value, tuple) or len(value) != self.length:
            return f"every cost must be a tuple of {self.length} numbers, since {self.origin}"
        if advice := self._if_negative(value):
            return f"a cost must not be below {(0,) * self.length}, as tuples compare{advice}"
        return "the items of a cost must be finite numbers"

    def estimate_rule(self) -> str:
        return f"it must be a tuple of {self.length} numbers, or {self._dead_end}"

    def _vector(self, value: object) -> CostVector | None:
        if not isinstance(value, tuple) or len(value) != self.length:
            return None
        vector = CostVector(map(plain_number, value))
        return None if None in vector else -vector if self.is_gain else vector


NUMBERS = CostDomain()
