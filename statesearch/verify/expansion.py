"""Lists every reachable state of a space, with no hints and none of the engines' search code."""

from __future__ import annotations

from typing import Any

from statesearch.core.costs import NUMBERS, CostDomain
from statesearch.core.edges import Moves, blame, checked_edges
from statesearch.core.model import Model
from statesearch.errors import StateSearchError
from statesearch.space import Cost
from statesearch.verify.budget import CheckBudget, OverBudget
from statesearch.verify.contents import snapshot

# With `max_states`, these bound the edges, since one state may have endless successors.
EDGES_PER_STATE = 20
SPARE_EDGES = 1_000_000
# A snapshot may be costly, so later states are known by their hash alone.
SNAPSHOTS = 2_000


class Expansion:
    """The graph of a space. States are numbered in the order in which they were reached."""

    def __init__(
        self,
        model: Model,
        budget: CheckBudget,
        most: int | None = None,
        within: dict[Any, Cost] | None = None,
        domain: CostDomain = NUMBERS,
    ) -> None:
        """Take at most `most` states; and given `within`, only those that it has a cost for.

        Costs are kept as `domain` has them, so that the lowest is best.
        """
        self.domain = domain
        self.model, self.budget, self.within = model, budget, within
        self.tick = budget.check
        self.states: list[Any] = []
        self.numbers: dict[Any, int] = {}
        self.edges: list[dict[int, tuple[Cost, object]]] = []  # the cheapest, as (cost, label)
        self.goals: set[int] = set()
        self.costs: set[Cost] = set()  # also those of parallel edges that are not kept
        self.cost_types: set[type] = set()
        self.lookalikes: list[Any] = []  # equal to a known state, yet with other contents
        self.failed_goals: dict[int, str] = {}  # where `successors` raised at a goal, and what
        self.whole = False
        self.max_states = budget.max_states
        self.max_edges = self.max_states * EDGES_PER_STATE + SPARE_EDGES
        self._most = min(self.max_states, most or self.max_states)
        self._hashes: list[int] = []
        self._snapshots: list[object] = []
        self._lookalikes_seen: set[tuple[int, str]] = set()
        self._edge_count = 0

    def expand(self, *, past_goals: bool = True, pause_at: int | None = None) -> None:
        """Reach every state, or raise LimitError and keep what was reached.

        Without `past_goals`, `successors` may fail at a goal, where `solve` never calls it.
        After `pause_at` states it returns, and the next call goes on.
        """
        for start in self.model.starts:
            if start not in self.numbers:
                self._add_state(start)
        while (number := len(self.edges)) < len(self.states):
            state = self.states[number]
            self.edges.append({})
            self.tick()
            self.refuse_mutation(number, "successors", "got a state that changed after its yield")
            if self.model.is_goal(state):
                self.goals.add(number)
            self.refuse_mutation(number, "is_goal")
            try:
                self._add_edges(number, state)
            except (StateSearchError, MemoryError):
                raise
            except Exception as error:
                if past_goals or number not in self.goals:
                    raise
                self.failed_goals[number] = repr(error)
            self.refuse_mutation(number, "successors")
            if len(self.edges) == pause_at:
                return
        self.whole = True

    def _add_edges(self, number: int, state: object) -> None:
        edges, numbers, within, tick = self.edges[number], self.numbers, self.within, self.tick
        for child, cost, label in checked_edges(self.model.successors, state, costs=self.domain):
            tick()
            if child is state:
                self.refuse_mutation(number, "successors")
            if within is None or child in within:
                if (head := numbers.get(child)) is None:
                    head = self._add_state(child)
                elif head < SNAPSHOTS:
                    self.note_lookalike(child, head)
                if head not in edges or cost < edges[head][0]:
                    edges[head] = cost, label
            self.costs.add(cost)
            self.cost_types.add(type(cost))
            self._edge_count += 1
            if self._edge_count > self.max_edges:
                raise self.too_many_edges()

    def too_many_edges(self) -> OverBudget:
        return OverBudget(f"the space has more than {self.max_edges:,} edges")

    def cheapest(self, method: Moves, state: object, name: str = "successors") -> dict[Any, Cost]:
        """Call `method` afresh: the least cost for each state that it yields."""
        least: dict[Any, Cost] = {}
        self.tick()
        for count, (child, cost, _) in enumerate(checked_edges(method, state, name, self.domain)):
            self.tick()
            if count > self.max_edges:
                raise OverBudget(f"{name} yields more than {self.max_edges:,} edges for one state")
            if child not in least or cost < least[child]:
                least[child] = cost
        return least

    def moves_or_none(self, state: object, may_fail: bool) -> dict[Any, Cost]:
        """`cheapest` for `successors`. If that `may_fail`, as at a goal, a failure gives none."""
        try:
            return self.cheapest(self.model.successors, state)
        except Exception as error:
            if not may_fail or isinstance(error, StateSearchError | MemoryError):
                raise
            return {}

    def fresh_moves(self, state: object) -> dict[Any, Cost]:
        """`cheapest` for `successors`, less the states that are not within the check."""
        moves, within = self.cheapest(self.model.successors, state), self.within
        return moves if within is None else {x: cost for x, cost in moves.items() if x in within}

    def recorded_moves(self, number: int) -> dict[Any, Cost]:
        """What `cheapest` gave for the successors of a state when it was expanded."""
        return {self.states[child]: cost for child, (cost, _) in self.edges[number].items()}

    def refuse_mutation(self, number: int, name: str, cause: str = "changed its state") -> None:
        """Raise a SpaceError that blames the method `name` if a state is not as it was."""
        state = self.states[number]
        # A state that is its own snapshot is immutable.
        is_watched = number < SNAPSHOTS and self._snapshots[number] is not state
        if hash(state) != self._hashes[number] or (
            is_watched and snapshot(state) != self._snapshots[number]
        ):
            cause += "; states must not be mutated, so make a new one for each move"
            raise blame(getattr(self.model, name), name, state, cause)

    def note_lookalike(self, state: object, number: int) -> None:
        """Keep a state that equals the one of this number, if its contents are new."""
        if number >= SNAPSHOTS or len(self.lookalikes) >= SNAPSHOTS:
            return
        contents = snapshot(state)
        if contents == self._snapshots[number]:
            return
        if (number, repr(contents)) not in self._lookalikes_seen:
            self._lookalikes_seen.add((number, repr(contents)))
            self.lookalikes.append(state)

    def _add_state(self, state: object) -> int:
        number = len(self.states)
        self.budget.admit(number + 1, self._most)
        self.numbers[state] = number
        self.states.append(state)
        self._hashes.append(hash(state))
        if number < SNAPSHOTS:
            self._snapshots.append(snapshot(state))
        return number
