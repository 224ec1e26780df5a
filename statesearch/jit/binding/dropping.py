"""Chooses the parts of a state that its row may do without.

Where an instance's equality leaves a field out, the field may hold what no row could: a parent, or
a trail that grows with each move. The guesses here need not be right, since a part that the code
turns out to read is put back.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Sized
from dataclasses import replace
from typing import Any, TypeAlias

from statesearch.jit.ir.value import Opaque, Value
from statesearch.jit.kinds import classes
from statesearch.jit.kinds.dropped import Dropped
from statesearch.jit.kinds.equality import compared_names
from statesearch.jit.kinds.instances import Instance
from statesearch.jit.kinds.tuples import Tuple

# The positions of the fields that lead to a part.
Path: TypeAlias = tuple[int, ...]


def droppable(
    shape: Value, start: Any, later: Sequence[Any], path: Path = (), is_compared: bool = True
) -> Iterator[tuple[Path, Any]]:
    """Each part that no row could hold or that has grown, with its value in the start."""
    has_grown = later and all(_size(start) < _size(each) for each in later)
    if not is_compared and (has_grown or isinstance(shape, Opaque)):
        yield path, start
    elif isinstance(shape, Instance):
        compared = compared_names(shape.cls) or ()
        for at, name in enumerate(shape.names):
            first, *others = (getattr(each, name, None) for each in (start, *later))
            if name not in compared and classes.generated_fields(shape.cls, "__eq__"):
                yield (*path, at), first  # its dataclass declares that it does not count
            else:
                counts = is_compared and name in compared
                yield from droppable(shape.fields[at], first, others, (*path, at), counts)
    elif isinstance(shape, Tuple):
        for at, item in enumerate(shape.fields):
            others = [each[at] for each in later]
            yield from droppable(item, start[at], others, (*path, at), is_compared)


def without(shape: Value, dropped: dict[Path, Any], path: Path = ()) -> Value:
    """The shape with these parts left out. Each is read back as the value that it has here."""
    if path in dropped:
        return Dropped("", deferred=frozenset([path]), default=dropped[path])
    if not dropped or not isinstance(shape, Instance | Tuple):
        return shape
    fields = (without(each, dropped, (*path, at)) for at, each in enumerate(shape.fields))
    return replace(shape, fields=tuple(fields))


def _size(value: object) -> float:
    if isinstance(value, Sized):
        return len(value)
    return value if isinstance(value, int | float) else -1 if value is None else 1
