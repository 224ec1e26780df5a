"""What a plugin tells statesearch about its problem."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from statesearch.plugin.source import Source
    from statesearch.result import Result


def cost_or_minus_one(result: Result[Any]) -> object:
    """The default answer."""
    return result.cost if result.solved else -1


@dataclass(frozen=True)
class Example:
    """An input and its right answer (a line for each case), under these `--set` options."""

    text: str
    answer: str
    options: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Problem:
    """A kind of problem.

    summary: one line, for `statesearch list`.
    parse: returns a space, or yields one for each case.
    answer: what the judge prints; called only for a solved or a proved unsolvable search.
    examples: inputs with known answers; they alone check the rules.
    inputs: returns a Hypothesis strategy of input texts in the judge's format.
    algorithm: the default for this problem.
    """

    summary: str
    parse: Callable[[Source], Any]
    answer: Callable[[Result[Any]], object] = cost_or_minus_one
    examples: Sequence[Example] = ()
    inputs: Callable[[], SearchStrategy[str]] | None = None
    algorithm: str = "auto"
