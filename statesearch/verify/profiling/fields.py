"""States as rows of a table, with a column for each field."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from statesearch.core.edges import unhashable
from statesearch.core.keys import without_key

Name = str | int
WHOLE = "state"  # the one field of a state that has no parts


class FieldTable:
    """`names` has each field's name or position, and `rows` each state's values."""

    def __init__(self, states: Sequence[Any]) -> None:
        parts = list(map(_parts, states))
        if any(each.keys() != parts[0].keys() for each in parts):
            parts = [{WHOLE: state} for state in states]
        self.names: list[Name] = [*parts[0]] if parts else []
        self.rows = [tuple(map(_hashable, each.values())) for each in parts]
        self._is_indexed = bool(states) and isinstance(without_key(states[0]), dict)

    def column(self, field: int) -> list[Any]:
        return [row[field] for row in self.rows]

    def without(self, left_out: Collection[int]) -> list[tuple[Any, ...]]:
        """Each state's values of the other fields."""
        kept = [self.column(at) for at in range(len(self.names)) if at not in left_out]
        return list(zip(*kept, strict=True)) if kept else [()] * len(self.rows)

    def code(self, field: int) -> str:
        """The field as Python: `state.row` or `state[0]`."""
        name = self.names[field]
        return f"state[{name!r}]" if self._is_indexed or isinstance(name, int) else f"state.{name}"


def row_of(state: object) -> tuple[Any, ...]:
    return tuple(map(_hashable, _parts(state).values()))


def _parts(state: Any) -> dict[Name, Any]:
    state = without_key(state)
    if isinstance(state, tuple | list):
        return dict(zip(getattr(state, "_fields", range(len(state))), state, strict=True))
    if is_dataclass(state):
        return {each.name: getattr(state, each.name) for each in fields(state) if each.compare}
    return dict(state) if isinstance(state, dict) else getattr(state, "__dict__", {WHOLE: state})


def _hashable(value: object) -> object:
    return repr(value) if unhashable(value) else value
