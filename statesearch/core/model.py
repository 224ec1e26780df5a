"""A space as the engines see it: checked once, with absent and ignored hints set to None."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Any
from weakref import WeakSet

from statesearch.core.adapters import at_unit_cost, with_keys
from statesearch.core.edges import Moves, unhashable
from statesearch.core.keys import with_key
from statesearch.errors import SpaceError, brief
from statesearch.space import states_of
from statesearch.support.ownership import is_our_frame

REQUIRED = ("starts", "successors", "is_goal")
HINTS = ("heuristic", "dominance")
OPTIONAL = (*HINTS, "goals", "predecessors", "draw", "state_key")
_METHODS = tuple(name for name in REQUIRED + OPTIONAL if name != "draw")

_spell_checked: WeakSet[type] = WeakSet()


@dataclass(slots=True)  # a frozen one takes five times as long to make
class Model:
    """The methods of a space. With a `state_key`, they take and give `Keyed` states.

    has_unit_costs: whether every move is known to cost 1.
    has_unequal_costs: whether two moves are known to differ in cost.
    goal_count: how many of `starts`, the last ones, are goals from which to search backwards.
    """

    starts: tuple[Any, ...]
    successors: Moves
    is_goal: Callable[[Any], object]
    heuristic: Callable[[Any], Any] | None = None
    dominance: Callable[[Any], Any] | None = None
    goals: Callable[[], Iterable[Any]] | None = None
    predecessors: Moves | None = None
    state_key: Callable[[Any], Any] | None = None
    has_unit_costs: bool = False
    has_unequal_costs: bool = False
    goal_count: int = 0

    def held(self, state: Any) -> Any:
        """A state of the space, as the methods here take it."""
        return with_key(self.state_key, state)

    @property
    def has_hints(self) -> bool:
        """Whether it has a method that could lose the answer by being wrong."""
        return bool(self.heuristic or self.dominance or self.predecessors)


def model_of(
    space: Any, ignore: Collection[str] = (), check: Callable[[dict[Any, None]], None] | None = None
) -> Model:
    """Check that `space` follows the protocol, and take its methods and its starts."""
    return with_starts(methods_of(space, ignore), space.starts(), check)


def methods_of(space: Any, ignore: Collection[str] = ()) -> Model:
    """A model with no starts yet, and without the hints in `ignore`."""
    if isinstance(space, type):
        raise SpaceError(f"{space.__name__} is a class; pass an instance: {space.__name__}(...)")
    methods: dict[str, Any] = {}
    for name in _METHODS:
        method = getattr(space, name, None)
        if (method is not None or name in REQUIRED) and name not in ignore:
            methods[name] = method if callable(method) else _unusual_method(space, name, method)
    _warn_of_near_misses(space)
    del methods["starts"]
    if has_unit_costs := methods["successors"] is None:
        methods["successors"] = at_unit_cost(space.neighbors)
    if state_key := methods.pop("state_key", None):
        methods = with_keys(methods, state_key)
    return Model((), **methods, state_key=state_key, has_unit_costs=has_unit_costs)


def with_starts(model: Model, given: Any, check: Callable[[dict[Any, None]], None] | None) -> Model:
    """Fill in the starts. They may be endless, so `check` sees the table of them after each."""
    starts: dict[Any, None] = {}
    for start in map(model.held, states_of("starts", given)):
        if cause := unhashable(start):
            raise SpaceError(f"starts() gave the state {cause}")
        starts[start] = None
        if check:
            check(starts)
    model.starts = tuple(starts)
    return model


def _unusual_method(space: object, name: str, method: object) -> Any:
    """Raise SpaceError for a method that is missing or is none, unless it can be done without."""
    kind = type(space).__name__
    if method is None and name == "successors" and callable(getattr(space, "neighbors", None)):
        return None
    if method is None:
        near = _near_misses(space, name)
        if name == "successors":
            near += _near_misses(space, "neighbors")
        hint = f"is {near[0]}() meant to be it?" if near else f"it needs {', '.join(REQUIRED)}"
        raise SpaceError(f"{kind} is not a state space: it has no {name}() method; {hint}")
    if name not in ("goals", "predecessors", "state_key"):  # a field may have such a name
        raise SpaceError(f"{kind}.{name} must be a method, not {brief(method)}")
    return None


def _near_misses(space: object, name: str) -> list[str]:
    """The methods whose names look like a misspelling of `name`."""
    members = [
        member
        for member in set(dir(space)).difference(REQUIRED, OPTIONAL)
        if member[0].lower() == name[0] and abs(len(member) - len(name)) <= 2
        if callable(
            getattr(type(space), member, None) or getattr(space, "__dict__", {}).get(member)
        )
    ]
    return sorted(m for m in members if SequenceMatcher(None, m.lower(), name).ratio() >= 0.75)


def _warn_of_near_misses(space: object) -> None:
    kind = type(space)
    if kind in _spell_checked:
        return
    absent = (name for name in OPTIONAL if not hasattr(space, name))
    misses = [(member, name) for name in absent for member in _near_misses(space, name)]
    for member, name in misses:
        message = f"{kind.__name__}.{member}() is never called; did you mean {name}()?"
        warnings.warn(message, stacklevel=callers_level())
    if not misses and kind.__module__ != "types":  # each SimpleNamespace has its own methods
        _spell_checked.add(kind)


def callers_level() -> int:
    """The `stacklevel` of the first frame outside this package."""
    level = 1
    while is_our_frame(sys._getframe(level)):
        level += 1
    return level
