"""Looks for a `dominance` or a `state_key` that a space could have, on a part of it.

A field gets a role if each state can match the moves of those that it would displace, and networkx
finds none of those nearer to a goal. The hint must then keep the answer, and save states.
"""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import starmap
from math import inf
from typing import Any, NamedTuple

from statesearch.core.keys import without_key
from statesearch.core.settings import Settings
from statesearch.search.solve import FirstResult
from statesearch.space import Bits, Cost, Space
from statesearch.verify.expansion import Expansion
from statesearch.verify.oracle import ROUNDING, Oracle
from statesearch.verify.profiling.fields import FieldTable, row_of

# Each state is compared with this many others at its place.
RIVALS = 3


class Role(NamedTuple):
    """What a field may be. A resource has the code for it, and a function that does the same."""

    takes: tuple[type, ...]
    covers: Callable[[Any, Any], bool]
    code: str = ""
    resource: Callable[[Any], Any] = lambda value: 0


IDLE = Role((object,), lambda ours, theirs: True)
MASK = Role((int,), lambda ours, theirs: ours | theirs == ours, "Bits({})", Bits)
MORE = Role((int, float, frozenset), operator.ge, "{}", lambda value: value)
LESS = Role((int, float), operator.le, "-{}", operator.neg)
Roles = dict[int, Role]


