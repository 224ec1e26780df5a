"""The forms of problem that not every algorithm or question can take."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from enum import Enum
from types import FunctionType, MethodType
from typing import Any

from statesearch.errors import OptionError, SpaceError, StateSearchError


class Form(Enum):
    """A departure from the least sum of fixed numbers. The value names it in a message."""

    TUPLES = "costs that are tuples"
    COST_SO_FAR = "a successors() that requires the cost so far"
    GAINS = "maximize=True"
    GUESS = "admissible=False"

    def refusal(self, who: str, instead: str) -> StateSearchError:
        """The error for an algorithm or a question that cannot take this form."""
        kind = OptionError if self in (Form.GAINS, Form.GUESS) else SpaceError
        return kind(f"{who} cannot take {self.value}; use {instead}")


def takes_cost(successors: Callable[..., Any]) -> bool:
    """Whether `successors` requires a second argument. One with a default is left alone."""
    is_bound = isinstance(successors, MethodType)
    function: Any = successors.__func__ if is_bound else successors  # type: ignore[attr-defined]
    # A decorator's own parameters count, unless it only passes on what it is given.
    if isinstance(function, FunctionType) and not function.__code__.co_flags & inspect.CO_VARARGS:
        return function.__code__.co_argcount - len(function.__defaults__ or ()) - is_bound == 2
    if isinstance(successors, FunctionType) and hasattr(successors, "__wrapped__"):
        return takes_cost(successors.__wrapped__)  # far quicker than asking for a signature
    try:
        inspect.signature(successors).bind(None)
    except ValueError:  # a built-in with no signature
        return False
    except TypeError:
        return True
    return False
