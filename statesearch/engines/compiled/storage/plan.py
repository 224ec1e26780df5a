"""What is fixed when a search is compiled, and how the space's answers become words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from statesearch.core.dominance import flatten
from statesearch.core.model import Model
from statesearch.engines.compiled.storage.costs import FloatCosts, IntCosts
from statesearch.engines.compiled.storage.packing import Packing, bits_for, packing_for
from statesearch.jit.binding.layout import Layout
from statesearch.jit.binding.roster import Roster
from statesearch.jit.lessons import Lessons
from statesearch.jit.library.primitives import hash_of
from statesearch.jit.memory import outlined, plain
from statesearch.space import Bits

MAX_AXES = 6  # of the index as a box

# The layouts that faults can teach.
LEARNING = ("states", "places", "resources")

# What the translator has learnt in this process, for all the code that is made for a space.
LESSONS = Lessons()


class Move(NamedTuple):
    """An edge out of the node `parent`. `step` is the word of its cost."""

    parent: int
    row: tuple[int, ...]  # empty until `Plan.packed`
    step: int = 0
    is_float: bool = False
    fits: bool = True  # if not, the row is rubbish
    at_hand: tuple[Any, ...] = ()  # the state, if it need not be read from the row


class Place(NamedTuple):
    """Where the index files a state: by its `ints` in a box, and by its `key` when hashed.

    state: the state, where it may equal one with another row. `key` is then its hash.
    """

    ints: tuple[int, ...]
    key: tuple[int, ...]
    state: tuple[Any, ...] = ()


@dataclass(eq=False, repr=False)
class Plan:
    """The class of the kernel, and the layouts, which widen while the space is translated."""

    kernel: Any
    states: Layout
    places: Layout
    resources: Layout
    numbers: Layout  # of the costs and the heuristic
    int_costs: IntCosts
    float_costs: FloatCosts
    sample: Sequence[Any]
    _packing: Packing | None
    _origin: Plan | None = None

    @property
    def origin(self) -> Plan:
        """The plan that the code was made from, and that its faults teach."""
        return self._origin or self

    def for_one_search(self) -> Plan:
        """A copy with numberings of its own, if the states have any."""
        states = self.states.renumbered()
        return self if states is self.states else replace(self, states=states, _origin=self)

    @property
    def costs(self) -> IntCosts:
        return self.int_costs if self.numbers.is_int else self.float_costs

    @property
    def packing(self) -> Packing:
        if self._packing is None or len(self._packing.fields) != self.states.size:
            columns = self.states.renumbered().encode(self.sample)
            pairs = zip(columns, self.states.least_bits, strict=True)
            self._packing = packing_for(tuple(max(bits_for(x), least) for x, least in pairs))
        return self._packing

    def outgrown(self, wider: Packing | None) -> Plan:
        """What the next plan is to start from. With no packing given, another part has learnt."""
        return replace(self.origin, _packing=wider, int_costs=self.int_costs.widened())

    def with_roster(self, roster: Roster) -> Plan:
        """The same plan, for the objects of another search."""
        if not (self.states.has_objects or self.places.has_objects):
            return self
        states, places = (each.with_roster(roster) for each in (self.states, self.places))
        return replace(self, states=states, places=places, _origin=self._origin or self)

    def form(self) -> object:
        """What decides the meaning of a row and of a cost."""
        layouts = (self.states, self.places, self.numbers)
        return [(layout.shape, layout.size) for layout in layouts], self.packing

    def lessons(self) -> tuple[Any, ...]:
        """What faults have taught this plan, for its twin in another process to `learn`."""
        layouts = [getattr(self, name) for name in LEARNING]
        return getattr(self.int_costs, "needs", None), [(x.needed_room, x.assumes) for x in layouts]

    def learn(self, lessons: tuple[Any, ...]) -> None:
        needs, layouts = lessons
        getattr(self.int_costs, "needs", [])[:] = needs or ()
        for name, (room, assumes) in zip(LEARNING, layouts, strict=True):
            vars(getattr(self, name)).update(needed_room=room, assumes=assumes)

    def move(self, parent: int, edge: Any) -> Move:
        """A bad edge is a fault. The interpreter then takes over, and says what is wrong."""
        if not isinstance(edge, (tuple, list)) or not 2 <= len(edge) <= 3:
            raise ValueError("yields something that is not an edge")
        step, is_float = self.costs.step(self.numbers, edge[1])
        return Move(parent, (), step, is_float, True, (self.states.fit(edge[0]),))

    def packed(self, move: Move) -> Move:
        """The move with its row."""
        if len(move.row) or not len(move.at_hand):
            return move
        row, fits = self.packing.pack(self.states.words(move.at_hand[0]))
        return Move(move.parent, row, move.step, move.is_float, fits, move.at_hand)

    def state_in(self, row: tuple[int, ...]) -> Any:
        return self.states.value(self.packing.unpack(row))

    def state_of(self, move: Move) -> Any:
        """Reading text or sets from a row takes time, so it is put off until here."""
        return move.at_hand[0] if len(move.at_hand) else self.state_in(move.row)

    def row_of(self, state: object) -> tuple[int, ...] | None:
        """In Python: None for what has another form than the states, or does not fit."""
        hash(state)  # as in a dict, what cannot be a state is a TypeError
        try:
            row, fits = self.packing.pack(self.states.words(state))
        except Exception:
            return None
        return row if fits and self.state_in(row) == state else None

    @outlined
    def estimate(self, model: Model, move: Move) -> tuple[int, bool]:
        """The word of the heuristic, which is INFINITY at a dead end; and whether it is a float."""
        if model.heuristic is None:
            return 0, False
        return self.costs.estimate(self.numbers, model.heuristic(self.state_of(move)))

    def locate(self, model: Model, move: Move) -> tuple[Place, Any]:
        """A state's place, and a flat tuple of its resources. Without dominance it has none."""
        if model.dominance is None and not self.states.is_canonical:
            return Place((), self.key(model, move), (self.state_of(move),)), ()
        if model.dominance is None:
            return Place(self._ints_of(move), move.row), ()
        place, resources = self.dominance(model, self.state_of(move))
        ints = self.places.words(place)
        return Place(ints, ints), flatten(resources)

    def _ints_of(self, move: Move) -> tuple[int, ...]:
        if self.states.tail_size or self.states.size > MAX_AXES:
            return ()
        if len(move.row):
            return self.packing.unpack(move.row)
        return self.states.words(self.state_of(move))

    @outlined
    def dominance(self, model: Any, state: Any) -> tuple[Any, Any]:
        pair = model.dominance(state)
        if not isinstance(pair, tuple) or not _comparable(pair[1]):
            raise ValueError("has a dominance that returns no place and resources")
        place, resources = pair
        return place, self.resources.fit(resources)

    def key(self, model: Model, move: Move) -> tuple[int, ...]:
        """What a hashed index knows a state's place by."""
        if model.dominance is None:
            return move.row if self.states.is_canonical else (self._hash(self.state_of(move)),)
        return self.places.words(self.dominance(model, self.state_of(move))[0])

    def is_at(self, model: Model, row: tuple[int, ...], place: Place) -> bool:
        """Whether the state in a row has this place."""
        if len(place.state):
            return self._are_equal(self.state_in(row), place.state[0])
        return self.key(model, Move(-1, row)) == place.key

    @outlined
    def _hash(self, state: Any) -> int:
        code: int = hash_of(state)
        return code

    @outlined
    def _are_equal(self, first: Any, second: Any) -> bool:
        return bool(first == second)

    def fits_box(self, model: Model) -> bool:
        """Whether the index may be a box whose slots hold all that dominance compares."""
        return 0 < self.axes(model) <= MAX_AXES and self.resources.is_int

    def axes(self, model: Model) -> int:
        """The number of ints in a place; none where a box could never hold them."""
        if model.dominance is None:
            return self.states.size if self.states.is_canonical and not self.states.tail_size else 0
        return self.places.size


def _comparable(resources: Any) -> bool:
    if isinstance(resources, tuple):
        return all(_comparable(each) for each in resources)
    return isinstance(resources, (Bits, frozenset)) or bool(plain(resources) == plain(resources))
