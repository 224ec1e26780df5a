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


def as_printed(answer: object) -> str:
    """An answer as judges write it."""
    is_bool = isinstance(answer, bool) or getattr(answer, "dtype", None) == "bool"
    return str(answer).lower() if is_bool else str(answer)


@dataclass(frozen=True)
class Example:
    """An input and its right answer (a line for each case), under these `--set` options."""

    text: str
    answer: str
    options: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _require(isinstance(self.text, str), "the text of an Example must be a str")
        options = {key: str(value) for key, value in self.options.items()}
        vars(self).update(answer=as_printed(self.answer), options=options)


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

    def __post_init__(self) -> None:
        _require(isinstance(self.summary, str), "summary must be a str")
        _require(callable(self.parse), "parse must be a function of a Source")
        _require(callable(self.answer), "answer must be a function of a Result")
        _require(
            isinstance(self.examples, Sequence)
            and all(isinstance(example, Example) for example in self.examples),
            "examples must be a list of Example(text, answer)",
        )
        _require(
            self.inputs is None or callable(self.inputs),
            "inputs must be a function that returns a strategy: inputs=inputs, not inputs=inputs()",
        )
        _require(isinstance(self.algorithm, str), "algorithm must be a name, such as 'idastar'")


def _require(holds: bool, rule: str) -> None:
    if not holds:
        raise TypeError(rule)
