"""When a search gives up."""

from __future__ import annotations

from dataclasses import dataclass, fields

from statesearch.errors import OptionError
from statesearch.space import Cost
from statesearch.stored import Stored
from statesearch.support.numbers import is_number_tuple, plain_number


@dataclass(frozen=True)
class Limits(Stored):
    """Bounds on one search. A search that meets one ends with the status `limit`.

    max_states: the most states to store.
    max_seconds: the most time to spend, compiling included.
    max_memory: the most bytes for the search to take; by default, most of what is free.
    max_cost: the highest cost that is of interest. Where costs are tuples, it is a tuple or else
        a limit on the first item.

    Raises OptionError for a value that is not a number, 0 or more.
    """

    max_states: int | None = None
    max_seconds: float | None = None
    max_memory: int | None = None
    max_cost: Cost | None = None

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.name == "max_cost" and is_number_tuple(value):
                object.__setattr__(self, field.name, tuple(map(plain_number, value)))
                continue
            number = plain_number(value)
            if value is not None and (number is None or number < 0):
                raise OptionError(f"{field.name} must be a number, 0 or more, not {value!r}")
            object.__setattr__(self, field.name, number)
