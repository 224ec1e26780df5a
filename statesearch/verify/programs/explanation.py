"""Facts about a counterexample that its space can tell. Nothing here looks at the solution."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from statesearch.core.edges import checked_edges
from statesearch.core.keys import without_key
from statesearch.core.rounding import MOST_ROUNDING, exceeds
from statesearch.errors import LimitError
from statesearch.limits import Limits
from statesearch.render.phrases import measure, number, short_repr, state_text, totals_along
from statesearch.render.result_table import TextTable
from statesearch.render.terminal import table_lines
from statesearch.render.world import world_of
from statesearch.result import Result
from statesearch.space import Bits, Cost
from statesearch.support.text import counted
from statesearch.verify.budget import CheckBudget
from statesearch.verify.hints import has_as_much
from statesearch.verify.walk import Walk

LIMITS = Limits(max_states=200_000, max_seconds=3)
MOST_STEPS = 60


def explanation(result: Result[Any], width: int, is_wrong_answer: bool) -> Iterator[str]:
    """Lines on the budget along the right path, and on what makes that path easy to miss."""
    facts = _Facts(result)
    if not (facts.dominance or (facts.world and facts.world.drawing.locate)):
        return
    if result.solved:
        yield from ["", *table_lines(facts.table(), width)]
    if is_wrong_answer:
        # A space that is too large to walk proves nothing about first arrivals.
        with suppress(LimitError):
            yield from facts.spent_at_start()
            if result.solved and not result._costs.is_signed:
                yield from facts.lost_path(by_moves=False) or facts.lost_path(by_moves=True)


class _Facts:
    """A state's place and budget come from `dominance`, or else from `locate` and `layer`."""

    def __init__(self, result: Result[Any]) -> None:
        self._result, self._space = result, result.space
        self.dominance = getattr(result.space, "dominance", None)
        self.world: Any = world_of(result.space)
        self._totals = totals_along(result)
        self._budget = CheckBudget(LIMITS)
        self._is_unit = True  # whether every move that has been seen costs 1

    def table(self) -> TextTable:
        rows = [
            (str(step), number(total), short_repr(self._place(state)), self._left(state))
            for step, (state, total) in enumerate(zip(self._result.path, self._totals, strict=True))
        ]
        note = f"and {len(rows) - MOST_STEPS:,} more" if len(rows) > MOST_STEPS else None
        heading = "step", measure(self._result), "place", "with"
        return TextTable(heading, rows[:MOST_STEPS], note=note)

    def spent_at_start(self) -> Iterator[str]:
        world = self.world
        for start in (self._result.path or world.starts)[:1] if world else ():
            if event := world.event_at_start(start):
                rest = world.why_no_start or f"the first move is made with {self._left(start)}"
                place = short_repr(self._place(start))
                yield f"\nThe start, {place}, already spends some of the budget ({event}): {rest}."

    def lost_path(self, by_moves: bool) -> list[str]:
        """Where a way that ends worse gets to a place of the path before it, or with it."""
        path, ranks = self._result.path, self._totals
        if by_moves:
            ranks = list(range(len(path)))
        steps = {self._place(state): step for step, state in reversed(list(enumerate(path)))}
        rivals = []
        first: dict[int, Cost] = {}
        for state, rank, paid in self._arrivals(self._space.starts(), 0, by_moves, ranks[-1]):
            step = steps.get(self._place(state))
            if step is not None and first.setdefault(step, rank) == rank <= ranks[step]:
                rivals.append((not exceeds(ranks[step], rank), step, rank, state, paid))
        for is_tie, step, rank, state, paid in sorted(rivals, key=lambda rival: rival[:2]):
            if self._has_less(state, path[step], by_moves) and not self._does_as_well(state, paid):
                unit = by_moves or self._is_unit
                theirs, ours = (
                    f"after {counted(int(x), 'move')}" if unit else f"at the cost {number(x)}"
                    for x in (rank, ranks[step])
                )
                noun = "cell" if self.world and self.world.drawing.locate else "place"
                return [
                    f"\n{short_repr(self._place(state))} is {'also' if is_tie else 'first'} reached"
                    f" {theirs} with {self._left(state)}. The right path gets there {ours}, with"
                    f" {self._left(path[step])}.\nA {'breadth-first ' * by_moves}search that visits"
                    f" each {noun} once {'can lose' if is_tie else 'loses'} it."
                ]
        return []

    def _arrivals(
        self, starts: Any, paid: Cost, by_moves: bool, most: Cost
    ) -> Iterator[tuple[Any, Cost, Cost]]:
        """Each state with its rank, which is its cost or its moves, up to `most`; and its cost."""
        walk, costs = Walk(), {}
        model = self._result._model()
        for start in map(model.held, starts):
            self._budget.admit(len(walk.states), self._budget.max_states)
            walk.reach(start, 0 if by_moves else paid)
            costs[start] = paid
        for state, rank in walk:
            if exceeds(rank, most, MOST_ROUNDING):
                return
            paid = costs[state] if by_moves else rank
            yield without_key(state), rank, paid
            if model.is_goal(state):
                continue
            moves = checked_edges(model.successors, state, costs=self._result._costs, paid=paid)
            for child, step, _ in moves:
                self._budget.admit(len(walk.states), self._budget.max_states)
                self._is_unit &= step == 1
                walk.reach(child, rank + (1 if by_moves else step))
                costs.setdefault(child, paid + step)

    def _does_as_well(self, state: object, paid: Cost) -> bool:
        onward = self._arrivals([state], paid, False, self._totals[-1])
        return any(self._space.is_goal(each) for each, _, _ in onward)

    def _has_less(self, rival: object, state: object, by_moves: bool) -> bool:
        if self.dominance:
            return not has_as_much(self.dominance(rival)[1], self.dominance(state)[1])
        # Layers have no order. But a way that costs no more, and ends worse, lacks something.
        return not by_moves and rival != state

    def _place(self, state: object) -> object:
        if self.dominance:
            return self.dominance(state)[0]
        return divmod(self.world.cell_of(state), self.world.cols)

    def _left(self, state: object) -> str:
        """The budget, in the drawing's words if its layer is the budget."""
        world, left = self.world, self.dominance(state)[1] if self.dominance else None
        if world and world.drawing.layer:
            layer = world.layer_of(state)
            if left in (None, layer, -layer, Bits(layer), (layer,)):
                return f"{world.layer_label(layer)} {world.layer_name}"
        if self.dominance:
            return f"{short_repr(left)} left"
        return f"the state {state_text(self._space, state)}"
