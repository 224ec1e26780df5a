"""A plugin's answers to a text, and how two answers compare."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from statesearch.limits import Limits
from statesearch.plugin.loaded import Plugin
from statesearch.plugin.source import Source
from statesearch.result import Result
from statesearch.search.solve import solve

# Examples and generated inputs are small: these only end a search that would go on for ever.
LIMITS = Limits(max_states=20_000_000, max_seconds=30)


def source_of(plugin: Plugin, text: str, name: str, options: Mapping[str, str]) -> Source:
    """A text that the plugin itself supplies; it may name files beside the plugin."""
    file = getattr(sys.modules.get(plugin.module), "__file__", None)
    return Source(text, name, Path(file).parent if file else Path(), options)


def answer_of(plugin: Plugin, source: Source) -> tuple[str, list[Result[Any]]]:
    """What `run` would print, and the search behind each line."""
    lines, results = [], []
    for space in plugin.spaces(source):
        with plugin.blamed():
            results.append(solve(space, plugin.problem.algorithm, limits=LIMITS))
        lines.append(plugin.line(len(results), plugin.answer(results[-1])))
    return "\n".join(lines), results


def same_answer(first: str, second: str) -> bool:
    """Equal but for the white space around each line, and the case of true and false."""
    return _lines(first) == _lines(second)


def _lines(answer: str) -> list[str]:
    answer = re.sub(r"(?i)\b(true|false)\b", lambda word: word[0].lower(), answer)
    return [line.strip() for line in answer.strip().splitlines()]
