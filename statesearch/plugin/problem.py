"""What a plugin tells statesearch about its problem."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from statesearch.plugin.option import Option

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from statesearch.inputs.source import Source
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
    """An input with a known answer.

    text: the input.
    answer: what `run` must print for it, with a line for each case.
    options: the `--set` options that go with it.

    Raises TypeError if `text` is not a str.
    """

    text: str
    answer: str
    options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        _require(isinstance(self.text, str), "the text of an Example must be a str")
        options = {key: str(value) for key, value in self.options.items()}
        vars(self).update(answer=as_printed(self.answer), options=options)


@dataclass(frozen=True)
class Problem:
    """A kind of problem.

    summary: one line, for `statesearch list`.
    parse: returns a space, or yields one for each case. A case that is not one search is a
        function of no arguments, which returns its answer.
    answer: what the judge prints; called only for a solved or a proved unsolvable search.
    examples: inputs with known answers; they alone check the rules.
    inputs: returns a Hypothesis strategy of input texts in the judge's format.
    algorithm: the default for this problem.
    line: how each answer is printed, such as "Case #{case}: {answer}". `case` counts from 1 in
        each input.
    accepts: where several answers are right, `accepts(result, output)` says whether `output` is
        one of them. It comes without the text that `line` puts around an answer.
    options: the `--set` keys, each with its `Option`.
    maximize, admissible: as for `solve`.

    Raises TypeError for an argument of the wrong kind.
    """

    summary: str
    parse: Callable[[Source], Any]
    answer: Callable[[Result[Any]], object] = cost_or_minus_one
    examples: Sequence[Example] = ()
    inputs: Callable[[], SearchStrategy[str]] | None = None
    algorithm: str = "auto"
    line: str = "{answer}"
    accepts: Callable[[Any, str], object] | None = None
    options: Mapping[str, Option] = field(default_factory=dict, hash=False)
    maximize: bool = False
    admissible: bool = True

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
        for name in ("maximize", "admissible"):
            _require(isinstance(getattr(self, name), bool), f"{name} must be True or False")
        _require(
            _is_line(self.line),
            "line must hold {answer} once, and may hold {case}, as in 'Case #{case}: {answer}'",
        )
        _require(
            self.accepts is None or callable(self.accepts),
            "accepts must be a function of a Result and an output",
        )
        _require(
            isinstance(self.options, Mapping)
            and all(isinstance(key, str) for key in self.options)
            and all(isinstance(option, Option) for option in self.options.values()),
            "options must be a dict such as {'step': Option(int, default=2)}",
        )


def _is_line(line: str) -> bool:
    try:
        return line.format(case=1, answer="\0").count("\0") == 1
    except (AttributeError, LookupError, TypeError, ValueError):
        return False


def _require(holds: bool, rule: str) -> None:
    if not holds:
        raise TypeError(rule)
