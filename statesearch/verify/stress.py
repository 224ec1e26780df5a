"""Looks for an input on which someone's solution and a plugin disagree."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from statesearch.errors import InputError, LimitError, OptionError, PluginError, SpaceError, brief
from statesearch.plugin.loaded import Plugin
from statesearch.result import Result
from statesearch.verify.answers import answer_of, same_answer, source_of
from statesearch.verify.child import ProgramRun
from statesearch.verify.hunt import Hunt


@dataclass(frozen=True)
class Difference:
    """An input, the right answer with its searches, and what the solution did."""

    text: str
    answer: str
    results: list[Result[Any]]
    program: ProgramRun

    @property
    def kind(self) -> str:
        return self.program.trouble[0] if self.program.trouble else "wrong answer"


def stress(
    plugin: Plugin,
    solution: Callable[[str], ProgramRun],
    runs: int,
    seed: int,
    options: Mapping[str, str] | None = None,
    on_run: Callable[[int, Difference | None], object] | None = None,
) -> tuple[int, Difference | None]:
    """The number of inputs tried up to the first difference, and the smallest difference."""
    if plugin.problem.inputs is None:
        raise OptionError(f"{plugin.name} has no inputs() strategy, so there is nothing to feed")

    def test(text: str) -> Difference | None:
        source = source_of(plugin, text, "<generated>", options or {})
        try:
            answer, results = answer_of(plugin, source)
        except InputError as error:
            if options:
                raise  # they are the user's, and may be what is wrong
            cause = f"parse refuses {brief(text)}, which inputs() gave: {error.cause}"
            raise plugin.fault(plugin.problem.inputs, cause) from error
        except (PluginError, SpaceError, LimitError) as error:
            raise type(error)(f"{error}; the input was {brief(text)}") from error
        program = solution(text)
        if program.trouble is None and same_answer(program.output, answer):
            return None
        return Difference(text, answer, results, program)

    hunt = Hunt(plugin, test, runs, seed, on_run)
    difference = hunt.run()
    return hunt.tried, difference
