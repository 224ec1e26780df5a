"""A plugin's answers to an example or a generated input."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from statesearch.cases.comparison import Answer, Comparison
from statesearch.cases.function_case import FunctionCall
from statesearch.inputs.source import Source
from statesearch.limits import Limits
from statesearch.plugin.loaded import Plugin, is_function
from statesearch.search.solve import FirstResult

# Examples and generated inputs are small: these only end a search that would go on for ever.
LIMITS = Limits(max_states=20_000_000, max_seconds=30)


def source_of(plugin: Plugin, text: str, name: str, options: Mapping[str, str]) -> Source:
    """A text that the plugin itself supplies; it may name files beside the plugin."""
    file = getattr(sys.modules.get(plugin.module), "__file__", None)
    return Source(text, name, Path(file).parent if file else Path(), options)


def answers_to(
    plugin: Plugin, source: Source, comparison: Comparison, limits: Limits = LIMITS
) -> list[Answer]:
    """The answer to each case, as `run` finds it. Each is added to `comparison` at once."""
    answers = []
    for case in plugin.spaces(source):
        if is_function(case):
            result = FunctionCall(limits).run(plugin, case)
        else:
            with plugin.blamed():
                result = FirstResult(case, replace(plugin.settings, limits=limits)).run()
        answers.append(Answer(plugin.answer(result), result))
        comparison.add(answers[-1])
    return answers


def printed(plugin: Plugin, answers: list[Answer]) -> str:
    """What `run` would print."""
    return "\n".join(plugin.line(case, answer.text) for case, answer in enumerate(answers, 1))
