"""States as rows of a table, with a column for each field."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from statesearch.core.edges import unhashable
from statesearch.core.keys import without_key

Name = str | int
WHOLE = "state"  # the one field of a state that has no parts


class FieldTable:
    """`names` has each field's name or position, `rows` each state's values, and `columns` each
    field's.
    """

    def __init__(self, states: Sequence[Any]) -> None:
        parts = list(map(_parts, states))
        if any(names != parts[0][0] for names, _ in parts):
            parts = [([WHOLE], [state]) for state in states]
        self.names: list[Name] = [*parts[0][0]] if parts else []
        self.rows = [_hashable(values) for _, values in parts]
        self.columns = list(zip(*self.rows, strict=True))
        self._is_indexed = bool(states) and isinstance(without_key(states[0]), dict)

    def without(self, left_out: Collection[int]) -> list[tuple[Any, ...]]:
        """Each state's values of the other fields."""
        kept = [column for at, column in enumerate(self.columns) if at not in left_out]
        return list(zip(*kept, strict=True)) if kept else [()] * len(self.rows)

    def code(self, field: int) -> str:
        """The field as Python: `state.row` or `state[0]`."""
        name = self.names[field]
        return f"state[{name!r}]" if self._is_indexed or isinstance(name, int) else f"state.{name}"


def row_of(state: object) -> tuple[Any, ...]:
    return _hashable(_parts(state)[1])


def _parts(state: Any) -> tuple[Iterable[Name], Iterable[Any]]:
    """The names of a state's fields, and their values."""
    state = without_key(state)
    if isinstance(state, (tuple, list)):
        return getattr(state, "_fields", None) or range(len(state)), state
    if is_dataclass(state):
        state = {each.name: getattr(state, each.name) for each in fields(state) if each.compare}
    elif not isinstance(state, dict):
        state = getattr(state, "__dict__", {WHOLE: state})
    return state.keys(), state.values()


def _hashable(values: Iterable[Any]) -> tuple[Any, ...]:
    row = tuple(values)
    return tuple(repr(x) if unhashable(x) else x for x in row) if unhashable(row) else row
