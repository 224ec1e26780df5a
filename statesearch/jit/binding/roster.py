"""Numbers the objects that one search can reach, so that compiled code can tell them apart."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any, NamedTuple

from statesearch.jit.interrupts import checkpoint
from statesearch.jit.kinds import classes


class Column(NamedTuple):
    """One attribute of each numbered object of a class. With no name, all its attributes."""

    cls: type
    name: str | None


class Roster:
    """objects: for each class, its objects by their numbers."""

    def __init__(self) -> None:
        self.objects: dict[type, list[Any]] = {}
        self._numbers: dict[int, int] = {}  # by id
        self._explored: dict[Column, int] = {}  # how many of its objects have been

    def add(self, obj: object) -> int:
        """Its number, which is a new one if it had none."""
        if (number := self._numbers.get(id(obj))) is None:
            objects = self.objects.setdefault(type(obj), [])
            number = self._numbers[id(obj)] = len(objects)
            objects.append(obj)
        return number

    def number(self, obj: object) -> int:
        if id(obj) not in self._numbers:
            raise ValueError("the search cannot reach this object")
        return self._numbers[id(obj)]

    def values(self, column: Column, first: int = 0) -> list[Any]:
        objects = self.objects.get(column.cls, [])[first:]
        if column.name is not None:
            return classes.stored(column.cls, objects, column.name)
        names = classes.stored_names(column.cls, objects)
        fields = {name: classes.stored(column.cls, objects, name) for name in names}
        return [
            SimpleNamespace(**{name: values[at] for name, values in fields.items()})
            for at in range(len(objects))
        ]

    def explore(self, links: Sequence[Column]) -> Iterator[None]:
        """Number all that these columns lead to, with a pause after each step."""
        while waiting := [x for x in links if self._explored.get(x) != len(self.objects[x.cls])]:
            for column in waiting:
                values = self.values(column, self._explored.get(column, 0))
                self._explored[column] = len(self.objects[column.cls])
                self._add_within(values)
                yield

    def _add_within(self, values: list[Any]) -> None:
        seen: set[int] = set()
        while values:
            checkpoint()
            holders = []
            opaque = set(filter(classes.is_equal_by_identity, set(map(type, values))))
            for value in filter(gc.is_tracked, values):
                if type(value) in self.objects:
                    self.add(value)
                elif type(value) not in opaque and id(value) not in seen:
                    seen.add(id(value))
                    holders.append(value)
            values = gc.get_referents(*holders)