class MissedHints:
    """`roles` has those that were found, by the position of the field."""

    def __init__(self, part: Expansion, oracle: Oracle) -> None:
        self._part, self._oracle, self.table = part, oracle, FieldTable(part.states)
        # The last state to be expanded may lack some of its moves.
        self._expanded = len(part.edges) - (not part.whole)
        self._least = self._least_remaining()
        self.roles: Roles = {}
        columns = range(len(self.table.names))
        by_spread = sorted(columns, key=lambda field: -len(set(self.table.columns[field])))
        self._moves = [(tail, head) for tail, edges in enumerate(part.edges) for head in edges]
        for choices in ([IDLE], [MASK, MORE, LESS]):
            for field in by_spread if len(by_spread) > 1 else ():
                fitting = (role for role in choices if self._fits(field, role))
                if field not in self.roles and (role := next(fitting, None)):
                    self.roles[field] = role
        # In a whole space the remaining costs suffice, as for a field that bars a useless move.
        if part.whole and self.has_goal and {*self.roles.values()} <= {IDLE}:
            for field in by_spread:
                pairs = list(self._pairs(field, IDLE, self.table.columns[field]))
                if field not in self.roles and pairs and not any(starmap(self._is_farther, pairs)):
                    self.roles[field] = IDLE

    @property
    def has_goal(self) -> bool:
        return bool(self._oracle.cost != inf)

    def advice(self) -> str | None:
        """The hint with its evidence, if it keeps the answer and saves states."""
        table, roles, model = self.table, self.roles, self._part.model

        def hint_of(row: tuple[Any, ...]) -> tuple[Any, Any]:
            place = [value for at, value in enumerate(row) if at not in roles]
            return _tuple(place), _tuple([role.resource(row[at]) for at, role in roles.items()])

        given, found = model.dominance, list(map(hint_of, table.rows))
        own = list(map(given, self._part.states)) if given else None
        # The author knows a resource to matter, even if it does not on this input.
        if found == own or (given and {*roles.values()} == {IDLE}):
            return None
        before, after = self._stored(own) if own else len(table.rows), self._stored(found)
        if after >= before:
            return None
        # On the space itself, as a displaced state's rival may go on outside the part.
        cost = self._oracle.cost
        most = cost * (1 + ROUNDING) if isinstance(cost, float) else cost
        limits = replace(self._part.budget.for_search(), max_cost=most)
        hinted = Space(
            model.starts,
            model.successors,
            lambda state: bool(model.is_goal(state)),
            dominance=lambda state: hint_of(row_of(state)),
        )
        trial = FirstResult(hinted, Settings("auto", "interpreted", limits), doubts=False).run()
        if not trial.solved and trial.limit in (None, "max_cost"):
            return None
        place = _tuple_code([table.code(at) for at in range(len(table.names)) if at not in roles])
        held = [role.code.format(table.code(at)) for at, role in roles.items() if role is not IDLE]
        method = f"def state_key(self, state): return {place}"
        if held:
            method = f"def dominance(self, state): return {place}, {_tuple_code(held)}"
        verb = "Use" if (given if held else model.state_key) else "Add"
        claims = " and ".join(self.claim(field) for field in roles)
        return (
            f"{claims}, on the {len(table.rows):,} states that networkx checked."
            f" {verb} `{method}`. There it saved"
            f" {before - after:,} of {before:,} states{', and kept the answer' * trial.solved}."
            " This is evidence, not proof: run `statesearch check` on other inputs."
        )

    def claim(self, field: int) -> str:
        is_idle = self.roles[field] is IDLE
        what = "does not affect the remaining cost" if is_idle else "behaves as a resource"
        return f"{self.table.code(field)} {what}"

    def exact(self) -> Iterator[tuple[Any, Cost]]:
        """The states whose true remaining cost the part shows, with that cost."""
        costs = zip(self._part.states, self._least, self._oracle.remaining, strict=True)
        return ((without_key(state), most) for state, least, most in costs if least == most != inf)

    def is_counter(self, field: int) -> bool:
        """Whether every move adds to the field, or every move takes from it."""
        values = self.table.columns[field]
        if not all(isinstance(value, MORE.takes) for value in values):
            return False
        steps = {(values[a] < values[b], values[a] > values[b]) for a, b in self._moves}
        return steps in ({(True, False)}, {(False, True)})

    def _is_farther(self, rich: int, poor: int) -> bool:
        return self._oracle.exceeds(self._least[rich], self._oracle.remaining[poor])

    def _least_remaining(self) -> list[Cost]:
        """A way that leaves the part may reach a goal at once, so this is a lower bound."""
        edge = range(self._expanded, len(self._part.states))
        return self._oracle.costs_to({*self._part.goals, *edge}) if edge else self._oracle.remaining

    def _fits(self, field: int, role: Role) -> bool:
        values = self.table.columns[field]
        if not all(isinstance(value, role.takes) for value in values):
            return False
        if role is IDLE and not (self.has_goal or self.is_counter(field)):
            return False  # far from any goal, no coordinate seems to matter
        moves, covers = () if role is IDLE else self._moves, role.covers
        losing = ((a, b) for a, b in moves if not covers(values[b], values[a]))
        if role is MASK and (any(losing) or set(values) <= {0, 1}):
            return False  # a mask only gains bits
        losses, gains = list(losing), [(a, b) for a, b in moves if not covers(values[a], values[b])]
        roles = self.roles | {field: role}
        places = self.table.without(roles)
        # Fuel is spent on the way to another place, and may be bought by staying. A coordinate
        # goes both ways from many states, by moves of one kind and steps of the same sizes.
        spent, gained = ({places[a] != places[b] for a, b in each} for each in (losses, gains))
        both_ways = {tail for tail, _ in gains} & {tail for tail, _ in losses}
        if spent == gained and len(both_ways) > self._expanded / 4:
            steps = {values[b] - values[a] for a, b in gains}
            if steps == {values[a] - values[b] for a, b in losses}:
                return False
        is_tested, may_wait = False, spent == {True}  # so a full tank matches a stop for fuel
        for rich, poor in self._pairs(field, role, values):
            self._part.tick()
            if self._is_farther(rich, poor) or not self._matches(
                rich, poor, roles, places, may_wait
            ):
                return False
            is_tested = True
        return is_tested

    def _pairs(self, field: int, role: Role, values: Sequence[Any]) -> Iterator[tuple[int, int]]:
        """Expanded states that differ in this field, where the first would displace the second."""
        idle = [at for at, each in self.roles.items() if each is IDLE]
        groups: dict[object, dict[object, int]] = defaultdict(dict)
        for number, rest in enumerate(self.table.without([field, *idle])[: self._expanded]):
            groups[rest].setdefault(values[number], number)
        for group in groups.values():
            numbers = [*group.values()]
            if role is not IDLE:
                numbers.sort(key=values.__getitem__)
            for at, one in enumerate(numbers):
                for other in numbers[at + 1 : at + 1 + RIVALS]:
                    both = (one, other), (other, one)
                    yield from ((a, b) for a, b in both if role.covers(values[a], values[b]))

    def _matches(
        self, rich: int, poor: int, roles: Roles, places: list[Any], may_wait: bool
    ) -> bool:
        """Whether `rich` can follow each move of `poor`, for no more, and stay as well off."""
        part, columns = self._part, self.table.columns
        if poor in part.goals and rich not in part.goals:
            return False
        replies = part.edges[rich] | {rich: (0, None)} if may_wait else part.edges[rich]
        for head, (cost, _) in part.edges[poor].items():
            for reply, (price, _) in replies.items():
                if (price <= cost and places[reply] == places[head]) and all(
                    role.covers(columns[at][reply], columns[at][head]) for at, role in roles.items()
                ):
                    break
            else:
                return False
        return True

    def _stored(self, hints: list[Any]) -> int:
        """The states that a search of the whole part stores, given the dominance of each."""
        part = self._part

        def successors(number: int) -> list[tuple[int, Cost]]:
            edges = part.edges[number] if number < len(part.edges) else {}
            return [(head, cost) for head, (cost, _) in edges.items()]

        starts = [part.numbers[start] for start in part.model.starts if start in part.numbers]
        whole = Space(starts, successors, dominance=hints.__getitem__)
        return FirstResult(whole, Settings("auto", "interpreted"), doubts=False).run().stats.stored


def _tuple(items: list[Any]) -> Any:
    return items[0] if len(items) == 1 else tuple(items)


def _tuple_code(items: list[str]) -> str:
    return items[0] if len(items) == 1 else f"({', '.join(items)})"
